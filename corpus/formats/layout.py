"""Laying paragraphs and tables out as lines: one for each paragraph or row, with its notes beneath."""

import re
from collections.abc import Iterable
from itertools import groupby

from ...errors import Unreadable
from .clauses import Clauses, common_clause
from .flow import (
    CLOSE,
    OPEN,
    UNKNOWN,
    Cell,
    Grid,
    Item,
    Paragraph,
    bare,
    in_one_line,
    paragraphs_in,
    unbroken,
)
from .limits import MAX_TEXT, TOO_MUCH_TEXT
from .pictures import is_large, unread
from .structure import Heading, Position, Structure, Table
from .tables import TOP_ROWS, header_line, header_rows, placed, repeated, row_line

TRACKED = "it has tracked changes, and is read as if all were accepted"
_ADDED = re.compile(f"{OPEN}([^{OPEN}{CLOSE}]*){CLOSE}")
_NOTE_MARK = re.compile(rf"{OPEN}\[\^[^\]]*\]{CLOSE}")
_ONLY_PAGING = re.compile(r"(?:page|of|\W)*+", re.IGNORECASE)
_GAPS_NAMED = 5
_LONGEST_TITLE = 160
_LONGEST_NAME = 120  # characters, of a column


class Layout:
    def __init__(self) -> None:
        self.found = Structure([])
        self.place = Position(0)  # of the lines to come
        self.tracked = False
        self._gaps: dict[str, None] = {}
        self._clauses = Clauses()
        self._size = 0
        self._pictures: list[int | None] = []  # the slide of each large one

    def miss(self, what: str) -> None:
        """Name a part that is not read."""
        self._gaps[" ".join(what.split())] = None

    def picture(self, width: float, height: float, slide: int | None = None) -> None:
        """A picture of this size, in points, is shown. It is not read."""
        if is_large(width, height):
            self._pictures.append(slide)

    def add(self, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Grid):
                self._add_grid(item)
            elif item.text or item.notes:
                self._add_paragraph(item)

    def add_margins(self, items: Iterable[Item]) -> None:
        """Each line of the page headers and footers once, less what is left of those that count pages."""
        texts = dict.fromkeys(paragraph.text for paragraph in paragraphs_in(items))
        if kept := [Paragraph(text) for text in texts if not _ONLY_PAGING.fullmatch(text)]:
            self._clauses = Clauses()
            self.head("Page headers and footers", 0)
            self.add(kept)

    def head(self, title: str, level: int) -> None:
        """Put the lines to come under a heading, which need not be one of them."""
        title = bare(unbroken(_NOTE_MARK.sub("", title)))
        self.found.headings.append(Heading(len(self.found.lines), level, title))

    def write(self, line: str) -> None:
        number, positions = len(self.found.lines), self.found.positions
        self._size += len(line) + 1
        if self._size > MAX_TEXT:
            raise Unreadable(TOO_MUCH_TEXT)
        if not positions or positions[-1][1:] != self.place[1:]:
            positions.append(self.place._replace(line=number))
        if OPEN in line:
            for count, span in enumerate(_ADDED.finditer(line)):
                start = span.start() - 2 * count
                self.found.added.append((number, start, start + len(span[1])))
            line = bare(line)
        self.found.lines.append(line)

    def finish(self, empty: str) -> Structure:
        """`empty` is the reason to give if there is no text."""
        if any(UNKNOWN in line for line in self.found.lines):
            self.miss(f"what is marked {UNKNOWN}")
        gaps = list(self._gaps)
        named = "; ".join(gaps[:_GAPS_NAMED]) + f"; and {len(gaps) - _GAPS_NAMED} more" * (
            len(gaps) > _GAPS_NAMED
        )
        if not any(map(str.strip, self.found.lines)):
            raise Unreadable(f"it has no text that can be read; not read: {named}" if gaps else empty)
        if self._pictures:
            named = "; ".join(filter(None, [named, unread(self._pictures, "slide")]))
        said = [TRACKED] * self.tracked + [f"only partly read: left out {named}"] * bool(named)
        self.found.gap = "; ".join(said)
        return self.found

    def _add_paragraph(self, paragraph: Paragraph) -> None:
        self.place = self.place._replace(clause=self._clauses.of(paragraph))
        if paragraph.level is not None and paragraph.text:
            # A whole clause in a heading style starts a section, but is no title.
            self.head(paragraph.text if len(paragraph.text) <= _LONGEST_TITLE else "", paragraph.level)
        self._write_with_notes(paragraph.text.splitlines(), paragraph.notes)
        self.write("")

    def _write_with_notes(self, lines: list[str], notes: list[str]) -> None:
        first = len(self.found.lines)
        for line in (*lines, *notes):
            self.write(line)
        if lines and notes:
            self.found.records.append((first, len(self.found.lines) - 1))

    def _add_grid(self, grid: Grid) -> None:
        rows = [row for row in placed(grid.rows) if any(map(_has_text, row))]
        texts = [[_own_text(cell) for cell in row] for row in rows[:TOP_ROWS]]
        top = header_rows(texts, grid.header_rows)
        header = header_line(texts[top.start : top.stop])
        if not grid.header_rows and any(
            len(text) > _LONGEST_NAME for row in texts[top.start :][:1] for text in row
        ):
            header = ""  # It is a table of terms, each beside its text.
        is_frame = all(len(set(map(id, row))) == 1 for row in rows)
        seen: dict[int, str] = {}  # the cells written, each as its other places show it
        for number, row in enumerate(rows):
            # A table of one column only frames its text, and so does a cell across the whole of a wider one.
            if is_frame or (len(set(map(id, row))) == 1 and id(row[0]) not in seen and len(row[0].items) > 1):
                self._end_rows()
                self.add(row[0].items if id(row[0]) not in seen else ())
                seen[id(row[0])] = ""
            else:
                self._add_row(row, seen, header if number >= top.start else "", number == top.start)
        self._end_rows()

    def _add_row(self, row: list[Cell], seen: dict[int, str], header: str, is_header: bool) -> None:
        """A table within a cell gets its own lines. The row then goes on below it, in the same columns."""
        cells: list[str] = []
        own: list[Paragraph] = []
        for column, cell in enumerate(row[:1] if len(set(map(id, row))) == 1 else row):
            cells.append(seen.get(id(cell), ""))
            for is_grid, items in groupby(() if id(cell) in seen else cell.items, _is_grid):
                if is_grid:
                    self._write_row(cells, own, header, is_header)
                    self._end_rows()
                    self.add(items)
                    cells, own = [""] * (column + 1), []
                else:
                    paragraphs = list(paragraphs_in(items))
                    cells[-1] = in_one_line(paragraphs)
                    own += paragraphs
            if id(cell) not in seen:
                seen[id(cell)] = repeated(_own_text(cell))
        self._write_row(cells, own, header, is_header)

    def _write_row(self, cells: list[str], own: list[Paragraph], header: str, is_header: bool) -> None:
        if not any(cells):
            return
        clauses = [(each.number, self._clauses.of(each) or "") for each in own if each.text]
        numbered = [clause for number, clause in clauses if number] or [clause for _, clause in clauses[:1]]
        self.place = self.place._replace(clause=common_clause(numbered))
        first, tables = len(self.found.lines), self.found.tables
        self._write_with_notes([row_line(cells)], [note for each in own for note in each.notes])
        last = len(self.found.lines) - 1
        if tables and (tables[-1].last, tables[-1].header) == (first - 1, header):
            tables[-1] = tables[-1]._replace(last=last)
        elif header:  # Rows that resume after a break count the blank line above as their header row.
            tables.append(Table(first if is_header else first - 1, last, header))

    def _end_rows(self) -> None:
        if self.found.lines and self.found.lines[-1]:
            self.write("")


def _is_grid(item: Item) -> bool:
    return isinstance(item, Grid)


def _has_text(cell: Cell) -> bool:
    return any(paragraph.text for paragraph in paragraphs_in(cell.items))


def _own_text(cell: Cell) -> str:
    return in_one_line(item for item in cell.items if not _is_grid(item))
