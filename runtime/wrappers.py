"""Turning the plain functions in `nodes/` into LangGraph nodes. Each is handed a Step."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from langchain_core.runnables import RunnableLambda
from langgraph.runtime import Runtime

from ..models.meter import ModelStop
from ..state import Allowance, Batch, Options, State, Work, WorkState, merge_options
from . import budget
from .step import Step, Update
from .workspace import Workspace

Load = Callable[[], Workspace]
Node = Callable[..., Update]


def state_node(node: Callable[[State, Step], Update], load: Load) -> Node:
    """A node of the main graph. This run's options and folder are first written into the thread's brief."""

    def run(state: State, runtime: Runtime[Any]) -> Update:
        workspace, brief, usage = load(), state.get("brief"), state["usage"]
        options = brief.options if brief else Options()
        if isinstance(runtime.context, Options):  # a parent graph may have a context of another kind
            options = merge_options(options, runtime.context)
        current = brief and workspace.located(brief).but(options=options)
        changed: Any = {"brief": current} if current != brief else {}
        step = Step(node.__name__, workspace, options, budget.left(options, usage), usage.rounds)
        try:
            return step.close(changed | node(state | changed, step))
        except ModelStop as stopped:
            return step.close(changed | {"stops": [stopped.stop]})

    return run


def batch_node(node: Callable[[Batch, Step], Update], load: Load) -> Node:
    def run(batch: Batch) -> Update:
        step = Step("reflect", load(), batch["brief"].options, batch["allowance"], batch["rounds"])
        return step.close(node(batch, step))

    return run


def work_node(
    node: Callable[[Work, Step], Work],
    load: Load,
    async_node: Callable[[Work, Step], Awaitable[Work]] | None = None,
) -> Any:
    """A node inside execute or revise. Its cost and events stay in the Work until that is handed in."""

    def recorded(work: Work, step: Step) -> Update:
        return {"work": work.but(**step.close({}, work.events, work.usage))}

    def run(state: WorkState) -> Update:
        step = _step_of(state["work"], load)
        try:
            return recorded(node(state["work"], step), step)
        except ModelStop as stopped:
            return recorded(state["work"].but(stop=stopped.stop), step)

    if async_node is None:
        return run

    async def run_async(state: WorkState) -> Update:
        step = await asyncio.to_thread(_step_of, state["work"], load)
        return recorded(await async_node(state["work"], step), step)

    return RunnableLambda(run, run_async, name=node.__name__)


def hand_in_node(node: Callable[[Work, Step], Update], load: Load) -> Node:
    def run(state: WorkState) -> Update:
        work = state["work"]
        step = _step_of(work, load)
        # The layout is always returned, or else its default would overwrite the main graph's.
        return step.close({"layout": work.layout, **node(work, step)}, work.events, work.usage)

    return run


def _step_of(work: Work, load: Load) -> Step:
    spent, share = work.usage, work.allowance
    left = Allowance(tokens=share.tokens - spent.tokens, calls=share.calls - spent.model_calls)
    return Step(
        work.task, load(), work.brief.options, left, spent.rounds, [todo["id"] for todo in work.todos]
    )
