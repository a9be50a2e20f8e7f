"""What a format knows about a file's lines. Line numbers here are indexes, counted from 0."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple


class Heading(NamedTuple):
    line: int
    level: int
    title: str


class Table(NamedTuple):
    first: int  # the header row
    last: int
    header: str


@dataclass
class Structure:
    lines: list[str]
    headings: list[Heading] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    fences: list[tuple[int, int]] = field(default_factory=list)  # code: blank lines inside are no breaks
    pages: list[int] = field(default_factory=list)  # the first line of each page
    masked: list[str] | None = None  # the lines with markup turned into spaces, column for column
    unescape: Callable[[str], str] = str  # turns masked text into what a reader would see
    gap: str = ""  # why part of the file could not be read

    @property
    def visible(self) -> list[str]:
        return self.lines if self.masked is None else self.masked
