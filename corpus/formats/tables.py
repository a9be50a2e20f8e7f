"""What the tables of every format share: a place for each cell, a header, and a line for each row."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from ...errors import Unreadable
from .flow import Cell, added, bare
from .limits import MAX_CELLS, MAX_TEXT, TOO_MANY_CELLS, TOO_MUCH_TEXT

TOP_ROWS = 20  # A header is looked for among this many.
_REPEATED = 100  # characters of a merged cell that each of its other places shows
_FIGURE = re.compile(r"[^\w]*(?:[A-Z]{3} ?)?\d[\d\W]*[^\W\d]{0,3}\W*")


def placed(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Each row with a cell in every column. A merged cell stands in all the places that it covers."""
    several = [row for row in rows if len(row) > 1]
    # Where the rows have as many cells as each other, spans only make up for their uneven widths.
    even = len(set(map(len, several))) == 1 and all(cell.rows == 1 for row in rows for cell in row)
    if even:
        return rows
    if sum(cell.columns * min(cell.rows, len(rows)) for row in rows for cell in row) > MAX_CELLS:
        raise Unreadable(TOO_MANY_CELLS)
    places: list[dict[int, Cell]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in places[number]:
                column += 1
            for covered in places[number : number + cell.rows]:
                covered.update(dict.fromkeys(range(column, column + cell.columns), cell))
    if sum(max(row, default=0) for row in places) > MAX_CELLS:
        raise Unreadable(TOO_MANY_CELLS)
    return [[row.get(at) or Cell([]) for at in range(max(row, default=-1) + 1)] for row in places]


def repeated(text: str) -> str:
    """A merged cell, as its other places show it."""
    text = bare(text)
    return added(text if len(text) <= _REPEATED else text[:_REPEATED].rsplit(" ", 1)[0] + " …")


def row_line(cells: Sequence[str]) -> str:
    if sum(map(len, cells)) > MAX_TEXT:
        raise Unreadable(TOO_MUCH_TEXT)
    return " | ".join([cell.replace("|", "\\|") for cell in cells])


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(bare(text)))


def is_year(text: str) -> bool:
    """A figure that often names a column."""
    return bool(re.fullmatch(r"(?:19|20)\d\d", text))


def header_rows(rows: Sequence[Sequence[str]], marked: int = 0) -> range:
    """The first row that fills most columns, since a title may stand above it.

    A name that spans columns makes a header of two rows, with the narrower names beneath.
    """
    top = [[bare(cell).strip() for cell in row] for row in rows[:TOP_ROWS]]
    filled = [
        sum(map(bool, row)) if len(set(filter(None, row))) > 1 else min(sum(map(bool, row)), 1) for row in top
    ]
    several = sorted(count for count in filled if count > 1)
    usual = several[len(several) // 2] if several else 0
    first = next((at for at, count in enumerate(filled) if count > usual / 2), 0)
    if marked > first:
        return range(first, marked)
    if first + 1 < len(top) and _divides(top[first + 1], top[first]):
        return range(first, first + 2)
    return range(first - 1 if first and _divides(top[first], top[first - 1]) else first, first + 1)


def header_line(rows: Iterable[Sequence[str]]) -> str:
    columns = zip_longest(*rows, fillvalue="")
    return row_line([" ".join(dict.fromkeys(filter(None, map(bare, column)))) for column in columns])


def _divides(lower: Sequence[str], upper: Sequence[str]) -> bool:
    """Whether the lower row names the columns that the upper row only groups."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    spans = [at for at in range(1, len(pairs)) if pairs[at][0] and pairs[at][0] == pairs[at - 1][0]]
    if len(set(upper)) < 2 or not any(pairs[at][1] not in ("", pairs[at - 1][1]) for at in spans):
        return False
    return pairs[0][1] in ("", pairs[0][0]) or all(is_year(text) or not is_figure(text) for text in lower)
