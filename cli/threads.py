"""`chapterverse threads`."""

import json
import sys
import time
from typing import Annotated

from typer import Option

from ..settings import Settings
from ..text.safe import one_line, visible_json
from . import flags
from .hints import adding_commands
from .output import console, pipe, say


def command(
    delete: Annotated[
        list[str] | None,
        Option("--delete", metavar="THREAD", help="Delete this thread for good. Repeatable."),
    ] = None,
    server: flags.Server = None,
    as_json: flags.Json = False,
) -> None:
    """List the threads, newest first, or delete some."""
    from ..store.database import Store

    if server is None:
        store = Store(Settings.load().threads_folder())
    else:
        from ..team.remote import RemoteThreads  # slow to import

        store = RemoteThreads(server, Settings.load())
    with adding_commands(server):
        for thread in dict.fromkeys(map(store.find, delete or [])):
            store.delete(thread)
            say(f"Deleted thread {thread}.")
    entries = store.entries()
    if as_json:
        listed = [
            {"thread": entry.thread, "status": entry.status, "question": entry.question} for entry in entries
        ]
        pipe(visible_json(json.dumps({"threads": listed}, indent=2)) + "\n")
    elif not delete:
        screen = console(sys.stdout)
        if not entries:
            say("There are no threads yet.")
        for entry in entries:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.updated))
            rest = f"{entry.status:<11}  {when}  {one_line(entry.question)}"
            if sys.stdout.isatty():
                screen.print(f"{entry.thread[:8]}  {rest}", no_wrap=True, overflow="ellipsis")
            else:
                pipe(f"{entry.thread}  {rest}\n")
