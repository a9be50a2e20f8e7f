"""Keeping a paragraph whole where a label beside it, or a false gutter, would break into it."""

from collections.abc import Iterator
from itertools import pairwise

from .columns import Rows
from .parts import Span

_FAR = 2.5  # ems


def gathered(stretches: list[Rows]) -> list[Rows]:
    """The same spans, with the lines of a paragraph that was drawn in one go moved up to its first."""
    if len(stretches) == 1 and all(len(row) == 1 for row in stretches[0]):
        return stretches
    drawn = sorted((piece for rows in stretches for row in rows for piece in _pieces(row)), key=_order)
    chains: list[Rows] = []
    for piece in drawn:
        if not chains or not _is_under(piece[0], chains[-1][-1][0]):
            chains.append([])
        chains[-1].append(piece)
    paragraphs = [
        chain for chain in chains if sum(p[0].text[0].islower() for p in chain[1:]) > max(len(chain) / 3, 1)
    ]
    owners = {id(span): chain for chain in paragraphs for piece in chain for span in piece}
    return [[each for row in rows for each in _rows_for(row, owners)] for rows in stretches]


def _rows_for(row: list[Span], owners: dict[int, Rows]) -> Iterator[list[Span]]:
    if others := [span for span in row if id(span) not in owners]:
        yield others
    for span in row:
        if (chain := owners.get(id(span))) and chain[0][0] is span:
            yield from chain


def _order(piece: list[Span]) -> int:
    return piece[0].order


def _pieces(row: list[Span]) -> Rows:
    """A row's spans, parted where they are far apart or where other text was drawn between them."""
    pieces = [row[:1]]
    for before, span in pairwise(row):
        follows = 0 <= span.order - before.order <= len(before.text) + 2
        if not follows or are_far_apart(before, span):
            pieces.append([])
        pieces[-1].append(span)
    return pieces


def are_far_apart(before: Span, span: Span) -> bool:
    """More so than the words of a narrow justified column."""
    mid_sentence = before.text[0].islower() and span.text[0].islower()
    return span.left - before.right > _FAR * span.size * (3 if mid_sentence else 1)


def _is_under(span: Span, above: Span) -> bool:
    aligned = abs(span.left - above.left) < 3 * span.size and abs(span.size - above.size) < 0.1 * span.size
    return aligned and 0.8 < (span.base - above.base) / span.size < 1.8
