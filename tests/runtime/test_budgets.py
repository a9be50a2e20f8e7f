"""Budgets hold, say what is left, and can be raised without paying twice."""

import threading
import time

import pytest
from player import (
    Player,
    mending,
    role,
    todo,
    todos_of,
    tool_replies,
    verdicts,
)
from scripted import Message, call, refusal

from chapterverse import Options, ask, resume

CARRY = "How many unused days of leave may I carry over?"
TOPICS = ["annual leave", "sick leave", "parental leave", "receipts", "rollback", "backups"]
MORE = Options(max_tokens=200_000, max_calls=120)


def many(count):
    return [todo(f"t{n}", TOPICS[n % 6]) for n in range(1, count + 1)]


def run(docs, **limits):
    return ask(CARRY, docs, options=Options(approve=False, **limits))


def roles(endpoint):
    return [role(request) for request in endpoint.requests]


def search_first(request):
    return None if tool_replies(request) else call("search", query="leave")


@pytest.mark.parametrize("budget", [4_000, 20_000])
def test_tokens_hold_across_parallel_todos_and_a_larger_budget_goes_on(endpoint, docs, cli, budget):
    endpoint.script = Player(*many(32), execute=search_first)
    ran = cli("ask", CARRY, "--docs", docs, "--yes", "--max-tokens", budget, "--json")
    billed = sum(request.tokens for request in endpoint.requests)
    assert (ran.status, ran.json["status"]) == (1, "partial") and budget / 3 < billed <= budget
    left = [one["id"] for one in ran.json["todos"] if one["status"] == "pending"]
    assert left and all(name in ran.json["markdown"] for name in left) and "--max-tokens" in ran.err

    ran = cli("resume", "--max-tokens", 200_000, "--json")
    assert (ran.status, {one["status"] for one in ran.json["todos"]}) == (0, {"completed"})
    worked = [name for one in endpoint.requests if role(one) == "execute" for name in todos_of(one)]
    assert sorted(worked) == sorted(2 * [one["id"] for one in many(32)])
    usage = ran.json["usage"]
    assert usage["input_tokens"] + usage["output_tokens"] == sum(one.tokens for one in endpoint.requests)


def test_calls_hold_across_parallel_todos_with_their_retries(endpoint, docs):
    limited = refusal(503, "Slow down", **{"Retry-After": "0.001"})
    endpoint.script = Player(*many(24), execute=limited)
    result = run(docs, max_calls=8)
    assert result.status == "partial" and result.usage.model_calls == len(endpoint.requests) <= 8


@pytest.mark.parametrize("spent_by", range(6))
def test_a_budget_that_ends_at_any_call_is_partial_and_nothing_is_paid_twice(endpoint, docs, spent_by):
    """The server bills one call so dearly that the next is refused."""
    calls = ["plan", "execute", "execute", "compose", "review", "revise", "revise", "review"]

    def revise(request):
        return search_first(request) or mending("Backups are made {@backed up}.")(request)

    todos = todo("t1", "sick leave"), todo("t2", "data backed up", "t1")
    endpoint.script = Player(
        *todos, revise=revise, review=[lambda request: verdicts(request, overclaim="backed up")]
    )
    endpoint.surcharges = {spent_by + 1: 30_000}
    partial = run(docs, max_tokens=30_000)
    assert (partial.status, roles(endpoint)) == ("partial", calls[: spent_by + 1])
    assert "budget" in partial.markdown and (
        spent_by > 3 or "passed" not in [c.review for c in partial.claims]
    )
    assert (resume(partial.thread).status, len(endpoint.requests)) == ("partial", spent_by + 1)
    assert (resume(partial.thread, options=MORE).status, roles(endpoint)) == ("done", calls)


def test_a_budget_too_small_for_the_plan_makes_no_call(endpoint, docs):
    partial = run(docs, max_tokens=10)
    assert (partial.status, endpoint.requests) == ("partial", [])
    assert resume(partial.thread, options=MORE).status == "done"


def test_a_model_that_repeats_one_search_is_stopped(endpoint, docs):
    endpoint.script = Player(execute=call("search", query="leave"))
    result = run(docs)
    assert (result.status, result.todos[0]["status"], roles(endpoint).count("execute")) == (
        "partial",
        "failed",
        6,
    )
    assert "--max-steps" in result.stopped and "already" in tool_replies(endpoint.requests[-1])[-1]
    assert result.stopped_by == "steps"


def test_a_model_that_adds_todos_for_ever_is_stopped(endpoint, docs):
    def adding(request):
        topics = [f"{topic}, part {len(endpoint.requests)}" for topic in TOPICS[:2]]
        additions = [("write_todos", {"todos": [{"content": topic}]}) for topic in topics]
        return None if tool_replies(request) else Message(calls=tuple(additions))

    endpoint.script = Player(*many(5), execute=adding)
    result = run(docs, max_todos=14, review=False)
    assert 5 < len(result.todos) <= 14 and {one["status"] for one in result.todos} == {"completed"}
    assert any("limit of todos" in request.text for request in endpoint.requests)


def test_a_plan_with_too_many_todos_is_sent_back(endpoint, docs):
    endpoint.script = Player(plan=[{"todos": many(4)}])
    assert len(run(docs, max_todos=3).todos) == 1 and "more than 3 todos" in endpoint.requests[1].text


def test_todos_added_before_and_after_a_stop_are_all_done(endpoint, docs):
    first, second = (call("write_todos", todos=[{"content": topic}]) for topic in TOPICS[:2])
    endpoint.script = Player(execute=[first, refusal(400, "no"), None, second])
    result = resume(run(docs, review=False).thread)
    assert [(one["content"], one["status"]) for one in result.todos[1:]] == [
        (topic, "completed") for topic in TOPICS[:2]
    ]


def test_a_context_that_dropped_its_todo_and_then_stopped_can_be_resumed(endpoint, docs):
    dropping = call("write_todos", todos=[{"id": "t1", "status": "dropped"}])
    endpoint.script = Player(*many(1), todo("t2", "backups", "t1"), execute=[dropping, refusal(400, "no")])
    result = resume(run(docs, review=False).thread)
    assert (result.status, [one["status"] for one in result.todos]) == ("done", ["dropped", "completed"])


def test_no_more_calls_run_at_once_than_allowed(endpoint, docs):
    slots, too_many = threading.Semaphore(2), []

    def slowly(request):
        if not slots.acquire(blocking=False):
            return too_many.append(request)
        time.sleep(0.1)
        return slots.release()

    endpoint.script = Player(*many(24), execute=slowly)
    assert (run(docs, max_parallel=2, review=False).status, too_many) == ("done", [])


@pytest.mark.parametrize(
    ("limit", "cause"), [({"max_tokens": 50}, "tokens"), ({"max_calls": 1}, "calls"), ({}, None)]
)
def test_a_stop_names_its_budget_for_programs(endpoint, docs, limit, cause):
    assert (
        ask("How long is parental leave?", docs, options=Options(approve=False, **limit)).stopped_by == cause
    )
