"""Finding the names of files and web addresses in text, and the short names that a report gives them."""

import html
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import regex

from .citations import IN_TITLE, TOKEN, Citation, decoded, is_file, path_ending
from .places import Places
from .works import Works, name_words

URL = regex.compile(
    r"<?(?:\b(?:https?|s?ftp)://|\bwww\.|\bdoi:\s?(?=10\.)|\barXiv:\s?)"
    r"(?:[^\s<>()\[\]`\"|，。；（）】\ue000-\ue00f]|\([^\s()]*\))+(?<![.,;:!?*_'])>?"
)
WEB = "It is a web address, and nothing is fetched."
_SUFFIX = regex.compile(r"(?<=[\w)\]])\.[A-Za-z][A-Za-z0-9]{0,7}(?![A-Za-z0-9/\\]|\.\w)")
_NOT_A_FILE = regex.compile(r"(?:[A-Z]\w+|node)\.js|\w\.[ch]")
_MARKS = {"`": "`", "*": "*", "_": "_", '"': '"', "”": "“", "'": "'", "’": "‘"}
_NEAR = 60  # characters between a file and the short name that it is given
_APART = regex.compile(r"[;\n]|\.\s|\b(?:and|or)\b")
_HAS_PLACE = regex.compile(r"[`*]*[,:]?\s*(?:[§#¶]|(?i:pp?\.|pages?|sec|cl|slide|art)\S*\s?\d)")


class Name(NamedTuple):
    start: int
    end: int
    written: str


def file_names(text: str, start: int, end: int, places: Places, link: bool = False) -> Iterator[Name]:
    """Each with the quotation marks, backticks or stars around it."""
    addresses = [found.span() for found in URL.finditer(text, start, end)]
    for suffix in _SUFFIX.finditer(text, start, end):
        while addresses and addresses[0][1] <= suffix.start():
            del addresses[0]
        floor = max(start, suffix.start() - 300)
        token = TOKEN.match(text, floor, suffix.end())
        if (
            not token
            or not is_file(f"x{suffix[0]}", places)
            or (addresses and addresses[0][0] < suffix.start())
        ):
            continue
        if IN_TITLE.match(text, floor, suffix.start()):
            continue
        at, written = path_ending(text, floor, token, places, link)
        if not places.find(written, link) and (_NOT_A_FILE.fullmatch(written) or written.startswith(".")):
            continue
        stop = suffix.end()
        while at > start and stop < end and text[at - 1] == _MARKS.get(text[stop]):
            at, stop = at - 1, stop + 1
        yield Name(at, stop, written)
        start = stop


class Names:
    """What the names in one report mean."""

    def __init__(self, text: str, places: Places, works: Works) -> None:
        self.text, self.places, self.works = text, places, works
        self.entries: list[tuple[set[str], Citation]] = []  # the words of each entry of a list of references
        self._given = cache(self._given_to)

    @cached_property
    def _files(self) -> list[Name]:
        return list(file_names(self.text, 0, len(self.text), self.places))

    @cached_property
    def files(self) -> tuple[str, ...]:
        """All the folder's files that the report names."""
        return tuple(dict.fromkeys(path for name in self._files for path in self.places.find(name.written)))

    def file(self, written: str, link: bool = False) -> Citation:
        if paths := self.places.find(written, link) or self.places.find_loosely(decoded(written)):
            return Citation(written, tuple(paths))
        if link and (paths := self.places.find(f"{written}.md", link)):  # as a site made from Markdown links
            return Citation(written, tuple(paths))
        nearest = self.places.nearest(written)
        hint = f" Did you mean {nearest}?" if nearest else ""
        return Citation(written, problem=f"No such file is in the folder.{hint}")

    def work(self, name: str, by_title: bool = True) -> Citation:
        """By the list of references, by what the report calls its files, and then by their titles."""
        name = " ".join(html.unescape(name).strip(" ,.:*_`\"“”'‘’").split())
        wanted = set(name_words(name))
        listed = list(dict.fromkeys(cited for known, cited in self.entries if wanted and wanted <= known))
        if len(listed) == 1 and (
            listed[0].paths == tuple(self.works.named(name)) or not self.works.named(name)
        ):
            return listed[0]
        paths = self.works.named(name) or list(dict.fromkeys(path for each in listed for path in each.paths))
        if not paths and (given := self._given(name)):
            return self.file(given)
        paths = paths or (self.works.titled(name) if by_title else [])
        if not paths:
            return Citation(name, problem="No file in the folder has this name or title.")
        return Citation(paths[0] if len(paths) == 1 else name, tuple(paths), guessed=len(paths) > 1)

    def _given_to(self, name: str) -> str:
        """The file that stands beside a short name, as in `msa.docx ("Agreement")` or `AR = a.pdf`."""
        short = regex.sub(r"(?i)^the ", "", name)
        uses = (
            regex.finditer(rf"(?<![\w/.-]){regex.escape(short)}(?![\w/-]|\.\w)", self.text) if short else ()
        )
        for use, _ in zip(uses, range(20), strict=False):
            gaps = [
                (self.text[min(file.end, use.end()) : max(file.start, use.start())], file.written)
                for file in self._files
                if 0 <= max(file.start - use.end(), use.start() - file.end) < _NEAR
                if not _HAS_PLACE.match(self.text, file.end)
            ]
            near = [
                (len(gap) + _NEAR * gap.lstrip(')*`"”').startswith(","), file)
                for gap, file in gaps
                if _introduces(gap)
            ]
            if near and not _HAS_PLACE.match(self.text, use.end()):
                return min(near)[1]
        return ""


def _introduces(gap: str) -> bool:
    """Whether so little stands between a name and a file that the one must stand for the other."""
    said = regex.findall(r"\p{L}+", gap)
    defines = regex.search(r"\b(?:as|here\w*|means?|refers?|is|for)\b", gap)
    return not _APART.search(gap) and (len(said) < 2 or bool(defines and len(said) < 6))
