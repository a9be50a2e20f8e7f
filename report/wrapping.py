"""Line breaking for terminals. Rich breaks only at spaces, and Chinese has none."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import regex
from rich.cells import cell_len, chop_cells
from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.text import Text

_WIDE = r"\p{Han}\p{Hiragana}\p{Katakana}"
_OPENING, _CLOSING = "（《「『【“‘", "，。、；：！？）》」』】”’…"
# One wide character or one word, with the punctuation that may not be parted from it, then its spaces.
_UNIT = regex.compile(rf"[{_OPENING}]*(?:[{_WIDE}]|[^ {_WIDE}，。、；：！？（）]+|[^ ])[{_CLOSING}]* *| +")


@dataclass(frozen=True)
class Wrapped:
    text: Text
    margin: Text = field(default_factory=Text)  # starts each line
    max_lines: int | None = None
    first: Text | None = None  # starts the first line instead, as a bullet does

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(1, self.margin.cell_len + max(map(cell_len, self.text.plain.split("\n"))))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = max(options.max_width - self.margin.cell_len, 4 if self.max_lines else 2)
        lines: list[Text] = []
        for paragraph in self.text.split("\n", allow_blank=True):
            paragraph.expand_tabs(4)
            lines += paragraph.divide(_breaks(paragraph.plain, width))
        shown = lines[: self.max_lines]
        for line in shown:
            line.rstrip()
        if len(shown) < len(lines):
            last = shown[-1]
            shown[-1] = last[: next(_breaks(last.plain, width - 2), len(last))]
            shown[-1].rstrip()
            shown[-1].append(" …")
        for number, line in enumerate(shown):
            margin = self.first if self.first and not number else self.margin
            yield Text.assemble(margin, line, no_wrap=True, overflow="crop")


def _pieces(unit: str, width: int) -> list[str]:
    """A word too long for a line parts at its slashes or before its line numbers, if that is enough."""
    word = unit.rstrip(" ")
    if cell_len(word) <= width:
        return [unit]
    parts = regex.split(r"(?<=/)|(?=:\d)", word)
    return [*(piece for part in parts for piece in chop_cells(part, width)), unit[len(word) :]]


def _breaks(line: str, width: int) -> Iterator[int]:
    offset = used = 0
    for unit in _UNIT.findall(line):
        for piece in _pieces(unit, width):
            if used and piece.strip(" ") and used + cell_len(piece.rstrip(" ")) > width:
                yield offset
                used = 0
            offset += len(piece)
            used += cell_len(piece)
