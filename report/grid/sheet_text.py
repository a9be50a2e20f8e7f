"""What a workbook and a CSV file say in words, beside their typed values."""

from ...answer.result import CitedClaim
from ...text.safe import one_line
from .. import wording
from . import summary
from .view import Cell, Row, View


def notes_header(view: View, *more: str) -> str:
    """It says how complete the table is, since a line above or below the rows would spoil them as data."""
    result, words = view.result, view.words
    status = wording.status(result, words)
    parts = [*([summary.coverage(view)] if result.table else []), *([status[0]] if status else []), *more]
    return f"{view.terms.notes} ({'; '.join(parts)})" if parts else view.terms.notes


def row_notes(view: View, row: Row, left: dict[str, str]) -> list[str]:
    """All that a reader must know about a row before using its values."""
    words, why = view.words, left.get(row.about.name, "")
    notes = [view.terms.matches] if row.about.matches else []
    if all("unread" in cell.marks for cell in row.cells):
        return [*notes, view.terms.unread + (why and words.colon + why)]
    for column, cell in zip(view.columns, row.cells, strict=True):
        if view.is_questionnaire and cell.value is not None:  # what explains a drop-down's option
            notes += [
                one_line(claim.text)
                for claim in cell.claims
                if claim.text != cell.value and claim.person != "corrected"
            ]
        if note := cell_note(view, cell):
            notes.append(note if len(view.columns) == 1 else one_line(column.name) + words.colon + note)
    said = " ".join(notes)
    return notes + [text for text in dict.fromkeys([why, one_line(row.about.note)]) if text not in said]


def cell_note(view: View, cell: Cell) -> str:
    """Its doubt, with the reasons. Empty if its text says all."""
    if not cell.marks and not any(claim.issues for claim in cell.claims):
        return ""
    reasons = " ".join(view.reasons(cell))
    marks = view.remarks(cell) or (
        cell.text if cell.value is None and (reasons or "conflicting" in cell.marks) else ""
    )
    return f"{marks} ({reasons})" if marks and reasons else marks or reasons


def sources(view: View, claim: CitedClaim) -> str:
    """With whole paths, since a sheet is read far from its folder."""
    if claim.rests_on:
        return ""
    cited = claim.but(citations=[one.but(name="") if one.name else one for one in claim.citations])
    return "".join(span.text for span in view.phrasing.sources(cited))
