"""A sheet or a CSV file as cells. Rows and columns are counted from 0."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from xlsxwriter.utility import xl_col_to_name as letter

__all__ = ["Area", "DropDown", "Entry", "Grid", "Place", "letter"]

Place = tuple[int, int]


class Area(NamedTuple):
    rows: range
    columns: range

    def has(self, row: int, column: int) -> bool:
        return row in self.rows and column in self.columns


class DropDown(NamedTuple):
    area: Area
    source: str  # a list in quotes, a range or a name; nothing for another rule, such as "a whole number"
    origin: Place  # the cell from which a relative range is counted


class Entry(NamedTuple):
    """What is to be written into a cell."""

    text: str
    look: str = "form"  # "form" in the form's own cells; in ours "heading", "plain" or "doubt"
    is_option: bool = False


@dataclass
class Grid:
    name: str = ""
    cells: dict[int, dict[int, str]] = field(default_factory=dict)  # as shown; none is blank
    merged: list[Area] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    formulas: set[Place] = field(default_factory=set)
    bold: set[Place] = field(default_factory=set)
    drop_downs: list[DropDown] = field(default_factory=list)
    sortable: list[Area] = field(default_factory=list)  # its tables and its filter
    drawn_width: int = 0  # the columns that pictures and charts reach over
    is_protected: bool = False

    def text(self, row: int, column: int | None) -> str:
        return "" if column is None else self.cells.get(row, {}).get(column, "")

    def lettered(self, name: str) -> int | None:
        """The column with this letter, if it is in use or is the next one."""
        return next((at for at in range(self.width + 1) if letter(at) == name.strip().upper()), None)

    def merge_at(self, row: int, column: int) -> Area | None:
        if row not in self._merges_by_row:
            self._merges_by_row[row] = [area for area in self.merged if row in area.rows]
        return next((area for area in self._merges_by_row[row] if column in area.columns), None)

    def anchor(self, row: int, column: int) -> Place:
        """The cell whose value shows here."""
        area = self.merge_at(row, column)
        return (area.rows.start, area.columns.start) if area else (row, column)

    def is_free(self, row: int, column: int) -> bool:
        place = row, column
        return not self.text(*place) and place not in self.formulas and self.anchor(*place) == place

    def drop_down(self, row: int, column: int) -> DropDown | None:
        return next((each for each in self.drop_downs if each.area.has(row, column)), None)

    @cached_property
    def visible(self) -> dict[int, dict[int, str]]:
        rows = (
            (row, {at: text for at, text in sorted(cells.items()) if at not in self.hidden_columns})
            for row, cells in sorted(self.cells.items())
            if row not in self.hidden_rows
        )
        return {row: cells for row, cells in rows if cells}

    @cached_property
    def width(self) -> int:
        """The columns in use."""
        ends = [max(cells) + 1 for cells in self.cells.values() if cells]
        ends += [column + 1 for _, column in self.formulas]
        areas = [*self.merged, *self.sortable, *(each.area for each in self.drop_downs)]
        ends += [area.columns.stop for area in areas if len(area.columns) < 200]  # not a whole row
        return max([*ends, self.drawn_width])

    @cached_property
    def _merges_by_row(self) -> dict[int, list[Area]]:
        return {}
