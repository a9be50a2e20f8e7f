"""The user's own LangChain tools. What they return becomes evidence."""

import asyncio
import json
import re
import textwrap
from typing import Any

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.errors import GraphBubbleUp

from ..state import Call, ToolResult
from .tool import Outcome

PART_CHARACTERS = 700
PARTS = 8


def is_action(tool: BaseTool) -> bool:
    """A tool may change the world unless it declares otherwise, in our words or in MCP's."""
    declared = tool.metadata or {}
    return declared.get("read_only") is not True and declared.get("readOnlyHint") is not True


def run(tool: BaseTool, call: Call, purpose: str) -> Outcome:
    if getattr(tool, "func", True) is None:  # it has only a coroutine
        return asyncio.run(arun(tool, call, purpose))
    try:
        return _outcome(call, tool.invoke(_request(call), {"tags": ["nostream"]}), purpose)
    except GraphBubbleUp:
        raise
    except Exception as error:
        return failure(call, f"{type(error).__name__}: {error}")


async def arun(tool: BaseTool, call: Call, purpose: str) -> Outcome:
    try:
        return _outcome(call, await tool.ainvoke(_request(call), {"tags": ["nostream"]}), purpose)
    except GraphBubbleUp:
        raise
    except Exception as error:
        return failure(call, f"{type(error).__name__}: {error}")


def failure(call: Call, what: str) -> Outcome:
    return Outcome([ToolResult(tool=call.name, args=call.args, quote=_parts(what)[0], error=True)])


def _request(call: Call) -> ToolCall:
    return ToolCall(name=call.name, args=call.args, id=call.id, type="tool_call")


def _outcome(call: Call, returned: Any, purpose: str) -> Outcome:
    is_message = isinstance(returned, ToolMessage)
    text = returned.text if is_message else json.dumps(returned, ensure_ascii=False, default=str)
    if is_message and returned.status == "error":
        return failure(call, text)
    parts = _parts(text)
    kept = _most_relevant(parts, f"{purpose} {call.args}")
    note = f"Only {len(kept)} of the result's {len(parts)} parts are shown." if len(kept) < len(parts) else ""
    return Outcome([ToolResult(tool=call.name, args=call.args, quote=part) for part in kept], note)


def _parts(text: str) -> list[str]:
    """Short parts, cut between lines where possible, so that a claim cites only what it needs."""
    parts = [""]
    for line in text.encode(errors="replace").decode().split("\n"):
        for piece in [line] if len(line) <= PART_CHARACTERS else textwrap.wrap(line, PART_CHARACTERS):
            if len(parts[-1]) + len(piece) > PART_CHARACTERS:
                parts.append("")
            parts[-1] += piece + "\n"
    return [part.strip("\n") for part in parts if part.strip()] or ["(The tool returned nothing.)"]


def _most_relevant(parts: list[str], purpose: str) -> list[str]:
    """The first part, and those that share most words with the purpose, in their own order."""
    words = set(re.findall(r"\w{3,}", purpose.lower()))
    ranked = sorted(
        range(1, len(parts)), key=lambda i: -len(words & set(re.findall(r"\w+", parts[i].lower())))
    )
    return [parts[index] for index in sorted([0, *ranked[: PARTS - 1]])]
