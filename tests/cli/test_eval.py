import json
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from player import (
    Player,
    role,
    verdicts,
)
from scripted import Raw

CARRY = {
    "id": "carry",
    "question": "How many unused days may I carry over?",
    "facts": [{"sources": [{"path": "people/leave.md", "start": 12, "end": 12}], "must_contain": ["5"]}],
}
OTHERS = [{"question": "How long is calibration data kept?"}, {"question": "When does the rota change?"}]
DIRECT = "--strategy", "direct"
RESULTS = Path("eval-results")


def written(*questions, file="q.jsonl"):
    Path(file).write_text("".join(json.dumps(question) + "\n" for question in questions))
    return file


@pytest.fixture
def evaluate(cli, docs):
    written(CARRY, *OTHERS)
    return lambda *flags: cli("eval", "q.jsonl", "--docs", docs, *flags)


def means(ran, measure):
    return {one["name"]: one["measures"][measure]["mean"] for one in ran.json["strategies"]}


def test_four_strategies_are_measured_and_leave_no_thread(endpoint, evaluate, cli):
    written(CARRY, OTHERS[0])
    ran = evaluate("--repeat", 2, "--json")
    assert ran.status == 0
    assert means(ran, "rounds") == {"direct": 1, "plan": 2, "review": 2, "plan-review": 3}
    assert set(means(ran, "facts_covered").values()) == {1}
    assert len(ran.json["runs"]) == 16 and "16/16 plan-review, line-2: done" in ran.err
    assert sum(run["counts"]["tokens"] for run in ran.json["runs"]) == sum(
        r.tokens for r in endpoint.requests
    )
    assert (RESULTS / "results.json").read_text(encoding="utf-8") == ran.out
    assert "plan-review" in (RESULTS / "plot.svg").read_text(encoding="utf-8")
    assert evaluate("--repeat", 2).out == (RESULTS / "table.md").read_text(encoding="utf-8")
    assert cli("threads", "--json").json == {"threads": []}


def test_it_shows_what_revision_changed_and_what_the_source_text_is_worth(endpoint, evaluate):
    written(CARRY)
    endpoint.script = Player(
        execute="All days carry over {@5 unused}.",
        review=lambda r: verdicts(r, overclaim="All days") if "5 unused" in r.text else None,
    )
    ran = evaluate("--strategy", "direct,review", "--blind-review", "--json")
    assert means(ran, "facts_covered") == {"direct": 0, "review": 1, "review-blind": 0}
    assert means(ran, "claims_revised") == means(ran, "claims_flagged") == means(ran, "facts_covered")
    [revision] = ran.json["runs"][1]["revisions"]
    assert revision["before"] == "All days carry over." and "5 unused days" in revision["after"]


def test_answers_are_reused_only_under_the_same_conditions(endpoint, evaluate, docs):
    def calls(*flags):
        endpoint.requests.clear()
        assert evaluate(*DIRECT, *flags).status == 0
        return len(endpoint.requests)

    assert [calls(), calls(), calls("--timeout", 50), calls("--repeat", 2)] == [3, 0, 0, 3]
    assert [calls("--model", "other"), calls("--max-tokens", 9_000), calls("--exclude", "README.md")] == [
        3
    ] * 3
    assert calls("--base-url", endpoint.url + "2") == 3
    written(CARRY | {"facts": [{"must_contain": ["zebra"]}]}, {"question": "Who approves a purchase?"})
    assert calls() == 1 and means(evaluate(*DIRECT, "--json"), "facts_covered") == {"direct": 0}
    (docs / "new.md").write_text("A new rule.")
    assert calls() == 2


def test_a_line_cut_short_by_a_crash_loses_only_its_run(endpoint, evaluate):
    evaluate(*DIRECT)
    journal = RESULTS / "runs.jsonl"
    journal.write_bytes(journal.read_bytes()[:-40])
    assert "Reusing 2 of 3" in evaluate(*DIRECT).err
    assert "Reusing 3 of 3" in evaluate(*DIRECT).err and len(endpoint.requests) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_leaves_at_once_and_keeps_the_finished_runs(endpoint, evaluate, docs):
    waiting, released = threading.Event(), threading.Event()

    def hang(_):
        waiting.set()
        released.wait(60)

    endpoint.script = Player(execute=[None, hang])
    command = [Path(sys.executable).with_name("chapterverse"), "eval", "q.jsonl", "--docs", docs, *DIRECT]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert waiting.wait(60)
            process.send_signal(signal.SIGINT)
            assert "Interrupted" in process.communicate(timeout=20)[1] and process.returncode == 130
        finally:
            process.kill()
            released.set()
    assert "Reusing 1 of 3" in evaluate(*DIRECT).err


@pytest.mark.parametrize("questions", [[CARRY], [CARRY, *OTHERS]])
def test_a_dead_endpoint_stops_it_early(endpoint, evaluate, questions):
    written(*questions)
    endpoint.script = lambda _: Raw(401, {"error": {"message": "bad key"}})
    ran = evaluate(*DIRECT)
    assert (ran.status, ran.out, len(endpoint.requests)) == (4, "", min(2, len(questions)))
    assert "401" in ran.err.splitlines()[-1] and not (RESULTS / "table.md").exists()
    endpoint.script = Player()
    assert evaluate(*DIRECT).status == 0


def test_a_failed_run_is_not_scored_and_is_tried_again(endpoint, evaluate):
    endpoint.script = Player(review=[Raw(400, {"error": {"message": "refused"}})])
    ran = evaluate("--strategy", "review", "--json")
    [strategy] = ran.json["strategies"]
    assert (ran.status, strategy["failed"]) == (4, 1) and "facts_covered" not in strategy["measures"]
    assert "1 of 3 runs failed" in ran.err and "refused" in ran.err
    endpoint.requests.clear()
    assert means(evaluate("--strategy", "review", "--json"), "facts_covered") == {"review": 1}
    assert list(map(role, endpoint.requests)) == ["execute", "review"]


def test_questions_that_are_always_refused_do_not_block_the_others(endpoint, evaluate):
    written(*OTHERS, CARRY)
    endpoint.script = Player(execute=lambda r: None if CARRY["question"] in r.text else Raw(400, "refused"))
    assert evaluate(*DIRECT).out == ""
    ran = evaluate(*DIRECT, "--json")
    assert (ran.status, means(ran, "facts_covered")) == (4, {"direct": 1})


def test_quote_mode_measures_the_search_and_says_so(evaluate):
    ran = evaluate()
    assert ran.status == 0 and "measures the search alone" in ran.out and "Tokens" not in ran.out
    assert means(evaluate("--json"), "facts_covered") == {"direct": 1, "plan": 1}


def test_questions_and_results_inside_the_folder_are_no_documents(endpoint, cli, docs, monkeypatch):
    monkeypatch.chdir(docs)
    file = written(CARRY | {"answer": "unused days carry over: SECRET"}, file="[q].txt")
    assert [cli("eval", file, "--docs", ".", *DIRECT).status for _ in range(2)] == [0, 0]
    [request] = endpoint.requests
    assert "SECRET" not in request.text


@pytest.mark.parametrize(
    ("questions", "flags", "cause"),
    [
        ([CARRY, {}], [], "q.jsonl, line 2: question"),
        ([CARRY, {"question": "why " * 9_000}], [], "line 2: The question is longer"),
        ([CARRY], ["--strategy", "best"], "no strategy 'best'"),
        ([CARRY], [*DIRECT, "--blind-review"], "needs a strategy that reviews"),
        ([CARRY], ["--strategy", "review", "--model", "none"], "Review needs a model"),
        ([CARRY], ["--include", "*.txt"], "people/leave.md is not among the documents"),
        ([CARRY], ["-o", "q.jsonl"], "Cannot write"),
        ([CARRY], ["-o", "results.json"], "names a folder"),
    ],
)
def test_bad_input_is_refused_before_any_call(endpoint, evaluate, questions, flags, cause):
    written(*questions)
    ran = evaluate(*flags)
    assert (ran.status, endpoint.requests) == (2, []) and cause in ran.err.splitlines()[-1]
