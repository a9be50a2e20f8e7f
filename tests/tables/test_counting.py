"""`ask` about each or all of the documents."""

import re

import pytest
from player import questions_of, role, verdicts

from chapterverse import Options, ask, resume, table

YES = Options(approve=False)
RENEWS = {"name": "Renews", "question": "Does it renew?", "type": "yes_no", "queries": ["renews"]}
FEE = {"name": "Fee", "question": "What is the fee?", "type": "money", "queries": ["fee"]}
NOTICE = {"name": "Notice", "question": "How many days is the notice?", "type": "number"}
RENEWING = {"where": [{"column": "Renews", "test": "=", "value": True}]}


@pytest.fixture
def propose(play):
    def script(columns, *counts, within="", **roles):
        play(plan={"table": True}, columns={"columns": columns, "counts": counts, "within": within}, **roles)

    return script


def test_the_table_is_the_plan_and_code_counts_its_cells(propose, contracts):
    propose([RENEWS], RENEWING)
    paused = ask("Which contracts renew by themselves?", contracts)
    assert (paused.status, [one.name for one in paused.table.columns]) == ("paused", ["Renews"])
    result = resume(paused.thread, True)
    assert result.headline.text == "1 of 3 documents match “Renews” = yes: alder.md. Not said in 1: cedar.md."
    assert [row.matches for row in result.table.rows] == [True, False, False]
    assert result.headline.rests_on == [result.claims[1].id] and "3 of 3 documents" in result.markdown


@pytest.mark.parametrize(
    ("count", "said"),
    [
        (
            {"measure": "sum", "of": "Fee"},
            "“Fee” adds up to EUR 2,000 (documents counted: 2). "
            "“Fee” adds up to USD 5,000 (documents counted: 1).",
        ),
        (
            {"measure": "average", "of": "Notice"},
            "“Notice” averages 45 (documents counted: 2). Not said in 1",
        ),
        ({"measure": "max", "of": "Notice"}, "The highest “Notice” is 60, in birch.md"),
        (
            {"where": [{"column": "Notice", "test": "<", "value": 45}]},
            "1 of 3 documents match “Notice” < 45: alder.md.",
        ),
        ({"where": [{"column": "Notice", "test": "silent"}]}, "“Notice” is not given: cedar.md."),
        (
            {"where": [{"column": "Fee", "test": ">", "value": "EUR 1000"}]},
            "> EUR 1,000: alder.md. "
            "Not counted, because a cell is unread, in doubt or not comparable, in 1: cedar.md.",
        ),
    ],
)
def test_sums_extremes_and_comparisons(propose, contracts, count, said):
    propose([FEE, NOTICE], count)
    assert said in ask("What about all the contracts?", contracts, options=YES).headline.text


def test_a_cell_that_failed_review_is_not_counted(propose, contracts):
    propose([RENEWS], RENEWING, review=lambda request: verdicts(request, overclaim="each year"))
    text = ask("Which contracts renew?", contracts, options=YES).headline.text
    assert text.startswith("0 of 3") and text.endswith("in 1: alder.md.")


def test_a_count_that_cannot_be_made_is_sent_back(play, endpoint, contracts):
    replies = [{"columns": [RENEWS], "counts": [{"measure": "sum", "of": "Renews"}]}, {"columns": [RENEWS]}]
    play(plan={"table": True}, columns=replies)
    assert ask("Which contracts renew?", contracts, options=YES).headline is None
    assert "no column that has a sum" in endpoint.requests[2].text


def test_it_may_cover_a_subfolder_only(propose, folder_of):
    docs = folder_of({"contracts/a.md": "It renews.\n", "policies/b.md": "Passes renew.\n"})
    propose([RENEWS], within="contracts")
    assert [claim.row for claim in ask("Which contracts renew?", docs, options=YES).claims] == [
        "contracts/a.md"
    ]


def test_a_follow_up_uses_the_cells_even_after_another_question(propose, play, endpoint, contracts):
    propose([RENEWS], RENEWING)
    thread = ask("Which contracts renew?", contracts, options=YES).thread
    play()
    assert ask("When are deliveries?", thread=thread).table is None
    propose([{"name": "Renews"}, FEE], {**RENEWING, "measure": "sum", "of": "Fee"})
    result = ask("What do those cost in all?", thread=thread)
    assert "the earlier one, of: Renews" in endpoint.requests[0].text
    assert {len(questions_of(one)) for one in endpoint.requests if role(one) == "cells"} == {1}
    assert result.headline.text.startswith("“Fee” adds up to EUR 1,200")


def test_editing_keeps_a_count_whose_columns_stand_and_drops_another(propose, contracts):
    propose([RENEWS, FEE], RENEWING, {"measure": "sum", "of": "Fee"})
    thread = ask("Which renew, and what do all cost?", contracts).thread
    result = resume(thread, {"edit": "Renews (yes_no): Does it renew?"})
    assert [claim.id for claim in result.claims if not claim.row] == ["headline"]
    assert "was edited" in result.markdown


def test_feedback_can_turn_the_table_into_an_ordinary_plan(propose, play, contracts):
    propose([RENEWS])
    thread = ask("Which contracts renew?", contracts).thread
    play()
    result = resume(thread, "Just search for it.")
    assert (result.table, len(result.todos)) == (None, 1)


def test_an_answer_without_a_table_says_how_many_files_it_read(play, folder_of):
    docs = folder_of({"a.md": "The agreement renews.\n", "b.md": "Apples are red.\n", "c.md": "Pears.\n"})
    for model in ("scripted", "none"):
        answer = ask("Which agreement renews?", docs, model=model, options=YES).markdown
        assert "read passages of 1 of 3 files" in answer.lower()


def test_a_document_that_matches_is_counted_even_if_it_lacks_what_is_summed(propose, folder_of):
    docs = folder_of({"a.md": "It renews.\n\nThe fee is EUR 5.\n", "b.md": "It renews.\n"})
    propose([RENEWS, FEE], {**RENEWING, "measure": "sum", "of": "Fee"})
    assert ask("What do those that renew cost?", docs, options=YES).headline.text == (
        "“Fee” adds up to EUR 5 (documents counted: 1). "
        "2 of 2 documents match “Renews” = yes: a.md, b.md. Not said in 1: b.md."
    )


@pytest.mark.parametrize(
    ("kind", "values", "count", "said"),
    [
        (
            "list",
            ["EU; US", "Russia; users"],
            ("has", "US"),
            "1 of 2 documents match “It” includes US: 0.md.",
        ),
        ("list", ["EU; US", "US"], ("=", "US; EU"), "1 of 2 documents match “It” = US; EU: 0.md."),
        ("list", ["中国大陆", "日本"], ("has", "中国"), "1 of 2 documents match “It” includes 中国: 0.md."),
        ("text", ["Ohio.", "State of Ohio", "Utah"], ("=", "ohio"), "0.md. Not counted, because a cell"),
        ("date", ["2026-03-01", "2026", "2027-01"], ("<=", "2026-03"), "0.md. Not counted, because a cell"),
        ("money", ["$9", "USD 5"], None, "The highest “It” is USD 9, in 0.md (documents compared: 2)."),
    ],
)
def test_lists_text_dates_and_dollars_are_compared_as_a_reader_would(
    propose, folder_of, kind, values, count, said
):
    def cells(request):
        value = values[int(re.search(r"Record (\d)", request.text)[1])]
        return f"c1: {value} | It is given {{@Record}}"

    docs = folder_of({f"{n}.md": f"Record {n} gives {value}\n" for n, value in enumerate(values)})
    where = count and {"where": [{"column": "It", "test": count[0], "value": count[1]}]}
    propose([{"name": "It", "type": kind}], where or {"measure": "max", "of": "It"}, cells=cells)
    assert said in ask("What about all of them?", docs, options=YES).headline.text


def test_a_table_of_a_subfolder_stays_there_when_it_is_extended(propose, play, folder_of):
    docs = folder_of({"contracts/a.md": "It renews.\n", "policies/b.md": "Passes renew.\n"})
    propose([RENEWS], within="contracts")
    thread = ask("Which contracts renew?", docs, options=YES).thread
    play()
    assert [row.name for row in table([FEE], thread=thread).table.rows] == ["contracts/a.md"]
