"""`chapterverse serve`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import InputError
from ..settings import Settings
from . import flags
from .output import say


def command(
    docs: flags.Docs = None,
    host: Annotated[
        str, Option("--host", metavar="ADDRESS", help="Where to listen. Beyond loopback it needs --users.")
    ] = "127.0.0.1",
    port: Annotated[int, Option("--port", metavar="N", min=0, max=65535, help="0 takes a free one.")] = 2026,
    users: Annotated[
        Path | None, Option("--users", metavar="FILE", help="Who may ask. Default: CHAPTERVERSE_USERS.")
    ] = None,
    add_user: Annotated[
        str | None,
        Option("--add-user", metavar="NAME", help="Add a user to that file, print their token, and exit."),
    ] = None,
) -> None:
    """Serve a team, on PostgreSQL (DATABASE_URL) and Redis (REDIS_URL). Start as many as you need."""
    from ..team import server
    from ..team import users as users_file

    users = users.absolute() if users else Settings.load().path("CHAPTERVERSE_USERS")
    if add_user is None:
        server.serve(host, port, docs, users, say)
    elif users is None:
        raise InputError("--add-user needs --users FILE.")
    else:
        print(users_file.add_user(users, add_user))
        say(f"Give this token to {add_user}, for CHAPTERVERSE_TOKEN. It is not stored.")
