"""Slips that an ordinary model makes must neither pass a wrong answer nor fail a right one."""

from player import Player, claim, claims_of, exhibit_with, role, todo, tool_replies, verdicts
from scripted import Raw, call

from chapterverse import Options, ask

YES = Options(approve=False)
DIRECT = Options(plan=False)
CARRY = "How many unused days of leave may I carry over?"
FIVE = "Up to 5 unused days may be carried over."


def five(request, owner="t1", *also, **more):
    return claim(owner, more.pop("text", FIVE), exhibit_with(request, "5 unused days"), *also, **more)


def test_a_headline_is_judged_again_whichever_context_changed_its_claims(endpoint, docs):
    def revise(request):
        flagged = claims_of(request)
        owns_headline = "Headline:" in request.text
        return {"claims": [] if owns_headline else [five(request, name) for name in flagged]}

    wrong = ["Some days stay.", "Several days stay.", "Many days stay."]
    endpoint.script = Player(
        execute=lambda request: {"claims": [five(request, text=text) for text in wrong], "headline": "Kept."},
        review=lambda request: verdicts(request, overclaim="days stay."),
        revise=revise,
    )
    ask(CARRY, docs, options=Options(plan=False, context_tokens=3_000, max_revisions=1))
    assert [role(request) for request in endpoint.requests].count("revise") == 2
    assert "Kept." in endpoint.requests[-1].text and FIVE in endpoint.requests[-1].text


def test_counting_claims_from_zero_does_not_strengthen_a_headline(endpoint, docs):
    def report(request):
        claims = [five(request), five(request, text="Visitors likely may too.", support="inferred")]
        return {"claims": claims, "headline": "Everyone may.", "rests_on": [0, 1]}

    endpoint.script = Player(execute=report)
    assert ask(CARRY, docs, options=DIRECT).headline.support == "inferred"


def test_a_headline_has_not_passed_while_its_claims_are_unreviewed(endpoint, docs):
    endpoint.script = Player(
        execute=lambda request: {"claims": [five(request)] * 20, "headline": "Days are kept."},
        review=lambda request: None if "(headline" in request.text else Raw(400, {}),
    )
    result = ask(CARRY, docs, options=DIRECT)
    assert (result.status, {one.review for one in result.claims}) == ("failed", {"rules_only"})


def test_an_empty_cell_is_searched_for_and_labels_may_be_respelled(endpoint, docs):
    plan = {"todos": [todo("t1", "unused days")], "rows": ["Carry over", "Rollback"], "columns": ["Rule"]}
    endpoint.script = Player(
        plan=plan, execute=lambda request: {"claims": [five(request, row="carry-over", column="Rule")]}
    )
    result = ask("A table of rules.", docs, options=YES)
    revision = next(request for request in endpoint.requests if role(request) == "revise")
    assert "domectl rollback" in revision.text
    assert [one.row for one in result.claims] == ["Carry over", "Rollback"]


def test_dropping_an_invented_id_mends_a_claim(endpoint, docs):
    endpoint.script = Player(
        execute=lambda request: {"claims": [five(request, "t1", "e99")]},
        revise=lambda request: {"claims": [five(request, "c1")]},
    )
    assert [one.review for one in ask(CARRY, docs, options=DIRECT).claims] == ["passed"]


def test_a_claim_that_revision_gives_up_on_stays_failed_and_no_follow_up_builds_on_it(endpoint, docs):
    endpoint.script = Player(
        execute=lambda request: {"claims": [five(request, text="Up to 9 unused days are kept.")]},
        revise={"claims": []},
    )
    result = ask("May I carry over 8 unused days?", docs, options=DIRECT)
    assert (result.status, result.claims[0].review) == ("done", "failed")

    endpoint.script = Player(
        execute=lambda request: {"claims": [five(request, text="Of 8 days, 5 are kept.")]}
    )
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
    def report(request):
        return {
            "claims": [claim("t1", "There is a page on leave.", exhibit_with(request, "people/leave.md"))]
        }

    endpoint.script = Player(execute=[call("list"), report])
    [only] = ask("Zebra inventory?", docs, options=DIRECT).claims
    assert (only.support, only.review, only.calls[0].tool) == ("stated", "passed", "list")
