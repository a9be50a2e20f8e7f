"""Reading where a stored thread stands, from its latest checkpoint."""

from collections.abc import Iterator
from functools import cache
from typing import NoReturn, cast

from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt, StateSnapshot

from ..nodes.finish import result_of
from ..report.result import Result
from ..state import Brief, State, add_usage
from .checkpoints import open_checkpoints
from .runs import pending_of
from .store import Store
from .wiring import Graph, wire


def config_of(thread: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread}}


def read_snapshot(store: Store, thread: str) -> StateSnapshot:
    with open_checkpoints(store) as checkpoints:
        try:
            reader = _idle_graph().copy({"checkpointer": checkpoints})
            snapshot = reader.get_state(config_of(thread), subgraphs=True)
        except (ValueError, TypeError, KeyError, NotImplementedError):
            raise store.damaged_thread(thread) from None
    if not isinstance(snapshot.values.get("brief"), Brief):
        store.find(thread)  # another process may have just deleted it
        raise store.damaged_thread(thread)
    return snapshot


def result_from(snapshot: StateSnapshot, thread: str, running: bool) -> Result:
    state = cast(State, dict(snapshot.values))
    pending = pending_of((one.id, one.value) for one in _interrupts(snapshot))
    # What a paused context has spent and done reaches the state only when it ends.
    for task in snapshot.tasks:
        inner = task.state.values if task.result is None and isinstance(task.state, StateSnapshot) else {}
        if work := inner.get("work"):
            state["usage"] = add_usage(state["usage"], work.usage)
            state["events"] = state["events"] + work.events
    # Until intake has accepted a server's input, the thread is what it was before.
    if any(task.name not in ("__start__", "intake") for task in snapshot.tasks):
        status = "running" if running else "paused" if pending else "interrupted"
    else:
        status = state["status"]
    return result_of(state, thread, status, pending)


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


@cache
def _idle_graph() -> Graph:
    def never() -> NoReturn:
        raise AssertionError("reading a thread runs no node")

    return wire(never)
