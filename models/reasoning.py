"""Whatever a server adds to a message is kept unread, as many refuse the next request without it."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import BaseMessage

OPAQUE = "opaque"  # Checkpoints hold this key of a message's `additional_kwargs`.
ITEMS = "response_items"
THOUGHTS = "reasoning_content"
MESSAGE_FIELDS = {"role", "content", "name", "tool_calls", "function_call", "refusal", "annotations", "audio"}
CALL_FIELDS = {"id", "type", "index", "function"}


def split(message: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """A chat completion's text, and all that has to go back with it."""
    text, chunks = message.get("content") or "", []
    if isinstance(text, list):
        chunks = [chunk for chunk in text if chunk.get("type") != "text"]
        text = "".join(chunk["text"] for chunk in text if chunk.get("type") == "text")
    calls = {call["id"]: _beyond(CALL_FIELDS, call) for call in message.get("tool_calls") or []}
    opaque = {
        "items": message.get(ITEMS),
        "fields": _beyond({*MESSAGE_FIELDS, ITEMS}, message),
        "chunks": chunks,
        "calls": any(calls.values()) and calls,
    }
    return text, {name: value for name, value in opaque.items() if value}


def kept(message: BaseMessage, server: str | None) -> dict[str, Any]:
    """What this server added to the message. A thread may resume on another, which would refuse it."""
    if THOUGHTS in message.additional_kwargs:  # Older threads hold only this field.
        return {"fields": {THOUGHTS: message.additional_kwargs[THOUGHTS]}}
    opaque = message.additional_kwargs.get(OPAQUE, {})
    return opaque if opaque.get("server") == server else {}


def restore(messages: Sequence[dict[str, Any]], opaque: Sequence[dict[str, Any]]) -> None:
    """Put what was kept back into the messages of a request."""
    thinks = any(THOUGHTS in one.get("fields", {}) for one in opaque)
    for sent, one in zip(messages, opaque, strict=True):
        if thinks and sent["role"] == "assistant":  # A server that wants this field wants it in every turn.
            sent[THOUGHTS] = ""
        sent.update(one.get("fields", {}))
        if "chunks" in one:
            text = [{"type": "text", "text": sent["content"]}] if sent["content"] else []
            sent["content"] = [*one["chunks"], *text]
        if "calls" in one and "tool_calls" in sent:  # The order matters, as only the first may be signed.
            calls = {call["id"]: call for call in sent["tool_calls"]}
            sent["tool_calls"] = [calls[name] | added for name, added in one["calls"].items()]


def _beyond(known: set[str], fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in known and value is not None}
