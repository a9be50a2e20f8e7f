"""Arrange claims into sections and tables, the same way for every format."""

from dataclasses import dataclass
from itertools import groupby

from ..answer.result import CitedClaim, Result
from ..state import Layout
from .labels import labels


@dataclass(frozen=True)
class Grid:
    columns: list[str]
    rows: list[tuple[str, list[list[CitedClaim]]]]  # a row's name, and the claims in each of its cells


@dataclass(frozen=True)
class Section:
    title: str
    grid: Grid | None
    claims: list[CitedClaim]  # those outside the table
    form: str


def arrange(result: Result) -> tuple[CitedClaim | None, list[Section]]:
    """The headline, if it sums up any other claim, and the sections under it."""
    headline = result.headline if len(result.claims) > 1 else None
    body = [claim for claim in result.claims if claim is not headline]
    groups = [(title, list(claims)) for title, claims in groupby(body, lambda claim: claim.section)]
    only_table = sum(any(map(_in_table, claims)) for _, claims in groups) == 1
    colon = labels(result.language).colon
    sections = []
    for title, claims in groups:
        cells = [claim for claim in claims if _in_table(claim)]
        rest = [_labelled(claim, colon) for claim in claims if not _in_table(claim)]
        grid = _grid(cells, result.layout, only_table) if cells else None
        alone = len(claims) == 1 and (len(body) == 1 or bool(title))
        sections.append(Section(title, grid, rest, "paragraph" if alone else result.layout.form))
    return headline, sections


def _in_table(claim: CitedClaim) -> bool:
    return bool(claim.row and claim.column)


def _labelled(claim: CitedClaim, colon: str) -> CitedClaim:
    """A claim with a row but no column, or the reverse, has no cell, and may need that name to make sense."""
    name = claim.row or claim.column
    return claim if name.casefold() in claim.text.casefold() else claim.but(text=name + colon + claim.text)


def _grid(claims: list[CitedClaim], layout: Layout, only_table: bool) -> Grid:
    def ordered(asked: list[str], present: list[str]) -> list[str]:
        # A row or column that was asked for shows even when empty, unless another table may hold it.
        return list(dict.fromkeys([name for name in asked if only_table or name in present] + present))

    rows = ordered(layout.rows, [claim.row for claim in claims])
    columns = ordered(layout.columns, [claim.column for claim in claims])
    cells: dict[tuple[str, str], list[CitedClaim]] = {}
    for claim in claims:
        cells.setdefault((claim.row, claim.column), []).append(claim)
    return Grid(columns, [(row, [cells.get((row, column), []) for column in columns]) for row in rows])
