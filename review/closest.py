"""Choosing the sentences of some passages that bear most on a question."""

from collections import Counter
from collections.abc import Iterable
from math import log

from ..corpus.pieces import leads_in
from ..models.exhibits import Line, lines_of
from ..state import Passage, ToolResult
from .content_words import content_words


def closest(lines: list[Line], about: str) -> list[Line]:
    """Those that share several of its words, the rarest first."""
    wanted = content_words(about)
    shared = {line: wanted & content_words(line.text) for line in lines}
    counts = Counter(word for words in shared.values() for word in words)
    scores = {
        line: sum(log(1 + len(lines) / counts[word]) for word in words) for line, words in shared.items()
    }
    return sorted((line for line in lines if len(shared[line]) > 1), key=lambda line: -scores[line])


def within(room: int, lines: Iterable[Line]) -> Iterable[Line]:
    for line in lines:
        if len(line.text.encode()) <= room:
            room -= len(line.text.encode())
            yield line


def highlighted(passages: Iterable[Passage], chosen: Iterable[Line]) -> list[Passage]:
    """The passages that hold these lines, each showing only those."""
    places = {line.place for line in chosen}
    parts = [
        one.but(highlights=tuple(x.text for x in lines_of(one) if x.place in places)) for one in passages
    ]
    return [one for one in parts if one.highlights]


def gist(passage: Passage, about: str, count: int) -> Passage:
    """The passage, highlighted where it has most of these words, with what that leads into."""
    lines, words = lines_of(passage), content_words(about)
    best = sorted(range(len(lines)), key=lambda at: -len(words & content_words(lines[at].text)))[:count]
    best += [at + 1 for at in best if leads_in(lines[at].text)]
    return passage.but(highlights=tuple(line.text for at, line in enumerate(lines) if at in best))


def position(alone: Passage | ToolResult) -> tuple[int, int]:
    """Where a single highlight stands in its file: its line, and then its column."""
    if isinstance(alone, ToolResult):
        return 0, 0
    return alone.start, (alone.columns or (0, 0))[0] + alone.quote.find(alone.highlights[0])
