"""The contract between a format's reader and the rest. Line numbers here are indexes, counted from 0."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

# Two kinds of white space in masked text guide the cutting of a very long line.
SEAM = "\f"  # A table's row starts here.
OMITTED = "\v"  # No passage should quote this.
ATTACHMENT = "Attachment "  # with its name, the heading of a file within an e-mail


class Heading(NamedTuple):
    line: int
    level: int
    title: str


class Table(NamedTuple):
    first: int  # the header row
    last: int
    header: str
    columns: tuple[int, int] | None = (
        None  # where it starts and ends, if it shares those lines with other text
    )


class Position(NamedTuple):
    """Where a person finds the lines from `line` up to the next position. A reader fills in what it knows."""

    line: int
    page: int | None = None  # counted from 1, as are slides
    box: tuple[float, float, float, float] | None = None  # left, bottom, right and top, in points
    sheet: str | None = None
    cells: str | None = None  # such as "A4:C4"
    slide: int | None = None
    page_label: str | None = None  # the page's number as printed, such as "iv"
    clause: str | None = None  # such as "8.1"
    ocr: bool = False

    @property
    def surface(self) -> tuple[int | None, str | None, int | None]:
        """The page, sheet or slide. No passage runs from one to another."""
        return self.page, self.sheet, self.slide


@dataclass
class Structure:
    """What a reader makes of a file. Its lists are in the order of their lines."""

    lines: list[str]
    headings: list[Heading] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    fences: list[tuple[int, int]] = field(default_factory=list)  # A blank line in these ends no paragraph.
    positions: list[Position] = field(default_factory=list)
    masked: list[str] | None = None  # the lines with markup turned into spaces, column for column
    unescape: Callable[[str], str] = str  # turns masked text into what a reader would see
    gap: str = ""  # why part of the file could not be read
    guessed_encoding: str = ""
    # The first and last line of what must stay together: a row and its key, or a paragraph and its notes.
    records: list[tuple[int, int]] = field(default_factory=list)
    # The line, start and end of what the author did not type there: automatic numbers, notes, repeated cells.
    added: list[tuple[int, int, int]] = field(default_factory=list)

    @property
    def visible(self) -> list[str]:
        return self.lines if self.masked is None else self.masked

    def clause_of(self, positions: list[Position]) -> str | None:
        """The clause of a passage that has these positions, or its range of clauses, such as "2.1–2.3"."""
        numbered = [each for each in positions if each.clause]
        if not numbered:
            return None
        top = bisect_left(self.headings, numbered[0].line, key=lambda heading: heading.line)
        titles = {heading.line for heading in self.headings[top : top + len(numbered)] if heading.title}
        while numbered[1:] and numbered[0].line in titles and numbered[1].line <= numbered[0].line + 2:
            del numbered[0]  # A title with no text of its own names less than the clause beneath it.
        first, last = numbered[0].clause or "", numbered[-1].clause or ""
        return first if f"{last}.".startswith((f"{first}.", f"{first}(")) else f"{first}–{last}"

    def header_above(self, line: int, column: int) -> str:
        """The header of the table that this place is in, if the header starts before it."""
        if not self.tables:
            return ""
        above = bisect_left(
            self.tables, (line, column), key=lambda table: (table.first, (table.columns or (0,))[0])
        )
        for table in self.tables[max(above - 1, 0) : above]:
            if (
                (line, column) < (table.last, table.columns[1])
                if table.columns
                else table.first < line <= table.last
            ):
                return table.header
        return ""


class Reader(NamedTuple):
    name: str
    read: Callable[[bytes], Structure]  # raises Unreadable, with the reason
    # An extracting reader makes lines that the file does not have. They are cached, and cannot be linked to.
    extracts: bool = False
    version: int = 1  # Raise it when the lines come out differently, and the files are read again.
