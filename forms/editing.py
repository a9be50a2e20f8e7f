"""Writing cells into a workbook. Only one sheet and the styles are rewritten, so every other part stays."""

import io
import math
import re
import zipfile
from copy import deepcopy

import lxml.etree as etree  # pyright: ignore[reportMissingImports]
from rich.cells import cell_len

from ..corpus.formats.container import Element, name_of, parts_of
from .grid import Entry, Place, letter
from .layout import Layout
from .looks import Looks, child
from .workbook import ON, Workbook, cells_of

_READABLE = 55  # characters; for a column of questions or answers that has no width of its own
_LINE, _TALLEST = 15, 409  # points
_NUMBER = re.compile(r"0|-?[1-9]\d{0,14}")
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_MAIN_TYPE = re.compile(rb"application/vnd\.[\w.-]+\.(?:macroEnabled|template)\.main\+xml")
_PLAIN_TYPE = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


def edited(
    book: Workbook, layout: Layout, rows: list[int], entries: dict[Place, Entry], widths: dict[int, int]
) -> bytes:
    """`rows` are those of the questions, and `widths` are those of the new columns."""

    def parsed(part: str) -> Element:
        return etree.fromstring(original.read(names[part.lower()]), etree.XMLParser(resolve_entities=False))

    original = zipfile.ZipFile(io.BytesIO(book.data))
    names = {name.replace("\\", "/").lstrip("/").lower(): name for name in original.namelist()}
    part = (book.tab(layout.grid.name) or book.tabs[0]).part
    roots = {each: parsed(each) for each in (part, book.main, *parts_of(book.links, "styles")[:1])}
    styles = next((root for root in roots.values() if name_of(root) == "styleSheet"), None)
    _Sheet(roots[part], Looks(styles), layout).write(rows, entries, widths)
    if any(
        b"<f" in book.package.read(tab.part).replace(b"<fo", b"").replace(b"<fi", b"") for tab in book.tabs
    ):
        _recalculate(roots[book.main])
    macros = {each.lower() for each in parts_of(book.links, "vbaProject")}
    changed = {
        names[each.lower()]: etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
        for each, root in roots.items()
    }
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as copy:
        for key, name in names.items():
            data = changed.get(name) or original.read(name)
            if key == "[content_types].xml":  # Excel opens no .xlsx that says it is a template or has macros.
                data = _MAIN_TYPE.sub(_PLAIN_TYPE, data)
            if macros and key.endswith((".rels", "[content_types].xml")):
                data = re.sub(rb"<(Relationship|Override) [^>]*vbaProject[^>]*/>", b"", data)
            if not (macros and "vbaproject" in key):
                copy.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _recalculate(workbook: Element) -> None:
    """A score that counts the answers has a saved result from before them."""
    if (settings := workbook.find("{*}calcPr")) is None:
        before = [each for each in workbook if name_of(each) in _BEFORE_CALCULATION][-1]
        before.addnext(settings := child(workbook, "calcPr"))
    settings.set("fullCalcOnLoad", "1")


class _Sheet:
    def __init__(self, root: Element, looks: Looks, layout: Layout) -> None:
        self._root, self._looks, self._layout = root, looks, layout
        self._rows: dict[int, Element] = {}
        number = 0
        for row in root.iterfind("{*}sheetData/{*}row"):
            self._rows[(number := int(row.get("r", number + 1))) - 1] = row
        if (columns := root.find("{*}cols")) is None:
            root.find("{*}sheetData").addprevious(columns := child(root, "cols"))
        self._columns = columns

    def write(self, questions: list[int], entries: dict[Place, Entry], widths: dict[int, int]) -> None:
        layout = self._layout
        for column, width in widths.items():
            self._set_width(column, width)
        # A question that ran on over the empty cells beside it would be cut off by its answer.
        for column in {
            layout.question,
            *(at for (_, at), entry in entries.items() if entry.look == "form" and len(entry.text) > 12),
        }:
            if self._width(column) is None and not layout.grid.merge_at(questions[0], column):
                self._set_width(column, _READABLE)
        for row in questions:
            if (cell := self._cell(row, layout.question)).get("s", "0") == "0":
                cell.set("s", self._looks.wrapped("0"))
        for (row, column), entry in entries.items():
            self._put(row, column, entry)
        if (size := self._root.find("{*}dimension")) is not None:
            last = max(max(cells_of(row), default=0) for row in self._rows.values())
            size.set("ref", f"A1:{letter(last)}{max(self._rows) + 1}")
        if not len(self._columns):
            self._root.remove(self._columns)

    def _put(self, row: int, column: int, entry: Entry) -> None:
        cell, layout = self._cell(row, column), self._layout
        area = layout.grid.merge_at(row, column)
        width = sum(self._width(at) or 9 for at in (area.columns[:30] if area else [column]))
        lines = sum(math.ceil(1.1 * cell_len(line) / width) or 1 for line in entry.text.split("\n"))
        if entry.look == "heading":
            cells = cells_of(self._rows[row])
            like = next(
                (
                    cells[at]
                    for at in (layout.answer, layout.question)
                    if layout.grid.text(row, at) and at in cells
                ),
                cell,
            )
            cell.set("s", self._looks.heading(like.get("s", "0")))
        elif entry.look != "form":
            cell.set(
                "s", self._looks.ours(self._cell(row, layout.question).get("s", "0"), entry.look == "doubt")
            )
        elif lines > 1 or cell.get("s", "0") == "0":
            cell.set("s", self._looks.wrapped(cell.get("s", "0")))
        cell[:] = []
        for name in ("t", "cm", "vm"):
            cell.attrib.pop(name, None)
        if entry.is_option and _NUMBER.fullmatch(
            entry.text
        ):  # A list of scores takes numbers, and sums need them.
            child(cell, "v").text = entry.text
        elif entry.text:
            cell.set("t", "inlineStr")
            text = child(child(cell, "is"), "t", {"{http://www.w3.org/XML/1998/namespace}space": "preserve"})
            text.text = _LIKE_AN_ESCAPE.sub("_x005F_", entry.text)
        self._make_room(self._rows[row], lines)

    def _make_room(self, row: Element, lines: int) -> None:
        """A row without a height is fitted when the file opens. One with a set height only ever grows."""
        row.attrib.pop("spans", None)
        if lines > 1 and row.get("customHeight") not in ON:
            row.attrib.pop("ht", None)
        elif lines > 1:
            row.set("ht", f"{max(float(row.get('ht', _LINE)), min(lines * _LINE, _TALLEST)):g}")

    def _cell(self, row: int, column: int) -> Element:
        element = self._rows[row]
        cells = cells_of(element)
        if column not in cells:
            for at, each in cells.items():
                each.set("r", f"{letter(at)}{row + 1}")
            cells[column] = child(element, "c", {"r": f"{letter(column)}{row + 1}"})
            element.insert(sum(at < column for at in cells), cells[column])
            own = self._column(column)  # An absent cell has the style of its row, else of its column.
            style = (
                element.get("s")
                if element.get("customFormat") in ON
                else None
                if own is None
                else own.get("style")
            )
            if style:
                cells[column].set("s", style)
        return cells[column]

    def _column(self, column: int) -> Element | None:
        return next(
            (each for each in self._columns if int(each.get("min")) <= column + 1 <= int(each.get("max"))),
            None,
        )

    def _width(self, column: int) -> float | None:
        own = self._column(column)
        return (
            float(own.get("width", 0)) or None
            if own is not None
            and own.get("customWidth") in ON
            or own is not None
            and float(own.get("width", 0)) > 12
            else None
        )

    def _set_width(self, column: int, width: int) -> None:
        """This also shows the column: many forms hide all that lie past their own."""
        number = str(column + 1)
        new = child(
            self._columns, "col", {"min": number, "max": number, "width": str(width), "customWidth": "1"}
        )
        if (old := self._column(column)) is not None and old is not new:
            if old.get("style"):
                new.set("style", old.get("style"))
            if int(old.get("max")) > column + 1:
                self._columns.append(rest := deepcopy(old))
                rest.set("min", str(column + 2))
            if int(old.get("min")) <= column:
                old.set("max", str(column))
            else:
                self._columns.remove(old)
        self._columns[:] = sorted(self._columns, key=lambda each: int(each.get("min")))
