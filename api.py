"""The public Python API."""

from collections.abc import Callable, Collection, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool, tool
from langgraph.types import Checkpointer

from .answer.result import Result
from .check.audit import audit
from .check.outcome import as_data
from .check.sources import searcher
from .graph.clients import Graph
from .graph.wiring import wire
from .models.chat import Chat
from .runtime.folders import open_corpus
from .settings import Settings
from .state import FormSource, Options
from .store.setup import Flags, Setup, open_workspace
from .tables.requests import columns_from, read_form
from .threads import saving
from .threads.local import Threads

Tools = Sequence[BaseTool | Callable[..., Any]]


def build_graph(
    *,
    model: BaseChatModel | str | None = None,
    tools: Tools = (),
    checkpointer: Checkpointer = None,
    docs: str | PathLike[str] | None = None,
    allow: Collection[str] = (),
) -> Graph:
    """Compile the graph. Its input is `messages`, and optionally `docs`; its context is `Options`.

    `model` is a chat model, a model's name, or by default whatever the settings give. `allow` names the
    actions that need no approval. With `docs`, callers can name no folder outside it.
    """
    settings = Settings.load()
    own = model if isinstance(model, BaseChatModel) else None
    setup = Setup.new(_flags("none" if own else model, allow), settings).but(mcp_config=None)
    with open_workspace(setup, settings, own, _as_tools(tools)) as workspace:  # No tool server closes here.
        if docs:
            workspace.docs, workspace.roots = Path(docs).absolute(), [Path(docs).absolute()]
        return wire(lambda: workspace, checkpointer)


def ask(
    question: str,
    docs: str | PathLike[str] | None = None,
    *,
    model: BaseChatModel | str | None = None,
    tools: Tools = (),
    allow: Collection[str] = (),
    thread: str | None = None,
    options: Options | None = None,
) -> Result:
    """Ask in a stored thread, as the CLI does. By default it returns paused, with the plan to approve."""
    with _threads(model, tools, allow) as threads:
        return threads.ask(question, Path(docs) if docs else None, options or Options(), thread)


def table(
    columns: Sequence[str | Mapping[str, Any]],
    docs: str | PathLike[str] | None = None,
    *,
    model: BaseChatModel | str | None = None,
    thread: str | None = None,
    options: Options | None = None,
) -> Result:
    """Ask every document the same questions. By default it returns paused, with the estimate to approve.

    A column is "NAME: QUESTION", or has `name`, `question`, and perhaps `type` and `options`. With `thread`,
    the columns are added to that table.
    """
    given = (
        columns
        if isinstance(columns, str)
        else [one if isinstance(one, str) else dict(one) for one in columns]
    )
    asked = columns_from(given) if given else []
    with _threads(model, (), ()) as threads:
        return threads.ask(asked, Path(docs) if docs else None, options or Options(), thread)


def fill(
    file: str | PathLike[str],
    docs: str | PathLike[str] | None = None,
    *,
    sheet: str | None = None,
    question_column: str | None = None,
    answer_column: str | None = None,
    model: BaseChatModel | str | None = None,
    options: Options | None = None,
) -> Result:
    """Answer the questions of an XLSX or CSV file. It pauses as `table` does, and `save` writes the copy."""
    source = FormSource(
        file=fspath(file), sheet=sheet, question_column=question_column, answer_column=answer_column
    )
    form = read_form(source, [".csv" if Path(file).suffix.lower() == ".csv" else ".xlsx"])
    with _threads(model, (), ()) as threads:
        return threads.ask(form, Path(docs) if docs else None, options or Options())


def save(result: Result, path: str | PathLike[str]) -> None:
    """Write a result as `-o` does. A questionnaire's .xlsx or .csv is the filled copy of its file."""
    saving.save(result, Path(path))


def resume(
    thread: str,
    decision: Any = None,
    *,
    action: str | None = None,
    model: BaseChatModel | str | None = None,
    tools: Tools = (),
    allow: Collection[str] = (),
    options: Options | None = None,
) -> Result:
    """Go on with a thread. `decision` is True, False, feedback text, "try", or `{"edit": …}`."""
    with _threads(model, tools, allow) as threads:
        return threads.resume(thread, decision, [action] if action else [], options)


def check_report(
    file: str | PathLike[str],
    docs: str | PathLike[str],
    *,
    model: BaseChatModel | str | None = None,
    uncited: bool = False,
) -> dict[str, Any]:
    """Check a report's citations against a folder, and return what `check --json` prints."""
    settings = Settings.load()
    if isinstance(model, BaseChatModel):
        chat = Chat(model)
    else:
        chat = Chat.at(endpoint) if (endpoint := settings.endpoint(model)) else None
    corpus = open_corpus(Path(docs), settings)
    return as_data(
        {str(file): audit(Path(file), corpus.folder, chat, searcher(lambda: corpus), uncited=uncited)}
    )


def _flags(model: object, allow: Collection[str]) -> Flags:
    allowed = [allow] if isinstance(allow, str) else list(allow) or None
    return Flags(model=model if isinstance(model, str) else None, allow=allowed)


def _threads(model: BaseChatModel | str | None, tools: Tools, allow: Collection[str]) -> Threads:
    own = model if isinstance(model, BaseChatModel) else None
    return Threads(Settings.load(), _flags(model, allow), own, _as_tools(tools))


def _as_tools(tools: Tools) -> list[BaseTool]:
    return [given if isinstance(given, BaseTool) else tool(given) for given in tools]
