"""What a page is made of, from words up to paragraphs and tables.

Words, spans and rules are measured in a frame in which their text is upright: x runs right and y runs down.
A finished line's box is in the page's own space.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

Box = tuple[float, float, float, float]  # left, bottom, right and top, in points
Extent = tuple[float, float]  # left and right
_DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_FIGURE = re.compile(r"[^\w]*\d[\d\W]*(?:[kKmMxpc]|bn|pts?|bps)?[\W¹²³⁰-⁾]*|[-–—−$€£¥%\s]+|[nN]/?[aAmM]")


@dataclass(slots=True)
class Span:
    """A word, or words that follow each other on a line with no wide gap."""

    text: str
    left: float
    right: float
    base: float  # the baseline's y
    size: float
    order: int  # in which the file draws it
    font: int = 0
    spaced: bool = False  # the file has a space before it
    ocr: bool = False
    grid: "Grid | None" = None  # the ruled table that it stands for


class Rule(NamedTuple):
    at: float
    start: float
    end: float


class Rules(NamedTuple):
    level: list[Rule]  # each sorted by `at`
    upright: list[Rule]


@dataclass(slots=True)
class Line:
    text: str
    box: Box
    size: float
    ocr: bool = False


@dataclass
class Paragraph:
    lines: list[Line]


@dataclass
class Grid:
    """A table, or as much of one as a page holds."""

    lines: list[Line]
    cells: list[list[str]]  # of each line
    columns: list[Extent]
    heads: int  # how many of the lines are its header; 0 if it opens with figures
    continued: bool = False  # It goes on from the table before it.


@dataclass
class Page:
    body: list[Paragraph | Grid] = field(default_factory=list)
    # Lines that stand apart at the top and the bottom. Only other pages show whether they are running ones.
    top: list[Line] = field(default_factory=list)
    bottom: list[Line] = field(default_factory=list)
    label: str = ""
    unread: str = ""  # why some of it was not read: one of the following


SCANNED, GARBLED, UNCLEAR, DAMAGED, PICTURED = "scanned", "garbled", "unclear", "damaged", "pictured"


def turned(x: float, y: float, turn: int) -> tuple[float, float]:
    """From the page to the frame of text that is turned by so many right angles, and also back."""
    cos, sin = _DIRECTIONS[turn]
    return x * cos + y * sin, x * sin - y * cos


def turned_box(box: Box, turn: int) -> Box:
    (a, b), (c, d) = turned(box[0], box[1], turn), turned(box[2], box[3], turn)
    return min(a, c), min(b, d), max(a, c), max(b, d)


def around(boxes: Iterable[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def line_of(text: str, spans: list[Span], turn: int) -> Line:
    box = around((s.left, s.base - 0.85 * s.size, s.right, s.base + 0.25 * s.size) for s in spans)
    left, bottom, right, top = (round(edge, 1) for edge in turned_box(box, turn))
    size = max(spans, key=lambda span: len(span.text)).size
    return Line(text, (left, bottom, right, top), size, any(span.ocr for span in spans))


def rows_of(spans: list[Span]) -> list[list[Span]]:
    """The spans that share a baseline, from the top down and from left to right."""
    rows: list[list[Span]] = []
    reach = float("-inf")
    for span in sorted(spans, key=attrgetter("base")):
        if span.base - reach > 0.45 * min(span.size, rows[-1][0].size if rows else 0):
            rows.append([])
            reach = span.base
        rows[-1].append(span)
    for row in rows:
        row.sort(key=attrgetter("left"))
    return rows


def is_figure(text: str) -> bool:
    """An amount, or what stands for one in a table."""
    return len(text) < 40 and _FIGURE.fullmatch(text) is not None
