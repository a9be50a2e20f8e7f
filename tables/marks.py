"""What a person does with a cell: accept it, correct it, undo either, or have it asked again."""

from typing import Literal

from ..errors import InputError
from ..report.labels import labels
from ..state import Claim, Column, Row, Table
from ..text.safe import one_line, plain
from .values import form_of, read_value, value_text

Action = Literal["accept", "correct", "undo", "again"]
LONGEST_TEXT = 10_000


def column_of(table: Table, row: str, name: str) -> Column:
    column = next((one for one in table.questions().get(row, []) if one.name == name), None)
    if column is None:
        raise InputError(
            f"The table has no cell in the row “{one_line(row, 80)}” under “{one_line(name, 80)}”."
        )
    return column


def marked(row: Row, column: Column, action: Action, value: str, note: str, language: str | None) -> Row:
    key, cell = column.key, row.cells.get(column.key)
    if max(len(value), len(note)) > LONGEST_TEXT:
        raise InputError(f"That text is over the limit of {LONGEST_TEXT:,} characters.")
    is_theirs = bool(cell and cell.person == "corrected")
    earlier = row.before_correction.get(key) if is_theirs else cell
    hints = row.hints
    match action:
        case "accept" if cell and not is_theirs:
            cell = cell.but(person="accepted")
        case "accept":
            raise InputError("Only a cell that has been read can be accepted.")
        case "correct":
            cell = _correction(column, value, note, earlier, language)
        case "undo":
            cell = earlier and earlier.but(person=None)
        case "again" if row.version:
            doubted = f"They doubt the answer “{value_text(cell.value) or cell.text}”." if cell else ""
            cell, hints = None, hints | {key: one_line(f"{note} {doubted}")}
        case "again":
            raise InputError(f"{row.name} cannot be asked again, since it cannot be read: {row.note}.")
        case _:
            raise InputError("A cell can be accepted, corrected, undone or asked again.")
    return row.but(
        cells=_with(row.cells, key, cell),
        before_correction=_with(row.before_correction, key, earlier if action == "correct" else None),
        hints=hints,
    )


def _with(cells: dict[str, Claim], key: str, cell: Claim | None) -> dict[str, Claim]:
    return cells | {key: cell} if cell else {name: one for name, one in cells.items() if name != key}


def _correction(column: Column, text: str, note: str, earlier: Claim | None, language: str | None) -> Claim:
    """No value means that the document is silent."""
    text = plain(text).strip()
    try:
        value = None if not text else text if column.type in ("text", None) else read_value(text, column)
    except ValueError:
        raise InputError(f"“{one_line(text, 60)}” does not fit this column ({form_of(column)}).") from None
    return Claim(
        id="",
        text=one_line(note) or labels(language).by_a_person,
        support="not_found" if value is None else "stated",
        review="passed",  # No review is left to do.
        value=value,
        person="corrected",
        replaced=value_text(earlier.value) if earlier else "",
    )


def with_corrections(row: Row, known: Row | None, language: str | None) -> Row:
    """A row that is to be read anew keeps what a person wrote in it, and says if its document has changed."""
    if known is None:
        return row
    changed = labels(language).changed_since * (row.version.split(" ")[0] != known.version.split(" ")[0])
    cells = {
        key: cell if changed in cell.text else cell.but(text=f"{cell.text} {changed}")
        for key, cell in known.cells.items()
        if cell.person == "corrected"
    }
    return row.but(cells=cells)
