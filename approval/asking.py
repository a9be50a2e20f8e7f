"""Pausing for a person, in a form that their client can draw."""

from typing import Any

from langchain_core.messages import AIMessage, AnyMessage

from ..report.markdown import escape
from ..runtime.private import interrupt_once
from ..state import PLAN_MESSAGE, Table, Todo
from ..tables.requests import title_of
from .decisions import Decision, read_decision


def ask_person(kind: str, name: str, args: dict[str, Any], description: str, /, **details: Any) -> Decision:
    """Interrupt with a request that Studio, agent-chat-ui and Agent Inbox can all draw."""
    request = {
        "kind": kind,
        **details,
        "action_requests": [{"name": name, "args": args, "arguments": args, "description": description}],
        "review_configs": [{"action_name": name, "allowed_decisions": ["approve", "edit", "reject"]}],
    }
    # A dict, not a model: LangGraph would validate a model, and a refused value blocks the thread for good.
    trying = ["try"] * ("table" in details)
    form = {
        "type": "object",
        "properties": {
            "type": {"type": "string", "enum": ["approve", "edit", "feedback", "reject", *trying]},
            "feedback": {"type": "string", "description": "What to do differently."},
            "edit": {"type": "string", "description": "The plan, one todo a line; or arguments, as JSON."},
        },
    }
    return read_decision(interrupt_once(request, form))


def plan_message(
    messages: list[AnyMessage], todos: list[Todo], table: Table | None = None
) -> list[dict[str, str]]:
    """After a thread's first answer, agent-chat-ui draws an approval only below a message of ours.

    It is a plain dict, which keeps it out of the `messages` stream.
    """
    if not any(isinstance(message, AIMessage) for message in messages):
        return []
    lines = [todo["content"] for todo in todos if todo["status"] != "dropped"]
    text = "\n".join(f"- {escape(line)}" for line in ([title_of(table)] if table else lines))
    return [{"role": "assistant", "content": text, "id": PLAN_MESSAGE}]
