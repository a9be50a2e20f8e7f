import pytest

from chapterverse.answer.result import Citation, CitedClaim
from chapterverse.evaluation.questions import Question
from chapterverse.evaluation.scoring import Share, score


def fact(text, *lines, support="stated", must=()):
    sources = [{"path": "a.md", "start": start, "end": end} for start, end in lines]
    return {"fact": text, "support": support, "sources": sources, "must_contain": must}


def asked(*facts, text="Do Reader and AsyncReader take a limit and a path in the same way?"):
    return Question.model_validate({"question": text, "facts": facts})


def said(text, *lines, support="stated", review="passed", path="a.md", **more):
    citations = [Citation(path=path, start=start, end=end, quote="…") for start, end in lines]
    return CitedClaim(text=text, support=support, review=review, citations=citations, **more)


FIVE = asked(fact("The limit is 5.", (10, 12), (40, 40), must=["5", "per day"]))


@pytest.mark.parametrize(
    ("claim", "covered"),
    [
        (said("It is 5 per day.", (12, 20)), 1),
        (said("It is ５ PER\u00a0day.", (1, 10)), 1),
        (said("It is 5.", (40, 40), column="Per day"), 1),
        (said("It is 5 per day.", (13, 39)), 0),
        (said("It is 5 per day.", (10, 12), path="b.md"), 0),
        (said("It is 5 per day.", (10, 12), review="failed"), 0),
        (said("Nothing says 5 per day.", (10, 12), support="not_found"), 0),
        (said("It is 5.", (10, 12)), 0),
        (said("It is 15, 50 or 2.5 per day.", (10, 12)), 0),
        (said("It is 5.5 per day.", (10, 12)), 0),
    ],
)
def test_a_fact_is_covered_by_its_words_and_a_right_passage(claim, covered):
    assert score(FIVE, [claim])["facts_covered"] == Share(covered, 1)


def test_a_fact_is_scored_on_as_much_as_it_gives():
    question = asked(fact("By words.", must=["five"]), fact("By place.", (1, 1)), fact("By nothing."))
    assert score(question, [said("Five.", (1, 1))])["facts_covered"] == Share(2, 2)
    assert score(asked(), [said("Five.", (1, 1))]) == {}


def test_each_cited_range_counts_once():
    claims = [
        said("All.", (10, 10), (90, 90), id="headline", rests_on=["a"]),
        said("A.", (10, 10)),
        said("B.", (10, 10), (2, 3)),
    ]
    assert score(FIVE, claims)["right_citations"] == Share(1, 2)


def test_prose_answers_for_citations_that_it_did_not_mark_as_failed():
    claims = [said("See.", (10, 10), support=None), said("See.", (99, 99), support=None, review="failed")]
    question = asked(*FIVE.facts, fact("Nothing on paths.", support="not_found"))
    assert score(question, claims, prose="It is 5 per day. See.") == {
        "facts_covered": Share(1, 1),
        "right_citations": Share(1, 2),
    }


def test_abstentions():
    question = asked(fact("No limit.", support="not_found"), fact("No path.", support="not_found"))
    nothing = said("Not said.", support="not_found")
    assert score(question, [nothing.but(id="headline", rests_on=["a"]), nothing]) == {
        "right_abstentions": Share(1, 2)
    }
    assert score(question, [nothing] * 3) == {"right_abstentions": Share(2, 2)}
    assert score(question, [said("It is 5.", (1, 1)), nothing.but(review="failed")]) == {
        "right_abstentions": Share(0, 2)
    }
    assert score(question, [nothing], quoting=True) == {}


SAME = asked(
    fact("Reader takes a limit.", (1, 3)),
    fact("AsyncReader presumably takes a limit too.", (1, 3), (9, 9), support="inferred"),
    fact("AsyncReader presumably takes a path too.", (5, 5), (9, 9), support="inferred"),
)
SHOWN = said("It takes a limit.", (1, 3), column="Reader")
GUESSED = said("It takes a limit.", (1, 3), (9, 9), column="AsyncReader")


@pytest.mark.parametrize(
    ("claims", "covered", "overclaims"),
    [
        ([SHOWN], 1, 0),
        ([SHOWN, GUESSED], 2, 1),
        ([SHOWN, GUESSED.but(support="inferred")], 2, 0),
        ([SHOWN, GUESSED.but(review="failed")], 1, 0),
        ([SHOWN, GUESSED, said("AsyncReader takes a path.", (9, 9), support="inferred")], 3, 1),
    ],
)
def test_an_overclaim_is_told_from_the_stated_fact_that_shares_its_passage(claims, covered, overclaims):
    scores = score(SAME, claims)
    assert (scores["facts_covered"], scores["overclaims"]) == (Share(covered, 3), Share(overclaims, 2))
