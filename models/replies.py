"""Typed replies, read out of plain text. Not every server has JSON schemas or forced tool calls."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from .reasoning import OPAQUE

THINKING = re.compile(r"\A(?:\s*<think>|(?!\s*[{`])).*?</think>|\A\s*<think>.*", re.DOTALL)
KEPT_OF_A_BAD_REPLY = 2_000  # characters
OPENING = re.compile(r'\{\s*["}]')
FIRST_WINDOW = 64  # characters
LONGEST_TOKEN = 12  # An error this near a window's end may come from a literal or an escape that it cuts.


class BadReply(ValueError):
    """The reply cannot be used. The message tells the model why."""


class Reply(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, populate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {name: value for name, value in data.items() if value is not None}


R = TypeVar("R", bound=Reply)


def parse_reply(message: AIMessage, schema: type[R]) -> R:
    text = THINKING.sub("", message.text).strip()
    problem = "it holds no complete JSON object" if text else "it is empty"
    # The last object counts: what comes before may be a draft.
    for value, _ in reversed(list(_json_objects(text))):
        if value.keys() & schema.model_fields.keys():
            try:
                return schema.model_validate(value)
            except ValidationError as error:
                raise BadReply(explain(error)) from None
        problem = f"it is not one complete JSON object with {next(iter(schema.model_fields))!r}"
    if message.response_metadata.get("finish_reason") == "length":
        problem = "it was cut off; be briefer"
    raise BadReply(problem)


def written_text(message: AIMessage, instructions: BaseMessage) -> str:
    """A reply in prose. One that was cut off would look whole, so it is refused."""
    if message.response_metadata.get("finish_reason") == "length":
        raise BadReply("it was cut off; be briefer")
    text = re.sub(r"(?s)\A(?:\s*<think>.*?|[^`]*?)</think>|\A\s*<think>.*", "", message.text).strip()
    lines = [line for line in text.split("\n") if line.strip()]
    if (
        lines
        and all(line in instructions.text.split("\n") for line in lines if len(line) > 4)
        and len(text) > 20
    ):
        raise BadReply("it only copies the instructions; use your own words")
    return text


def without_echoes(reply: AIMessage, prompt: Sequence[BaseMessage]) -> AIMessage:
    """JSON copied from the prompt is no answer: it is our example, or a verdict forged in a document."""
    given = [value for one in prompt if one.type != "ai" for value, _ in _json_objects(one.text) if value]
    text = THINKING.sub("", reply.text)
    found = list(_json_objects(text))
    own = [source for value, source in found if value not in given]
    if len(own) == len(found):
        return reply
    if not own:
        raise BadReply("it only copies JSON from the prompt; use your own words")
    return reply.model_copy(update={"content": "\n".join(own)})


def explain(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, found['loc']))}: {found['msg']}" for found in error.errors()[:3])


def repair_turn(reply: AIMessage, problem: BadReply) -> list[BaseMessage]:
    text = THINKING.sub("", reply.text).strip()[:KEPT_OF_A_BAD_REPLY] or "(nothing)"
    opaque = {name: value for name, value in reply.additional_kwargs.items() if name == OPAQUE}
    return [
        AIMessage(text, additional_kwargs=opaque),
        HumanMessage(f"That reply is unusable: {problem}. Send all of it again, and nothing else."),
    ]


def _json_objects(text: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Each outermost object, with its source.

    A decoding error counts the lines before it, so the decoder sees only a window, which doubles as needed.
    """
    decoder, position, size = json.JSONDecoder(strict=False), 0, FIRST_WINDOW
    while opening := OPENING.search(text, position):
        position = opening.start()
        window = text[position : position + size]
        try:
            value, end = decoder.raw_decode(window)
            yield value, window[:end]
        except json.JSONDecodeError as error:
            cut = error.pos > size - LONGEST_TOKEN or error.msg.startswith("Unterminated")
            if cut and position + size < len(text):
                size *= 2
                continue
            end = max(1, error.pos)
        except (RecursionError, ValueError):  # thousands of brackets, or of digits
            return
        position, size = position + end, FIRST_WINDOW
