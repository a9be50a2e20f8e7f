"""What a release stored opens whole in every later one. The fixtures are never regenerated.

Each holds a thread store whose replies were scripted, the documents that it asked, and a saved answer.
"""

import json
from pathlib import Path

import pytest
from player import Player, role, tool_replies
from stored import FIXTURES, holds, open_fixture

from chapterverse import Result, ask, resume


@pytest.fixture(params=sorted(folder.name for folder in FIXTURES.glob("format-*")))
def threads(request, home, tmp_path, cli, endpoint):
    listed = open_fixture(request.param, home, tmp_path, cli)
    assert sorted(entry["status"] for entry in listed.values()) == ["done", "failed", "paused", "paused"]
    return {name: entry["thread"] for name, entry in listed.items()}


def test_a_finished_thread_shows_what_was_saved_and_takes_a_follow_up(threads, cli, endpoint):
    saved = json.loads(Path("answer.json").read_text(encoding="utf-8"))
    del saved["markdown"]  # a rendering, which may improve
    assert holds(cli("show", threads["Finished"], "--json").json, saved)
    assert ask("And parents?", thread=threads["Finished"]).status == "done"
    assert "5 unused days" in endpoint.requests[0].text


def test_a_saved_answer_opens_and_is_checked(threads, cli):
    assert len(Result.model_validate_json(Path("answer.json").read_bytes()).claims) == 3
    checked = cli("check", "answer.json", "--docs", "manual", "--model", "none", "--json")
    states = {citation["state"] for claim in checked.json["claims"] for citation in claim["citations"]}
    assert (checked.status, states) == (0, {"unchanged"})


def test_a_paused_plan_resumes(threads, cli):
    answer = cli("resume", threads["Paused"], "--approve", "--json").json
    assert [claim["review"] for claim in answer["claims"]] == ["passed"] * 3


def test_a_failed_thread_goes_on_in_the_middle_of_its_conversation(threads, endpoint):
    result = resume(threads["Failed"])
    assert (result.status, [claim.todo for claim in result.claims]) == ("done", ["", "t1", "t2"])
    assert [role(request) for request in endpoint.requests] == ["execute", "compose", "review"]
    assert len(tool_replies(endpoint.requests[0])) == 1


def test_a_paused_action_runs_once_it_is_approved(threads, endpoint):
    booked = []

    def book(day: str) -> str:
        """Book a day of leave."""
        booked.append(day)
        return f"Booked {day}."

    endpoint.script = Player()
    assert (resume(threads["Action"], True, tools=[book]).status, booked) == ("done", ["Monday"])
