import io
import sys
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest
from report.writing import compose, say

from chapterverse.cli.progress import Progress
from chapterverse.state import Event, Usage
from chapterverse.text.safe import plain
from chapterverse.threads.updates import Follower

HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def wait_for(self, text):
        deadline = time.monotonic() + 20
        while text not in plain(self.getvalue()):
            assert time.monotonic() < deadline, self.getvalue()
            time.sleep(0.02)


def attach_terminal(monkeypatch):
    for name, value in {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "stderr", Terminal())
    return sys.stderr


def todo(number, status, *after):
    return {"id": f"t{number}", "content": f"[b]Part {number}", "status": status, "depends_on": list(after)}


def test_without_a_terminal_each_change_is_one_line(capsys):
    with Progress() as progress:
        progress([todo(1, "in_progress"), todo(2, "pending")])
        progress(Event(kind="search", text="leave\x1b[2J", todos=["t1"]))
        progress(Usage(model_calls=1))
        progress([todo(1, "completed"), todo(2, "pending")])
        progress([todo(1, "completed"), todo(2, "pending")])
        progress(Event(kind="issue", text="Wrong\nnumber.", claim="c1"))
    out, err = capsys.readouterr()
    assert out == ""
    assert err.splitlines() == [
        "[in progress] t1: [b]Part 1",
        "Search (t1): leave",
        "[completed] t1: [b]Part 1",
        "Review (c1): Wrong number.",
    ]


def test_a_terminal_shows_todos_searches_findings_and_cost_as_they_come(monkeypatch):
    terminal = attach_terminal(monkeypatch)
    with Progress() as progress:
        progress([todo(1, "in_progress"), todo(2, "pending", "t1")])
        progress(Event(kind="search", text="annual leave", todos=["t1"]))
        progress(Event(kind="issue", text="Wrong number.", claim="c1"))
        progress(Usage(model_calls=1, input_tokens=700))
        progress(Usage(model_calls=1, input_tokens=500))
        for text in ("▸ t1 [b]Part 1", "↳ annual leave", "(after t1)", "Wrong number.", "1,200 tokens"):
            terminal.wait_for(text)


def test_a_notice_stays_on_the_screen(monkeypatch):
    terminal = attach_terminal(monkeypatch)
    with Progress() as progress:
        progress(Event(kind="notice", text="Retrying."))
        progress([todo(1, "in_progress")])
        terminal.wait_for("Part 1")
    assert terminal.getvalue().count("Retrying.") == 1  # the live list would redraw it, then erase it


def test_a_long_plan_shows_the_todo_in_progress(monkeypatch):
    terminal = attach_terminal(monkeypatch)
    with Progress() as progress:
        progress([todo(number, "in_progress" if number == 40 else "completed") for number in range(50)])
        terminal.wait_for("Part 40")
        terminal.wait_for("49 of 50 done")


def test_ctrl_c_restores_the_cursor(monkeypatch):
    terminal = attach_terminal(monkeypatch)
    with pytest.raises(KeyboardInterrupt), Progress() as progress:
        progress.close()
        raise KeyboardInterrupt
    assert (terminal.getvalue().count(HIDE_CURSOR), terminal.getvalue().count(SHOW_CURSOR)) == (1, 1)


def test_a_wait_counts_down_in_place(monkeypatch):
    terminal, now = attach_terminal(monkeypatch), [0]
    monkeypatch.setattr("chapterverse.cli.progress.time", SimpleNamespace(monotonic=lambda: now[0]))
    with Progress() as progress:
        progress(timedelta(seconds=30))
        terminal.wait_for("going on in 30 s")
        now[0] = 18
        terminal.wait_for("going on in 12 s")


DRAFT = {"draft": compose(*([say(f"Sentence {n}.")] for n in range(50))).model_dump(mode="json")}


def test_a_draft_is_marked_cropped_to_the_screen_and_erased(monkeypatch):
    terminal = attach_terminal(monkeypatch)
    with Progress() as progress:
        Follower(progress, [])(DRAFT)
        terminal.wait_for("Draft, not yet checked\n\nSentence 0.")
        terminal.wait_for("…")
    shown = terminal.getvalue()
    assert "Sentence 12." not in shown
    last_frame, _, after = shown[shown.rindex("Draft") :].partition("\r")
    assert after.count("\x1b[1A") >= last_frame.count("\n")  # the cursor goes back up over all of it


def test_a_log_gets_no_draft(capsys):
    with Progress() as progress:
        Follower(progress, [])(DRAFT)
    assert capsys.readouterr() == ("", "")
