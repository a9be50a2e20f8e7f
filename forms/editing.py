"""Writing cells into a sheet's markup, with room for them to be read."""

import math
import re
from copy import deepcopy

from rich.cells import cell_len

from ..corpus.formats.container import Element
from .grid import Entry, Place, letter
from .layout import Layout
from .looks import Looks, child
from .workbook import ON, cells_of

_USUAL, _READABLE = 9, 55  # characters: a column without a width of its own, and what it becomes
_LINE, _TALLEST = 15, 409  # points
_QUOTED_LINES = 10  # No row grows past this for the sake of its evidence.
_NUMBER = re.compile(r"0|-?[1-9]\d{0,14}")
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


class SheetEditor:
    def __init__(self, root: Element, looks: Looks, layout: Layout) -> None:
        self._root, self._looks, self._layout = root, looks, layout
        self._rows: dict[int, Element] = {}
        number = 0
        for row in root.iterfind("{*}sheetData/{*}row"):
            self._rows[(number := int(row.get("r", number + 1))) - 1] = row
        self._cells = {number: cells_of(row) for number, row in self._rows.items()}
        if (columns := root.find("{*}cols")) is None:
            root.find("{*}sheetData").addprevious(columns := child(root, "cols"))
        self._columns = columns

    def write(self, questions: list[int], entries: dict[Place, Entry], widths: dict[int, int]) -> None:
        """`questions` are their rows, and `widths` are those of the new columns."""
        layout, grid = self._layout, self._layout.grid
        for column, width in widths.items():
            self._set_width(column, width)
        # A question that ran on over the empty cells beside it would be cut off by its answer.
        long = {
            at for (_, at), entry in entries.items() if entry.look == "form" and len(entry.text) > 2 * _USUAL
        }
        for column in {layout.question, *long}:
            if not self._width(column) and not grid.merge_at(questions[0], column):
                self._set_width(column, _READABLE)
        for row in questions:
            for column in {layout.id, layout.question, layout.answer} & grid.cells[row].keys():
                if (cell := self._cells[row][column]).get("s", "0") == "0":
                    cell.set("s", self._looks.wrapped("0"))
                    self._make_room(row, self._lines(row, column, grid.text(row, column)))
        for (row, column), entry in entries.items():
            self._put(row, column, entry)
        for size in self._root.iterfind("{*}dimension"):
            last = max(max(cells, default=0) for cells in self._cells.values())
            size.set("ref", f"A1:{letter(last)}{max(self._rows) + 1}")
        if not len(self._columns):
            self._root.remove(self._columns)

    def _put(self, row: int, column: int, entry: Entry) -> None:
        cell, lines = self._cell(row, column), self._lines(row, column, entry.text)
        cell.set("s", self._style(row, cell.get("s", "0"), entry, lines))
        cell[:] = []
        for name in ("t", "cm", "vm"):
            cell.attrib.pop(name, None)
        if entry.is_option and _NUMBER.fullmatch(entry.text):  # Sums over a list of scores need numbers.
            child(cell, "v").text = entry.text
        elif entry.text:
            cell.set("t", "inlineStr")
            child(child(cell, "is"), "t", _KEEP_SPACES).text = _LIKE_AN_ESCAPE.sub("_x005F_", entry.text)
        self._make_room(row, lines if entry.look == "form" else min(lines, _QUOTED_LINES))

    def _style(self, row: int, own: str, entry: Entry, lines: int) -> str:
        layout = self._layout
        if entry.look == "form":
            return self._looks.wrapped(own) if lines > 1 or own == "0" else own
        if entry.look == "heading":
            labelled = layout.grid.cells[row]
            like = next(at for at in (layout.answer, layout.question, *labelled) if at in labelled)
            return self._looks.heading(self._cells[row][like].get("s", "0"))
        return self._looks.ours(self._cells[row][layout.question].get("s", "0"), entry.look == "doubt")

    def _lines(self, row: int, column: int, text: str) -> int:
        """An estimate, with a tenth more for the ragged ends of lines."""
        area = self._layout.grid.merge_at(row, column)
        width = sum(self._width(at) or _USUAL for at in (area.columns[:30] if area else [column]))
        return sum(math.ceil(1.1 * cell_len(line) / width) or 1 for line in text.split("\n"))

    def _make_room(self, number: int, lines: int) -> None:
        """A row only ever grows. Not every program fits one to its text when the file opens."""
        row, height = self._rows[number], min(lines * _LINE, _TALLEST)
        row.attrib.pop("spans", None)
        if not row.get("ht") and lines > 1:  # A height of ours must not cut off the form's own text.
            own = self._layout.grid.visible[number].items()
            height = max(
                [height, *(_LINE * self._lines(number, *each) for each in own if self._width(each[0]))]
            )
        if height > max(float(row.get("ht", 0)), _LINE):
            row.set("ht", str(min(height, _TALLEST)))

    def _cell(self, row: int, column: int) -> Element:
        element, cells = self._rows[row], self._cells[row]
        if column not in cells:
            for at, each in cells.items():
                each.set("r", f"{letter(at)}{row + 1}")
            cells[column] = child(element, "c", {"r": f"{letter(column)}{row + 1}"})
            element.insert(sum(at < column for at in cells), cells[column])
            # An absent cell has the style of its row, else of its column.
            if element.get("customFormat") in ON:
                cells[column].set("s", element.get("s", "0"))
            elif (own := self._column(column)) is not None:
                cells[column].set("s", own.get("style", "0"))
        return cells[column]

    def _column(self, column: int) -> Element | None:
        return next(
            (each for each in self._columns if int(each.get("min")) <= column + 1 <= int(each.get("max"))),
            None,
        )

    def _width(self, column: int) -> float:
        """0 unless someone has chosen it."""
        if (own := self._column(column)) is None:
            return 0
        width = float(own.get("width", 0))
        return width if own.get("customWidth") in ON or width > 1.5 * _USUAL else 0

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
