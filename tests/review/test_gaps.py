"""The verdict on the whole answer: what it skips goes to revision, or is named under it."""

import pytest
from player import claims_of, flagged, mending, role, verdicts

from chapterverse import Options, ask

BOTH = "How many unused days carry over, and how long is calibration data kept?"
FIVE = "You may carry over 5 unused days {@5 unused}."
NINETY = "Calibration data is kept for 90 days {@90 days}."
GAP = {"what": "how long calibration data is kept", "search": "calibration data"}


def wants_90_days(request):
    is_whole = any("90 days" in line for line in request.text.partition("\nClaims")[2].split("\n"))
    return verdicts(request) | {"gaps": [] if is_whole else [GAP]}


@pytest.fixture
def half(answered):
    return lambda **more: answered(BOTH, FIVE, queries=["unused"], **{"review": wants_90_days, **more})


def test_a_dropped_half_is_searched_for_and_added_at_the_end(half, shown, endpoint):
    result = half(revise=mending(NINETY))
    assert GAP["what"] in shown("revise").text
    assert [(c.support, c.review, c.citations[0].start) for c in result.claims] == [
        ("stated", "passed", 12),
        ("stated", "passed", 5),
    ]
    assert [*map(role, endpoint.requests)][2:] == ["review", "revise", "review"]
    assert ("search", "calibration data") in [(event.kind, event.text) for event in result.history]


@pytest.mark.parametrize("revision", [{}, {"revise": "c1: Five unused days are kept {@5 unused}."}])
def test_a_gap_that_is_not_filled_is_named_once_under_the_answer(half, revision):
    result = half(**revision)
    assert [(c.review, [issue.kind for issue in c.issues]) for c in result.claims] == [
        ("passed", []),
        ("failed", ["gap"]),
    ]
    assert result.markdown.count(GAP["what"]) == 1


def test_a_gap_may_be_answered_with_not_found(half):
    review = [wants_90_days]
    result = half(review=review, revise=mending("The documents do not say how long it is kept {?}."))
    assert [(c.support, c.review) for c in result.claims] == [("stated", "passed"), ("not_found", "passed")]


def test_a_gap_that_revision_only_deletes_is_still_named(half):
    assert GAP["what"] in half(revise=mending("")).markdown


def test_unmarked_words_do_not_fill_a_gap(half):
    result = half(review=[wants_90_days], revise=mending("Calibration data is kept for ever."))
    assert result.claims[-1].review == "failed"


def test_a_list_fills_a_gap_and_its_lead_in_rests_on_it(half):
    revise = mending(f"On calibration data:\n\n- {NINETY}\n- It is backed up every hour {{@90 days}}.")
    result = half(revise=revise)
    assert [(c.spot.kind, c.review) for c in result.claims[1:]] == [
        ("paragraph", "passed"),
        ("bullet", "passed"),
        ("bullet", "passed"),
    ]


def test_a_revision_that_swaps_the_asked_figure_for_another_fact_is_judged_as_a_whole(answered, shown):
    def review(request):
        return verdicts(request) | {"gaps": ["how many days"] * ("31 March" in claims_of(request)["c1"])}

    result = answered(
        "How many unused days carry over?",
        "You may carry over 15 days {@5 unused}.",
        review=review,
        revise=["c1: They expire on 31 March {@31 March}.", mending(FIVE)],
    )
    assert "Question: How many unused" in shown("review", 0).text and "5 unused" in shown("review", 0).text
    assert "how many days" in str(flagged(shown("revise")))
    assert [(c.text[:8], c.review) for c in result.claims] == [("They exp", "passed"), ("You may ", "passed")]


def test_a_long_answer_is_judged_as_a_whole_once(answered, endpoint):
    answered(BOTH, "\n\n".join([FIVE] * 40))
    reviews = [request for request in endpoint.requests if role(request) == "review"]
    [whole] = [request for request in reviews if '"gaps"' in request.text]
    assert (len(reviews), whole.text.count("You may carry over")) == (2, 40)


def test_a_follow_up_is_not_told_that_a_gap_was_an_answer(half, endpoint):
    first = half()
    endpoint.requests.clear()
    ask("And visitors?", thread=first.thread, options=Options(review=False))
    [earlier] = [line for line in endpoint.requests[0].text.split("\n") if line.startswith("Its answer")]
    assert "5 unused days" in earlier and first.claims[-1].text not in earlier


@pytest.mark.parametrize(
    "reply",
    [
        '```json\n{"sound": ["c1"], "faults": null, "gaps": null}\n```',
        'All is well. {"sound": [" C1 ", 7]}',
        '{"sound": [1], "faults": [], "gaps": [""]}',
        '{"sound": [1], "faults": [], "gaps": [{"what": "…", "search": "keywords"}]}',
        '{"faults": [{"claim": 1, "verdict": "supported", "reason": "It is there."}], "sound": [1]}',
    ],
)
def test_a_sloppy_pass_is_a_pass(half, reply):
    assert [claim.review for claim in half(review=[reply]).claims] == ["passed"]


def test_a_claim_in_both_lists_fails_and_one_in_neither_is_asked_about_again(half, shown):
    both = {"sound": [1], "faults": [{"claim": "c1", "verdict": " Outdated"}]}
    [only] = half(review=[{"sound": [], "faults": []}, both]).claims
    assert "no verdict for c1" in shown("review").text and only.issues[0].kind == "outdated"
