"""Cells as models really write them."""

import pytest
from player import HANDBOOK, Player, role

from chapterverse import Options, fill, table

NOTICE, TERM = "Notice (number): How many days is the notice?", "Term (text): What is the notice?"
SAID = "Notice is 30 days"
AS_WRITTEN = Options(approve=False, review=False, plan=False, include=["alder.md"])


@pytest.mark.parametrize(
    ("column", "reply", "value"),
    [
        (NOTICE, f"**c1:** **30** | {SAID} {{@30 days}}", 30),
        (NOTICE, f"c1: 30 days | {SAID} {{@30 days}}", 30),
        (NOTICE, f"c1: 30｜{SAID} {{@30 days}}", 30),
        (NOTICE, f"c1: 30 | {SAID} | {{@30 days}} |", 30),
        (NOTICE, f"Here it is:\n\nc1: 30 | {SAID} {{@30 days}}\nLet me know if you need more.", 30),
        (TERM, f"c1: **30** days | {SAID} {{@30 days}}", "30 days"),
        (TERM, f"c1: written | 30 days | {SAID} {{@30 days}}", "written | 30 days"),
        (
            "Terms (list): What is the notice?",
            f"c1: long | written | {SAID} {{@30 days}}",
            ["long", "written"],
        ),
    ],
)
def test_the_value_and_its_sentence_come_out_whole_and_alone(play, contracts, column, reply, value):
    play(cells=reply)
    [cell] = table([column], contracts, options=AS_WRITTEN).claims
    assert (cell.value, cell.text, cell.issues) == (value, SAID, [])


@pytest.mark.parametrize(
    "reply",
    [
        "N/A",
        "Not stated.",
        "Not specified | It is silent {@30 days}",
        "**Unknown** | It does not say",
        "?\n\nAnything else?",
    ],
)
def test_a_word_for_nothing_is_silence_and_no_value(play, contracts, reply):
    play(cells=f"c1: {reply}")
    [cell] = table([TERM], contracts, options=AS_WRITTEN).claims
    assert (cell.value, cell.support, cell.issues) == (None, "not_found", [])


def test_a_markdown_table_is_sent_back_since_its_columns_could_be_any(play, endpoint, contracts):
    play(cells=["| Id | Question | Value |\n|---|---|---|\n| c1 | Notice | 30 {@30 days} |"])
    assert table([NOTICE], contracts, options=AS_WRITTEN).claims[0].value == 30
    assert [role(one) for one in endpoint.requests] == ["cells", "cells"]


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("**Yes.** Up to 5 days do {@unused days}.", "Yes. Up to 5 days do."),
        ("Yes | Up to 5 days do | {@unused days}", "Up to 5 days do"),
        ("Up to 5 days of leave | holiday do {@unused days}.", "Up to 5 days of leave | holiday do."),
        ("Up to 5 days do {@unused days}.\n\nI hope that helps!", "Up to 5 days do."),
    ],
)
def test_a_questionnaires_answer_is_fit_to_send(endpoint, tmp_path, reply, answer):
    (tmp_path / "form.csv").write_text("Question,Answer\nCan unused days carry into next year?,\n")
    endpoint.script = Player(cells=f"c1: {reply}")
    assert fill("form.csv", HANDBOOK, options=Options(approve=False, review=False)).claims[0].value == answer
