"""What a decision on the plan does to the state, whether it came as a resume or as a chat message."""

from langgraph.types import Overwrite

from ..errors import InputError
from ..runtime.step import Step, Update
from ..state import State
from .decisions import UNCLEAR, Decision
from .edits import plan_text, read_plan
from .tables import apply_to_table


def apply_decision(state: State, decision: Decision, step: Step) -> Update:
    going_on = {"status": "running", "problem": ""}
    if (table := state.get("table")) and decision.kind in ("approve", "try", "edit"):
        return apply_to_table(state, table, decision, step)
    match decision.kind:
        case "approve":
            step.log("decision", "The plan was approved.")
            return {**going_on, "approved": True}
        case "reject":
            step.log("decision", "The plan was rejected.")
            return {"status": "rejected"}
        case "feedback":
            step.log("decision", f"Feedback: {decision.value}")
            return {**going_on, "feedback": [*state["feedback"], decision.value]}
        case "edit":
            try:
                todos = read_plan(decision.value, state["todos"], state["brief"].options.max_todos)
            except InputError as error:
                return {"problem": str(error)}
            step.log("decision", f"The plan was edited:\n{plan_text(todos)}")
            return {**going_on, "approved": True, "todos": Overwrite(todos)}
        case "unclear" | "try":
            return {"problem": UNCLEAR}
