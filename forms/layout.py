"""Finding a form's header, and what each column is for."""

import re
from dataclasses import dataclass, field
from itertools import islice

from xlsxwriter.utility import xl_cell_to_rowcol

from ..errors import InputError
from ..text.safe import one_line
from .grid import Grid, letter
from .labels import Role, asks, folded, is_id, is_request, is_verdict, is_yes, role_of, word_count

ANSWER, DETAIL = "Answer", "Detail"
EVIDENCE = ("Support", "Quote", "Source")
TOP_ROWS = 60  # not counting blank ones
_SAYS_NOTHING = re.compile(
    r"evidence|attachment|document|link|status|date|priority|risk|responsib|nachweis|preuve"
)


class NoQuestions(InputError):
    """This sheet is not the form."""


class Ambiguous(InputError):
    """This sheet may be the form, but a flag must say how to read it."""

    is_sure = True  # that it has questions


@dataclass
class Layout:
    """Its columns. `answer` lies past the grid's width if the form has none of its own."""

    grid: Grid
    header: int | None = None
    first: int = 0  # the first row that may be a question
    question: int = 0
    answer: int = 0
    id: int | None = None
    section: int | None = None
    comment: int | None = None
    ticks: dict[str, int] = field(default_factory=dict)  # "Yes" and "No" as a column each
    ours: dict[str, int] = field(default_factory=dict)  # what an earlier filling added
    labels: dict[int, str] = field(default_factory=dict)
    rows: list[int] = field(default_factory=list)  # under the header, with text in the question column

    def named(self, column: int) -> str:
        label = one_line(self.labels.get(column, ""), 40)
        return f'{letter(column)} ("{label}")' if label else letter(column)

    def with_role(self, *roles: Role) -> list[int]:
        return [
            at for at, text in self.labels.items() if role_of(text) in roles and at not in self.ours.values()
        ]

    def texts(self, column: int) -> list[str]:
        return [text for row in self.rows if (text := self.grid.text(row, column))]

    def has_list(self, column: int) -> bool:
        return any((found := self.grid.drop_down(row, column)) and found.source for row in self.rows[:100])

    def repeats_header(self, row: int) -> bool:
        keys = [at for at in (self.question, self.answer) if at in self.labels]
        is_label = role_of(self.grid.text(row, self.question)) == "question"
        same = [at for at in keys if folded(self.grid.text(row, at)) == folded(self.labels[at])]
        return (
            bool(same)
            and not asks(self.grid.text(row, self.question))
            and (is_label or not is_verdict(self.labels[same[0]]))
        )


def find_layout(grid: Grid, question_column: str | None, answer_column: str | None) -> Layout:
    layout = Layout(grid, header=_header(grid, [question_column, answer_column]))
    if layout.header is not None:
        layout.first = layout.header + 1
        layout.labels = _labels(grid, layout.header)
        layout.ours = _ours(layout.labels)
    if question_column:
        layout.question = _column(layout, question_column, "--question-column")
    else:
        layout.question = _question_column(layout)
    if layout.header is None and (header := _unknown_header(layout)) is not None:
        layout.header, layout.first, layout.labels = header, header + 1, _labels(grid, header)
    layout.rows = [
        row for row, cells in grid.visible.items() if row >= layout.first and layout.question in cells
    ]
    if not layout.rows:
        raise NoQuestions(f"There are no questions in column {layout.named(layout.question)}.")
    chosen = _column(layout, answer_column, "--answer-column") if answer_column else None
    if chosen == layout.question:
        raise Ambiguous(f"Column {letter(chosen)} has the questions. Name another with --answer-column.")
    if (ticks := _ticks(layout)) and chosen in (None, *ticks.values()):
        layout.ticks, chosen = ticks, min(ticks.values())
    layout.answer = _answer_column(layout) if chosen is None else chosen
    # Some forms repeat their header for each section, and the first one may be shorter than the rest.
    layout.first = min(
        [layout.first, *(row for row in grid.visible if row < layout.first and layout.repeats_header(row))]
    )
    _find_the_rest(layout)
    return layout


def _header(grid: Grid, flags: list[str | None]) -> int | None:
    """The row that names most parts of a form."""
    wanted = {folded(flag) for flag in flags if flag and not re.fullmatch("[A-Za-z]{1,2}", flag)}
    best, most, asked = None, 0, 0
    for row, cells in islice(grid.visible.items(), TOP_ROWS):
        texts = list(cells.values())
        roles = {role_of(text) for text in texts if not is_verdict(text)} - {""}
        named = len(wanted.intersection(map(folded, texts)))
        if (
            any(is_request(text) and word_count(text) > 4 and not role_of(text) for text in texts)
            and len(roles) < 2
            and not named
        ):
            asked += 1
            continue
        # One known word proves little: "Incident response" is a section, and "Security questions" a title.
        is_plain = any(word_count(text) <= 2 and role_of(text) == "question" for text in texts) or (
            len(texts) > 1
            and any(
                word_count(text) == 1 and role_of(text) in ("answer", "yes_no", "statement") for text in texts
            )
        )
        is_plain |= len(texts) == 1 and word_count(texts[0]) == 1 and roles == {"statement"}
        is_header = bool(roles & {"question", "statement", "answer", "yes_no"}) and (
            len(roles) > 1 or (is_plain and not asked)
        )
        is_header &= not (is_id(texts[0]) and re.match(r"\W*\d", texts[0]) and not role_of(texts[0]))
        score = 100 * named + is_header * (
            10 * len(roles) + 25 * ("question" in roles and len(texts) > 1) + min(len(texts), 9)
        )
        # Below the first questions, only a header with an answer column is better than one above them.
        if score > most and (named or not asked or (best is None and roles & {"answer", "yes_no"})):
            best, most = row, score
    return best


def _labels(grid: Grid, row: int) -> dict[int, str]:
    """A label that is merged down from the row above counts too."""
    above = {area.columns.start: area.rows.start for area in grid.merged if row in area.rows[1:]}
    labels = {at: text for at, top in above.items() if (text := grid.text(top, at))} | grid.visible[row]
    return dict(sorted(labels.items()))


def _ours(labels: dict[int, str]) -> dict[str, int]:
    for start in labels:
        if tuple(labels.get(at) for at in range(start, start + 3)) == EVIDENCE:
            beside = {DETAIL: at for at in (start - 1, start + 3) if labels.get(at) == DETAIL}
            return {name: at for at, name in enumerate(EVIDENCE, start)} | beside
    return {}


def _column(layout: Layout, wanted: str, flag: str) -> int:
    """By its header, else by its letter, else by a part of its header."""
    labels = {at: folded(label) for at, label in layout.labels.items()}
    found = [at for at, label in labels.items() if label == folded(wanted)]
    if not found and re.fullmatch(r"[A-Za-z]{1,3}", wanted.strip()):
        at = xl_cell_to_rowcol(f"{wanted.strip().upper()}1")[1]
        found = [at] if at <= layout.grid.width else []
    found = found or [at for at, label in labels.items() if len(wanted) > 2 and folded(wanted) in label]
    if len(found) > 1:
        raise Ambiguous(
            f'{flag} "{one_line(wanted)}" fits columns {_either(layout, found)}. Give its letter.'
        )
    if not found:
        known = ", ".join(map(layout.named, list(labels)[:12] or range(min(layout.grid.width, 12))))
        raise NoQuestions(f'{flag} "{one_line(wanted)}" names no column. The columns are {known}.')
    return found[0]


def _question_column(layout: Layout) -> int:
    below: dict[int, list[str]] = {}
    for row, cells in layout.grid.visible.items():
        for at, text in cells.items() if row >= layout.first else ():
            if word_count(text) > 1 and not is_id(text) or asks(text):
                below.setdefault(at, []).append(text)
    for at in [*layout.ours.values(), *layout.with_role("answer", "yes_no")]:
        below.pop(at, None)
    aside = layout.with_role("other", "comment", "section", "id")
    requests = {at: sum(map(is_request, texts)) for at, texts in below.items() if at not in aside}
    sentences = {at: sum(word_count(text) > 3 for text in below[at]) for at in requests}
    titled = {at: len(below[at]) for at in layout.with_role("question") if at in below}
    stated = {at: sum(map(word_count, below[at])) for at in layout.with_role("statement") if at in below}
    requests = {at: count for at, count in requests.items() if count >= len(below[at]) / 4}
    for counts in (titled, requests, stated, sentences):
        most = max(counts.values(), default=0)
        found = [at for at, count in sorted(counts.items()) if count > most / 2]
        if len(found) == 1:
            return found[0]
        if found:
            error = Ambiguous(
                f"The questions may be in column {_either(layout, found)}. Choose with --question-column."
            )
            error.is_sure = counts is not sentences
            raise error
    raise NoQuestions("No questions were found. Name their column with --question-column.")


def _unknown_header(layout: Layout) -> int | None:
    """In words that we do not know, it is the widest row of short labels above the first sentence."""
    best = None
    for row, cells in islice(layout.grid.visible.items(), TOP_ROWS):
        text = cells.get(layout.question, "")
        if text and (is_request(text) or (word_count(text) > 3 and len(cells) > 1)):
            break
        is_labels = all(
            word_count(each) <= 5 and not re.match(r"\d|\S*\d\S*$", each) for each in cells.values()
        )
        if text and is_labels and len(cells) > (1 if best is None else len(layout.grid.visible[best])):
            best = row
    return best


def _ticks(layout: Layout) -> dict[str, int]:
    """They stand in the header, or in a row of their own before the first question."""
    for row in range(layout.first - 1, layout.rows[0]) if layout.header is not None else ():
        cells = layout.grid.visible.get(row, {})
        ticks = {text.strip(): at for at, text in cells.items() if at > layout.question and is_verdict(text)}
        if len(ticks) > 1 and any(map(is_yes, ticks)):
            return ticks
    return {}


def _answer_column(layout: Layout) -> int:
    grid = layout.grid
    titled = layout.with_role("answer", "yes_no")
    short = [at for at in titled if layout.has_list(at) or at in layout.with_role("yes_no")]
    free = [at for at in range(layout.question + 1, min(grid.width, 200)) if _is_spare(layout, at)]
    unknown = [at for at in free if at in layout.labels and len(layout.texts(at)) < len(layout.rows)]
    found = (short if len(titled) == 2 and len(short) == 1 else titled) or [
        at for at in free if layout.has_list(at)
    ]
    if len(found) == 1:
        return found[0]
    if not found and not layout.labels:
        beside = grid.merge_at(layout.rows[-1], layout.question)
        beside = beside.columns.stop if beside else layout.question + 1
        if all(map(is_verdict, layout.texts(beside))):
            return beside
        found = [beside]
    if not found and len(unknown) == 1 and not layout.with_role("question", "statement"):
        return unknown[0]
    if found := found or unknown:
        raise Ambiguous(
            f"The answers may belong in column {_either(layout, found)}. "
            f"Choose with --answer-column; {letter(grid.width)} would be a new column."
        )
    return grid.width


def _is_spare(layout: Layout, column: int) -> bool:
    """Nothing says that the column is for anything but answers."""
    label = layout.labels.get(column, "")
    is_taken = column in layout.ours.values() or column in layout.grid.hidden_columns
    return not (is_taken or role_of(label) or _SAYS_NOTHING.search(folded(label)))


def _find_the_rest(layout: Layout) -> None:
    """The columns of ids, sections and comments."""

    def distinct(column: int) -> int:
        return len(set(layout.texts(column)))

    taken = {layout.question, layout.answer, *layout.ticks.values(), *layout.grid.hidden_columns}
    left = [at for at in range(layout.question) if at not in taken]
    half = len(layout.rows) / 2
    ids = [at for at in layout.with_role("id") if at not in taken and (at in left or distinct(at) > half)]
    ids += [at for at in left if sum(map(is_id, set(layout.texts(at)))) > half]
    layout.id = max(
        (at for at in ids if distinct(at)), key=lambda at: (at in left, distinct(at)), default=None
    )
    sections = [at for at in layout.with_role("section") if at not in taken and distinct(at)]
    sections += [
        at
        for at in left
        if at not in ids and not role_of(layout.labels.get(at, "")) and 0 < distinct(at) < len(layout.rows)
        if all(word_count(text) <= 8 and not is_id(text) for text in layout.texts(at))
    ]
    layout.section = next(iter(sections), None)
    comments = [
        at for at in layout.with_role("comment", "answer") if at not in taken and at > layout.question
    ]
    is_short = (
        bool(layout.ticks) or layout.has_list(layout.answer) or layout.answer in layout.with_role("yes_no")
    )
    comments = [
        at for at in comments if not layout.has_list(at) and (is_short or at in layout.with_role("comment"))
    ]
    layout.comment = min(comments, key=lambda at: (at < layout.answer, at), default=None)


def _either(layout: Layout, columns: list[int]) -> str:
    return " or ".join(map(layout.named, columns[:6]))
