"""The whole graph, through every edge, with the real ChatOpenAI against a scripted endpoint."""

import threading

import pytest
from player import (
    OPENING,
    Player,
    claims_of,
    copied_claim,
    flagged,
    mending,
    role,
    todo,
    todos_of,
    tool_replies,
    verdicts,
)
from scripted import Message, call

from chapterverse import Options, ask, resume

YES = Options(approve=False)
CARRY = "How many unused days of leave may I carry over?"
TWO = [todo("t1", "unused days carried over"), todo("t2", "pay for a week on call")]


def roles(endpoint):
    return [role(request) for request in endpoint.requests]


def five_days(text="Up to 5 unused days may be carried over."):
    return f"{text} {{@5 unused days}}"


def test_a_clean_review_passes_claims_whose_citations_code_wrote(endpoint, docs):
    endpoint.script = Player(execute=five_days())
    result = ask(CARRY, docs, options=YES)
    assert (result.status, roles(endpoint)) == ("done", ["plan", "execute", "review"])
    [only] = result.claims
    [cited] = only.citations
    assert (only.support, only.review, cited.path) == ("stated", "passed", "people/leave.md")
    assert cited.quote == "\n".join((docs / cited.path).read_text().split("\n")[cited.start - 1 : cited.end])
    assert "5 unused days" in cited.quote and cited.highlights[0] in endpoint.requests[-1].text
    assert result.usage.tokens == sum(request.tokens for request in endpoint.requests)
    assert (result.usage.rounds, result.usage.by_node["reflect"].model_calls) == (3, 1)


@pytest.mark.parametrize(
    ("plan", "review", "expected"),
    [
        (False, False, ["execute"]),
        (True, False, ["plan", "execute"]),
        (False, True, ["execute", "review"]),
    ],
)
def test_strategies(endpoint, docs, plan, review, expected):
    result = ask(CARRY, docs, options=Options(plan=plan, review=review, approve=not plan))
    assert (result.status, roles(endpoint)) == ("done", expected)
    assert result.claims[0].review == ("passed" if review else "rules_only")


def test_twelve_todos_run_once_each_after_their_dependencies_and_side_by_side(endpoint, docs):
    topics = ["annual leave", "sick leave", "parental leave", "receipts", "rollback", "backups"]
    first = [todo(f"t{n}", topic) for n, topic in enumerate(topics, 1)]
    then = [todo(f"t{n}", topics[n % 6], f"t{n - 6}", *["t7"] * (n == 12)) for n in range(7, 13)]
    together = threading.Barrier(2, timeout=20)

    def meet(request):
        if todos_of(request).keys() & {"t1", "t6"}:
            together.wait()

    endpoint.script = Player(*first, *then, execute=meet)
    result = ask("Sum up the handbook.", docs, options=YES)
    contexts = [request for request in endpoint.requests if role(request) == "execute"]
    ran = [name for request in contexts for name in todos_of(request)]
    assert sorted(ran) == sorted(f"t{n}" for n in range(1, 13)) and len(contexts) == 5
    assert all(ran.index(need) < ran.index(one["id"]) for one in then for need in one["depends_on"])
    seventh = next(request for request in contexts if "t7" in todos_of(request))
    assert f"- {copied_claim(seventh, topics[1]).partition(' {')[0]}" in contexts[-1].text
    assert {one["status"] for one in result.todos} == {"completed"}
    written = {name: copied_claim(one, text) for one in contexts for name, text in todos_of(one).items()}
    in_order = [written[f"t{n}"].partition(" {")[0].replace("`", "") for n in range(1, 13)]
    assert [c.text for c in result.claims] == [OPENING, *in_order]
    assert roles(endpoint)[-2:] == ["compose", "review"]


def test_a_plan_with_a_cycle_and_unknown_dependencies_is_repaired(endpoint, docs):
    endpoint.script = Player(todo("a", "sick leave", "b", "a"), todo("b", "backups", "a", "nope"))
    result = ask("Two things.", docs, options=YES)
    assert [(one["depends_on"], one["status"]) for one in result.todos] == [
        ([], "completed"),
        (["t1"], "completed"),
    ]


def test_an_issue_is_revised_and_the_revision_is_reviewed(endpoint, docs):
    endpoint.script = Player(
        execute=five_days("All unused days may be carried over."),
        review=lambda request: verdicts(request, overclaim="All unused"),
        revise=mending(five_days()),
    )
    result = ask(CARRY, docs, options=YES)
    assert roles(endpoint) == ["plan", "execute", "review", "revise", "review"]
    assert [(c.text, c.review) for c in result.claims] == [
        ("Up to 5 unused days may be carried over.", "passed")
    ]
    assert [e.before for e in result.history if e.kind == "revision"] == [
        "All unused days may be carried over."
    ]


def test_a_revision_that_overclaims_in_its_headline_is_caught(endpoint, docs):
    endpoint.script = Player(
        *TWO,
        execute=f"{OPENING}\n\n{five_days('Up to 9 unused days are kept.')} Staff get €250 {{@€250}}.",
        review=lambda request: verdicts(request, overclaim="always"),
        revise=[f"c1: Leave is always kept.\nc2: {five_days()}"],
    )
    result = ask("Leave and on-call pay?", docs, options=YES)
    assert roles(endpoint)[2:] == ["review", "revise", "review", "revise", "review"]
    assert [*flagged(endpoint.requests[3])] == ["c2"]
    assert len(claims_of(endpoint.requests[4])) == 2, "what changed is reviewed again, with the headline"
    assert (result.headline.text, result.headline.review) == ("The documents say the following.", "passed")


def test_what_fails_after_the_last_round_is_shown_as_failed(endpoint, docs, cli):
    endpoint.script = Player(
        *TWO,
        review=lambda request: verdicts(request, contradicted="unused"),
        revise=[mending(five_days("Some unused days stay.")), mending(five_days("A few unused days stay."))],
    )
    ran = cli("ask", "Leave and on-call pay?", "--docs", docs, "--yes", "--json")
    assert (ran.status, ran.json["status"], roles(endpoint).count("revise")) == (1, "done", 2)
    assert [(c["review"], [i["kind"] for i in c["issues"]]) for c in ran.json["claims"]] == [
        ("failed", ["failed_basis"]),
        ("failed", ["contradicted"]),
        ("passed", []),
    ]


def test_approve_reject_feedback_and_edit(endpoint, docs):
    endpoint.script = Player(*TWO)
    paused = ask("Leave and pay?", docs)
    assert (paused.status, paused.pending[0].kind, roles(endpoint)) == ("paused", "plan", ["plan"])
    assert resume(paused.thread, True).status == "done"

    endpoint.requests.clear()
    rejected = resume(ask("Leave and pay?", docs).thread, False)
    assert (rejected.status, rejected.claims, roles(endpoint)) == ("rejected", [], ["plan"])

    thread = ask("Leave and pay?", docs).thread
    endpoint.script = Player(*TWO, todo("t3", "backups"))
    again = resume(thread, "No, also check backups")
    assert (again.status, len(again.todos)) == ("paused", 3)
    assert (
        "also check backups" in endpoint.requests[-1].text and TWO[0]["content"] in endpoint.requests[-1].text
    )

    edited = resume(thread, {"edit": "t3: backups\nrolling back a release (after t3, t1)"})
    ran = [todos_of(request) for request in endpoint.requests if role(request) == "execute"]
    assert ran == [{"t3": "backups"}, {"t4": "rolling back a release"}]
    assert edited.claims[-1].citations[0].path == "engineering/releases.md"


def test_the_plan_changes_while_it_runs_and_parallel_changes_merge(endpoint, docs):
    def change(request):
        own = todos_of(request)
        if tool_replies(request):
            return None
        if "t1" in own:
            changes = [{"id": "t6", "status": "dropped"}, {"content": "parental leave"}]
            return call("write_todos", todos=changes)
        if "t5" in own:
            changes = [
                {"id": "t7", "content": "restore rehearsal"},
                {"id": "x", "content": "hotels", "depends_on": ["x"]},
            ]
            return call("write_todos", todos=changes)
        return None

    first = [todo(f"t{n}", "sick leave") for n in range(1, 6)]
    endpoint.script = Player(*first, todo("t6", "meals", "t1"), todo("t7", "backups", "t5"), execute=change)
    result = ask("Many things.", docs, options=YES)
    assert {one["id"]: (one["content"], one["status"]) for one in result.todos[5:]} == {
        "t6": ("meals", "dropped"),
        "t7": ("restore rehearsal", "completed"),
        "t1.1": ("parental leave", "completed"),
        "t3.1": ("hotels", "completed"),
    }
    assert "Dropped t6" in result.markdown and "Added t1.1" in result.markdown


def test_a_draft_with_no_mark_is_sent_back(endpoint, docs):
    endpoint.script = Player(*TWO, execute=["Five days are kept, and a week pays well."])
    result = ask("Leave and pay?", docs, options=YES)
    assert "no sentence has a mark" in endpoint.requests[2].text
    assert [c.todo for c in result.claims[1:]] == ["t1", "t2"]


def test_a_table_gets_every_cell_and_a_headline_no_stronger_than_them(endpoint, docs):
    table = """Staff are paid; visitors probably are.

| | Staff | Visitors |
|---|---|---|
| On call | €250 a week {@€250} | Probably the same {~@€250} |
| Extra leave | A day {@€250} | Not covered {?} |"""
    endpoint.script = Player(todo("t1", "on-call compensation"), execute=table)
    result = ask("Compare staff and visitors on call, as a table.", docs, options=YES)
    assert {(c.row, c.column): c.support for c in result.claims[1:]} == {
        ("On call", "Staff"): "stated",
        ("Extra leave", "Staff"): "stated",
        ("On call", "Visitors"): "inferred",
        ("Extra leave", "Visitors"): "not_found",
    }
    assert (result.headline.support, {c.review for c in result.claims}) == ("inferred", {"passed"})
    assert (result.layout.rows, result.layout.columns) == (["On call", "Extra leave"], ["Staff", "Visitors"])


def test_a_model_cannot_write_a_citation(endpoint, docs):
    endpoint.script = Player(execute="Days carry over (nope.md:999) [e1] {99}.")
    [only] = ask(CARRY, docs, options=Options(plan=False, review=False)).claims
    assert (only.text, only.citations, only.review) == ("Days carry over.", [], "failed")
    assert [issue.kind for issue in only.issues] == ["unknown_evidence", "no_evidence"]


def test_with_no_evidence_code_decides_that_the_documents_do_not_say(endpoint, docs):
    endpoint.script = Player(execute="Zebras weigh 300 kg {1}.")
    [only] = ask("Zebra weight?", docs, options=Options(plan=False, review=False)).claims
    assert (only.text, only.support) == ("The documents do not say.", "not_found")
    assert [search.query for search in only.searches] == ["Zebra weight?"]


def test_the_reviewer_of_a_not_found_claim_gets_passages_that_it_did_not_cite(endpoint, docs):
    endpoint.script = Player(
        todo("t1", "rollback"),
        execute="Nothing says whether unused days carry over {?}.",
        review=lambda request: verdicts(request, missed="Nothing says"),
        revise=mending(five_days()),
    )
    result = ask(CARRY, docs, options=YES)
    assert "5 unused days" not in endpoint.requests[1].text and "5 unused days" in endpoint.requests[2].text
    assert (result.claims[0].support, result.claims[0].review) == ("stated", "passed")


def test_sources_that_disagree_are_both_cited(endpoint, docs):
    endpoint.script = Player(execute="One page says 30 days, another 60 days {!@30 days|60 days}.")
    [only] = ask("When must I submit receipts?", docs, options=YES).claims
    assert (only.support, only.review, len(only.citations)) == ("conflicting", "passed", 2)


def test_the_answer_is_in_the_questions_language_or_the_one_asked_for(endpoint, docs):
    french = mending(five_days("Vous pouvez reporter jusqu'à 5 jours sur l'année suivante."))
    endpoint.script = Player(todo("t1", "jours reportés", queries=["unused days"]), revise=french)
    result = ask("Combien de jours de congé est-ce que je peux reporter ?", docs, options=YES)
    assert "Write in French" in endpoint.requests[1].text and "not in French" in endpoint.requests[2].text
    assert result.language == "fr" and result.claims[0].review == "passed"

    endpoint.script = Player(execute=five_days("最多可以结转 5 天。"))
    result = ask(CARRY, docs, options=Options(approve=False, language="zh"))
    assert (result.language, result.claims[0].review) == ("zh", "passed") and "checked" not in result.markdown


def test_a_follow_up_builds_on_the_answer_and_starts_with_fresh_todos(endpoint, docs):
    endpoint.script = Player(*TWO)
    first = ask("Leave and pay?", docs, options=YES)
    endpoint.script = Player(todo("t1", "when carried days expire"))
    second = ask("And when do they expire?", thread=first.thread)
    assert first.claims[1].text in endpoint.requests[3].text
    assert (second.thread, len(second.todos), second.usage.model_calls) == (first.thread, 1, 3)


def test_no_tool_reads_outside_the_folder(endpoint, docs, tmp_path):
    (tmp_path / "secret.md").write_text("The code is swordfish.")
    (docs / ".env").write_text("KEY=swordfish")
    (docs / "link.md").symlink_to(tmp_path / "secret.md")
    reads = [
        ("read", {"source": path})
        for path in ("../secret.md", str(tmp_path / "secret.md"), "link.md", ".env")
    ]
    others = [
        ("grep", {"pattern": "sword", "path": ".."}),
        ("list", {"path": ".."}),
        ("grep", {"pattern": "sword"}),
    ]
    endpoint.script = Player(execute=[Message(calls=(*reads, *others))])
    ask(CARRY, docs, options=YES)
    replies = tool_replies(endpoint.requests[2])
    assert [reply.startswith("Error") for reply in replies] == [True] * 6 + [False]
    assert not any("swordfish" in request.text for request in endpoint.requests)


def test_search_grep_read_and_list_show_more_evidence(endpoint, docs):
    calls = (
        ("search", {"query": "rollback"}),
        ("grep", {"pattern": r"\d+ weeks"}),
        ("read", {"source": "engineering/backups.txt"}),
        ("read", {"source": "1"}),
        ("list", {"path": "people"}),
    )
    endpoint.script = Player(todo("t1", "x", queries=["dome cooling alarm"]), execute=[Message(calls=calls)])
    ask("Anything?", docs, options=YES)
    expected = ["domectl", "20 weeks", "90 days", "€250", "people/remote-work.md"]
    assert [
        words in reply for words, reply in zip(expected, tool_replies(endpoint.requests[2]), strict=True)
    ] == [True] * 5
