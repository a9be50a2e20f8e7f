"""A questionnaire, from its file to its filled copy."""

import csv
from pathlib import Path

import openpyxl
import pytest
from openpyxl.worksheet.datavalidation import DataValidation
from player import HANDBOOK, Player, questions_of, role, verdicts

from chapterverse import InputError, Options, fill, resume, save

CARRY, RECEIPTS = "Can unused days carry into next year?", "When must receipts be submitted?"


@pytest.fixture
def form(tmp_path):
    file = tmp_path / "form.csv"
    file.write_text(f"ID,Question,Answer\n1.10,{CARRY},\n1.20,Who are you?,We are.\n1.30,{RECEIPTS},\n")
    return file


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def test_answers_and_their_evidence_go_into_a_copy(endpoint, form, cli):
    before = form.read_bytes()
    ran = cli("fill", form, "--docs", HANDBOOK, "-y", "-o", "out.csv", "--json")
    assert (ran.status, ran.json["coverage"]) == (0, {"total": 3, "done": 3, "left": []})
    assert [claim["row"] for claim in ran.json["claims"]] == ["1.10", "1.30"]
    first, kept, _ = rows_of("out.csv")
    assert first["Answer"] == first["Quote"] == "You may carry up to 5 unused days into the next year."
    assert (first["ID"], first["Support"], first["Source"]) == ("1.10", "stated", "leave.md:12")
    assert (kept["Answer"], kept["Support"], form.read_bytes()) == ("We are.", "", before)
    assert [role(one) for one in endpoint.requests] == ["queries", "cells", "review"]


def test_what_is_not_found_or_fails_review_is_left_for_a_person(endpoint, form, cli):
    replies = ["c1: {?}\nc2: Within 30 days {@30 days}.", "c1: Within 30 days {@30 days}."]
    endpoint.script = Player(cells=replies, review=lambda request: verdicts(request, overclaim="Within"))
    assert cli("fill", form, "--docs", HANDBOOK, "-y", "-o", "out.csv").status == 1
    first, _, last = rows_of("out.csv")
    assert (first["Answer"], first["Support"]) == ("", "For a person: not found")
    assert (last["Answer"], last["Support"]) == (
        "",
        "For a person: failed review: It says less.\nDraft: Within 30 days.",
    )


def test_the_open_part_of_a_question_is_named_beside_the_answer(endpoint, form):
    endpoint.script = Player(cells="c1: Up to 5 days {@unused days}. Whether they can be sold {?}.\nc2: {?}")
    save(fill(form, HANDBOOK, options=Options(approve=False)), "out.csv")
    first = rows_of("out.csv")[0]
    assert first["Answer"] == "Up to 5 days."
    assert first["Support"] == "stated\nLeft open, for a person: Whether they can be sold"


def test_a_drop_down_is_obeyed(endpoint, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Question", "Answer", "Comments"], ["Do unused days of leave carry over?"]):
        book.active.append(row)
    book.active.add_data_validation(DataValidation(type="list", formula1='"Fully,In part,No"', sqref="B2"))
    book.save(tmp_path / "form.xlsx")
    replies = [f"c1: {value} | Up to 5 days do {{@unused days}}." for value in ("Yes", "in part")]
    endpoint.script = Player(cells=replies)
    save(fill("form.xlsx", HANDBOOK, options=Options(approve=False)), "out.xlsx")
    assert questions_of(endpoint.requests[1])["c1"][0] == "one of: Fully / In part / No"
    row = [cell.value for cell in openpyxl.load_workbook("out.xlsx").active[2]]
    assert row[1:4] == ["In part", "Up to 5 days do.", "stated"]


def test_it_pauses_with_what_it_found_and_resume_saves_where_it_was_told(endpoint, form, cli):
    ran = cli("fill", form, "--docs", HANDBOOK, "-o", "out.csv")
    assert ran.status == 3 and "Question" in ran.out and not Path("out.csv").exists()
    assert cli("resume", "--feedback", "Answer as “we”.").status == 3
    assert cli("resume", "--approve").status == 0 and rows_of("out.csv")[0]["Answer"]
    assert "The user adds: Answer as “we”." in endpoint.requests[1].text


def test_quote_mode_gives_each_question_its_best_passage_and_never_the_form_itself(docs, form, cli):
    form = form.rename(docs / "form.csv")
    assert cli("fill", form, "--docs", docs, "-y", "-o", "out.csv").status == 0
    first, _, last = rows_of("out.csv")
    assert "5 unused days" in first["Answer"] and "receipts within" in last["Answer"]


def test_the_input_is_never_written_over(form, cli):
    before = form.read_bytes()
    assert "it is the questionnaire" in cli("fill", form, "--docs", HANDBOOK, "-y", "-o", form).err
    result = fill(form, HANDBOOK, options=Options(approve=False))
    with pytest.raises(InputError, match="it is the questionnaire"):
        save(result, form)
    assert form.read_bytes() == before


def test_an_answer_typed_meanwhile_stays_and_a_changed_question_is_refused(form):
    result = resume(fill(form, HANDBOOK).thread, True)
    form.write_text(form.read_text().replace(f"{CARRY},", f"{CARRY},Five."))
    save(result, "out.csv")
    assert rows_of("out.csv")[0]["Answer"] == "Five."
    form.write_text(form.read_text().replace("receipts", "invoices"))
    with pytest.raises(InputError, match=r"has changed at question 1\.30"):
        save(result, "out.csv")


@pytest.fixture
def long_form(tmp_path):
    file = tmp_path / "long.csv"
    file.write_text("ID,Question,Answer\n" + "".join(f"{n},{CARRY},\n" for n in range(1, 15)))
    return file


def test_feedback_after_a_trial_reaches_the_tried_questions_too(endpoint, long_form, cli):
    assert "--edit" not in cli("fill", long_form, "--docs", HANDBOOK, "-o", "out.csv").err
    cli("resume", "--try")
    cli("resume", "--feedback", "Answer as “we”.")
    endpoint.requests.clear()
    assert cli("resume", "--approve").status == 0
    assert sum(len(questions_of(one)) for one in endpoint.requests if "The user adds" in one.text) == 14


def test_a_half_done_copy_among_the_documents_is_finished_but_no_document_is_written_over(
    endpoint, long_form, docs, cli, monkeypatch
):
    copy = docs / "out.csv"
    assert cli("fill", long_form, "--docs", docs, "-y", "-o", copy, "--max-calls", 3).status == 1
    assert cli("resume", "--max-calls", 20).status == 0
    assert all(row["Answer"] for row in rows_of(copy))
    monkeypatch.setenv("CHAPTERVERSE_DOCS", str(docs))
    endpoint.requests.clear()
    assert "one of the documents" in cli("fill", long_form, "-y", "-o", docs / "people/leave.md").err
    assert not endpoint.requests
