"""The compiled graph, taught to understand chat clients, Studio and Agent Inbox.

No node can do this, because LangGraph drops a thread's unfinished steps as soon as new input arrives.
"""
# pyright: reportIncompatibleMethodOverride=false

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, suppress
from typing import Any

from langchain_core.messages import HumanMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig
from langgraph.graph import END
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, StateSnapshot

from ..approval.asking import plan_message
from ..errors import InputError
from ..nodes.finish import ending
from ..runtime.snapshots import from_json, has_steps_left, pending_in, state_in
from ..state import Input, Options, Output

# The budgets bound a run. Clients send a limit of 25 steps, which ten chained todos exceed.
UNLIMITED: RunnableConfig = {"recursion_limit": 10_000}


class Graph(CompiledStateGraph[Any, Options, Input, Output]):
    def stream(self, input: Any, config: RunnableConfig | None = None, **more: Any) -> Iterator[Any]:
        config = config or {}
        if _marks_as_resolved(input):
            input, config = None, _at(self.update_state(config, None, END), config)
        elif _is_chat(input, config):
            input = _as_meant(input, self._snapshot(config))
        yield from super().stream(input, config | UNLIMITED, **more)

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, **more: Any
    ) -> AsyncIterator[Any]:
        config = config or {}
        if _marks_as_resolved(input):
            input, config = None, _at(await self.aupdate_state(config, None, END), config)
        elif _is_chat(input, config):
            input = _as_meant(input, await self._asnapshot(config))
        chunks: Any = super().astream(input, config | UNLIMITED, **more)
        async with aclosing(chunks):
            async for chunk in chunks:
                yield chunk

    def update_state(
        self, config: RunnableConfig, values: Any, as_node: str | None = None, task_id: str | None = None
    ) -> RunnableConfig:
        if as_node == END and (dismissal := _dismissal(self._snapshot(config))):
            config, values, as_node = super().update_state(config, None, END), dismissal, "finish"
        return super().update_state(config, values and from_json(values), as_node, task_id)

    async def aupdate_state(
        self, config: RunnableConfig, values: Any, as_node: str | None = None, task_id: str | None = None
    ) -> RunnableConfig:
        if as_node == END and (dismissal := _dismissal(await self._asnapshot(config))):
            config, values, as_node = await super().aupdate_state(config, None, END), dismissal, "finish"
        return await super().aupdate_state(config, values and from_json(values), as_node, task_id)

    def _snapshot(self, config: RunnableConfig) -> StateSnapshot | None:
        with suppress(ValueError):  # there is no checkpointer
            return self.get_state(config, subgraphs=True)

    async def _asnapshot(self, config: RunnableConfig) -> StateSnapshot | None:
        with suppress(ValueError):
            return await self.aget_state(config, subgraphs=True)


def _marks_as_resolved(input: Any) -> bool:
    return isinstance(input, Command) and input.goto in (END, [END])


def _is_chat(input: Any, config: RunnableConfig) -> bool:
    """As a subgraph, it leaves the reading of input to its parent."""
    place = config.get("configurable", {})
    return isinstance(input, dict) and "thread_id" in place and not place.get("checkpoint_ns")


def _at(checkpoint: RunnableConfig, config: RunnableConfig) -> RunnableConfig:
    return config | {"configurable": config.get("configurable", {}) | checkpoint.get("configurable", {})}


def _as_meant(input: dict[str, Any], snapshot: StateSnapshot | None) -> Any:
    """No new message means "go on". A message sent while an action waits is the decision on it."""
    if not (snapshot and has_steps_left(snapshot)):
        return input
    given = input.get("messages") or []
    known = {message.id for message in snapshot.values["messages"]}
    sent = convert_to_messages(given if isinstance(given, list) else [given])
    new = [one for one in sent if one.id not in known]
    if not (new and isinstance(new[-1], HumanMessage)):
        return None
    actions = [pending for pending in pending_in(snapshot) if pending.kind == "action"]
    if len(actions) > 1:
        raise InputError(f"{len(actions)} actions are waiting; resume each by its interrupt's id.")
    if not actions:
        return input
    messages = [new[-1], *plan_message(snapshot.values["messages"], snapshot.values["todos"])]
    return Command(resume={actions[0].id: new[-1].text}, update={"messages": messages})


def _dismissal(snapshot: StateSnapshot | None) -> dict[str, Any] | None:
    """Clients dismiss a thread by skipping to its end. It then ends as rejected, and takes a new question."""
    if not (snapshot and has_steps_left(snapshot)):
        return None
    thread = snapshot.config.get("configurable", {})["thread_id"]
    state = state_in(snapshot)
    return ending(state, str(thread), "rejected") | {
        "events": state["events"][len(snapshot.values["events"]) :]
    }
