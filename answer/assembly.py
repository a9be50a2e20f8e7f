"""Turning the state into a Result. Every path, line and quote comes from the evidence, never from a model."""

from itertools import groupby
from typing import Any

from langchain_core.messages import convert_to_messages

from .. import defaults
from ..corpus.pieces import leads_in
from ..state import (
    HEADLINE,
    PLAN_MESSAGE,
    Absence,
    Claim,
    Issue,
    Layout,
    Passage,
    State,
    Status,
    Stop,
    ToolResult,
)
from .claims import basis_of, in_reading_order, is_gap, is_title, under_titles
from .grid import ENDED, grid_fields
from .result import Citation, CitedClaim, Pending, Result, Turn

WEAK_BASIS = Issue(kind="failed_basis", reason="It rests on a claim that failed review.")


def worst_stop(state: State) -> Stop | None:
    stops = [*(work.stop for work in state["parked"] if work.stop), *state["stops"]]
    return min(stops, key=lambda stop: (stop.status != "failed", not stop.cause), default=None)


def result_of(state: State, thread: str, status: Status, pending: list[Pending] | None = None) -> Result:
    """All but its Markdown, which `report` adds."""
    brief, stop = state["brief"], worst_stop(state) if status in ("partial", "failed") else None
    # Only an ended run shows claims: before that, their citations may not have been checked.
    written = under_titles(in_reading_order(state)) if status in ENDED else []
    written = [one.but(spot=one.spot and one.spot.but(order=[at])) for at, one in enumerate(written)]
    titles = [claim for claim in written if is_title(claim) and claim.review != "failed"]
    claims = [claim for claim in written if not is_title(claim) or claim.review == "failed"]
    opening = {claims[0].id: HEADLINE} if _opens_with_prose(claims) else {}
    result = Result(
        thread=thread,
        status=status,
        question=brief.question,
        pending=pending or [],
        todos=state["todos"],
        claims=[_cited(claim, state, opening) for claim in claims],
        titles=[_cited(claim.but(rests_on=[]), state, opening) for claim in titles],
        usage=state["usage"],
        language=brief.language or defaults.LANGUAGE,
        docs=brief.docs,
        model=state["model"],
        layout=_layout(claims) if any(claim.spot for claim in claims) else state["layout"],
        stopped=stop.reason if stop else None,
        stopped_by=stop.cause if stop else None,
        files=brief.files,
        files_read=len({one.path for one in state["evidence"].values() if isinstance(one, Passage)}),
        skipped=state["skipped"],
        history=[event.but(claim=HEADLINE) if event.claim in opening else event for event in state["events"]],
        date=brief.today,
        earlier=_earlier(state),
    )
    table = state.get("table")
    return result.but(**grid_fields(state, table, status)) if table else result


def _earlier(state: State) -> list[Turn]:
    """A chat's "yes" to a plan follows its question, and a resumed run's answer follows the partial one."""
    messages = [one for one in convert_to_messages(state["messages"]) if one.id != PLAN_MESSAGE]
    runs = [[*run] for _, run in groupby(messages, lambda message: message.type == "human")]
    if state.get("answer") and runs and runs[-1][0].type == "human":  # A server keeps a refused follow-up.
        runs.pop()
    asked = [at for at, run in enumerate(runs) if run[0].type == "human"][:-1]
    return [
        Turn(question="\n".join(one.text for one in runs[at]), markdown=runs[at + 1][-1].text) for at in asked
    ]


def _opens_with_prose(claims: list[Claim]) -> bool:
    spot = claims[0].spot if len(claims) > 1 else None
    return bool(spot and spot.kind == "paragraph" and not is_gap(claims[0]))


def _layout(claims: list[Claim]) -> Layout:
    kinds = {claim.spot.kind for claim in claims if claim.spot}
    cells = [claim for claim in claims if claim.row]
    return Layout(
        form="steps" if "step" in kinds else "list" if kinds & {"bullet", "task"} else "paragraph",
        table="cell" in kinds,
        rows=list(dict.fromkeys(claim.row for claim in cells)),
        columns=list(dict.fromkeys(claim.column for claim in cells)),
    )


def _cited(claim: Claim, state: State, renamed: dict[str, str]) -> CitedClaim:
    basis = basis_of(claim, state["claims"])
    names = dict.fromkeys(name for one in [claim, *basis] for name in one.evidence)
    evidence = [state["evidence"][name] for name in names]
    fields: dict[str, Any] = dict(
        claim,
        id=renamed.get(claim.id, claim.id),
        rests_on=[renamed.get(one.id, one.id) for one in basis],
        review=claim.review or "rules_only",
    )
    if any(one.review == "failed" for one in basis):
        if not (is_title(claim) or leads_in(claim.text)):
            fields |= {"review": "failed", "issues": [*claim.issues, WEAK_BASIS]}
    elif claim.review == "passed" and any(one.review != "passed" for one in basis):
        fields["review"] = "rules_only"
    return CitedClaim(
        **fields,
        citations=[Citation(**dict(item)) for item in evidence if isinstance(item, Passage)],
        searches=[item for item in evidence if isinstance(item, Absence)],
        calls=[item for item in evidence if isinstance(item, ToolResult)],
    )
