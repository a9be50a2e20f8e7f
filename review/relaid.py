"""Finding a quote in an extracted document whose words are the same, but whose lines are laid out anew."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from ..corpus.blocks import Block
from ..corpus.document import Document
from ..state import Passage
from .quotes import words

_TOKEN = re.compile(r"\w+|[^\w\s\xad\u200b\ufeff]")
_NOTATION = re.compile(r"[\^_]\(((?:[^()]|\([^()]*\))*)\)|(?<=\d);(?= \d)|\\(?=\|)|[\xad\u200b\ufeff]")
_SHIFTED = re.compile(r"(?<![\d²³¹⁰-₎])[²³¹⁰-₎]+")  # After a digit, it would make another number.
_RAISED_FIGURE = re.compile(r"\d+[²³¹⁰⁴-⁹]+")
_NOTE = re.compile(r"\[\^[^\]]*\]: ")
_STRAY = 0.2  # what a word that is not the quote's costs a range, where one that is earns 1

Lines = tuple[int, int]  # the first and the last, from 1


@dataclass
class _Text:
    """Words and signs in a row. A quote may pass over those that the reader added, a whole span at a time."""

    tokens: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # of each token
    skips: dict[int, int] = field(default_factory=dict)  # from where such a span starts to where it ends
    bounds: set[int] = field(default_factory=lambda: {0})  # where a quote of whole lines may start and end

    def add(self, text: str, line: int, is_added: bool = False) -> None:
        start, tokens = len(self.tokens), _tokens(text)
        self.tokens += tokens
        self.lines += [line] * len(tokens)
        self.skips |= {at: at + 1 for at, token in enumerate(tokens, start) if token == "|"}
        if is_added and tokens:
            self.skips[start] = len(self.tokens)

    def find(self, wanted: list[str], whole_lines: bool) -> Iterator[Lines]:
        starts = self._onward(self.bounds) if whole_lines else range(len(self.tokens))
        for start in sorted(at for at in starts if self.tokens[at : at + 1] == wanted[:1]):
            ends = {start + 1}
            for token in wanted[1:]:
                if not (ends := {at + 1 for at in self._onward(ends) if self.tokens[at : at + 1] == [token]}):
                    break
            if ends := {end for end in ends if not whole_lines or self._onward({end}) & self.bounds}:
                yield self.lines[start], self.lines[min(ends) - 1]

    def _onward(self, places: set[int]) -> set[int]:
        reached = set()
        for at in places:
            while at is not None and at not in reached:
                reached.add(at)
                at = self.skips.get(at)
        return reached


def same_words(passage: Passage, document: Document) -> list[Lines]:
    """The ranges that have the quote's every word, figure and sign, in order.

    They may break into lines elsewhere, and may have gained cell separators and what the reader added:
    clause numbers, bullets, notes with their marks, and the repeats of a merged cell.
    """
    wanted = [token for line in passage.quote.split("\n") if line.strip("| ") for token in _tokens(line)]
    if not wanted:
        return []
    return list(
        dict.fromkeys(each for text in _texts(document) for each in text.find(wanted, not passage.columns))
    )


def same_drawing(passage: Passage, document: Document, pages: list[list[str]]) -> list[Lines]:
    """Where a quote is now, if a PDF's page still draws exactly its lines.

    Reading by the layout reorders columns and takes out running headers, so the words alone could not tell
    that from an edit.
    """
    edge = "" if passage.columns else "\n"
    wanted = edge + passage.quote + edge
    numbers = [number for number, lines in enumerate(pages, 1) if wanted in "\n".join(["", *lines, ""])]
    ranges = (
        _likest(passage.quote, document, page)
        for page in ([passage.page] if passage.page in numbers else numbers)
    )
    return [
        each for each in ranges if each and not _glued_a_figure(passage.quote, document.passage(*each).quote)
    ]


@lru_cache(maxsize=4)
def _texts(document: Document) -> tuple[_Text, _Text]:
    """The whole document, and its notes alone, which may have been quoted one after another."""
    added = defaultdict(list)
    for number, start, end in document.added:
        added[number] += [start, end]
    whole, notes = _Text(), _Text()
    for number, line in enumerate(document.lines):
        for piece, (start, end) in enumerate(pairwise([0, *added[number], len(line)])):
            whole.add(line[start:end], number + 1, is_added=piece % 2 == 1)
        whole.bounds.add(len(whole.tokens))
        if added[number] and (mark := _NOTE.match(line)):
            for sentence in re.split(r"(?<=[.:!?]) ", line[mark.end() :]):  # Its paragraphs share the line.
                notes.add(sentence, number + 1)
                notes.bounds.add(len(notes.tokens))
    return whole, notes


def _tokens(text: str) -> list[str]:
    text = _NOTATION.sub(lambda found: found[1] or "", text)
    return _TOKEN.findall(
        _SHIFTED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text).replace("−", "-")
    )


def _likest(quote: str, document: Document, page: int) -> Lines | None:
    """The run of the page's lines that has the most of the quote, and the least besides."""
    everywhere = document.positions(Block(1, len(document.lines)))
    # A word that is broken over two pages is kept on one of them.
    near = {at + step for at, each in enumerate(everywhere) if each.page == page for step in (-1, 0, 1)}
    numbers = [each.line + 1 for at, each in enumerate(everywhere) if at in near]
    terms, wanted = [_terms(document.lines[number - 1]) for number in numbers], _terms(quote)
    best, found = 0.0, None
    for start, first in enumerate(numbers):
        left, score, previous = wanted.copy(), 0.0, first
        for number, own in zip(numbers[start:], terms[start:], strict=True):
            shared = own & left
            left.subtract(shared)
            score += shared.total() - _STRAY * (own.total() - shared.total())
            if score <= 0 or number > previous + 2:  # The page's running lines are kept far from it.
                break
            if score > best:
                best, found = score, (first, number)
            previous = number
    return found


def _terms(text: str) -> Counter[str | tuple[str, str]]:
    """Its words, and each pair of neighbours, which tells one row of a table from the next."""
    found = words(text)
    return Counter([*found, *pairwise(found)])


def _glued_a_figure(old: str, new: str) -> bool:
    """Whether the quote has 2501 where the page shows 250¹. It was misread, so its claim needs a new look."""
    glued = {unicodedata.normalize("NFKC", figure) for figure in _RAISED_FIGURE.findall(new)}
    return not glued.isdisjoint(set(re.findall(r"\d+", old)) - set(re.findall(r"\d+", new)))
