"""Approving a table, its budget, and killing it."""

import shlex
import threading

from forked import Forked
from player import questions_of, role

from chapterverse import Options, resume, table

RENEWS, FEE = "Renews (yes_no): Does it renew?", "Fee (money): What is the fee?"


def rows_asked(endpoint):
    return [one.text.rpartition("EUR ")[2][:3] for one in endpoint.requests if role(one) == "cells"]


def test_the_approval_shows_the_columns_the_count_and_the_estimate(play, endpoint, many, cli, monkeypatch):
    monkeypatch.setenv("CHAPTERVERSE_PRICES", "1,4")
    ran = cli("table", "--docs", many, "--column", RENEWS, "--json", "-o", "out.xlsx")
    assert (ran.status, ran.json["pending"][0]["kind"], rows_asked(endpoint)) == (3, "plan", [])
    estimate = ran.json["table"]["estimate"]
    assert (
        estimate["rows"] == 12
        and estimate["tokens"] > 0
        and estimate["calls"] >= 24
        and estimate["money"] > 0
    )
    assert "Does it renew?" in ran.json["markdown"] and "12 documents" in ran.json["markdown"]
    assert not (many.parent / "out.xlsx").exists()


def test_approving_by_hand_grants_the_estimate(play, many):
    paused = table([RENEWS], many, options=Options(max_calls=5))
    assert paused.table.estimate.grants.calls > 24
    assert resume(paused.thread, True).coverage.done == 12


def test_a_limit_given_with_the_approval_counts_over_the_grant(play, many):
    paused = table([RENEWS], many, options=Options(max_calls=5))
    result = resume(paused.thread, True, options=Options(max_calls=7))
    assert (result.status, result.usage.model_calls, result.coverage.done) == ("partial", 7, 3)


def test_yes_never_raises_a_budget_and_the_hint_finishes_without_paying_twice(play, endpoint, many, cli):
    ran = cli("table", "--docs", many, "--column", RENEWS, "--yes", "--max-calls", 8, "--json")
    assert (ran.status, ran.json["stopped_by"], ran.json["usage"]["model_calls"]) == (1, "calls", 8)
    assert (ran.json["coverage"]["done"], len(ran.json["coverage"]["left"])) == (3, 9)
    assert "over the budget" in ran.err
    [hint] = [line for line in ran.err.splitlines() if "To go on" in line]
    assert cli(*hint.partition("chapterverse ")[2].split()).status == 0
    assert sorted(rows_asked(endpoint)) == [str(100 + n) for n in range(12)]


def test_rows_side_by_side_keep_within_a_token_budget(play, many):
    result = table([RENEWS, FEE], many, options=Options(approve=False, max_tokens=5_000))
    assert result.status == "partial" and result.usage.tokens <= 5_000 and result.coverage.done > 3


def test_a_trial_shows_three_rows_and_asks_again(play, endpoint, many, cli):
    thread = table([RENEWS], many).thread
    ran = cli("resume", "--try", "--json")
    assert (ran.status, [claim["row"] for claim in ran.json["claims"]]) == (3, ["c00.md", "c01.md", "c02.md"])
    assert ran.json["table"]["estimate"]["rows"] == 9
    assert resume(thread, "yes").coverage.done == 12 and len(rows_asked(endpoint)) == 12


def test_an_edit_keeps_the_other_columns_and_their_tried_cells(play, endpoint, many):
    thread = table([RENEWS], many).thread
    resume(thread, "try")
    play()
    result = resume(thread, {"edit": f"Again: Does it renew?\n{FEE}"})
    assert [(one.name, one.type) for one in result.table.columns] == [("Again", "yes_no"), ("Fee", "money")]
    counts = [len(questions_of(one)) for one in endpoint.requests if role(one) == "cells"]
    assert (result.status, sorted(counts)) == ("done", [1] * 3 + [2] * 9)


def test_an_edit_that_costs_more_than_was_agreed_asks_again(play, many):
    thread = table([RENEWS], many, options=Options(max_tokens=3_000)).thread
    columns = [f"Fee {n} (money): What is the fee for part {n}?" for n in range(20)]
    again = resume(thread, {"edit": columns})
    assert (again.status, len(again.table.columns), again.claims) == ("paused", 20, [])


def test_a_bad_edit_is_refused_and_the_table_still_waits(play, many, cli, tmp_path):
    table([RENEWS], many)
    (tmp_path / "edit.txt").write_text("Fee (mony): What is the fee?")
    ran = cli("resume", "--edit", "edit.txt")
    assert ran.status == 2 and 'unknown type "mony"' in ran.err
    assert cli("resume", "--approve").status == 0


def test_feedback_has_the_columns_planned_again(play, many):
    thread = table([RENEWS], many).thread
    play(columns={"columns": [{"name": "Renews"}, {"name": "Fee", "question": "The fee?", "type": "money"}]})
    result = resume(thread, "Add the fee, please.")
    assert result.status == "paused"
    assert [(one.question, one.type) for one in result.table.columns] == [
        ("Does it renew?", "yes_no"),
        ("The fee?", "money"),
    ]


def test_a_slow_row_holds_up_no_other_and_no_more_run_than_allowed(play, many):
    last_came, lock, flying = threading.Event(), threading.Lock(), [0]

    def cells(request):
        with lock:
            flying.append(flying[-1] + 1)
        if "EUR 111" in request.text:
            last_came.set()
        if "EUR 100" in request.text:
            assert last_came.wait(60)
        with lock:
            flying.append(flying[-1] - 1)

    play(cells=cells)
    assert table([RENEWS], many, options=Options(approve=False, max_parallel=2)).coverage.done == 12
    assert max(flying) == 2


def test_after_a_kill_only_the_row_in_flight_is_paid_again(play, endpoint, many, cli):
    def cells(request):
        if "EUR 107" in request.text and not killed:
            killed.append(running.kill())

    killed = []
    play(cells=cells)
    running = Forked("table", "--docs", many, "--column", RENEWS, "--yes", "--max-parallel", 1)
    assert running.wait().status == -9
    ran = cli("resume", "--json")
    assert (ran.status, ran.json["coverage"]["done"], ran.json["usage"]["model_calls"]) == (0, 12, 25)
    assert sorted(rows_asked(endpoint)) == sorted(["107", *(str(100 + n) for n in range(12))])


def test_the_command_that_goes_on_saves_the_files_that_were_asked_for(play, many, cli, tmp_path):
    paused = cli("table", "--docs", many, "--column", FEE, "-o", "my fees.csv")
    [hint] = [line for line in paused.err.splitlines() if line.startswith("Waiting")]
    assert cli(*shlex.split(hint.partition("chapterverse ")[2])).status == 0
    assert "c11.md,111,EUR" in (tmp_path / "my fees.csv").read_text()
