"""The writer's own suggestion is labelled and reviewed, and cites no line that does not say it."""

import pytest
from player import claims_of, verdicts

CARRY = "How many unused days may I carry over?"
FIVE = "You may carry over 5 unused days {@5 unused}."
ADVICE = "I'd book 2 of them now {~}."


def test_it_is_inferred_and_rests_on_the_cited_claims(answered, shown):
    result = answered(CARRY, f"{FIVE}\n\n{ADVICE}")
    fact, advice = result.claims
    assert (advice.support, advice.review, advice.rests_on) == ("inferred", "passed", [fact.id])
    assert "\n\nI'd book 2 of them now (inferred).\n" in result.markdown
    assert ADVICE.replace(" {~}.", ". {~}") in claims_of(shown("review")).values()


def test_the_reviewer_may_fail_it(answered):
    result = answered(CARRY, f"{FIVE} {ADVICE}", review=lambda request: verdicts(request, unrelated="book"))
    assert [claim.review for claim in result.claims] == ["passed", "failed"]


def test_it_may_suggest_a_wording(answered):
    result = answered(CARRY, f"{FIVE} I'd write: “Please move my spare days to next year” {{~}}.")
    assert result.claims[1].review == "passed"


def test_advice_alone_is_no_answer(answered):
    [only] = answered(CARRY, ADVICE).claims
    assert [issue.kind for issue in only.issues] == ["no_evidence"]


@pytest.mark.parametrize(
    "below", ["- Ask early.\n- Book soon.", "```\nbook --now\n```", "> Dear lead.\n\n> Thanks."]
)
def test_what_it_leads_into_is_advice_too_and_labelled_once(answered, below):
    result = answered(CARRY, f"{FIVE}\n\nI'd do this {{~}}:\n\n{below}")
    assert {claim.support for claim in result.claims[1:]} == {"inferred"}
    assert result.markdown.count("(inferred)") == 1


def test_it_does_not_excuse_a_figure_from_the_question(answered):
    result = answered("Can I carry over 15 days?", f"Yes, carry over 15 days {{~}}.\n\n{FIVE}")
    assert result.claims[0].review == "failed"


@pytest.mark.parametrize(
    ("old", "new", "support"),
    [("{@31 March}", "{~}", "inferred"), ("{~}", "{@5 unused}", "stated")],
)
def test_revision_may_turn_a_claim_into_advice_and_back(answered, old, new, support):
    result = answered(
        CARRY,
        f"{FIVE}\n\nBook them at once {old}.",
        review=lambda request: verdicts(request, overclaim="at once"),
        revise=f"c2: Unused days are kept {new}.",
    )
    mended = result.claims[1]
    assert (mended.support, mended.review, bool(mended.rests_on)) == (support, "passed", new == "{~}")


def test_check_does_not_hold_it_against_the_next_citation(answered, cli, tmp_path):
    result = answered(CARRY, f"I'd book 9 days now {{~}}. {FIVE}")
    (tmp_path / "answer.md").write_text(result.markdown, encoding="utf-8")
    ran = cli("check", "answer.md", "--docs", result.docs, "--model", "none", "--json")
    assert (ran.status, len(ran.json["claims"])) == (0, 1)


def test_a_suggested_wording_may_be_in_its_readers_language(answered):
    wording = "Bonjour, je voudrais reporter mes jours de congé sur l'année prochaine."
    draft = f"You may carry over 5 unused days {{@5 unused}}. I'd write this {{~}}:\n\n> {wording}"
    result = answered("How do I ask my French manager to carry over unused days?", draft)
    assert [claim.review for claim in result.claims] == ["passed"] * 3
