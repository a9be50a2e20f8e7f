"""Several drafts become one answer, which is shown while it is being checked."""

import pytest
from player import Player, claims_of, role, todo, todos_of
from scripted import Message

from chapterverse import Options, Result, ask, build_graph

TOPICS = ["unused days", "doctor's note", "parent weeks", "rollback review", "calibration data", "rota"]
SIX = [todo(f"t{n}", topic) for n, topic in enumerate(TOPICS, 1)]
YES = Options(approve=False, max_revisions=0)
ASKED = {"messages": [("user", "How many unused days may I carry over?")]}


def mark_of(request, words):
    return next(line for line in request.text.split("\n") if words in line).rpartition(" ")[2]


def test_a_brief_across_many_todos_has_the_composed_sections_and_the_findings_citations(
    endpoint, docs, shown
):
    def brief(request):
        days, data = mark_of(request, "5 unused"), mark_of(request, "90 days")
        return (
            f"Two rules matter.\n\n## Data\n\nIt is kept 90 days {data}.\n\n## Leave\n\n5 days stay {days}."
        )

    endpoint.script = Player(*SIX, compose=brief)
    result = ask("Write a brief of 200 words.", docs, options=YES)
    assert "200 words" in shown("compose").text and shown("compose").text.count("\n- ") == 6
    assert [(c.section, c.todo, c.review, c.citations[0].path) for c in result.claims[1:]] == [
        ("Data", "t5", "passed", "engineering/backups.txt"),
        ("Leave", "t1", "passed", "people/leave.md"),
    ]
    assert result.headline.rests_on == [claim.id for claim in result.claims[1:]]
    assert len(claims_of(shown("review"))) == 5 and '"gaps"' in shown("review").text


def test_what_compose_adds_is_checked_like_any_draft(endpoint, docs):
    endpoint.script = Player(
        *SIX, compose=lambda request: f"You keep 15 days {mark_of(request, '5 unused')}. Zebras fly {{99}}."
    )
    result = ask("Sum up.", docs, options=YES)
    assert [claim.issues[0].kind for claim in result.claims] == ["number", "unknown_evidence"]


def test_guesses_and_not_found_reach_compose_with_their_marks(endpoint, docs):
    def execute(request):
        return (
            "Visitors may too {~@5 unused}. Pets are not covered {?}." if "t1" in todos_of(request) else None
        )

    endpoint.script = Player(*SIX, todo("t7", "pets on site"), execute=execute)
    result = ask("Sum up.", docs, options=YES)
    assert [claim.support for claim in result.claims[:4]] == ["inferred", "inferred", "not_found", "stated"]


def test_a_not_found_keeps_its_searches_through_compose(endpoint, docs):
    def execute(request):
        return "Zebras are not covered {?}." if "t7" in todos_of(request) else None

    endpoint.script = Player(*SIX, todo("t7", "zebra", "t1"), execute=execute)
    last = ask("Sum up.", docs, options=YES).claims[-1]
    assert (last.support, [search.query for search in last.searches]) == ("not_found", ["zebra"])


def test_a_cut_off_composition_is_asked_for_again(endpoint, docs, shown):
    endpoint.script = Player(*SIX, compose=[Message("Five days stay {1}. And", finish="length")])
    assert len(ask("Sum up.", docs, options=YES).claims) == 7 and "cut off" in shown("compose").text


def test_findings_too_long_to_compose_stand_in_the_plans_order(endpoint, docs):
    def execute(request):
        [topic] = todos_of(request).values()
        return f"On {topic}, there is a rule that holds {{1}}.\n\n" * 30

    endpoint.script = Player(*SIX, execute=execute)
    result = ask("Sum up.", docs, options=Options(approve=False, review=False, context_tokens=2_000))
    assert "compose" not in map(role, endpoint.requests) and len(result.claims) == 180
    assert [*dict.fromkeys(claim.todo for claim in result.claims)] == [one["id"] for one in SIX]


def test_the_draft_is_streamed_before_review_and_the_answer_takes_its_place(endpoint, docs):
    endpoint.script = Player(
        execute="You keep 15 days {@5 unused}.", revise="c1: You keep 5 days {@5 unused}."
    )
    stream = build_graph(docs=docs).stream(
        ASKED, context={"approve": False}, stream_mode=["custom", "values"]
    )
    chunks = [chunk for _, chunk in stream]
    [at] = [at for at, chunk in enumerate(chunks) if "draft" in chunk]
    [drafted] = Result.model_validate(chunks[at]["draft"]).claims
    assert (drafted.text, drafted.review, drafted.citations[0].start) == (
        "You keep 15 days.",
        "rules_only",
        12,
    )
    assert not any(chunk.get("event", {}).get("kind") == "issue" for chunk in chunks[:at])
    chats = [[message.text for message in chunk["messages"]] for chunk in chunks if "messages" in chunk]
    assert any("15 days" in chat[-1] and "not yet checked" in chat[-1].lower() for chat in chats)
    assert len(chats[-1]) == 2 and "keep 5 days" in chats[-1][-1] and "15" not in chats[-1][-1]


@pytest.mark.parametrize("model", ["scripted", "none"])
def test_no_draft_is_streamed_when_no_review_follows(endpoint, docs, monkeypatch, model):
    monkeypatch.setenv("CHAPTERVERSE_MODEL", model)
    options = Options(approve=False, review=model == "none")
    chunks = list(build_graph(docs=docs).stream(ASKED, context=options, stream_mode="custom"))
    assert chunks and not any("draft" in chunk for chunk in chunks)
