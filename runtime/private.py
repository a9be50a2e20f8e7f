"""Making one "yes" answer one question.

`Command(resume=True)` names no question. LangGraph stores it in the outermost graph's checkpoint, which does
not advance while a subgraph runs, and offers it again in each later run: it would approve an action that
nobody has seen, or one whose outcome is unknown.
"""

import asyncio
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.config import get_config
from langgraph.types import interrupt

# LangGraph's own names. tests/test_api.py fails if they stop working.
CHECKPOINTER, SCRATCHPAD = "__pregel_checkpointer", "__pregel_scratchpad"
RESUME, NO_TASK = "__resume__", "00000000-0000-0000-0000-000000000000"


def interrupt_once(request: Any, response_schema: dict[str, Any]) -> Any:
    """`interrupt`, after which a stored bare answer is erased."""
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
