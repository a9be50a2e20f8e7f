"""One file at one moment: its lines, and the passages that can be cited from them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property

from ..errors import InputError
from ..state import Passage
from .blocks import Block, cut, is_bare_title
from .formats.structure import Heading, Position, Structure
from .versions import own_date

_MAX_TITLE = 120
_MAX_HEADER = 500


class Document:
    def __init__(self, path: str, digest: str, structure: Structure) -> None:
        self.path = path
        self.digest = digest  # of the file's bytes
        self.lines = structure.lines
        self.added = structure.added
        self.headings = structure.headings
        self.gap = structure.gap
        self.guessed_encoding = structure.guessed_encoding
        self._structure = structure

    @cached_property
    def blocks(self) -> list[Block]:
        return cut(self._structure)

    @cached_property
    def passages(self) -> list[Passage]:
        return [self.cite(block) for block in self.blocks]

    @cached_property
    def date(self) -> str:
        return own_date(self.lines)

    @property
    def title(self) -> str:
        return next((heading.title[:_MAX_TITLE] for heading in self._structure.headings[:1]), "")

    def passage(self, start: int, end: int) -> Passage:
        """Any range of lines, counted from 1 with both ends included."""
        if not 1 <= start <= end <= len(self.lines):
            raise InputError(f"{self.path} has {len(self.lines)} lines, so it has no lines {start}-{end}.")
        return self.cite(Block(start, end))

    def beside(self, passage: Passage, reach: int) -> tuple[list[Passage], list[Passage]]:
        """The passages below it and above it, the nearest first."""
        at = bisect_left(self.blocks, Block(passage.start, passage.end, *(passage.columns or ())))
        below, above = self.blocks[at + 1 : at + 1 + reach], self.blocks[max(at - reach, 0) : at]
        return [*map(self.cite, below)], [*map(self.cite, reversed(above))]

    def cite(self, block: Block) -> Passage:
        positions = self.positions(block) or [Position(0)]
        first = positions[0]
        ranges = [each.cells for each in positions if each.cells and each.sheet == first.sheet]
        corners = ":".join(ranges).split(":")
        return Passage(
            path=self.path,
            start=block.start,
            end=block.end,
            quote=_slice(self.lines, block),
            heading=self.heading(block),
            header=self.header(block),
            page=first.page,
            sheet=first.sheet,
            cells=":".join(dict.fromkeys([corners[0], corners[-1]])) or None,
            slide=first.slide,
            page_label=first.page_label,
            clause=self._structure.clause_of(positions),
            ocr=any(each.ocr for each in positions),
            date=self.date,
            columns=(block.first_column, block.last_column) if block.first_column else None,
        )

    def positions(self, block: Block) -> list[Position]:
        """Where the block's lines are on their page, sheet or slide, if the format has those."""
        known = self._structure.positions
        first, stop = (bisect_right(known, line - 1, key=lambda each: each.line) for line in block[:2])
        return known[max(first - 1, 0) : stop]

    def text(self, block: Block) -> str:
        """The block as a reader sees it, without HTML tags or a notebook's JSON."""
        return self._structure.unescape(_slice(self._structure.visible, block))

    def heading(self, block: Block) -> str:
        starts, trails = self._trails
        at, top = bisect_right(starts, block.start - 1), block.start - 1
        # A block that opens with several titles stands under the last of them.
        while at < len(starts) and starts[at] < block.end and at and starts[at - 1] == top:
            if not is_bare_title(self._structure.visible[top : starts[at]]):
                break
            at, top = at + 1, starts[at]
        return trails[at]

    def header(self, block: Block) -> str:
        """The header row of the table that the block starts in, unless the block holds it."""
        return self._structure.header_above(block.start - 1, max(block.first_column - 1, 0))[:_MAX_HEADER]

    @cached_property
    def _trails(self) -> tuple[list[int], list[str]]:
        """The headings' lines, and a trail such as "Guide > Setup" for each. An empty trail comes first."""
        trails = [""]
        stack: list[Heading] = []
        for heading in self._structure.headings:
            stack = [*(outer for outer in stack if outer.level < heading.level), heading]
            trails.append(" > ".join(dict.fromkeys(each.title[:_MAX_TITLE] for each in stack if each.title)))
        return [heading.line for heading in self._structure.headings], trails


def still_holds(lines: Sequence[str], passage: Passage) -> bool:
    """Whether a file's lines have the passage's quote at the place that it names."""
    if not 1 <= passage.start <= passage.end <= len(lines):
        return False
    text = "\n".join(lines[passage.start - 1 : passage.end])
    return passage.quote == (text[passage.columns[0] - 1 : passage.columns[1]] if passage.columns else text)


def _slice(lines: list[str], block: Block) -> str:
    if block.first_column:
        return lines[block.start - 1][block.first_column - 1 : block.last_column]
    return "\n".join(lines[block.start - 1 : block.end])
