"""The user's own LangChain tools. What they return becomes evidence."""

import asyncio
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import ContextThreadPoolExecutor
from langchain_core.tools import BaseTool
from langgraph.errors import GraphBubbleUp

from ..state import Call, ToolResult
from ..text.safe import printable
from .tool import Outcome

PART_CHARACTERS = 700
PARTS = 8
# Where to cut, best first: after a JSON record, a paragraph, a line, a sentence, a field, a word.
CUTS = [re.compile(cut) for cut in (r"\},", r"\n\s*\n", r"\n", r"[.!?]\s|[。！？]", r",\s|,(?=\")", r"\s")]
WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
UNSTREAMED: RunnableConfig = {"tags": ["nostream"]}  # a model inside a tool is not talking to the user


class OutcomeUnknown(Exception):
    """An action timed out or lost its connection, so it may have been carried out."""


def is_action(tool: BaseTool) -> bool:
    """A tool is taken to have side effects unless its metadata sets `read_only` or MCP's `readOnlyHint`."""
    declared = tool.metadata or {}
    return declared.get("read_only") is not True and declared.get("readOnlyHint") is not True


def run(tool: BaseTool, call: Call, purpose: str) -> Outcome:
    if getattr(tool, "func", True) is None:  # it has only a coroutine, and this thread may have a loop
        with ContextThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, arun(tool, call, purpose)).result()
    try:
        returned = tool.invoke(_request(call), UNSTREAMED)
    except Exception as error:
        return _raised(call, error)
    return _outcome(call, returned, purpose)


async def arun(tool: BaseTool, call: Call, purpose: str) -> Outcome:
    try:
        returned = await tool.ainvoke(_request(call), UNSTREAMED)
    except Exception as error:
        return _raised(call, error)
    return await asyncio.to_thread(_outcome, call, returned, purpose)


def failure(call: Call, what: str) -> Outcome:
    quote = next(_parts(what), "(The tool failed, and did not say why.)")
    return Outcome([ToolResult(tool=call.name, args=call.args, quote=quote, error=True)])


def _request(call: Call) -> ToolCall:
    return ToolCall(name=call.name, args=call.args, id=call.id, type="tool_call")


def _raised(call: Call, error: Exception) -> Outcome:
    if isinstance(error, GraphBubbleUp):
        raise error
    what = f"{type(error).__name__}: {error}".removesuffix(": ")
    # Network errors are matched by class name, as httpx, requests and others each define their own.
    kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
    if call.is_action and re.search("Timeout|ConnectionError|ReadError|RemoteProtocolError", kinds):
        raise OutcomeUnknown(next(_parts(what))) from error
    return failure(call, what)


def _outcome(call: Call, returned: Any, purpose: str) -> Outcome:
    if isinstance(returned, ToolMessage) and returned.status == "error":
        return failure(call, _text(returned))
    parts = list(_parts(_text(returned))) or ["(The tool returned nothing.)"]
    kept = _most_relevant(parts, f"{purpose} {list(call.args.values())}")
    note = f"Only {len(kept)} of the result's {len(parts)} parts are shown." if len(kept) < len(parts) else ""
    return Outcome([ToolResult(tool=call.name, args=call.args, quote=part) for part in kept], note)


def _text(returned: Any) -> str:
    match returned:
        case ToolMessage(content=list(blocks)):
            return "\n".join(map(_text, blocks))
        case str(text) | ToolMessage(content=str(text)) | {"type": "text", "text": str(text)}:
            return text
        case {"type": "image" | "image_url" | "audio" | "video" as kind}:
            return f"({kind}, not shown)"
    return json.dumps(returned, ensure_ascii=False, default=str)


def _parts(text: str) -> Iterator[str]:
    """Short verbatim parts, so that a claim cites only what it needs."""
    text, start = printable(text), 0
    while start < len(text):
        end = start + PART_CHARACTERS
        if end < len(text):
            cuts = ([*cut.finditer(text, start + PART_CHARACTERS // 4, end)] for cut in CUTS)
            end = next((found[-1].end() for found in cuts if found), end)
        if part := text[start:end].strip():
            yield part
        start = end


def _most_relevant(parts: list[str], purpose: str) -> list[str]:
    """The first part, and those that share the rarest words with the purpose, in their own order."""
    if len(parts) <= PARTS:
        return parts
    wanted = set(WORD.findall(purpose.casefold()))
    shared = [wanted.intersection(WORD.findall(part.casefold())) for part in parts]
    counts = Counter(word for words in shared for word in words)
    scores = [math.fsum(math.log(len(parts) / counts[word]) for word in words) for words in shared]
    ranked = sorted(range(1, len(parts)), key=lambda index: -scores[index])
    return [parts[index] for index in sorted([0, *ranked[: PARTS - 1]])]
