"""What an audit finds: the claims of a file, each with its citations and its issues."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from ..review.relocate import State
from ..state import Absence, Evidence, Issue, Passage, Record, Review, Spot, Support, ToolResult, Usage


class Pointer(Passage):
    """A citation, at its place now. Its quote is empty when there are no such lines."""

    state: State | None = None  # only a saved answer knows what the lines used to say
    was: str = ""  # the saved `path:start-end`, when that differs
    diff: str = ""

    @classmethod
    def of(cls, passage: Passage, **more: Any) -> "Pointer":
        return cls(**dict(passage), **more)

    @property
    def passage(self) -> Passage:
        return Passage(**{name: getattr(self, name) for name in Passage.model_fields})


class Finding(Record):
    text: str
    line: int = 0  # in the audited file
    support: Support | None = None
    review: Review = "rules_only"
    issues: list[Issue] = []
    citations: list[Pointer] = []
    searches: list[Absence] = []
    calls: list[ToolResult] = []
    id: str = ""
    rests_on: list[str] = []
    row: str = ""
    column: str = ""
    spot: Spot | None = Field(default=None, exclude=True)
    judgeable: bool = Field(default=True, exclude=True)  # false for a bare citation or a verbatim passage

    @property
    def evidence(self) -> list[Evidence]:
        return [*(each.passage for each in self.citations), *self.searches, *self.calls]

    def failing(self, issues: list[Issue]) -> "Finding":
        return self.but(issues=issues, review="failed") if issues else self


class Fix(Record):
    line: int
    old: str
    new: str


@dataclass(frozen=True)
class Edit:
    """Text to put in place of the characters `start` to `end` of the audited file."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Reading:
    """A file's claims after the rules, and the corrections that are certain."""

    claims: list[Finding]
    edits: list[Edit]
    fixes: list[Fix]


class Audit(Record):
    claims: list[Finding]
    fixed: list[Fix] = []
    fixable: int = 0  # citations that `fix` would correct
    usage: Usage = Field(default_factory=Usage)
    notice: str = ""  # names the files whose encoding was guessed
    failure: str | None = None  # why the model left some claims without a verdict
