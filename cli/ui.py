"""`chapterverse ui`."""

import threading
from typing import Annotated

from typer import Option

from ..settings import Settings
from . import flags
from .ctrl_c import leaving_on_ctrl_c
from .output import say

NO_ROOTS = (
    "No folder is allowed, so the page only shows earlier threads. "
    "To ask, start it with --docs DIR, or set CHAPTERVERSE_DOCS or CHAPTERVERSE_ROOTS."
)


def command(
    docs: flags.Docs = None,
    port: Annotated[
        int | None,
        Option(
            "--port", metavar="N", min=0, max=65535, help="Default: 8426, or a free one if that is taken."
        ),
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the link.")] = False,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    mcp_config: flags.McpConfig = None,
    allow: flags.Allow = None,
) -> None:
    """Open a page on this machine to ask, make tables, fill questionnaires and check reports."""
    import webbrowser

    from ..corpus.folder import Folder
    from ..ui.server import Server

    settings = Settings.load()
    roots = [Folder(root).root for root in [*filter(None, [docs]), *settings.roots]]
    # Bad settings are refused now, while someone is looking at the terminal.
    _ = settings.endpoint(model, base_url, timeout), settings.prices, settings.threads_folder()
    given = {"model": model, "base_url": base_url, "timeout": timeout, "allow": allow}
    server = Server(settings, roots, given | {"mcp_config": mcp_config and mcp_config.absolute()}, port)
    print(server.link, flush=True)
    say("Keep this running while you use the page. Ctrl-C ends it." if roots else NO_ROOTS)
    if not no_browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[server.link], daemon=True).start()
    with leaving_on_ctrl_c(lambda: None, lambda: "The page's threads are stored."):
        server.run()
