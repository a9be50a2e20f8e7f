"""Reading a person's decision, in whichever shape their client sends it."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["approve", "reject", "edit", "feedback", "try", "unclear"]
UNCLEAR = "That answer was not understood. Say yes or no, give feedback, or send an edit."
WORDS: dict[Kind, str] = {
    "approve": "y|yes|yep|yeah|yes please|ok|okay|sure|approve|approved|accept|go|go ahead|lgtm|looks good|"
    "true|oui|d'accord|是|是的|好|好的|可以|同意|批准",
    "reject": "n|no|nope|no thanks|reject|rejected|ignore|cancel|stop|abort|false|non|不|否|不要|拒绝|取消",
    "edit": "edit",
    "try": "try|trial",
    "feedback": "feedback|response|respond",
}
KIND_OF_WORD: dict[str, Kind] = {word: kind for kind, words in WORDS.items() for word in words.split("|")}


@dataclass(frozen=True)
class Decision:
    kind: Kind
    value: Any = None  # the edit, or the text of feedback or of a reason


def read_decision(value: Any) -> Decision:
    """Never raises: an error after an interrupt would replay for ever."""
    if isinstance(value, bool):
        return Decision("approve" if value else "reject")
    if isinstance(value, str):
        return _from_text(value.strip())
    if isinstance(value, list) and value:
        if all(isinstance(item, dict) and "content" in item for item in value):  # a list of todos
            return Decision("edit", value)
        return read_decision(value[0]) if len(value) == 1 else Decision("unclear")
    return _from_object(value) if isinstance(value, dict) else Decision("unclear")


def _kind_of(word: object) -> Kind | None:
    return KIND_OF_WORD.get(" ".join(re.sub(r"[.,!。！]", " ", str(word)).casefold().split()))


def _from_text(text: str) -> Decision:
    try:
        return read_decision(json.loads(text))
    except (ValueError, RecursionError):
        kind = _kind_of(text)
    if kind in ("approve", "reject", "try"):
        return Decision(kind)
    is_prose = kind is None and not text.startswith(("{", "[")) and sum(map(str.isalpha, text)) > 1
    return Decision("feedback", text) if is_prose else Decision("unclear")


def _from_object(value: dict[str, Any]) -> Decision:
    if "decisions" in value:
        return read_decision(value["decisions"])
    named = _first(value, "type", "decision", "action", "approve", "approved")
    said = _first(value, "feedback", "message", "args")
    text = said.strip() if isinstance(said, str) else ""
    edit = _first(value, "edit", "edited_action", "todos", "columns")
    kind = _kind_of(named) if named is not None else "edit" if edit is not None else "feedback"
    # agent-chat-ui's Reject box asks for feedback, and cannot be sent empty: there, "no" rejects.
    if kind == "reject" and text and _from_text(text).kind == "feedback":
        kind = "feedback"
    if kind == "edit":
        edit = value.get("args") if edit is None else edit
        wrapped = isinstance(edit, dict) and "args" in edit and "edit" not in value
        edit = edit["args"] if isinstance(edit, dict) and wrapped else edit
        return Decision("unclear") if edit is None else Decision("edit", edit)
    # Approval with an edit or feedback beside it could mean either, so it is asked again.
    is_mixed = kind == "approve" and (edit or value.get("feedback"))
    if kind is None or is_mixed or (kind == "feedback" and not text):
        return Decision("unclear")
    return Decision(kind, text)


def _first(value: dict[str, Any], *names: str) -> Any:
    return next((value[name] for name in names if value.get(name) not in (None, "")), None)
