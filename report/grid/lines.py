"""The grid and its evidence as styled text, for the formats that are read from top to bottom."""

from collections.abc import Iterator

from ...answer.result import CitedClaim
from ...state import Column
from ...text.safe import gist, one_line
from ..sentences import Span
from .view import BY_A_PERSON, Cell, Row, View

QUOTED_WIDTH = 80  # of a passage in a cell. The evidence has all of it.


def header(view: View) -> list[str]:
    names = [*view.keys, *map(view.title, view.columns)]
    return [*names, view.words.evidence] if view.has_room_for_claims and not view.is_questionnaire else names


def row_of(view: View, row: Row) -> list[list[Span]]:
    keys = [[Span(row.name)], *([Span(one_line(key))] for key in row.keys[1:])]
    values = [value_of(view, column, cell) for column, cell in zip(view.columns, row.cells, strict=True)]
    if not view.has_room_for_claims:
        return keys + values
    cell = row.cells[0]
    said = [span for claim in cell.claims if cell.is_read for span in (Span(" "), *view.said(claim))][1:]
    if not view.is_questionnaire:
        return [*keys, *values, said]
    if not said:
        return keys + values
    if cell.value is not None and one_line(cell.text) == one_line(cell.claims[0].text):
        return [*keys, said]
    short = one_line(cell.text if cell.value is not None else cell.text.capitalize())
    return [*keys, [Span(short + view.words.colon.rstrip(" "), bold=True), Span(" "), *said]]


def value_of(view: View, column: Column, cell: Cell) -> list[Span]:
    """The value, and its doubt in words."""
    if cell.claims and cell.claims[0].support == "quoted":
        text = one_line(gist(cell.text, column.question, QUOTED_WIDTH), QUOTED_WIDTH)
    else:
        text = one_line(cell.text)
    if cell.value is not None:
        spans = [Span(text)]
    else:
        spans = [Span(text, "aside" if {"not_found", "accepted"} & {*cell.marks} else "doubt", italic=True)]
    if cell.beside:
        failed, (opening, closing) = "failed" in cell.beside, view.words.brackets
        role = "failure" if failed else "aside" if "kept" in cell.beside else "doubt"
        role = "person" if cell.beside[0] in BY_A_PERSON else role
        spans += [Span(" "), Span(opening + view.remarks(cell) + closing, role, bold=failed)]
    return spans


def evidence_of(view: View, row: Row) -> Iterator[tuple[Column, CitedClaim]]:
    """A row's claims, but for those that add nothing to "not found" or "not read" in the grid."""
    for column, cell in zip(view.columns, row.cells, strict=True):
        for claim in cell.claims if cell.is_read else []:
            if (
                claim.support != "not_found"
                or claim.citations
                or claim.issues
                or claim.missing
                or claim.person
            ):
                yield column, claim


def title_of(row: Row) -> str:
    return one_line(f"{row.name} {row.about.question}")


def lead_in(view: View, column: Column) -> Span:
    return Span(view.title(column) + view.words.colon.rstrip(" "), bold=True)
