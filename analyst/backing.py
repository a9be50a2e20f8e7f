"""What backs a sentence of a draft that has no mark of its own."""

from collections import defaultdict
from collections.abc import Iterator

from ..answer.marks import ADVICE, Mark
from ..corpus.pieces import leads_in
from .drafts import ITEMS, Sentence


def marks_of(sentences: list[Sentence]) -> list[Mark | None]:
    """Each sentence's mark. A list, a table or a snippet is cited once, on its lead-in or its column."""
    marked = {one.row for one in sentences if one.mark}
    lead_ins: dict[int, Mark | None] = {}  # by the depth of what each would lead into
    columns = {(one.spot.block, one.spot.cell): one.mark for one in sentences if one.spot.cell}
    marks: list[Mark | None] = []
    paragraph = ""
    for one in sentences:
        kind = one.spot.kind
        depth = 0 if kind == "heading" else one.spot.depth - (kind in ITEMS)
        may_borrow = kind not in ("paragraph", "heading") and one.row not in marked and not one.is_title
        borrowed = lead_ins.get(depth)
        if one.spot.cell:  # The sentence above a table may be about something else.
            borrowed = columns.get((one.spot.block, (0, one.spot.cell[1]))) or (
                borrowed if leads_in(paragraph) else None
            )
        else:
            paragraph = one.text
        mark = one.mark or (borrowed if may_borrow else None)
        marks.append(mark)
        if kind in (*ITEMS, "paragraph", "heading"):
            inside = depth + (kind in ITEMS)
            lead_ins = {at: above for at, above in lead_ins.items() if at < inside}
            leads = mark and kind != "heading" and (mark.numbers or (mark == ADVICE and leads_in(one.text)))
            lead_ins[inside] = mark if leads else None
    return marks


def bases_of(sentences: list[Sentence], marks: list[Mark | None]) -> dict[int, list[int]]:
    """What unmarked text and advice rest on: their row or paragraph, and what they lead into; or else all."""
    marks = [None if mark == ADVICE else mark for mark in marks]
    marked = [at for at, mark in enumerate(marks) if mark]
    near: defaultdict[object, list[int]] = defaultdict(list)
    for at in marked:
        near[sentences[at].row].append(at)
        near[sentences[at].spot.block].append(at)
    bases = {}
    for at, one in enumerate(sentences):
        if marks[at]:
            continue
        own = (near[one.row] if one.row[1] else []) or near[one.spot.block]
        if not one.spot.cell and (one.spot.kind == "heading" or leads_in(one.text)):
            own = sorted({*own, *(below for below in _introduced(sentences, at) if marks[below])})
        bases[at] = own or marked
    return bases


def _introduced(sentences: list[Sentence], at: int) -> Iterator[int]:
    """A heading's section with its subsections, or the blocks up to the next paragraph."""
    spot = sentences[at].spot
    for below in range(at + 1, len(sentences)):
        other = sentences[below].spot
        if other.kind == "heading" and (spot.kind != "heading" or other.depth <= spot.depth):
            return
        if spot.kind != "heading" and other.kind in ("paragraph", spot.kind) and other.depth <= spot.depth:
            return
        yield below
