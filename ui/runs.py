"""Work that goes on in the background, whether or not a page is open, and how far it is."""

import threading
import time
from collections.abc import Callable
from datetime import timedelta
from itertools import groupby
from math import ceil
from typing import Any

from ..answer.result import CitedClaim, Grid
from ..report.grid.labels import GridLabels
from ..report.grid.values import worded
from ..state import Event, Todo, Usage, add_usage
from ..text.safe import one_line
from ..threads.updates import Draft, News, Rows, Stored
from .folders import Reading
from .sentences import for_the_page, sentence_of

REFUSAL_SECONDS = 2.0
ROWS_SHOWN = 60
NOTICES_SHOWN = 3


class Run:
    """Call it with each piece of a run's news."""

    def __init__(self, title: str, thread: str | None = None, halt: Callable[[str], None] = print) -> None:
        self.title, self.thread, self.started = title, thread, time.time()
        self.problem = ""
        self.reading: Reading | None = None  # of the folder, before anything is asked
        self.stage = ""  # for work that sends no news
        self.cell = ""  # the one that is asked again
        self.is_stopping = self.has_ended = self.is_stored = False
        self._halt, self._taken, self._lock = halt, threading.Event(), threading.Lock()
        self._todos: list[Todo] = []
        self._activity: dict[str, str] = {}
        self._notices: list[str] = []
        self._usage, self._waits_until, self._is_drafted = Usage(), 0.0, False
        self._rows: Rows | None = None
        self._grid: Grid | None = None
        self._cells: dict[str, dict[str, str]] = {}
        self._columns: list[str] = []

    def start(self, work: Callable[["Run"], object]) -> None:
        """Waits a moment, so that a refusal can be shown beside the form that caused it."""

        def run() -> None:
            try:
                work(self)
            except Exception as error:
                self.problem = sentence_of(error)
            finally:
                self.has_ended, self.reading = True, None
                self._taken.set()

        threading.Thread(target=run, daemon=True).start()
        self._taken.wait(REFUSAL_SECONDS)

    def stop(self) -> None:
        self.is_stopping = True
        if self.thread:
            self._halt(self.thread)

    def begin_with(self, grid: Grid | None, cells: list[CitedClaim], usage: Usage) -> None:
        with self._lock:
            self._grid, self._usage = grid, usage
            self._columns = [column.name for column in grid.columns] if grid else []
            self._take([cell for cell in cells if cell.row])

    def __call__(self, news: News) -> None:
        with self._lock:
            match news:
                case Stored(thread):
                    self.thread, self.is_stored, self.reading = thread, True, None
                    self._taken.set()
                    if self.is_stopping:  # It was asked before there was a run to stop.
                        self._halt(thread)
                case Rows():
                    self._rows = news
                    self._take(list(news.cells))
                case Draft():
                    self._is_drafted = True
                case Usage():
                    self._usage = add_usage(self._usage, news)
                case timedelta():
                    self._waits_until = time.monotonic() + news.total_seconds()
                case Event(kind="search" | "tool"):
                    doing = "Searched for “{}”" if news.kind == "search" else "Used {}"
                    self._activity |= dict.fromkeys(news.todos, doing.format(one_line(news.text, 120)))
                case Event(kind="notice" | "change"):
                    self._notices.append(for_the_page(news.text))
                case list():
                    self._todos = news

    def _take(self, cells: list[CitedClaim]) -> None:
        for row, group in groupby(cells, lambda cell: cell.row):
            self._cells[row] = {cell.column: _in_short(cell) for cell in group}
            self._columns = list(self._cells[row])  # They may have been edited since the approval.

    def shown(self) -> dict[str, Any]:
        with self._lock:
            return {
                "progress": self._progress(),
                "todos": [] if self._grid or self._rows else self._steps(),
                "rows": self._window(self._grid) if self._grid else None,
                "notices": list(dict.fromkeys(self._notices))[-NOTICES_SHOWN:],
                "tokens": self._usage.tokens,
                "cell": self.cell,
                "stopping": self.is_stopping,
            }

    def _steps(self) -> list[dict[str, str]]:
        return [
            {"text": one["content"], "status": one["status"], "activity": self._activity.get(one["id"], "")}
            for one in self._todos
        ]

    def _progress(self) -> dict[str, Any]:
        if (reading := self.reading) and not reading.ended.is_set():
            return reading.progress
        if (left := self._waits_until - time.monotonic()) > 0:
            return {"stage": f"The model is busy; going on in {ceil(left)} s"}
        if self._rows and self._grid:
            return {"stage": "Filling in", "done": self._rows.done, "total": self._rows.total}
        if self.stage or not self.is_stored:
            return {"stage": self.stage or "Getting the documents ready"}
        done = sum(todo["status"] not in ("pending", "in_progress") for todo in self._todos)
        if self._is_drafted or (self._todos and done == len(self._todos)):
            return {"stage": "Checking the answer against the documents"}
        if any(todo["status"] != "pending" for todo in self._todos):
            return {"stage": "Working through the plan", "done": done, "total": len(self._todos)}
        return {"stage": "Planning"}

    def _window(self, grid: Grid) -> dict[str, Any]:
        """The rows around the first that is still to do."""
        rows = [row for row in grid.rows if not row.kept]
        finished = [at for at, row in enumerate(rows) if row.name in self._cells]
        first = max(0, min(len(finished) - ROWS_SHOWN // 6, len(rows) - ROWS_SHOWN))
        return {
            "head": ["Question" if grid.kind == "questions" else "Document", *self._columns],
            "body": [
                [
                    one_line(row.question, 160) or row.name,
                    *map(self._cells.get(row.name, {}).get, self._columns),
                ]
                for row in rows[first : first + ROWS_SHOWN]
            ],
            "first": first + 1,
            "total": len(rows),
        }


def _in_short(cell: CitedClaim) -> str:
    if cell.review == "failed":
        return "Needs a look"
    if cell.support == "not_found":
        return "Not found"
    return one_line(worded(cell.value, GridLabels()) or cell.text, 160)
