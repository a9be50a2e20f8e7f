"""A cited passage in its context, as the file has it now."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from rapidfuzz.distance import Indel

from ..answer.result import Result
from ..corpus.cache_folder import cache_folder
from ..corpus.document import still_holds
from ..corpus.extracts import Extracts
from ..corpus.folder import Folder
from ..corpus.formats import markdown, reader_of
from ..errors import InputError
from ..settings import Settings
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
    def text(self) -> str:
        return self.before + (self.cited or "") + self.after

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The line in pieces, each with whether it backs the claim."""
        text, found, done = self.cited or "", [(self.before, False)], 0
        for start, end in sorted(((0, len(text)),) if self.marks is None else self.marks):
            if (start := max(start, done)) < end:
                found += (text[done:start], False), (text[start:end], True)
                done = end
        return [piece for piece in [*found, (text[done:] + self.after, False)] if piece[0]]


@dataclass(frozen=True)
class Excerpt:
    lines: list[Line]
    verified: bool  # the file holds the quote at these lines
    opening: str = ""  # of the Markdown code block or table that the first line is in


class Excerpts:
    def __init__(self, docs: str | None) -> None:
        try:
            self.folder = with_extracts(Folder(Path(docs))) if docs else None
        except InputError:  # the folder has gone since the run
            self.folder = None

    def of(self, passage: Passage) -> Excerpt:
        lines = self.lines(passage.path)
        if not still_holds(lines, passage):
            return stored(passage)

        def context(first: int, last: int) -> list[Line]:
            numbers = range(max(first, 1), min(last, len(lines)) + 1)
            return [Line(number, after=_head(lines[number - 1])) for number in numbers]

        above = context(passage.start - CONTEXT_LINES, passage.start - 1)
        below = context(passage.end + 1, passage.end + CONTEXT_LINES)
        is_markdown = reader_of(passage.path).name == "markdown"
        opening = _opening(lines, passage.start - 1 - len(above)) if is_markdown else ""
        return Excerpt(above + cited_lines(passage, lines) + below, True, opening)

    def lines(self, path: str) -> list[str]:
        try:
            return self.folder.document(path).lines if self.folder else []
        except InputError:
            return []


def with_extracts(folder: Folder) -> Folder:
    """With the text that its index extracted, if it has one. A long PDF takes seconds to read again."""
    if folder.extracts is None:
        with suppress(InputError):
            cache = cache_folder(Settings.load().index_folder().resolve(), folder)
            folder.extracts = Extracts(cache, lambda *_: None) if cache.is_dir() else None
    return folder


def stored(passage: Passage) -> Excerpt:
    """The quote alone, without a look at its file."""
    texts = passage.quote.split("\n") if passage.quote else []
    return Excerpt(_highlighted([Line(*each) for each in enumerate(texts, passage.start)], passage), False)


def changed_files(result: Result) -> list[str]:
    """The files that no longer hold a citation's text at its lines."""
    excerpts, cited = Excerpts(result.docs), [one for claim in result.claims for one in claim.citations]
    return list(dict.fromkeys(one.path for one in cited if not still_holds(excerpts.lines(one.path), one)))


def cited_lines(passage: Passage, lines: Sequence[str]) -> list[Line]:
    """Of a file that still holds the passage."""
    found = stored(passage).lines
    if not passage.columns or not found:
        return found
    line, (first, last) = lines[passage.start - 1], passage.columns
    return [replace(found[0], before=_head(line[: first - 1][::-1])[::-1], after=_head(line[last:]))]


def marks_in(shown: Sequence[str], source: Sequence[tuple[str, bool]]) -> list[bool]:
    """Carry marks over to another showing of the same words or letters, which may add some or lack some."""
    marks, done, was_marked = [False] * len(shown), 0, False
    for at, origin, size in Indel.opcodes(shown, [each for each, _ in source]).as_matching_blocks()[:-1]:
        marks[done:at] = [was_marked and source[origin][1]] * (at - done)
        marks[at : at + size] = [marked for _, marked in source[origin : origin + size]]
        done, was_marked = at + size, marks[at + size - 1]
    return marks


def _opening(lines: list[str], top: int) -> str:
    found = markdown.read(lines[: top + 1])
    fences = [lines[first].lstrip() for first, last in found.fences if first < top <= last]
    tables = [lines[one.first : top][:2] for one in found.tables if one.first < top <= one.last]
    return "\n".join(tables[0] if tables else fences)


def _highlighted(lines: list[Line], passage: Passage) -> list[Line]:
    """A highlight may run over several lines, so it is found in the whole quote."""
    spans, done = [], 0
    for text in passage.highlights:
        start = passage.quote.find(text, done) if text in passage.quote[done:] else passage.quote.find(text)
        if text and start >= 0:
            spans.append((start, done := start + len(text)))
    found, offset = [], 0
    for line in lines:
        marks = tuple((start - offset, end - offset) for start, end in spans)
        found.append(Line(line.number, line.cited, marks=marks or None))
        offset += len(line.cited or "") + 1
    return found


def _head(text: str) -> str:
    return text if len(text) <= CONTEXT_WIDTH else text[:CONTEXT_WIDTH] + "…"
