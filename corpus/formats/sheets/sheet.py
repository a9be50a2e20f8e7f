"""One sheet's cells, laid out as rows under their headers."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ....errors import Unreadable
from ..flow import OPEN, Item, bare, unbroken
from ..layout import Layout
from ..limits import MAX_CELLS, TOO_MANY_CELLS
from ..structure import Position, Table
from ..tables import TOP_ROWS, header_line, header_rows, is_figure, is_year, repeated, row_line

_NO_VALUE = ("-", "–", "—", "?", "n/a", "na", "tbd", "tbc", "none", "unknown", "free", "#n/a")

Row = tuple[int, list[str]]  # its number, and a text for each column in use


@dataclass
class Sheet:
    """Rows and columns are counted from 0."""

    name: str
    is_hidden: bool = False
    cells: dict[int, dict[int, str]] = field(default_factory=dict)
    merged: list[tuple[range, range]] = field(default_factory=list)  # rows and columns
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    notes: dict[int, list[str]] = field(default_factory=dict)  # by row
    drawn: list[Item] = field(default_factory=list)  # the text of shapes that lie over the cells
    size: int = 0

    def put(self, row: int, column: int, text: str) -> None:
        if text:
            self.size += 1
            if self.size > MAX_CELLS:
                raise Unreadable(TOO_MANY_CELLS)
            self.cells.setdefault(row, {})[column] = unbroken(text)

    def annotate(self, row: int, column: int, mark: str, note: str) -> None:
        self.put(row, column, self.cells.get(row, {}).get(column, "") + mark)
        self.notes.setdefault(row, []).append(note)


def add_sheet(layout: Layout, sheet: Sheet) -> None:
    if sheet.is_hidden:
        if sheet.cells:
            layout.miss(f"the hidden sheet {sheet.name}")
        return
    used = {column for row in sheet.cells.values() for column in row}
    for what, hidden in (
        ("rows", sheet.hidden_rows & sheet.cells.keys()),
        ("columns", sheet.hidden_columns & used),
    ):
        if hidden:
            layout.miss(f"hidden {what} of the sheet {sheet.name}")
    columns = sorted(used - sheet.hidden_columns)
    rows = _rows(sheet, columns)
    for band in _tables(rows):
        for side in _sides(band, columns):
            layout.head(sheet.name, 1)  # This also keeps a passage, and so its cells, within one table.
            _add_table(layout, sheet, [(at, row[side]) for at, row in band if any(row[side])], columns[side])
    if sheet.drawn:
        layout.head(sheet.name, 1)
        layout.place = Position(0, sheet=sheet.name)
        layout.add(sheet.drawn)


def _rows(sheet: Sheet, columns: list[int]) -> list[Row]:
    numbers = sorted(sheet.cells.keys() - sheet.hidden_rows)
    room = MAX_CELLS - len(numbers) * len(columns)
    if room < 0:
        raise Unreadable(TOO_MANY_CELLS)
    rows = [[sheet.cells[number].get(column, "") for column in columns] for number in numbers]
    for down, across in sheet.merged:
        text = sheet.cells.get(down.start, {}).get(across.start, "")
        left, right = bisect_left(columns, across.start), bisect_left(columns, across.stop)
        covered = rows[bisect_left(numbers, down.start) : bisect_left(numbers, down.stop)]
        if (room := room - len(covered) * (right - left)) < -MAX_CELLS:
            raise Unreadable(TOO_MANY_CELLS)
        for number, row in enumerate(covered if text and left < right else ()):
            row[left:right] = [repeated(text)] * (right - left)
            if not number:
                row[left] = text
    return [(number, row) for number, row in zip(numbers, rows, strict=True) if any(row)]


def _tables(rows: list[Row]) -> Iterator[list[Row]]:
    """Empty rows part two tables only if the rows after them begin with a header of their own."""
    gaps = [at for at in range(1, len(rows)) if rows[at][0] > rows[at - 1][0] + 1]
    start = 0
    for at, stop in pairwise([*gaps, len(rows)]):
        above = [row for _, row in rows[max(start, at - TOP_ROWS) : at] if _is_record(row)]
        below = [row for _, row in rows[at : min(stop, at + TOP_ROWS)] if _is_record(row)]
        if len(above) > 1 and len(below) > 1 and _heads_another(below, above):
            yield rows[start:at]
            start = at
    if rows:
        yield rows[start:]


def _sides(rows: list[Row], columns: list[int]) -> list[slice]:
    """An empty column parts two tables only if the right one has a header in another row than the left."""
    used = [at for at in range(len(columns)) if any(row[at] for _, row in rows)]
    gaps = [at for before, at in pairwise(used) if columns[at] > columns[before] + 1]
    cuts, header = [0], None
    for start, stop in pairwise([0, *gaps, len(columns)]):
        records = ((number, row[start:stop]) for number, row in rows if _is_record(row[start:stop]))
        number, names = next(records, (None, []))
        if names and header not in (None, number) and not any(map(is_figure, names)):
            cuts.append(start)
        header = number if header is None or cuts[-1] == start else header
    return [slice(*span) for span in pairwise([*cuts, len(columns)])]


def _is_record(row: list[str]) -> bool:
    return len(set(map(bare, filter(None, row)))) > 1


def _heads_another(below: list[list[str]], above: list[list[str]]) -> bool:
    """Whether the first row below has names only, where the rows around it have figures or nothing."""
    named = [at for at, text in enumerate(below[0]) if text]
    if any(is_figure(below[0][at]) and not is_year(below[0][at]) for at in named):
        return False
    is_wider = sum(not any(row[at] for row in above) for at in named) > len(named) / 2
    over_figures = [
        at for at in named if all(is_figure(row[at]) for row in below[1:] if row[at]) and below[1][at]
    ]
    return is_wider or (
        bool(over_figures) and all(_is_name(below[0][at], below[1][at]) for at in over_figures)
    )


def _is_name(text: str, beneath: str) -> bool:
    """A year heads a column, unless the column is one of years."""
    return not is_year(beneath) if is_figure(text) else text.lower() not in _NO_VALUE


def _add_table(layout: Layout, sheet: Sheet, rows: list[Row], columns: list[int]) -> None:
    used = [at for at in range(len(columns)) if any(row[at] for _, row in rows)]
    texts = [[row[at] for at in used] for _, row in rows]
    top = header_rows(texts)
    left, right = _letters(columns[used[0]]), _letters(columns[used[-1]])
    first = 0
    for at, ((number, _), cells) in enumerate(zip(rows, texts, strict=True)):
        first = len(layout.found.lines) if at == top.start else first
        layout.place = Position(0, sheet=sheet.name, cells=f"{left}{number + 1}:{right}{number + 1}")
        if (
            OPEN in "".join(cells) and len(set(map(bare, filter(None, cells)))) == 1
        ):  # a title across the columns
            cells = [next(filter(None, cells))]
        last = max(column for column, text in enumerate(cells) if text)
        for line in (row_line(cells[: last + 1]), *sheet.notes.pop(number, ())):
            layout.write(line)
    header = header_line(texts[top.start : top.stop]).rstrip("| ")
    layout.found.tables.append(Table(first, len(layout.found.lines) - 1, header))
    layout.write("")


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column > 25 else "") + chr(ord("A") + column % 26)
