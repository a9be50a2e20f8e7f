"""Laying spans out as a page of paragraphs and tables."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from .columns import Rows, flows_of
from .gathering import are_far_apart, gathered
from .parts import Box, Grid, Line, Page, Paragraph, Rules, Span, is_figure, line_of, rows_of, turned_box
from .right_to_left import is_right_to_left
from .ruled import with_ruled_tables
from .tables import grid_of, table_ranges

_BULLET = re.compile(r"[•●○◦▪■□◆♦►▸➢·*\ufffd\ue000-\uf8ff]")
_MARKER = re.compile(
    r"[-–—−o☐☒☑✓]|\*+|\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]+)[.)]|\d+(?:\.\d+)+\.?|\[\d+\]|[¹²³⁰-⁾]+"
)
_CURRENCY = re.compile(r"(?:[A-Z]{1,3})?[$€£¥₹]")
_FOLIO = re.compile(r"[-– ]*(?:[A-Z]-)?(?:\d{1,4}|[ivx]{1,6})[-– ]*")
_CLOSER = re.compile(r"\)?%\)?|\)")
_MARGIN = 0.13  # of the page's height
_EDGE = 0.055


def lay_out(spans: list[Span], rules: Rules, area: Box, turn: int) -> Page:
    rows = rows_of(with_ruled_tables(spans, rules, turn))
    _, top, _, bottom = turned_box(area, turn)
    head = _count_apart(rows, top, bottom - top)
    foot = _count_apart(rows[head:][::-1], bottom, bottom - top)
    page = Page()
    page.top = [_line(row, turn) for row in rows[:head]]
    page.bottom = [_line(row, turn) for row in rows[len(rows) - foot :]]
    page.body = parts_of(rows[head : len(rows) - foot], rules, turn)
    return page


def parts_of(rows: Rows, rules: Rules, turn: int) -> list[Paragraph | Grid]:
    found: list[Rows | Grid] = []
    for flow in flows_of(rows, rules.level):
        loose: Rows = []
        for row in flow:
            if grids := [span.grid for span in row if span.grid]:
                found += [*_unruled(loose, rules, turn), *grids]
                loose = []
            if row := [span for span in row if not span.grid]:
                loose.append(_with_signs_attached(row))
        found += _unruled(loose, rules, turn)
    texts = iter(gathered([each for each in found if not isinstance(each, Grid)]))
    parts: list[Paragraph | Grid] = []
    for each in found:
        parts += [each] if isinstance(each, Grid) else _paragraphs(next(texts), turn)
    return parts


def _unruled(rows: Rows, rules: Rules, turn: int) -> Iterator[Rows | Grid]:
    """The tables among the rows, and the stretches between them."""
    done = 0
    for first, stop in table_ranges(rows):
        if grid := grid_of(rows[first:stop], rules, turn):
            yield from (rows[done:first], grid)
            done = stop
    yield rows[done:]


def _count_apart(rows: Rows, edge: float, height: float) -> int:
    """How many of the first rows are in the margin at that edge, and are set off from the rest."""
    count = 0
    for at, row in enumerate(rows[:3]):
        lone_number = not at and len(row) == 1 and bool(_FOLIO.fullmatch(row[0].text))
        reach = (
            height if lone_number else _MARGIN * height
        )  # A short page may have its number under its text.
        if abs(row[0].base - edge) > reach or any(span.grid for span in row):
            break
        inner = rows[at + 1] if rows[at + 1 :] else []
        gap = abs(inner[0].base - row[0].base) / row[0].size if inner else 9
        if not at and inner and gap > 1.4 and row[0].size < 0.87 * min(span.size for span in inner):
            count = 1  # small print
            continue
        lined_up = sum(any(a.left < b.right and b.left < a.right for b in inner) for a in row)
        if len(inner) > 1 and lined_up > 1 and gap < 3.2:  # a table's row, or the first lines of two columns
            if len(row) > 2 or (is_figure(row[-1].text) and is_figure(inner[-1].text)):
                break
            continue
        further = abs(rows[at + 2][0].base - inner[0].base) / row[0].size if rows[at + 2 :] else 0
        at_edge = not at and abs(row[0].base - edge) < _EDGE * height
        if (
            at_edge
            or (lone_number and (gap > 1.4 or len(inner) == 1))
            or (gap > 1.7 and (gap > 3.2 or gap > 1.15 * further))
        ):
            count = at + 1
    return count


def _with_signs_attached(row: list[Span]) -> list[Span]:
    """Bullets, numbers of items, and the signs of amounts stand apart, but are not cells."""
    joined = row[:1]
    for span in row[1:]:
        last = joined[-1]
        is_item = len(row) == 2 and _MARKER.fullmatch(last.text) and not is_figure(span.text)
        if (is_item or _BULLET.fullmatch(last.text)) and span.left - last.right < 6 * span.size:
            joined[-1] = replace(span, text=f"{last.text} {span.text}", left=last.left, order=last.order)
        elif _CURRENCY.fullmatch(last.text) and is_figure(span.text) and not _CURRENCY.match(span.text):
            joined[-1] = replace(span, text=last.text + span.text)
        elif (
            _CLOSER.fullmatch(span.text)
            and last.text[-1].isdigit()
            and span.left - last.right < 2 * span.size
        ):
            joined[-1] = replace(last, text=last.text + span.text)
        elif (sign := last.text.rpartition(" "))[0] and _CURRENCY.fullmatch(sign[2]) and is_figure(span.text):
            joined[-1:] = (
                replace(last, text=sign[0], right=last.right - last.size),
                replace(span, text=sign[2] + span.text),
            )
        else:
            joined.append(span)
    return joined


def _paragraphs(rows: Rows, turn: int) -> list[Paragraph]:
    lines = [_line(row, turn) for row in rows]
    pitches = [
        (b[0].base - a[0].base) / line.size for (a, b), line in zip(pairwise(rows), lines, strict=False)
    ]
    usual = min(max(sorted(pitches)[len(pitches) // 3], 1.1), 2.4) if len(pitches) > 1 else 1.5
    paragraphs = [Paragraph(lines[:1])] if lines else []
    for (above, line), pitch in zip(pairwise(lines), pitches, strict=True):
        if not 0 <= pitch <= 1.25 * usual or (
            abs(line.size - above.size) > 0.15 * line.size and not line.ocr
        ):
            paragraphs.append(Paragraph([]))
        paragraphs[-1].lines.append(line)
    return paragraphs


def _line(row: list[Span], turn: int) -> Line:
    pieces = [row[0].text]
    for before, span in pairwise(row):
        is_far = are_far_apart(before, span) and not before.text.endswith(":")
        pieces += [" | " if is_far or (is_figure(before.text) and is_figure(span.text)) else " ", span.text]
    backwards = len(row) > 1 and is_right_to_left("".join(pieces))
    return line_of("".join(pieces[::-1] if backwards else pieces), row, turn)
