"""What a run looks like from outside, whether it is in this process or on a server."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from ..answer.result import Pending, Result
from ..approval.decisions import UNCLEAR, read_decision
from ..approval.edits import read_arguments, read_plan
from ..errors import InputError
from ..state import Event, Options, Todo, Usage, merge_todos

Watch = Callable[[Event | Usage | timedelta | list[Todo]], None]
UNFINISHED = ("paused", "partial", "failed", "running", "interrupted")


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
            case {"wait": float(seconds)}:
                self.watch(timedelta(seconds=seconds))
            case {"todos": list(todos), "replace": bool(replace)}:
                self.todos = merge_todos([] if replace else self.todos, todos)
                self.watch(self.todos)


def pending_of(interrupts: Iterable[tuple[str, dict[str, Any]]]) -> list[Pending]:
    return [Pending.model_validate({**request, "id": name}) for name, request in interrupts]


def refuse_if_unfinished(result: Result) -> None:
    if result.status in UNFINISHED:
        raise InputError(
            f"Thread {result.thread} is {result.status}; first run: chapterverse resume {result.thread}"
        )


def answers_for(result: Result, decision: Any, actions: Sequence[str], options: Options) -> dict[str, Any]:
    """The resume value for each pending request that the decision is about. A bad one is refused here."""
    if result.status not in UNFINISHED:
        raise InputError(
            f"Thread {result.thread} is already {result.status}; see it with `chapterverse show`."
        )
    read = read_decision(decision)
    if decision is None or (read.kind == "approve" and not result.pending and not actions):
        return {}
    if not result.pending:
        raise InputError(
            f"Thread {result.thread} is {result.status} and waits for no decision; just resume it."
        )
    if read.kind == "unclear":
        raise InputError(UNCLEAR)
    chosen = [_named(result.pending, prefix) for prefix in actions] or result.pending
    if len(chosen) > 1 and (read.kind == "edit" or (read.kind == "approve" and not actions)):
        names = ", ".join(pending.id[:8] for pending in result.pending)
        raise InputError(f"{len(result.pending)} actions are waiting ({names}); name one with --action.")
    if read.kind == "edit" and chosen[0].kind == "plan":
        read_plan(read.value, result.todos, options.max_todos)
    elif read.kind == "edit":
        read_arguments(read.value, chosen[0].args or {})
    return {pending.id: decision for pending in chosen}


def _named(pending: list[Pending], prefix: str) -> Pending:
    matches = [one for one in pending if one.id.startswith(prefix)]
    if len(matches) != 1:
        raise InputError(f"--action {prefix!r} must name one of: {', '.join(one.id[:8] for one in pending)}.")
    return matches[0]
