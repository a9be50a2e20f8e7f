"""A table as every format sees it: rows in the order shown, and cells that know their doubt."""

from dataclasses import dataclass
from functools import cached_property

from ...answer.claims import UNREAD
from ...answer.result import CitedClaim, Grid, GridRow, Result
from ...state import Column, Value
from ...text.safe import one_line
from .. import wording
from ..labels import labels
from ..sentences import Phrasing, Span
from .labels import grid_labels
from .values import worded

# What a cell can be marked as, gravest first.
MARKS = (
    "failed",
    "unread",
    "conflicting",
    "partial",
    "inferred",
    "unreviewed",
    "corrected",
    "accepted",
    "not_found",
    "waiting",
    "kept",
)
DOUBTS = ("failed", "conflicting", "partial", "inferred", "unreviewed")
BY_A_PERSON = ("corrected", "accepted")
MATCH = "★"
_INSTEAD_OF_A_VALUE = ("unread", "waiting", "conflicting", "not_found")


@dataclass(slots=True)
class Cell:
    value: Value
    text: str  # the value in words, or why there is none
    marks: tuple[str, ...]
    beside: tuple[str, ...]  # the marks that the text does not say
    claims: list[CitedClaim]

    @property
    def is_read(self) -> bool:
        return bool(self.claims) and "unread" not in self.marks


@dataclass(slots=True)
class Row:
    about: GridRow
    keys: list[str]  # what stands before its cells: a path, or an id and a question
    cells: list[Cell]

    @property
    def is_waiting(self) -> bool:
        return all("waiting" in cell.marks for cell in self.cells)

    @property
    def name(self) -> str:
        return f"{MATCH} " * bool(self.about.matches) + one_line(self.about.name)


class View:
    """Of a result with a table. `answers.py` gives any other result one."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.words, self.terms = words, terms = labels(result.language), grid_labels(result.language)
        self.partly_reviewed = wording.partly_reviewed(result)
        self.phrasing = Phrasing(words, self.partly_reviewed, {})
        self.mark_names = {
            "failed": words.review["failed"],
            "unreviewed": words.review["rules_only"],
            **{name: words.support[name] for name in ("conflicting", "inferred", "not_found")},
            **{name: getattr(terms, name) for name in ("unread", "partial", "waiting", "kept", "corrected")},
            "accepted": words.accepted_by_a_person,
        }
        self.keys: list[str] = []
        self.columns: list[Column] = []
        self.rows: list[Row] = []
        self.prose: list[CitedClaim] = []
        if result.table:
            self._lay_out(result.table)

    def _lay_out(self, grid: Grid) -> None:
        placed: dict[tuple[str, str], list[CitedClaim]] = {}
        for claim in self.result.claims:
            (placed.setdefault((claim.row, claim.column), []) if claim.row else self.prose).append(claim)
        asks = grid.kind == "questions"
        self.keys = [self.terms.id, self.terms.question] if asks else [self.terms.document]
        self.columns = grid.columns
        for row in sorted(grid.rows, key=lambda row: not row.matches):
            cells = []
            for column in grid.columns:
                if claims := placed.get((row.name, column.name)):
                    cells.append(self.cell(claims[0].value, claims))
                else:
                    cells.append(self.cell(row.kept or None, [], "kept" if row.kept else "waiting"))
            self.rows.append(Row(row, [row.name, row.question] if asks else [row.name], cells))

    def cell(self, value: Value, claims: list[CitedClaim], *known: str) -> Cell:
        found = {*known, *(mark for claim in claims for mark in self._marks(claim))}
        marks = tuple(mark for mark in MARKS if mark in found) if found else ()
        if text := worded(value, self.terms):
            return Cell(value, text, marks, marks, claims)
        found |= {claim.support for claim in claims if claim.person}  # It still says why there is no value.
        said = next((mark for mark in _INSTEAD_OF_A_VALUE if mark in found), None)
        if said is None:  # With no short value, the sentence is all that there is.
            text = worded(" ".join(claim.text for claim in claims), self.terms)
            return Cell(text or None, text, marks, marks, claims)
        return Cell(None, self.mark_names[said], marks, tuple(m for m in marks if m != said), claims)

    def _marks(self, claim: CitedClaim) -> list[str]:
        if claim.person:  # That ends every doubt.
            is_silent = claim.value is None if claim.person == "corrected" else claim.support == "not_found"
            return [claim.person, *["not_found"] * is_silent]
        if claim.issues and is_unread(claim):
            return ["unread"]
        marks = [claim.support] if claim.support in ("conflicting", "inferred", "not_found") else []
        if claim.missing and claim.support != "not_found":
            marks.append("partial")
        if claim.review == "failed":
            marks.append("failed")
        elif claim.review == "rules_only" and self.partly_reviewed and not claim.rests_on:
            marks.append("unreviewed")
        return marks

    @cached_property
    def started(self) -> list[Row]:
        """The rows that there is something to say about."""
        return [row for row in self.rows if not row.is_waiting]

    @cached_property
    def quotes_only(self) -> bool:
        return any(claim.support == "quoted" for claim in self.result.claims)

    @property
    def has_claims(self) -> bool:
        return len(self.result.claims) > len(self.prose)

    @property
    def has_room_for_claims(self) -> bool:
        """With one column, a claim and its citation fit beside the value."""
        return len(self.columns) == 1 and not self.quotes_only

    @property
    def is_questionnaire(self) -> bool:
        return bool(self.result.table and self.result.table.kind == "questions")

    @property
    def awaits_approval(self) -> bool:
        return self.result.status == "paused" and any(one.kind == "plan" for one in self.result.pending)

    def without_cells(self) -> Result:
        """The sentences that answer an asked question from the cells, as an answer of their own."""
        return self.result.but(claims=self.prose, titles=[], table=None)

    def footer(self) -> str:
        """A cell that was not read was not reviewed either, so it is not counted. Nor is a person's.

        The coverage says how many files were read.
        """
        read = [claim for claim in self.result.claims if not (claim.person or is_unread(claim))]
        return wording.footer(self.result.but(claims=read, files_read=0), self.words)

    def title(self, column: Column) -> str:
        return self.words.answer if self.is_questionnaire else one_line(column.name)

    def remarks(self, cell: Cell) -> str:
        """The marks that stand beside a value."""
        return self.words.comma.join(
            f"{wording.FAILED_MARK} " * (mark == "failed") + self.mark_names[mark] for mark in cell.beside
        )

    def meaning(self, mark: str) -> str:
        words = self.words
        if mark == "not_found" and self.result.table and not self.is_questionnaire:
            return self.terms.meanings["silent"]
        known = {"failed": words.review_meaning["failed"], "unreviewed": words.review_meaning["rules_only"]}
        return (words.support_meaning | known | self.terms.meanings)[mark]

    def reasons(self, cell: Cell) -> list[str]:
        """Why a cell failed or was not read, and what it leaves open, or what its correction replaced."""
        found = []
        for claim in cell.claims:
            if claim.person == "corrected":
                found += [one_line(claim.text)] * (claim.text != self.words.by_a_person) + self.replaced(
                    claim
                )
            elif not claim.person:
                found += wording.reasons(claim, self.words) + [self.left_open(claim)] * bool(claim.missing)
        return found

    def replaced(self, claim: CitedClaim) -> list[str]:
        return [self.terms.was.format(value=one_line(claim.replaced))] if claim.replaced else []

    def whose(self, claim: CitedClaim) -> str:
        """Of a cell that a person accepted or corrected."""
        return self.words.semicolon.join([self.mark_names[claim.person or ""], *self.replaced(claim)])

    def left_open(self, claim: CitedClaim) -> str:
        return self.terms.left_open + self.words.colon + one_line(claim.missing)

    def said(self, claim: CitedClaim) -> list[Span]:
        """The claim with its citations and its doubt, as in any other answer."""
        shown = claim.but(review="passed", issues=[]) if claim.person else claim
        spans = [span for sentence in self.phrasing.sentences([shown]) for span in sentence.spans]
        if claim.person:
            return [*spans, Span(" "), Span(f"[{self.whose(claim)}]", "person")]
        return [*spans, Span(" "), Span(f"[{self.left_open(claim)}]", "doubt")] if claim.missing else spans


def is_unread(claim: CitedClaim) -> bool:
    return any(issue.kind == UNREAD for issue in claim.issues)
