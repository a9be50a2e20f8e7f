"""`chapterverse mcp`."""

from ..settings import Settings
from . import flags


def command(
    docs: flags.Docs = None,
    include: flags.Include = None,
    exclude: flags.Exclude = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    max_tokens: flags.MaxTokens = None,
) -> None:
    """Serve search, ask and check to another agent, as an MCP server over stdio."""
    from ..corpus.folder import Folder
    from ..state import Options
    from ..store.setup import Flags
    from .mcp_server import build_server

    settings = Settings.load()
    folder = Folder(flags.required_docs(docs, settings.docs), include or (), exclude or ())
    options = Options(max_tokens=max_tokens) if max_tokens else Options()
    build_server(folder, settings, Flags(model=model, base_url=base_url, timeout=timeout), options).run()
