"""What a run tells whoever watches it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from ..answer.result import CitedClaim, Result
from ..state import Event, Todo, Usage, merge_todos


class Announcement(NamedTuple):
    """Who will see the documents. It comes first, even before input is refused."""

    text: str


class Stored(NamedTuple):
    """From now on the thread can be resumed."""

    thread: str


class Draft(NamedTuple):
    """The answer as it was written. Nothing in it has been checked."""

    result: Result


class Rows(NamedTuple):
    """How far a table is."""

    done: int
    total: int
    cells: tuple[CitedClaim, ...] = ()  # of the rows that have just been finished


# A timedelta is a rate limit's wait.
News = Announcement | Stored | Draft | Rows | Event | Usage | timedelta | list[Todo]
Watch = Callable[[News], None]


def ignore(_: object) -> None:
    pass


@dataclass
class Follower:
    """Turns the graph's custom stream into the updates that a progress display takes."""

    watch: Watch
    todos: list[Todo]

    def __call__(self, chunk: Any) -> None:
        match chunk:
            case {"event": dict(event)}:
                self.watch(Event.model_validate(event))
            case {"usage": dict(usage)}:
                self.watch(Usage.model_validate(usage))
            case {"draft": dict(draft)}:
                self.watch(Draft(Result.model_validate(draft)))
            case {"rows": [int(done), int(total)]}:
                self.watch(Rows(done, total, tuple(map(CitedClaim.model_validate, chunk.get("cells", ())))))
            case {"wait": float(seconds)}:
                self.watch(timedelta(seconds=seconds))
            case {"todos": list(todos), "replace": bool(replace)}:
                self.todos = merge_todos([] if replace else self.todos, todos)
                self.watch(self.todos)
