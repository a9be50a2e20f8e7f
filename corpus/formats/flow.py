"""Paragraphs and tables as an author sees them. Each office format is read into these, and then laid out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

UNKNOWN = "\ufffd"  # stands where something is shown that could not be read
BULLET = "•"
# These two enclose text that the author did not type there. XML cannot hold them, and laying out drops them.
OPEN, CLOSE = "\x02", "\x03"
_PLAIN = "0123456789+-−–=()"
_RAISED = str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_SAME_ON_THE_LINE = re.compile(r"st|nd|rd|th|e|er|re|ème|nde|[\W_ºª]+")  # ordinals' endings, and signs like ®
_SPACES = re.compile(r"[ \t\r\x0b\x0c\x85\u2028\u2029]+")
_UNSEEN = re.compile("[\x00\x01\x04-\x08\x0e-\x1f\xad\u200b\ufeff\ud800-\udfff]")


class Run(NamedTuple):
    text: str
    shift: int = 0  # above the line if positive, and below it if negative
    struck: bool = False


class Number(NamedTuple):
    label: str  # as shown, such as "(a)"
    series: str  # the list that counts it
    depth: int


@dataclass
class Paragraph:
    text: str  # with its number; a line feed in it starts a new line
    level: int | None = None  # if it is a heading
    number: Number | None = None
    indent: float = 0
    notes: list[str] = field(default_factory=list)


@dataclass
class Cell:
    items: "list[Item]"
    columns: int = 1
    rows: int = 1


@dataclass
class Grid:
    rows: list[list[Cell]]  # A place that a merged cell covers has no cell of its own.
    header_rows: int = 0  # if the file marks them


Item = Paragraph | Grid


@dataclass
class Draft:
    """A paragraph as it is gathered. Text boxes that it anchors stand before or after it, never inside."""

    runs: list[Run] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    before: list[Item] = field(default_factory=list)
    after: list[Item] = field(default_factory=list)

    def anchor(self, items: list[Item]) -> None:
        (self.after if any(run.text.strip() for run in self.runs) else self.before).extend(items)

    def annotate(self, mark: Run, note: str) -> None:
        self.runs.append(mark)
        self.notes.append(note)


def written(runs: Iterable[Run]) -> str:
    """The text, with struck words between `~~`, and raised or lowered ones kept apart from the rest."""
    pieces = []
    for struck, same in groupby((run for run in runs if run.text), lambda run: run.struck):
        shifts = groupby(same, lambda run: run.shift)
        text = "".join(shifted("".join(run.text for run in group), shift) for shift, group in shifts)
        core = text.strip()
        pieces.append(
            text.replace(core, "~~" + core.replace("\n", "~~\n~~") + "~~") if struck and core else text
        )
    return tidy("".join(pieces))


def shifted(text: str, shift: int) -> str:
    """Raised or lowered text: 10⁴ and H₂O where Unicode has the characters, and else x^(n+1) and x_(max)."""
    core = text.strip()
    if not shift or not core:
        return text
    if not core.strip(_PLAIN):
        return text.translate(_RAISED if shift > 0 else _LOWERED)
    if shift > 0 and _SAME_ON_THE_LINE.fullmatch(core):
        return text
    return text.replace(core, f"{'^' if shift > 0 else '_'}({core})")


def tidy(text: str) -> str:
    lines = _SPACES.sub(" ", _UNSEEN.sub("", text)).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def added(text: str) -> str:
    return f"{OPEN}{bare(text)}{CLOSE}" if text else ""


def bare(text: str) -> str:
    return text.replace(OPEN, "").replace(CLOSE, "")


def labelled(label: str, text: str) -> str:
    return f"{added(label)} {text}".strip()


def note(mark: str, items: Iterable[Item]) -> tuple[Run, str]:
    """The mark that stands in the sentence, and the line that follows its paragraph."""
    return Run(added(f"[^{mark}]")), added(f"[^{mark}]: {in_one_line(items)}")


def comment(author: str, items: Iterable[Item]) -> tuple[Run, str]:
    return note("comment", [Paragraph(f"Comment by {tidy(author)}:" if author else "Comment:"), *items])


def paragraphs_in(items: Iterable[Item]) -> Iterator[Paragraph]:
    for item in items:
        if isinstance(item, Paragraph):
            yield item
        else:
            yield from paragraphs_in(each for row in item.rows for cell in row for each in cell.items)


def in_one_line(items: Iterable[Item]) -> str:
    return unbroken("\n".join(paragraph.text for paragraph in paragraphs_in(items) if paragraph.text))


def unbroken(text: str) -> str:
    """Figures on two lines must not run together, as if "10" and "200" were "10 200"."""
    return re.sub(r"(?<=\d)\n(?=\d)", "; ", text).replace("\n", " ") if "\n" in text else text
