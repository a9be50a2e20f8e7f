"""Finding what each column of a form is for: by its header if we know the words, else by what it holds."""

import re

from ..errors import InputError
from ..text.safe import one_line
from .grid import Grid, letter
from .header import known_header, unknown_header
from .labels import asks, folded, is_id, is_request, is_verdict, is_yes, role_of, word_count
from .layout import Layout

NONE_FOUND = "No questions were found. Name their column with --question-column."
_NOT_FOR_ANSWERS = re.compile(
    "evidence|attachment|document|link|date|priority|risk|responsib|nachweis|preuve"
)


class NoQuestions(InputError):
    """This sheet is not the form."""


class Ambiguous(InputError):
    """This sheet may be the form, but a flag must say how to read it."""


def find_layout(grid: Grid, question_column: str | None, answer_column: str | None) -> Layout:
    layout = Layout(grid)
    layout.set_header(known_header(grid, [question_column, answer_column]))
    if question_column:
        layout.question = _flagged(layout, question_column, "--question-column")
    else:
        layout.question = _question_column(layout)
    if layout.header is None:
        layout.set_header(unknown_header(grid, layout.question))
    layout.rows = [
        row for row, cells in grid.visible.items() if row >= layout.first and layout.question in cells
    ]
    if not layout.rows:
        raise NoQuestions(f"There are no questions in column {layout.named(layout.question)}.")
    chosen = _flagged(layout, answer_column, "--answer-column") if answer_column else None
    if chosen in (layout.question, *layout.ours.values()):
        raise Ambiguous(
            f"Column {layout.named(chosen)} cannot take the answers. Name another with --answer-column."
        )
    if (ticks := _ticks(layout)) and chosen in (None, *ticks.values()):
        layout.ticks, chosen = ticks, min(ticks.values())
    layout.answer = _answer_column(layout) if chosen is None else chosen
    above = (row for row in grid.visible if row < layout.first and layout.repeats_header(row))
    layout.first = min(
        above, default=layout.first
    )  # The first section's header may be shorter than the rest.
    _find_ids_and_sections(layout)
    layout.comment = _comment_column(layout)
    return layout


def _flagged(layout: Layout, wanted: str, flag: str) -> int:
    """By its header, else by its letter, else by a part of its header."""
    labels = {at: folded(label) for at, label in layout.labels.items()}
    found = [at for at, label in labels.items() if label == folded(wanted)]
    if not found and (at := layout.grid.lettered(wanted)) is not None:
        found = [at]
    found = found or [at for at, label in labels.items() if len(wanted) > 2 and folded(wanted) in label]
    if len(found) > 1:
        raise Ambiguous(f'{flag} "{one_line(wanted)}" fits column {_either(layout, found)}. Give its letter.')
    if not found:
        known = ", ".join(map(layout.named, list(labels)[:12] or range(min(layout.grid.width, 12))))
        raise NoQuestions(f'{flag} "{one_line(wanted)}" names no column. The columns are {known or "empty"}.')
    return found[0]


def _question_column(layout: Layout) -> int:
    below: dict[int, list[str]] = {}
    for row, cells in layout.grid.visible.items():
        for at, text in cells.items() if row >= layout.first else ():
            below.setdefault(at, []).append(text)
    aside = layout.with_role("answer", "yes_no", "other", "comment", "section", "id")
    # A header such as "Topic / question" misleads, but question marks all the way down do not.
    marked = {
        at: len(below[at]) for at in aside if at in below and sum(map(asks, below[at])) > len(below[at]) / 2
    }
    below = {
        at: texts
        for at, texts in below.items()
        if at not in (*aside, *layout.ours.values()) and sum(map(is_id, texts)) <= len(texts) / 2
    }
    requests = {
        at: count for at, texts in below.items() if (count := sum(map(is_request, texts))) >= len(texts) / 4
    }
    found = [at for at in layout.with_role("question") if at in below]
    if len(found) == 1 and found[0] not in requests:  # It may hold only the questions' titles.
        found += [at for at, count in requests.items() if count > len(below[found[0]]) / 2]
    stated = {at: sum(map(word_count, below[at])) for at in layout.with_role("statement") if at in below}
    sentences = {at: sum(word_count(text) > 3 for text in texts) for at, texts in below.items()}
    for counts in (requests, stated, marked, sentences):
        found = found or [at for at, count in counts.items() if count > max(counts.values()) / 2]
    if not found:
        raise NoQuestions(NONE_FOUND)
    if len(found) > 1:
        raise Ambiguous(
            f"The questions may be in column {_either(layout, found)}. Choose with --question-column."
        )
    return found[0]


def _ticks(layout: Layout) -> dict[str, int]:
    """Their names stand in the header, or in a row of their own before the first question."""
    for row in range(layout.header, layout.rows[0]) if layout.header is not None else ():
        cells = layout.grid.visible.get(row, {})
        ticks = {text.strip(): at for at, text in cells.items() if at > layout.question and is_verdict(text)}
        if len(ticks) > 1 and any(map(is_yes, ticks)):
            return ticks
    return {}


def _answer_column(layout: Layout) -> int:
    grid = layout.grid
    is_known = bool(layout.with_role("question", "statement"))
    titled = layout.with_role("answer", "yes_no")
    found = [at for at in titled if at > layout.question or (is_known and at != layout.question)]
    short = [at for at in found if _is_short(layout, at)]
    if len(found) == 2 and len(short) == 1:  # The other one explains it.
        return short[0]
    spare = [at for at in range(layout.question + 1, min(grid.width, 200)) if _is_spare(layout, at)]
    if len(found := found or [at for at in spare if layout.has_list(at)]) == 1:
        return found[0]
    if not found and not layout.labels:
        merged = grid.merge_at(layout.rows[-1], layout.question)
        found = [beside := merged.columns.stop if merged else layout.question + 1]
        if all(map(is_verdict, layout.texts(beside))):
            return beside
    if not found:
        # Under a header whose words we know, an unknown one may be anything: "Owner" as well as "Your input".
        least = len(layout.rows) / 2 if is_known else 1
        found = [
            at
            for at in spare
            if at in layout.labels and sum(grid.is_free(row, at) for row in layout.rows) >= least
        ]
        if len(found) == 1 and not is_known:
            return found[0]
    if found:
        raise Ambiguous(
            f"The answers may belong in column {_either(layout, found)}. "
            f"Choose with --answer-column; {letter(grid.width)} would be a new column."
        )
    return grid.width


def _is_short(layout: Layout, column: int) -> bool:
    return layout.has_list(column) or column in (*layout.with_role("yes_no"), *layout.ticks.values())


def _is_spare(layout: Layout, column: int) -> bool:
    """Nothing says that the column is for anything but answers."""
    label = layout.labels.get(column, "")
    is_taken = column in layout.ours.values() or column in layout.grid.hidden_columns
    return not (is_taken or role_of(label) or _NOT_FOR_ANSWERS.search(folded(label)))


def _find_ids_and_sections(layout: Layout) -> None:
    taken = {layout.question, layout.answer, *layout.ticks.values(), *layout.grid.hidden_columns}
    left = [at for at in range(layout.question) if at not in taken]
    titled = [at for at in layout.with_role("id", "section") if at not in taken]
    values = {at: found for at in (*left, *titled) if (found := set(layout.texts(at)))}
    half = len(layout.rows) / 2
    # To the right of the questions, "Reference" is more often a standard's clause than an id.
    ids = [
        at
        for at in layout.with_role("id")
        if at in values and (at in left or len(values[at]) == len(layout.rows))
    ]
    ids += [at for at in left if sum(map(is_id, values.get(at, ()))) > half]
    layout.id = max(ids, key=lambda at: (at in left, len(values[at])), default=None)
    sections = [at for at in layout.with_role("section") if at in values and at not in ids]
    sections += [
        at
        for at in left
        if at in values and at not in ids and not role_of(layout.labels.get(at, ""))
        if all(word_count(text) <= 8 and not is_id(text) and not asks(text) for text in values[at])
    ]
    layout.section = next(iter(sections), None)


def _comment_column(layout: Layout) -> int | None:
    titled = layout.with_role("comment", "answer" if _is_short(layout, layout.answer) else "comment")
    taken = {layout.answer, *layout.ticks.values(), *layout.grid.hidden_columns}
    found = [at for at in titled if at > layout.question and at not in taken and not layout.has_list(at)]
    return min(found, key=lambda at: (at < layout.answer, at), default=None)


def _either(layout: Layout, columns: list[int]) -> str:
    return " or ".join(map(layout.named, sorted(columns)[:6]))
