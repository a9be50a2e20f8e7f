import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from scripted import Raw

from chapterverse import check_report
from chapterverse.cli.app import main

RIGHT = "- Leave is 25 days (a.md:1).\n"
WRONG = "- Leave is 30 days (a.md:1).\n"


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text("Annual leave is 25 days a year.\n\nInterns get no paid holiday.\n")

    def run(text, *arguments):
        Path("notes.md").write_text(text, encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["chapterverse", "check", "notes.md", "--docs", "docs", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


def verdicts(*given):
    numbered = list(enumerate(given, 1))
    return lambda request: {
        "sound": [n for n, each in numbered if each == "supported"],
        "faults": [
            {"claim": n, "verdict": each, "reason": "Why."} for n, each in numbered if each != "supported"
        ],
    }


def test_a_failure_is_printed_with_its_file_and_line(check):
    assert check(RIGHT + WRONG) == (
        1,
        "notes.md:2: The cited text does not have 30 days; it has 25 days. [number]\n",
        "2 claims: 1 failed, 1 checked by rules only.\n",
    )


def test_json(check):
    status, out, _ = check(RIGHT, "--json", "-o", "report.json")
    citation = {"path": "a.md", "start": 1, "end": 1, "quote": "Annual leave is 25 days a year."}
    claim = {"file": "notes.md", "line": 1, "text": "Leave is 25 days.", "citations": [citation]}
    claim |= {"support": None, "review": "rules_only", "issues": []}
    assert (status, json.loads(out)) == (0, {"format": 1, "claims": [claim], "unchecked": []})
    assert Path("report.json").read_text() == out


def test_html(check):
    assert check(WRONG + "- So (nope.md:1).\n- So (a.md:9-2).", "-o", "report.html")[0] == 1
    assert "3 claims failed" in Path("report.html").read_text()


def test_no_citations_is_no_pass(check):
    assert check("Hello.")[:2] == (1, "notes.md: no citations found, so nothing was checked.\n")


def test_the_hook_lets_an_uncited_file_through_and_calls_no_model(check, endpoint):
    hook = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    flags = shlex.split(re.search("entry: chapterverse check (.*)", hook)[1])
    status, out, _ = check("Hello.", *flags)
    assert (status, "no citations" in out) == (0, True)
    Path("other.md").write_text(RIGHT + WRONG)
    status, out, _ = check("Hello.", *flags, "other.md")
    assert (status, "other.md:2: " in out, endpoint.requests) == (1, True, [])


def test_an_unreadable_file_does_not_hide_the_others(check):
    status, out, err = check(WRONG, "missing.md")
    assert (status, out[:11]) == (2, "notes.md:1:")
    assert "Cannot read missing.md: No such file or directory." in err


def test_fix(check):
    text = '"Interns get no paid holiday" (a.md:1)'
    assert "--fix would correct 1 citation." in check(text)[2]
    assert check(text, "--fix")[:2] == (0, "notes.md:1: fixed a.md:1 → a.md:3\n")


def test_escape_sequences_stay_out_of_the_terminal(check):
    text = '"Leave \x1b[2J is \x9b31m quite \u202e unlimited" (a.md:1)'
    for flags in ([], ["--json"]):
        status, out, err = check(text, *flags)
        assert status == 1
        assert not re.search("[\x1b\x9b\u202e]", out + err)


def test_the_model_judges_what_the_rules_leave(check, endpoint):
    endpoint.script = verdicts("supported", "overclaim")
    status, out, err = check(RIGHT + WRONG + "- Everyone gets leave (a.md:1).", "--json")
    assert (status, [c["review"] for c in json.loads(out)["claims"]]) == (1, ["passed", "failed", "failed"])
    assert "30 days" not in endpoint.requests[0].text
    assert "127.0.0.1" in err


def test_an_inference_is_judged_against_fresh_hits(check, endpoint):
    endpoint.script = verdicts("missed")
    assert check("Interns get paid holiday too. *(inferred)* a.md:1")[0] == 1
    assert "Interns get no paid holiday." in endpoint.requests[0].text


@pytest.mark.parametrize("reply", ["Looks fine!", Raw(401, {"error": {"message": "bad key"}})])
def test_no_verdict_is_no_pass(check, endpoint, reply):
    endpoint.script = lambda request: reply
    status, out, err = check(RIGHT, "--json")
    assert (status, json.loads(out)["claims"][0]["review"]) == (4, "rules_only")
    assert "did not finish" in err


def test_rules_alone_load_no_model_library(check):
    code = (
        "import atexit, sys; from chapterverse.cli.app import main;"
        "atexit.register(lambda: print(list({'langgraph', 'openai'} & set(sys.modules)))); main()"
    )
    command = [sys.executable, "-c", code, "check", "-", "--docs", "docs"]
    finished = subprocess.run(command, input=RIGHT, capture_output=True, text=True)
    assert (finished.returncode, finished.stdout) == (0, "[]\n")


def test_a_claim_that_calls_itself_inferred_is_not_held_to_its_identifiers(cli, tmp_path):
    (tmp_path / "manual").mkdir()
    (tmp_path / "manual" / "a.md").write_text("Pass `size` to `Reader`.\n\nA `Column` type is inferred.\n")
    (tmp_path / "notes.md").write_text(
        "- **Inferred:** `AsyncReader` takes `size` too (a.md:1).\n"
        "- `AsyncReader` takes `size` too (a.md:1).\n"
        "- A `RowIndex` type is inferred (a.md:3).\n"
    )
    claims = cli("check", "notes.md", "--docs", "manual", "--json").json["claims"]
    assert [(claim["support"], claim["review"]) for claim in claims] == [
        ("inferred", "rules_only"),
        (None, "failed"),
        (None, "failed"),
    ]


def test_a_mistyped_ending_is_a_missing_file_and_a_file_cannot_vouch_for_itself(cli, tmp_path):
    (tmp_path / "manual" / "people").mkdir(parents=True)
    (tmp_path / "manual" / "people" / "leave.md").write_text("Nine days carry over.\n")
    notes = tmp_path / "manual" / "notes.md"
    notes.write_text(
        "- Days carry over (people/leave.mdd:1).\n"
        "- Days carry over (people/leave:1).\n"
        '- It says "five days always carry over" (people/leave.md:1).\n'
    )
    claims = cli("check", notes, "--docs", "manual", "--json").json["claims"]
    assert [claim["issues"][0]["kind"] for claim in claims] == ["no_such_file", "no_such_file", "quote"]


PARTLY = "Leave is 25 days (a.md).\n\nIt is rare (Ames, 2020).\n\nInterns get no paid holiday at all.\n"


def test_what_was_not_checked_is_listed_and_counted(check):
    assert check(PARTLY) == (
        0,
        "notes.md:3: “It is rare.”: Ames, 2020: No file in the folder has this name or title. [unchecked]\n",
        "1 claim: 0 failed, 1 checked by rules only.\n1 citation could not be checked.\n"
        "1 sentence cites nothing; --uncited searches for them.\nChecked 1 of 3 statements (33%).\n",
    )
    (unchecked,) = json.loads(check(PARTLY, "--json")[1])["unchecked"]
    assert (unchecked["line"], unchecked["text"]) == (3, "Ames, 2020")


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        (PARTLY, ["--strict"], 1),
        (RIGHT, ["--strict"], 0),
        ("It is rare (https://a.test/b).", [], 1),
        ("It is rare (https://a.test/b).", ["--allow-uncited"], 0),
        ("# Sources\n\n- a.md", [], 1),
        ("Interns get no paid holiday.", ["--uncited"], 1),
    ],
)
def test_exit_status_when_little_was_checked(check, text, flags, status):
    assert check(text, *flags)[0] == status


def test_with_no_model_an_uncited_sentence_is_never_backed(check):
    assert "The closest passage is a.md:3, and no model judged it. [closest]" in check(PARTLY, "--uncited")[1]
    found = check_report("notes.md", "docs", uncited=True)
    assert [(one["verdict"], one["citations"][0]["start"]) for one in found["uncited"]] == [("closest", 3)]


@pytest.mark.parametrize(
    ("verdict", "status", "says"),
    [
        ("supported", 0, "is backed by a.md:3"),
        ("contradicted", 1, "a.md:3 says otherwise"),
        ("absent", 1, "not found"),
    ],
)
def test_uncited_sentences_are_judged(check, endpoint, verdict, status, says):
    def script(request):
        line = re.search(r"(\d+)\| Interns", request.text)[1]
        return {"verdicts": [{"claim": 1, "lines": [line], "verdict": verdict}]}

    endpoint.script = script
    code, out, _ = check("Interns get no paid holiday.", "--uncited")
    assert (code, says in out) == (status, True)
