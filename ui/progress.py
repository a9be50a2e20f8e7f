"""How far a run is, from its news."""

import threading
import time
from datetime import timedelta
from itertools import groupby
from math import ceil
from typing import Any

from ..answer.claims import UNREAD
from ..answer.result import CitedClaim, Grid, Result
from ..report.grid.labels import GridLabels
from ..report.grid.values import worded
from ..state import Event, Todo, Usage, add_usage
from ..text.safe import one_line
from ..threads.updates import Draft, News, Rows
from .sentences import for_the_page

ROWS_SHOWN = 60
NOTICES_SHOWN = 3


class Progress:
    """Call it with each piece of news. `before` is the thread as it stood, if it goes on."""

    def __init__(self, before: Result | None = None) -> None:
        self._lock = threading.Lock()  # Parallel todos report from their own threads.
        self._todos: list[Todo] = []
        self._activity: dict[str, str] = {}
        self._notices: list[str] = []
        self._usage = before.usage if before else Usage()
        self._waits_until, self._is_drafted = 0.0, False
        self._rows: Rows | None = None
        self._grid = before and before.table
        self._cells: dict[str, dict[str, str]] = {}
        self._columns = [column.name for column in self._grid.columns] if self._grid else []
        if before and self._grid:
            self._take(
                [one for one in before.claims if one.row and all(x.kind != UNREAD for x in one.issues)]
            )

    def __call__(self, news: News) -> None:
        with self._lock:
            match news:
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
            }

    def _steps(self) -> list[dict[str, str]]:
        return [
            {"text": one["content"], "status": one["status"], "activity": self._activity.get(one["id"], "")}
            for one in self._todos
        ]

    def _progress(self) -> dict[str, Any]:
        if (left := self._waits_until - time.monotonic()) > 0:
            return {"stage": f"The model is busy; going on in {ceil(left)} s"}
        if self._rows and self._grid:
            return {"stage": "Filling in", "done": self._rows.done, "total": self._rows.total}
        done = sum(todo["status"] not in ("pending", "in_progress") for todo in self._todos)
        if self._is_drafted or (self._todos and done == len(self._todos)):
            return {"stage": "Checking the answer against the documents"}
        if any(todo["status"] != "pending" for todo in self._todos):
            return {"stage": "Working through the plan", "done": done, "total": len(self._todos)}
        return {"stage": "Working" if self._todos or self._grid else "Planning"}

    def _window(self, grid: Grid) -> dict[str, Any]:
        """Rows are taken in order, so these are the ones that are being worked on."""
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
