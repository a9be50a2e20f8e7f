"""A table as Markdown: a grid of short values, which reads well raw, and then each row's cited claims."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from rich.cells import cell_len

from ...text.safe import plain
from ..markdown_text import fenced
from ..sentences import Span, spans_of
from . import lines, summary
from .approval import NAMES_SHOWN, approval
from .summary import Section
from .view import Row, View

ALIGNED = 40  # A longer cell does not widen its whole column.
# `check` would take a value such as "app.py:12" for a citation, except in a code span.
_NAMES_A_PLACE = re.compile(r"\w\.[A-Za-z]\w*(?::|#L|[,:]? \(?(?:pp?\.|§|pages?|lines?|slide) ?)\d")
Inline = Callable[[list[Span]], str]


def table_parts(view: View, inline: Inline, max_rows: int | None = None) -> Iterator[str]:
    """All that stands between the opening sentences and the notes."""
    rows = view.started[:max_rows]
    if view.awaits_approval:
        yield from (_section(section, inline) for section in approval(view))
        if not view.has_claims:
            return
    done = Span(summary.coverage(view) + view.words.stop, bold=True)
    yield inline([done, Span(f" {summary.doubt(view)}".rstrip())])
    if not view.awaits_approval:
        yield from (_section(one, inline) for one in summary.caveats(view, max_rows and NAMES_SHOWN))
    if rows:
        yield _grid(view, rows, inline)
    if len(rows) < len(view.started):
        yield inline([Span(f"{summary.first_rows(view, len(rows))} {summary.get_all(view)}")])
    if not view.has_room_for_claims and (evidence := list(_evidence(view, rows, inline))):
        yield f"### {view.words.evidence}"
        yield from evidence


def _section(section: Section, inline: Inline) -> str:
    items = "\n".join(f"- {inline([Span(item)])}" for item in section.items)
    return inline([Span(section.line)]) + (items and f"\n\n{items}")


def _grid(view: View, rows: list[Row], inline: Inline) -> str:
    known: dict[tuple[Span, ...], tuple[str, int]] = {}  # Most values stand in many rows.

    def written(spans: list[Span]) -> tuple[str, int]:
        if (found := known.get(key := tuple(spans))) is None:
            if spans and not any(span.passage for span in spans) and _NAMES_A_PLACE.search(spans[0].text):
                spans = [replace(spans[0], code=True), *spans[1:]]
            text = inline(spans).replace("|", "\\|")
            found = known[key] = text, len(text) if text.isascii() else cell_len(text)
        return found

    table = [[written([Span(name)]) for name in lines.header(view)]]
    table += [list(map(written, lines.row_of(view, row))) for row in rows]
    widths = [max([3, *(n for _, n in column if n <= ALIGNED)]) for column in zip(*table, strict=True)]
    table.insert(1, [("-" * width, width) for width in widths])
    padded = (
        [text + " " * (width - n) for (text, n), width in zip(row, widths, strict=True)] for row in table
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def _evidence(view: View, rows: list[Row], inline: Inline) -> Iterator[str]:
    lead_ins = {column.name: inline([lines.lead_in(view, column)]) for column in view.columns}
    for row in rows:
        parts = []
        for column, claim in lines.evidence_of(view, row):
            if not view.quotes_only:
                parts.append(f"- {lead_ins[column.name]} {inline(view.said(claim))}")
                continue
            parts += [] if view.is_questionnaire else [lead_ins[column.name]]
            if claim.support == "quoted":  # `check` knows a passage by the bare citation above it.
                parts += [inline(spans_of(view.phrasing.caption(claim))), fenced(plain(claim.text), "text")]
            else:
                parts.append(inline(view.said(claim)))
        if parts:
            yield f"#### {inline([Span(lines.title_of(row))])}"
            yield ("\n\n" if view.quotes_only else "\n").join(parts)
