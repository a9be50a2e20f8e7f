"""A run as it happens, on stderr: a live todo list on a terminal, plain lines elsewhere."""

import sys
import threading
import time
from datetime import timedelta
from math import ceil
from typing import Self

from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.segment import Segment, SegmentLines
from rich.spinner import Spinner
from rich.text import Text

from ..report import wording
from ..report.labels import ENGLISH
from ..report.terminal import event_list, render_draft, todo_list
from ..state import Event, Todo, Usage, add_usage
from ..threads.updates import Announcement, Draft, News, Rows, Stored
from .output import console, say

NEWS = ("issue", "revision", "change")
NEWS_SHOWN = 4
LINES_OF_A_LOG = 20  # about a table's rows
BAR_WIDTH = 40
URGENCY = ("in_progress", "failed", "pending", "completed", "dropped")


class Progress:
    """Call it with each piece of a run's news. It can be entered again after an approval."""

    def __init__(self) -> None:
        self.thread: str | None = None  # once there is one to resume
        self._announcements: dict[str, bool] = {}  # each with whether it has been shown
        self._todos: list[Todo] = []
        self._rows: Rows | None = None  # A table has a bar in place of its todos.
        self._activity: dict[str, str] = {}
        self._news: list[Event] = []
        self._draft: list[list[Segment]] = []  # laid out once, not for each frame
        self._usage = Usage()
        self._earlier_seconds = 0.0
        self._entered = time.monotonic()
        self._paused_until = 0.0
        self._worked = False
        self._live: Live | None = None
        self._spinner = Spinner("dots", style="cyan")
        self._lock = threading.Lock()  # parallel todos report from their own threads

    def __enter__(self) -> Self:
        self._entered = time.monotonic()
        self._worked, self._rows = False, None
        self._console = console(sys.stderr)
        if sys.stderr.isatty() and self._console.is_interactive:
            self._live = Live(
                console=self._console,
                get_renderable=self._frame,
                refresh_per_second=8,
                transient=True,
                redirect_stdout=False,
            )
            self._live.start(refresh=True)
        return self

    def __exit__(self, *exception: object) -> None:
        if any(todo["status"] not in ("completed", "dropped") for todo in self._todos):
            self._worked = False  # the approval prompt or the result is about to list these todos itself
        self.close()

    def close(self) -> None:
        """Restore the cursor, and leave the todos and the findings on the screen. Safe to call twice."""
        live, self._live = self._live, None
        if live is None:
            return
        self._draft = []
        live.stop()
        self._earlier_seconds += time.monotonic() - self._entered
        findings = [event for event in self._news if event.kind in ("issue", "revision")]
        if self._worked:
            self._console.print(
                Text(), todo_list(self._todos, ENGLISH), event_list(findings, ENGLISH), Text()
            )
        self._news = []

    def __call__(self, update: News) -> None:
        with self._lock:
            if isinstance(update, Announcement):  # It waits for more news, so a refusal stays one line.
                self._announcements.setdefault(update.text, False)
                return
            for text in [text for text, shown in self._announcements.items() if not shown]:
                self._announcements[text] = True
                self._note(Event(kind="notice", text=text))
            if isinstance(update, Stored):
                self.thread = update.thread
            elif isinstance(update, Draft):
                if self._live:  # A log or a pipe could not take it back.
                    draft = render_draft(update.result, self._console.width)
                    self._draft = self._console.render_lines(draft, pad=False)
            elif isinstance(update, Usage):
                self._usage = add_usage(self._usage, update)
            elif isinstance(update, timedelta):
                self._paused_until = time.monotonic() + update.total_seconds()
            elif isinstance(update, Event):
                self._note(update)
            elif isinstance(update, Rows):
                self._count(update)
            elif not self._rows:
                self._track(update)

    def _note(self, event: Event) -> None:
        if event.kind in ("search", "tool"):
            self._activity |= dict.fromkeys(event.todos, event.text)
        elif event.kind in NEWS:
            self._news.append(event)
        elif event.kind == "notice":
            if self._live:  # printed above the list, where it stays: some notices are not in the result
                self._console.print(event_list([event], ENGLISH))
        else:
            return
        if self._live is None:
            subject = wording.subject(event)
            say(f"{ENGLISH.event[event.kind]}{subject and f' ({subject})'}: {event.text}")

    def _count(self, rows: Rows) -> None:
        before, self._rows = self._rows, rows
        step = ceil(rows.total / LINES_OF_A_LOG) or 1
        is_news = (
            before
            and before.done != rows.done
            and (before.done // step != rows.done // step or rows.done == rows.total)
        )
        if self._live is None and is_news:
            say(f"{rows.done:,} of {rows.total:,} rows")

    def _track(self, todos: list[Todo]) -> None:
        known = {todo["id"]: todo["status"] for todo in self._todos}
        self._todos = list(todos)
        for todo in todos:
            if todo["status"] != known.get(todo["id"], "pending"):
                self._worked = True
                if self._live is None:
                    say(f"[{ENGLISH.todo_status[todo['status']]}] {todo['id']}: {todo['content']}")

    def _frame(self) -> RenderableType:
        news = event_list(self._news[-NEWS_SHOWN:], ENGLISH)
        seconds = self._earlier_seconds + time.monotonic() - self._entered
        cost = wording.cost(self._usage.but(seconds=seconds))
        self._spinner.update(text=Text.assemble(self._stage(), (f" · {cost}", "dim")))
        below = Group(news, self._spinner)
        if self._rows:
            width = min(BAR_WIDTH, self._console.width)
            return Group(ProgressBar(self._rows.total, self._rows.done, width), Text(), below)
        # A frame taller than the screen cannot be redrawn or erased.
        room = self._console.height - len(self._console.render_lines(below)) - 2
        return Group(self._cropped_draft(room) if self._draft else self._urgent_todos(room // 2), below)

    def _cropped_draft(self, room: int) -> RenderableType:
        draft = self._draft
        shown = draft[: max(room, 1)]
        return Group(SegmentLines(shown, new_lines=True), Text("…" if len(shown) < len(draft) else "", "dim"))

    def _urgent_todos(self, room: int) -> RenderableType:
        todos = self._todos
        urgent = sorted(todos, key=lambda todo: URGENCY.index(todo["status"]))[: max(room, 1)]
        shown = [todo for todo in todos if todo in urgent]
        parts: list[RenderableType] = [todo_list(shown, ENGLISH, self._activity)]
        if len(shown) < len(todos):
            parts.append(Text(f"  {ENGLISH.more.format(count=len(todos) - len(shown))}", "dim"))
        return Group(*parts)

    def _stage(self) -> str:
        if (left := self._paused_until - time.monotonic()) > 0:
            return f"Rate limited; going on in {ceil(left)} s"
        if self._rows:
            return f"{self._rows.done:,} of {self._rows.total:,} rows"
        finished = sum(todo["status"] not in ("pending", "in_progress") for todo in self._todos)
        if not self._todos:
            return "Working"
        return "Checking" if finished == len(self._todos) else f"{finished} of {len(self._todos)} done"
