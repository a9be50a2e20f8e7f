"""The model and the tools that a thread runs with.

They are stored beside the thread, not in its state, which a server's caller can write to.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool

from ..analyst.model import ModelAnalyst
from ..analyst.quotes import QuoteAnalyst
from ..errors import InputError
from ..models.chat import Chat
from ..runtime.workspace import Workspace
from ..settings import ENVIRONMENT, KEY, NO_KEY, OPENAI_URL, Endpoint, Settings
from ..state import Record
from ..tools.toolbox import Toolbox

QUOTE_MODE = "No model: quoting passages. The documents stay on this machine."


class Flags(Record):
    """The settings that the user passed explicitly. They outrank the environment for the thread's life."""

    model: str | None = None
    base_url: str | None = None
    timeout: float | None = None
    mcp_config: Path | None = None
    allow: list[str] | None = None


class Setup(Flags):
    dotenv: Path | None = None
    endpoint: Endpoint | None = None  # the one last used; None in quote mode, and for a model given in Python
    python_model: bool = False
    python_tools: list[str] = []

    @classmethod
    def new(cls, flags: Flags, settings: Settings) -> "Setup":
        setup = cls(dotenv=settings.dotenv_path, mcp_config=settings.mcp_config).but(**_given(flags))
        return setup.but(endpoint=settings.endpoint(flags.model, flags.base_url, flags.timeout))

    def again(self, flags: Flags, settings: Settings) -> "Setup":
        """Flags, old and new, come first; then the settings as they are now; then what was used last time."""
        setup = self if _home_is_the_users(settings) else self._distrusted(settings)
        setup = setup.but(**_given(flags))
        settings, last = Settings.load(setup.dotenv), setup.endpoint
        if last is None and not (flags.model or flags.base_url or setup.python_model):
            return setup  # quote mode stays quote mode
        model = setup.model or settings.get("CHAPTERVERSE_MODEL") or (last and last.model)
        if last is None or setup.base_url or settings.get("OPENAI_BASE_URL") or str(model).lower() == "none":
            return setup.but(endpoint=settings.endpoint(model, setup.base_url, setup.timeout))
        if last.base_url == OPENAI_URL:
            last = settings.endpoint_at(last.model, "OPENAI_BASE_URL", timeout=setup.timeout)
            if not last.key():
                raise InputError(f"This thread uses {last.model} at OpenAI: set {KEY}.")
        elif last.key_source != ENVIRONMENT:  # the file no longer names this URL, so its key is for another
            last = replace(last, key_source=NO_KEY)
        timeout = settings.timeout(setup.timeout, last.timeout)
        return setup.but(endpoint=replace(last, model=model, timeout=timeout))

    def _distrusted(self, settings: Settings) -> "Setup":
        """A store that a `.env` names may be a stranger's, so it gets no key and starts no program."""
        last = self.endpoint and replace(self.endpoint, key_source=NO_KEY)
        own = {"dotenv": settings.dotenv_path, "mcp_config": settings.mcp_config}
        return self.but(base_url=None, endpoint=last, allow=None, **own)


def _given(flags: Flags) -> dict[str, object]:
    return {name: value for name, value in flags if value is not None}


def _home_is_the_users(settings: Settings) -> bool:
    return bool(settings.from_environment("CHAPTERVERSE_HOME")) or "CHAPTERVERSE_HOME" not in settings.dotenv


@contextmanager
def open_workspace(
    setup: Setup,
    settings: Settings,
    model: BaseChatModel | None = None,
    tools: Sequence[BaseTool] = (),
    notify: Callable[[str], None] = lambda _: None,
) -> Iterator[Workspace]:
    chat = Chat(model) if model else setup.endpoint and Chat.at(setup.endpoint)
    if not chat and (tools or setup.mcp_config):
        raise InputError(f"Tools need a model: set {KEY}, or pass --base-url with --model.")
    with ExitStack() as servers:
        if setup.mcp_config:
            from ..tools.mcp_servers import connect  # slow to import

            tools = [*tools, *servers.enter_context(connect(setup.mcp_config))]
        analyst = ModelAnalyst(chat) if chat else QuoteAnalyst()
        yield Workspace(analyst, Toolbox(tools, setup.allow or ()), settings, settings.docs, notify=notify)


def announcement(setup: Setup) -> str:
    endpoint = setup.endpoint
    return f"Model {endpoint.model} at {endpoint.host} will see the documents." if endpoint else QUOTE_MODE
