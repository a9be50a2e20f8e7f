"""Make one answer of several drafts, and show it while it is being checked."""

from langgraph.types import Overwrite

from ..answer.assembly import result_of
from ..report.markdown import render_draft
from ..runtime.step import Step, Update
from ..state import PLAN_MESSAGE, State


def compose(state: State, step: Step) -> Update:
    update = step.workspace.analyst.compose(state, step)
    claims = update["claims"].value if isinstance(update.get("claims"), Overwrite) else state["claims"]
    if not step.workspace.analyst.reviews(step.options) or all(claim.review for claim in claims):
        return update
    evidence = state["evidence"] | update.get("evidence", {})
    draft = result_of({**state, "claims": claims, "evidence": evidence}, step.thread, "done").but(history=[])
    step.stream({"draft": draft.model_dump(mode="json")})
    # A plain dict stays out of the `messages` stream, where a client could not take it back.
    return update | {"messages": [{"role": "assistant", "content": render_draft(draft), "id": PLAN_MESSAGE}]}
