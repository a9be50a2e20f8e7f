"""What an audit finds: the claims of a file, each with its citations and its issues."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from ..review.relocate import State
from ..state import Absence, Evidence, Issue, Passage, Record, Review, Spot, Support, ToolResult, Usage

Place = tuple[str, int, int]  # a path, and the first and last line
# How surely a sentence's citations are meant for it:
#   own      they stand in it
#   covered  they stand on its lead-in, its column's title, or a "Source:" line
#   shared   they end its paragraph, which has no others
#   near     they are a neighbour's
#   partial  they are meant for it, but so are others that cannot be checked
#   passing  it names a file or a place, and may only be speaking of it
Scope = Literal["own", "covered", "shared", "near", "partial", "passing"]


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


class Cited(Record):
    """The pages, clauses or files that a claim cites, in which its own lines have to be found."""

    places: list[Place]
    shown: list[Passage]  # all of them if they are short, and else what bears most on the claim
    is_whole: bool
    guessed: bool = False

    def holds(self, passage: Passage) -> bool:
        return any(path == passage.path and a <= passage.start <= b for path, a, b in self.places)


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
    page: int | None = None  # of the audited file, if it is a PDF
    cites: str = ""  # its citations as written, when they give no lines
    notes: list[str] = []  # where it was checked otherwise than it asked
    found_at: list[Pointer] = []  # where it really is, if that is not the place that it cites
    span: tuple[int, int] = Field(default=(0, 0), exclude=True)  # in the report's text
    scope: Scope = Field(default="own", exclude=True)
    about: str = Field(default="", exclude=True)
    cited: Cited | None = Field(default=None, exclude=True)
    is_claim: bool = Field(default=True, exclude=True)  # false while nothing shows that it draws on `cited`
    states: bool = Field(default=True, exclude=True)  # false if a model found no fact in it
    spot: Spot | None = Field(default=None, exclude=True)
    judgeable: bool = Field(default=True, exclude=True)  # false for a bare citation or a verbatim passage

    @property
    def evidence(self) -> list[Evidence]:
        return [*(each.passage for each in self.citations), *self.searches, *self.calls]

    def failing(self, issues: list[Issue]) -> "Finding":
        return self.but(issues=issues, review="failed") if issues else self


class Unchecked(Record):
    """A citation that could not be followed."""

    line: int
    text: str  # the citation
    reason: str
    claim: str = ""
    page: int | None = None
    span: tuple[int, int] = Field(default=(0, 0), exclude=True)


class Uncited(Record):
    """A sentence that cites nothing. With no model, the most that a search gives is the closest passage."""

    line: int
    text: str
    verdict: Literal["not_searched", "closest", "backed", "contradicted", "not_found"] = "not_searched"
    reason: str = ""
    citations: list[Pointer] = []
    page: int | None = None
    span: tuple[int, int] = Field(default=(0, 0), exclude=True)
    about: str = Field(default="", exclude=True)

    @property
    def query(self) -> str:
        """A cell or a short item does not name its own subject."""
        return self.text if len(self.text.split()) > 7 else f"{self.text} {self.about}"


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
    unchecked: list[Unchecked] = field(default_factory=list)
    uncited: list[Uncited] = field(default_factory=list)


class Audit(Record):
    claims: list[Finding]
    unchecked: list[Unchecked] = []
    uncited: list[Uncited] = []
    text: str = ""  # the report as Markdown, which the spans refer to; empty for an answer saved as JSON
    extracted: bool = False  # its lines are not ones that an editor shows
    gap: str = ""  # what part of it could not be read
    fixed: list[Fix] = []
    fixable: int = 0  # citations that `fix` would correct
    usage: Usage = Field(default_factory=Usage)
    notice: str = ""  # names the files whose encoding was guessed
    failure: str | None = None  # why the model left some claims without a verdict
