"""Telling a form's questions from its section headings and its notes."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from .labels import asks, is_id, is_request, word_count
from .layout import Layout

_LONGEST_HEADING = 10  # words
_SECTION = re.compile(
    r"(section|part|chapter|abschnitt|teil|partie|sección|parte) (\d+|[a-z]|[ivx]+)\b", re.I
)


class Asked(NamedTuple):
    at: int
    id: str
    section: str


@dataclass
class Rows:
    questions: list[Asked] = field(default_factory=list)
    headers: list[int] = field(default_factory=list)
    passed_over: dict[str, list[int]] = field(default_factory=dict)  # by the reason


def sort_rows(layout: Layout) -> Rows:
    grid, found = layout.grid, Rows()
    headings = _Headings(layout)
    section = category = ""
    for row in sorted(grid.cells):
        cells, text = grid.visible.get(row, {}), grid.text(row, layout.question)
        written = grid.text(*grid.anchor(row, layout.id)).strip() if layout.id is not None else ""
        left = [each for at, each in cells.items() if at <= layout.question]
        title = " ".join(" ".join(left).split())
        reason = ""
        if row == layout.header or (cells and row >= layout.first and layout.repeats_header(row)):
            found.headers.append(row)
            section = title if not text and len(left) == 1 else section
        elif row < layout.first:
            reason = "above the header" if text and (asks(text) or is_id(written)) else ""
        elif row in grid.hidden_rows:
            reason = "hidden" if text else ""
        elif not text or headings.has(row):
            if any(map(asks, left)) and not text:
                reason = "outside the question column"
            elif word_count(title) > _LONGEST_HEADING and not any(map(is_id, left)):
                reason = "taken for notes" if text else ""
            elif not all(map(is_id, left)) or text:
                section, category = title, ""
                reason = "taken for section headings" if text and not headings.is_certain(row) else ""
        elif grid.anchor(row, layout.answer) != (row, layout.answer):
            reason = "without an answer cell of their own"
        else:
            if layout.section is not None:
                category = " ".join(grid.text(*grid.anchor(row, layout.section)).split()) or category
            found.questions.append(Asked(row, written, category or section))
        if reason:
            found.passed_over.setdefault(reason, []).append(row)
    found.questions = _told_apart(found.questions)
    return found


class _Headings:
    """Text in the question column that is no question. When in doubt it is one, as a lost question is worse."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._grid = layout, layout.grid
        self._texts = {row: layout.grid.text(row, layout.question).strip() for row in layout.rows}
        self._ids = {row: layout.grid.text(row, layout.id).strip() for row in layout.rows}
        self._next = dict(zip(layout.rows, layout.rows[1:], strict=False))
        self._before = {after: row for row, after in self._next.items()}
        half = len(layout.rows) / 2
        self._mostly_ids = sum(map(bool, self._ids.values())) > half
        self._mostly_requests = sum(map(is_request, self._texts.values())) > half
        self._mostly_sentences = sum(map(self._is_sentence, layout.rows)) > half
        bold = {row for row in layout.rows if (row, layout.question) in layout.grid.bold}
        self._bold = bold if len(bold) <= half else set()

    def is_certain(self, row: int) -> bool:
        return self._is_banner(row) or row in self._bold or bool(_SECTION.match(self._texts[row]))

    def has(self, row: int) -> bool:
        text = self._texts.get(row, "")
        if not text or asks(text):
            return False
        if self._is_banner(row):
            return True
        if is_request(text) or self._grid.text(row, self._layout.answer):
            return False
        own, following = self._ids[row], self._ids.get(self._next.get(row, -1), "")
        if self._is_sentence(row) and not _SECTION.match(text):
            return self._mostly_ids and not own and (self._mostly_requests or row in self._bold)
        if self.is_certain(row):
            return True
        if self._mostly_ids:  # "2" stands over "2.1"
            return not own or bool(
                re.match(rf"{re.escape(own.removesuffix('.0').rstrip('.'))}([.-]0*1|\.?a)$", following)
            )
        if self._bold or self._grid.text(row, self._layout.section) or not self._mostly_sentences:
            return False
        # A few words alone between sentences head them. Several such rows are fields, such as "Company name".
        return text.isupper() or (
            self._is_sentence(self._next.get(row))
            and (row not in self._before or self._is_sentence(self._before[row]))
        )

    def _is_banner(self, row: int) -> bool:
        area = self._grid.merge_at(row, self._layout.question)
        return bool(area and self._layout.answer in area.columns)

    def _is_sentence(self, row: int | None) -> bool:
        text = "" if row is None else self._texts[row]
        return is_request(text) or word_count(text) > 6 or text.endswith((".", "。", ":", "："))


def _told_apart(questions: list[Asked]) -> list[Asked]:
    """An id that stands twice becomes "4.1 (row 12)". A row number that is also an id becomes "row 12"."""
    counts = Counter(each.id for each in questions)

    def name(each: Asked) -> str:
        number = str(each.at + 1)
        if not each.id:
            return f"row {number}" if number in counts else number
        return each.id if counts[each.id] == 1 else f"{each.id} (row {number})"

    return [each._replace(id=name(each)) for each in questions]
