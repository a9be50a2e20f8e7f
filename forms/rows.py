"""Telling a form's questions from its section headings and its notes."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .labels import asks, is_id, is_request, role_of, word_count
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
    grid, found, headings = layout.grid, Rows(), _Headings(layout)
    shapes = (
        {_shape(text) for text in layout.texts(layout.id) if is_id(text)} if layout.id is not None else ()
    )
    section = category = ""
    end = _another_table(layout)
    for row in sorted(grid.cells):
        text = grid.text(row, layout.question)
        name = grid.text(*grid.anchor(row, layout.id)).strip() if layout.id is not None else ""
        left = [each for at, each in grid.visible.get(row, {}).items() if at <= layout.question]
        title = " ".join(" ".join(left).split())
        reason = ""
        if row in grid.hidden_rows:
            reason = "hidden" if text else ""
        elif end is not None and row >= end:
            reason = "in a second table with other columns" if row in grid.visible else ""
        elif row == layout.header or (row >= layout.first and layout.repeats_header(row)):
            found.headers.append(row)
            if len(left) == 1 and text != layout.labels.get(layout.question):
                section, category = title, ""
        elif row < layout.first and not (text and _shape(name) in shapes):
            reason = "above the header" if any(each.rstrip().endswith(("?", "？")) for each in left) else ""
        elif not text and any(map(asks, left)):
            reason = "outside the question column"
        elif not text or headings.has(row):
            if word_count(title) > _LONGEST_HEADING and not any(map(is_id, left)):
                reason = "taken for notes" if text else ""
            elif text or not all(map(is_id, left)):
                section, category = title, ""
                reason = "taken for section headings" if text and not headings.is_certain(row) else ""
        elif grid.anchor(row, layout.answer) != (row, layout.answer):
            reason = "without an answer cell of their own"
        else:
            if layout.section is not None:
                category = " ".join(grid.text(*grid.anchor(row, layout.section)).split()) or category
            found.questions.append(Asked(row, name, category or section))
        if reason:
            found.passed_over.setdefault(reason, []).append(row)
    found.questions = _told_apart(found.questions)
    return found


def _another_table(layout: Layout) -> int | None:
    """The row of a later header, which has the questions in another column."""
    if layout.question not in layout.with_role("question", "statement"):
        return None
    label = layout.labels[layout.question]
    for row, cells in layout.grid.visible.items():
        if (
            row > (layout.header or 0)
            and label in cells.values()
            and cells.get(layout.question) != label
            and any(role_of(text) == "answer" for text in cells.values())
        ):
            return row
    return None


def _shape(name: str) -> str:
    """What "GNRL-01" and "DOCU-12" have in common."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", name.strip()))


class _Headings:
    """Text in the question column that is no question. In doubt it is one, as a lost question is worse."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._grid = layout, layout.grid
        self._texts = {row: layout.grid.text(row, layout.question).strip() for row in layout.rows}
        self._ids = {row: layout.grid.text(row, layout.id).strip() for row in layout.rows}
        self._next = dict(pairwise(layout.rows))
        self._before = {after: row for row, after in self._next.items()}
        self._sentences = {row for row, text in self._texts.items() if _is_sentence(text)}
        half = len(layout.rows) / 2
        self._mostly_ids = sum(map(bool, self._ids.values())) >= half
        self._mostly_requests = sum(map(is_request, self._texts.values())) > half
        self._mostly_sentences = len(self._sentences) > half
        bold = {row for row in layout.rows if (row, layout.question) in layout.grid.bold}
        self._bold = bold if len(bold) <= half else set()

    def is_certain(self, row: int) -> bool:
        is_marked = self._is_banner(row) or row in self._bold or bool(_SECTION.match(self._texts[row]))
        return is_marked and row not in self._sentences and not self._ids[row]

    def has(self, row: int) -> bool:
        text, own = self._texts.get(row, ""), self._ids.get(row, "")
        if not text or asks(text):
            return False
        if self._is_banner(row):
            return True
        if is_request(text) or self._grid.text(row, self._layout.answer):
            return False
        if row in self._sentences:
            is_odd = self._mostly_requests or row in self._bold or bool(_SECTION.match(text))
            return self._mostly_ids and not own and is_odd
        if row in self._bold or _SECTION.match(text):
            return True
        if self._mostly_ids:  # "2" and "2.0" stand over "2.1"
            first_below = rf"{re.escape(own.removesuffix('.0').rstrip('.'))}([.-]0*1|\.?a)\.?"
            return not own or bool(re.fullmatch(first_below, self._ids.get(self._next.get(row, -1), "")))
        if self._bold or self._grid.text(row, self._layout.section) or not self._mostly_sentences:
            return False
        # A few words alone between sentences head them. Several such rows are fields, such as "Company name".
        after_sentence = row not in self._before or self._before[row] in self._sentences
        return text.isupper() or (after_sentence and self._next.get(row) in self._sentences)

    def _is_banner(self, row: int) -> bool:
        area = self._grid.merge_at(row, self._layout.question)
        return bool(area and self._layout.answer in area.columns)


def _is_sentence(text: str) -> bool:
    return is_request(text) or word_count(text) > 6 or text.endswith((".", "。", ":", "："))


def _told_apart(questions: list[Asked]) -> list[Asked]:
    """An id that stands twice becomes "4.1 (row 12)". A row number that is also an id becomes "row 12"."""
    counts = Counter(each.id for each in questions)
    taken = {name for name, count in counts.items() if count == 1}

    def name(each: Asked) -> str:
        if each.id and counts[each.id] == 1:
            return each.id
        made = f"{each.id} (row {each.at + 1})" if each.id else str(each.at + 1)
        while made in taken:
            made = f"row {made}"
        return made

    return [each._replace(id=name(each)) for each in questions]
