"""Footnotes and lists of references, which cite on behalf of the sentences that refer to them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import regex

from ..text.safe import one_line
from .blocks import Block
from .bracketed import placed
from .citations import Citation, Mention
from .landmarks import landmarks_at
from .scanning import Scanner
from .works import name_words

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_LIST_TITLE = regex.compile(
    r"(?i)[\W\d]*(?:appendix\W+\w?\W*)?(?:(?:key|list of|primary|cited|data) )?"
    r"(?:sources?|references?|bibliography|works|citations?|(?:foot|end)?notes"
    r"|(?:documents|files|materials)(?= \w)|références|quellen|参考(?:文献|资料)?|来源)"
    r"(?: (?:list|key|index|cited|reviewed|consulted|used|documents|files|materials?|(?:and|&) \w+))*\W*"
)
_KEY = regex.compile(
    r"[ \t]*(?:[-*+•][ \t]+)?[*_]*(?:\\?\[(?<key>[^\[\]\n]{1,40}?)\\?\](?!\()[*_]*:?|(?<key>[⁰¹²³⁴-⁹]+)"
    r"|<sup>(?<key>\d+)</sup>|(?<listed>\(?(?<key>\d{1,3})[.)]?[*_]*(?=\s)))[ \t]*(?=\S)"
)
_ONE_KEY = regex.compile(
    r"\s*((?i:(?:cite|source|doc):)?[^,;:§]*?)(?=\s*(?:$|[,;:§])|\s(?:pp?\.|at |page|slide|[Ss]ec|cl))"
)
_NEXT_KEY = regex.compile(r"\s*[,;]\s*|\s*$")
_SHORT_NAME = regex.compile(r"[\s*_|\[]*(?<key>[A-Z]{0,6}[ -]?\d{1,3}|[A-Z][\w-]{1,12})[\]*_]*\s*[:=|—–-]")
_KEY_TABLE = regex.compile(
    r"(?i)\W*(?:tag|key|id|ref\w*|abbr\w*|code|label|short \w+|cited as|source)\W*\|\W*(?:doc|file|title)"
)
_NUMBERED = regex.compile(r"(?i)\^[\w-]+|(?:(?:source|doc(?:ument)?|ref|cite|file|[sder])[.:]? ?)?\d{1,3}")
_MARK = regex.compile(
    r"(?<=[^\s\d])(?<keys>[⁰¹²³⁴-⁹]+(?:[,˒⸴][⁰¹²³⁴-⁹]+)*)|<sup>\[?(?<keys>[\d, –-]+)\]?</sup>"
    r"|\^\(?(?<keys>\d[\d, –-]*)[)^]|\[(?<label>[^\[\]\n^]*\p{L}{2}[^\[\]\n]*)\]\[(?<keys>[^\[\]\n]+)\]"
)
_SENTENCE = regex.compile(r"(?:\b(?:\p{Ll}+|\d+) ){3}")
_CITES = regex.compile(
    r"\[\^?\d|[(\[][^()\[\]]{0,200}(?:\bpp?\. ?\d|§|\w\.[a-z]{2,4}[,:][^()\[\]]*\d)|\.[a-z]{2,4}\)\."
)
_COMMENT = "^comment"  # a remark in a Word file's margin


@dataclass
class Entry:
    start: int
    end: int
    citations: tuple[Citation, ...]
    used: bool = False
    is_note: bool = False  # Notes and a list of references may both count from 1.


class References:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._keyed: dict[str, list[Entry]] = {}
        self.entries: list[Entry] = []
        scanner.keyed = self.cited

    def read(self, original: str, text: str, blocks: list[Block]) -> str:
        """Learn the entries, and return `text` with them blanked. It is `original` without its bullets."""
        pieces, done = [], 0
        for start, body, end, key, listed in _entries(original, blocks):
            found = self._scanner.mentions(text, body, end)
            files = [each for each in found if any(one.paths and not one.guessed for one in each.citations)]
            if not (listed or key.startswith("^") or found or self._is_used(original, key)):
                continue
            cited = self._cited_by(text, body, end, files or found)
            if listed and not key and any(each.has_lines for each in cited):
                continue  # It is checked as a citation with no claim.
            entry = Entry(start, end, () if key == _COMMENT else cited, key == _COMMENT)
            entry.is_note = key.startswith("^") or key != key.translate(_RAISED)
            self.entries.append(entry)
            self._keyed.setdefault(_plain(key), []).append(entry)
            if cited and listed:
                self._scanner.names.entries.append((set(name_words(text[body:end])), placed(cited[0], [])[0]))
            pieces += [text[done:start], re.sub(r"[^\n]", " ", text[start:end])]
            done = end
        self._keyed.pop("", None)
        self._scanner.cited.clear()
        return "".join([*pieces, text[done:]])

    @staticmethod
    def _is_used(text: str, key: str) -> bool:
        return bool(key) and text.count(f"[{key}]") > 1

    def _cited_by(self, text: str, start: int, end: int, found: list[Mention]) -> tuple[Citation, ...]:
        exact = tuple(one for each in found for one in each.citations if one.has_lines)
        read = exact or tuple(
            one for each in self._scanner.mentions(text, start, end, bare=True) for one in each.citations
        )
        if known := tuple(one for one in read if one.paths or one.has_lines):
            return known
        # A full reference has more words than a title page: its parts are tried alone.
        titles = regex.findall(r"(?<=\*|“|\"|_)[^*“”\"_]{8,}(?=[*”\"_])", text[start:end])
        works = (self._scanner.names.work(title) for title in titles)
        if work := next((each for each in works if each.paths), None):
            return placed(work, [one.landmark for one in read if one.landmark])
        return read or (Citation(one_line(text[start:end], 200), problem="It names no file of the folder."),)

    def cited(self, inside: str, at: int, raised: bool = False) -> list[Citation] | None:
        """What a mark such as `[1]`, `[2, p. 3]` or `[1, 4-6]` cites. None if it is no such mark."""
        if "†" in inside:  # a chat tool's mark, which holds a file's name
            return None
        found: list[Citation] = []
        inside = inside.rstrip("\\")
        position = 0
        while position < len(inside):
            named = _ONE_KEY.match(inside, position)
            key = named[1] if named else ""
            span = regex.fullmatch(r"(\d{1,3})\s?[-–]\s?(\d{1,3})", key)
            keys = [str(n) for n in range(int(span[1]), int(span[2]) + 1)][:30] if span else [key]
            if not named or not keys or not all(_plain(one) in self._keyed or _is_mark(one) for one in keys):
                return None
            landmarks, stop = landmarks_at(inside, named.end(), len(inside), True)
            if (
                landmarks
                and _plain(landmarks[0].value) in self._keyed
                and landmarks[0].written == landmarks[0].value
            ):
                landmarks, stop = [], named.end()  # the next mark, as in [S1, S2]
            for one in keys:
                cited = self._entry(one, at, raised or one.startswith("^"))
                found += placed(cited[0], landmarks) if landmarks and cited else cited
            rest = _NEXT_KEY.match(inside, stop)
            position = rest.end() if rest else len(inside)
        return found if inside.strip() else None

    def _entry(self, key: str, at: int, is_note: bool) -> tuple[Citation, ...]:
        """Numbers may start again in each part, so the next entry after the mark counts."""
        entries = self._keyed.get(_plain(key)) or self._keyed.get(regex.sub(r"^\D+", "", key))
        if not entries:
            return (Citation(f"[{key}]", problem="No note or list of references says what it stands for."),)
        entries = [each for each in entries if each.is_note == is_note] or entries
        entry = next((each for each in entries if each.start > at), entries[-1])
        entry.used = True
        return tuple(
            replace(one, written=f"[{key}] {one.written}") if one.problem else one for one in entry.citations
        )

    def marks(self, text: str, start: int, end: int) -> Iterator[Mention]:
        """Raised numbers, and links by reference. A raised number may be a power, unless it has a note."""
        for mark in _MARK.finditer(text, start, end):
            keys = regex.sub("[˒⸴]", ",", mark["keys"].translate(_RAISED))
            known = _plain(regex.split("[,–-]", keys)[0]) in self._keyed
            if mark["label"] and (not known or self.cited(mark["label"], start) is not None):
                continue
            is_unit = regex.search(
                r"(?r)\b(?:[ckm]?m|ft|in|[A-Za-z])$", text, pos=max(0, mark.start() - 3), endpos=mark.start()
            )
            is_mark = (known and not is_unit) or text[mark.start() - 1] in '.,;:”"'
            if is_mark and (cited := self.cited(keys, mark.start(), raised=not mark["label"])):
                label = mark["label"] or ""
                yield Mention(*mark.span(), tuple(cited), label, aside=not label)


def _entries(text: str, blocks: list[Block]) -> Iterator[tuple[int, int, int, str, bool]]:
    """For each: where it starts, where its key ends, where it ends, the key, and whether it is in a list."""
    has_keys = False
    listed = is_aside = False  # A list under a title that is no heading ends with its last item.
    for above, block in zip([None, *blocks], blocks, strict=False):
        if is_aside and above and above.depth > block.depth == 0 and not has_keys:
            listed = False
        if block.kind == "heading":
            is_aside = has_keys = False
            listed = bool(_LIST_TITLE.fullmatch(text, block.start, block.end))
        is_key = bool(_KEY_TABLE.match("|".join(block.headers)))
        if block.kind == "row" and is_key and (name := _SHORT_NAME.match(text, block.start, block.end)):
            yield block.start, name.end(), block.end, name["key"], True
            continue
        if block.kind in ("heading", "fence", "header"):
            continue
        lines = list(regex.compile(r"[^\n]+").finditer(text, block.start, block.end))
        if lines and block.kind == "paragraph" and _LIST_TITLE.fullmatch(lines[0][0]):
            listed, is_aside, has_keys, lines = True, True, False, lines[1:]
        elif block.kind == "paragraph" and lines and regex.fullmatch(r"\*\*[^*]+\*\*:?\s*", lines[0][0]):
            listed = False
        keys = [_KEY.match(text, *line.span()) for line in lines]
        keys = [
            key if key and (listed or not key["listed"] or _is_footnote(text, key)) else None for key in keys
        ]
        if has_keys and block.kind == "paragraph" and not any(keys):
            continue
        has_keys = listed and (has_keys or any(keys))
        tops = [
            n
            for n, key in enumerate(keys)
            if key or (listed and (not n or (not any(keys) and _is_whole(lines[n - 1][0]))))
        ]
        for top, following in zip(tops, [*tops[1:], len(lines)], strict=False):
            line, key = lines[top], keys[top] or _SHORT_NAME.match(text, *lines[top].span())
            end = lines[following - 1].end() if listed or following < len(lines) or not top else line.end()
            is_named = key and (not key.groupdict().get("listed", True) or f"[{key['key']}" in text)
            if is_named or not _is_prose(text[line.start() : end]):
                yield line.start(), key.end() if key else line.start(), end, key["key"] if key else "", listed


def _is_footnote(text: str, key: regex.Match[str]) -> bool:
    """At the foot of a PDF's page, a note's number is often not raised."""
    raised = key["key"].translate({plain: chr(up) for up, plain in _RAISED.items()})
    return key[0].strip().isdecimal() and raised in text[max(0, key.start() - 8000) : key.start()]


def _is_whole(line: str) -> bool:
    return bool(regex.search(r"\.[a-z]{2,4}\b\W*$|\d\W*$", line))


def _is_prose(text: str) -> bool:
    """Under "Notes" or "Sources" there may be claims too, which have a citation of their own."""
    words = _SENTENCE.search(text)
    return bool(words and _CITES.search(text, words.end()))


def _is_mark(key: str) -> bool:
    return bool(_NUMBERED.fullmatch(key)) and key != "0"


def _plain(key: str) -> str:
    return key.translate(_RAISED).casefold().lstrip("^").replace(" ", "")
