"""A table as a workbook: the grid, the evidence that its cells lead to, and a summary."""

import io
from dataclasses import replace
from typing import Any

import xlsxwriter

from ...answer.result import CitedClaim, Result
from ...corpus.own_output import SIGNATURE
from ...state import Passage
from ...text.safe import one_line
from .. import wording
from . import sheet_text, summary
from .answers import view_of
from .approval import described
from .excel import Sheet, Style, fitted, width_of
from .view import Cell, View

LONGEST_VALUE = 60  # beside its claim, which says all of it
EVIDENCE_WIDTHS = [28, 18, 20, 50, 12, 22, 70, 30]
HEADER: Style = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#33415C"}
STYLES: dict[str, Style] = {
    "failed": {"font_color": "#9C0006", "bg_color": "#FFC7CE"},
    "unread": {"font_color": "#404040", "bg_color": "#D9D9D9", "italic": True},
    "conflicting": {"font_color": "#5B2477", "bg_color": "#E9D5F5"},
    "partial": {"font_color": "#7A3E00", "bg_color": "#FCDDBC"},
    "inferred": {"font_color": "#6B4E00", "bg_color": "#FFF2BF"},
    "unreviewed": {"bg_color": "#DDEBF7"},
    "corrected": {"font_color": "#1F3F85", "bg_color": "#DFE5FA"},
    "accepted": {"font_color": "#17552F", "bg_color": "#E0F1E4"},
    "not_found": {"font_color": "#6B7280", "italic": True},
    "waiting": {"font_color": "#6B7280", "bg_color": "#F2F2F2", "italic": True},
    "kept": {"font_color": "#6B7280"},
}


def render_workbook(result: Result) -> bytes:
    view, stream = view_of(result), io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"title": fitted(one_line(result.question, 200)), "comments": SIGNATURE})
        _grid(book, view)
        _evidence(book, view)
        _summary(book, view)
    return stream.getvalue()


def _grid(book: Any, view: View) -> None:
    left, first = summary.left(view), len(view.keys)
    header = [*view.keys, *map(view.title, view.columns), sheet_text.notes_header(view)]
    notes = ["\n".join(sheet_text.row_notes(view, row, left)) for row in view.rows]
    texts = [
        [*row.keys, *(cell.text for cell in row.cells), note]
        for row, note in zip(view.rows, notes, strict=True)
    ]
    grid = Sheet(
        book, view.terms.table, [_width(name, [row[at] for row in texts]) for at, name in enumerate(header)]
    )
    _head(grid, header, len(view.rows))
    target = 2  # the row of the evidence sheet, which lists the claims in this same order
    for down, (row, note) in enumerate(zip(view.rows, notes, strict=True), 1):
        if row.keys and any(cell.is_read for cell in row.cells):
            grid.link(down, 0, row.keys[0], f"'{view.words.evidence}'!A{target}", view.words.evidence)
        for across, key in enumerate(row.keys):
            grid.text(down, across, key, bold=bool(row.about.matches))
        for across, (column, cell) in enumerate(zip(view.columns, row.cells, strict=True), first):
            if cell.is_read:
                grid.link(down, across, cell.text, f"'{view.words.evidence}'!A{target}", cell.claims[0].text)
            target += len(cell.claims)
            # Words in a column of numbers or dates line up with them.
            right = column.type in ("number", "money", "date") and not view.quotes_only
            grid.value(
                down, across, cell, column.type == "date", **_style(cell), align="right" if right else "left"
            )
            if cell.is_read and (doubt := sheet_text.cell_note(view, cell)):
                comment = "\n".join(
                    [doubt, *(claim.text for claim in cell.claims if claim.text not in doubt)]
                )
                grid.sheet.write_comment(
                    down, across, fitted(comment, 1000), {"x_scale": 2.5, "y_scale": 1.5}
                )
        grid.text(down, len(header) - 1, note)
    grid.finish(most_lines=12)


def _evidence(book: Any, view: View) -> None:
    sheet, down = Sheet(book, view.words.evidence, EVIDENCE_WIDTHS), 0
    for row in view.rows:
        for column, cell in zip(view.columns, row.cells, strict=True):
            for claim in cell.claims:
                down += 1
                sheet.text(down, 0, row.about.name)
                sheet.text(down, 1, row.about.question or column.name)
                brief = replace(cell, text=one_line(cell.text, LONGEST_VALUE))
                sheet.value(down, 2, brief, column.type == "date", align="left", **_style(cell))
                _claim(sheet, down, view, claim, cell.is_read)
    for claim in view.prose:
        _claim(sheet, down := down + 1, view, claim, True)
    _head(sheet, list(view.terms.evidence_columns), down)
    sheet.finish(most_lines=10)


def _claim(sheet: Sheet, down: int, view: View, claim: CitedClaim, is_read: bool) -> None:
    words, reasons = view.words, " ".join(wording.reasons(claim, view.words))
    review = words.review[claim.review] if is_read else view.terms.unread
    quotes = [] if claim.rests_on else [*map(_quote, claim.citations), *(call.quote for call in claim.calls)]
    sheet.text(down, 3, "\n".join([claim.text, *([view.left_open(claim)] if claim.missing else [])]))
    is_theirs = claim.person == "corrected"
    sheet.text(down, 4, words.support[claim.support] if claim.support and is_read and not is_theirs else "")
    review += reasons and words.colon + reasons
    if claim.person:
        sheet.text(down, 5, view.whose(claim) + f" ({review})" * (not is_theirs), **STYLES[claim.person])
    else:
        sheet.text(down, 5, review, **STYLES["failed"] if is_read and claim.review == "failed" else {})
    sheet.text(down, 6, "\n".join(quotes))
    sheet.text(down, 7, sheet_text.sources(view, claim))


def _quote(passage: Passage) -> str:
    """The words that back the claim, as a line may be a page long."""
    return " … ".join(passage.highlights) or passage.quote


def _summary(book: Any, view: View) -> None:
    result, words, terms = view.result, view.words, view.terms
    sheet = Sheet(book, terms.summary, [28, 110])
    status = wording.status(result, words)
    lines = [(terms.question, result.question), ("", "".join(status or ""))]
    lines += [(words.answer, "".join(span.text for span in view.said(claim))) for claim in view.prose]
    if result.table:
        lines.append((terms.table, summary.coverage(view)))
        lines += [
            (terms.columns, described(view, column)) for column in view.columns if not view.is_questionnaire
        ]
        lines.append(("", result.table.found))
    lines += [(words.todos_left, name + words.colon + why) for name, why in summary.left(view).items()]
    lines += [(terms.notes, note) for note in [*wording.notes(result, words), view.footer()]]
    lines = [line for line in lines if line[1]]
    for down, (title, text) in enumerate(lines):
        sheet.text(down, 0, "" if down and lines[down - 1][0] == title else title, bold=True)
        sheet.text(down, 1, text)
    for down, (mark, count) in enumerate(summary.mark_counts(view).items(), len(lines) + 1):
        sheet.text(down, 0, summary.tallied(view, count, view.mark_names[mark]), **STYLES[mark])
        sheet.text(down, 1, view.meaning(mark))
    sheet.finish(most_lines=20)


def _head(sheet: Sheet, names: list[str], rows: int) -> None:
    for across, name in enumerate(names):
        sheet.text(0, across, name, **HEADER)
    sheet.sheet.freeze_panes(1, 1)
    sheet.sheet.autofilter(0, 0, rows, len(names) - 1)
    sheet.sheet.repeat_rows(0)
    sheet.sheet.repeat_columns(0)
    sheet.sheet.ignore_errors(
        {"number_stored_as_text": "A1:XFD1048576"}
    )  # Ids and years are text on purpose.


def _style(cell: Cell) -> Style:
    return STYLES[cell.marks[0]] if cell.marks else {}


def _width(name: str, texts: list[str]) -> int:
    """A long name wraps, and leaves room for the filter's button."""
    longest = max((width_of(line) for text in texts for line in text.split("\n")), default=0)
    return max(min(longest + 3, 60 if longest > 120 else 45), min(width_of(name) + 5, 30), 10)
