"""A table for a terminal: a real grid where one fits, and otherwise its counts and its first rows."""

from collections.abc import Generator, Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ...text.safe import one_line
from ..sentences import Sentence, Span
from ..terminal_answer import styled
from ..wrapping import Wrapped
from . import lines, summary
from .approval import NAMES_SHOWN, approval
from .summary import Section
from .tally import tally
from .view import DOUBTS, Row, View

MOST_ROWS = 50  # A longer table shows only its first rows.
FIRST_ROWS = 10
STACKED_ROWS = 3  # as many as a trial has
CITED_CELLS = 30  # A table this small is shown with all its claims.
DOUBTS_SHOWN = 8
NARROWEST = 15  # for a column of long text
INDENT = Text("  ")


def table_parts(view: View, width: int) -> Iterator[RenderableType]:
    """All that stands between the opening sentences and the notes."""
    if view.has_claims or not view.awaits_approval:
        yield from _table(view, width)
    if view.awaits_approval:  # last, so that it is in sight of the prompt
        yield from map(_section, approval(view))


def _table(view: View, width: int) -> Iterator[RenderableType]:
    complete = (yield from _cells(view, width)) if view.started else True
    done = Text(summary.coverage(view) + view.words.stop, "bold")
    caveats = [] if view.awaits_approval else summary.caveats(view, NAMES_SHOWN // 2)
    yield Group(Wrapped(Text.assemble(done, " ", summary.doubt(view))), *map(_section, caveats))
    if not complete:
        yield Text(summary.get_all(view), no_wrap=True, overflow="ignore")  # to be copied


def _cells(view: View, width: int) -> Generator[RenderableType, None, bool]:
    """Returns whether every claim was shown with its citation."""
    rows = view.started if len(view.started) <= MOST_ROWS else view.started[:FIRST_ROWS]
    grid = _grid(view, rows, width)
    small = len(view.started) * len(view.columns) <= CITED_CELLS
    if grid is None and not small and not view.has_room_for_claims:
        rows = rows[:STACKED_ROWS]
    cut = len(rows) < len(view.started)
    if cut:
        yield _counts(view)
    if grid is not None:
        yield grid
    if grid is None or (small and not view.has_room_for_claims):
        listed = [row for row in rows if grid is None or any(cell.is_read for cell in row.cells)]
        yield from (_stacked(view, row, with_claims=small or view.has_room_for_claims) for row in listed)
    if cut:
        yield Wrapped(Text(summary.first_rows(view, len(rows)), "dim"))
    complete = small or (view.has_room_for_claims and not cut)
    if not complete:
        yield from _doubts(view)
    return complete and not view.quotes_only


def _section(section: Section) -> RenderableType:
    items = [Wrapped(Text(item), INDENT, first=Text("- ")) for item in section.items]
    return Group(Wrapped(Text(section.line, "bold" if items else "")), *items)


def _text(spans: list[Span]) -> Text:
    return styled([Sentence(None, spans)])


def _grid(view: View, rows: list[Row], width: int) -> Table | None:
    names = [Text(name, "bold") for name in lines.header(view)]
    body = [list(map(_text, lines.row_of(view, row))) for row in rows]
    needs = [max(cell.cell_len for cell in column) or 1 for column in zip(*body, strict=True)]
    least = [_narrowest(column) for column in zip(names, *body, strict=True)]
    least[0] = max(least[0], min(needs[0], 2 * NARROWEST))
    if view.has_room_for_claims:
        least[-1] = max(least[-1], min(needs[-1], 2 * NARROWEST))
    room = width - 3 * (len(names) - 1)
    if sum(least) > room:
        return None
    widths = _shared(_shared(least, needs, room), [name.cell_len for name in names], room)
    wraps = any(need > given for need, given in zip(needs, widths, strict=True))
    table = Table(box=box.SQUARE, show_edge=False, pad_edge=False, show_lines=wraps, border_style="dim")
    for name, given in zip(names, widths, strict=True):
        table.add_column(Wrapped(name), width=given)
    for row in body:
        table.add_row(*map(Wrapped, row))
    return table


def _narrowest(column: tuple[Text, ...]) -> int:
    """Wide enough for its longest word, and for a cell to take about three lines."""
    words = [cell_len(word) for cell in column for word in cell.plain.split(" ")]
    return min(max(2, *words, *(cell.cell_len // 3 + 1 for cell in column)), NARROWEST)


def _shared(widths: list[int], needs: list[int], room: int) -> list[int]:
    """Narrow columns get all that they need, and the others share the rest."""
    capped = (
        [max(w, min(cap, need)) for w, need in zip(widths, needs, strict=True)] for cap in range(room + 1)
    )
    return max((each for each in capped if sum(each) <= room), key=sum)


def _stacked(view: View, row: Row, with_claims: bool) -> RenderableType:
    """A row as a list of its cells."""
    parts: list[RenderableType] = [Wrapped(Text(lines.title_of(row), "bold"))]
    for column, cell in zip(view.columns, row.cells, strict=True):
        spans = lines.value_of(view, column, cell)
        for claim in cell.claims if with_claims and cell.is_read else []:
            if claim.support == "quoted":
                spans += [Span(" "), *view.phrasing.backing(claim)]
            elif one_line(claim.text) == one_line(cell.text):
                spans = view.said(claim)
            else:  # The claim says its doubt itself.
                spans = [spans[0], Span(" · ", "aside"), *view.said(claim)]
        name = "" if view.is_questionnaire else one_line(column.name) + view.words.colon
        parts.append(Wrapped(Text.assemble((name, "dim"), _text(spans)), INDENT + INDENT, first=INDENT))
    return Group(*parts)


def _counts(view: View) -> RenderableType:
    return Group(
        *(
            Wrapped(
                Text.assemble((view.title(column) + view.words.colon, "bold"), tally(view, index)),
                INDENT,
                first=Text(),
            )
            for index, column in enumerate(view.columns)
        )
    )


def _doubts(view: View) -> Iterator[RenderableType]:
    """The cells that most need a look, gravest first."""
    doubtful = [
        (row, column, cell)
        for row in view.started
        for column, cell in zip(view.columns, row.cells, strict=True)
        if cell.marks and cell.marks[0] in DOUBTS
    ]
    doubtful.sort(key=lambda each: DOUBTS.index(each[2].marks[0]))
    parts: list[RenderableType] = [Text(view.terms.to_check, "bold")]
    for row, column, cell in doubtful[:DOUBTS_SHOWN]:
        spans = [Span(f"{row.name} · "), lines.lead_in(view, column)]
        spans += [span for claim in cell.claims for span in (Span(" "), *view.said(claim))]
        parts.append(Wrapped(_text(spans), INDENT, first=Text("- ")))
    if more := doubtful[DOUBTS_SHOWN:]:
        parts.append(Text(view.words.more.format(count=len(more)), "dim"))
    if doubtful:
        yield Group(*parts)
