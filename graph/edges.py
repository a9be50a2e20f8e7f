"""The conditional edges: where a run goes next, decided by code from the state alone."""

from langgraph.types import Send

from ..nodes.judge import batches_to_judge
from ..nodes.revise import works_to_revise
from ..state import State, WorkState


def by_the_plan(state: State) -> str:
    """After intake, plan and approve alike."""
    if state["status"] == "rejected" or state["stops"]:
        return "finish"
    if state["status"] == "paused":
        return "approve"
    return "dispatch" if state["approved"] else "plan"


def after_dispatch(state: State) -> str | list[Send]:
    return [Send("execute", {"work": work}) for work in state["wave"]] or "compose"


def after_reflect(state: State) -> str | list[Send]:
    options = state["brief"].options
    if state["stops"] or not (options.review and state["model"]):
        return "finish"
    if batches := batches_to_judge(state):
        return [Send("judge", batch) for batch in batches]
    if state["revisions"] < options.max_revisions and any(
        claim.review == "failed" for claim in state["claims"]
    ):
        return [Send("revise", {"work": work}) for work in works_to_revise(state)]
    return "finish"


def next_step(state: WorkState) -> str:
    """Inside execute and revise."""
    work = state["work"]
    if work.stop or work.report is not None:
        return "hand_in"
    if not work.calls:
        return "think"
    call = work.calls[0]
    return "confirm" if call.is_action and not call.ticket and call.signature not in work.made else "use_tool"
