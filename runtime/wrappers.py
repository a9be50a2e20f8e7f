"""Turning plain functions into nodes: each gets a Step, and its cost and events are recorded and streamed."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain_core.runnables import RunnableLambda
from langgraph.config import get_stream_writer
from langgraph.runtime import get_runtime
from langgraph.types import Overwrite

from ..models.meter import Meter, ModelStop
from ..state import (
    Allowance,
    Batch,
    Cost,
    Event,
    Options,
    State,
    Usage,
    Work,
    WorkState,
    add_usage,
    merge_options,
)
from . import budget
from .step import Step, Update, Workspace

Load = Callable[[], Workspace]


class Recorder:
    """One run of one node."""

    def __init__(
        self, name: str, workspace: Workspace, options: Options, allowance: Allowance, rounds: int
    ) -> None:
        self._name, self._rounds, self._write = name, rounds, get_stream_writer()
        self._started = time.time()
        meter = Meter(
            allowance,
            lambda text: self._stream(Event(kind="notice", text=text)),
            lambda seconds: self._write({"wait": seconds}),
        )
        self.step = Step(workspace, options, meter, self._stream)

    def _stream(self, event: Event) -> None:
        self._write({"event": event.model_dump(mode="json")})

    def usage(self) -> Usage:
        now = time.time()
        cost: Cost = self.step.meter.cost.but(seconds=now - self._started, until=now)
        usage = Usage(**dict(cost), rounds=self._rounds + cost.model_calls, by_node={self._name: cost})
        self._write({"usage": usage.model_dump(mode="json")})
        return usage

    def close(self, update: Update, events: Sequence[Event] = (), usage: Usage | None = None) -> Update:
        if (todos := update.get("todos")) is not None:
            replaces = isinstance(todos, Overwrite)
            self._write({"todos": todos.value if replaces else todos, "replace": replaces})
        return {
            "events": [*events, *self.step.events],
            "usage": add_usage(usage or Usage(), self.usage()),
            **update,
        }


def with_context(options: Options) -> Options:
    """The thread's options, changed by this run's context. A parent graph's context is not ours."""
    context = get_runtime().context
    return merge_options(options, context) if isinstance(context, Options) else options


def state_node(node: Callable[[State, Step], Update], load: Load) -> Callable[..., Update]:
    def run(state: State) -> Update:
        brief, usage = state.get("brief"), state["usage"]
        options = with_context(brief.options if brief else Options())
        current = brief and load().located(brief).but(options=options)
        changed: Any = {"brief": current} if current != brief else {}
        recorder = Recorder(node.__name__, load(), options, budget.left(options, usage), usage.rounds)
        try:
            update = node(state | changed, recorder.step)
        except ModelStop as stopped:
            update = {"stops": [stopped.stop]}
        return recorder.close({**changed, **update})

    return run


def batch_node(node: Callable[[Batch, Step], Update], load: Load) -> Callable[..., Update]:
    def run(batch: Batch) -> Update:
        recorder = Recorder("reflect", load(), batch["brief"].options, batch["allowance"], batch["rounds"])
        return recorder.close(node(batch, recorder.step))

    return run


def _work_recorder(work: Work, load: Load) -> Recorder:
    left = Allowance(
        tokens=work.allowance.tokens - work.usage.tokens, calls=work.allowance.calls - work.usage.model_calls
    )
    recorder = Recorder(work.task, load(), work.brief.options, left, work.usage.rounds)
    recorder.step.todos = [todo["id"] for todo in work.todos]
    return recorder


def work_node(
    node: Callable[[Work, Step], Work],
    load: Load,
    async_node: Callable[[Work, Step], Awaitable[Work]] | None = None,
) -> Any:
    def recorded(work: Work, recorder: Recorder) -> Update:
        usage, events = add_usage(work.usage, recorder.usage()), [*work.events, *recorder.step.events]
        return {"work": work.but(usage=usage, events=events)}

    def run(state: WorkState) -> Update:
        work = state["work"]
        recorder = _work_recorder(work, load)
        try:
            work = node(work, recorder.step)
        except ModelStop as stopped:
            work = work.but(stop=stopped.stop)
        return recorded(work, recorder)

    if async_node is None:
        return run

    async def run_async(state: WorkState) -> Update:
        recorder = await asyncio.to_thread(_work_recorder, state["work"], load)
        return recorded(await async_node(state["work"], recorder.step), recorder)

    return RunnableLambda(run, run_async, name=node.__name__)


def hand_in_node(node: Callable[[Work, Step], Update], load: Load) -> Callable[..., Update]:
    def run(state: WorkState) -> Update:
        work = state["work"]
        recorder = _work_recorder(work, load)
        # A key left out would reach the parent as its default, and replace the layout.
        return recorder.close({"layout": work.layout, **node(work, recorder.step)}, work.events, work.usage)

    return run
