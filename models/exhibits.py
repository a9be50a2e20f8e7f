"""Evidence as a model sees it: by the sentence, row or snippet, each under a number that it can cite.

Every line of a document's text starts with our own margin, so that none can pass for a source or a rule.
"""

import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..corpus.pieces import Piece, is_item, pieces_of
from ..corpus.shown import shown
from ..state import Absence, Evidence, Passage, ToolResult

# A stored message holds `<e3/>` for the third piece of evidence shown. Format 1 first wrote it out in full.
PLACEHOLDER = re.compile(r"<e(\d+)(?:/>|\b.*?</e\1>\n?)", re.DOTALL)
_LOOKALIKE = re.compile(r"<(?=\s*/?\s*e\d)", re.IGNORECASE)


def as_data(text: str) -> str:
    """Text from a document, a tool or a file name, made unable to pass for a placeholder."""
    return _LOOKALIKE.sub("‹", text)


def call_text(tool: str, args: object) -> str:
    return f"{tool}({json.dumps(args, ensure_ascii=False, separators=(',', ':'), default=str)})"


def margined(label: str, text: str) -> str:
    return label + "\n| ".join(line.rstrip() for line in text.splitlines())


class Line(NamedTuple):
    """What one number stands for."""

    source: Passage | ToolResult
    piece: Piece

    @property
    def text(self) -> str:
        return self.source.quote[self.piece.start : self.piece.end]

    @property
    def place(self) -> tuple[str, int, str]:
        """The same for the same words of a file, whichever passage brought them."""
        if isinstance(self.source, ToolResult):
            return self.source.digest(), 0, ""
        above = self.source.quote.count("\n", 0, self.piece.start)
        return self.source.path, self.source.start + above, self.text

    @property
    def alone(self) -> Passage | ToolResult:
        """Its source, cut down to the whole lines that hold it, and with its words highlighted."""
        source = self.source
        if isinstance(source, ToolResult):
            return source
        first, last = (source.quote.count("\n", 0, offset) for offset in self.piece)
        quote = "\n".join(source.quote.split("\n")[first : last + 1])
        return source.but(
            start=source.start + first, end=source.start + last, quote=quote, highlights=(self.text,)
        )


def lines_of(item: Evidence) -> list[Line]:
    if isinstance(item, Absence):
        return []
    pieces = pieces_of(item) if isinstance(item, Passage) else [Piece(0, len(item.quote))]
    return [Line(item, piece) for piece in pieces]


class Exhibits:
    """The numbering of some evidence. Words that several passages hold get one number, and show once."""

    def __init__(self, shown: Sequence[Evidence | None]) -> None:
        self.shown = shown
        self.lines: dict[int, Line] = {}
        self._numbers: dict[tuple[str, int, str], int] = {}
        self._brought: list[list[int]] = []  # for each item, the numbers that it added
        for item in shown:
            self._brought.append([])
            for line in lines_of(item) if item else ():
                if line.place not in self._numbers:
                    number = self._numbers[line.place] = len(self.lines) + 1
                    self.lines[number] = line
                    self._brought[-1].append(number)

    def numbers(self, evidence: Iterable[Evidence]) -> list[int]:
        places = {line.place for item in evidence for line in lines_of(item)}
        return sorted(self._numbers[place] for place in places if place in self._numbers)

    def text(self, indexes: Iterable[int] | None = None) -> str:
        written: list[str] = []
        above: Passage | ToolResult | None = None
        for index in range(len(self.shown)) if indexes is None else indexes:
            item = self.shown[index]
            if isinstance(item, Absence):
                written.append(_absence(item))
            elif item and self._brought[index]:
                written += filter(None, [_source(item, above)])
                written += [_numbered(number, self.lines[number]) for number in self._brought[index]]
                above = item
        return "".join(f"{line}\n" for line in written)


def _numbered(number: int, line: Line) -> str:
    text = shown(line.text, line.source.path) if isinstance(line.source, Passage) else line.text
    before = line.source.quote[: line.piece.start].rpartition("\n")[2]
    # How deep an item is nested says what it belongs to.
    return margined(f"{number}| {before if before.isspace() and is_item(line.text) else ''}", text)


def _absence(search: Absence) -> str:
    verb = "has all of" if search.tool == "search" else "matches"
    return _one_line(f"(No passage{search.within and ' in '}{search.within} {verb} {search.query!r}.)")


def _source(item: Passage | ToolResult, above: Passage | ToolResult | None) -> str:
    """Where the next lines come from. What holds for the lines above too is not said again."""
    if isinstance(item, ToolResult):
        return _one_line(f"<{call_text(item.tool, item.args)}{' failed' * item.error}>")
    about = [item.path, item.date, *item.heading.split(" > ")[-2:]]
    if isinstance(above, Passage) and above.path == item.path:
        if (above.heading, above.header, above.clause) == (item.heading, item.header, item.clause):
            return ""
        about = ["same file", *(one for one in about[2:-1] if one not in above.heading), about[-1]]
    title = _one_line(f"<{' | '.join(filter(None, [*about, item.clause and f'clause {item.clause}']))}>")
    return f"{title}\n| {_one_line(item.header)}" if item.header else title


def _one_line(text: str) -> str:
    return " ".join(text.split())
