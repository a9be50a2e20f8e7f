"""The thread store: many processes, growth, deletion, and files that are not ours to write."""

import os
import sqlite3
import threading
import time
from contextlib import closing

import pytest
from forked import Forked
from langgraph.checkpoint.base import empty_checkpoint
from player import Player, role, todo

from chapterverse import Options, ask
from chapterverse.state import Brief
from chapterverse.store import database as store_module
from chapterverse.store.checkpoints import open_checkpoints
from chapterverse.store.database import Store

YES = Options(approve=False)
CARRY = "How many unused days of leave may I carry over?"


@pytest.fixture
def file(home):
    return home / "threads/threads.sqlite"


def execute(file, *statements):
    with closing(sqlite3.connect(file)) as connection, connection:
        return [connection.execute(statement).fetchall() for statement in statements][-1]


def test_sixteen_processes_start_on_a_new_home(docs, cli):
    gate, opening = os.pipe()

    def together():
        os.close(opening)
        os.read(gate, 1)

    started = [Forked("ask", f"Leave {n}?", "--docs", docs, "--no-plan", prepare=together) for n in range(16)]
    os.close(opening)
    os.close(gate)
    assert [one.err for one in started if one.wait().status] == []
    assert [thread["status"] for thread in cli("threads", "--json").json["threads"]] == ["done"] * 16


def test_of_two_resumes_one_runs_and_the_other_is_told_so(endpoint, docs, cli):
    thread = ask(CARRY, docs).thread
    working, may_answer = threading.Event(), threading.Event()
    endpoint.script = Player(execute=lambda _: working.set() or (may_answer.wait(60) and None))
    both = [Forked("resume", thread, "--approve") for _ in range(2)]
    assert working.wait(60)
    while not any(one.has_ended() for one in both):
        time.sleep(0.01)
    seen = cli("threads", "--json").json["threads"][0]["status"], cli("show", "--json").json["status"]
    refused = cli("threads", "--delete", thread), cli("resume", "--reject")
    may_answer.set()
    winner, loser = sorted((one.wait() for one in both), key=lambda one: one.status)
    assert (winner.status, seen) == (0, ("running", "running"))
    assert all(one.status == 2 and "already running" in one.err for one in (loser, *refused))
    assert [role(request) for request in endpoint.requests] == ["plan", "execute", "review"]


def test_ten_times_the_todos_take_at_most_fifteen_times_the_bytes(endpoint, docs, monkeypatch, tmp_path):
    def stored(count):
        monkeypatch.setenv("CHAPTERVERSE_HOME", str(tmp_path / str(count)))
        chain = [todo(f"t{n}", "sick leave", f"t{n - 2}") for n in range(count)]
        endpoint.script = Player(*chain)
        assert ask(CARRY, docs, options=YES).status == "done"
        file = tmp_path / str(count) / "threads/threads.sqlite"
        # The empty tables' pages would flatter the ratio of the files' sizes.
        [(content,)] = execute(
            file,
            "SELECT (SELECT total(length(checkpoint)) FROM checkpoints) + total(length(value)) FROM writes",
        )
        return content, sum(path.stat().st_size for path in file.parent.iterdir())

    few, many = stored(3), stored(30)
    assert many[0] <= 15 * few[0] and many[1] <= 15 * few[1]


def test_listing_a_thousand_threads_reads_no_checkpoint(docs, cli, file):
    ask(CARRY, docs)
    execute(
        file,
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 999) INSERT INTO threads "
        "SELECT 'copy-' || i, question, status, updated - i, setup, 0 FROM n, threads",
        "DROP TABLE checkpoints",
    )
    listed = cli("threads", "--json").json["threads"]
    assert (len(listed), listed[-1]) == (1_000, {"thread": "copy-999", "status": "paused", "question": CARRY})


def test_a_deleted_thread_leaves_no_text_behind_and_the_others_stay(docs, cli, home):
    secret = ask("Leave for Zanzibar?", docs, options=YES)
    kept = ask(CARRY, docs)
    assert cli("threads", "--delete", secret.thread[:8]).status == 0
    assert not any(b"Zanzibar" in path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert "no thread" in cli("show", secret.thread).err
    assert cli("resume", kept.thread, "--approve").status == 0


def newer(file):
    execute(file, f"PRAGMA user_version={store_module.FORMAT + 1}")


def foreign(file):
    file.unlink()
    execute(file, "CREATE TABLE recipes (name)")


def overwritten(file):
    file.write_text("Dear diary\n" * 99)


def cut_short(file):
    os.truncate(file, file.stat().st_size // 2)


def one_bad_page(file):
    """In a table that listing threads never reads."""
    [(page,)] = execute(file, "SELECT rootpage FROM sqlite_master WHERE name = 'writes'")
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4_096)
        opened.write(b"\xff" * 4_096)


@pytest.mark.parametrize("harm", [newer, foreign, overwritten, cut_short, one_bad_page])
def test_a_newer_or_damaged_store_is_reported_and_left_as_it_was(docs, cli, file, harm):
    thread = ask(CARRY, docs).thread
    harm(file)
    before = file.read_bytes()
    commands = [
        ("ask", CARRY, "--docs", docs),
        ("resume", "--approve"),
        ("show",),
        ("threads", "--delete", thread),
    ]
    for command in commands if harm is one_bad_page else [*commands, ("threads",)]:
        ran = cli(*command)
        assert (ran.status, ran.err.count("\n"), str(file) in ran.err) == (2, 1, True)
        assert ("upgrade" if harm is newer else "damaged") in ran.err
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE checkpoints SET checkpoint = x'c1c1'",
        "DELETE FROM checkpoints",
        "UPDATE threads SET setup = '['",
    ],
)
def test_one_damaged_thread_is_named_and_can_be_deleted(docs, cli, file, harm):
    thread = ask(CARRY, docs).thread
    execute(file, harm)
    ran = cli("resume", "--approve")
    assert (ran.status, thread in ran.err, ran.err.count("\n")) == (2, True, 1)
    assert (cli("threads", "--delete", thread).status, Store(file.parent).entries()) == (0, [])


def test_a_home_that_cannot_be_used_is_named(cli, home):
    home.write_text("")
    ran = cli("threads")
    assert (ran.status, "CHAPTERVERSE_HOME" in ran.err) == (2, True)


def test_a_thread_is_paused_even_if_its_interrupt_is_stored_before_its_checkpoint(tmp_path):
    store, place = Store(tmp_path), {"thread_id": "t", "checkpoint_ns": ""}
    checkpoint = empty_checkpoint() | {"channel_values": {"brief": Brief(question=CARRY)}}
    with open_checkpoints(store, keeps_history=True) as checkpoints:
        step = {"configurable": place | {"checkpoint_id": checkpoint["id"]}}
        checkpoints.put_writes(step, [("__interrupt__", "plan")], "task")
        checkpoints.put({"configurable": place}, checkpoint, {}, {})
    assert [entry.status for entry in store.entries()] == ["paused"]
