"""`chapterverse show`."""

from typing import Annotated

from typer import Option

from ..settings import Settings
from ..threads.saving import save
from . import flags
from .hints import adding_commands
from .output import print_history, print_result, say


def command(
    thread: flags.Thread = None,
    history: Annotated[bool, Option("--history", help="Tell the run's story instead of its answer.")] = False,
    server: flags.Server = None,
    output: flags.Output = None,
    as_json: flags.Json = False,
) -> None:
    """Show a thread's answer, or where it stands."""
    from ..report.excerpt import changed_files
    from ..team.remote import RemoteThreads
    from ..threads.local import Threads

    settings = Settings.load()
    with (
        adding_commands(server),
        Threads(settings) if server is None else RemoteThreads(server, settings) as threads,
    ):
        result = threads.result(thread)
    for path in output or []:
        save(result, path)
    if history and not as_json:
        print_history(result)
    else:
        print_result(result, as_json)
    if server is None and (changed := changed_files(result)):
        say(f"Warning: the cited text has changed or is gone since this answer, in {', '.join(changed)}.")
