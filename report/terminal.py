"""A result for a terminal. Everything is built as Rich `Text`, so no string is ever read as markup."""

import os
from collections.abc import Iterator
from pathlib import Path

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..answer.result import CitedClaim, Pending, Result
from ..state import Event, Passage, Todo
from ..text.safe import exact, gist, one_line, plain
from . import wording
from .labels import Labels, labels
from .old_layout import Grid, Section, arrange
from .wrapping import Wrapped

SUPPORT_STYLES = {
    "stated": "green",
    "inferred": "yellow",
    "conflicting": "magenta",
    "not_found": "",
    "quoted": "cyan",
}
TODO_STYLES = {"pending": "", "in_progress": "cyan", "completed": "green", "failed": "red", "dropped": "dim"}
EVENT_STYLES = {"issue": "red", "revision": "green", "change": "yellow", "notice": "yellow"}
NARROWEST_CELL = 20


def render_terminal(result: Result, width: int) -> RenderableType:
    parts: list[RenderableType] = []
    for block in _Screen(result, width).blocks():
        parts += [block, Text()]
    return Group(*parts[:-1])


def render_history(result: Result) -> RenderableType:
    words = labels(result.language)
    title = Text(words.history + (result.question and words.colon + one_line(result.question)), "bold")
    return Group(Wrapped(title), event_list(result.history, words))


def event_list(events: list[Event], words: Labels) -> Table:
    table = _columns(2)
    for event in events:
        subject = wording.subject(event)
        text = Text.assemble((subject and f"{subject} ", "dim"), plain(event.text).strip())
        if event.before and event.kind == "revision":
            text.append(f"\n{words.before}{words.colon}{one_line(event.before)}", "dim")
        table.add_row(Text(words.event[event.kind], EVENT_STYLES.get(event.kind, "bold")), Wrapped(text))
    return table


def todo_list(todos: list[Todo], words: Labels, activity: dict[str, str] | None = None) -> Table:
    """`activity` says, by id, what a todo in progress is doing."""
    table = _columns(3)
    for todo in todos:
        status = todo["status"]
        state = words.todo_status[status] if status in ("failed", "dropped") else ""
        remarks = "; ".join(filter(None, [state, wording.dependencies(todo, words)]))
        lines: list[RenderableType] = [
            Wrapped(Text.assemble(one_line(todo["content"]), (remarks and f" ({remarks})", "dim")))
        ]
        if status == "in_progress" and activity and todo["id"] in activity:
            lines.append(
                Text(f"↳ {one_line(activity[todo['id']])}", "dim", no_wrap=True, overflow="ellipsis")
            )
        mark = Text(wording.TODO_MARKS[status], TODO_STYLES[status])
        table.add_row(mark, Text(one_line(todo["id"], 16), "bold"), Group(*lines))
    return table


def _columns(count: int) -> Table:
    """Narrow columns, then one that takes the remaining width: a list with a hanging indent."""
    table = Table.grid(padding=(0, 1, 0, 0), expand=True)
    for _ in range(count - 1):
        table.add_column(no_wrap=True)
    table.add_column(ratio=1)
    return table


def _unbroken(line: Text) -> Text:
    """Leave a long line for the terminal to wrap, so that a path in it can still be clicked and copied."""
    line.no_wrap, line.overflow = True, "ignore"
    return line


class _Screen:
    def __init__(self, result: Result, width: int) -> None:
        self.result = result
        self.width = width
        self.words = labels(result.language)
        self.partly_reviewed = wording.partly_reviewed(result)

    def blocks(self) -> Iterator[RenderableType]:
        result, words = self.result, self.words
        if result.status != "done":
            style = "bold red" if result.status == "failed" else "bold yellow"
            reason = words.colon + one_line(result.stopped) if result.stopped else ""
            yield Wrapped(Text.assemble((words.status[result.status], style), reason))
        elif not result.claims:
            yield Text(words.no_claims)
        headline, sections = arrange(result)
        if headline:
            yield self.claim(headline, headline=True)
        for section in sections:
            yield from self.section(section)
        yield from self.sources(headline)
        title, todos = wording.shown_todos(result, words)
        if todos:
            yield Group(Text(title, "bold"), todo_list(todos, words))
        yield from (self.action(pending) for pending in result.pending if pending.kind == "action")
        if notes := wording.notes(result, words):
            yield Wrapped(Text("\n".join(notes), "yellow"))
        if checks := wording.checks(result, words):
            yield Wrapped(Text("\n".join(checks), "dim"))

    def section(self, section: Section) -> Iterator[RenderableType]:
        if section.title:
            yield Wrapped(Text(one_line(section.title), "bold underline"))
        if section.grid:
            yield self.table(section.grid)
        if section.form == "paragraph" or any(claim.support == "quoted" for claim in section.claims):
            yield from map(self.claim, section.claims)
        elif section.claims:
            table = _columns(2)
            for number, claim in enumerate(section.claims, 1):
                table.add_row(Text(f"{number}." if section.form == "steps" else "-"), self.claim(claim))
            yield table

    def table(self, grid: Grid) -> RenderableType:
        names = min(max(Text(one_line(name)).cell_len for name, _ in grid.rows), max(self.width // 5, 8))
        room = (self.width - names - 4) // len(grid.columns) - 3
        if room < NARROWEST_CELL:
            return self.stacked(grid)
        table = Table(box=box.ROUNDED, show_lines=True, border_style="dim")
        table.add_column(width=names)
        for column in grid.columns:
            table.add_column(Wrapped(Text(one_line(column))), max_width=room)
        for name, cells in grid.rows:
            table.add_row(Wrapped(Text(one_line(name), "bold")), *map(self.cell, cells))
        return table

    def stacked(self, grid: Grid) -> RenderableType:
        """A table with too many columns for this terminal, one cell under another."""
        parts: list[RenderableType] = []
        for name, cells in grid.rows:
            parts += [Text(), Wrapped(Text(one_line(name), "bold"))]
            for column, cell in zip(grid.columns, cells, strict=True):
                parts.append(Padding.indent(Wrapped(Text(one_line(column), "bold")), 2))
                parts.append(Padding.indent(self.cell(cell), 4))
        return Group(*parts[1:])

    def cell(self, claims: list[CitedClaim]) -> RenderableType:
        return Group(*map(self.claim, claims)) if claims else Wrapped(Text(self.words.missing_cell, "dim"))

    def claim(self, claim: CitedClaim, headline: bool = False) -> RenderableType:
        if claim.support == "quoted":
            return self.quotation(claim)
        failed = claim.review == "failed"
        lines = [Text(one_line(claim.text), "bold" if headline and not failed else "")]
        backing = [self.mark(claim), *([] if headline else map(self.citation, claim.citations))]
        lines.append(Text("  ").join(part for part in backing if part))
        if not headline:
            lines += [Text(line, "dim") for line in wording.other_evidence(claim, self.words)]
        lines += [Text(reason, "red") for reason in wording.reasons(claim)]
        return Wrapped(Text("\n").join(line for line in lines if line))

    def mark(self, claim: CitedClaim) -> Text:
        said = wording.mark(claim, self.words, self.partly_reviewed)
        if claim.review == "failed":
            failure = f"{wording.FAILED_MARK} {self.words.review['failed']}"
            return Text.assemble((failure, "bold red"), (said and f" ({said})", "dim"))
        if claim.support is None:
            return Text(said)
        return Text(f"{wording.SUPPORT_MARKS[claim.support]} {said}", SUPPORT_STYLES[claim.support])

    def citation(self, passage: Passage, from_here: bool = False) -> Text:
        """`from_here` gives the path from the working directory, which is the one that an editor opens."""
        if from_here and self.result.docs:
            file = Path(self.result.docs) / passage.path
            passage = passage.but(path=str(file).removeprefix(f"{Path.cwd()}{os.sep}"))
        locator = wording.locator(passage, self.words)
        return Text.assemble((wording.pointer(passage), "cyan"), (locator and f" ({locator})", "dim"))

    def quotation(self, claim: CitedClaim) -> RenderableType:
        places = [self.citation(passage, from_here=True) for passage in claim.citations]
        reasons = [Text(reason, "red") for reason in wording.reasons(claim)]
        return Group(
            _unbroken(Text("  ").join([self.mark(claim), *places])),
            *map(Wrapped, reasons),
            Wrapped(Text(plain(claim.text)), margin=Text("│ ", "dim")),
        )

    def sources(self, headline: CitedClaim | None) -> Iterator[RenderableType]:
        """Each cited place once, with a little of its text, so that most claims are verified at a glance."""
        claims = [
            claim for claim in self.result.claims if claim.support != "quoted" and claim is not headline
        ]
        cited: dict[Passage, str] = {}
        for claim in claims:
            for passage in claim.citations:
                cited[passage] = f"{cited.get(passage, '')} {claim.row} {claim.text}"
        lines: list[RenderableType] = [Text(self.words.sources, "bold")]
        for passage, claimed in cited.items():
            lines.append(_unbroken(self.citation(passage, from_here=True)))
            text = Text(gist(passage.quote, claimed, room=2 * (self.width - 10)))
            lines.append(Wrapped(text, margin=Text("│ ", "dim"), max_lines=2))
        if cited:
            yield Group(*lines)

    def action(self, pending: Pending) -> RenderableType:
        words = self.words
        title = words.action_waits.format(id=one_line(pending.id), tool=one_line(pending.tool or ""))
        lines = [Text(title, "bold"), Text(exact(pending.args or {}, indent=2))]
        if pending.outcome_unknown:
            lines.append(Text(words.outcome_unknown, "bold red"))
        return Wrapped(Text("\n").join(lines))
