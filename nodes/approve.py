"""Wait for a person's decision on the plan. It runs again on resume, so it has no side effect."""

from ..approval.asking import ask_person
from ..approval.edits import plan_text
from ..approval.plans import apply_decision
from ..runtime.step import Step, Update
from ..state import State


def approve(state: State, step: Step) -> Update:
    text, question, problem = plan_text(state["todos"]), state["brief"].question, state["problem"]
    description = "\n\n".join(filter(None, [problem, f"Plan for: {question}", text]))
    decision = ask_person("plan", "plan", {"todos": text}, description, todos=state["todos"], problem=problem)
    return apply_decision(state, decision, step)
