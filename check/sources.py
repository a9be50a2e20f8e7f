"""The documents during one audit: each is read once, and can be asked where a quote or a claim is."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from math import log
from typing import TYPE_CHECKING

from ..corpus.document import Document
from ..corpus.folder import Folder
from ..errors import Unreadable
from ..review.content_words import content_words
from ..review.quotes import Haystack, rendered, words
from ..state import Passage
from .findings import Place
from .regions import Regions

if TYPE_CHECKING:
    from ..corpus.corpus import Corpus

Search = Callable[[str, int], list[Passage]]  # so many hits from the whole folder
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


def searcher(corpus: "Callable[[], Corpus]") -> Search:
    """The index is opened only if a claim needs it."""
    return lambda claim, count: [hit.passage for hit in corpus().search(claim, count).hits]


def terms(text: str) -> set[str]:
    """Its words that carry meaning, and its figures. A figure's first digits match it when it is rounded."""
    figures = [figure.replace(",", "") for figure in _FIGURE.findall(text)]
    rounded = (f"~{digits[:2]}" for figure in figures if len(digits := figure.replace(".", "")) > 1)
    return {*(word for word in content_words(text) if not word.isdecimal()), *figures, *rounded}


class Sources:
    def __init__(self, folder: Folder, paths: list[str], search: Search | None = None) -> None:
        self.paths = paths
        self._folder, self._search = folder, search
        self.regions = cache(self._regions)
        self._terms = cache(self._index_terms)
        self.document = cache(folder.document)
        self._haystack = cache(lambda path: Haystack(self.document(path).lines))
        self._folded = cache(self._fold)
        self._vocabulary = cache(self._index)

    def quote_in(self, path: str, quote: str) -> list[Place]:
        return [(path, first, last) for first, last in self._haystack(path).find(quote)]

    def quote_anywhere(self, quote: str) -> list[Place]:
        """Its places in the first file that has it."""
        longest = sorted(set(words(rendered(quote))), key=len, reverse=True)[:4]
        for path in self.paths:
            if all(word in self._folded(path) for word in longest) and (found := self.quote_in(path, quote)):
                return found
        return []

    def best_passage(self, path: str, said: set[str]) -> tuple[Passage, set[str]] | None:
        """The passage of a file that has the most of these words, and which of them it has."""
        vocabulary = self._vocabulary(path)
        counts = Counter(number for word in said for number in vocabulary.get(word, ()))
        if not counts:
            return None
        best = min(counts, key=lambda number: (-counts[number], number))
        return self.document(path).passages[best], {word for word in said if best in vocabulary.get(word, ())}

    def scores(self, path: str, claim: str) -> dict[int, float]:
        """How much each of a file's passages bears on the claim, by its number. Rare terms count most."""
        index, size = self._terms(path), len(self.document(path).blocks)
        scores: dict[int, float] = {}
        for holders in (index[term] for term in sorted(terms(claim)) if term in index):
            for number in holders:
                scores[number] = scores.get(number, 0) + log(1 + size / len(holders))
        return scores

    def search(self, claim: str, count: int) -> list[Passage]:
        """A report that lies among the documents is no evidence for itself."""
        hits = self._search(claim, 2 * count) if self._search else []
        return [hit for hit in hits if hit.path in self.paths][:count]

    def _regions(self, path: str) -> Regions:
        document = self.document(path)
        return Regions(document, cache(lambda: self._folder.text_layer(document)))

    def _index_terms(self, path: str) -> dict[str, list[int]]:
        document = self.document(path)
        index: dict[str, list[int]] = {}
        for number, block in enumerate(document.blocks):
            for term in terms(f"{document.heading(block)} {document.header(block)} {document.text(block)}"):
                index.setdefault(term, []).append(number)
        return index

    def _fold(self, path: str) -> str:
        try:
            return "\n".join(self.document(path).lines).casefold()
        except Unreadable:
            return ""

    def _index(self, path: str) -> dict[str, set[int]]:
        document: Document = self.document(path)
        index: dict[str, set[int]] = {}
        for number, passage in enumerate(document.passages):
            for word in content_words(passage.quote):
                index.setdefault(word, set()).add(number)
        return index
