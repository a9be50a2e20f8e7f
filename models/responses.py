"""Reading a reply of the Responses API as a chat completion, and sending its items back."""

from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from .reasoning import ITEMS

Item = dict[str, Any]


def as_completion(response: dict[str, Any]) -> dict[str, Any]:
    items = [
        {name: value for name, value in item.items() if value is not None} for item in response["output"]
    ]
    calls = [
        {"id": item["call_id"], "type": "function", "function": dict(item)}
        for item in items
        if item["type"] == "function_call"
    ]
    cut_off = (response.get("incomplete_details") or {}).get("reason") == "max_output_tokens"
    message = {"content": _text(items), "tool_calls": calls, ITEMS: items}
    usage = {
        name.replace("input", "prompt").replace("output", "completion"): count
        for name, count in (response.get("usage") or {}).items()
    }
    choice = {"message": message, "finish_reason": "length" if cut_off else "stop"}
    return {"choices": [choice], "usage": usage, "error": response.get("error")}


def replayed(message: BaseMessage, items: list[Item]) -> list[Item]:
    """A message's original items, to send back. The API refuses reasoning without the item that follows."""
    if isinstance(message, AIMessage) and message.tool_calls:
        emptied = {call["id"] for call in message.tool_calls if not call["args"]}
        items = [item | {"arguments": "{}"} if item.get("call_id") in emptied else item for item in items]
    elif _text(items) != message.text or any(item["type"] == "function_call" for item in items):
        # A repair turn shortens the text, and leaves out calls that will get no answer.
        content = [{"type": "output_text", "text": message.text, "annotations": []}]
        said = [item | {"content": content} for item in items if item["type"] == "message"]
        items = [*(item for item in items if item["type"] == "reasoning"), *said[:1]]
    while items and items[-1]["type"] == "reasoning":
        items = items[:-1]
    return items


def _text(items: list[Item]) -> str:
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    return "".join(part.get("text") or part.get("refusal") or "" for part in parts)
