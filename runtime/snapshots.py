"""Reading where a thread stands, from LangGraph's snapshot of it or from a server's JSON."""

from collections.abc import Iterator
from functools import cache
from typing import Any, cast, get_type_hints

from langgraph.graph import START
from langgraph.types import Interrupt, Overwrite, StateSnapshot
from pydantic import TypeAdapter

from ..answer.assembly import result_of
from ..answer.result import Pending, Result
from ..report.markdown import with_markdown
from ..state import State, WorkInput, add_usage
from . import private


def result_from(snapshot: StateSnapshot, thread: str, running: bool) -> Result:
    state, pending = state_in(snapshot), pending_in(snapshot)
    unfinished = "running" if running else "paused" if pending else "interrupted"
    status = unfinished if has_steps_left(snapshot) else state["status"]
    return with_markdown(result_of(state, thread, status, pending))


def state_in(snapshot: StateSnapshot) -> State:
    """The state, with what its paused conversations have spent and done but not yet handed in."""
    state = cast(State, dict(snapshot.values))
    for task in snapshot.tasks:
        inner = task.state.values if task.result is None and isinstance(task.state, StateSnapshot) else {}
        if work := inner.get("work"):
            state["usage"] = add_usage(state["usage"], work.usage)
            state["events"] = state["events"] + work.events
    return state


def pending_in(snapshot: StateSnapshot) -> list[Pending]:
    return [Pending(**one.value, id=one.id) for one in _interrupts(snapshot)]


def has_steps_left(snapshot: StateSnapshot) -> bool:
    """Until intake has accepted a server's input, the thread is what it was before."""
    return any(task.name not in (START, "intake") for task in snapshot.tasks)


def is_past_its_last_check(snapshot: StateSnapshot) -> bool:
    """Whether it would go on to its end without looking at the cited files again."""
    return bool(snapshot.values["claims"]) and any(
        task.name == "finish" or (task.name == "reflect" and task.result) for task in snapshot.tasks
    )


def _interrupts(snapshot: StateSnapshot) -> Iterator[Interrupt]:
    """A task keeps its subgraph's interrupt until it ends, even once that is answered: ask the subgraph."""
    for task in snapshot.tasks:
        if task.result is None:
            yield from _interrupts(task.state) if isinstance(task.state, StateSnapshot) else task.interrupts


def from_json(values: dict[str, Any]) -> dict[str, Any]:
    """Turn state that has been through a server's JSON back into records. Unknown keys are let through."""

    def record(name: str, value: Any) -> Any:
        match value:
            case {"type": private.OVERWRITE, "value": inner}:
                return Overwrite(record(name, inner))
        is_json = name != "messages" and isinstance(value, dict | list)  # the reducer reads messages itself
        return _adapter(name).validate_python(value) if is_json else value

    return {name: record(name, value) for name, value in values.items()}


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter((get_type_hints(State) | get_type_hints(WorkInput)).get(name, Any))
