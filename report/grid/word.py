"""A table as the blocks of a Word document, in the order that Markdown has them."""

from collections.abc import Iterator

from ...text.safe import plain
from ..layout import Block, arrange
from ..sentences import Sentence, Span
from . import lines, summary
from .approval import approval
from .summary import Section
from .view import View


def table_blocks(view: View) -> Iterator[Block]:
    yield from arrange(view.without_cells())
    if view.awaits_approval:
        yield from _sections(approval(view))
        if not view.has_claims:
            return
    done = Span(summary.coverage(view) + view.words.stop, bold=True)
    yield Block("paragraph", _line(done, Span(f" {summary.doubt(view)}".rstrip())))
    yield from _sections([] if view.awaits_approval else summary.caveats(view))
    if view.started:
        header = [_line(Span(name)) for name in lines.header(view)]
        rows = [[_line(*cell) for cell in lines.row_of(view, row)] for row in view.started]
        yield Block("table", rows=[header, *rows])
    if not view.has_room_for_claims and (evidence := list(_evidence(view))):
        yield Block("heading", _line(Span(view.words.evidence)), number=1)
        yield from evidence


def _evidence(view: View) -> Iterator[Block]:
    for row in view.started:
        for at, (column, claim) in enumerate(lines.evidence_of(view, row)):
            if not at:
                yield Block("heading", _line(Span(lines.title_of(row))), number=2)
            lead_in = [lines.lead_in(view, column), Span(" ")]
            if claim.support == "quoted":
                yield Block("passage", _line(*lead_in) + view.phrasing.caption(claim), text=plain(claim.text))
            else:
                yield Block("paragraph", _line(*lead_in, *view.said(claim)))


def _sections(sections: list[Section]) -> Iterator[Block]:
    for line, items in sections:
        yield Block("paragraph", _line(Span(line)))
        if items:
            yield Block("bullet", children=[Block("item", _line(Span(item)), number=1) for item in items])


def _line(*spans: Span) -> list[Sentence]:
    return [Sentence(None, list(spans))]
