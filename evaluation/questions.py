"""A question set: one JSON object a line, with what a right answer says and where."""

import json
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, ValidationError, field_validator, model_validator

from ..corpus.names import composed
from ..errors import InputError
from ..state import Passage, Record
from ..text.decoding import read_file

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Source(Record):
    path: Words
    start: int = Field(ge=1)
    end: int = Field(ge=1)

    @field_validator("path")
    @classmethod
    def _as_citations_spell_it(cls, path: str) -> str:
        return composed(str(PurePosixPath(path.replace("\\", "/"))))

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end < self.start:
            raise ValueError("end is before start")
        return self

    def overlaps(self, passage: Passage) -> bool:
        return self.path == composed(passage.path) and self.start <= passage.end and passage.start <= self.end


class Fact(Record):
    fact: str = ""
    support: Literal["stated", "inferred", "conflicting", "not_found"] = "stated"
    sources: list[Source] = []  # alternatives: any one suffices
    must_contain: list[Words] = []


class Question(Record, coerce_numbers_to_str=True):
    id: str = ""
    question: Words
    facts: list[Fact] = []
    line: int = 0


def read_questions(file: Path) -> list[Question]:
    text = read_file(file)[1].text
    questions: dict[str, Question] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            question = _read(line, number)
            if twin := questions.get(question.id):
                raise InputError(f"line {twin.line} has the id {question.id!r} too")
        except InputError as problem:
            raise InputError(f"{file}, line {number}: {problem}.") from None
        questions[question.id] = question
    if not questions:
        raise InputError(f'{file} has no questions; write one a line, like {{"question": "…"}}.')
    return list(questions.values())


def _read(line: str, number: int) -> Question:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError('write one whole JSON object a line, like {"question": "…"}')
    given = {name: value for name, value in fields.items() if value not in (None, "")}
    try:
        return Question.model_validate({"id": f"line-{number}", **given, "line": number})
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        raise InputError(f"{where[1:]}: {first['msg'].removeprefix('Value error, ')}") from None
