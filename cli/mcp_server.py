"""Chapterverse as a tool for other agents. Each method's docstring is what they are told.

No tool takes a path or a thread, so a caller reaches only the folder that the operator named.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from importlib.metadata import version
from itertools import count
from typing import Annotated, Any

import anyio.from_thread
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from ..answer.result import Citation
from ..check.audit import audit
from ..check.outcome import as_data
from ..check.sources import searcher
from ..corpus.folder import Folder
from ..defaults import SEARCH_HITS
from ..errors import Crash, InputError
from ..models.chat import Chat
from ..runtime.folders import open_corpus
from ..settings import Settings
from ..state import Column, Event, Form, FormQuestion, Options
from ..store.setup import Flags, Setup, announcement
from ..tables.requests import columns_from
from ..threads.local import Threads
from ..threads.updates import Rows
from .output import say

MOST_HITS = 50
NO_CITATIONS = "No citations were found, so nothing was checked. Write them like docs/setup.md:12-14."


def build_server(folder: Folder, settings: Settings, flags: Flags, options: Options) -> MCPServer:
    # Nobody is here to approve an action, and the operator's tool servers may include this very one.
    environment = {**settings.environment, "CHAPTERVERSE_MCP_CONFIG": ""}
    tools = Tools(folder, replace(settings, environment=environment), flags, options)
    server = MCPServer(
        "chapterverse",
        version=version("chapterverse"),
        instructions=f"Cited answers from the documents in {folder.root}. Paths are relative to that folder.",
        log_level="WARNING",
    )
    for tool in (tools.search, tools.ask, tools.table, tools.fill, tools.check):
        server.add_tool(_telling_why(tool), annotations=ToolAnnotations(read_only_hint=True))
    return server


def _telling_why(tool: Callable[..., Any]) -> Callable[..., Any]:
    """The SDK hides the message of any error but its own."""

    @wraps(tool)
    def run(**arguments: Any) -> Any:
        try:
            return tool(**arguments)
        except (InputError, Crash) as error:
            raise ToolError(str(error)) from None

    return run


class Tools:
    def __init__(self, folder: Folder, settings: Settings, flags: Flags, options: Options) -> None:
        self._folder, self._settings = folder, settings
        self._options = options.but(approve=False, include=[*folder.include], exclude=[*folder.exclude])
        self._threads = Threads(settings, flags)
        setup = Setup.new(flags, settings)
        self._endpoint = setup.endpoint
        self._corpus = open_corpus(folder.root, settings, folder.include, folder.exclude, say)
        say(announcement(setup))

    def search(
        self, query: str, k: Annotated[int, Field(ge=1, le=MOST_HITS)] = SEARCH_HITS
    ) -> dict[str, Any]:
        """Find the k passages that best match a question or keywords, verbatim, with path and lines."""
        if not query.strip():
            raise InputError("The query is empty.")
        self._corpus.refresh()  # The caller may have written a file since.
        hits = self._corpus.search(query, k).hits
        return {"hits": [Citation(**dict(hit.passage)).model_dump() | {"score": hit.score} for hit in hits]}

    def ask(self, question: str, context: Context) -> CallToolResult:
        """Answer a question from the documents. Each claim cites file and lines, is checked against them,
        and is marked stated, inferred, conflicting or not found. With no model, passages are quoted."""
        return self._run(question, context)

    def table(self, columns: list[str], context: Context) -> CallToolResult:
        """Ask every document the same questions, and get a row for each, with a typed and cited value in each
        cell. Write a column as "NAME: QUESTION", or as "NAME (yes_no): QUESTION"; the other types are text,
        number, money, date, list and "choice: a | b". `coverage` names any row that was left."""
        return self._run(columns_from(columns), context)

    def fill(self, questions: list[str], context: Context) -> CallToolResult:
        """Answer a questionnaire from the documents, with support and citations. A claim's `row` is its
        question's number, from 1. What the documents do not say is marked, never guessed."""
        asked = [FormQuestion(row=str(number), text=text) for number, text in enumerate(questions, 1)]
        return self._run(Form(questions=asked), context)

    def _run(self, request: str | list[Column] | Form, context: Context) -> CallToolResult:
        steps = count(1)

        def watch(update: object) -> None:
            if isinstance(update, Event):  # progress keeps a client from timing out
                anyio.from_thread.run(context.report_progress, next(steps), None, update.text)
            elif isinstance(update, Rows):
                anyio.from_thread.run(
                    context.report_progress, next(steps), None, f"{update.done} of {update.total} rows"
                )

        result = self._threads.ask(request, self._folder.root, self._options, watch=watch)
        return CallToolResult(
            content=[TextContent(text=result.markdown)],
            structured_content=result.model_dump(mode="json", exclude={"history", "earlier"}),
            is_error=result.status == "failed",
        )

    def check(self, text: str, uncited: bool = False) -> dict[str, Any]:
        """Check the citations in your own Markdown, such as (docs/setup.md:12-14) or (report.pdf, p. 3).
        Each claim comes back with its lines, and with issues if they are missing or say otherwise.
        With uncited, the documents are also searched for the sentences that cite nothing."""
        chat = Chat.at(self._endpoint) if self._endpoint else None
        folder = Folder(self._folder.root, self._folder.include, self._folder.exclude)
        audited = audit(text, folder, chat, searcher(lambda: self._corpus), uncited=uncited)
        if not (audited.claims or audited.unchecked or (uncited and audited.uncited)):
            raise InputError(NO_CITATIONS)
        return as_data({"-": audited})
