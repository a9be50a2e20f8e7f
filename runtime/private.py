"""Every private name of LangGraph that we rely on. `pyproject.toml` caps its version for their sake."""

import asyncio
from typing import Any

from langchain_core.runnables import RunnableConfig, RunnableLambda
from langgraph.config import get_config
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import interrupt

from ..state import WorkInput

CHECKPOINTER, SCRATCHPAD = "__pregel_checkpointer", "__pregel_scratchpad"  # keys of a node's config
INTERRUPT, RESUME = "__interrupt__", "__resume__"  # channels of a checkpoint's pending writes
NO_TASK = "00000000-0000-0000-0000-000000000000"  # the writer of a resume value that names no interrupt
OVERWRITE = "__overwrite__"  # the type of an Overwrite in JSON
BEFORE_INTAKE = {"__start__", "branch:to:intake"}  # channels that hold a value until intake has run


def interrupt_once(request: Any, response_schema: dict[str, Any]) -> Any:
    """Like `interrupt`, but one "yes" answers only one question.

    `Command(resume=True)` names no question. LangGraph stores it in the outermost graph's checkpoint, which
    does not advance while a subgraph runs, and offers it again in each later run. It would approve an action
    that nobody has seen, so it is erased once it is used.
    """
    config = get_config().get("configurable", {})
    is_bare = config[SCRATCHPAD].get_null_resume(False) is not None
    answer = interrupt(request, response_schema=response_schema)
    checkpoints = config.get("checkpoint_map", {})
    if is_bare and len(checkpoints) > 1 and "" in checkpoints:
        place = {"thread_id": config["thread_id"], "checkpoint_ns": "", "checkpoint_id": checkpoints[""]}
        erasure = (RunnableConfig(configurable=place), [(RESUME, None)], NO_TASK)
        try:
            config[CHECKPOINTER].put_writes(*erasure)
        except NotImplementedError:  # the Agent Server's checkpointer is async only
            asyncio.run(config[CHECKPOINTER].aput_writes(*erasure))
    return answer


def durable(subgraph: CompiledStateGraph[Any, Any, Any, Any]) -> RunnableLambda[Any, Any]:
    """An action's ticket must be on disk before the action starts, whatever durability the caller chose."""

    def durability(config: RunnableConfig) -> Any:
        return "sync" if config.get("configurable", {}).get(CHECKPOINTER) else None

    def run(state: WorkInput, config: RunnableConfig) -> Any:
        return subgraph.invoke(state, config, durability=durability(config))

    async def run_async(state: WorkInput, config: RunnableConfig) -> Any:
        return await subgraph.ainvoke(state, config, durability=durability(config))

    return RunnableLambda(run, run_async, name="execute")
