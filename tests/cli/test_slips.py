"""Things that people do without thinking of them as special."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from player import Player, role
from scripted import refusal

CARRY = "How many unused days may I carry over?"
COMMAND = [sys.executable, "-m", "chapterverse.main"]


@pytest.mark.parametrize(
    "question",
    ["--force or --yes?", "-y or -o?", "--json?", "--max-calls=5 or 6?", "- leave\n- backups", "-5 °C"],
)
def test_a_question_may_start_with_a_dash(cli, docs, question):
    for arguments in ([question, "--docs", docs, "--json"], ["--json", "--docs", docs, question]):
        assert cli("ask", *arguments).json["question"] == question
    assert cli("search", question, "--docs", docs).status == 0


def test_flags_and_their_values_are_not_taken_for_the_question(cli, docs):
    docs.rename("-my docs")
    ran = cli("ask", "--docs", "-my docs", "--exclude=a b?c", "-omy answer.json", CARRY, "-y")
    assert (ran.status, json.loads(Path("my answer.json").read_text())["question"]) == (0, CARRY)
    assert "No such option" in cli("ask", CARRY, "--yess").err


def test_a_dash_reads_the_question_from_stdin(cli, docs, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Et les congés ?\n".encode())))
    assert cli("ask", "-", "--docs", docs, "--json").json["question"] == "Et les congés ?"
    assert "The question is empty" in cli("ask", "-", "--docs", docs).err


def test_a_question_that_is_a_files_name_gets_a_hint(cli, docs):
    Path("question.txt").write_text(CARRY)
    for question, hinted in [("question.txt", True), ("people/leave.md", True), ("leave " * 200, False)]:
        assert ("only a file's name" in cli("ask", question, "--docs", docs).err) == hinted


def test_bare_resume_takes_the_latest_unfinished_thread(cli, docs):
    older, newer = (cli("ask", CARRY, "--docs", docs, "--json").json["thread"] for _ in range(2))
    cli("ask", CARRY, "--docs", docs, "--yes")
    assert [cli("resume", "--approve", "--json").json["thread"] for _ in range(2)] == [newer, older]
    assert "already done" in cli("resume").err


@pytest.mark.parametrize("stop", ["approval", "execute", "review"])
def test_resume_follows_a_folder_that_has_moved(cli, endpoint, docs, stop):
    endpoint.script = Player(**{stop: [refusal(400, "no")]})
    thread = cli("ask", CARRY, "--docs", docs, *["--yes"] * (stop != "approval"), "--json").json["thread"]
    moved = docs.rename(docs.with_name("new place"))
    assert "--docs" in cli("resume", "--approve").err
    if stop == "approval":
        assert "--docs 'new place' --approve" in cli("resume", "--docs", "new place").err
    answer = cli("resume", "--approve", "--docs", "new place", "--json").json
    assert (answer["docs"], answer["claims"][0]["review"]) == (str(moved), "passed")
    assert [role(request) for request in endpoint.requests].count("plan") == 1
    assert cli("ask", "And parents?", "--thread", thread, "--yes").status == 0


@pytest.mark.parametrize("closed", ["2>&1 | true", ">&- 2>&- <&-", ">/dev/full"])
def test_the_answer_is_saved_though_nobody_reads_the_output(docs, closed):
    command = [*COMMAND, "ask", CARRY, "--docs", docs, "--yes", "-o", "a.json"]
    subprocess.run(["sh", "-c", f'"$@" {closed}', "sh", *command], stderr=subprocess.DEVNULL)
    assert json.loads(Path("a.json").read_text())["status"] == "done"


def test_a_read_only_home_can_be_shown_and_is_not_written_to(cli, docs, home):
    cli("ask", CARRY, "--docs", docs, "--yes")
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    shown, refused = (
        subprocess.run([*as_a_user, *COMMAND, *arguments], capture_output=True, text=True)
        for arguments in (["show"], ["ask", CARRY, "--docs", docs])
    )
    subprocess.run(["chmod", "-R", "u+w", home], check=True)
    assert (shown.returncode, shown.stdout, shown.stderr) == (0, cli("show").out, "")
    assert (refused.returncode, "read-only" in refused.stderr) == (2, True)


def test_show_warns_when_the_cited_text_has_changed(cli, docs):
    cli("ask", CARRY, "--docs", docs, "--yes")
    assert cli("show").err == ""
    leave = docs / "people/leave.md"
    leave.write_text(leave.read_text().replace("5 unused", "7 unused"))
    shown = cli("show", "--json")
    assert (shown.status, shown.err.endswith("in people/leave.md.\n")) == (0, True)
    shutil.rmtree(docs)
    assert "changed or is gone" in cli("show").err
