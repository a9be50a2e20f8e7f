"""The tables of an HTML file: where each lies among the file's own lines, and its header."""

import re
from dataclasses import dataclass, field

from .flow import Cell, Paragraph, in_one_line
from .structure import Table
from .tables import TOP_ROWS, header_line, header_rows, placed

Place = tuple[int, int]  # a line and a column
_SPANS = [
    re.compile(rf"""\b{name}\s*=\s*["']?0*([1-9][0-9]?)""", re.IGNORECASE) for name in ("colspan", "rowspan")
]


@dataclass
class _Open:
    stretches: list[Place]  # where each starts and ends; a table within this one interrupts it
    rows: list[list[Cell]] = field(default_factory=list)
    starts: list[Place] = field(default_factory=list)  # of the rows
    marked: int = 0  # the rows at the top that have only `th` cells
    cell: Cell | None = None


class Tables:
    """Give it each tag in turn, after the text since the last one. End tags may be missing."""

    def __init__(self) -> None:
        self._open: list[_Open] = []
        self._done: list[Table] = []

    @property
    def wants_text(self) -> bool:
        return bool(self._open) and self._open[-1].cell is not None

    def add_text(self, text: str) -> None:
        if (cell := self._open[-1].cell) and text and len(cell.items) < 20:
            cell.items.append(Paragraph(text))

    def add_tag(self, name: str, markup: str, place: Place) -> None:
        if name == "table":
            for outer in self._open[-1:]:
                outer.stretches.append(place)
            self._open.append(_Open([place]))
        elif name == "/table" and self._open:
            self._close(place)
        elif self._open and name in ("tr", "/tr", "td", "/td", "th", "/th"):
            table = self._open[-1]
            table.cell = None
            if name.startswith("/") or len(table.rows) > TOP_ROWS:
                return
            if name == "tr" or not table.rows:
                table.marked += table.marked == len(table.rows)
                table.rows.append([])
                table.starts.append(place)
            if name != "tr":
                table.marked = min(table.marked, len(table.rows) - (name == "td"))
                table.cell = Cell(
                    [], *(int(found[1]) if (found := span.search(markup)) else 1 for span in _SPANS)
                )
                table.rows[-1].append(table.cell)

    def finish(self, end: Place) -> list[Table]:
        while self._open:
            self._close(end)
        return sorted(self._done, key=lambda table: (table.first, table.columns))

    def _close(self, end: Place) -> None:
        table = self._open.pop()
        for outer in self._open[-1:]:
            outer.stretches.append(end)
        texts = [[in_one_line(cell.items) for cell in row] for row in placed(table.rows)]
        top = header_rows(texts, table.marked)
        if texts and len(set(texts[top.start])) > 1:
            header = header_line(texts[top.start : top.stop])
            for start, stop in zip(table.stretches[::2], [*table.stretches[1::2], end], strict=True):
                if (start := max(start, table.starts[top.start])) < stop:
                    self._done.append(Table(start[0], stop[0], header, (start[1], stop[1])))
