"""An XLSX file's sheets as grids, with what a form has beyond its text: drop-downs, formulas and tables."""

import io
import re
import zipfile
from dataclasses import dataclass
from typing import NamedTuple

from xlsxwriter.utility import xl_cell_to_rowcol

from ..corpus.formats.container import RELATED, Element, Package, name_of, parts_of
from ..corpus.formats.flow import UNKNOWN, bare
from ..corpus.formats.layout import Layout
from ..corpus.formats.sheets.sheet import Sheet
from ..corpus.formats.sheets.xlsx import _Workbook
from ..errors import Unreadable
from .grid import Area, DropDown, Grid, Place

MAX_CELLS = 200_000
MAX_SHEET_BYTES = 50_000_000
TOO_MANY_CELLS = f"it is over the limit of {MAX_CELLS:,} cells in a questionnaire's sheet"
NOT_A_FORM = "only XLSX and CSV files can be filled; save it as XLSX"
ROWS, COLUMNS = 1_048_576, 16_384
ON = ("1", "true")
_CORNER = re.compile(r"(\$?)([A-Z]{1,3})?(\$?)(\d+)?")
_RANGE = re.compile(r"(?:'((?:[^']|'')+)'!|([^'!(]+)!)?([$A-Z\d]+(?::[$A-Z\d]+)?)")
_TABLE_COLUMN = re.compile(r"(\w+)(?:\[([^\[\]]*)\])?")


class Tab(NamedTuple):
    name: str
    part: str
    is_hidden: bool


@dataclass
class _Values(Sheet):
    """A sheet's values with their line breaks, and without the marks that stand for notes."""

    def put(self, row: int, column: int, text: str) -> None:
        if text != UNKNOWN and (text := bare(text)).strip():
            self.size += 1
            if self.size > MAX_CELLS:
                raise Unreadable(TOO_MANY_CELLS)
            self.cells.setdefault(row, {})[column] = text

    def annotate(self, row: int, column: int, mark: str, note: str) -> None:
        pass


class Workbook:
    def __init__(self, data: bytes) -> None:
        self.data, self.package = data, Package(data)
        if "content.xml" in self.package or (main := self.package.main_part()).endswith(".bin"):
            raise Unreadable(NOT_A_FORM)
        self.main = main
        self._book = _Workbook(self.package, main, Layout())
        self.links = self._book.links
        self.tabs = [
            Tab(each.get("name", ""), link.part, each.get("state", "visible") != "visible")
            for each in self._book.root.iterfind("{*}sheets/{*}sheet")
            if (link := self.links.get(each.get(f"{RELATED}id")))
        ]
        if not self.tabs:
            raise Unreadable(NOT_A_FORM)
        if zipfile.ZipFile(io.BytesIO(data)).testzip():  # Better now than when the answers are paid for.
            raise Unreadable("the workbook is corrupt")
        self._bold: set[str] = set()
        for root in map(self.package.xml, parts_of(self.links, "styles")):
            fonts = [
                any(b.get("val", "1") in ON for b in f.iterfind("{*}b")) for f in root.iterfind("{*}fonts/*")
            ]
            looks = enumerate(root.iterfind("{*}cellXfs/*"))
            self._bold = {str(at) for at, xf in looks if any(fonts[int(xf.get("fontId", 0)) :][:1])}
        self._grids: dict[str, Grid] = {}

    def tab(self, name: str) -> Tab | None:
        return next(
            (tab for tab in self.tabs if tab.name.strip().casefold() == name.strip().casefold()), None
        )

    def part_of(self, grid: Grid) -> str:
        """A workbook that was made from a CSV file has one sheet, and that file's grid has no name."""
        return next((tab for tab in self.tabs if tab.name == grid.name), self.tabs[0]).part

    def grid(self, tab: Tab) -> Grid:
        if tab.part not in self._grids:
            self._grids[tab.part] = self._read(tab)
        return self._grids[tab.part]

    def options(self, grid: Grid, row: int, column: int) -> list[str]:
        """The cell's drop-down list. It is empty if there is none, or if only Excel could work it out."""
        if not (found := grid.drop_down(row, column)):
            return []
        source = self._defined(grid, found.source) or found.source
        if indirect := re.fullmatch(r'INDIRECT\("([^"]*)"\)', source, re.IGNORECASE):
            source = self._defined(grid, indirect[1]) or indirect[1]
        if re.fullmatch(r'"(?:[^"]|"")*"(?:&"(?:[^"]|"")*")*', source):
            values = source[1:-1].replace('"&"', "").replace('""', '"').split(",")
        else:
            values = self._values(grid, source, (row - found.origin[0], column - found.origin[1]))
        return list(dict.fromkeys(filter(None, map(str.strip, values))))

    def _defined(self, grid: Grid, name: str) -> str:
        sheets = [each.get("name") for each in self._book.root.iterfind("{*}sheets/{*}sheet")]
        meanings = {
            each.get("localSheetId"): each.text or ""
            for each in self._book.root.iterfind("{*}definedNames/*")
            if each.get("name", "").casefold() == name.casefold()
        }
        return meanings.get(str(sheets.index(grid.name))) or meanings.get(None, "")

    def _values(self, grid: Grid, source: str, shift: Place) -> list[str]:
        if (cells := _RANGE.fullmatch(source)) and (area := area_of(cells[3], shift)):
            tab = self.tab((cells[1] or cells[2] or grid.name).replace("''", "'"))
        else:
            tab, area = self._table_column(source)
        if not tab or not area:
            return []
        rows = (cells for row, cells in sorted(self.grid(tab).cells.items()) if row in area.rows)
        return [text for cells in rows for at, text in sorted(cells.items()) if at in area.columns]

    def _table_column(self, source: str) -> tuple[Tab | None, Area | None]:
        """A reference such as `Scores[Name]`."""
        if not (wanted := _TABLE_COLUMN.fullmatch(source.casefold())):
            return None, None
        for tab in self.tabs:
            for table in map(self.package.xml, parts_of(self.package.links(tab.part), "table")):
                names = [each.get("name", "").casefold() for each in table.iterfind("{*}tableColumns/*")]
                name, area = wanted[2] or names[0], area_of(table.get("ref"))
                if area and table.get("displayName", "").casefold() == wanted[1] and name in names:
                    top, bottom = int(table.get("headerRowCount", 1)), int(table.get("totalsRowCount", 0))
                    return tab, Area(area.rows[top : -bottom or None], area.columns[names.index(name) :][:1])
        return None, None

    def _read(self, tab: Tab) -> Grid:
        markup = self.package.read(tab.part)
        if len(markup) > MAX_SHEET_BYTES:
            raise Unreadable(
                f"its sheet {tab.name} is over the limit of {MAX_SHEET_BYTES // 10**6} MB unpacked"
            )
        sheet = _Values(tab.name)
        self._book.fill(sheet, tab.part)
        merged = [Area(*each) for each in sheet.merged]
        grid = Grid(tab.name, sheet.cells, merged, sheet.hidden_rows, sheet.hidden_columns)
        row = -1
        tags = ("{*}row", "{*}dataValidation", "{*}autoFilter", "{*}sheetProtection")
        for element in self.package.stream(tab.part, *tags):
            match name_of(element):
                case "row":
                    self._note_row(grid, row := int(element.get("r", row + 2)) - 1, element)
                case "dataValidation":
                    grid.drop_downs += _drop_downs(element)
                case "autoFilter":
                    grid.sortable += filter(None, [area_of(element.get("ref", ""))])
                case _:
                    grid.is_protected = element.get("sheet") in ON
        links = self.package.links(tab.part)
        tables = map(self.package.xml, parts_of(links, "table"))
        grid.sortable += filter(None, (area_of(table.get("ref", "")) for table in tables))
        for root in map(self.package.xml, parts_of(links, "drawing")):
            grid.drawn_width = max((int(each.text) + 1 for each in root.iter("{*}col")), default=0)
        return grid

    def _note_row(self, grid: Grid, row: int, element: Element) -> None:
        if row not in grid.cells and element.find("*/{*}f") is None:
            return
        for column, cell in cells_of(element).items():
            if cell.get("s", "0") in self._bold:
                grid.bold.add((row, column))
            if (formula := cell.find("{*}f")) is not None:
                grid.formulas.add((row, column))
                if formula.get("t") == "array" and (area := area_of(formula.get("ref", ""))):
                    grid.formulas.update((r, c) for r in area.rows[:5000] for c in area.columns[:50])


def cells_of(row: Element) -> dict[int, Element]:
    """A cell without an address follows the one before it."""
    column = -1
    return {
        (column := xl_cell_to_rowcol(cell.get("r"))[1] if cell.get("r") else column + 1): cell
        for cell in row.iterfind("{*}c")
    }


def area_of(reference: str, shift: Place = (0, 0)) -> Area | None:
    """A reference such as `C4`, `$A$1:$A$9` or `C:C`. What has no `$` is moved by `shift`."""
    corners = [each for text in reference.split(":") if text and (each := _CORNER.fullmatch(text))]
    if len(corners) < reference.count(":") + 1 or (len(corners) == 1 and not all(corners[0].group(2, 4))):
        return None
    rows = [int(each[4]) - 1 + (0 if each[3] else shift[0]) for each in corners if each[4]]
    columns = [
        xl_cell_to_rowcol(f"{each[2]}1")[1] + (0 if each[1] else shift[1]) for each in corners if each[2]
    ]
    return Area(
        range(min(rows, default=0), max(rows, default=ROWS - 1) + 1),
        range(min(columns, default=0), max(columns, default=COLUMNS - 1) + 1),
    )


def _drop_downs(rule: Element) -> list[DropDown]:
    """In Excel 2010's extension, the places and the formula are elements of their own."""
    areas = list(filter(None, map(area_of, (rule.get("sqref") or rule.findtext("{*}sqref", "")).split())))
    if rule.get("type", "none") == "none" or not areas:
        return []
    source = "".join(text for each in rule.iterfind("{*}formula1") for text in each.itertext())
    origin = min(area.rows.start for area in areas), min(area.columns.start for area in areas)
    source = source.strip().removeprefix("=") if rule.get("type") == "list" else ""
    return [DropDown(area, source, origin) for area in areas]
