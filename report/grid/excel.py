"""Writing typed cells with XlsxWriter, within Excel's limits."""

import contextlib
import re
from datetime import date
from math import ceil, isfinite
from typing import Any

from rich.cells import cell_len

from ...state import Money
from ...text.safe import one_line, plain
from .values import GROUPED_FROM, digits
from .view import Cell

LONGEST_TEXT = 32_767  # in UTF-16 units
LONGEST_TIP = 255
MOST_LINKS = 65_530  # in one sheet
EXACT_BELOW = 10**15  # Excel keeps 15 digits.
LINE_HEIGHT = 15
_DAY = re.compile(r"(19|[2-9]\d)\d\d-\d\d-\d\d")  # Excel has no day before 1900.
_CURRENCY = re.compile(r'[^"\\;\n]{0,12}')  # what a number format can hold
_NOT_XML = dict.fromkeys([0xFFFE, 0xFFFF])
Style = dict[str, Any]
EVERY_CELL: Style = {"valign": "top", "text_wrap": True, "border": 1, "border_color": "#D0D4DA"}


class Sheet:
    def __init__(self, book: Any, name: str, widths: list[int]) -> None:
        self.book, self.sheet, self.widths = book, book.add_worksheet(name), widths
        self.links = 0
        self.formats: dict[tuple, Any] = {}
        self.lines: dict[int, int] = {}  # how many each row needs
        for at, width in enumerate(widths):
            self.sheet.set_column(at, at, width)

    def format(self, style: Style) -> Any:
        if (key := tuple(style.items())) not in self.formats:
            self.formats[key] = self.book.add_format(EVERY_CELL | style)
        return self.formats[key]

    def text(self, row: int, column: int, text: str, **style: Any) -> None:
        if not (text := fitted(text)):
            self.sheet.write_blank(row, column, None, self.format(style))
            return
        if text[0] in "=+-@'":  # so that it is still text after an edit
            style["quote_prefix"] = True
        self.sheet.write_string(row, column, text, self.format(style))
        self.lines[row] = max(self.lines.get(row, 1), self.lines_for(column, text))

    def lines_for(self, column: int, text: str) -> int:
        """Wrapping at spaces wastes about a tenth of each line."""
        room, widths = self.widths[column] - 2, map(width_of, text.split("\n"))
        return sum(ceil(1.1 * width / room) if width > room else 1 for width in widths)

    def link(self, row: int, column: int, text: str, target: str, tip: str) -> None:
        """Before the cell is written. LibreOffice cannot wrap a link, so a text that must wrap gets none."""
        if self.links < MOST_LINKS and self.lines_for(column, text) == 1:
            self.links += 1
            self.sheet.write_url(row, column, f"internal:{target}", tip=fitted(one_line(tip), LONGEST_TIP))

    def value(self, row: int, column: int, cell: Cell, is_date: bool, **style: Any) -> None:
        """As a number or a date if Excel can hold it exactly, and otherwise in words."""
        value = cell.value
        number = value.amount if isinstance(value, Money) else value
        if isinstance(number, int | float) and not isinstance(number, bool):
            shape = _number_format(number, value.currency if isinstance(value, Money) else None)
            if shape:
                self.sheet.write_number(row, column, number, self.format(style | {"num_format": shape}))
                return
        if is_date and isinstance(value, str) and _DAY.fullmatch(value):
            with contextlib.suppress(ValueError):
                day = date.fromisoformat(value)
                self.sheet.write_datetime(row, column, day, self.format(style | {"num_format": "yyyy-mm-dd"}))
                return
        self.text(row, column, cell.text, **style)

    def finish(self, most_lines: int) -> None:
        """Excel would give a row with one long quote the whole screen, so the heights are set here."""
        for row, lines in self.lines.items():
            if lines > 1:
                self.sheet.set_row(row, LINE_HEIGHT * min(lines, most_lines))
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1 + sum(self.widths) // 260, 0)


def fitted(text: str, limit: int = LONGEST_TEXT) -> str:
    text = plain(text).translate(_NOT_XML)
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would write this as markup.
        text += " "
    if 2 * len(text) <= limit or len(units := text.encode("utf-16-le")) <= 2 * limit:
        return text
    return units[: 2 * (limit - 1)].decode("utf-16-le", errors="ignore") + "…"


def width_of(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def _number_format(number: float, currency: str | None) -> str | None:
    if not isfinite(number) or abs(number) >= EXACT_BELOW or not _CURRENCY.fullmatch(currency or ""):
        return None
    decimals = len(digits(number).partition(".")[2])
    if currency is None and abs(number) < GROUPED_FROM:
        return "General"
    shape = "#,##0" + (
        "." + "0" * min(max(decimals, 2 if currency is not None else 1), 15) if decimals else ""
    )
    if not (currency := fitted(currency or "")):
        return shape
    return f'{shape}" {currency}"' if currency[-1].isalpha() else f'"{currency}"{shape}'
