"""Kills, Ctrl-C, errors that nobody expected, and documents that change while a thread waits."""

import os
import resource
import runpy
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from forked import Forked, dying_in
from langchain_core.tools import tool
from player import Player, claims_of, role, todo, todos_of, tool_replies, verdicts
from scripted import call, refusal

from chapterverse import Options, ask, resume
from chapterverse.analyst import model as model_analyst
from chapterverse.settings import Settings
from chapterverse.store.checkpoints import Checkpoints
from chapterverse.threads.local import Threads

YES = Options(approve=False)
CARRY = "How many unused days of leave may I carry over?"
ALL_CALLS = ["plan", "execute", "execute", "execute", "compose", "review", "revise", "review"]


def through_every_node():
    """Its replies depend on the request alone, so a repeated call gets the same one."""

    def execute(request):
        if "t1" in todos_of(request):
            return None if tool_replies(request) else call("search", query="sick leave")
        return "Days always carry over {@unused days}."

    todos = todo("t1", "sick leave"), todo("t2", "unused days carried over", "t1")
    return Player(*todos, execute=execute, review=lambda request: verdicts(request, overclaim="always"))


def roles(endpoint):
    return [role(request) for request in endpoint.requests]


def listed_and_shown():
    threads = Threads(Settings.load())
    return [(entry.status, threads.result(entry.thread).status) for entry in threads.entries()]


@pytest.mark.parametrize(
    ("node", "in_flight", "how"),
    [
        ("plan", ["plan"], signal.SIGKILL),
        ("think", ["execute"], signal.SIGKILL),
        ("compose", ["compose"], signal.SIGKILL),
        ("judge", ["review"], signal.SIGKILL),
        *((node, [], signal.SIGKILL) for node in ("dispatch", "use_tool", "hand_in", "reflect", "finish")),
        # Ctrl-C leaves as abruptly as a kill, so two nodes suffice: one in the main thread, one in a branch.
        ("plan", ["plan"], signal.SIGINT),
        ("think", ["execute"], signal.SIGINT),
    ],
)
def test_resume_repeats_only_the_call_in_flight(endpoint, docs, cli, node, in_flight, how):
    endpoint.script = through_every_node()
    died = Forked("ask", CARRY, "--docs", docs, "--yes", prepare=dying_in(node, how)).wait()
    assert listed_and_shown() == [("interrupted", "interrupted")]
    ran = cli("resume", "--json")
    assert (ran.status, ran.json["status"], len(ran.json["claims"])) == (0, "done", 3)
    assert sorted(roles(endpoint)) == sorted(ALL_CALLS + in_flight)
    assert died.status == (130 if how == signal.SIGINT else -9)
    assert how == signal.SIGKILL or f"chapterverse resume {ran.json['thread'][:8]}" in died.err


def test_a_kill_during_revision_or_approval_loses_nothing_else(endpoint, docs, cli):
    endpoint.script = through_every_node()
    ask(CARRY, docs)
    assert Forked("resume", "--reject", prepare=dying_in("approve")).wait().status == -9
    assert listed_and_shown() == [("paused", "paused")]

    endpoint.script.roles["revise"] = [lambda _: running.kill()]
    running = Forked("resume", "--approve")
    assert running.wait().status == -9
    assert cli("resume").status == 0
    assert sorted(roles(endpoint)) == sorted([*ALL_CALLS, "revise"])


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
def test_a_question_that_dies_before_it_is_stored_leaves_no_trace(endpoint, docs, how):
    died = Forked("ask", CARRY, "--docs", docs, "--yes", prepare=dying_in("intake", how)).wait()
    assert (listed_and_shown(), endpoint.requests, "resume" in died.err) == ([], [], False)

    first = ask(CARRY, docs, options=YES)
    died = Forked("ask", "And sick leave?", "--thread", first.thread, prepare=dying_in("intake", how)).wait()
    assert (listed_and_shown(), "resume" in died.err) == ([("done", "done")], False)
    assert Threads(Settings.load()).result(None).claims == first.claims


def test_a_killed_follow_up_keeps_its_question_and_options(endpoint, docs):
    thread = ask(CARRY, docs, options=YES).thread
    Forked("ask", "Sick leave?", "--thread", thread, "-y", "--no-review", prepare=dying_in("plan")).wait()
    assert listed_and_shown() == [("interrupted", "interrupted")]
    result = resume(thread)
    assert (result.status, result.question, result.claims[0].review) == ("done", "Sick leave?", "rules_only")


def test_threads_agrees_with_show_after_every_write(endpoint, docs, monkeypatch, tmp_path):
    """Through a plan's approval, two actions' approvals and a rejected follow-up."""

    @tool
    def book(room: str) -> str:
        """Book a room."""
        return "The room is booked."

    def booking(request):
        return None if tool_replies(request) else call("book", room=next(iter(todos_of(request))))

    copies = []

    def copying(write):
        def write_and_copy(self, *arguments):
            with self.lock:
                saved = write(self, *arguments)
                copies.append(tmp_path / str(len(copies)))
                (copies[-1] / "threads").mkdir(parents=True)
                with closing(sqlite3.connect(copies[-1] / "threads/threads.sqlite")) as copy:
                    self.conn.backup(copy)
            return saved

        return write_and_copy

    endpoint.script = Player(todo("t1", "a", queries=[]), todo("t2", "b", queries=[]), execute=booking)
    with monkeypatch.context() as patch:
        for name in ("put", "put_writes"):
            patch.setattr(Checkpoints, name, copying(getattr(Checkpoints, name)))
        result = ask("Book two rooms.", docs, tools=[book], options=Options(review=False))
        while result.pending:
            result = resume(result.thread, True, action=result.pending[0].id, tools=[book])
        resume(ask("Again.", thread=result.thread, tools=[book]).thread, False, tools=[book])
    seen = set()
    for home in copies:
        monkeypatch.setenv("CHAPTERVERSE_HOME", str(home))
        seen.update(listed_and_shown())
    assert seen == {(status, status) for status in ("interrupted", "paused", "done", "rejected")}


FIVE = [todo(f"t{number}", "sick leave") for number in range(1, 6)]  # two contexts: t1 and t2, t3 to t5


def test_a_failing_todo_keeps_its_siblings_work_and_holds_back_its_dependants(endpoint, docs):
    def second_fails(request):
        return refusal(400, "no") if "t3" in todos_of(request) else None

    endpoint.script = Player(*FIVE, todo("t6", "backups", "t3"), execute=second_fails)
    failed = ask("Many things.", docs, options=YES)
    assert (failed.status, [claim.spot.draft for claim in failed.claims]) == ("failed", ["t1 t2"] * 2)
    assert [one["status"] for one in failed.todos] == ["completed"] * 2 + ["failed"] * 3 + ["pending"]
    assert failed.stopped_by == "model"

    endpoint.requests.clear()
    assert (resume(failed.thread).claims, roles(endpoint)) == (failed.claims, ["execute"])

    endpoint.script = Player()
    done = resume(failed.thread)
    assert (done.status, len(done.headline.rests_on)) == ("done", 6)
    assert not any("t1" in todos_of(request) for request in endpoint.requests if role(request) == "execute")


def test_a_bug_in_one_branch_is_one_line_and_keeps_the_other_branch(endpoint, docs, cli, monkeypatch):
    advance = model_analyst.ModelAnalyst.advance

    def buggy(self, work, step):
        if work.todos[0]["id"] == "t3" and work.messages:
            raise KeyError("bug")
        return advance(self, work, step)

    endpoint.script = Player(*FIVE)
    with monkeypatch.context() as patch:
        patch.setattr(model_analyst.ModelAnalyst, "advance", buggy)
        ran = cli("ask", "Many things.", "--docs", docs, "--yes")
    last_line = ran.err.splitlines()[-1]
    assert (ran.status, "KeyError" in last_line, "chapterverse resume " in last_line) == (4, True, True)
    assert cli("resume").status == 0
    assert roles(endpoint).count("execute") == 2


def test_a_full_disk_is_one_line_and_the_thread_goes_on_later(endpoint, docs, cli):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (250_000, 250_000))

    endpoint.script = through_every_node()
    full = Forked("ask", CARRY, "--docs", docs, "--yes", prepare=small_disk).wait()
    assert (full.status, "Traceback" in full.err) == (4, False)
    assert "threads.sqlite" in (last := full.err.splitlines()[-1]) and "chapterverse resume " in last
    assert cli("resume").status == 0


def insert_lines(file):
    file.write_text("New.\n\n" + file.read_text())


def reword(file):
    file.write_text(file.read_text().replace("5 unused", "7 unused"))


def move(file):
    file.rename(file.parent.parent / "time-off.md")


def delete(file):
    file.unlink()


@pytest.mark.parametrize(
    ("stop", "change"),
    [
        *(("approval", change) for change in (reword, move)),
        *(("execute", change) for change in (insert_lines, delete)),
        *(("review", change) for change in (reword, move, delete)),
    ],
)
def test_documents_that_change_while_a_thread_waits_are_cited_as_they_are_now(endpoint, docs, stop, change):
    if stop != "approval":
        endpoint.script = Player(**{stop: [refusal(400, "no")]})
    waiting = ask(CARRY, docs, options=Options(approve=stop == "approval"))
    change(docs / "people/leave.md")
    result = resume(waiting.thread, True)
    [only] = result.claims
    for cited in only.citations:
        lines = (docs / cited.path).read_text().split("\n")
        assert cited.quote == "\n".join(lines[cited.start - 1 : cited.end])
    if change in (insert_lines, move):
        assert (only.review, "5 unused" in only.citations[0].quote) == ("passed", True)
    else:
        assert "5 unused" not in only.text or only.review == "failed"
    if stop != "review":
        assert "The documents changed" in result.markdown
    elif change is reword:
        assert "5 unused" in "".join(claims_of(endpoint.requests[3]).values()) and "7 unused" in only.text


@pytest.mark.parametrize("stored", [False, True])
def test_an_answer_that_was_killed_at_the_very_end_is_checked_against_the_files_again(endpoint, docs, stored):
    def dying_before_the_last_checkpoint():
        put = Checkpoints.put
        Checkpoints.put = lambda self, config, checkpoint, *rest: (
            os._exit(9)
            if checkpoint["channel_values"].get("answer")
            else put(self, config, checkpoint, *rest)
        )

    dying = dying_before_the_last_checkpoint if stored else dying_in("finish")
    Forked("ask", CARRY, "--docs", docs, "--yes", prepare=dying).wait()
    move(docs / "people/leave.md")
    result = resume(Threads(Settings.load()).entries()[0].thread)
    assert (result.status, result.claims[0].citations[0].path, len(endpoint.requests)) == (
        "done",
        "time-off.md",
        3,
    )
    assert listed_and_shown() == [("done", "done")]


def test_a_missing_folder_is_named_and_the_thread_waits_for_it(endpoint, docs, cli):
    ask(CARRY, docs)
    away = shutil.move(docs, docs.with_name("away"))
    ran = cli("resume", "--approve")
    assert (ran.status, str(docs) in ran.err, listed_and_shown()) == (2, True, [("paused", "paused")])
    shutil.move(away, docs)
    assert cli("resume", "--approve").status == 0


def test_a_slice_of_the_soak(endpoint, tmp_path):
    soak = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/soak.py"))["soak"]
    counts, failures = soak(range(2), endpoint, tmp_path)
    assert failures == {} and counts["questions finished"] >= 2 and counts["citations found true"]
