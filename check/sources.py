"""The documents during one audit: each is read once, and can be asked where a quote or a claim is."""

from collections import Counter
from functools import cache

from ..corpus.document import Document
from ..corpus.folder import Folder
from ..errors import Unreadable
from ..review.content_words import content_words
from ..review.quotes import Haystack, rendered, words
from ..state import Passage

Place = tuple[str, int, int]


class Sources:
    def __init__(self, folder: Folder, paths: list[str]) -> None:
        self._paths = paths
        self.document = cache(folder.document)
        self._haystack = cache(lambda path: Haystack(self.document(path).lines))
        self._folded = cache(self._fold)
        self._vocabulary = cache(self._index)

    def quote_in(self, path: str, quote: str) -> list[Place]:
        return [(path, first, last) for first, last in self._haystack(path).find(quote)]

    def quote_anywhere(self, quote: str) -> list[Place]:
        """Its places in the first file that has it."""
        longest = sorted(set(words(rendered(quote))), key=len, reverse=True)[:4]
        for path in self._paths:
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
