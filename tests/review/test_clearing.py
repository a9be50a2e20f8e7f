"""A figure or a name that a rule cannot find goes to the reviewer, who must say why it is right."""

import pytest
from player import claims_of, mending, role, verdicts

from chapterverse.check.audit import audit
from chapterverse.corpus.folder import Folder

FILES = {"a.md": "A pause is stored as its number of seconds.\n\nWrap `wsgi_app` round the stream.\n"}
QUESTION = "How is a pause stored?"
DRAFT = "A pause of an afternoon is stored as 14400 {@seconds}."
PROBLEM = "  problem: The cited text does not have 14400."


def clearing(why="4 hours of 3600 seconds", **faulty):
    def review(request):
        cleared = [{"claim": name, "why": why} for name in claims_of(request)]
        return verdicts(request, **faulty) | {"cleared": cleared}

    return review


@pytest.mark.parametrize("draft", [DRAFT, "Wrap the stream in `make_app` {@Wrap}."])
def test_a_cleared_claim_passes_as_an_inference_with_no_revision(answered, endpoint, draft):
    result = answered(QUESTION, draft, FILES, ["pause", "stream"], review=clearing(), revise="never asked")
    [only] = result.claims
    assert (only.review, only.support, only.issues) == ("passed", "inferred", [])
    assert "(inferred from a.md:" in result.markdown
    assert [role(request) for request in endpoint.requests] == ["plan", "execute", "review"]
    assert "issue" not in {event.kind for event in result.history}


@pytest.mark.parametrize(
    ("review", "kinds"),
    [
        (verdicts, ["number"]),
        (lambda request: {"sound": []}, ["number"]),
        (clearing(why=" "), ["number"]),
        (clearing(overclaim="14400"), ["number", "overclaim"]),
    ],
)
def test_nothing_but_a_reason_clears_it(answered, shown, review, kinds):
    result = answered(QUESTION, DRAFT, FILES, review=review)
    assert PROBLEM in shown("review").text
    assert [issue.kind for issue in result.claims[0].issues] == kinds
    assert [event.kind for event in result.history].count("issue") == len(kinds)


def test_a_figure_that_was_refused_gets_no_second_hearing(answered):
    again = mending("A pause of an afternoon is probably stored as 14400 {~@seconds}.")
    result = answered(QUESTION, DRAFT, FILES, review=[verdicts, clearing(), clearing()], revise=again)
    assert result.claims[0].review == "failed"


@pytest.mark.parametrize(
    ("draft", "options"),
    [
        ("See https://pauses.invalid/seconds {@seconds}.", {}),
        ("It says “a pause is never stored at all” {@seconds}.", {}),
        (DRAFT, {"review_sources": False}),
    ],
)
def test_an_address_a_quotation_or_a_claim_whose_sources_are_withheld_is_not_cleared(
    answered, draft, options
):
    assert answered(QUESTION, draft, FILES, options=options, review=clearing()).claims[0].review == "failed"


def test_a_review_with_no_problem_to_clear_is_not_told_of_clearing(answered, shown):
    [only] = answered(QUESTION, "It is stored as seconds {@seconds}.", FILES, review=clearing()).claims
    assert only.support == "stated" and "cleared" not in shown("review").text


@pytest.mark.parametrize(
    "draft",
    [
        DRAFT,
        "Store it with `pause --seconds 3.12` {@seconds}.",
        "It is stored as seconds, and never as `len(pause)` {@seconds}.",
        'Send `{"seconds": 19.9}` to store it {@seconds}.',
        "Store it, with your own host for 10.0.0.5 {@seconds}:\n\n```\npause --on 10.0.0.5\n```",
    ],
)
def test_check_passes_what_an_answer_passed(answered, folder_of, draft):
    result = answered(QUESTION, draft, FILES, review=clearing())
    for saved in (result.markdown, result.model_dump_json()):
        claims = audit(saved, Folder(folder_of(FILES))).claims
        assert claims and not any(claim.issues for claim in claims)


def test_the_snippet_of_a_cleared_lead_in_is_not_cited_again(answered):
    draft = "Wrap the stream in `make_app` {@Wrap}:\n\n```\nwsgi_app(stream)\n```"
    result = answered(QUESTION, draft, FILES, ["stream"], review=clearing())
    assert "(inferred from a.md:3)" in result.markdown and result.markdown.count("a.md") == 1
