"""Slips that an ordinary model makes must neither pass a wrong answer nor fail a right one."""

from player import Player, claims_of, mending, role, todo, tool_replies, verdicts
from scripted import Raw, call

from chapterverse import Options, ask

YES = Options(approve=False)
DIRECT = Options(plan=False)
CARRY = "How many unused days of leave may I carry over?"
FIVE = "Up to 5 unused days may be carried over."
MARK = "{@5 unused days}"


def test_a_headline_is_judged_again_whichever_context_changed_its_claims(endpoint, docs):
    wrong = " ".join(f"{some} days stay {MARK}." for some in ("Some", "Several", "Many"))
    endpoint.script = Player(
        execute=f"Kept.\n\n{wrong}",
        review=lambda request: verdicts(request, overclaim="days stay."),
        revise=mending(f"{FIVE} {MARK}"),
    )
    ask(CARRY, docs, options=Options(plan=False, context_tokens=3_000, max_revisions=1))
    assert [role(request) for request in endpoint.requests].count("revise") == 2
    assert [line.partition(" {")[0] for line in claims_of(endpoint.requests[-1]).values()] == [
        "Kept.",
        *[FIVE] * 3,
    ]


def test_a_headline_is_no_stronger_than_a_guess_under_it(endpoint, docs):
    endpoint.script = Player(
        execute=f"Everyone may.\n\n{FIVE} {MARK} Visitors likely may too {{~@5 unused}}."
    )
    assert ask(CARRY, docs, options=DIRECT).headline.support == "inferred"


def test_a_headline_has_not_passed_while_its_claims_are_unreviewed(endpoint, docs):
    endpoint.script = Player(
        execute="Days are kept." + f"\n\n{FIVE} {MARK}" * 40,
        review=lambda request: None if "c1 Days are kept" in request.text else Raw(400, {}),
    )
    result = ask(CARRY, docs, options=DIRECT)
    assert (result.status, result.headline.review) == ("failed", "rules_only")
    assert {one.review for one in result.claims[1:]} == {"passed", "rules_only"}


def test_dropping_an_invented_number_mends_a_claim(endpoint, docs):
    endpoint.script = Player(execute=f"{FIVE} {MARK}{{99}}", revise=f"c1: {FIVE} {MARK}")
    assert [one.review for one in ask(CARRY, docs, options=DIRECT).claims] == ["passed"]
    assert [role(request) for request in endpoint.requests] == ["execute", "revise", "review"]


def test_a_claim_that_revision_gives_up_on_stays_failed_and_no_follow_up_builds_on_it(endpoint, docs):
    wrong = f"Up to 9 unused days are kept {MARK}."
    endpoint.script = Player(execute=wrong, revise=mending(wrong))
    result = ask("May I carry over 8 unused days?", docs, options=DIRECT)
    assert (result.status, result.claims[0].review) == ("done", "failed")

    endpoint.script = Player(execute=f"Of 8 days, 5 are kept {MARK}.")
    endpoint.requests.clear()
    assert ask("And how many unused days are kept?", thread=result.thread).claims[0].review == "passed"
    assert "9 unused" not in endpoint.requests[0].text


def test_the_plan_is_neither_emptied_nor_filled_with_repeats(endpoint, docs):
    changes = [[{"id": "t1", "status": "dropped"}], [{"content": "unused days"}]]
    endpoint.script = Player(
        todo("t1", "unused days"), execute=[call("write_todos", todos=one) for one in changes]
    )
    result = ask(CARRY, docs, options=YES)
    assert [reply.split()[0] for reply in tool_replies(endpoint.requests[3])] == ["Error:", "Nothing"]
    assert [one["status"] for one in result.todos] == ["completed"]


def test_a_listing_can_be_cited(endpoint, docs):
    endpoint.script = Player(execute=[call("list"), "There is a page on leave {@people/leave.md}."])
    [only] = ask("Zebra inventory?", docs, options=DIRECT).claims
    assert (only.support, only.review, only.calls[0].tool) == ("stated", "passed", "list")
