"""A questionnaire's questions, and where their answers belong."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ..corpus.formats.container import OLE, ZIP, open_compound, reading
from ..errors import InputError, Unreadable, trying_to
from ..text.decoding import decode, guess_notice
from ..text.safe import one_line
from .delimited import Delimited, split_rows
from .grid import Grid, letter
from .labels import asks
from .layout import Ambiguous, Layout, NoQuestions, find_layout
from .notices import describe, notices_on
from .rows import Rows, sort_rows
from .workbook import MAX_CELLS, TOO_MANY_CELLS, Workbook

MAX_BYTES = 20_000_000
MAX_QUESTIONS = 2_000
FORMULA = "(a formula)"  # the answer of a cell whose formula shows nothing


@dataclass(frozen=True)
class Question:
    row: str  # its id as written, else its row number; no two are the same
    text: str
    section: str
    options: list[str]  # of the answer cell's drop-down, or the names of the columns to tick
    answer: str  # what is there already; such a row is not asked, and is never overwritten
    at: int = 0  # its row, counted from 0


@dataclass(frozen=True)
class Questionnaire:
    questions: list[Question]
    found: str
    notices: list[str]
    layout: Layout = field(repr=False, compare=False)
    headers: list[int] = field(repr=False, compare=False)  # the header's row, and its repeats
    source: Workbook | Delimited = field(repr=False, compare=False)  # as it was when it was read


def read_questionnaire(
    file: Path, sheet: str | None = None, question_column: str | None = None, answer_column: str | None = None
) -> Questionnaire:
    with trying_to(f"read {file}"), file.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    try:
        with reading("workbook"):
            source, grids, notices = _open(data, file)
        layout, rows, others = _choose(source, grids, sheet, question_column, answer_column)
        if len(rows.questions) > MAX_QUESTIONS:
            raise Unreadable(f"it has {len(rows.questions):,} questions, over the limit of {MAX_QUESTIONS:,}")
        with reading("workbook"):
            questions = [_question(source, layout, *each) for each in rows.questions]
    except Unreadable as error:
        raise Unreadable(error.reason, str(file)) from None
    if isinstance(source, Delimited):
        _refuse_split_questions(source, layout, questions)
    waiting = {each.at: each.options for each in questions if not each.answer}
    notices += [*others, *notices_on(layout, rows, waiting)]
    found = describe(layout, len(questions), waiting)
    return Questionnaire(questions, found, notices, layout, rows.headers, source)


def _open(data: bytes, file: Path) -> tuple[Workbook | Delimited, list[Grid], list[str]]:
    """The bytes tell the kind, whatever the file is named."""
    if len(data) > MAX_BYTES:
        raise Unreadable(f"it is over the limit of {MAX_BYTES // 10**6} MB for a questionnaire")
    if data.startswith(ZIP + b"\x03\x04"):
        book = Workbook(data)
        if not book.tabs:
            raise Unreadable("it is not a workbook; only XLSX and CSV files can be filled")
        return book, [book.grid(tab) for tab in book.tabs if not tab.is_hidden], []
    if data.startswith(OLE):
        open_compound(data)  # It says if the file has a password.
    if data.startswith((OLE, b"%PDF", b"{\\rtf")) or re.match(
        rb"\W*<(\?xml|!doctype|html|table)", data[:50], re.I
    ):
        raise Unreadable("only XLSX and CSV files can be filled; save it as XLSX")
    if not data.strip():
        raise Unreadable("it is empty")
    text, encoding, guess = decode(data)
    table = split_rows(text, encoding)
    if sum(map(len, table.rows)) > MAX_CELLS:
        raise Unreadable(TOO_MANY_CELLS)
    cells = {
        row: {at: text for at, text in enumerate(texts) if text.strip()}
        for row, texts in enumerate(table.rows)
    }
    grid = Grid(cells={row: texts for row, texts in cells.items() if texts})
    return table, [grid], list(filter(None, [guess_notice({file.name: guess})]))


def _choose(
    source: Workbook | Delimited, grids: list[Grid], sheet: str | None, *columns: str | None
) -> tuple[Layout, Rows, list[str]]:
    """The one sheet that is most like a form, and a notice of the others that have questions."""
    named = None
    if sheet and isinstance(source, Workbook):
        if not (tab := source.tab(sheet)):
            names = ", ".join(f'"{one_line(each.name)}"' for each in source.tabs)
            raise InputError(f'--sheet "{one_line(sheet)}" names no sheet. The sheets are {names}.')
        with reading("workbook"):
            named = source.grid(tab)
    elif sheet:
        raise InputError("A CSV file has no sheets. Leave out --sheet.")
    tries = [_Try.on(grid, *columns) for grid in ([named] if named else grids)]
    best = max((each.rank for each in tries), default=())
    found = [each for each in tries if each.rank == best]
    if not best and len(tries) != 1:
        errors = [each.error for each in tries if each.error and any(columns)]
        raise (
            max(errors, key=lambda error: len(str(error)))
            if errors
            else InputError(
                "No visible sheet has questions. Name the place with --sheet and --question-column."
            )
        )
    if len(found) > 1:
        raise InputError(f"Several sheets have questions: {', '.join(map(str, found))}. Choose with --sheet.")
    chosen = found[0]
    if not (chosen.layout and chosen.rows):
        raise InputError(
            f'Sheet "{one_line(chosen.grid.name)}": ' * bool(chosen.grid.name) + str(chosen.error)
        )
    others = [_Try.on(grid, None, None) for grid in grids if grid is not chosen.grid]
    listed = ", ".join(str(each) for each in others if any(each.rank[:1]) or any(each.rank[2:3]))
    notices = [
        f"These sheets have questions too, and are not filled: {listed}. Choose one with --sheet."
    ] * bool(listed)
    if (
        isinstance(source, Workbook)
        and not named
        and (hidden := [tab.name for tab in source.tabs if tab.is_hidden])
    ):
        notices.append(f"Hidden sheets were not searched for questions: {one_line(', '.join(hidden))}.")
    return chosen.layout, chosen.rows, notices


@dataclass
class _Try:
    """One sheet, read as a form."""

    grid: Grid
    rank: tuple[bool, ...] = ()  # it asks; it has open questions; it has an answer column; it has a header
    layout: Layout | None = None
    rows: Rows | None = None
    error: InputError | None = None

    @classmethod
    def on(cls, grid: Grid, *columns: str | None) -> "_Try":
        try:
            layout = find_layout(grid, *columns)
        except Ambiguous as error:
            return cls(grid, (error.is_sure, True, error.is_sure, error.is_sure), error=error)
        except NoQuestions as error:
            return cls(grid, error=error)
        rows = sort_rows(layout)
        if not (places := [each.at for each in rows.questions]):
            return cls(
                grid, error=InputError("No questions were found. Name their column with --question-column.")
            )
        has_header = layout.header is not None
        has_answers = has_header and layout.answer < grid.width
        is_titled = layout.question in layout.with_role("question", *["statement"] * has_answers)
        is_asking = (
            is_titled or sum(asks(grid.text(row, layout.question)) for row in places) > len(places) / 3
        )
        is_open = any(not _answer(layout, row) for row in places)
        return cls(grid, (is_asking, is_open, has_answers, has_header), layout, rows)

    def __str__(self) -> str:
        return f'"{one_line(self.grid.name)}"' + (f" ({len(self.rows.questions):,})" if self.rows else "")


def _answer(layout: Layout, row: int) -> str:
    grid = layout.grid
    ticked = [name for name, column in layout.ticks.items() if grid.text(row, column)]
    is_formula = any((row, column) in grid.formulas for column in (layout.answer, *layout.ticks.values()))
    return ", ".join(ticked) or grid.text(row, layout.answer).strip() or FORMULA * is_formula


def _question(source: Workbook | Delimited, layout: Layout, at: int, name: str, section: str) -> Question:
    options = list(layout.ticks)
    if isinstance(source, Workbook) and not options:
        options = source.options(layout.grid, at, layout.answer)
    return Question(
        name, layout.grid.text(at, layout.question).strip(), section, options, _answer(layout, at), at
    )


def _refuse_split_questions(table: Delimited, layout: Layout, questions: list[Question]) -> None:
    """A separator in a question that is not in quotes cuts it, and its end would pass for the answer."""
    width = len(table.rows[layout.header]) if layout.header is not None else None
    for each in questions:
        row = table.rows[each.at]
        rest = row[layout.question + 1 :]
        is_cut = (
            rest and rest[0][:1] == " " and not asks(each.text) and any(text.endswith("?") for text in rest)
        )
        if is_cut or (
            width and len(row) > width and rest[:1] != [""] and not asks(each.text) and rest[0][0] == " "
        ):
            raise InputError(
                f'Row {each.at + 1} seems to be cut at a "{table.separator}" after column '
                f"{letter(layout.question)}. Put the question in quotation marks."
            )
