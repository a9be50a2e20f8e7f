"""The conditional edges: where a run goes next. They only read what the last node wrote."""

from langgraph.types import Send

from ..state import State, WorkState


def by_the_plan(state: State) -> str:
    """After intake, plan and approve alike."""
    if state["status"] == "rejected" or state["stops"]:
        return "finish"
    if state["status"] == "paused":
        return "approve"
    if not state["approved"]:
        return "plan"
    return "tabulate" if state.get("table") else "dispatch"


def after_tabulate(state: State) -> str:
    if state["status"] == "paused":
        return "approve"
    return "tabulate" if (table := state["table"]) and table.passes else "finish"


def after_dispatch(state: State) -> str | list[Send]:
    return [Send("execute", {"work": work}) for work in state["wave"]] or "compose"


def after_reflect(state: State) -> str | list[Send]:
    judges = [Send("judge", batch) for batch in state.get("to_judge", [])]
    return judges or [Send("revise", {"work": work}) for work in state.get("to_revise", [])] or "finish"


def next_step(state: WorkState) -> str:
    """Inside execute and revise."""
    work = state["work"]
    if work.stop or work.report is not None:
        return "hand_in"
    if not work.calls:
        return "think"
    call = work.calls[0]
    return "confirm" if call.is_action and not call.ticket and call.signature not in work.made else "use_tool"
