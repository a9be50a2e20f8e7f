"""Markdown's paragraphs, list items, table rows and quotations, as offsets into the text."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

import regex
from markdown_it import MarkdownIt

from .landmarks import LINE_CELL, PAGE_CELL, SECTION_CELL

# Plain text is indented freely, and link definitions may cite, so those stay paragraphs.
_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
_PARSER.disable(["code", "html_block", "reference", "inline", "text_join"])
_PREFIX = regex.compile(r"(?:[ \t]*(?:>|(?:[-*+•]|\d{1,9}[.)])[ \t]+(?:\[[ xX]\] )?|#{1,6} ))*")
_QUOTE_PREFIX = regex.compile(r"(?:[ \t]*>)*")
_BAR = regex.compile(r"(?<!\\)\|")
_FILE_COLUMN = regex.compile(r"(?i)\b(?:file|source|doc|fichier)|文件")
_PLACE_COLUMNS = {
    mark: regex.compile(rf"\W*(?:{names})(?:\W+(?:s|no|numbers?|range))?\W*", regex.IGNORECASE)
    for mark, names in {
        LINE_CELL: "lines?|lignes?|行号?",
        PAGE_CELL: "pages?|pp?|页码?",
        SECTION_CELL: r"(?:(?:page|section|clause|slide|location|pinpoint|locator)s?(?:\W+|$)(?:or )?)+|§",
    }.items()
}

Kind = Literal["paragraph", "item", "heading", "header", "row", "quote", "fence"]


@dataclass(frozen=True)
class Block:
    kind: Kind
    start: int
    end: int
    depth: int = 0  # how many lists it is inside
    cells: tuple[tuple[int, int], ...] = ()
    headers: tuple[str, ...] = ()


def blocks(text: str) -> tuple[str, list[Block]]:
    """The blocks, and a copy of `text` of the same length with bullets and quote marks blanked."""
    lines = text.replace("\r", " ").replace("\ufeff", " ").split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    found: list[Block] = []
    depth = quoted = 0
    headers: tuple[str, ...] = ()
    opened = ""
    for token in _PARSER.parse("\n".join(lines)):
        depth += token.nesting * token.type.startswith("list_item")
        quoted += token.nesting * token.type.startswith("blockquote")
        first, last = token.map or (0, 0)
        if token.type in ("paragraph_open", "heading_open"):
            for number in range(first, last):
                prefix = _PREFIX if number == first or "•" in lines[number][:9] else _QUOTE_PREFIX
                lines[number] = prefix.sub(lambda marks: " " * len(marks[0]), lines[number], count=1)
            kind = "quote" if quoted else "item" if opened == "list_item_open" else "paragraph"
            kind = "heading" if token.type == "heading_open" else kind
            found.append(Block(kind, starts[first], starts[last] - 1, depth))
        elif token.type == "fence":
            length = token.content.count("\n")
            found.append(
                Block("fence", starts[first + 1] - 1, starts[min(first + 1 + length, last)] - 1, depth)
            )
        elif token.type == "tr_open":
            if opened == "thead_open":
                headers = tuple(lines[first][a:b].strip() for a, b in _cells(lines[first]))
                cells = tuple((starts[first] + a, starts[first] + b) for a, b in _cells(lines[first]))
                found.append(Block("header", starts[first], starts[last] - 1, depth, cells, headers))
            else:
                lines[first], names = _join_place_columns(lines[first], headers)
                cells = tuple((starts[first] + a, starts[first] + b) for a, b in _cells(lines[first]))
                found.append(Block("row", starts[first], starts[last] - 1, depth, cells, names))
        opened = token.type
    return "\n".join(lines), found


def _cells(line: str) -> Iterator[tuple[int, int]]:
    bars = [-1, *(bar.start() for bar in _BAR.finditer(line)), len(line)]
    for number in range(len(bars) - 1):
        start, end = bars[number] + 1, bars[number + 1]
        if line[start:end].strip(" \t>") or 0 < number < len(bars) - 2:
            yield start, end


def _join_place_columns(line: str, headers: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """Make one cell of `| a.md | 12 |` when the second column is headed "Line", "Page" or the like."""
    names = []
    for header, (start, _) in zip(headers, list(_cells(line)), strict=False):
        mark = next((mark for mark, title in _PLACE_COLUMNS.items() if title.fullmatch(header)), "")
        if names and mark and (mark == LINE_CELL or _FILE_COLUMN.search(names[-1])):
            line = line[: start - 1] + mark + line[start:]
        else:
            names.append(header)
    return line, tuple(names)
