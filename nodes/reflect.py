"""Check the answer by the free rules, and prepare what the model's review needs. No model is called."""

from itertools import chain, zip_longest

from ..analyst.first_message import queries_of
from ..corpus.corpus import Corpus
from ..report.labels import labels
from ..review.answer_rules import MISSING_CELL, check_language, check_support, headline_support, missing_cells
from ..review.relocate import relocate
from ..review.rules import check_claim
from ..runtime.step import Step, Update
from ..state import HEADLINE, Claim, Evidence, Issue, Passage, State, merge_claims
from ..tools.documents import absence

# How many passages the reviewer gets beyond the cited: the best uncited ones, and the best that nobody saw.
LEADS = {"inferred": (0, 1), "not_found": (2, 2)}
LEAD_DEPTH = 6


def reflect(state: State, step: Step) -> Update:
    corpus = step.workspace.corpus(state["brief"])
    evidence = dict(state["evidence"])
    claims = [_as_the_files_are_now(claim, evidence, corpus, step) for claim in state["claims"]]
    claims = merge_claims(claims, _empty_cells(claims, state))
    checked = []
    for claim in claims:
        basis = basis_of(claim, claims)
        if claim.id == HEADLINE:
            claim = claim.but(support=headline_support(basis))
            if any(one.review is None for one in basis):  # a claim under it changed, so it is judged again
                claim = claim.but(review=None, issues=[])
        if claim.review is None:
            issues = [*claim.issues, *_broken_rules(claim, basis, evidence, state)]
            claim = flagged(claim, issues, step) if issues else claim.but(review="rules_only")
            if corpus and not basis and state["model"] and step.options.review:
                leads = {item.digest(): item for item in _leads(claim, corpus, state)}
                evidence |= leads
                claim = claim.but(leads=[*claim.leads, *leads])
        checked.append(claim)
    return {
        "claims": checked,
        "evidence": {name: evidence[name] for name in evidence.keys() - state["evidence"]},
    }


def basis_of(claim: Claim, claims: list[Claim]) -> list[Claim]:
    """The claims that a headline rests on, with any that revision split off from them."""
    return [other for other in claims if other.id.partition("+")[0] in claim.rests_on]


def flagged(claim: Claim, issues: list[Issue], step: Step) -> Claim:
    for issue in issues:
        step.log("issue", issue.reason, claim=claim.id, before=claim.text)
    return claim.but(review="failed", issues=issues)


def _broken_rules(
    claim: Claim, basis: list[Claim], evidence: dict[str, Evidence], state: State
) -> list[Issue]:
    brief = state["brief"]
    fixed = labels(brief.language or "en")
    if not state["model"] or claim.text in (fixed.nothing_found, fixed.missing_cell):
        return []  # code wrote it
    cited = [evidence[name] for one in [claim, *basis] for name in one.evidence]
    known = " ".join([*(asked for asked, _ in brief.earlier), brief.question, *(one.text for one in basis)])
    unsupported = [] if basis else check_support(claim.support, cited)
    return [
        *(unsupported or check_claim(claim.text, claim.support, cited, known)),
        *check_language(claim.text, brief.language),
    ]


def _as_the_files_are_now(
    claim: Claim, evidence: dict[str, Evidence], corpus: Corpus | None, step: Step
) -> Claim:
    """Documents can be edited while a thread waits. A citation follows its text, or its claim fails."""
    cited, issues, leads = [], [], list(claim.leads)
    for name in claim.evidence:
        item = evidence[name]
        if corpus is None or not isinstance(item, Passage):
            cited.append(name)
            continue
        now = relocate(item, corpus.folder)
        if now.state == "unchanged":
            cited.append(name)
            continue
        if now.passage:
            evidence[now.passage.digest()] = now.passage
            (cited if now.state == "moved" else leads).append(now.passage.digest())
        if now.state != "moved":
            issues.append(
                Issue(kind=now.state, reason=f"The text that it cited in {item.path} is {now.state}.")
            )
    claim = claim.but(evidence=cited, leads=leads)
    return flagged(claim, [*claim.issues, *issues], step) if issues else claim


def _empty_cells(claims: list[Claim], state: State) -> list[Claim]:
    """A failed claim stands in each empty cell, so that revision fills it or the reader sees the gap."""
    if not state["model"] or any(todo["status"] not in ("completed", "dropped") for todo in state["todos"]):
        return []  # those cells may belong to todos that are still open
    blank = Claim(id="", text=labels(state["brief"].language or "en").missing_cell, support="not_found")
    return [
        blank.but(id=f"cell-{len(claims) + number}", row=row, column=column, issues=[MISSING_CELL])
        for number, (row, column) in enumerate(missing_cells(claims, state["layout"]))
    ]


def _leads(claim: Claim, corpus: Corpus, state: State) -> list[Evidence]:
    """A reviewer who sees only what was cited cannot notice a wrong "the documents do not say"."""
    if claim.support not in LEADS:
        return []
    (most_uncited, most_unseen), evidence = LEADS[claim.support], state["evidence"]
    cited = [evidence.get(name) for name in claim.evidence]
    about = corpus.search(f"{claim.row} {claim.column} {claim.text}", LEAD_DEPTH)
    uncited = [hit.passage for hit in about.hits if hit.passage not in cited]
    todos = [todo for todo in state["todos"] if todo["id"] == claim.todo]
    found = {
        query: corpus.search(query, LEAD_DEPTH)
        for todo in todos
        for query in queries_of(todo, state["brief"])
    }
    by_rank = chain(*zip_longest(*(result.hits for result in found.values())))
    unseen = [hit.passage for hit in by_rank if hit and hit.close and hit.passage.digest() not in evidence]
    absences = [item for query, result in found.items() for item in absence(query, result)]
    return [*uncited[:most_uncited], *list(dict.fromkeys(unseen))[:most_unseen], *absences]
