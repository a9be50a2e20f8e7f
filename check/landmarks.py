"""Citations by page, clause, heading, cells or slide, for files whose line numbers nobody can see."""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

import regex

from ..corpus.blocks import Block
from ..corpus.document import Document
from ..corpus.formats.structure import ATTACHMENT, Position
from ..report.citing import CLAUSE, short_title
from ..state import Passage

Kind = Literal["page", "leaf", "slide", "clause", "title", "cells"]  # a leaf is counted from a PDF's first
_PAGES = r"\d{1,6}(?:[-–]\d{1,6})?"
_FORMS: dict[Kind, str] = {
    "leaf": r"(?:p\. |第 )[^()\n]{1,40}? \(PDF (?:p\. |第 )(?<value>\d{1,6})(?: 页)?\)",
    "page": rf"(?:pp?\.\s?|pages? )(?<value>{_PAGES})(?!\w)|第 ?(?<value>{_PAGES}) ?页",
    "slide": r"(?:slide|diapositive|幻灯片) (?<value>\d{1,6})(?!\w)",
    "title": r"§ ?“(?<value>[^“”\n]+)”",
    "clause": rf"§ ?(?<value>{CLAUSE})",
    "cells": r"(?<value>(?:[\w\\]+|'(?:[^'\n]|'')+')!(?:[A-Z]+\d+(?::[A-Z]+\d+)?|(?=[\s,;；)）]|$)))",
}
_PATTERNS: dict[Kind, regex.Pattern[str]] = {kind: regex.compile(form) for kind, form in _FORMS.items()}
_WITHIN = regex.compile(rf"§ ?“(?<within>{ATTACHMENT}[^“”\n]+)” ")
_ONE = rf"(?<landmark>(?:{_WITHIN.pattern})?(?:{'|'.join(_FORMS.values())}))(?: \(OCR\))?"
LANDMARKS = rf"{_ONE}(?:, {_ONE})*"


@dataclass(frozen=True)
class Landmark:
    written: str
    kind: Kind
    value: str
    within: str = ""  # the title of an e-mail's attachment

    @classmethod
    def read(cls, written: str) -> "Landmark":
        within = _WITHIN.match(written)
        for kind, pattern in _PATTERNS.items():
            if found := pattern.fullmatch(written, within.end() if within else 0):
                return cls(written, kind, found["value"], within["within"] if within else "")
        return cls(written, "title", written)

    def passages(self, document: Document, read_on: bool) -> list[Passage]:
        """All that it may name, as a heading or a clause's number can recur.

        We name a passage by where it starts. `read_on` takes in the rest of one that starts there.
        """
        lines = set()
        positions = document.positions(Block(1, len(document.lines)))
        for position, following in zip(
            positions, [*positions[1:], Position(len(document.lines))], strict=False
        ):
            if self._is_at(position):
                lines.update(range(position.line + 1, following.line + 1))
        if self.kind == "title":
            every = range(1, len(document.lines) + 1)
            lines.update(n for n in every if _is_under(self.value, document, n))
        if not lines and self.kind in ("clause", "title") and self.value.count("–") == 1:
            tops, ends = (
                replace(self, kind="clause", value=each).passages(document, read_on=False)
                for each in self.value.split("–")
            )
            for top in tops:  # a range of clauses
                end = next((each.end for each in ends if each.end >= top.start), 0)
                lines.update(range(top.start, end + 1))
        if self.within:
            lines = {n for n in lines if _is_under(self.within, document, n)}
        if read_on and self.kind in ("clause", "title"):
            for block in document.blocks:
                if held := lines.intersection(range(block.start, block.end + 1)):
                    lines.update(range(min(held), block.end + 1))
        runs = [list(run) for _, run in groupby(enumerate(sorted(lines)), lambda each: each[1] - each[0])]
        return [document.passage(run[0][1], run[-1][1]) for run in runs]

    def _is_at(self, position: Position) -> bool:
        match self.kind:
            case "leaf":
                return position.page == int(self.value)
            case "page":  # Others may mean the printed number or the PDF's own.
                ends = [int(number) for number in re.findall(r"\d+", self.value)]
                numbers = [str(position.page), position.page_label or ""]
                return any(each.isdecimal() and ends[0] <= int(each) <= ends[-1] for each in numbers)
            case "slide":
                return position.slide == int(self.value)
            case "cells":
                sheet, _, cells = self.value.rpartition("!")
                sheet = sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet
                wanted, own = _rows(cells), _rows(position.cells or "")
                inside = not wanted or bool(own and own[0] <= wanted[-1] and wanted[0] <= own[-1])
                return inside and " ".join((position.sheet or "").split()) == sheet
            case _:
                return bool(
                    re.match(rf"{re.escape(self.value)}(?:$|[.(])", short_title(position.clause or ""))
                )


def _is_under(title: str, document: Document, line: int) -> bool:
    return title in map(short_title, document.heading(Block(line, line)).split(" > "))


def _rows(cells: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", cells)]
