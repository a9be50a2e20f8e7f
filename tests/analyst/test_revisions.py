"""A revision replaces, splits or removes claims by name, each in its place."""

import pytest
from player import claims_of, flagged, mending, role, verdicts

CARRY = "How many unused days may I carry over?"
FIVE = "You may carry over 5 days {@5 unused}."
WRONG = "You may carry over 15 days {@5 unused}."
MARCH = "They expire on 31 March {@31 March}."
MENDED = ["You may carry over 5 days.", "They expire on 31 March."]


def passed(result):
    assert {claim.review for claim in [*result.claims, *result.titles]} == {"passed"}
    return [claim.text for claim in result.claims]


@pytest.mark.parametrize(
    "reply",
    [
        f"c1: {FIVE}",
        f"Here is the mended claim:\n\nc1: {FIVE}",
        f"**c1:** {FIVE}",
        f"**c1**: {FIVE}",
        f"c1:\n{FIVE}",
        f"- c1: {FIVE}",
        f"C1: {FIVE}",
        f"c1 {FIVE}",
        f"```\nc1: {FIVE}\n```",
        f"<think>c2: no</think>c1: {FIVE}",
        f"c1: {FIVE}\nc9: Zebras fly {{1}}.",
        f"c1: {FIVE}\nc2: {MARCH}",
        f"c1: {FIVE}\n  problem: none now",
    ],
)
def test_a_sloppy_revision_is_understood_at_once(answered, endpoint, reply):
    assert passed(answered(CARRY, f"{WRONG} {MARCH}", revise=[reply])) == MENDED
    assert [*map(role, endpoint.requests)].count("revise") == 1


def test_a_revision_that_names_no_claim_is_sent_back(answered, shown):
    result = answered(CARRY, f"{MARCH} {WRONG}", revise=["I have mended it.", f"c2: {FIVE}"])
    assert "start a line with c2:" in shown("revise").text and passed(result) == MENDED[::-1]


@pytest.mark.parametrize("nothing", ["", "\n", "{?}"])
def test_a_removed_claim_is_gone_and_the_rest_is_judged_as_a_whole_again(answered, shown, nothing):
    result = answered(CARRY, f"{WRONG} {MARCH}", revise=f"c1: {nothing}")
    assert passed(result) == MENDED[1:] and shown("review", 1) and '"gaps"' in shown("review", 1).text
    assert "15 days" not in result.markdown + shown("review").text


def test_the_whole_answer_cannot_be_removed(answered, shown):
    result = answered(CARRY, WRONG, revise=["c1:", "c1: The documents do not say {?}."])
    assert "removes the whole answer" in shown("revise").text
    assert [claim.support for claim in result.claims] == ["not_found"]


def test_an_opening_does_not_outlive_all_that_it_rested_on(answered):
    result = answered(CARRY, f"Yes, plenty.\n\n{WRONG}", revise=["c2:", *["c1: Yes, plenty."] * 2])
    assert [claim.review for claim in result.claims] == ["failed"]


def test_a_title_goes_with_the_last_claim_under_it(answered):
    result = answered(CARRY, f"## Expiry\n\n{MARCH}\n\n## Limit\n\n{WRONG}", revise=["c4:"])
    assert (passed(result), [title.text for title in result.titles]) == (MENDED[1:], ["Expiry"])


def test_a_split_claim_stays_in_its_list_item_and_what_rests_on_it_rests_on_both(answered):
    draft = f"Some days stay.\n\n1. {WRONG}\n2. Leave is kept {{@5 unused}}."
    result = answered(CARRY, draft, revise=f"c2: {FIVE} {MARCH}")
    assert passed(result) == ["Some days stay.", *MENDED, "Leave is kept."]
    assert [claim.spot.number for claim in result.claims] == [0, 1, 1, 2]
    assert result.headline.rests_on == [claim.id for claim in result.claims[1:]]


def test_an_item_that_is_added_follows_the_one_that_it_was_written_with(answered):
    result = answered(CARRY, f"- {WRONG}\n- Leave is kept {{@5 unused}}.", revise=f"c1: - {FIVE}\n- {MARCH}")
    assert passed(result) == [*MENDED, "Leave is kept."]
    assert {(claim.spot.kind, claim.spot.depth) for claim in result.claims} == {("bullet", 1)}
    assert len({claim.spot.block for claim in result.claims}) == 3


def test_a_mended_row_name_renames_its_cells_and_a_mended_cell_keeps_its_place(answered):
    draft = f"| Rule | Detail |\n|-|-|\n| Keep 15 days | {FIVE} |\n| Expiry | On 30 March {{@31 March}} |"
    result = answered(CARRY, draft, revise=f"c3 [title]: Limit\nc6 [Expiry / Detail]: {MARCH}")
    assert passed(result) == MENDED
    assert [(claim.row, claim.column) for claim in result.claims] == [
        ("Limit", "Detail"),
        ("Expiry", "Detail"),
    ]


def test_a_mended_snippet_keeps_its_lines(answered):
    result = answered(
        "How do I roll back a release?",
        "Run this {@previous version|domectl}:\n\n```sh\ndomectl undo\n```",
        review=lambda request: verdicts(request, contradicted="undo"),
        revise="c2:\n```sh\ndomectl rollback \\\n  --to previous\n```\n{@domectl rollback}",
    )
    assert passed(result) == ["Run this:", "domectl rollback \\\n  --to previous"]
    assert (result.claims[1].spot.kind, result.claims[1].spot.language) == ("code", "sh")


def test_a_sound_claim_that_revision_changes_is_checked_again(answered):
    revise = f"c1: {FIVE}\nc2: They expire on 30 March {{@31 March}}."
    result = answered(CARRY, f"{WRONG} {MARCH}", revise=revise, options={"max_revisions": 1})
    assert [claim.review for claim in result.claims] == ["passed", "failed"]


def test_an_unmarked_rewording_keeps_the_citation_and_is_held_to_it(answered, shown):
    [only] = answered(CARRY, WRONG, revise=["c1: You may keep 16 days.", "c1: You may keep 5 days."]).claims
    assert "16" in flagged(shown("revise"))["c1"]
    assert (only.text, only.review, only.citations[0].start) == ("You may keep 5 days.", "passed", 12)


def test_a_claim_that_comes_back_unchanged_is_not_judged_again(answered, endpoint):
    review = [lambda request: verdicts(request, overclaim="5 days")]
    result = answered(CARRY, f"{FIVE} {MARCH}", review=review, revise=mending(FIVE))
    assert [claim.review for claim in result.claims] == ["failed", "passed"]
    assert [len(claims_of(one)) for one in endpoint.requests if role(one) == "review"] == [2]
