"""Reading where a stored thread stands, from its latest checkpoint."""

from collections.abc import Iterator
from typing import cast

from langgraph.types import Interrupt, StateSnapshot

from ..answer.result import Pending, Result
from ..nodes.finish import result_of
from ..state import State, add_usage
from ..threads.runs import pending_of


def result_from(snapshot: StateSnapshot, thread: str, running: bool) -> Result:
    state, pending = state_in(snapshot), pending_in(snapshot)
    unfinished = "running" if running else "paused" if pending else "interrupted"
    return result_of(state, thread, unfinished if has_steps_left(snapshot) else state["status"], pending)


def state_in(snapshot: StateSnapshot) -> State:
    """The state, with what its paused contexts have spent and done. They hand that in only when they end."""
    state = cast(State, dict(snapshot.values))
    for task in snapshot.tasks:
        inner = task.state.values if task.result is None and isinstance(task.state, StateSnapshot) else {}
        if work := inner.get("work"):
            state["usage"] = add_usage(state["usage"], work.usage)
            state["events"] = state["events"] + work.events
    return state


def pending_in(snapshot: StateSnapshot) -> list[Pending]:
    return pending_of((one.id, one.value) for one in _interrupts(snapshot))


def has_steps_left(snapshot: StateSnapshot) -> bool:
    """Until intake has accepted a server's input, the thread is what it was before."""
    return any(task.name not in ("__start__", "intake") for task in snapshot.tasks)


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
