"""A result for a terminal. Everything is built as Rich `Text`, so no string is ever read as markup."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ..answer.result import Pending, Result
from ..state import Event, Todo
from ..text.safe import exact, one_line, plain
from . import wording
from .grid.terminal import table_parts
from .grid.view import View
from .labels import Labels, labels
from .terminal_answer import Answer, spaced
from .wrapping import Wrapped

TODO_STYLES = {"pending": "", "in_progress": "cyan", "completed": "green", "failed": "red", "dropped": "dim"}
EVENT_STYLES = {"issue": "red", "revision": "green", "change": "yellow", "notice": "yellow"}


def render_terminal(result: Result, width: int) -> RenderableType:
    return spaced(_everything(result, width))


def render_draft(result: Result, width: int) -> RenderableType:
    """The answer as it was written, before any check."""
    title = Text(labels(result.language).draft, "bold yellow")
    return spaced([title, *Answer(wording.as_draft(result), width).body()])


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


def _everything(result: Result, width: int) -> Iterator[RenderableType]:
    words, view = labels(result.language), View(result) if result.table else None
    if status := wording.status(result, words):
        style = "bold red" if result.status == "failed" else "bold yellow"
        yield Wrapped(Text.assemble((status[0], style), status[1]))
    if view:
        yield from Answer(view.without_cells(), width).body()
        yield from table_parts(view, width)
    else:
        yield from _answer(result, width, words)
    yield from (_action(pending, words) for pending in result.pending if pending.kind == "action")
    if notes := wording.notes(result, words):
        yield Wrapped(Text("\n".join(notes), "yellow"))
    if footer := view.footer() if view else wording.footer(result, words):
        yield Wrapped(Text(footer, "dim"))


def _answer(result: Result, width: int, words: Labels) -> Iterator[RenderableType]:
    answer = Answer(result, width)
    yield from answer.body()
    if lines := wording.not_covered(result, words):
        yield Wrapped(Text("\n".join(lines)))
    yield from answer.sources()
    title, todos = wording.shown_todos(result, words)
    if todos:
        yield Group(Text(title, "bold"), todo_list(todos, words))


def _action(pending: Pending, words: Labels) -> RenderableType:
    title = words.action_waits.format(id=one_line(pending.id), tool=one_line(pending.tool or ""))
    lines = [Text(title, "bold"), Text(exact(pending.args or {}, indent=2))]
    if pending.outcome_unknown:
        lines.append(Text(words.outcome_unknown, "bold red"))
    return Wrapped(Text("\n").join(lines))
