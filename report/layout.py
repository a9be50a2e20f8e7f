"""Arrange claims into paragraphs, lists, tables and snippets, the same way for every format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from ..answer.claims import is_advice
from ..answer.result import CitedClaim, Result
from ..state import Spot
from ..text.safe import plain
from . import wording
from .labels import labels
from .placing import placed
from .sentences import Phrasing, Sentence, Span, is_cited_by_row, needs_no_citation

LISTS = ("bullet", "step", "task")
Kind = Literal["paragraph", "quote", "heading", "code", "passage", "table", "bullet", "step", "task", "item"]
Placed = list[tuple[Spot, CitedClaim]]


@dataclass
class Block:
    """A `bullet`, `step` or `task` block is a whole list, and its children are its items."""

    kind: Kind
    sentences: list[Sentence] = field(default_factory=list)  # of a snippet or a passage, its caption
    children: list["Block"] = field(default_factory=list)
    rows: list[list[list[Sentence]]] = field(default_factory=list)  # the header first
    number: int = 0  # a heading's level, or a step's number
    text: str = ""  # a snippet or a verbatim passage
    language: str = ""


@dataclass
class _Level:
    """The answer itself, or a list item that may still be continued."""

    blocks: list[Block]
    lead_in: CitedClaim | None = None


def arrange(result: Result) -> list[Block]:
    words, absent = labels(result.language), wording.first_not_found(result)
    searched = {absent.id: wording.searched(result, words)} if absent else {}
    phrasing = Phrasing(words, wording.partly_reviewed(result), searched)
    levels = [_Level([])]
    for group in _groups(placed(result)):
        spot, claims = group[0][0], [claim for _, claim in group]
        inside = 0 if spot.kind == "heading" else spot.depth - (spot.kind in LISTS)
        del levels[max(inside, 0) + 1 :]
        level = levels[-1]
        if spot.kind in LISTS:
            if not level.blocks or level.blocks[-1].kind != spot.kind:
                level.blocks.append(Block(spot.kind))
            items = level.blocks[-1].children
            number = items[-1].number + 1 if items else max(spot.number, 1)
            items.append(Block("item", phrasing.sentences(claims, level.lead_in), number=number))
            lead_in = level.lead_in if needs_no_citation(claims, level.lead_in) else claims[-1]
            levels.append(_Level(items[-1].children, lead_in))
        elif spot.kind == "cell":
            level.blocks.append(_table(group, phrasing))
        elif spot.kind == "code":
            level.blocks += [_verbatim(claim, spot, phrasing, level.lead_in) for claim in claims]
        elif spot.kind == "quote" and level.lead_in and is_advice(level.lead_in):
            # A suggested wording will be copied, so its label stays on the lead-in.
            level.blocks.append(Block("quote", phrasing.sentences(claims, level.lead_in)))
        else:
            level.blocks.append(
                Block(spot.kind, phrasing.sentences(claims), number=min(max(spot.depth, 1), 6))
            )
            level.lead_in = claims[-1] if spot.kind == "paragraph" else None
    return levels[0].blocks


def claims_in(blocks: list[Block]) -> Iterator[CitedClaim]:
    """The claims as they are read, which in a table is row by row."""
    for block in blocks:
        in_cells = [sentence for row in block.rows for cell in row for sentence in cell]
        yield from (sentence.claim for sentence in block.sentences + in_cells if sentence.claim)
        yield from claims_in(block.children)


def _groups(claims: Placed) -> Iterator[Placed]:
    return (list(group) for _, group in groupby(claims, lambda each: (each[0].block, each[0].kind)))


def _table(group: Placed, phrasing: Phrasing) -> Block:
    cells: dict[tuple[int, int], list[CitedClaim]] = {}
    for spot, claim in group:
        cells.setdefault(spot.cell or (0, 0), []).append(claim)
    columns = range(max(column for _, column in cells) + 1)
    numbers = sorted({0, *(row for row, _ in cells)})
    rows = [[phrasing.sentences(cells.get((row, column), [])) for column in columns] for row in numbers]
    if any(is_cited_by_row(claim) for _, claim in group):
        rows[0].append([Sentence(None, [Span(phrasing.words.sources)])])
        for number, row in zip(numbers[1:], rows[1:], strict=True):
            row.append(phrasing.row_sources([one for at in columns for one in cells.get((number, at), [])]))
    return Block("table", rows=rows)


def _verbatim(claim: CitedClaim, spot: Spot, phrasing: Phrasing, lead_in: CitedClaim | None) -> Block:
    kind = "passage" if claim.support == "quoted" else "code"
    text = plain(claim.text) if kind == "passage" else plain(claim.text).strip("\n")
    return Block(kind, phrasing.caption(claim, lead_in), text=text, language=spot.language)
