"""Give every claim a spot. Quoted passages, and the claims of threads stored without spots, have none."""

from collections.abc import Iterator
from itertools import groupby

from ..answer.claims import is_gap
from ..answer.result import CitedClaim, Result
from ..state import HEADLINE, Layout, Spot
from .labels import Labels, labels

_SECTION_LEVEL = 3


def placed(result: Result) -> list[tuple[Spot, CitedClaim]]:
    """The claims and titles in reading order, without the gaps, which are named under the answer."""
    claims = [claim for claim in result.claims if not is_gap(claim)]
    written = [(claim.spot, claim) for claim in [*claims, *result.titles] if claim.spot]
    unplaced = [claim for claim in claims if not claim.spot]
    blocks = enumerate(_blocks(unplaced, result.layout, labels(result.language)))
    return [
        *((spot.but(block=f"unplaced {number}"), claim) for number, block in blocks for spot, claim in block),
        *sorted(written, key=lambda each: each[0].order),
    ]


def _blocks(
    claims: list[CitedClaim], layout: Layout, words: Labels
) -> Iterator[list[tuple[Spot, CitedClaim]]]:
    if claims[1:] and claims[0].id == HEADLINE:
        yield [(Spot(), claims[0])]
        claims = claims[1:]
    sections = [(title, list(group)) for title, group in groupby(claims, lambda claim: claim.section)]
    only_table = sum(any(map(_in_table, group)) for _, group in sections) == 1
    for title, group in sections:
        if title:
            yield [(Spot(kind="heading", depth=_SECTION_LEVEL), _title(title))]
        if cells := [claim for claim in group if _in_table(claim)]:
            yield list(_table(cells, layout, only_table, words))
        alone = len(group) == 1 and (len(claims) == 1 or bool(title))
        if alone or layout.form == "paragraph" or any(claim.support == "quoted" for claim in group):
            spot = Spot()
        else:
            spot = Spot(kind="step" if layout.form == "steps" else "bullet", depth=1)
        for claim in group:
            if not _in_table(claim):
                own = Spot(kind="code", language="text") if claim.support == "quoted" else spot
                yield [(own, _labelled(claim, words.colon))]


def _title(text: str) -> CitedClaim:
    return CitedClaim(text=text, support=None, review="rules_only", spot=Spot(title=True))


def _in_table(claim: CitedClaim) -> bool:
    return bool(claim.row and claim.column)


def _labelled(claim: CitedClaim, colon: str) -> CitedClaim:
    """A claim with a row but no column, or the reverse, has no cell, and may need that name to make sense."""
    name = claim.row or claim.column
    return claim if name.casefold() in claim.text.casefold() else claim.but(text=name + colon + claim.text)


def _table(
    claims: list[CitedClaim], layout: Layout, only_table: bool, words: Labels
) -> Iterator[tuple[Spot, CitedClaim]]:
    def ordered(asked: list[str], present: list[str]) -> list[str]:
        # A row or column that was asked for shows even when empty, unless another table may hold it.
        return list(dict.fromkeys([name for name in asked if only_table or name in present] + present))

    cells: dict[tuple[str, str], list[CitedClaim]] = {}
    for claim in claims:
        cells.setdefault((claim.row, claim.column), []).append(claim)
    columns = list(enumerate(ordered(layout.columns, [claim.column for claim in claims]), 1))
    yield from ((Spot(kind="cell", cell=(0, across)), _title(column)) for across, column in columns)
    for down, row in enumerate(ordered(layout.rows, [claim.row for claim in claims]), 1):
        yield Spot(kind="cell", cell=(down, 0)), _title(row)
        for across, column in columns:
            for claim in cells.get((row, column)) or [_title(words.missing_cell)]:
                yield Spot(kind="cell", cell=(down, across)), claim
