"""Split the question into todos."""

from langgraph.types import Overwrite

from ..approval.asking import plan_message
from ..approval.edits import plan_text
from ..runtime.step import Step, Update
from ..state import State, Todo
from ..tools.todos import runnable


def plan(state: State, step: Step) -> Update:
    brief = state["brief"]
    if not brief.options.plan:
        only = Todo(id="t1", content=brief.question, status="pending", depends_on=[])
        return {"todos": Overwrite([only]), "approved": True}
    planned = step.workspace.analyst.plan(brief, state["todos"], state["feedback"], step)
    todos = runnable(planned)
    step.log("plan", plan_text(todos))
    pauses = brief.options.approve
    return {
        "todos": Overwrite(todos),
        "approved": not pauses,
        "status": "paused" if pauses else "running",
        "messages": plan_message(state["messages"], todos) if pauses else [],
    }
