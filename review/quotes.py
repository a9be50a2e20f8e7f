"""Quotations: finding them in a claim, and finding their words in a text."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

import regex

from ..text.notation import RAISED, as_read, standing

CJK = r"\p{Han}\p{Hiragana}\p{Katakana}"
CODE_SPAN = regex.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)", regex.DOTALL)
_ASCII_WORD = re.compile("[a-z0-9]+")  # several times quicker
_WORD = regex.compile(rf"[{CJK}]|[[\p{{L}}\p{{N}}\p{{M}}]--[{CJK}]]+", regex.V1)
# What a reader of the rendered page does not see, and so does not copy.
_MARKUP = regex.compile(
    r"(?<=\])(?:\((?:[^()\s]|\([^()]*\))*(?: \"[^\"]*\")?\)|\[[^\[\]]*\])"
    r"|:[a-z:]+:(?=`)|(?<=:`)~[\w.]+\.|<[^<>]*>|\{[#:][^{}]*\}"
)
_AFTER_DIGIT = regex.compile(r"(?<=\d)(?=\p{No})")  # 10⁵ is not 105, nor 1½ eleven halves
_RAISED_MARK = regex.compile(rf"(?<!(?<![\d\p{{Sc}}.,])10⁻?|[{RAISED}])[{RAISED}]+")  # not a power of ten
_GAP = regex.compile(r"\.{3,}|…+|(?<![\w\]])\[[^\[\]]*\](?![(\[])\p{Ll}*|\b\w++\[\p{Ll}{1,3}\]")
_CLOSERS = {"“": "”", "«": "»", "「": "」", "『": "』", "„": "“”", '"': '"'}
_MARK = regex.compile(r'[“”«»「」『』„"]')
_ANY_MARK = regex.compile(r"[“«「『„\"'‘]")
_SINGLE = regex.compile(r"(?<![^\s(])['‘](?=\S)(?:[^'‘’]|(?<=\w)['’](?=\w))+(?<=\S)['’](?!\w)")
_TITLE = regex.compile(r"(?=\p{Lu}.*\b\p{Lu}\p{Ll})(?!.*\b\p{Ll}{4}).*")  # of a work or a clause
_STANDS_ALONE = regex.compile(r"(?r)(?:^|[.:!?。：！？—–])\s*[(*_]*$")


@dataclass(frozen=True)
class Quotation:
    start: int  # of its opening mark
    end: int  # just after its closing mark
    text: str
    literal: bool  # offered as the source's own words; a short one may be a label or a scare quote


@lru_cache(maxsize=16)
def quotations(text: str) -> list[Quotation]:
    """The outermost quotations in `text`, in order. Marks inside code spans belong to the code."""
    if not _ANY_MARK.search(text):
        return []
    masked = CODE_SPAN.sub(lambda span: "x" * len(span[0]), text)
    spans = list(_double_quoted(masked))
    for single in _SINGLE.finditer(masked):
        if not any(start <= single.start() < end or start < single.end() <= end for start, end in spans):
            spans = [span for span in spans if not single.start() < span[0] < single.end()] + [single.span()]
    found = []
    for start, end in sorted(spans):
        inner = text[start + 1 : end - 1].strip().replace('\\"', '"')
        size = sum(0.6 if len(word) == 1 and not word.isascii() else 1 for word in words(inner))
        alone = _STANDS_ALONE.match(text, 0, start) and not regex.match(r"\s*\p{L}", text, pos=end)
        is_argument = text[start - 1 : start] == "="  # of code that has lost its backticks
        is_long = size >= 2 if alone else size >= 4 and not _TITLE.fullmatch(inner)
        found.append(Quotation(start, end, inner, is_long and not is_argument))
    return found


def _double_quoted(text: str) -> Iterator[tuple[int, int]]:
    start = last = depth = 0
    for found in _MARK.finditer(text):
        mark, at = found[0], found.start()
        before, after = text[at - 1 : at] or " ", text[at + 1 : at + 2] or " "
        if not depth:
            inches = mark == '"' and ((before.isascii() and before.isalnum()) or after.isspace())
            if mark in _CLOSERS and not inches:
                start, last, depth = at, at, 1
        elif mark == text[start] and (mark != '"' or _opens_nested(before, after)):
            depth += 1
        elif mark in _CLOSERS[text[start]]:
            last, depth = at, depth - 1
            if not depth:
                yield start, at + 1
    if depth and last > start:  # A nested quotation was left open, so the last closing mark ends both.
        yield start, last + 1


def _opens_nested(before: str, after: str) -> bool:
    return (before.isspace() or before in "([{=") and not after.isspace() and after not in ",;)"


def words(text: str) -> list[str]:
    """Lower-case words, without punctuation. A Chinese or Japanese character counts as one."""
    if text.isascii() and "&" not in text:
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(unicodedata.normalize("NFKC", _AFTER_DIGIT.sub(" ", html.unescape(text))).casefold())


def rendered(text: str) -> str:
    """`text` without link targets, tags and roles. It keeps its line breaks."""
    return _MARKUP.sub(lambda markup: " " + "\n" * markup[0].count("\n"), text)


class Haystack:
    """A text in which to look for quotations, whatever their wrapping, case, punctuation and markup.

    Struck text is not in it, and a quotation may leave out the marks of notes.
    """

    def __init__(self, lines: Sequence[str]) -> None:
        self._text = standing("\n".join(lines))

    @cached_property
    def _as_written(self) -> tuple[str, list[int]]:
        return _joined(self._text.split("\n"))

    @cached_property
    def _as_rendered(self) -> tuple[str, list[int]]:
        return _joined([_RAISED_MARK.sub("", as_read(line)) for line in rendered(self._text).split("\n")])

    def holds(self, quote: str) -> bool:
        return any(_places([quote], *self._as_written)) or bool(self.find(quote))

    def find(self, quote: str) -> list[tuple[int, int]]:
        """The first and last line, from 1, of each place. `…` and `[insertions]` stand for any words."""
        for pieces in ([quote], _GAP.split(quote)):
            places = {
                *_places(pieces, *self._as_written),
                *_places([rendered(piece) for piece in pieces], *self._as_rendered),
            }
            if places:
                return sorted(places)
        return []


def _joined(lines: Sequence[str]) -> tuple[str, list[int]]:
    parts = [" ".join(["", *words(line)]) for line in lines]
    return "".join(parts) + " ", list(accumulate(map(len, parts)))


def _places(pieces: list[str], text: str, line_ends: list[int]) -> Iterator[tuple[int, int]]:
    needles = [f" {' '.join(found)} " for piece in pieces if (found := words(piece))]
    after = 0
    while needles and text.find(needles[0], after) >= 0:
        for needle in needles:
            at = text.find(needle, after)
            if at < 0:
                return
            after = at + len(needle) - 1
        start = after
        for needle in reversed(needles):  # back from the end, for the tightest fit
            start = text.rfind(needle, 0, start + 1)
        yield bisect_right(line_ends, start) + 1, bisect_right(line_ends, after - 1) + 1
