"""Cutting a block of prose into the sentences that its citations belong to."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from ..review.quotes import CJK, CODE_SPAN, quotations
from ..text.sentences import STOP, WIDE_STOP
from .citations import Mention

# In a block's outline, each character of a citation or a quotation is one of these.
CITED, QUOTED = "\ue000", "\ue001"
_FILLER = (
    r"(?i:see(?: also)?|cf\.?|per|from|in|and|also|sources?|src|refs?|references?|citations?|evidence|quote"
    r"|voir|et)\b|参见|详见|来源|出处|引用|原文|见|和"
)
_GROUP = rf"(?:(?:{_FILLER})[:：]?\s*)?[`*_]*{CITED}++[`*_]*"
_GROUPS = rf"{_GROUP}(?:[\s,;，；、&]*{_GROUP})*"
_BRACKETED = rf"[*_]*(?:[(\[（【{{]\s*{_GROUPS}\s*[)\]）】}}][*_]*)+"
# A citation after the full stop belongs before it, unless it is the subject of what follows.
_TRAILING = (
    rf"(?:\s*{_BRACKETED}|{CITED}++|\s*{_GROUPS}(?![{CITED}`*_]|[:：,，]|[ \t]*[\p{{Ll}}{CJK}]))*+[.。]?"
)
_BREAK = regex.compile(
    rf"(?:{STOP}[)*_{QUOTED}]*+{_TRAILING}(?=\s++\P{{Ll}}|\s*$)"
    rf"|{WIDE_STOP}[）*{QUOTED}]*+{_TRAILING}"
    rf"|{CITED}[`)\]）]*(?=[ \t]*\n\s*[\p{{Lu}}{CJK}])|<br\s*/?>)"
)
_REMOVED = regex.compile(
    rf"(?<!\s)(?:\s*+{_BRACKETED}|(?:\s*+[—–-])?\s*+{_GROUPS}(?=[\s.。]*$))"
    rf"|^\s*{_GROUPS}\s*[:：—–-]\s*|(?<=[.!?。])\s*{_GROUPS}"
)
_NO_WORDS = regex.compile(rf"(?:{_FILLER}|<br\s*/?>|[^\p{{L}}\p{{N}}])*+")
_ESCAPE = regex.compile(r"\\([!-/:-@\[-`{-~])")


@dataclass(frozen=True)
class Prose:
    """A stretch of text, and its outline: a copy of equal length with citations and quotations masked."""

    text: str
    outline: str
    offset: int
    mentions: Sequence[Mention]

    @classmethod
    def of(cls, text: str, start: int, end: int, mentions: Sequence[Mention]) -> "Prose":
        masked = list(text[start:end])
        for mention in mentions:
            masked[mention.start - start : mention.end - start] = CITED * (mention.end - mention.start)
        outline = "".join(masked)
        for each in quotations(outline):
            inner = outline[each.start : each.end]
            if CITED not in inner:  # its own full stop may end the sentence
                stop = inner[-2] if inner[-2] in ".!?。！？" else QUOTED
                outline = (
                    outline[: each.start] + QUOTED * (len(inner) - 2) + stop + QUOTED + outline[each.end :]
                )
        outline = CODE_SPAN.sub(lambda span: span[0] if CITED in span[0] else "X" * len(span[0]), outline)
        return cls(text[start:end], outline, start, mentions)

    def part(self, start: int, end: int) -> "Prose":
        first, stop = (
            bisect_left(self.mentions, self.offset + at, key=lambda m: m.start) for at in (start, end)
        )
        return Prose(
            self.text[start:end], self.outline[start:end], self.offset + start, self.mentions[first:stop]
        )

    @property
    def span(self) -> tuple[int, int]:
        """Where it stands in the report, without the space around it."""
        start = self.offset + len(self.text) - len(self.text.lstrip())
        return start, start + len(self.text.strip())

    @property
    def asserts(self) -> bool:
        """Whether it has words of its own, beyond citations, quotations and "see"."""
        return any(each.label for each in self.mentions) or not _NO_WORDS.fullmatch(self.outline)

    @property
    def ends_cited(self) -> bool:
        """Whether its last sentence cites."""
        end = _BREAK.search(self.outline, self.outline.rindex(CITED))
        rest = self.part(end.end(), len(self.outline)) if end else None
        return not rest or not rest.asserts or rest.text.rstrip().endswith((":", "："))

    def wording(self) -> str:
        """What it says, on one line, without its citations."""
        text, outline = self.text, self.outline
        for mention in reversed(self.mentions):
            start, end = mention.start - self.offset, mention.end - self.offset
            label = mention.label if mention.passing or re.search(r"\S\s+\S|`", mention.label) else ""
            mark = f"({CITED})" if mention.aside else CITED
            text = text[:start] + (label or mark) + text[end:]
            outline = outline[:start] + ("x" * len(label) or mark) + outline[end:]
        near = max(0, outline.find(CITED) - 40) if CITED in outline else len(outline)
        for found in reversed(list(_REMOVED.finditer(outline, near))):
            text = text[: found.start()] + text[found.end() :]
        text = re.sub(rf"`?{CITED}`?", "[…]", text) if CITED in text else text
        return " ".join(unescaped(text).replace("<br>", " ").split())

    def sentences(self) -> list["Prose"]:
        return [self.part(*span) for span in self._cuts() if self.outline[slice(*span)].strip()]

    def _cuts(self) -> Iterator[tuple[int, int]]:
        return pairwise(
            sorted({0, *(found.end() for found in _BREAK.finditer(self.outline)), len(self.outline)})
        )

    def claims(self, whole: bool) -> list["Prose"]:
        """The parts that cite. With `whole`, as in a list item, uncited sentences join the next."""
        spans: list[tuple[int, int]] = []
        for start, end in self._cuts():
            if spans and not self.part(start, end).asserts:
                spans[-1] = (spans[-1][0], end)
            else:
                spans.append((start, end))
        found: list[tuple[int, int]] = []
        for start, end in spans:
            if CITED in self.outline[start:end]:
                found.append(((found[-1][1] if found else 0) if whole else start, end))
        if whole and len(found) == 1:
            rest = self.outline[found[0][1] :]
            leads = not self.part(0, self.outline.index(CITED)).asserts
            found = [(0, len(self.outline))] if leads or QUOTED in rest else found
        return [self.part(start, end) for start, end in found]


def unescaped(text: str) -> str:
    """Without Markdown's backslashes, which code spans do not have."""
    if "\\" not in text and "&lt;" not in text:
        return text
    pieces = re.split(r"((?<!\\)`[^`]*`)", text)
    return "".join(
        piece if index % 2 else _ESCAPE.sub(r"\1", piece).replace("&lt;", "<")
        for index, piece in enumerate(pieces)
    )
