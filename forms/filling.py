"""A copy of a questionnaire, with the answers and their evidence."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, replace

import xlsxwriter

from ..corpus.formats.container import parts_of
from ..errors import InputError
from ..text.safe import csv_cell, plain
from .copying import Copy
from .delimited import Delimited
from .editing import SheetEditor
from .grid import Entry, Grid, Place
from .header import ANSWER, DETAIL, EVIDENCE
from .looks import Looks
from .questionnaire import Question, Questionnaire
from .workbook import COLUMNS, Workbook

SUFFIXES = (".xlsx", ".csv")
LONGEST = 32_767  # UTF-16 units in a cell of Excel
TICK = "X"
_CUT = " … (cut)"
_WIDTHS = {ANSWER: 50, DETAIL: 50, "Support": 22, "Quote": 60, "Source": 34}


@dataclass(frozen=True)
class Filled:
    answer: str  # one of the question's options, if it has any; nothing leaves the cell for a person
    detail: str  # the sentence behind a short answer
    support: str
    quote: str
    source: str
    doubt: bool


def filled_copy(questionnaire: Questionnaire, answers: Mapping[str, Filled], suffix: str) -> bytes:
    """`answers` are keyed by `Question.row`. One for a row that has an answer already is passed over."""
    source, layout = questionnaire.source, questionnaire.layout
    entries, added = _entries(questionnaire, answers)
    if _checked(questionnaire, suffix) == ".csv":
        return _csv(questionnaire, entries)
    book = source if isinstance(source, Workbook) else _workbook(source, questionnaire.headers)
    widths = {column: _WIDTHS[name] for name, column in added.items()}
    copy = Copy(book, layout.grid)
    rows = [each.at for each in questionnaire.questions]
    SheetEditor(copy.sheet, Looks(copy.styles), layout).write(rows, entries, widths)
    return copy.saved()


def losses(questionnaire: Questionnaire, suffix: str) -> list[str]:
    """What a copy in that format would lack or change."""
    source, to_csv = questionnaire.source, _checked(questionnaire, suffix) == ".csv"
    if isinstance(source, Workbook) and to_csv:
        return _lost_in_csv(source, questionnaire.layout.grid)
    if isinstance(source, Workbook):
        changes = {
            "The copy has no macros.": parts_of(source.links, "vbaProject"),
            "The digital signature is not valid for the copy.": parts_of(source.package.links(), "origin"),
        }
    elif to_csv:
        is_narrow = not source.encoding.startswith(("utf", "ascii", "gb18030"))
        changes = {f"The copy is in UTF-8 if an answer has letters that {source.encoding} lacks.": is_narrow}
    else:
        texts = [text for row in source.rows for text in row]
        changes = {
            "Formulas in the CSV file become text.": any(text.startswith("=") for text in texts),
            f"Cells are cut to Excel's {LONGEST:,} characters.": any(
                _fitted(text).endswith(_CUT) for text in texts
            ),
        }
    return [change for change, applies in changes.items() if applies]


def _lost_in_csv(book: Workbook, grid: Grid) -> list[str]:
    others = [f'"{plain(tab.name)}"' for tab in book.tabs if tab.name != grid.name]
    links = book.package.links(book.part_of(grid))
    parts = {
        f"the other sheet{'s' * (len(others) > 1)} ({', '.join(others)})": others,
        "formulas (their values stay)": grid.formulas,
        "merged cells": grid.merged,
        "drop-downs": grid.drop_downs,
        "pictures and charts": parts_of(links, "drawing"),
        "notes on cells": parts_of(links, "comments"),
        "macros": parts_of(book.links, "vbaProject"),
        "all formatting": True,
    }
    lost = [f"A CSV copy loses {', '.join(what for what, there in parts.items() if there)}."]
    return lost if grid.visible == grid.cells else [*lost, "A CSV copy shows the hidden rows and columns."]


def _checked(questionnaire: Questionnaire, suffix: str) -> str:
    if suffix.lower() not in SUFFIXES:
        raise InputError(f'A filled copy is saved as .xlsx or .csv, not as "{suffix}".')
    if questionnaire.layout.grid.width + len(_WIDTHS) > COLUMNS:
        raise InputError("The sheet has no room for more columns.")
    return suffix.lower()


def _entries(
    questionnaire: Questionnaire, answers: Mapping[str, Filled]
) -> tuple[dict[Place, Entry], dict[str, int]]:
    """What to write where, and the columns that are new."""
    layout, grid = questionnaire.layout, questionnaire.layout.grid
    filled = [
        (each, _obeying(each, answers[each.row]))
        for each in questionnaire.questions
        if each.row in answers and not each.answer
    ]
    in_form = {
        each.at for each, _ in filled if layout.comment is not None and grid.is_free(each.at, layout.comment)
    }
    needs_detail = any(one.detail and each.at not in in_form for each, one in filled)
    is_new = layout.answer >= grid.width
    names = [name for name in (*[DETAIL] * needs_detail, *EVIDENCE) if name not in layout.ours]
    added = {name: at for at, name in enumerate([ANSWER] * is_new + names, grid.width)}
    columns = layout.ours | added
    entries = {
        (row, at): Entry(name, "heading") for row in questionnaire.headers for name, at in added.items()
    }
    for question, one in filled:
        row = question.at
        ours: dict[str, str] = dict(zip(EVIDENCE, (one.support, one.quote, one.source), strict=True))
        if DETAIL in columns:
            ours[DETAIL] = "" if row in in_form else one.detail
        for name, text in ours.items():
            entries[row, columns[name]] = Entry(text, "doubt" if one.doubt and name == "Support" else "plain")
        if one.detail and row in in_form and layout.comment is not None:
            entries[row, layout.comment] = Entry(one.detail)
        if one.answer and layout.ticks:
            entries[row, layout.ticks[one.answer]] = Entry(TICK)
        elif one.answer or is_new:
            entries[row, layout.answer] = Entry(
                one.answer, "plain" if is_new else "form", bool(question.options)
            )
    return {place: each._replace(text=_fitted(each.text)) for place, each in entries.items()}, added


def _obeying(question: Question, filled: Filled) -> Filled:
    """An answer that the drop-down lacks is kept beside it, and the cell is left for a person."""
    if not (filled.answer and question.options) or filled.answer in question.options:
        return filled
    if same := [each for each in question.options if each.casefold() == filled.answer.strip().casefold()]:
        return replace(filled, answer=same[0])
    support = f"{filled.support}; no option fits: for a person"
    return replace(filled, answer="", detail=filled.detail or filled.answer, support=support, doubt=True)


def _fitted(text: str) -> str:
    units = plain(text).replace("\ufffe", "").replace("\uffff", "").encode("utf-16-le")
    if len(units) <= 2 * (LONGEST - 1):  # A CSV cell may gain an apostrophe.
        return units.decode("utf-16-le")
    return units[: 2 * (LONGEST - 1 - len(_CUT))].decode("utf-16-le", "ignore") + _CUT


def _csv(questionnaire: Questionnaire, entries: dict[Place, Entry]) -> bytes:
    table, grid = questionnaire.source, questionnaire.layout.grid
    if isinstance(table, Workbook):  # What was text in the workbook must not become a formula.
        rows = (
            [csv_cell(grid.text(row, at)) for at in range(grid.width)] for row in range(max(grid.cells) + 1)
        )
        table = Delimited(list(rows))
    width = max([grid.width, *(column + 1 for _, column in entries)])
    rows = [row + [""] * (width - len(row)) if row else row for row in table.rows]
    for (row, column), entry in entries.items():
        rows[row][column] = csv_cell(entry.text)
    return table.encode(rows)


def _workbook(table: Delimited, headers: list[int]) -> Workbook:
    """Every cell is text, so that "1.10" and "007" stay as they are."""
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("Questionnaire"), book.add_format({"bold": True})
        for row, texts in enumerate(table.rows):
            for column, text in enumerate(texts):
                if text:
                    sheet.write_string(row, column, _fitted(text), bold if row in headers else None)
        if headers and headers[0] < 5:
            sheet.freeze_panes(headers[0] + 1, 0)
    return Workbook(out.getvalue())
