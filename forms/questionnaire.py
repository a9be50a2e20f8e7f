"""A questionnaire's questions, and where their answers belong."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ..corpus.formats.container import OLE, ZIP, open_compound, reading
from ..errors import InputError, Unreadable, trying_to
from ..text.decoding import decode, guess_notice
from ..text.safe import one_line
from .choosing import choose, other_forms
from .delimited import Delimited, split_rows
from .grid import Grid, letter
from .labels import asks
from .layout import Layout
from .notices import describe, notices_on
from .rows import Asked
from .workbook import MAX_CELLS, NOT_A_FORM, ROWS, TOO_MANY_CELLS, Workbook

MAX_BYTES = 20_000_000
MAX_QUESTIONS = 2_000
MAX_CSV_ROWS = 20_000  # with text
_OTHER_KIND = re.compile(rb"%PDF|\{\\rtf|\W{0,9}<(\?xml|!doctype|html|table)", re.IGNORECASE)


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
        candidates = [_named(source, sheet)] if sheet else grids
        layout, rows = choose(candidates, question_column, answer_column)
        if len(rows.questions) > MAX_QUESTIONS:
            raise Unreadable(f"it has {len(rows.questions):,} questions, over the limit of {MAX_QUESTIONS:,}")
        with reading("workbook"):
            questions = [_question(source, layout, each) for each in rows.questions]
    except Unreadable as error:
        raise Unreadable(error.reason, str(file)) from None
    if isinstance(source, Delimited):
        _refuse_cut_questions(source, layout, questions)
    elif not sheet and (hidden := [f'"{one_line(tab.name)}"' for tab in source.tabs if tab.is_hidden]):
        notices.append(f"Hidden sheets were not searched for questions: {', '.join(hidden)}.")
    if others := other_forms([grid for grid in grids if grid is not layout.grid]):
        notices.insert(
            0, f"Not filled, though they may have questions (choose with --sheet): {', '.join(others)}."
        )
    waiting = {each.at: each.options for each in questions if not each.answer}
    found = describe(layout, len(questions), waiting)
    return Questionnaire(
        questions, found, notices + notices_on(layout, rows, waiting), layout, rows.headers, source
    )


def _open(data: bytes, file: Path) -> tuple[Workbook | Delimited, list[Grid], list[str]]:
    """The bytes tell the kind, whatever the file is named. The grids are those of the visible sheets."""
    if len(data) > MAX_BYTES:
        raise Unreadable(f"it is over the limit of {MAX_BYTES // 10**6} MB for a questionnaire")
    if data.startswith(ZIP + b"\x03\x04"):
        book = Workbook(data)
        return book, [book.grid(tab) for tab in book.tabs if not tab.is_hidden], []
    if data.startswith(OLE):
        open_compound(data)  # It says if the file has a password.
    if data.startswith(OLE) or _OTHER_KIND.match(data):
        raise Unreadable(NOT_A_FORM)
    if not data.strip():
        raise Unreadable("it is empty")
    text, encoding, guess = decode(data)
    if max(map(text.count, "\r\n")) > ROWS:
        raise Unreadable(f"it has more lines than a sheet's {ROWS:,}")
    table = split_rows(text, encoding)
    if (count := sum(map(any, table.rows))) > MAX_CSV_ROWS:
        raise Unreadable(f"it has {count:,} rows, and the limit is {MAX_QUESTIONS:,} questions")
    if sum(len(texts) - texts.count("") for texts in table.rows) > MAX_CELLS:
        raise Unreadable(TOO_MANY_CELLS)
    rows = ({at: text for at, text in enumerate(texts) if text.strip()} for texts in table.rows)
    grid = Grid(cells={row: texts for row, texts in enumerate(rows) if texts})
    return table, [grid], [guess_notice({file.name: guess})] if guess else []


def _named(source: Workbook | Delimited, sheet: str) -> Grid:
    if isinstance(source, Delimited):
        raise InputError("A CSV file has no sheets. Leave out --sheet.")
    if not (tab := source.tab(sheet)):
        names = ", ".join(f'"{one_line(each.name)}"' for each in source.tabs)
        raise InputError(f'--sheet "{one_line(sheet)}" names no sheet. The sheets are {names}.')
    with reading("workbook"):
        return source.grid(tab)


def _question(source: Workbook | Delimited, layout: Layout, asked: Asked) -> Question:
    options = list(layout.ticks)
    if isinstance(source, Workbook) and not options:
        options = source.options(layout.grid, asked.at, layout.answer)
    text = layout.grid.text(asked.at, layout.question).strip()
    return Question(asked.id, text, asked.section, options, layout.answer_in(asked.at), asked.at)


def _refuse_cut_questions(table: Delimited, layout: Layout, questions: list[Question]) -> None:
    """A separator in a question that is not in quotes cuts it, and its end would pass for the answer."""
    for each in questions:
        row = table.rows[each.at]
        rest = row[layout.question + 1 :]
        is_long = layout.header is not None and len(row) > len(table.rows[layout.header])
        goes_on = bool(rest and re.match(r" \S", rest[0])) and not asks(each.text)
        if goes_on and (is_long or any(text.endswith("?") for text in rest)):
            raise InputError(
                f'Row {each.at + 1} seems to be cut at a "{table.separator}" after column '
                f"{letter(layout.question)}. Put the question in quotation marks."
            )
