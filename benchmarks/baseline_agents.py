"""Four agents that people build today, written as their libraries' guides suggest. See baselines.py."""

import re
from collections.abc import Callable
from typing import Any

from deepagents import create_deep_agent
from deepagents.backends import FilesystemBackend
from langchain.agents import create_agent
from langchain.agents.middleware import TodoListMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AnyMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.output_parsers import JsonOutputParser
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, tool

from chapterverse.corpus.folder import Folder
from chapterverse.errors import Unreadable

# The same duties as Chapterverse's own prompts lay on the model.
PROMPT = (
    "Answer from the documents alone, in the question's language. Cite each claim as path:line or "
    "path:start-end. Say when something is only inferred, or when the documents do not say."
)
REVIEW = (
    "Check the answer against the tool output: wrong citations, unsupported claims, missing parts. "
    'Reply with JSON only: {"issues": ["…"]}, with an empty list if there are none.'
)
GREP_HITS = 100
READ_LINES = 200

Agent = Callable[[BaseChatModel, Folder, str, RunnableConfig], list[AnyMessage]]


def tools_for(folder: Folder) -> list[BaseTool]:
    def lines_of(path: str) -> list[tuple[int, str]]:
        try:
            return list(enumerate(folder.document(path).lines, 1))
        except Unreadable:
            return []

    @tool
    def list_files() -> str:
        """List the documents."""
        return "\n".join(folder.paths())

    @tool
    def grep(pattern: str, path: str = "") -> str:
        """Find lines by regular expression, ignoring case, optionally under one path."""
        try:
            wanted = re.compile(pattern, re.IGNORECASE)
        except re.error as error:
            return f"Bad pattern: {error}"
        names = [name for name in folder.paths() if name.startswith(path.strip("./"))]
        hits = [f"{name}:{n}: {line}" for name in names for n, line in lines_of(name) if wanted.search(line)]
        more = [f"{len(hits) - GREP_HITS} more; narrow the search."] if len(hits) > GREP_HITS else []
        return "\n".join(hits[:GREP_HITS] + more) or "No match."

    @tool
    def read_file(path: str, start: int = 1, end: int | None = None) -> str:
        """Read numbered lines of a document."""
        lines = lines_of(path)
        shown = lines[max(start, 1) - 1 : end or start + READ_LINES - 1]
        more = [f"The file has {len(lines)} lines."] if len(shown) < len(lines) else []
        return "\n".join([f"{n}: {line}" for n, line in shown] + more) or "No such document."

    return [list_files, grep, read_file]


def _talk(agent: Any, messages: list[AnyMessage], config: RunnableConfig) -> list[AnyMessage]:
    return agent.invoke({"messages": messages}, config)["messages"]


def loop(model: BaseChatModel, folder: Folder, question: str, config: RunnableConfig) -> list[AnyMessage]:
    agent = create_agent(model, tools_for(folder), system_prompt=PROMPT)
    return _talk(agent, [HumanMessage(question)], config)


def todos(model: BaseChatModel, folder: Folder, question: str, config: RunnableConfig) -> list[AnyMessage]:
    agent = create_agent(model, tools_for(folder), system_prompt=PROMPT, middleware=[TodoListMiddleware()])
    return _talk(agent, [HumanMessage(question)], config)


def review(model: BaseChatModel, folder: Folder, question: str, config: RunnableConfig) -> list[AnyMessage]:
    """The loop, one review that sees all tool output, and one revision if that finds issues."""
    messages = loop(model, folder, question, config)
    output = "\n\n".join(message.text for message in messages if isinstance(message, ToolMessage))
    case = f"Question: {question}\n\nTool output:\n{output}\n\nAnswer:\n{messages[-1].text}"
    reviewer = (model | JsonOutputParser()).with_retry(stop_after_attempt=2)
    issues = reviewer.invoke([SystemMessage(REVIEW), HumanMessage(case)], config)["issues"]
    if not issues:
        return messages
    request = "\n- ".join(["Write the whole answer again, mending these issues:", *map(str, issues)])
    agent = create_agent(model, tools_for(folder), system_prompt=PROMPT)
    return _talk(agent, [*messages, HumanMessage(request)], config)


def deep(model: BaseChatModel, folder: Folder, question: str, config: RunnableConfig) -> list[AnyMessage]:
    """Stock deepagents. It can write files, so `folder` must be a copy."""
    agent = create_deep_agent(model, system_prompt=PROMPT, backend=FilesystemBackend(folder.root))
    return _talk(agent, [HumanMessage(question)], config)


AGENTS: dict[str, Agent] = {"loop": loop, "loop-todos": todos, "loop-review": review, "deepagents": deep}
