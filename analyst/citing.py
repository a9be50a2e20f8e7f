"""Turning numbered lines into citations: the fewest whole lines that hold them, with the exact words."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from ..corpus.corpus import Corpus
from ..corpus.document import still_holds
from ..corpus.names import short_name
from ..corpus.pieces import Piece
from ..errors import Unreadable
from ..models.exhibits import Line
from ..review.closest import position
from ..state import Evidence, Passage, ToolResult

NEAR = 4  # Lines further apart than this are not looked between.


class Citer:
    def __init__(self, corpus: Corpus | None, of_one_file: bool = False) -> None:
        self._corpus = corpus
        self._of_one_file = of_one_file  # A table's row has its short name already.

    def cite(self, lines: Iterable[Line]) -> list[Evidence]:
        """Lines that touch in a file become one citation."""
        lines = list(lines)
        tools = {line.source.digest(): line.source for line in lines if isinstance(line.source, ToolResult)}
        narrowed = {line.place: one for line in lines if isinstance(one := line.alone, Passage)}
        files = list(dict.fromkeys(one.path for one in narrowed.values()))
        cited: list[Passage] = []
        for one in sorted(narrowed.values(), key=lambda one: (files.index(one.path), *position(one))):
            if cited and (joined := self._joined(cited[-1], one)):
                cited[-1] = joined
            else:
                cited.append(one)
        return [*map(self._placed, cited), *tools.values()]

    def span(self, first: Line, last: Line, highlights: Iterable[str]) -> Passage:
        """One citation of all from one line to another of the same passage."""
        whole = Line(first.source, Piece(first.piece.start, last.piece.end)).alone
        assert isinstance(whole, Passage)
        return self._placed(whole.but(highlights=tuple(highlights)))

    def _joined(self, above: Passage, below: Passage) -> Passage | None:
        if _surface(above) != _surface(below):
            return None
        between = (
            self._lines(above.path)[above.end : below.start - 1] if below.start - above.end <= NEAR else []
        )
        is_blank = not any(map(_has_words, between))
        if len(between) < below.start - above.end - 1 or not is_blank:
            return None
        rest = below.quote.split("\n")[max(above.end + 1 - below.start, 0) :]
        quote = "\n".join([above.quote, *between, *rest])
        highlights = (*above.highlights, *below.highlights)
        return above.but(end=max(above.end, below.end), quote=quote, highlights=highlights)

    def _placed(self, passage: Passage) -> Passage:
        """With the heading, header, clause and cells of its own lines, not of the hit that brought it."""
        if not self._corpus:
            return passage
        if not passage.columns and still_holds(self._lines(passage.path), passage):
            document = self._corpus.folder.document(passage.path)
            passage = document.passage(passage.start, passage.end).but(highlights=passage.highlights)
        name = short_name(passage.path, self._paths)
        return passage.but(name="" if name == passage.path else name)

    def _lines(self, path: str) -> list[str]:
        with suppress(Unreadable):  # reflect will say that it is gone
            return self._corpus.folder.document(path).lines if self._corpus else []
        return []

    @cached_property
    def _paths(self) -> list[str]:
        return self._corpus.folder.paths() if self._corpus and not self._of_one_file else []


def _surface(passage: Passage) -> object:
    """What two citations must share to become one."""
    part = passage.columns and (passage.start, passage.columns)
    return passage.path, passage.page, passage.sheet, passage.slide, part


def _has_words(line: str) -> bool:
    return not line.lstrip().startswith(("```", "~~~", ".. code")) and any(map(str.isalnum, line))
