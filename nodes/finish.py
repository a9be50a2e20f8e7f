"""Write the answer. Every path, line and quote in it comes from the evidence, never from a model."""

from typing import Any

from langchain_core.messages import AIMessage, AnyMessage
from langgraph.config import get_config

from ..answer.result import Citation, CitedClaim, Pending, Result
from ..report.markdown import escape, render_markdown
from ..runtime.step import Step, Update
from ..state import (
    HEADLINE,
    PLAN_MESSAGE,
    Absence,
    Claim,
    Issue,
    Passage,
    State,
    Status,
    Stop,
    Todo,
    ToolResult,
)
from .reflect import basis_of

WEAK_BASIS = Issue(kind="failed_basis", reason="It rests on a claim that failed review.")


def finish(state: State, step: Step) -> Update:
    status: Status = "rejected" if state["status"] == "rejected" else "done"
    if stop := _worst_stop(state):
        status = stop.status
    return ending(state, str(get_config().get("configurable", {}).get("thread_id", "")), status)


def ending(state: State, thread: str, status: Status) -> Update:
    result = result_of(state, thread, status)
    answer = result.model_dump(mode="json", exclude={"history"})
    # In a chat app, a link to a file would lead to the app's own address.
    return {"status": status, "answer": answer, "messages": [AIMessage(render_markdown(result, links=False))]}


def plan_message(messages: list[AnyMessage], todos: list[Todo]) -> list[dict[str, str]]:
    """After a thread's first answer, agent-chat-ui draws an approval only below a message of ours.

    It is a plain dict, which keeps it out of the `messages` stream.
    """
    if not any(isinstance(message, AIMessage) for message in messages):
        return []
    text = "\n".join(f"- {escape(todo['content'])}" for todo in todos if todo["status"] != "dropped")
    return [{"role": "assistant", "content": text, "id": PLAN_MESSAGE}]


def _worst_stop(state: State) -> Stop | None:
    stops = [*(work.stop for work in state["parked"] if work.stop), *state["stops"]]
    return min(stops, key=lambda stop: stop.status != "failed", default=None)


def result_of(state: State, thread: str, status: Status, pending: list[Pending] | None = None) -> Result:
    brief, stop = state["brief"], _worst_stop(state)
    # Only an ended run shows claims: before that, their citations may not have been checked.
    claims = in_reading_order(state) if status in ("done", "partial", "failed") else []
    result = Result(
        thread=thread,
        status=status,
        question=brief.question,
        pending=pending or [],
        todos=state["todos"],
        claims=[_cited(claim, state) for claim in claims],
        usage=state["usage"],
        language=brief.language or "en",
        docs=brief.docs,
        model=state["model"],
        layout=state["layout"],
        stopped=stop.reason if stop and status in ("partial", "failed") else None,
        skipped=state["skipped"],
        history=state["events"],
    )
    return result.but(markdown=render_markdown(result))


def in_reading_order(state: State) -> list[Claim]:
    """The headline, then as composed, then in the plan's order, whichever branch finished first."""
    composed = {name: rank for rank, name in enumerate([HEADLINE, *state["layout"].order])}
    planned = {todo["id"]: rank for rank, todo in enumerate(state["todos"])}
    reported = {claim.id: rank for rank, claim in enumerate(state["claims"])}

    def rank(claim: Claim) -> tuple[int, int, int]:
        origin = claim.id.partition("+")[0]
        return composed.get(origin, len(composed)), planned.get(claim.todo, len(planned)), reported[origin]

    return sorted(state["claims"], key=rank)


def _cited(claim: Claim, state: State) -> CitedClaim:
    basis = basis_of(claim, state["claims"])
    names = dict.fromkeys(name for one in [claim, *basis] for name in one.evidence)
    evidence = [state["evidence"][name] for name in names]
    fields: dict[str, Any] = dict(claim) | {
        "rests_on": [one.id for one in basis],
        "review": claim.review or "rules_only",
    }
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
