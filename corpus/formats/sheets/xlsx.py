"""The sheets of an XLSX file."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from ....errors import Unreadable
from ..container import RELATED, Element, Package, name_of, parts_of
from ..drawings import text_of
from ..flow import UNKNOWN, Paragraph, Run, bare, comment, tidy, written
from ..layout import Layout
from ..number_formats import BUILT_IN, shown, shown_text
from ..symbols import in_font
from .sheet import Sheet

_S = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_ON = ("1", "true")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_WIDEST = 16_384


class _Font(NamedTuple):
    name: str = ""
    shift: int = 0
    struck: bool = False


_Text = list[tuple[str, _Font | None]]  # A piece with no font of its own has the cell's.


def sheets(package: Package, layout: Layout) -> Iterator[Sheet]:
    main = package.main_part()
    if main.endswith(".bin"):
        raise Unreadable("it is a binary workbook; save it as XLSX")
    workbook = _Workbook(package, main, layout)
    for entry in workbook.root.iterfind(f"{_S}sheets/{_S}sheet"):
        sheet = Sheet(tidy(entry.get("name", "")), entry.get("state", "visible") != "visible")
        if link := workbook.links.get(entry.get(f"{RELATED}id")):
            workbook.fill(sheet, link.part)
            yield sheet
        else:
            layout.miss(f"the missing sheet {sheet.name}")


class _Workbook:
    def __init__(self, package: Package, main: str, layout: Layout) -> None:
        self._package, self._layout = package, layout
        self.root, self.links = package.xml(main), package.links(main)
        self._from_1904 = any(each.get("date1904") in _ON for each in self.root.iter(f"{_S}workbookPr"))
        strings = parts_of(self.links, "sharedStrings")
        self._strings = [_pieces(each) for part in strings for each in package.stream(part, f"{_S}si")]
        self._styles: dict[str, tuple[str, _Font]] = {}
        for root in map(package.xml, parts_of(self.links, "styles")):
            own = root.iterfind(f"{_S}numFmts/*")
            codes = BUILT_IN | {int(each.get("numFmtId")): each.get("formatCode", "") for each in own}
            fonts = dict(enumerate(map(_font, root.iterfind(f"{_S}fonts/{_S}font"))))
            for number, style in enumerate(root.iterfind(f"{_S}cellXfs/{_S}xf")):
                code = codes.get(int(style.get("numFmtId", 0)), "General")
                self._styles[str(number)] = code, fonts.get(int(style.get("fontId", 0)), _Font())
        self._shown = cache(self._value)

    def fill(self, sheet: Sheet, part: str) -> None:
        row = -1
        for element in self._package.stream(part, f"{_S}row", f"{_S}col", f"{_S}mergeCell", f"{_S}oleObject"):
            is_hidden = element.get("hidden") in _ON
            match name_of(element):
                case "row":
                    row = int(element.get("r", row + 2)) - 1
                    sheet.hidden_rows.update([row] * is_hidden)
                    self._fill_row(sheet, row, element)
                case "col" if is_hidden:
                    sheet.hidden_columns.update(
                        range(max(int(element.get("min")), 1) - 1, min(int(element.get("max")), _WIDEST))
                    )
                case "mergeCell":
                    corners = element.get("ref").split(":")
                    (top, left), (bottom, right) = _place(corners[0]), _place(corners[-1])
                    sheet.merged.append((range(top, bottom + 1), range(left, right + 1)))
                case "oleObject":
                    self._layout.miss(f"an embedded object on the sheet {sheet.name}")
        links = self._package.links(part)
        for root in map(self._package.xml, parts_of(links, "comments")):
            for each in root.iter(f"{_S}comment"):
                mark, note = comment("", [Paragraph(_written(_pieces(each[0]), _Font()))])
                sheet.annotate(*_place(each.get("ref")), mark.text, note)
        for root in map(self._package.xml, parts_of(links, "drawing")):
            sheet.drawn += [paragraph for body in root.iter("{*}txBody") for paragraph in text_of(body)]

    def _fill_row(self, sheet: Sheet, row: int, element: Element) -> None:
        column = -1
        for cell in element.iterchildren(f"{_S}c"):
            column = _column(name.rstrip("0123456789$")) if (name := cell.get("r")) else column + 1
            kind, style = cell.get("t", "n"), cell.get("s", "0")
            parts = {child.tag: child for child in cell}
            stored = parts[f"{_S}v"].text if f"{_S}v" in parts else None
            if f"{_S}is" in parts:
                sheet.put(row, column, self._text(_pieces(parts[f"{_S}is"]), style))
            elif stored:
                sheet.put(row, column, self._shown(stored, kind, style))
            elif f"{_S}f" in parts and (kind != "str" or f"{_S}v" not in parts):
                self._layout.miss(
                    f"formulas with no saved result on the sheet {sheet.name} (open it, and save it again)"
                )
                sheet.put(row, column, UNKNOWN)

    def _value(self, stored: str, kind: str, style: str) -> str:
        if kind == "s":
            return self._text(self._strings[int(stored)], style)
        if kind == "d" and "-" in stored:  # Strict files write a date out.
            epoch = datetime(1904, 1, 1) if self._from_1904 else datetime(1899, 12, 30)
            if self._styles.get(style, ("General",))[0] != "General":
                kind, stored = (
                    "n",
                    str((datetime.fromisoformat(stored).replace(tzinfo=None) - epoch) / timedelta(1)),
                )
        if kind == "b":
            stored = "TRUE" if stored in _ON else "FALSE"
        elif kind == "n" and stored.strip():
            code, font = self._styles.get(style, ("General", _Font()))
            return written([Run(shown(float(stored), code, self._from_1904), 0, font.struck)])
        return self._text([(stored, None)], style)

    def _text(self, pieces: _Text, style: str) -> str:
        code, font = self._styles.get(style, ("General", _Font()))
        return tidy(shown_text(text, code)) if (text := _written(pieces, font)) else ""


def _pieces(string: Element) -> _Text:
    """The phonetic guide that Japanese text carries is not shown, and is left out."""
    pieces: _Text = []
    for child in string:
        if child.tag == f"{_S}t":
            pieces.append((child.text or "", None))
        elif child.tag == f"{_S}r":
            pieces.append((child.findtext(f"{_S}t", ""), next(map(_font, child.iterfind(f"{_S}rPr")), None)))
    return pieces


def _written(pieces: _Text, usual: _Font) -> str:
    runs = []
    for text, own in pieces:
        font = own or usual
        text = bare(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text))
        runs.append(Run(in_font(text, font.name), font.shift, font.struck))
    return written(runs)


def _font(element: Element) -> _Font:
    look = {name_of(child): child.get("val", "1") for child in element}
    shift = {"superscript": 1, "subscript": -1}.get(look.get("vertAlign", ""), 0)
    return _Font(look.get("name") or look.get("rFont", ""), shift, look.get("strike") in _ON)


def _place(name: str) -> tuple[int, int]:
    letters = name.rstrip("0123456789")
    return int(name[len(letters) :] or 1) - 1, _column(letters)


def _column(letters: str) -> int:
    number = 0
    for letter in letters.strip("$").upper()[:3]:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
