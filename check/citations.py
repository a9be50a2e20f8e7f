"""Citations, and finding those that give a path and line numbers."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote

import regex

from ..review.quotes import CJK
from ..text.lines import pointer
from .landmarks import LINE_CELL, Landmark
from .places import Places

_DASH = r"[-–—‑−~]"
_NUMBER = r"[0-9]{1,9}(?![0-9])"
_ENDS = r"(?=[ \t\u00a0]*(?:$|[^\w\s%]|(?:and|et|says?|shows?|states?)\b|行))(?!\.\w|,\d{3}|\s*[-/]\w)"
_REMARKS = r"(?: \((?:OCR|(?:columns|colonnes|第) \d+-\d+(?: 列)?)\))*"
_RANGE = (
    rf"(?<range>{_NUMBER}(?:(?:C\d+)?(?:{_DASH}|\.\.|\s(?:to|through|à|bis)\s|\s?[至到]\s?)L?{_NUMBER}"
    rf"|\s{_DASH}\sL?{_NUMBER}{_ENDS})?)(?:C\d+|:\d+)?{_REMARKS}"
)
# In "a.md:12, 30 seconds is the limit", 30 is not a line number.
_RANGES = (
    rf"{_RANGE}(?:[,，、]L?{_RANGE}(?!\w)"
    rf"|(?:,? (?:and|et|&)|[,，、;])\s(?:L|:|lines? )?{_RANGE}(?:{_ENDS}|(?<={_DASH}\d+)(?= )))*"
)
_LINES = r"(?:(?i:lines?|lignes?|zeilen?|l[ií]neas?|linhas?|ll?\.)\s?:?\s?L?|L|第\s?|行\s?)"
_AFTER_PATH = regex.compile(
    rf"(?<=[\w`*\"”')\]])(?:(?:\?plain=1)?#L|[:：]L?|(?<spaced>[:：] )|\s*{LINE_CELL}\s*L?"
    rf"|(?:[,，:]?\s?(?<open>[(（])|[,，:]?\s(?:(?:at|on|à la|aux|{_DASH}) )?|[,，]|\s?的?(?=第)){_LINES})"
    rf"{_RANGES}(?:\s?行)?(?(open)[)）]?)(?![A-Za-z]|\.\d|\s?页)",
    regex.MULTILINE,
)
_NUMBERS_ONLY = regex.compile(_RANGE)
_BEFORE_PATH = regex.compile(
    rf"\b{_LINES}{_RANGES}\s(?:of|in|de|du|dans)\s(?:`(?<path>[^`\n]+)`|(?<path>[\w./\\-]*\w))"
)
LINK = regex.compile(
    r"\[(?<label>(?:\\.|[^\[\]\\]){0,500})\]\((?:<(?<target>[^<>\n]+)>|(?<target>(?:[^()\n\"]|\([^()\n]*\))+?))"
    r"(?: \"[^\"\n]*\")?\)"
)
_LINES_ONLY = regex.compile(rf"{_LINES}{_RANGES}(?:\s?行)?")
TOKEN = regex.compile(r"(?r)(?:[A-Za-z]:(?=[\\/]))?[\w\p{M}./\\@+%~-]+")
_IN_URL = regex.compile(r"(?r)(?:(?<!file)://|\bwww\.)[^\s<>()\[\]`\"，。；（]*")
IN_TITLE = regex.compile(r"(?r)§ ?“[^“”\n]*")  # A cited heading may hold what looks like a citation.
_STARTS = regex.compile(rf"(?<=^|[\s(\[`\"'“（*:：，；]|\b_+)\S|(?<=[{CJK}])[^/\\.]")
_ESCAPE = regex.compile(r"\\([_*\[\]`|~#$&])")
_SUFFIXES = """md markdown mdx rst txt text adoc asciidoc html htm pdf docx tex csv tsv json jsonl yaml yml
    toml ini cfg conf xml log ipynb py js jsx ts tsx vue go java rb c h cpp hpp cs php sql css rs sh
    xlsx xls pptx ppt doc odt ods odp eml msg epub rtf"""
_FILE_SUFFIXES = {f".{suffix}" for suffix in _SUFFIXES.split()}
_NOT_A_FILE = regex.compile(r"(?:[A-Z]\w+|node)\.js:\d+|[\w.-]+\.(?:rs|sh|py|org):(?:443|8\d\d\d)")
_EMPHASIS = {"`": "`", "*": "*", '"': '"', "”": "“", "'": "'"}


@dataclass(frozen=True)
class Citation:
    """One range of lines, one landmark or one whole work, as written."""

    written: str  # the path, or the work's name
    paths: tuple[str, ...] = ()  # the files that it may mean
    first: int = 0
    last: int = 0
    numbers: tuple[tuple[int, int], ...] = ()  # where the range stands in the text; a link may say it twice
    landmark: Landmark | None = None
    guessed: bool = False  # it names no one file, and any of `paths` may be meant
    problem: str = ""  # why it cannot be checked

    @property
    def has_lines(self) -> bool:
        return bool(self.numbers)

    def __str__(self) -> str:
        if self.has_lines:
            return pointer(self.written, self.first, self.last)
        return f"{self.written} {self.landmark.written if self.landmark else ''}".strip()


@dataclass(frozen=True)
class Mention:
    """A stretch of text that cites."""

    start: int
    end: int
    citations: tuple[Citation, ...]
    label: str = ""  # a link's text, when it is part of the sentence
    passing: bool = False  # it stands in the sentence, which may only be speaking of it
    aside: bool = False  # it is a note's mark, or has brackets of its own


def line_mentions(text: str, start: int, end: int, places: Places) -> list[Mention]:
    """The mentions in `text[start:end]`, in order."""
    found: list[Mention] = []
    for link in LINK.finditer(text, start, end):
        found += _plain(text, start, link.start(), places)
        mention = _linked(text, link, end, places)
        found += [mention] if mention else []
        start = mention.end if mention else link.end()
    return found + _plain(text, start, end, places)


def _plain(text: str, start: int, end: int, places: Places, link: bool = False) -> list[Mention]:
    found = list(_path_then(text, start, end, places, link))
    for match in _BEFORE_PATH.finditer(text, start, end):
        overlaps = any(each.start < match.end() and match.start() < each.end for each in found)
        if not overlaps and is_file(match["path"], places):
            found.append(Mention(*match.span(), _cited(match["path"], match, places)))
    return sorted(found, key=lambda mention: mention.start)


def _path_then(text: str, start: int, end: int, places: Places, link: bool) -> Iterator[Mention]:
    for match in _AFTER_PATH.finditer(text, start, end):
        stop = match.start()
        while stop > start and text[stop - 1] in _EMPHASIS:
            stop -= 1
        floor = max(start, stop - 300, text.rfind("\n", start, stop) + 1)
        token = TOKEN.match(text, floor, stop)
        if not token or _IN_URL.match(text, floor, stop) or IN_TITLE.match(text, floor, stop):
            continue
        at, written = path_ending(text, floor, token, places, link)
        if match.groupdict().get("spaced") and not regex.match(_ENDS, text, pos=match.end(), endpos=end):
            continue
        if places.find(written, link) or (
            is_file(written, places) and not _NOT_A_FILE.fullmatch(written + match[0])
        ):
            for closer in text[stop : match.start()]:
                at -= at > start and text[at - 1] == _EMPHASIS[closer]
            yield Mention(at, match.end(), _cited(written, match, places, link))
            start = match.end()


def path_ending(
    text: str, floor: int, token: regex.Match[str], places: Places, link: bool
) -> tuple[int, str]:
    """Where the path starts. Spaces and Chinese prose hide that, so the longest that names a file wins."""
    stop = token.end()
    for begin in (
        _STARTS.finditer(text[floor:stop]) if places.spaced or not places.find(token[0], link) else ()
    ):
        written = text[floor + begin.start() : stop]
        for spelling in (written, decoded(written)):
            if places.find(spelling, link):
                return floor + begin.start(), spelling
    prose = regex.match(rf"[{CJK}]+(?=[A-Za-z])", token[0])
    at = token.start() + (prose.end() if prose else 0)
    return at, decoded(text[at:stop]) if link else text[at:stop]


def decoded(path: str) -> str:
    return unquote(unescaped_path(path)).removeprefix("file://")


def unescaped_path(text: str) -> str:
    return html.unescape(_ESCAPE.sub(r"\1", text))


def is_file(written: str, places: Places) -> bool:
    stem, dot, suffix = written.rpartition(".")
    if stem and (dot + suffix.lower() in _FILE_SUFFIXES or dot + suffix.lower() in places.suffixes):
        return True
    return places.is_misspelt(written)


def _cited(written: str, match: regex.Match[str], places: Places, link: bool = False) -> tuple[Citation, ...]:
    paths = tuple(places.find(written, link))
    citations = []
    for numbers, span in zip(match.captures("range"), match.spans("range"), strict=True):
        ends = re.findall(r"(?<![C\d])\d+", numbers)
        citations.append(Citation(written, paths, int(ends[0]), int(ends[-1]), (span,)))
    return tuple(citations)


def _linked(text: str, link: regex.Match[str], end: int, places: Places) -> Mention | None:
    """A link cites through its text, its target or both. Where the two disagree, both are checked."""
    shown = [each for mention in _plain(text, *link.span("label"), places) for each in mention.citations]
    aimed = [
        each for mention in _plain(text, *link.span("target"), places, True) for each in mention.citations
    ]
    file = decoded(re.split(r"[#?]", link["target"])[0])
    local = "://" not in file and is_file(file, places)
    stop, label = link.end(), "" if shown or is_file(link["label"].strip("`*"), places) else link["label"]
    if local and not shown:
        if lines := _place_alone(text, link, aimed):
            shown, label = list(_cited(file, lines, places, True)), ""
        elif not aimed and (lines := _AFTER_PATH.match(text, stop, end)):
            shown, stop = list(_cited(file, lines, places, True)), lines.end()
    if local and (linked := tuple(places.find(file, True))):  # It tells namesakes apart.
        shown = [replace(one, paths=linked) if set(linked) < set(one.paths) else one for one in shown]
    for target in aimed:
        twin = next((each for each in shown if _twins(each, target)), None)
        if twin:
            paths = twin.paths if len(twin.paths) == 1 else target.paths or twin.paths
            shown[shown.index(twin)] = replace(twin, paths=paths, numbers=twin.numbers + target.numbers)
        else:
            shown.append(target)
    return Mention(link.start(), stop, tuple(shown), label) if shown else None


def _place_alone(text: str, link: regex.Match[str], aimed: list[Citation]) -> regex.Match[str] | None:
    """A link's text, if it names a place and leaves the file to the target."""
    span = link.span("label")
    numbers = _NUMBERS_ONLY.fullmatch(text, *span)
    # Unless the target agrees, `[1](a.md#L12)` is a note's number.
    if numbers and any(re.match(rf"{each.first}(?!\d)", numbers[0]) for each in aimed):
        return numbers
    return _LINES_ONLY.fullmatch(text, *span)


def _twins(shown: Citation, target: Citation) -> bool:
    """Whether a link's text and target say the same. `[a.md:12-20](a.md#L12)` does."""
    if shown.first != target.first or target.last not in (shown.first, shown.last):
        return False
    if shown.paths and target.paths:
        return bool(set(shown.paths) & set(target.paths))
    return shown.written.rpartition("/")[2] == target.written.rpartition("/")[2]
