"""The last step of execute: hand a group's claims, evidence and todos in to the main graph."""

from ..analyst.reports import own_todos
from ..answer.claims import is_title
from ..models.exhibits import call_text
from ..runtime.step import Step, Update
from ..state import ToolResult, Usage, Work
from ..tools.todos import with_status


def hand_in(work: Work, step: Step) -> Update:
    own = own_todos(work)
    if work.stop:
        status = "pending" if work.stop.needs else "failed"
        todos = [*work.changes, *(with_status(todo, status) for todo in own)]
        new = {todo["id"] for todo in work.changes} - {todo["id"] for todo in [*work.todos, *work.later]}
        parked = work.but(todos=own, changes=[], added=work.added + len(new), usage=Usage(), events=[])
        return {"todos": todos, "parked": [parked]}
    for claim in work.report or []:
        if claim.todo and claim.support != "quoted" and not is_title(claim):
            step.log("finding", claim.text, todos=[claim.todo], claim=claim.id)
    _mention_broken_tools(work, step)
    todos = [*work.changes, *(with_status(todo, "completed") for todo in own)]
    return {"todos": todos, "claims": work.report, "evidence": work.evidence}


def _mention_broken_tools(work: Work, step: Step) -> None:
    """An error matters if that tool never worked afterwards."""
    last_results = {item.tool: item for item in work.shown if isinstance(item, ToolResult)}
    for result in last_results.values():
        if result.error and not step.workspace.toolbox.is_action(result.tool):
            step.log("notice", f"{call_text(result.tool, result.args)} failed: {result.quote[:200]}")
