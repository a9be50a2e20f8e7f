"""Threads that release 3743c75 left at every point of a run, and its answer from a PDF and a Word file.

That release wrote `fixtures/stopped-1`, with scripted replies. It was killed at the end of the node that
each question names, before that step was stored. The fixture is never regenerated.
"""

import json
from pathlib import Path

import pytest
from player import Player, role, todo, todos_of, tool_replies, verdicts
from scripted import call
from stored import holds, open_fixture

from chapterverse import Result, build_graph, resume

WHOLE_RUN = ["plan", "execute", "execute", "execute", "compose", "review", "revise", "revise", "review"]
CALLS_STORED = {
    "plan": 0,
    "dispatch": 1,
    "execute/think": 1,
    "execute/use_tool": 2,
    "execute/hand_in": 3,
    "compose": 4,
    "reflect": 5,
    "judge": 5,
    "revise/think": 6,
    "revise/use_tool": 7,
    "revise/hand_in": 8,
    "finish": 9,
}
TRUE_CLAIMS = [
    "Calibration data is kept for 90 days.",
    "You may carry up to 5 unused days into the next year.",
]


@pytest.fixture
def threads(home, tmp_path, cli, endpoint):
    """The replies are those that the release got: a tool call in each kind of context, and an overclaim."""

    def execute(request):
        if "t1" in todos_of(request):
            return None if tool_replies(request) else call("search", query="parents")
        return "Days always carry over {@unused days}."

    endpoint.script = Player(
        todo("t1", "calibration data"),
        todo("t2", "unused days", "t1"),
        execute=execute,
        revise=lambda request: None if tool_replies(request) else call("search", query="calibration"),
        review=lambda request: verdicts(request, overclaim="always"),
    )
    return {name: entry["thread"] for name, entry in open_fixture("stopped-1", home, tmp_path, cli).items()}


@pytest.fixture
def booked():
    return []


@pytest.fixture
def book(booked, threads, endpoint):
    def book(day: str) -> str:
        """Book a day of leave."""
        booked.append(day)
        return f"Booked {day}."

    endpoint.script = Player()
    return book


def passed(result):
    return [claim.text for claim in result.claims[1:] if claim.review == "passed"]


@pytest.mark.parametrize("node", CALLS_STORED)
def test_a_thread_killed_inside_a_node_goes_on_from_there(threads, endpoint, cli, node):
    assert cli("show", threads[node], "--json").json["status"] == "interrupted"
    result = resume(threads[node])
    assert (result.status, passed(result)) == ("done", TRUE_CLAIMS)
    assert [role(request) for request in endpoint.requests] == WHOLE_RUN[CALLS_STORED[node] :]
    assert result.usage.model_calls == len(WHOLE_RUN)


def test_a_thread_that_spent_its_budget_goes_on_with_a_larger_one(threads, endpoint, cli):
    result = Result.model_validate(cli("resume", threads["budget"], "--max-calls", 20, "--json").json)
    assert (result.status, passed(result), result.usage.model_calls) == ("done", TRUE_CLAIMS, len(WHOLE_RUN))


def test_a_plan_from_quote_mode_runs_in_quote_mode(threads, endpoint):
    result = resume(threads["quotes"], True)
    assert {claim.citations[0].path for claim in result.claims} == {"leave.md", "backups.txt"}
    assert (result.status, endpoint.requests) == ("done", [])


def test_a_pending_action_runs_only_once_it_is_approved(threads, book, booked):
    assert (resume(threads["action"], tools=[book]).status, booked) == ("paused", [])
    assert (resume(threads["action"], True, tools=[book]).status, booked) == ("done", ["Monday"])


def test_two_pending_actions_are_decided_apart(threads, book, booked):
    ids = {one.args["day"]: one.id for one in resume(threads["actions"], tools=[book]).pending}
    resume(threads["actions"], False, action=ids["Monday"], tools=[book])
    result = resume(threads["actions"], True, action=ids["Tuesday"], tools=[book])
    assert (result.status, booked) == ("done", ["Tuesday"])


def test_an_action_that_was_killed_is_not_run_again(threads, book, booked):
    [pending] = resume(threads["acting"], tools=[book]).pending
    assert (pending.outcome_unknown, booked) == (True, [])


def test_an_answer_from_a_pdf_and_a_word_file_opens_and_its_citations_hold(threads, cli):
    saved = json.loads(Path("answer.json").read_text(encoding="utf-8"))
    del saved["markdown"]  # a rendering, which may improve
    assert holds(cli("show", threads["office"], "--json").json, saved)
    for name in ("answer.json", "answer.md"):
        checked = cli("check", name, "--docs", "manual", "--model", "none", "--json")
        cited = [citation for claim in checked.json["claims"] for citation in claim["citations"]]
        assert (checked.status, {citation["path"] for citation in cited}) == (
            0,
            {"insurance.pdf", "site.docx"},
        )
        assert "80,000 euros" in cited[-2]["quote"] and "12 euros" in cited[-1]["quote"]


def test_stored_threads_still_find_their_nodes_and_channels():
    """LangGraph silently drops a stored step or value whose name is gone. Names may only be added."""
    graph = build_graph()
    contexts = dict(graph.get_subgraphs())
    shared = "todos claims evidence usage events stops parked revisions layout"
    own = "messages answer docs brief status model feedback problem approved wave fingerprint skipped"
    for stored, nodes, channels in [
        (
            graph,
            "intake plan approve dispatch execute compose reflect judge revise finish",
            f"{shared} {own}",
        ),
        (contexts["execute"], "think use_tool confirm hand_in", f"{shared} work"),
        (contexts["revise"], "think use_tool hand_in", f"{shared} work"),
    ]:
        assert set(nodes.split()) <= stored.nodes.keys() and set(channels.split()) <= stored.channels.keys()
