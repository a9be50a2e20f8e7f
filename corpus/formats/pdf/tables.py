"""Tables: finding them among a column's rows, and putting each span in its cell."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from .parts import Extent, Grid, Rules, Span, is_figure, line_of
from .right_to_left import is_right_to_left

Rows = list[list[Span]]
Cells = dict[int, list[Span]]  # by column
_YEAR = re.compile(r"\W*(?:19|20)\d\d(?:[-–/.]\d\d+)*[\W¹²³⁰-⁾]*|\W*0{3}\W*|[%$€£¥]|\d+[-/.]\d+[-/.]\d+")
_NOTE = re.compile(r"\(?\d\d?[.)]?|[*†‡]+")
_MAX_HEADS = 8
_MAX_BETWEEN = 8  # lines of one span each that may stand between two rows


def table_ranges(rows: Rows) -> Iterator[tuple[int, int]]:
    """Runs of rows that may be tables, as slice bounds."""
    split = [at for at, row in enumerate(rows) if len(row) > 1]
    runs: list[list[int]] = []
    for at in split:
        if runs and _goes_on(rows, runs[-1], at):
            runs[-1].append(at)
        else:
            runs.append([at])
    done = 0
    for run, limit in zip(runs, [*(run[0] for run in runs[1:]), len(rows)], strict=False):
        first, stop = run[0], run[-1] + 1
        second = min(rows[at][1].left for at in run)
        while first > done and _is_in_a_cell(rows[first - 1][0], rows[first], second, above=True):
            first -= 1
        while stop < limit and _is_in_a_cell(rows[stop][0], rows[stop - 1], second, above=False):
            stop += 1
        if len(run) > 1:
            yield first, stop
            done = stop


def _goes_on(rows: Rows, run: list[int], at: int) -> bool:
    last = run[-1]
    pitches = ((b[0].base - a[0].base) / max(a[0].size, b[0].size) for a, b in pairwise(rows[last : at + 1]))
    widest = max(pitches)
    if at - last > _MAX_BETWEEN or widest > 5:
        return False
    if (
        len(rows[at]) == 2
        and _NOTE.fullmatch(rows[at][0].text)
        and rows[at][1].size < 0.9 * rows[last][-1].size
    ):
        return False  # a footnote, in smaller print
    if widest > 2.2 and _is_dated(rows[at]) and any(_has_amount(rows[each]) for each in run):
        return False  # the header of the next table
    lone = [row[0] for row in rows[last + 1 : at]]
    if not lone:
        return True
    # A paragraph between two tables runs across their columns.
    model = max((rows[each] for each in [*run[-3:], at]), key=len)
    reach = max(rows[last][1].left, rows[at][1].left)
    return not any(span.left < model[0].right and span.right > reach + span.size for span in lone)


def _is_in_a_cell(span: Span, row: list[Span], second: float, above: bool) -> bool:
    """Whether a line just outside a table's rows is more of its header, or of its last row."""
    if abs(span.base - row[0].base) > 1.6 * span.size or all(
        abs(span.size - s.size) > 0.15 * s.size for s in row
    ):
        return False
    if span.left > second - 2 * span.size:
        return True
    return not above and span.right < second and span.text[0].islower()


def grid_of(rows: Rows, rules: Rules, turn: int) -> Grid | None:
    """The table, or None if the rows' spans do not line up."""
    heads = _count_heads(rows)
    columns = _columns(rows, heads)
    placed = [_placed(row, columns) for row in rows]
    lined_up = sum(len(cells) > 1 and not _spans_columns(cells, columns) for cells in placed)
    if len(columns) < 2 or lined_up < max(2, sum(len(row) > 1 for row in rows) / 3):
        return None
    ruled = _ruled_off(rows, rules, columns)
    by_column = len(rows) > 3 and rows[0][-1].order > rows[-1][0].order  # how it is drawn
    records = _stacked(placed[:heads], columns)
    count = len(records)
    records += _records(placed[heads:], ruled[heads:], columns, by_column)
    if len(records) == 1 and rows[0][0].text[0].islower():  # pieces of paragraphs
        return None
    return grid_from(records, columns, count or int(has_header(records)), turn)


def has_header(records: list[Cells]) -> bool:
    """Whether the first row may be one: it has no amounts, or has a font of its own."""
    if len(records) < 2:
        return False
    first, *rest = ([span for cell in record.values() for span in cell] for record in records[:3])
    if first[0].text.endswith(":"):  # the labels of a form
        return False
    if is_figure(first[0].text) and not _YEAR.fullmatch(first[0].text):  # a numbered row
        return False
    fonts = {span.font for row in rest for span in row}
    return not _has_amount(first) or fonts.isdisjoint(span.font for span in first)


def grid_from(records: list[Cells], columns: list[Extent], heads: int, turn: int) -> Grid:
    backwards = is_right_to_left(
        "".join(s.text for each in records[:5] for cell in each.values() for s in cell)
    )
    cells = [[_text(record.get(at, [])) for at in range(len(columns))] for record in records]
    cells = [row[::-1] for row in cells] if backwards else cells
    lines = [
        line_of(row_text(texts), [span for cell in record.values() for span in cell], turn)
        for texts, record in zip(cells, records, strict=True)
    ]
    return Grid(lines, cells, columns[::-1] if backwards else columns, heads)


def row_text(cells: list[str]) -> str:
    return " | ".join(cells).strip()


def _has_amount(row: list[Span]) -> bool:
    return any(is_figure(span.text) and not _YEAR.fullmatch(span.text) for span in row[1:])


def _is_dated(row: list[Span]) -> bool:
    return not _has_amount(row) and sum(bool(re.search(r"\b(?:19|20)\d\d", span.text)) for span in row) > 1


def _count_heads(rows: Rows) -> int:
    """How many lines stand above the first amounts, less the labels that belong to those. 0 if unclear."""
    count = next((at for at, row in enumerate(rows[: _MAX_HEADS + 1]) if _has_amount(row)), 0)
    if not count:
        return 0
    edge = rows[count][1].left
    while count and len(rows[count - 1]) == 1 and rows[count - 1][0].right < edge:
        count -= 1
    # Rows of words that each have a label are records, not one tall header.
    labelled = [row for row in rows[:count] if len(row) > 1 and row[0].left < rows[count][0].right]
    return (
        count
        if sum(row[0].text[0].isupper() for row in labelled[1:]) < 1 or _is_tight(rows[: count + 1])
        else 0
    )


def _is_tight(rows: Rows) -> bool:
    """Whether the lines above the last are closer to each other than to it, as a wrapped header's are."""
    pitches = [below[0].base - above[0].base for above, below in pairwise(rows)]
    return max(pitches[:-1]) < 0.95 * pitches[-1] or all(_YEAR.fullmatch(s.text) for s in rows[-2][1:])


def _columns(rows: Rows, heads: int) -> list[Extent]:
    """Narrow spans found the columns, so that one which reaches over several of them does not join them."""
    columns: list[list[float]] = []
    members: list[set[int]] = []  # the rows that each column has a span in
    bridges = []
    spans = [(span, at) for at, row in enumerate(rows) for span in row if len(row) > 1 or at >= heads]
    for span, at in sorted(spans, key=lambda each: (each[1] < heads, each[0].right - each[0].left)):
        hit = [n for n, (left, right) in enumerate(columns) if left < span.right and span.left < right]
        if not hit:
            place = bisect_left(columns, [span.left])
            columns.insert(place, [span.left, span.right])
            members.insert(place, {at})
        elif len(hit) == 1:
            column = columns[hit[0]]
            column[:] = min(column[0], span.left), max(column[1], span.right)
            members[hit[0]].add(at)
        elif at >= heads or len(rows[at]) >= len(columns) - len(hit) + 1:
            bridges.append(span)
    # Two columns that never share a row are one if a span covers both, or if one has only the other's title.
    titles = set(range(max(heads, 1)))
    for n in range(len(columns) - 1, 0, -1):
        before, after = columns[n - 1 : n + 1]
        bridged = any(span.left < before[1] and after[0] < span.right for span in bridges)
        titled = members[n - 1] <= titles or (members[n] <= titles and n > 1)
        if members[n - 1].isdisjoint(members[n]) and (bridged or titled):
            before[1] = columns.pop(n)[1]
            members[n - 1] |= members.pop(n)
    return [(left, right) for left, right in columns]


def _placed(row: list[Span], columns: list[Extent]) -> Cells:
    """A span that reaches over several columns goes in the first of them that is free."""
    cells: Cells = {}
    for span in row:
        hit = [n for n, (left, right) in enumerate(columns) if left < span.right and span.left < right]
        hit = hit or [min(range(len(columns)), key=lambda n: abs(sum(columns[n]) - span.left - span.right))]
        cells.setdefault(next((n for n in hit if n not in cells), hit[-1]), []).append(span)
    return cells


def _spans_columns(cells: Cells, columns: list[Extent]) -> bool:
    return any(n + 1 < len(columns) and cell[-1].right > columns[n + 1][0] for n, cell in cells.items())


def _stacked(heads: list[Cells], columns: list[Extent]) -> list[Cells]:
    """A header's lines as one row. A line with titles over several columns stays a row of its own."""
    records: list[Cells] = []
    apart = True
    for cells, below in zip(heads, [*heads[1:], {}], strict=False):
        if apart:
            records.append({})
        _absorb(records[-1], cells)
        apart = _spans_columns(cells, columns) and len(below) > len(cells)
    return records


def _ruled_off(rows: Rows, rules: Rules, columns: list[Extent]) -> list[bool]:
    """For each row, whether a rule across most of the table lies between it and the row above."""
    width = columns[-1][1] - columns[0][0]
    ats = [r.at for r in rules.level if min(r.end, columns[-1][1]) - max(r.start, columns[0][0]) > width / 2]
    passed = [bisect_left(ats, row[0].base - 0.3 * row[0].size) for row in rows]
    return [True, *(above != below for above, below in pairwise(passed))]


def _records(lines: list[Cells], ruled: list[bool], columns: list[Extent], by_column: bool) -> list[Cells]:
    """Join the lines of cells that wrap."""
    boxes = list(pairwise([0, *(at for at in range(1, len(lines)) if ruled[at]), len(lines)]))
    # Rules part every row, and not only groups of rows, if few boxes have two lines that could each be a row.
    crowded = sum(sum(_is_whole(cells, columns) for cells in lines[a:b]) > 1 for a, b in boxes)
    fully_ruled = len(boxes) > 1 and crowded <= len(boxes) / 2 and len(lines) <= 12 * len(boxes)
    firsts = [min(span.order for cell in cells.values() for span in cell) for cells in lines]
    lasts = [max(span.order for cell in cells.values() for span in cell) for cells in lines]
    records: list[Cells] = []
    latest = -1
    for at, cells in enumerate(lines):
        if not records or ruled[at] or _both_have_figures(records[-1], cells):
            joins = False
        elif fully_ruled and _has_figures(records[-1]) + _has_figures(cells) < 2:
            joins = not _is_heading(records[-1], cells)
        else:
            joins = (not by_column and firsts[at] < latest) or _wraps(records[-1], lines[at - 1], cells)
        if not joins:
            records.append({})
        _absorb(records[-1], cells)
        latest = max(latest, lasts[at]) if joins else lasts[at]
    return records


def _is_whole(cells: Cells, columns: list[Extent]) -> bool:
    return (
        0 in cells
        and len(cells) > len(columns) / 2
        and not any(c[0].text[0].islower() for c in cells.values())
    )


def _has_figures(cells: Cells) -> bool:
    return any(is_figure(cell[-1].text) for n, cell in cells.items() if n)


def _both_have_figures(record: Cells, cells: Cells) -> bool:
    if all(0 in each and _has_figures(each) for each in (record, cells)):
        return True
    return any(
        is_figure(cell[0].text) and is_figure(record[n][-1].text) for n, cell in cells.items() if n in record
    )


def _is_heading(record: Cells, cells: Cells) -> bool:
    """Whether the record so far is only a label for the rows under it."""
    return record.keys() == {0} and 0 in cells and _has_figures(cells) and cells[0][0].text[0].isupper()


def _wraps(record: Cells, above: Cells, cells: Cells) -> bool:
    """Whether the wording shows that a line goes on with the cells above it."""
    first, upper = next(iter(cells.values()))[0], next(iter(above.values()))[0]
    if first.base - upper.base > 1.55 * first.size:
        return False
    if first.base - upper.base < 0.8 * first.size:  # Cells of different heights are centred in their row.
        return True
    if record.keys() == {0}:
        return 0 in cells and first.text[0].islower() and not record[0][-1].text.endswith(":")
    if any(is_figure(cell[0].text) for cell in cells.values()) or not cells.keys() <= record.keys():
        return False
    return 0 not in cells or any(
        cell[0].text[0].islower()
        and record[n][0].text[0].isupper()
        and (not n or record[n][-1].text.count(" ") > 2)
        for n, cell in cells.items()
    )


def _absorb(record: Cells, cells: Cells) -> None:
    for column, spans in cells.items():
        record.setdefault(column, []).extend(spans)


def _text(cell: list[Span]) -> str:
    """A hyphen at the end of a cell's line is kept with a line break, to be judged like any other."""
    text = ""
    for span in cell:
        text += ("\n" if text.endswith("-") and text[-2:-1].isalnum() else " ") + span.text
    return text.lstrip()
