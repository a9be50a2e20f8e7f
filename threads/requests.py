"""What a thread may be asked to do in each status, whether it runs in this process or on a server."""

from collections.abc import Sequence
from typing import Any

from ..answer.result import Pending, Result
from ..approval.decisions import UNCLEAR, read_decision
from ..approval.edits import read_arguments, read_plan
from ..approval.tables import read_edit
from ..errors import InputError, ThreadError
from ..state import Column, Form, Options
from ..store.database import FINISHED


def input_for(request: str | list[Column] | Form) -> dict[str, Any]:
    """The graph's input for a question, a table's columns or a questionnaire, as plain JSON."""
    if isinstance(request, str):
        return {"messages": [{"role": "user", "content": request}]}
    if isinstance(request, Form):
        return {"messages": [], "questionnaire": request.model_dump(mode="json")}
    return {"messages": [], "columns": [column.model_dump(exclude={"queries"}) for column in request]}


def refuse_if_unfinished(result: Result) -> None:
    if result.status not in FINISHED:
        raise ThreadError(
            f"Thread {result.thread} is {result.status}, so it takes no new question yet.",
            "resume",
            result.thread,
        )


def answers_for(result: Result, decision: Any, actions: Sequence[str], options: Options) -> dict[str, Any]:
    """The resume value for each pending request that the decision is about. A bad one is refused here."""
    if result.status in FINISHED:
        raise ThreadError(f"Thread {result.thread} is already {result.status}.", "show", result.thread)
    read = read_decision(decision)
    if decision is None or (read.kind == "approve" and not result.pending and not actions):
        return {}
    if not result.pending:
        raise InputError(
            f"Thread {result.thread} is {result.status} and waits for no decision; just resume it."
        )
    if read.kind == "try" and not result.table:
        raise InputError(
            "Only a table's first rows can be tried. Say yes or no, give feedback, or send an edit."
        )
    if read.kind == "unclear":
        raise InputError(UNCLEAR)
    chosen = [_named(result.pending, prefix) for prefix in actions] or result.pending
    if len(chosen) > 1 and (read.kind == "edit" or (read.kind == "approve" and not actions)):
        names = ", ".join(pending.id[:8] for pending in result.pending)
        raise InputError(f"{len(result.pending)} actions are waiting ({names}); name one with --action.")
    if read.kind == "edit" and result.table:
        read_edit(read.value, result.table.kind == "questions", len(result.table.rows))
    elif read.kind == "edit" and chosen[0].kind == "plan":
        read_plan(read.value, result.todos, options.max_todos)
    elif read.kind == "edit":
        read_arguments(read.value, chosen[0].args or {})
    return {pending.id: decision for pending in chosen}


def raised_budget(result: Result) -> dict[str, int]:
    """The options that should let a run finish, if it was a budget that stopped it."""
    usage, coverage = result.usage, result.coverage
    if coverage and result.stopped_by in ("calls", "tokens"):
        estimate, times = result.table and result.table.estimate, coverage.total / max(coverage.done, 1)
        tokens = max(usage.tokens * times, usage.tokens + (estimate.tokens if estimate else 0))
        calls = max(usage.model_calls * times, usage.model_calls + (estimate.calls if estimate else 0))
        return {"max_tokens": int(round(1.5 * tokens + 20_000, -3)), "max_calls": round(1.5 * calls) + 10}
    if result.stopped_by == "calls":
        return {"max_calls": 2 * usage.model_calls + 10}
    return {"max_tokens": 2 * usage.tokens + 20_000} if result.stopped_by == "tokens" else {}


def _named(pending: list[Pending], prefix: str) -> Pending:
    matches = [one for one in pending if one.id.startswith(prefix)]
    if len(matches) != 1:
        raise InputError(f"--action {prefix!r} must name one of: {', '.join(one.id[:8] for one in pending)}.")
    return matches[0]
