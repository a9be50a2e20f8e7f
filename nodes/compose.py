"""Arrange the findings under a headline. A model is called only if no context has done that already."""

from ..analyst.reports import headline_of
from ..report.labels import labels
from ..runtime.step import Step, Update
from ..state import HEADLINE, Absence, Claim, State
from .finish import in_reading_order


def compose(state: State, step: Step) -> Update:
    brief, claims = state["brief"], [claim for claim in in_reading_order(state) if claim.id != HEADLINE]
    nothing_found = all(isinstance(item, Absence) for item in state["evidence"].values())
    if nothing_found and state["model"] and not step.workspace.toolbox.own:
        return {"claims": _documents_do_not_say(claims, state)}
    if len(claims) < 2 or len(claims) < len(state["claims"]):
        return {}
    composed = step.workspace.analyst.compose(brief, claims, state["layout"], step)
    # A section title between its cells would cut a table in two.
    placed = [claim.but(section="") if claim.row and claim.column else claim for claim in composed.claims]
    return {"claims": placed, "layout": composed.layout}


def _documents_do_not_say(claims: list[Claim], state: State) -> list[Claim]:
    """No passage was found at all, so whatever the model asserted came from its memory."""
    text = labels(state["brief"].language or "en").nothing_found
    replaced = {"text": text, "support": "not_found", "evidence": list(state["evidence"])[:3], "issues": []}
    claims = [claim if claim.support == "not_found" else claim.but(**replaced) for claim in claims]
    return [*claims, headline_of(text, [], claims, state["brief"])] if len(claims) > 1 else claims
