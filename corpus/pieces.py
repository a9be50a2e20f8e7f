"""Cutting a passage into its smallest citable pieces: sentences, list items, table rows and snippets."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from ..state import Passage
from ..text.notation import NOTE_MARK, struck_spans
from ..text.sentences import split_sentences
from .formats import reader_of

SNIPPET_LINES = 8  # A longer snippet is parted at its blank lines.
_SHORTEST = 20  # bytes; "1." or "Note." joins the sentence after it
_LINE = re.compile(r".*\n?")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_ITEM = re.compile(r"\s*(?:[-*+•]|\(?(?:\d+(?:\.\d+)*|[a-z]|[ivx]+)[.)])\s")
_OPENS = re.compile(r"\s*(?:#+ |\.\. |!!! |[\w-]+: \S+$)")
_ROW = re.compile(r"^\s*\||\S\t| \| ")
_WORDS = re.compile(r"[^\W\d_]{2},? \W?[^\W\d_]")
_FRONT_MATTER = re.compile(r"---\n[\w-]+:.*?\n---\n", re.DOTALL)
_FIELD = re.compile(r"(?!title:)[\w-]+: +\S")  # Its lists are redirects and the like.
_LEAD_IN = re.compile(r"(?:[:：]|\w\.\.\.|…)[*_\s]*\Z")
_SENTENCE_END = re.compile(r"[\w)`*_\"”][.:!?]+[)\"”*_]*\Z")
_MID_SENTENCE = re.compile(r"(?:,|[a-z]{2})\Z")  # A long link leaves the wrapped lines round it short.
_CODE = re.compile(r"[:;{(]\n|\w\([^()]*\):\Z|\A\s*(?:>>>|[$#] )")
_MARKUP_ONLY = re.compile(r"\s*(?:<(?!\w+:|\S+@)[^<>]*>\s*)+|\s*\.\. code(?:-block)?::.*")
_HTML_ROW = re.compile(r"(?is)<tr\b(?:(?!</?t(?:r|able)\b).){0,2000}+(?:</tr\s*>|(?=</?t(?:r|able)\b)|\Z)")
_NOTE = re.compile(  # from a note's mark to its end, if they are near
    rf"(?m)(?:{NOTE_MARK}(?!:).{{0,400}}\n|^){NOTE_MARK}: .{{0,600}}$(?:\n{NOTE_MARK}: .{{0,600}}$)*"
)
# What would lose its sense if it were cut: a row its key, and a note its mark.
_WHOLES = {"html": _HTML_ROW, "csv": re.compile(r'(?m)(?:^|(?<=[,;\t|])) *"(?:[^"]|"")*+"(?=[,;\t|]|\r?$)')}
_RECORD_READERS = ("csv", "ini", "yaml", "source")


class Piece(NamedTuple):
    """A slice of a passage's quote."""

    start: int
    end: int


def pieces_of(passage: Passage) -> list[Piece]:
    """Its highlights if it has any. Otherwise all its text, but for rules and the titles in its heading."""
    return _cut(passage.quote, passage.highlights, passage.path, passage.heading)


@lru_cache(maxsize=4096)
def _cut(quote: str, highlights: tuple[str, ...], path: str, heading: str) -> list[Piece]:
    if highlights:
        found: list[Piece] = []
        for words in highlights:
            start = quote.find(words, found[-1].end if found else 0)
            found += [Piece(start, start + len(words))] if start >= 0 else []
        return found
    lines = [Piece(line.start(), line.start() + len(line[0].rstrip())) for line in _LINE.finditer(quote)]
    reader = reader_of(path).name
    wholes = [found.span() for found in _WHOLES.get(reader, _NOTE).finditer(quote)]
    if reader == "html":
        lines = [part for line in lines for part in _parted(line, [edge for row in wholes for edge in row])]
    if reader == "markdown" and (front := _FRONT_MATTER.match(quote)):
        lines = [line for line in lines if line.start >= front.end() or _FIELD.match(quote, *line)]
    by_line = reader in _RECORD_READERS
    found = [piece for piece in (lines if by_line else _pieces(quote, lines)) if _has_words(quote, piece)]
    found = _kept_whole(found, [*wholes, *struck_spans(quote)])
    titles = heading.split(" > ")
    body = [piece for piece in found if _as_title(quote[piece.start : piece.end]) not in titles]
    return body or found or [Piece(0, len(quote))]


def _parted(line: Piece, edges: list[int]) -> list[Piece]:
    inside = sorted({edge for edge in edges if line.start < edge < line.end})
    return [Piece(*part) for part in pairwise([line.start, *inside, line.end])]


def _kept_whole(pieces: list[Piece], wholes: list[tuple[int, int]]) -> list[Piece]:
    """Pieces grow to hold each of the `wholes` that they touch, and those that then overlap become one."""
    kept: list[Piece] = []
    for piece in pieces:
        touched = [piece, *(whole for whole in wholes if whole[0] < piece.end and piece.start < whole[1])]
        start, end = min(each[0] for each in touched), max(each[1] for each in touched)
        if kept and start < kept[-1].end:
            start, end = min(start, kept[-1].start), max(end, kept.pop().end)
        kept.append(Piece(start, end))
    return kept


def starts_item(text: str) -> bool:
    return bool(_ITEM.match(text))


def starts_snippet(text: str) -> bool:
    return bool(_FENCE.match(text))


def is_item(text: str) -> bool:
    """Of a list or a table."""
    return starts_item(text) or bool(_ROW.search(text))


def leads_in(text: str) -> bool:
    return bool(_LEAD_IN.search(text[-20:]))


def unwrapped(text: str) -> str:
    """Prose that was wrapped at a margin, on one line. Anything else keeps its lines."""
    is_prose = (_ITEM.match(text) or _SENTENCE_END.search(text[-20:])) and not _CODE.search(text)
    return " ".join(text.split()) if is_prose and all(map(_runs_on, text.split("\n")[1:-1])) else text


def _pieces(quote: str, lines: list[Piece]) -> Iterator[Piece]:
    fences = [number for number, line in enumerate(lines) if _FENCE.match(quote, *line)]
    for number, (above, below) in enumerate(pairwise([-1, *fences, len(lines)])):
        between = [line for line in lines[above + 1 : below] if line.start < line.end]
        fenced = number % 2 == 1
        if fenced and 0 < len(between) <= SNIPPET_LINES:
            yield Piece(between[0].start, between[-1].end)
            continue
        for filled, group in groupby(lines[above + 1 : below], lambda line: line.start < line.end):
            paragraph = list(group) if filled else []
            if fenced or _is_indented_code([quote[start:end] for start, end in paragraph]):
                parts = (paragraph[at : at + SNIPPET_LINES] for at in range(0, len(paragraph), SNIPPET_LINES))
                yield from (Piece(part[0].start, part[-1].end) for part in parts)
            else:
                paragraph = [line for line in paragraph if not _MARKUP_ONLY.fullmatch(quote, *line)]
                yield from (one for whole in _rejoined(quote, paragraph) for one in _sentences(quote, whole))


def _is_indented_code(lines: list[str]) -> bool:
    indented = all(line.startswith(("   ", "\t")) for line in lines)
    return indented and not any(map(is_item, lines)) and sum(map(_runs_on, lines)) * 2 < len(lines)


def _runs_on(line: str) -> bool:
    """Whether the line looks like prose that reached the margin."""
    return len(line) >= 40 and len(_WORDS.findall(line)) >= 3 and not _ROW.search(line)


def _rejoined(quote: str, lines: list[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    above = ""
    for line in lines:
        text = quote[line.start : line.end]
        if (
            (_runs_on(above) or (_MID_SENTENCE.search(above[-4:]) and "](" in above + text))
            and quote.count("\n", joined[-1].end, line.start) == 1
            and not (is_item(text) or _OPENS.match(text) or _OPENS.match(above))
        ):
            joined[-1] = Piece(joined[-1].start, line.end)
        else:
            joined.append(line)
        above = text
    return joined


def _sentences(quote: str, whole: Piece) -> Iterator[Piece]:
    text = quote[whole.start : whole.end]
    start = end = None
    for sentence in [text.strip()] if _ROW.search(text) or text.startswith("#") else split_sentences(text):
        at = quote.index(sentence, end or whole.start)
        start, end = at if start is None else start, at + len(sentence)
        if len(quote[start:end].encode()) >= _SHORTEST or end == whole.end:
            yield Piece(start, end)
            start = None


def _has_words(quote: str, piece: Piece) -> bool:
    return any(map(str.isalnum, quote[piece.start : piece.end]))


def _as_title(text: str) -> str:
    return re.sub(r"^#+ | ?\{ ?#[^{}]*\}$", "", text).strip() or text
