"""What every tool has in common: a schema for the model, and an outcome for the conversation."""

from dataclasses import dataclass, field
from typing import Any

from langchain_core.utils.function_calling import convert_to_openai_tool

from ..models.replies import Reply
from ..state import Evidence, Todo


@dataclass(frozen=True)
class Outcome:
    evidence: list[Evidence] = field(default_factory=list)
    note: str = ""  # for the model, and not citable
    changes: list[Todo] = field(default_factory=list)


def schema_of(arguments: type[Reply], name: str) -> dict[str, Any]:
    """The schema is resent with every call, so whatever the model can do without is left out."""
    schema = _without_defaults(convert_to_openai_tool(arguments))
    schema["function"]["name"] = name
    return schema


def _without_defaults(schema: Any) -> Any:
    if isinstance(schema, dict):
        return {key: _without_defaults(value) for key, value in schema.items() if key != "default"}
    return schema
