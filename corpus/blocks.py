"""Cutting a file into blocks: the pieces that are searched, shown to a model and cited."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, count, pairwise
from operator import add
from typing import NamedTuple

from .formats.structure import OMITTED, SEAM, Structure

# Sizes are in UTF-8 bytes, which follow a model's tokens across scripts better than characters do.
TARGET = 700  # paragraphs are joined up to this
LIMIT = 1200  # a paragraph is cut beyond this
RECORD = 4000  # a row of several lines, or a paragraph with its notes, is cut beyond this
LONG_LINE = 2000  # characters; a longer line is cited by columns

_LEAD_IN = re.compile(r"(?:[:：]|:: [\w.-]+)[*_ ]*$")  # reStructuredText's "versionadded:: 3.1" too
_MOST_LEAD_INS = 3  # in a row; a form is nothing else
_FIELD = re.compile(r"[\w-]+\s*[:=]")
_SENTENCE_END = (".", "!", "?", "。", "！", "？")
_RULES = ("---", "***", "___", "----")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s")
_BREAKS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (f".*(?={SEAM})", r".*(?:[.!?] |[。！？])", r".*\s", r".*\W")
]


class Block(NamedTuple):
    """Numbered as in a citation: from 1, both ends included. Columns are 0 for whole lines."""

    start: int
    end: int
    first_column: int = 0
    last_column: int = 0


def cut(structure: Structure) -> list[Block]:
    """Every line with visible text is in a block. None crosses a page, sheet or slide, or a later heading.

    Front matter, bare titles and rules such as `---` join a neighbour: alone they would be empty hits.
    """
    lines = structure.lines
    sizes = map(len, lines if all(map(str.isascii, lines)) else map(str.encode, lines))
    offsets = [0, *map(add, accumulate(sizes), count(1))]  # where each line starts
    titles = {heading.line for heading in structure.headings if heading.title}
    pages = {after.line for before, after in pairwise(structure.positions) if before.surface != after.surface}
    walls = {*pages, *(heading.line for heading in structure.headings)}
    blocks: list[Block] = []
    start = end = 0  # the open block is lines[start:end]
    only_title = bare = False  # whether the open block ends with a title, and whether it has only titles
    front = _front_matter_end(lines)
    for first, stop in _with_lead_ins(lines, _pieces(structure, walls, offsets), walls):
        is_long = stop - first == 1 and len(lines[first]) > LONG_LINE
        size = offsets[stop] - offsets[start]
        fits = size <= TARGET or bare or (size <= LIMIT and only_title)
        fits = fits or (stop - first == 1 and lines[first] in _RULES)
        joins = fits and start < end and not is_long
        if not (joins and (pages if bare else walls).isdisjoint(range(end, first + 1))):
            if start < end:
                blocks.append(Block(start + 1, end))
            start = first
        only_title = first in titles and offsets[stop] - offsets[first] < 250
        bare = only_title and (bare or start == first) and is_bare_title(structure.visible[first:stop])
        bare = bare or stop <= front
        end = stop
        if is_long:
            blocks += _columns(structure.visible[first], first + 1)
            start = end
    if start < end:
        blocks.append(Block(start + 1, end))
    return blocks


def _front_matter_end(lines: list[str]) -> int:
    """The line after it, or 0."""
    if len(lines) < 3 or lines[0].rstrip() not in ("---", "+++") or not _FIELD.match(lines[1]):
        return 0
    return next((n + 1 for n in range(1, min(len(lines), 100)) if lines[n].rstrip() == lines[0].rstrip()), 0)


def _with_lead_ins(
    lines: list[str], pieces: Iterator[tuple[int, int]], walls: set[int]
) -> Iterator[tuple[int, int]]:
    """Each lead-in as one piece with what it introduces."""
    first = stop = joined = 0
    leads = None
    for below, end in pieces:
        if leads and joined < _MOST_LEAD_INS and _may_join(lines, stop, below, walls):
            joined += 1
        else:
            if first < stop:
                yield first, stop
            first, joined = below, 0
        stop, tail = end, lines[end - 1][-40:]
        leads = (":" in tail or "：" in tail) and _LEAD_IN.search(tail)  # The first test is much quicker.
    if first < stop:
        yield first, stop


def _may_join(lines: list[str], stop: int, below: int, walls: set[int]) -> bool:
    is_long = max(len(lines[below]), len(lines[stop - 1])) > LONG_LINE
    return not is_long and walls.isdisjoint(range(stop, below + 1))


def is_bare_title(lines: list[str]) -> bool:
    """Whether the lines from a heading on hold only its title, perhaps underlined."""
    return sum(any(map(str.isalnum, line)) for line in lines) <= 1


def _pieces(structure: Structure, walls: set[int], offsets: list[int]) -> Iterator[tuple[int, int]]:
    """Runs of non-blank lines, as slice bounds. They are cut at `walls` (headings, pages) and if too long."""
    lines = structure.lines
    filled = bytearray(map(bool, map(str.strip, structure.visible)))
    records = set(structure.records)
    for first, last in (*structure.fences, *records):
        filled[first : last + 1] = b"\1" * (last + 1 - first)
    cuts = walls.union(edge for first, last in records for edge in (first, last + 1))
    for first, stop in map(re.Match.span, re.finditer(b"\1+", filled)):
        inside = range(first + 1, stop)
        if offsets[stop] - offsets[first] <= LIMIT and walls.isdisjoint(inside):
            yield first, stop
            continue
        for section in pairwise([first, *sorted(cuts.intersection(inside)), stop]):
            limit = RECORD if (section[0], section[1] - 1) in records else LIMIT
            for start, end in _shortened(lines, offsets, *section, limit):
                if any(map(str.strip, lines[start:end])):
                    yield start, end


def _shortened(
    lines: list[str], offsets: list[int], first: int, stop: int, limit: int
) -> Iterator[tuple[int, int]]:
    """Cut at a list item or a sentence's end where there is one."""
    while offsets[stop] - offsets[first] > limit and stop - first > 1:
        reach = max(first + 1, bisect_right(offsets, offsets[first] + TARGET) - 1)
        half = bisect_right(offsets, offsets[first] + TARGET // 2)
        seams = (end for end in range(reach, half - 1, -1) if _is_seam(lines[end - 1], lines[end]))
        end = next(seams, reach)
        yield first, end
        first = end
    yield first, stop


def _is_seam(above: str, below: str) -> bool:
    return not below.strip() or above.rstrip().endswith(_SENTENCE_END) or bool(_ITEM.match(below))


def _columns(line: str, number: int) -> Iterator[Block]:
    width = max(TARGET * len(line) // len(line.encode()), TARGET // 2)
    for start, stop in map(re.Match.span, re.finditer(f"[^{OMITTED}]+", line)):
        while start < stop:
            end = min(start + width, stop)
            if end < stop:
                seams = (pattern.match(line, start + width // 2, end) for pattern in _BREAKS)
                end = next((seam.end() for seam in seams if seam), end)
            if line[start:end].strip():
                yield Block(number, number, start + 1, end)
            start = end
