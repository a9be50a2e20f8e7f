"""What a result carries for its readers: its date, the earlier turns, and reasons in its language."""

import ast
from datetime import date
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from player import HANDBOOK, Player, todo

from chapterverse import InputError, Options, ask, build_graph
from chapterverse.answer.result import Turn
from chapterverse.report.reasons import REASONS, reworded
from chapterverse.runtime.snapshots import result_from

ROOT = Path(__file__).parents[2]


def test_a_follow_up_has_its_date_and_the_earlier_turns():
    options = Options(approve=False)
    first = ask("How long is parental leave?", HANDBOOK, options=options)
    second = ask("How many days carry over?", thread=first.thread, options=options)
    assert (first.earlier, second.date) == ([], date.today().isoformat())
    assert second.earlier == [Turn(question=first.question, markdown=first.markdown)]


def test_a_refused_follow_up_does_not_make_the_answer_an_earlier_turn():
    graph, config = (
        build_graph(checkpointer=InMemorySaver(), docs=HANDBOOK),
        {"configurable": {"thread_id": "t"}},
    )
    graph.invoke(
        {"messages": [("user", "How long is parental leave?")]}, config, context=Options(approve=False)
    )
    with pytest.raises(InputError):
        graph.invoke({"messages": [("user", "And pay?")], "docs": "/"}, config)
    assert result_from(graph.get_state(config), "t", False).earlier == []


@pytest.mark.parametrize(
    ("language", "draft", "reason", "clause"),
    [
        ("fr", "Vous pouvez reporter 9 jours", "Le texte cité ne contient pas 9", "French"),
        ("zh", "最多可以结转 9 天", "引文中没有 9", "Chinese"),
        ("en", "You may carry over 9 days", "The cited text does not have 9", None),
    ],
)
def test_reasons_are_in_the_answers_language(endpoint, shown, language, draft, reason, clause):
    drafts = "\n\n".join(f"{draft.replace('9', days)} {{@5 unused days}}." for days in "59")
    endpoint.script = Player(todo("t1", "carry", queries=["unused days"]), execute=drafts)
    options = Options(approve=False, language=language, max_revisions=0)
    result = ask("How many days carry over?", HANDBOOK, options=options)
    assert reason in result.markdown
    assert result.claims[1].issues[0].reason.startswith("The cited text does not have 9")
    asked = shown("review").text
    assert f"Write reasons in {clause}." in asked if clause else "Write reasons" not in asked


def test_each_reason_that_an_issue_is_written_with_has_its_translations():
    written = [
        "".join(
            part.value if isinstance(part, ast.Constant) else "changed"
            for part in getattr(keyword.value, "values", [keyword.value])
        )
        for package in ("review", "nodes", "analyst", "answer")
        for file in (ROOT / package).rglob("*.py")
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Issue"
        for keyword in call.keywords
        if keyword.arg == "reason" and isinstance(keyword.value, ast.Constant | ast.JoinedStr)
    ]
    assert len(written) > len(REASONS) / 2
    assert [one for one in written if one in (reworded(one, "fr"), reworded(one, "zh"))] == []
