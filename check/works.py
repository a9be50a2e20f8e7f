"""From a work's title, its short name or its author and year to a file of the folder."""

import posixpath
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property

import regex

from ..corpus.document import Document
from ..errors import Unreadable
from ..review.quotes import words

_SLIGHT = frozenset(
    [
        "the",
        "a",
        "an",
        "of",
        "and",
        "et",
        "al",
        "for",
        "to",
        "in",
        "on",
        "s",
        "d",
        "n",
        "eds",
        "ed",
        "de",
        "la",
        "le",
        "du",
        "des",
        "inc",
        "ltd",
        "llc",
        "plc",
        "corp",
    ]
)
_JOINT = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)|(?<=\d{4})[a-f]\b|(?<=\d)(?=\p{L})")
_OPENING = 1500  # characters, which hold a work's title, its author and its date
_TITLE = 200
MOST_OPENED = 300  # In a larger folder, only files whose names share a word with the title are opened.


def name_words(name: str) -> list[str]:
    return [word.removesuffix("s") or word for word in words(_JOINT.sub(" ", name)) if word not in _SLIGHT]


class Works:
    def __init__(self, paths: list[str], document: Callable[[str], Document]) -> None:
        self._paths = paths
        self._document = document
        self._opening = cache(self._read_opening)
        self.named = cache(self._named)
        self.titled = cache(self._titled)

    @cached_property
    def _stems(self) -> dict[str, list[str]]:
        return {path: name_words(posixpath.splitext(posixpath.basename(path))[0]) for path in self._paths}

    def _named(self, name: str) -> list[str]:
        """The files that have just this name, or these initials. No file is opened."""
        wanted = name_words(name)
        return [
            path
            for path, stem in self._stems.items()
            if wanted
            and (stem == wanted or (name.isupper() and len(stem) > 1 and _initials(stem) == wanted[0]))
        ]

    def _titled(self, name: str) -> list[str]:
        """The files that fit best, if their name and opening have nearly all of these words."""
        wanted = set(name_words(name))
        if not wanted or self.named(name):
            return self.named(name)
        years = {word for word in wanted if regex.fullmatch(r"(?:19|20)\d\d", word)}
        scores: dict[str, tuple[int, ...]] = {}
        for path, stem in self._stems.items():
            in_name = wanted & set(name_words(path))
            if not in_name and len(self._paths) > MOST_OPENED:
                continue
            title, opening = self._opening(path)
            initials = {name.lower()} if name.isupper() and name.lower() in _initials(stem + title) else set()
            titled = in_name | (wanted & set(title)) | initials
            known = titled | (wanted & opening)
            # An author and a year may stand anywhere on a first page. Other words must be those of a title.
            cited_by_year = years and years < wanted <= known
            if cited_by_year or (titled - years and 2 * len(titled) >= len(wanted) <= len(known) * 4 / 3):
                scores[path] = len(known), len(titled), len(in_name)
        return [path for path, score in scores.items() if score == max(scores.values())]

    def _read_opening(self, path: str) -> tuple[list[str], set[str]]:
        with suppress(Unreadable):
            document = self._document(path)
            text = " ".join(line[:_OPENING] for line in document.lines[:200] if line.strip())[:_OPENING]
            return name_words(f"{document.title} {text[:_TITLE]}"), set(name_words(text))
        return [], set()


def _initials(name: list[str]) -> str:
    return "".join(word[0] for word in name if not word.isdecimal())
