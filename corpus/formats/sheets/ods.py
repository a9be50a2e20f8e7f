"""The sheets of an ODS file, which stores each cell's text as it is shown."""

from collections.abc import Iterator

from ....errors import Unreadable
from ..container import Element, Package, name_of
from ..flow import UNKNOWN, in_one_line
from ..layout import Layout
from ..limits import MAX_CELLS, TOO_MANY_CELLS
from ..opendocument.styles import attribute, count
from ..opendocument.text import Text, rows_of
from .sheet import Sheet

_WIDEST = 16_384
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def sheets(package: Package, layout: Layout) -> Iterator[Sheet]:
    text = Text(package, layout)
    size = 0
    for table in text.content.iterfind("{*}body/{*}spreadsheet/{*}table"):
        is_hidden = text.styles.of(table, "table").get("display") == "false"
        sheet = Sheet(
            attribute(table, "name"), is_hidden, size=size
        )  # Repeats count against one limit for all.
        styles: list[str] = []  # of each column's cells
        for column in table.iter("{*}table-column"):
            span = range(len(styles), min(len(styles) + count(column, "number-columns-repeated"), _WIDEST))
            sheet.hidden_columns.update(span if _is_hidden(column) else ())
            styles += [attribute(column, "default-cell-style-name")] * len(span)
        number = 0
        for row in rows_of(table):
            numbers = range(number, number := number + count(row, "number-rows-repeated"))
            _fill(sheet, text, row, numbers, styles)
            if numbers.start in sheet.cells and _is_hidden(row):
                sheet.hidden_rows.update(numbers)
        sheet.drawn = text.items(table.iterfind(".//{*}text-box")) + text.items(
            table.iterfind(".//{*}custom-shape")
        )
        size = sheet.size
        yield sheet


def _fill(sheet: Sheet, text: Text, row: Element, numbers: range, styles: list[str]) -> None:
    stop = 0
    for cell in row:
        columns = range(stop, stop := stop + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
        if name_of(cell) != "table-cell":
            continue
        style = cell.get(f"{_TABLE}style-name") or "".join(styles[columns.start : columns.start + 1])
        paragraphs = cell.findall("{*}p")
        shown = in_one_line(text.items(paragraphs, look=text.styles.named("table-cell", style)))
        if not paragraphs or shown.startswith("###"):  # Some programs store the value alone.
            stored = (
                attribute(cell, f"{kind}value") for kind in ("", "date-", "time-", "boolean-", "string-")
            )
            shown = next(filter(None, stored), shown)
            if (
                not shown
                and attribute(cell, "formula")
                and not attribute(cell, "value-type")
                and not paragraphs
            ):
                shown = UNKNOWN
        if shown:
            if sheet.size + len(numbers) * len(columns) > MAX_CELLS:
                raise Unreadable(TOO_MANY_CELLS)
            for number in numbers:
                for column in columns:
                    sheet.put(number, column, shown)
            down, across = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
            if down * across > 1:
                sheet.merged.append(
                    (range(numbers.start, numbers.start + down), range(columns.start, columns.start + across))
                )
        for annotation in cell.iterfind("{*}annotation"):
            mark, note = text.comment(annotation)
            sheet.annotate(numbers.start, columns.start, mark.text, note)


def _is_hidden(element: Element) -> bool:
    return attribute(element, "visibility") in ("collapse", "filter")
