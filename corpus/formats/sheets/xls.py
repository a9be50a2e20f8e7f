"""The sheets of an XLS file, from Excel 2003 or earlier."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd
from xlrd.biffh import XLRDError

from ....errors import Unreadable
from ..container import ENCRYPTED, OLE, open_compound
from ..flow import Paragraph, Run, bare, comment, tidy, written
from ..number_formats import BUILT_IN, shown, shown_text
from ..symbols import in_font
from .sheet import Sheet


def sheets(data: bytes) -> Iterator[Sheet]:
    if data.startswith(OLE):
        open_compound(data)
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
    except XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable(ENCRYPTED) from None
        raise
    for number in range(book.nsheets):
        yield _sheet(book, book.sheet_by_index(number))
        book.unload_sheet(number)


def _sheet(book: Any, source: Any) -> Sheet:
    sheet = Sheet(tidy(source.name), bool(source.visibility))
    sheet.hidden_rows = {row for row, look in source.rowinfo_map.items() if look.hidden}
    sheet.hidden_columns = {column for column, look in source.colinfo_map.items() if look.hidden}
    sheet.merged = [
        (range(top, bottom), range(left, right)) for top, bottom, left, right in source.merged_cells
    ]
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.value != "":
                sheet.put(row, column, _text(book, cell, source.rich_text_runlist_map.get((row, column), [])))
    for (row, column), each in source.cell_note_map.items():
        mark, note = comment("", [Paragraph(tidy(each.text))])
        sheet.annotate(row, column, mark.text, note)
    return sheet


def _text(book: Any, cell: Any, changes: list[tuple[int, int]]) -> str:
    """`changes` are the places in the text at which another font begins."""
    style = book.xf_list[cell.xf_index]
    stored = book.format_map.get(style.format_key)
    # A currency's format is stored even under a built-in number, since it depends on the country.
    is_own = stored and stored.format_str and style.format_key not in (14, 22)
    code = stored.format_str if is_own else BUILT_IN.get(style.format_key, "General")
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        text = "TRUE" if cell.value else "FALSE"
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        text = xlrd.error_text_from_code.get(cell.value, "#N/A")
    else:
        text = cell.value if cell.ctype == xlrd.XL_CELL_TEXT else shown(cell.value, code, bool(book.datemode))
    runs = []
    for (start, number), (stop, _) in pairwise([(0, style.font_index), *changes, (len(text), 0)]):
        font = book.font_list[number]
        shift = {1: 1, 2: -1}.get(font.escapement, 0)
        runs.append(Run(in_font(bare(text[start:stop]), font.name), shift, bool(font.struck_out)))
    return tidy(shown_text(written(runs), code)) if cell.ctype == xlrd.XL_CELL_TEXT else written(runs)
