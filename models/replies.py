"""Typed replies, read out of plain text. Not every server has JSON schemas or forced tool calls."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

THINKING = re.compile(r"\A(?:\s*<think>|(?!\s*[{`])).*?</think>|\A\s*<think>.*", re.DOTALL)
KEPT_OF_A_BAD_REPLY = 2_000  # characters


class BadReply(ValueError):
    """The reply cannot be used. The message tells the model why."""


class Reply(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, populate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: Any) -> Any:
        return (
            {name: value for name, value in data.items() if value is not None}
            if isinstance(data, dict)
            else data
        )


R = TypeVar("R", bound=Reply)


def parse_reply(message: AIMessage, schema: type[R]) -> R:
    text = THINKING.sub("", message.text).strip()
    problem = "it holds no complete JSON object" if text else "it is empty"
    # The last object counts: what comes before may be a draft, or a document's text repeated.
    for value in reversed(list(_json_objects(text))):
        if value.keys() & schema.model_fields.keys():
            try:
                return schema.model_validate(value)
            except ValidationError as error:
                raise BadReply(explain(error)) from None
        problem = f"it is not one complete JSON object with {next(iter(schema.model_fields))!r}"
    if message.response_metadata.get("finish_reason") == "length":
        problem = "it was cut off; be briefer"
    raise BadReply(problem)


def explain(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, found['loc']))}: {found['msg']}" for found in error.errors()[:3])


def repair_turn(reply: AIMessage, problem: BadReply) -> list[BaseMessage]:
    return [
        AIMessage(THINKING.sub("", reply.text).strip()[:KEPT_OF_A_BAD_REPLY] or "(nothing)"),
        HumanMessage(
            f"That reply is unusable: {problem}. Send the whole JSON object again, and nothing else."
        ),
    ]


def _json_objects(text: str) -> Iterator[dict[str, Any]]:
    decoder, start = json.JSONDecoder(strict=False), text.find("{")
    while start >= 0:
        try:
            value, end = decoder.raw_decode(text, start)
            yield value
        except json.JSONDecodeError as error:
            end = max(start + 1, error.pos)
        except RecursionError:
            return
        start = text.find("{", end)
