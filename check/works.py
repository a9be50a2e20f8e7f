"""From a work's title, its short name or its author and year to a file of the folder."""

import posixpath
from contextlib import suppress
from functools import cache, cached_property

import regex

from ..errors import Unreadable
from ..review.quotes import words
from .sources import Sources

_SLIGHT = "the a an of and et al for to in on s d n eds ed de la le du des inc ltd llc plc corp docs"
_SLIGHT_WORDS = frozenset(_SLIGHT.split())
_JOINT = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)|(?<=\d{4})[a-f]\b|(?<=\d)(?=\p{L})")
_FISCAL_YEAR = regex.compile(r"(?i)(?<![a-z])FY ?(?:20)?(\d\d)(?!\d)")
_KIND = regex.compile(r"(?i)(?<=\w) (?:file|doc(?:ument(?:ation)?)?s?|policy|guide|page)$")  # "Leave policy"
_INITIALS = regex.compile(r"\b\p{Lu}{2,}(?!\p{L})")
_OPENING = 1500  # characters, which hold a work's title, its author and its date
_TITLE = 200
MOST_OPENED = 300  # In a larger folder, only files whose names share a word with the title are opened.


def name_words(name: str) -> list[str]:
    found = words(_JOINT.sub(" ", _FISCAL_YEAR.sub(r"20\1", name)))
    return [word.removesuffix("s") or word for word in found if word not in _SLIGHT_WORDS]


class Works:
    def __init__(self, sources: Sources) -> None:
        self._paths, self._sources = sources.paths, sources
        self._opening = cache(self._read_opening)
        self.named = cache(self._named)
        self.titled = cache(self._titled)

    @cached_property
    def _stems(self) -> dict[str, list[str]]:
        return {path: name_words(posixpath.splitext(posixpath.basename(path))[0]) for path in self._paths}

    def _named(self, name: str) -> list[str]:
        """The files that have just this name, or these initials. No file is opened."""
        wanted = name_words(name)
        spellings = wanted, name_words(_KIND.sub("", name))
        return [
            path
            for path, stem in self._stems.items()
            if wanted
            and (stem in spellings or (name.isupper() and len(stem) > 1 and _initials(stem) == wanted[0]))
        ]

    def _titled(self, name: str) -> list[str]:
        """The files that fit best, if their name and opening have nearly all of these words."""
        wanted = set(name_words(name))
        if self.named(name) or not regex.search(r"\p{L}", name):
            return self.named(name)
        years = {word for word in wanted if regex.fullmatch(r"(?:19|20)\d\d", word)}
        scores: dict[str, tuple[int, ...]] = {}
        for path, stem in self._stems.items():
            in_name = wanted & set(name_words(path))
            if not in_name and len(self._paths) > MOST_OPENED:
                continue
            title, opening = self._opening(path)
            short = [one for one in _INITIALS.findall(name) if one.lower() in _initials(stem + title)]
            titled = in_name | (wanted & {*title, *name_words(" ".join(short))})
            known = titled | (wanted & opening)
            # An author and a year may stand anywhere on a first page. Other words must be those of a title.
            cited_by_year = years and years < wanted <= known
            if cited_by_year or (titled - years and 2 * len(titled) >= len(wanted) <= len(known) * 4 / 3):
                scores[path] = len(known), len(titled), len(in_name)
        return [path for path, score in scores.items() if score == max(scores.values())]

    def is_in_a_name(self, word: str) -> bool:
        return any(one in stem for one in name_words(word) for stem in self._stems.values())

    def is_title(self, path: str, title: str) -> bool:
        """Whether these words name the whole file, though they may also head its first page."""
        wanted = set(name_words(title))
        return len(wanted) > 1 and wanted <= set(self._stems.get(path, ()))

    def has_heading(self, path: str, title: str) -> bool:
        with suppress(Unreadable):
            return bool(self._sources.regions(path).under(title))
        return False

    def _read_opening(self, path: str) -> tuple[list[str], set[str]]:
        with suppress(Unreadable):
            document = self._sources.document(path)
            text = " ".join(line[:_OPENING] for line in document.lines[:200] if line.strip())[:_OPENING]
            return name_words(f"{document.title} {text[:_TITLE]}"), set(name_words(text))
        return [], set()


def _initials(name: list[str]) -> str:
    return "".join(word[0] for word in name if not word.isdecimal())
