"""A row for each document, through the real graph."""

import json

import pytest
from player import claims_of, lines, questions_of, role, verdicts
from scripted import refusal

from chapterverse import InputError, Options, Result, defaults, table
from chapterverse.state import Money

RENEWS, FEE = "Renews (yes_no): Does it renew?", "Fee (money): What is the fee?"
NOTICE = "Notice (number): How many days is the notice?"
YES = Options(approve=False)


def values(result):
    return {(claim.row, claim.column): claim.value for claim in result.claims}


def roles(endpoint):
    return [role(request) for request in endpoint.requests]


def one_cell(contracts, column, **options):
    return table([column], contracts, options=Options(approve=False, include=["alder.md"], **options)).claims[
        0
    ]


def test_every_cell_has_a_typed_value_and_no_differs_from_silence(play, contracts):
    result = table([RENEWS, FEE, NOTICE], contracts, options=YES)
    assert list(values(result).values()) == [
        *(True, Money(amount=1200, currency="EUR"), 30),
        *(False, Money(amount=800, currency="EUR"), 60),
        *(None, Money(amount=5000, currency="USD"), None),
    ]
    assert [claim.support for claim in result.claims if claim.column == "Renews"] == [
        "stated",
        "stated",
        "not_found",
    ]
    assert {claim.review for claim in result.claims} == {"passed"}
    assert result.coverage.model_dump() == {"total": 3, "done": 3, "left": []}
    assert "3 of 3 documents" in result.markdown
    assert values(Result.model_validate_json(result.model_dump_json())) == values(result)
    [cited] = result.claims[2].citations
    assert (cited.path, cited.start, cited.quote) == ("alder.md", 7, "Notice is 30 days.")


@pytest.mark.parametrize("context_tokens", [16_000, 1_500])
def test_a_row_sees_and_cites_its_own_document_alone(play, endpoint, folder_of, context_tokens):
    filler = "".join(f"## Part {n}\n\nThe parties shall meet in room {n} when asked.\n\n" for n in range(120))
    files = {
        "archive/terms.md": f"{filler}The yearly fee is EUR 10 at Alder.\n",
        "terms.md": f"{filler}The yearly fee is EUR 20 at Birch.\n\nThe agreement renews at Birch.\n",
    }
    result = table(
        [FEE, RENEWS], folder_of(files), options=Options(approve=False, context_tokens=context_tokens)
    )
    assert [claim.value for claim in result.claims if claim.column == "Renews"] == [None, True]
    assert all(cited.path == claim.row for claim in result.claims for cited in claim.citations)
    assert not any("Alder" in one.text and "Birch" in one.text for one in endpoint.requests)
    is_whole = any(len(lines(one)) > 120 for one in endpoint.requests)
    assert is_whole == (context_tokens == 16_000)


def test_in_a_long_document_the_model_reads_on_for_that_column_alone(play, endpoint, folder_of):
    filler = "".join(
        f"## Part {n}\n\nThe notice board in room {n} lists the fee days.\n\n" for n in range(900)
    )
    docs = folder_of({"long.md": f"{filler}## End\n\nEither side may cancel with 45 days' warning.\n"})
    play(cells=["c1: {?}\nc2: search cancel warning", "c1: 45 | It takes 45 days' warning {@45 days}"])
    result = table([RENEWS, NOTICE], docs, options=YES)
    assert [claim.value for claim in result.claims] == [None, 45]
    again = [one for one in endpoint.requests if role(one) == "cells"][1]
    assert [question for _, question in questions_of(again).values()] == ["How many days is the notice?"]


def test_a_file_that_cannot_be_read_is_a_row_that_says_why(play, contracts, cli):
    (contracts / "broken.pdf").write_bytes(b"%PDF-1.4 and then nothing")
    (contracts / "blank.md").write_text("\n\n")
    ran = cli("table", "--docs", contracts, "--column", RENEWS, "--yes", "--json")
    assert (ran.status, ran.json["status"]) == (1, "done")
    coverage = ran.json["coverage"]
    assert (coverage["total"], coverage["done"]) == (5, 3)
    assert [one["row"] for one in coverage["left"] if one["reason"]] == ["blank.md", "broken.pdf"]
    [cell] = [claim for claim in ran.json["claims"] if claim["row"] == "broken.pdf"]
    assert (cell["value"], cell["review"], cell["issues"][0]["kind"]) == (None, "failed", "unread")


def test_a_silent_cell_is_reviewed_against_the_best_passages_and_revised(play, endpoint, contracts):
    play(cells=["c1: {?}"], review=[lambda request: verdicts(request, missed="{?}")])
    cell = one_cell(contracts, "Fee (money): What is the yearly fee?")
    review = next(one for one in endpoint.requests if role(one) == "review")
    assert "The yearly fee is EUR 1,200." in lines(review).values()
    assert (cell.value.amount, cell.review) == (1200, "passed")
    assert roles(endpoint) == ["columns", "cells", "review", "cells", "review"]


@pytest.mark.parametrize(
    ("column", "reply", "kind"),
    [
        (NOTICE, "90 | Notice is needed {@30 days}", "value"),
        (NOTICE, "30 | Notice is 90 days {@30 days}", "number"),
        (NOTICE, "about a month | Notice is 30 days {@30 days}", "value"),
        (FEE, "EUR 2100 | There is a yearly fee {@fee}", "value"),
        (RENEWS, "yes | It renews", "no_evidence"),
        (RENEWS, "yes | It renews {99}", "unknown_evidence"),
        ("Notice (text): What is the notice?", "90 days | It is given {@30 days}", "number"),
        ("End (date): When does the notice end?", "2031-01-01 | It is given {@30 days}", "value"),
        ("Law (choice: EU | US): Which law sets the notice?", "Swiss | It is given {@30 days}", "value"),
    ],
)
def test_the_rules_fail_a_value_that_its_lines_do_not_back(play, contracts, column, reply, kind):
    play(cells=f"c1: {reply}")
    cell = one_cell(contracts, column)
    assert (cell.review, cell.issues[0].kind) == ("failed", kind)


def test_a_cell_that_comes_back_unchanged_is_not_judged_again(play, endpoint, contracts):
    play(review=lambda request: verdicts(request, overclaim="renews"))
    assert one_cell(contracts, RENEWS).review == "failed"
    assert roles(endpoint) == ["columns", "cells", "review", "cells"]


def test_no_markup_or_typed_citation_survives_in_a_value(play, contracts):
    play(cells="c1: ![**monthly**](http://x.test/a.png) (birch.md:3) | Notice is 30 days [2] {@30 days}")
    cell = one_cell(contracts, "Notice (text): What is the notice?")
    assert (cell.value, cell.text) == ("monthly", "Notice is 30 days")


def test_the_planner_types_only_the_columns_that_have_no_type(play, contracts):
    planned = [{"name": name, "type": "number", "question": "Another?"} for name in ("Renews", "Notice")]
    play(columns={"columns": planned})
    columns = table([RENEWS, "Notice: How long is the notice?"], contracts).table.columns
    assert [(one.type, one.question) for one in columns] == [
        ("yes_no", "Does it renew?"),
        ("number", "How long is the notice?"),
    ]


def test_a_later_run_pays_only_for_new_columns_and_new_or_changed_documents(play, endpoint, contracts):
    first = table([RENEWS], contracts, options=YES)
    (contracts / "birch.md").write_text("The agreement renews after all.\n")
    (contracts / "dogwood.md").write_text("The agreement renews. The yearly fee is EUR 7.\n")
    (contracts / "cedar.md").unlink()
    play()
    second = table(["Renews: Does it renew?", FEE], thread=first.thread, options=YES)
    asked = {
        next(iter(lines(one).values())): len(questions_of(one))
        for one in endpoint.requests
        if role(one) == "cells"
    }
    assert asked == {
        "The agreement renews each year.": 1,
        "The agreement renews after all.": 2,
        "The agreement renews.": 2,
    }
    assert sum(len(claims_of(one)) for one in endpoint.requests if role(one) == "review") == 5
    assert [claim.value for claim in second.claims if claim.column == "Renews"] == [True, True, True]
    play()
    assert values(table([], thread=first.thread, options=YES)) == values(second) and not endpoint.requests


def test_quotes_do_not_pass_for_a_models_cells(play, contracts):
    quoted = table(["Fee (money): What is the yearly fee?"], contracts, model="none", options=YES)
    assert (quoted.claims[0].support, quoted.claims[0].value) == ("quoted", "The yearly fee is EUR 1,200.")
    written = table([], thread=quoted.thread, model="scripted", options=YES)
    assert {claim.support for claim in written.claims} == {"stated"}


def test_a_document_that_changes_while_its_row_is_read_is_read_again(play, contracts):
    def edit(_):
        (contracts / "alder.md").write_text("The agreement never renews.\n")

    play(cells=[edit])
    assert one_cell(contracts, RENEWS).value is False


def test_one_unusable_reply_leaves_one_row_and_resume_pays_for_that_alone(play, endpoint, contracts, cli):
    play(cells=lambda request: "I would rather not." if "Birch" in request.text else None)
    ran = cli("table", "--docs", contracts, "--column", RENEWS, "--yes", "--json")
    assert (ran.status, ran.json["status"]) == (1, "partial")
    assert [one["row"] for one in ran.json["coverage"]["left"]] == ["birch.md"]
    play()
    assert cli("resume").status == 0 and roles(endpoint) == ["cells", "review"]


def test_a_dead_model_is_not_asked_for_every_row(play, endpoint, many, cli):
    play(cells=refusal(401, "No such key."))
    ran = cli("table", "--docs", many, "--column", RENEWS, "--yes", "--max-parallel", 2, "--json")
    assert (ran.status, ran.json["coverage"]["done"], len(ran.json["claims"])) == (4, 0, 12)
    assert roles(endpoint).count("cells") <= 4


def test_too_many_cells_are_refused_before_a_thread_or_an_index_exists(contracts, monkeypatch, home):
    monkeypatch.setattr(defaults, "MAX_CELLS", 5)
    with pytest.raises(InputError, match="3 documents by 2 columns are over the limit of 5 cells"):
        table([RENEWS, FEE], contracts)
    assert not list(home.rglob("keywords.npz"))


def test_the_command_reads_columns_from_a_file_and_saves_each_format(contracts, cli, tmp_path):
    (tmp_path / "columns.json").write_text(
        json.dumps([{"name": "Fee", "question": "What is the yearly fee?"}])
    )
    outputs = [tmp_path / f"out.{suffix}" for suffix in ("xlsx", "csv", "html", "md", "json", "docx")]
    saving = [part for path in outputs for part in ("-o", path)]
    assert cli("table", "--docs", contracts, "--columns", "columns.json", "-y", *saving).status == 0
    assert all(path.stat().st_size for path in outputs) and "EUR 800" in outputs[1].read_text()
    assert "no columns" in cli("table", "--docs", contracts).err
    assert "holds the columns" in cli("table", "--columns", "columns.json", "-o", "columns.json").err


def test_check_names_the_forms_of_a_table_that_it_reads(contracts, cli):
    cli("table", "--docs", contracts, "--column", FEE, "-y", "-o", "table.html", "-o", "table.md")
    assert "check the table as .md" in cli("check", "table.html", "--docs", contracts).err
    assert cli("check", "table.md", "--docs", contracts).status == 0
