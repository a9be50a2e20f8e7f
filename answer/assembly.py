"""Turning the state into a Result. Every path, line and quote comes from the evidence, never from a model."""

from typing import Any

from .. import defaults
from ..state import Absence, Claim, Issue, Passage, State, Status, Stop, ToolResult
from .claims import basis_of, in_reading_order
from .result import Citation, CitedClaim, Pending, Result

WEAK_BASIS = Issue(kind="failed_basis", reason="It rests on a claim that failed review.")


def worst_stop(state: State) -> Stop | None:
    stops = [*(work.stop for work in state["parked"] if work.stop), *state["stops"]]
    return min(stops, key=lambda stop: (stop.status != "failed", not stop.cause), default=None)


def result_of(state: State, thread: str, status: Status, pending: list[Pending] | None = None) -> Result:
    """All but its Markdown, which `report` adds."""
    brief, stop = state["brief"], worst_stop(state) if status in ("partial", "failed") else None
    # Only an ended run shows claims: before that, their citations may not have been checked.
    claims = in_reading_order(state) if status in ("done", "partial", "failed") else []
    return Result(
        thread=thread,
        status=status,
        question=brief.question,
        pending=pending or [],
        todos=state["todos"],
        claims=[_cited(claim, state) for claim in claims],
        usage=state["usage"],
        language=brief.language or defaults.LANGUAGE,
        docs=brief.docs,
        model=state["model"],
        layout=state["layout"],
        stopped=stop.reason if stop else None,
        stopped_by=stop.cause if stop else None,
        skipped=state["skipped"],
        history=state["events"],
    )


def _cited(claim: Claim, state: State) -> CitedClaim:
    basis = basis_of(claim, state["claims"])
    names = dict.fromkeys(name for one in [claim, *basis] for name in one.evidence)
    evidence = [state["evidence"][name] for name in names]
    fields: dict[str, Any] = dict(
        claim, rests_on=[one.id for one in basis], review=claim.review or "rules_only"
    )
    if any(one.review == "failed" for one in basis):
        fields |= {"review": "failed", "issues": [*claim.issues, WEAK_BASIS]}
    elif claim.review == "passed" and any(one.review != "passed" for one in basis):
        fields["review"] = "rules_only"
    return CitedClaim(
        **fields,
        citations=[Citation(**dict(item)) for item in evidence if isinstance(item, Passage)],
        searches=[item for item in evidence if isinstance(item, Absence)],
        calls=[item for item in evidence if isinstance(item, ToolResult)],
    )
