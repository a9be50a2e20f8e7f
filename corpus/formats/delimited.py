"""CSV and TSV: the header, and the key of each record that may be cut into several passages."""

import csv
import re
from collections.abc import Iterator

from ...text.lines import split_lines
from .structure import Heading, Structure, Table

_TOP = 20  # records among which the separator and the header are looked for
_LONG = 1000  # characters
_QUOTED = re.compile(r'"[^"]*"')

_Record = tuple[int, int, list[str]]  # its first line, the line after its last, and its cells


def lines_of(text: str) -> list[str]:
    """Excel on a Mac ends a record with a carriage return, and a line within a cell with a line feed."""
    top = _QUOTED.sub("", text[:65_536])
    if len(re.findall(r"\r(?!\r*\n)", top)) > top.count("\n"):
        text = re.sub(r"\r\n?", "\n", text)
    return split_lines(text)


def read(lines: list[str]) -> Structure:
    """The header is the first record that fills most columns: spreadsheets often put a title above it."""
    tops = {mark: _top(lines, mark) for mark in ",;\t|"}
    separator = max(tops, key=lambda mark: _regularity(tops[mark]))
    if not (top := tops[separator]):
        return Structure(lines)
    filled = [sum(bool(cell.strip()) for cell in cells) for _, _, cells in top]
    usual = sorted(filled)[len(filled) // 2]
    first, stop, _ = next(record for record, count in zip(top, filled, strict=True) if count > usual / 2)
    found = Structure(lines, tables=[Table(first, len(lines) - 1, " ".join(lines[first:stop]))])
    if any(line.count('"') % 2 or len(line) > _LONG for line in lines):
        _mark_long_records(found, separator, stop)
    return found


def _mark_long_records(found: Structure, separator: str, body: int) -> None:
    """As a heading, the key starts a passage, and is searched and shown with the rest of its record."""
    found.headings.append(Heading(0, 1, ""))  # No key is the file's title.
    for first, stop, cells in _records(found.lines, separator):
        if first >= body and (stop - first > 1 or len(found.lines[first]) > _LONG):
            key = next(filter(str.strip, cells), "").strip().partition("\n")[0]
            if found.headings[-1].line == first:
                found.headings.pop()
            found.headings += Heading(first, 1, key), Heading(stop, 1, "")
            found.records.append((first, stop - 1))


def _top(lines: list[str], separator: str) -> list[_Record]:
    records = (record for record in _records(lines, separator) if any(map(str.strip, record[2])))
    return [record for record, _ in zip(records, range(_TOP), strict=False)]


def _regularity(records: list[_Record]) -> tuple[int, int]:
    """How many records have the commonest number of cells, if that is several, and that number."""
    widths = [len(cells) for _, _, cells in records]
    return max(((widths.count(width), width) for width in widths if width > 1), default=(0, 1))


def _records(lines: list[str], separator: str) -> Iterator[_Record]:
    """A line whose quotation marks make no sense is a record by itself."""
    first = 0
    while first < len(lines):
        start, rest = first, (lines[at] + "\n" for at in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield first, (first := start + reader.line_num), cells
        except csv.Error:
            yield first, first + 1, lines[first].split(separator)
            first += 1
