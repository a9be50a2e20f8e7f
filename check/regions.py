"""The lines that a page, a clause, a heading, some cells or a slide take up in a document."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property
from itertools import groupby
from urllib.parse import unquote

import regex
from rapidfuzz import fuzz

from ..corpus.blocks import Block
from ..corpus.document import Document
from ..corpus.formats import reader_of
from ..corpus.formats.structure import Position
from ..report.citing import short_title
from ..review.quotes import Haystack, words
from .landmarks import DASH, Landmark

Lines = set[int]
_NUMBERED = regex.compile(
    r"[\s#*_]*(?:(?i:section|article|clause|chapter|§)\s*(?<number>[IVX]+\b|\d+(?:\.\d+)*)"
    r"|(?<number>\d{1,3}(?:\.\d{1,3})*|[IVX]+(?=\.)|[A-Z](?=\.)(?:\.\d+)*))[.):]?[*_]*(?:\s+[-–—]?\s*[*_“\"]*(?=\p{Lu})|$)"
)
_RANGE = regex.compile(rf"(?<!^[A-Z]){DASH}")
_UNTITLED_LINES = 80  # how far a part may run whose title is not known as a heading
_SAME_TITLE = 88  # percent
_SEAM_LINES = 15


class Regions:
    """Each method gives None if the document has no such kind of place, as a Word file has no pages."""

    def __init__(self, document: Document, drawn: Callable[[], list[list[str]]]) -> None:
        self.document = document
        self.of = cache(self._of)
        self._drawn = drawn
        self._end = len(document.lines)
        positions = document.positions(Block(1, self._end))
        ends = [*(each.line for each in positions[1:]), self._end]
        self._spots = [
            (each, range(each.line + 1, end + 1)) for each, end in zip(positions, ends, strict=False)
        ]

    def _of(self, landmark: Landmark) -> Lines | None:
        """All that it may name, as a heading or a clause's number can recur."""
        match landmark.kind:
            case "page" | "leaf" | "slide":
                lines = self._pages(landmark)
            case "sheet" if landmark.value.isdecimal() and self._has("page"):
                lines = self._pages(replace(landmark, kind="leaf"))
            case "sheet":
                lines = self._cells(f"{landmark.value}!")
            case "cells":
                lines = self._cells(landmark.value)
            case "clause":
                lines = self._clauses(landmark.value)
            case "lines" if not reader_of(self.document.path).extracts:
                ends = _rows(landmark.value)
                lines = set(range(max(ends[0], 1), min(ends[-1], self._end) + 1))
            case "lines" | "exhibit":  # Each tool extracts other lines, and a caption may stand anywhere.
                return None
            case _:
                lines = self._titled(landmark.value)
        if lines and landmark.within:
            return lines & self._under(landmark.within)
        return None if landmark.loose and not lines else lines

    def _has(self, field: str) -> bool:
        return any(getattr(position, field) for position, _ in self._spots)

    def _where(self, holds: Callable[[Position], object]) -> Lines:
        return {line for position, lines in self._spots if holds(position) for line in lines}

    def _pages(self, landmark: Landmark) -> Lines | None:
        """A page may be meant by its printed number or by the PDF's own, so both count."""
        if not (self._has("page") or self._has("slide")):
            return None
        ends = _RANGE.split(landmark.value)
        printed = {position.page_label: position.page for position, _ in self._spots if position.page_label}
        readings = [[printed.get(end) for end in ends]] if landmark.kind == "page" else []
        if all(end.isdecimal() for end in ends):
            first, last = ends[0], ends[0][: -len(ends[-1])] + ends[-1]  # 112-14
            readings.append([int(first), int(last)])
        elif not printed:
            return None
        spans = [(each[0] or 0, each[-1] or 0) for each in readings if all(each)]
        lines = self._where(
            lambda at: (
                any(a <= (at.page or at.slide or 0) <= b for a, b in spans)
                or (landmark.kind == "page" and at.page_label in ends)
            )
        )
        return lines and lines.union(*(self._carried_onto(first) for first, _ in spans))

    def _carried_onto(self, page: int) -> Lines:
        """A sentence that runs over a page's end is read as part of the page before."""
        above = sorted(self._where(lambda position: position.page == page - 1))[-_SEAM_LINES:]
        drawn = self._drawn()[page - 1 : page] if above else []
        top = f" {' '.join(words(' '.join(drawn[0][:_SEAM_LINES])))} " if drawn else ""
        own = f" {' '.join(self._words_of(self._where(lambda position: position.page == page)))} "
        ends = {line: f" {' '.join(self._words_of([line])[-4:])} " for line in above}
        return {line for line, end in ends.items() if end.count(" ") > 4 and end in top and end not in own}

    def _words_of(self, lines: Iterable[int]) -> list[str]:
        return [word for line in sorted(lines) for word in words(self.document.lines[line - 1])]

    def _cells(self, value: str) -> Lines | None:
        sheet, _, cells = value.rpartition("!")
        wanted = _rows(cells)
        if reader_of(self.document.path).name == "csv" and wanted:  # Some count the header as a row.
            return set(range(wanted[0], min(wanted[-1] + 1, self._end) + 1))
        if not self._has("sheet"):
            return None

        def holds(position: Position) -> bool:
            own = _rows(position.cells or "")
            inside = not wanted or bool(own and own[0] <= wanted[-1] and wanted[0] <= own[-1])
            return inside and (not sheet or words(position.sheet or "") == words(sheet))

        return self._where(holds)

    def _clauses(self, value: str) -> Lines | None:
        ends = [each.replace(" ", "") for each in _RANGE.split(value)]
        if own := self._clause(value.replace(" ", "")):
            return own
        if len(ends) == 2 and (top := self._clause(ends[0])) and (bottom := self._clause(ends[1])):
            end = next((last for _, last in runs(bottom) if last >= min(top)), 0)
            return set(range(min(top), end + 1))
        if titled := self._under(value):
            return titled
        is_numbered = self._has("clause") or sum(line in self._levels for line in self._numbers) > 1
        return set() if is_numbered else None

    def _clause(self, number: str) -> Lines:
        own = re.compile(rf"(?:\w+ )?{re.escape(number)}(?:$|[.(])")
        lines = self._where(lambda position: own.match(position.clause or ""))
        for line in () if lines else [line for line, typed in self._numbers.items() if typed == number]:
            lines.update(range(line, self._end_of(line) + 1))
        # "(a)" may run on within its clause, and "B.2" may be the second item under heading B.
        outer = re.sub(r"\(\w+\)$|(?<=\d)\.?[a-z]$|(?<=[A-Z])\.\w+$", "", number)
        return lines or (self._clause(outer) if outer != number else set())

    @cached_property
    def _numbers(self) -> dict[int, str]:
        """The lines that start with a number which was typed, or which a PDF only draws."""
        found = ((n, _NUMBERED.match(line)) for n, line in enumerate(self.document.lines, 1))
        return {n: match["number"] for n, match in found if match}

    @cached_property
    def _levels(self) -> dict[int, int]:
        return {heading.line + 1: heading.level for heading in self.document.headings}

    def _end_of(self, start: int) -> int:
        """The last line of the part whose title is on this line."""
        if start in self._levels:
            later = (line for line, level in self._levels.items() if level <= self._levels[start])
        elif number := self._numbers.get(start):
            later = (line for line, other in self._numbers.items() if _follows(other, number))
        else:
            later = (*self._levels, start + _UNTITLED_LINES)
        return min([self._end + 1, *(line for line in later if line > start)]) - 1

    def _under(self, title: str) -> Lines:
        wanted = _key(title)
        alike = 100 if re.search(r"\d", wanted) else _SAME_TITLE
        tops = [
            heading.line + 1
            for heading in self.document.headings
            if short_title(heading.title) == title
            or (wanted and fuzz.ratio(wanted, _key(heading.title)) >= alike)
        ]
        return {line for top in tops for line in range(top, self._end_of(top) + 1)}

    def _titled(self, value: str) -> Lines:
        title = re.split(r" [>›→] ", unquote(value))[-1]
        lines = self._under(title) | self._where(lambda position: short_title(position.clause or "") == value)
        wanted = _key(title)
        if lines or not wanted:
            return lines or self._clauses(value) or set()
        if re.fullmatch(r"[\w ]*\d[\d.]*–[\w ]*\d[\d.]*", value):
            return self._clauses(value) or set()
        clauses = {lines.start: position.clause for position, lines in self._spots}
        for number, line in enumerate(self.document.lines, 1):  # a title that is only bold, or is shortened
            key = f" {_key(line[:200])} "
            if key.startswith(f" {wanted} ") or (number in self._levels and f" {wanted} " in key):
                own = clauses.get(number)
                lines |= self._clause(own) if own else set(range(number, self._end_of(number) + 1))
        for first, last in () if lines else Haystack(self.document.lines).find(title):
            near = (each for each in self.document.blocks if each.start <= last and first <= each.end)
            lines.update(line for block in near for line in range(block.start, block.end + 1))
        return lines


def runs(lines: Lines) -> list[tuple[int, int]]:
    """The first and last of each unbroken stretch."""
    found = [list(run) for _, run in groupby(enumerate(sorted(lines)), lambda each: each[1] - each[0])]
    return [(run[0][1], run[-1][1]) for run in found]


def _key(title: str) -> str:
    """A title's words, without its number."""
    number = _NUMBERED.match(title)
    return " ".join(word for word in words(title[number.end() if number else 0 :]) if word != "and")


def _follows(other: str, number: str) -> bool:
    """Whether a clause numbered `other` can be the next after `number` and all its subclauses."""
    if not number[0].isdecimal() or not other[0].isdecimal():
        return number[0].isdecimal() == other[0].isdecimal() and not other.startswith(f"{number}.")
    mine, theirs = ([int(part) for part in each.split(".")] for each in (number, other))
    return any(theirs[: n + 1] == [*mine[:n], mine[n] + 1] for n in range(len(mine)))


def _rows(cells: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", cells)]
