"""A cited passage in its context, as the file has it now."""

from collections.abc import Sequence
from dataclasses import dataclass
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
            return Excerpt([Line(number, text) for number, text in enumerate(stored, passage.start)], False)

        def context(first: int, last: int) -> list[Line]:
            numbers = range(max(first, 1), min(last, len(lines)) + 1)
            return [Line(number, after=_head(lines[number - 1])) for number in numbers]

        above = context(passage.start - CONTEXT_LINES, passage.start - 1)
        below = context(passage.end + 1, passage.end + CONTEXT_LINES)
        return Excerpt(above + _cited_lines(passage, lines) + below, True)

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


def _head(text: str) -> str:
    return text if len(text) <= CONTEXT_WIDTH else text[:CONTEXT_WIDTH] + "…"
