"""The graph's shape."""

from collections.abc import Callable
from typing import Annotated, Any, cast

from langgraph.channels import EphemeralValue
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from ..nodes import execute, revise
from ..nodes.approve import approve
from ..nodes.compose import compose
from ..nodes.confirm import confirm
from ..nodes.dispatch import dispatch
from ..nodes.finish import finish
from ..nodes.intake import intake
from ..nodes.judge import judge
from ..nodes.plan import plan
from ..nodes.reflect import reflect
from ..nodes.tabulate import tabulate
from ..nodes.think import think
from ..nodes.use_tool import use_tool, use_tool_async
from ..runtime.private import durable
from ..runtime.step import Step, Update
from ..runtime.wrappers import Load, batch_node, hand_in_node, state_node, work_node
from ..state import Batch, HandIn, Input, Options, Output, State, Work, WorkInput, WorkState
from .clients import Graph
from .edges import after_dispatch, after_reflect, after_tabulate, by_the_plan, next_step


class GraphState(State):
    # These are cleared after one step, so the next question does not inherit a folder that was refused.
    docs: Annotated[str | None, EphemeralValue]
    columns: Annotated[list[Any] | None, EphemeralValue]
    questionnaire: Annotated[Any, EphemeralValue]
    to_judge: Annotated[list[Batch], EphemeralValue]
    to_revise: Annotated[list[Work], EphemeralValue]


def wire(load: Load, checkpointer: Checkpointer = None) -> Graph:
    """`load` is called when a node runs, so a graph can be drawn or read with no model and no documents."""
    graph = StateGraph(GraphState, context_schema=Options, input_schema=Input, output_schema=Output)
    for node in (intake, plan, approve, dispatch, compose, reflect, tabulate, finish):
        graph.add_node(node.__name__, state_node(node, load))
    graph.add_node(
        "execute", durable(_conversation(load, execute.hand_in, may_act=True)), input_schema=WorkInput
    )
    graph.add_node("judge", batch_node(judge, load), input_schema=Batch)
    graph.add_node("revise", _conversation(load, revise.hand_in, may_act=False), input_schema=WorkInput)

    graph.add_edge(START, "intake")
    graph.add_conditional_edges("intake", by_the_plan, ["plan", "approve", "dispatch", "tabulate", "finish"])
    graph.add_conditional_edges("plan", by_the_plan, ["approve", "dispatch", "tabulate", "finish"])
    graph.add_conditional_edges("approve", by_the_plan, ["plan", "approve", "dispatch", "tabulate", "finish"])
    graph.add_conditional_edges("dispatch", after_dispatch, ["execute", "compose"])
    graph.add_edge("execute", "dispatch")
    graph.add_edge("compose", "reflect")
    graph.add_conditional_edges("reflect", after_reflect, ["judge", "revise", "finish"])
    graph.add_edge("judge", "reflect")
    graph.add_edge("revise", "reflect")
    graph.add_conditional_edges("tabulate", after_tabulate, ["approve", "tabulate", "finish"])
    graph.add_edge("finish", END)
    compiled = graph.compile(checkpointer, name="chapterverse")
    compiled.__class__ = Graph  # `compile` takes no subclass
    return cast(Graph, compiled)


def concurrency_for(options: Options) -> int:
    """A run's `max_concurrency`. The checkpointer's writes share the branches' pool of threads."""
    return 2 * options.max_parallel + 2


def _conversation(
    load: Load, hand_in: Callable[[Work, Step], Update], may_act: bool
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """The subgraph of execute and revise. Each model call and tool call is a step, and so is checkpointed."""
    graph = StateGraph(WorkState, input_schema=WorkInput, output_schema=HandIn)
    graph.add_node("think", work_node(think, load))
    graph.add_node("use_tool", work_node(use_tool, load, use_tool_async))
    graph.add_node("hand_in", hand_in_node(hand_in, load))
    acting = ["confirm"] if may_act else []
    if may_act:
        graph.add_node("confirm", work_node(confirm, load))
        graph.add_conditional_edges("confirm", next_step, ["think", "use_tool", "confirm", "hand_in"])
    graph.add_conditional_edges(START, next_step, ["think", *acting])
    graph.add_conditional_edges("think", next_step, ["think", "use_tool", *acting, "hand_in"])
    graph.add_conditional_edges("use_tool", next_step, ["think", "use_tool", *acting])
    graph.add_edge("hand_in", END)
    return graph.compile()
