import contextlib
import json
import os
import subprocess
import sys

import pytest
from player import Player, role, todo

QUESTION = "How many unused days may I carry over?"
COMMAND = [sys.executable, "-m", "chapterverse.main"]


def test_without_a_terminal_it_pauses_and_resumes_elsewhere_with_no_flags(
    cli, endpoint, docs, tmp_path, monkeypatch
):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.delenv("CHAPTERVERSE_MODEL")
    flags = ["--model", "mine", "--base-url", endpoint.url, "--no-review"]
    paused = cli("ask", QUESTION, "--docs", docs.name, *flags, "--json")
    thread = paused.json["thread"]
    assert (paused.status, paused.json["status"], paused.json["pending"][0]["kind"]) == (3, "paused", "plan")
    assert f"mine at {endpoint.url.split('/')[2]}" in paused.err.splitlines()[0]
    assert f"chapterverse resume {thread} --approve" in paused.err
    assert cli("resume").status == 3

    (tmp_path / "elsewhere").mkdir()
    done = subprocess.run(
        [*COMMAND, "resume", thread[:6], "--approve", "-o", "a.json"],
        cwd=tmp_path / "elsewhere",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert [(role(r), r.body["model"]) for r in endpoint.requests] == [("plan", "mine"), ("execute", "mine")]
    saved = tmp_path / "elsewhere" / "a.json"
    assert json.loads(saved.read_text())["markdown"] == done.stdout == cli("show").out
    assert "2 model calls" in done.stderr.splitlines()[-1]
    assert cli("threads", "--json").json == {
        "threads": [{"thread": thread, "status": "done", "question": QUESTION}]
    }
    assert cli("check", saved, "--docs", docs).status == 0


def test_a_mistake_in_an_edited_plan_loses_nothing(cli, endpoint, docs, tmp_path):
    thread = cli("ask", QUESTION, "--docs", docs, "--json").json["thread"]
    plan = tmp_path / "plan.txt"
    plan.write_text("t1: backups (after t7)")
    refused = cli("resume", thread, "--edit", plan)
    assert (refused.status, "t7" in refused.err) == (2, True)
    plan.write_text("t1: backups\r\n", encoding="utf-16")
    assert [one["content"] for one in cli("resume", thread, "--edit", plan, "--json").json["todos"]] == [
        "backups"
    ]
    assert "The plan was edited" in cli("show", thread, "--history").out


def test_feedback_is_never_taken_for_a_yes_and_rejection_exits_0(cli, endpoint, docs):
    cli("ask", QUESTION, "--docs", docs)
    assert cli("resume", "--feedback", "yes").status == 3
    rejected = cli("resume", "--reject", "--json")
    assert (rejected.status, rejected.json["status"]) == (0, "rejected")


def test_a_follow_up_needs_a_finished_thread_and_asks_for_approval_again(cli, endpoint, docs):
    thread = cli("ask", QUESTION, "--docs", docs, "--yes", "--json").json["thread"]
    assert cli("ask", "And sick days?", "--thread", thread).status == 3
    refused = cli("ask", "And hotels?", "--thread", thread)
    assert (refused.status, f"chapterverse resume {thread}" in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", QUESTION, "--docs", "missing"], "missing"),
        (["ask", QUESTION, "--docs", "empty"], "empty"),
        (["ask", QUESTION], "--docs"),
        (["ask", QUESTION, "--docs", ""], "is empty"),
        (["index", ""], "is empty"),
        (["ask", QUESTION, "--doc", "handbook"], "--docs"),
        (["ask", QUESTION, "--max-tokens", "-1"], "--max-tokens"),
        (["ask", " ", "--docs", "handbook"], "question is empty"),
        (["ask", QUESTION, "--docs", "handbook", "-o", "a.doc"], ".md"),
        (["ask", QUESTION, "--thread", "nope"], "no thread 'nope'"),
        (["resume", "nope", "--approve"], "no thread 'nope'"),
        (["resume", "--approve", "--reject"], "Choose one"),
        (["show", "nope"], "no thread 'nope'"),
        (["show"], "no threads yet"),
    ],
)
def test_bad_input_gets_one_line_and_stores_nothing(cli, endpoint, docs, tmp_path, arguments, cause):
    (tmp_path / "empty").mkdir()
    ran = cli(*arguments)
    assert (ran.status, ran.out, len(ran.err.splitlines()), cause in ran.err) == (2, "", 1, True), ran.err
    assert (cli("threads", "--json").json["threads"], endpoint.requests) == ([], [])


def test_prices_give_money(cli, endpoint, docs, monkeypatch):
    monkeypatch.setenv("CHAPTERVERSE_PRICES", "2,10")
    answer = cli("ask", QUESTION, "--docs", docs, "--yes", "--json").json
    assert answer["money"] == pytest.approx(
        (2 * answer["usage"]["input_tokens"] + 10 * answer["usage"]["output_tokens"]) / 1e6
    )


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_at_a_terminal_feedback_then_an_edit_that_is_mended(endpoint, docs, tmp_path, monkeypatch):
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import pathlib, sys\n"
        "path = pathlib.Path(sys.argv[1])\n"
        "text = path.read_text()\n"
        "path.write_text(text.replace('t9', 't1') if 't9' in text else text + 'backups (after t9)')\n"
    )
    monkeypatch.setenv("VISUAL", f"{sys.executable} {editor}")
    endpoint.script = Player(plan=[None, {"todos": [todo("t1", "sick leave")]}])
    keyboard, terminal = os.openpty()
    asking = [*COMMAND, "ask", QUESTION, "--docs", docs, "--json", "-o", tmp_path / "a.json"]
    with subprocess.Popen(asking, stdin=terminal, stderr=terminal, stdout=subprocess.DEVNULL) as process:
        os.close(terminal)
        os.write(keyboard, b"huh\nf\nsick leave instead\ne\ne\n")
        screen = b""
        with contextlib.suppress(OSError):  # the terminal closes with the process
            while chunk := os.read(keyboard, 4096):
                screen += chunk
    os.close(keyboard)
    assert (process.returncode, b"Your text is kept" in screen) == (0, True), screen.decode()
    todos = json.loads((tmp_path / "a.json").read_text())["todos"]
    assert [(one["content"], one["depends_on"]) for one in todos] == [("sick leave", []), ("backups", ["t1"])]


def test_a_saved_answer_is_never_evidence_and_never_replaces_a_document(cli, docs):
    outputs = [part for name in ("a.md", "a.html", "a.json") for part in ("-o", docs / name)]
    first, second = (cli("ask", QUESTION, "--docs", docs, "--yes", "--json", *outputs).json for _ in range(2))
    assert second["claims"] == first["claims"] and "until" not in json.dumps(second["usage"])
    assert [skipped["path"] for skipped in second["skipped"]] == ["a.html", "a.json", "a.md"]
    assert [cli("check", docs / name, "--docs", docs).status for name in ("a.md", "a.json", "a.html")] == [
        0,
        0,
        0,
    ]

    policy = (docs / "people/leave.md").read_text()
    for command in (["ask", QUESTION, "--docs", docs, "--yes"], ["show"]):
        assert "one of the documents" in cli(*command, "-o", docs / "people/leave.md").err
    assert (docs / "people/leave.md").read_text() == policy


def test_a_reader_that_leaves_early_changes_no_exit_status(cli, docs):
    cli("ask", QUESTION, "--docs", docs, "--yes")
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run([*COMMAND, "threads"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (0, b"")
