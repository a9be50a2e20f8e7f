"""Tables with a box round every cell. Their rules say more surely than their text where a cell ends."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from .parts import Grid, Rule, Rules, Span, is_figure, rows_of
from .tables import Cells, grid_from, has_header

Place = tuple[int, int]  # row and column
_NEAR = 3  # points
_MAX_CROSSINGS = 500_000
_MAX_LINES = 30  # in a cell; a box with more frames a column of the page


def with_ruled_tables(spans: list[Span], rules: Rules, turn: int) -> list[Span]:
    """The spans, with those of each ruled table replaced by one that stands for it."""
    for mesh in _meshes(rules):
        xs = _edges(mesh.upright, mesh.level)
        ys = _edges(mesh.level, mesh.upright)
        inside: dict[Place, list[Span]] = defaultdict(list)
        outside = []
        for span in spans:
            row, column = bisect_right(ys, span.base - 0.3 * span.size), bisect_right(xs, span.left + _NEAR)
            is_inside = 0 < row < len(ys) and 0 < column < len(xs) and not span.grid
            (inside[row - 1, column - 1] if is_inside else outside).append(span)
        grid = _grid(inside, mesh, xs, ys, turn)
        titles = [
            s for s in outside if xs[0] < s.right and s.left < xs[-1] and 0 < ys[0] - s.base < 2 * s.size
        ]
        if grid and (grid.heads or len(titles) < 2):  # A header above the rules needs the other way.
            first = min((span for cell in inside.values() for span in cell), key=lambda span: span.order)
            spans = [
                *outside,
                Span("Table", xs[0], xs[-1], ys[0] + first.size, first.size, first.order, grid=grid),
            ]
    return spans


def _meshes(rules: Rules) -> Iterator[Rules]:
    """Sets of rules that touch each other."""
    if not 1 < len(rules.level) * len(rules.upright) < _MAX_CROSSINGS:
        return
    y, left, right = np.array(rules.level).T[:, :, None]
    x, top, bottom = np.array(rules.upright).T
    meets = (left - _NEAR < x) & (x < right + _NEAR) & (top - _NEAR < y) & (y < bottom + _NEAR)
    unseen = meets.any(axis=0)
    while unseen.any():
        upright = np.arange(len(x)) == unseen.argmax()
        while not np.array_equal(grown := meets[level := meets[:, upright].any(axis=1)].any(axis=0), upright):
            upright = grown
        unseen &= ~upright
        if level.sum() > 1:
            yield Rules(
                *(
                    [each[at] for at in np.flatnonzero(on)]
                    for each, on in zip(rules, (level, upright), strict=True)
                )
            )


def _edges(rules: list[Rule], across: list[Rule]) -> list[float]:
    """Where the rules lie. The ends of those across them close a table that has no frame."""
    edges = [min(rule.start for rule in across)]
    for at in [*(rule.at for rule in rules), max(rule.end for rule in across)]:
        if at - edges[-1] > _NEAR:
            edges.append(at)
    return edges


def _parted(rules: list[Rule], edges: list[float], others: list[float]) -> set[Place]:
    """Each edge and stretch between the other edges that a rule is drawn on."""
    middles = [(a + b) / 2 for a, b in pairwise(others)]
    return {
        (bisect_right(edges, rule.at + 0.1) - 1, stretch)
        for rule in rules
        for stretch in range(bisect_right(middles, rule.start), bisect_right(middles, rule.end))
    }


def _grid(
    inside: dict[Place, list[Span]], mesh: Rules, xs: list[float], ys: list[float], turn: int
) -> Grid | None:
    if len(inside) < 2 or len(xs) * len(ys) > 40 * len(inside):
        return None
    above, beside = _parted(mesh.level, ys, xs), _parted(mesh.upright, xs, ys)
    corners: dict[Place, Place] = {}  # the top left place of the cell that each place is in
    for row in range(len(ys) - 1):
        for column in range(len(xs) - 1):
            if column and (column, row) not in beside:
                corners[row, column] = corners[row, column - 1]
            elif row and (row, column) not in above and not _is_own_label(inside, row, column, len(xs)):
                corners[row, column] = corners[row - 1, column]
            else:
                corners[row, column] = row, column
    merged: dict[Place, list[Span]] = defaultdict(list)
    for place, spans in inside.items():
        merged[corners[place]] += spans
    cells = {corner: rows_of(spans) for corner, spans in merged.items()}
    crowded = sum(len(lines) for lines in cells.values() if _holds_several(lines))
    if crowded > 0.15 * sum(map(len, cells.values())) or any(
        len(lines) > _MAX_LINES for lines in cells.values()
    ):
        return None  # Its rules part only groups of rows or columns.
    rows, columns = (sorted({corner[axis] for corner in cells}) for axis in (0, 1))
    if sum(sum((row, column) in cells for column in columns) > 1 for row in rows) < min(len(rows), 2):
        return None
    texts = {corner: [span for line in lines for span in line] for corner, lines in cells.items()}
    records = [
        # A cell that is merged downwards labels each of its rows.
        {
            n: texts[corner]
            for n, column in enumerate(columns)
            if (corner := corners[row, column]) in texts and corner[1] == column
        }
        for row in rows
    ]
    # So does a title over several columns, where the row under it divides them.
    grouped = (
        len(rows) > 2
        and 1 < len(records[0]) < len(records[1])
        and len({corners[rows[0], c] for c in columns}) < len(columns)
    )
    if grouped and has_header(records[1:]):
        header: Cells = {}
        for n, column in enumerate(columns):
            owners = dict.fromkeys(corners[row, column] for row in rows[:2])
            header[n] = [span for corner in owners for span in texts.get(corner, [])]
        records[:2] = [header]
    titles = 1 if len(records[0]) == 1 and len(columns) > 2 and has_header(records[1:]) else 0
    extents = [(xs[column] + 1, xs[column + 1] - 1) for column in columns]
    return grid_from(records, extents, titles + has_header(records[titles:]), turn)


def _is_own_label(inside: dict[Place, list[Span]], row: int, column: int, columns: int) -> bool:
    """Whether a place starts a cell though no rule is above it, as where only the amounts are boxed."""
    own = inside.get((row, column))
    if not own or (row - 1, column) not in inside or own[0].text[0].islower():
        return False
    others = (inside.get((row, each)) for each in range(column + 1, columns))
    return any(cell and abs(own[0].base - cell[0].base) < 1 for cell in others)


def _holds_several(lines: list[list[Span]]) -> bool:
    """Whether a box has figures under or beside each other, or columns of its own."""
    figures = sum(
        is_figure(span.text) and span.text[-1] != "." and any(map(str.isdigit, span.text))
        for line in lines
        for span in line
    )
    split = sum(
        any(len(a.text) > 4 and b.left - a.right > 3 * b.size for a, b in pairwise(line)) for line in lines
    )
    return figures > 1 or split > len(lines) / 2
