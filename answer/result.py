"""A run's result: the JSON that the CLI prints and saves, and what `ask` and `resume` return."""

from typing import Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, field_serializer, model_serializer

from .. import defaults
from ..state import (
    HEADLINE,
    Absence,
    Column,
    Estimate,
    Event,
    FormSource,
    Issue,
    Layout,
    Passage,
    Record,
    Review,
    Run,
    Skipped,
    Spot,
    Status,
    StopCause,
    Support,
    Todo,
    ToolResult,
    Usage,
    Value,
)

FORMAT = 1


class Citation(Passage):
    """A passage as the JSON shows it: without the optional fields that it does not use."""

    @model_serializer(mode="wrap")
    def _without_unused(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {
            name: value
            for name, value in serialize(self).items()
            if name != "kind" and (value or name in ("start", "end", "quote"))
        }


class CitedClaim(Record):
    """A claim with its evidence written out. One that rests on others carries theirs."""

    id: str = ""
    text: str
    support: Support | None  # None for a person's own cell, and from `check` when the file gave none
    review: Review
    issues: list[Issue] = []
    citations: list[Citation] = []
    searches: list[Absence] = []
    calls: list[ToolResult] = []
    todo: str = ""
    rests_on: list[str] = []
    section: str = ""
    row: str = ""
    column: str = ""
    runs: list[Run] = []
    spot: Spot | None = None
    value: Value = None  # of a table's cell; None if nothing was found
    missing: str = ""  # the part of a cell's question that the documents leave open
    person: Literal["accepted", "corrected"] | None = None  # what a person did with the cell
    replaced: str = ""  # the value that a person's correction took the place of

    @field_serializer("runs", "spot")
    def _without_defaults(self, value: list[Run] | Spot | None) -> Any:
        if isinstance(value, list):
            return [run.model_dump(mode="json", exclude_defaults=True) for run in value]
        return value and value.model_dump(mode="json", exclude_defaults=True)


class Pending(Record):
    """What a paused thread waits for."""

    id: str
    kind: Literal["plan", "action"]
    tool: str | None = None
    args: dict[str, Any] | None = None
    outcome_unknown: bool = False  # it was approved and started, and the process died before it returned


class Left(Record):
    row: str
    reason: str


class Coverage(Record):
    """How many of a table's rows were done, and why the others were not."""

    total: int
    done: int
    left: list[Left] = []


class GridRow(Record):
    name: str  # a document's path, or a question's id
    question: str = ""  # a questionnaire's wording
    options: list[str] = []  # of its answer's drop-down
    kept: str = ""  # the answer that the questionnaire already had; such a row has no claim
    note: str = ""  # such as the pages of the document that could not be read
    matches: bool | None = None  # whether it is among the rows that an asked question picks out


class Grid(Record):
    """The frame of a table over documents, or of a questionnaire. Its cells are the claims with a row."""

    kind: Literal["documents", "questions"]
    columns: list[Column]
    rows: list[GridRow]
    found: str = ""  # where the questions and answers are in a questionnaire's file
    source: FormSource | None = None  # that file
    estimate: Estimate | None = None  # as last put to the person


class Turn(Record):
    """An earlier question of the thread."""

    question: str
    markdown: str


class Result(Record):
    format: int = FORMAT
    thread: str = ""
    status: Status
    question: str = ""
    pending: list[Pending] = []
    todos: list[Todo] = []
    markdown: str = ""
    claims: list[CitedClaim] = []  # in reading order: the headline first, when there is one
    titles: list[CitedClaim] = []  # headings and the names of rows and columns; one that failed is a claim
    usage: Usage = Field(default_factory=Usage)
    money: float | None = None  # when the user gave prices
    language: str = defaults.LANGUAGE  # a code such as "fr", which picks the labels
    docs: str | None = None
    model: str | None = None  # None in quote mode
    layout: Layout = Field(default_factory=Layout)
    stopped: str | None = None  # why a partial or failed run stopped, in one line
    stopped_by: StopCause | None = None  # the same, for a program
    files: int = 0  # how many documents were searched; 0 if that is not known
    files_read: int = 0  # how many of them a passage was read from, outside a table
    skipped: list[Skipped] = []
    table: Grid | None = None
    coverage: Coverage | None = None
    history: list[Event] = []
    date: str = ""  # the day on which it was asked, as YYYY-MM-DD
    earlier: list[Turn] = []  # oldest first

    @field_serializer("usage")
    def _without_clock_times(self, usage: Usage) -> dict[str, Any]:
        return usage.model_dump(exclude={"until": True, "by_node": {"__all__": {"until"}}})

    @property
    def headline(self) -> CitedClaim | None:
        return next((claim for claim in self.claims if claim.id == HEADLINE), None)
