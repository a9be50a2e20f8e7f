"""Reading order: cutting a page at its gutters, but not between the columns of a table.

The order of drawing is the best evidence. A file draws one column of text and then the next, while it draws
a table row by row. Where it does otherwise, the wording decides.
"""

from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from math import inf
from typing import NamedTuple

from .parts import Extent, Rule, Span, is_figure, rows_of
from .right_to_left import is_right_to_left

Rows = list[list[Span]]
_STOPS = (".", "!", "?", ":", "。", "！", "？")
_MAX_DEPTH = 24


class _Gutter(NamedTuple):
    x: float
    first: int  # row
    stop: int


def flows_of(rows: Rows, rules: list[Rule], depth: int = 0) -> list[Rows]:
    """The parts of a page that are each read from top to bottom, in the order of reading."""
    gutter = _best_gutter(rows, rules) if depth < _MAX_DEPTH else None
    if gutter is None:
        return [rows] if rows else []
    x, first, stop = gutter
    spans = [span for row in rows[first:stop] for span in row]
    sides = [rows_of([span for span in spans if (span.left < x) == west]) for west in (True, False)]
    if is_right_to_left("".join(span.text for span in spans[:20])):
        sides.reverse()
    return [flow for part in (rows[:first], *sides, rows[stop:]) for flow in flows_of(part, rules, depth + 1)]


def _best_gutter(rows: Rows, rules: list[Rule]) -> _Gutter | None:
    best, tallest = None, 0.0

    def height(gutter: _Gutter) -> float:
        return rows[gutter.stop - 1][0].base - rows[gutter.first][0].base

    for channel in sorted(_channels(rows), key=height, reverse=True):
        if height(channel) <= tallest:
            break
        for gutter in _gutters_in(channel, rows, rules):
            if height(gutter) > tallest:
                best, tallest = gutter, height(gutter)
    return best


def _channels(rows: Rows) -> Iterator[_Gutter]:
    """Strips of white that run down through two rows or more, with text on both sides."""
    gaps = [_gaps(row) for row in rows]
    least = 0.6 * sorted(row[0].size for row in rows)[len(rows) // 2] if rows else 0
    followed: list[tuple[float, float, int]] = []  # left, right and the row at which it stops
    for number, row in enumerate(gaps):
        followed = [strip for strip in followed if strip[2] > number]
        # Where columns do not share baselines, their gutter shows only between a row and the next.
        seeds = row[1:-1] or _gaps(sorted(chain(*rows[number : number + 2]), key=lambda s: s.left))[1:-1]
        for left, right in seeds:
            if right - left < least or any(left <= a and b <= right for a, b, _ in followed):
                continue
            first, stop = number, number + 1
            while stop < len(rows) and (strip := _narrowed(left, right, gaps[stop], least)):
                (left, right), stop = strip, stop + 1
            while first and (strip := _narrowed(left, right, gaps[first - 1], least)):
                (left, right), first = strip, first - 1
            followed.append((left, right, stop))
            if stop - first > 1:
                yield _Gutter((left + right) / 2, first, stop)


def _gaps(row: list[Span]) -> list[Extent]:
    """The white in a row, from its left margin to its right one."""
    edges = accumulate((span.right for span in row), max, initial=-inf)
    return list(zip(edges, [*(span.left for span in row), inf], strict=True))


def _narrowed(left: float, right: float, gaps: list[Extent], least: float) -> Extent | None:
    """What a row leaves of a strip. Text is ragged on the right, so the strip keeps to its own right."""
    for start, end in reversed(gaps):
        if start < right and min(end, right) - max(start, left) > least:
            return max(start, left), min(end, right)
    return None


def _gutters_in(channel: _Gutter, rows: Rows, rules: list[Rule]) -> Iterator[_Gutter]:
    x, first, stop = channel
    crossing = [rule.at for rule in rules if rule.start < x - 3 and x + 3 < rule.end]
    bands = [(first + a, first + b) for a, b in _bands(rows[first:stop])]
    two_sided = [(a, b) for a, b in bands if len({span.left < x for row in rows[a:b] for span in row}) == 2]
    if len(two_sided) > 2 and _is_prose_drawn_by_row(rows[first:stop], x, crossing):
        yield channel
        return
    for a, b in two_sided:
        if b - a > 1 and _is_drawn_apart(rows[a:b], x, crossing, repeated=len(two_sided) > 2):
            # Where the right column is drawn first, the ends of the longer one fall outside the band.
            backwards = min((span for row in rows[a:b] for span in row), key=lambda span: span.order).left > x
            while backwards and a > first and _hangs_on(rows[a - 1], rows[a]):
                a -= 1
            while backwards and b < stop and _hangs_on(rows[b], rows[b - 1]):
                b += 1
            yield _Gutter(x, a, b)


def _bands(rows: Rows) -> list[tuple[int, int]]:
    """Runs of rows, each of which is drawn completely before the next is begun."""
    latest = list(accumulate((max(span.order for span in row) for row in rows), max))
    earliest = list(accumulate((min(span.order for span in row) for row in reversed(rows)), min))[::-1]
    return list(
        pairwise([0, *(at for at in range(1, len(rows)) if latest[at - 1] < earliest[at]), len(rows)])
    )


def _hangs_on(row: list[Span], neighbour: list[Span]) -> bool:
    return len(row) == 1 and abs(row[0].base - neighbour[0].base) < 2.2 * row[0].size


def _sides(rows: Rows, x: float) -> tuple[Rows, Rows]:
    west = [part for row in rows if (part := [span for span in row if span.left < x])]
    east = [part for row in rows if (part := [span for span in row if span.left >= x])]
    return west, east


def _is_drawn_apart(rows: Rows, x: float, crossing: list[float], repeated: bool) -> bool:
    west, east = _sides(rows, x)
    lines = max(len(west), len(east))
    top, bottom, size = rows[0][0].base, rows[-1][0].base, rows[0][0].size
    boxed = sum(top - 2 * size < at < bottom + 1.5 * size for at in crossing) > 1
    prose = [_is_prose([row[-1] for row in west]), _is_prose([row[0] for row in east])]
    if (repeated or boxed) and lines < (8 if all(prose) else 16):  # one row of a table, with tall cells
        return False
    if all(prose):
        return not _is_tabular(west, east, crossing)
    drawn = sorted((span.order, span.left < x) for row in rows for span in row)
    returns = sum(after[1] and not before[1] for before, after in pairwise(drawn))
    if lines < 4 or returns > lines / 5 or sum(top < at < bottom - size for at in crossing) > 2:
        return False
    shared = sum(abs(row[0].base - row[-1].base) < 1 for row in rows if row[0].left < x <= row[-1].left)
    if shared < 0.7 * min(len(west), len(east)):
        return True
    # The rows line up, as they do in a table that is drawn column by column.
    if sum(is_figure(row[0].text) for row in east) > len(east) / 2:
        return prose[0] and shared < len(west) / 2
    two_tables = all(sum(len(row) > 1 for row in side) > len(side) / 2 for side in (west, east))
    wordy = all(sum(row[0].text.count(" ") > 3 for row in side) > len(side) / 2 for side in (west, east))
    return any(prose) or wordy or shared < 0.7 * lines or (two_tables and is_figure(west[-1][-1].text))


def _is_prose_drawn_by_row(rows: Rows, x: float, crossing: list[float]) -> bool:
    west, east = _sides(rows, x)
    both = _is_prose([row[-1] for row in west]) and _is_prose([row[0] for row in east])
    return both and not _is_tabular(west, east, crossing)


def _is_tabular(west: Rows, east: Rows, crossing: list[float]) -> bool:
    """Whether prose on two sides is in rows: ruled off, or with paragraphs that always start together."""
    top, bottom = max(west[0][0].base, east[0][0].base), min(west[-1][0].base, east[-1][0].base)
    if len({round(at / 4) for at in crossing if top < at < bottom}) > 1:
        return True
    starts = [_paragraph_starts(side) for side in (west, east)]
    together = len(starts[0] & starts[1])
    return together > 1 and together > 0.7 * max(map(len, starts))


def _paragraph_starts(rows: Rows) -> set[int]:
    pitches = sorted(below[0].base - above[0].base for above, below in pairwise(rows))
    return {
        round(below[0].base)
        for above, below in pairwise(rows)
        if below[0].text[0].isupper()
        and (
            below[0].base - above[0].base > 1.2 * pitches[len(pitches) // 4]
            or above[-1].text.endswith(_STOPS)
        )
    }


def _is_prose(lines: list[Span]) -> bool:
    """Whether long lines run on into each other, as those of a paragraph do."""
    if len(lines) < 3:
        return False
    widths = sorted(span.right - span.left for span in lines)
    full = 0.7 * widths[len(widths) * 4 // 5]
    runs_on = sum(
        above.right - above.left > max(full, 7 * above.size)
        and below.text[0].isalpha()
        and not below.text[0].isupper()
        and not above.text.endswith(_STOPS)
        for above, below in pairwise(lines)
    )
    return runs_on >= max(0.3 * (len(lines) - 1), 2) and any(
        mark in s.text for s in lines for mark in ".,。，،।"
    )
