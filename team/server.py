"""Starting one Aegra server. Its settings are checked first, and a mistake is reported in one line."""

import importlib.util
import os
import socket
from collections.abc import Callable
from pathlib import Path

from ..errors import InputError
from ..settings import Settings
from .addresses import is_loopback
from .users import read_users

SERVICES = {"DATABASE_URL": "postgresql://USER:PASSWORD@HOST/DATABASE", "REDIS_URL": "redis://HOST"}
FIXED = {
    "AEGRA_CONFIG": str(Path(__file__).with_name("aegra.json")),
    "REDIS_BROKER_ENABLED": "true",
    "CRON_ENABLED": "false",
}
DEFAULTS = {
    "LOG_LEVEL": "WARNING",
    "ENV_MODE": "PRODUCTION",  # logs are JSON lines
    "REDIS_MAX_CONNECTIONS": "2000",  # each client that follows a run holds one
}
NO_ACTIONS = (
    "A run that is retried on another server or replayed from a checkpoint could repeat an approved action, "
    "so these tools are refused"
)


def serve(host: str, port: int, docs: Path | None, users: Path | None, say: Callable[[str], None]) -> None:
    """Runs until SIGINT or SIGTERM. Aegra reads the environment when it is imported."""
    if docs:
        os.environ["CHAPTERVERSE_DOCS"] = str(docs)
    settings = Settings.load()
    who = _check_users(host, users)
    _check_roots(settings)
    services = {name: _required(settings, name) for name in SERVICES}
    if not importlib.util.find_spec("aegra_api"):
        raise InputError(
            "A team server needs Python 3.12 or later, and the extra: install 'chapterverse[team]'."
        )
    os.environ.update({**DEFAULTS, **os.environ, **FIXED, **services, "CHAPTERVERSE_USERS": str(users or "")})

    from . import engine

    with _bound(host, port) as listener:
        engine.check_services()
        prepare_workspace(say)
        address = f"[{host}]" if ":" in host else host
        ready = f"Serving http://{address}:{listener.getsockname()[1]} to {who}."
        engine.run(listener, lambda: say(ready))


def prepare_workspace(say: Callable[[str], None]) -> None:
    """Connect the model and the read-only tools, and build this server's own index."""
    from ..graph.served import served_workspace
    from ..state import Brief
    from ..store.setup import Flags, Setup, announcement
    from ..tools.toolbox import Toolbox

    workspace = served_workspace()
    say(announcement(Setup.new(Flags(), workspace.settings)))
    tools = workspace.toolbox.user_tools
    if actions := [name for name in tools if workspace.toolbox.is_action(name)]:
        say(f"{NO_ACTIONS}: {', '.join(actions)}.")
        workspace.toolbox = Toolbox([tool for name, tool in tools.items() if name not in actions])
    workspace.notify = say
    if workspace.docs:
        workspace.corpus(Brief(question="", docs=str(workspace.docs)))


def _check_users(host: str, users: Path | None) -> str:
    if users is None and not is_loopback(host):
        raise InputError(f"Listening on {host!r} needs --users FILE: without it anyone could ask.")
    if users is None:
        return "anyone on this machine, as one user"
    if not (names := set(read_users(users).values())):
        raise InputError(f"{users} has no users; add one with --add-user NAME.")
    return f"the users in {users} ({len(names)})"


def _check_roots(settings: Settings) -> None:
    if not settings.roots:
        raise InputError("Name the documents with --docs, CHAPTERVERSE_DOCS or CHAPTERVERSE_ROOTS.")
    for root in settings.roots:
        if not root.is_dir():
            raise InputError(f"There is no folder {root}.")


def _required(settings: Settings, name: str) -> str:
    if value := settings.get(name):
        return value
    raise InputError(f"Set {name}, like {SERVICES[name]}.")


def _bound(host: str, port: int) -> socket.socket:
    """Not yet listening, so that a client is turned away, not kept waiting, while the index is built."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise InputError(f"Cannot listen on {host} port {port}: {error.strerror}.") from None
    return listener
