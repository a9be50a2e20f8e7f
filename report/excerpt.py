"""A cited passage in its context, as the file has it now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from ..answer.result import Result
from ..corpus.document import still_holds
from ..corpus.folder import Folder
from ..errors import InputError
from ..state import Passage

CONTEXT_LINES = 5
CONTEXT_WIDTH = 400  # characters of a line that was not cited


@dataclass(frozen=True)
class Line:
    number: int
    cited: str | None = None  # None in a line of context
    before: str = ""
    after: str = ""
    marks: tuple[tuple[int, int], ...] | None = None  # the highlights in `cited`; None marks all of it

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The cited text in pieces, each with whether it backs the claim."""
        text = self.cited or ""
        marks = ((0, len(text)),) if self.marks is None else self.marks
        runs = groupby(enumerate(text), lambda each: any(start <= each[0] < end for start, end in marks))
        return [("".join(character for _, character in run), marked) for marked, run in runs]


@dataclass(frozen=True)
class Excerpt:
    lines: list[Line]
    verified: bool  # the file holds the quote at these lines


class Excerpts:
    def __init__(self, docs: str | None) -> None:
        try:
            self._folder = Folder(Path(docs)) if docs else None
        except InputError:  # the folder has gone since the run
            self._folder = None

    def of(self, passage: Passage) -> Excerpt:
        lines = self._lines(passage.path)
        if not still_holds(lines, passage):
            stored = passage.quote.split("\n") if passage.quote else []
            alone = [Line(number, text) for number, text in enumerate(stored, passage.start)]
            return Excerpt(_highlighted(alone, passage), False)

        def context(first: int, last: int) -> list[Line]:
            numbers = range(max(first, 1), min(last, len(lines)) + 1)
            return [Line(number, after=_head(lines[number - 1])) for number in numbers]

        above = context(passage.start - CONTEXT_LINES, passage.start - 1)
        below = context(passage.end + 1, passage.end + CONTEXT_LINES)
        return Excerpt(above + _highlighted(_cited_lines(passage, lines), passage) + below, True)

    def _lines(self, path: str) -> Sequence[str]:
        try:
            return self._folder.document(path).lines if self._folder else []
        except InputError:
            return []


def changed_files(result: Result) -> list[str]:
    """The files that no longer hold a citation's text at its lines."""
    excerpts, cited = Excerpts(result.docs), [one for claim in result.claims for one in claim.citations]
    return list(dict.fromkeys(one.path for one in cited if not excerpts.of(one).verified))


def _cited_lines(passage: Passage, lines: Sequence[str]) -> list[Line]:
    found = lines[passage.start - 1 : passage.end]
    if passage.columns:
        first, last = passage.columns
        before, part, after = found[0][: first - 1], found[0][first - 1 : last], found[0][last:]
        return [Line(passage.start, part, _head(before[::-1])[::-1], _head(after))]
    return [Line(number, text) for number, text in enumerate(found, passage.start)]


def _highlighted(lines: list[Line], passage: Passage) -> list[Line]:
    """A highlight may run over several lines, so it is found in the whole quote."""
    spans, done = [], 0
    for text in passage.highlights:
        start = passage.quote.find(text, done) if text in passage.quote[done:] else passage.quote.find(text)
        if text and start >= 0:
            spans.append((start, done := start + len(text)))
    found, offset = [], 0
    for line in lines:
        found.append(
            replace(line, marks=tuple((start - offset, end - offset) for start, end in spans) or None)
        )
        offset += len(line.cited or "") + 1
    return found


def _head(text: str) -> str:
    return text if len(text) <= CONTEXT_WIDTH else text[:CONTEXT_WIDTH] + "…"
