"""Which clause a paragraph is in. "(a)" under "8.1" is 8.1(a), and so is the text indented beneath it."""

import re
from itertools import takewhile

from .flow import Number, Paragraph

_TYPED = re.compile(r"(\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}\.|\((?:[a-z]{1,2}|[ivx]+|\d{1,2})\))\s+\S")
_ONE_PART = re.compile(r"\W*(\w+)\W*")


class Clauses:
    def __init__(self) -> None:
        self._open: list[tuple[Paragraph, str]] = []  # the outermost first

    def of(self, paragraph: Paragraph) -> str | None:
        """Call it for each paragraph, in order."""
        while self._open and not _holds(self._open[-1][0], paragraph):
            self._open.pop()
        outer = self._open[-1][1] if self._open else None
        if not paragraph.number:
            return outer
        part = _ONE_PART.fullmatch(paragraph.number.label)
        clause = paragraph.number.label.rstrip(".:–—- ")
        if outer and part and not (paragraph.level is not None and clause.isdigit()):
            clause = f"{outer}({part[1]})"
        self._open.append((paragraph, clause))
        return clause


def common_clause(clauses: list[str]) -> str | None:
    """The one that holds them all: 8.1 for 8.1(a) and 8.1(b)."""
    places = zip(*(re.split(r"(?=[.(])", clause) for clause in clauses), strict=False)
    return "".join(parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, places)) or None


def typed_number(text: str, is_heading: bool) -> Number | None:
    """A number that the author typed. Outside a heading, only a tab after it tells it from a figure."""
    found = _TYPED.match(text)
    if not found or not (is_heading or "\t" in found[0]):
        return None
    label = found[1]
    if label.startswith("("):
        return Number(label, "typed in brackets", 0)
    return Number(label, "typed", label.rstrip(".").count("."))


def _holds(outer: Paragraph, inner: Paragraph) -> bool:
    if outer.number and inner.number and outer.number.series == inner.number.series:
        return outer.number.depth < inner.number.depth
    if inner.level is not None:
        return outer.level is not None and outer.level < inner.level
    if outer.level is not None:
        return True
    return outer.indent < inner.indent if inner.number else 0 < outer.indent <= inner.indent
