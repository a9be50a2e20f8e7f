"""A table as a CSV file that Excel opens rightly."""

import csv
import io

from ...answer.result import Result
from ...corpus.own_output import SIGNATURE
from ...state import Money
from ...text.safe import csv_cell, one_line
from . import sheet_text, summary
from .answers import view_of
from .values import digits
from .view import Cell, Row, View


def render_csv(result: Result) -> bytes:
    view = view_of(result)
    left = summary.left(view)
    # An amount stays a number that can be summed, so its currency gets the next column.
    priced = [
        any(isinstance(row.cells[at].value, Money) for row in view.rows) for at in range(len(view.columns))
    ]
    header = list(view.keys)
    for column, has_currency in zip(view.columns, priced, strict=True):
        header += [view.title(column), *[view.terms.currency.format(column=column.name)] * has_currency]
    lines = [[*map(one_line, header), view.words.sources, sheet_text.notes_header(view, SIGNATURE)]]
    for row in view.rows:
        line = list(row.keys)
        for cell, has_currency in zip(row.cells, priced, strict=True):
            line += [
                _value(cell),
                *[cell.value.currency if isinstance(cell.value, Money) else ""] * has_currency,
            ]
        lines.append([*line, _sources(view, row), " | ".join(sheet_text.row_notes(view, row, left))])
    stream = io.StringIO()
    csv.writer(stream).writerows(map(csv_cell, line) for line in lines)
    return stream.getvalue().encode("utf-8-sig")  # Without the mark, Excel takes it for a legacy encoding.


def _value(cell: Cell) -> str:
    value = cell.value.amount if isinstance(cell.value, Money) else cell.value
    return digits(value) if isinstance(value, int | float) and not isinstance(value, bool) else cell.text


def _sources(view: View, row: Row) -> str:
    return " | ".join(
        (one_line(column.name) + view.words.colon) * (len(view.columns) > 1) + cited
        for column, cell in zip(view.columns, row.cells, strict=True)
        for claim in cell.claims
        if (cited := sheet_text.sources(view, claim))
    )
