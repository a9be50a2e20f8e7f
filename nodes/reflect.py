"""Check the claims by the rules, and choose which go to judge or to revise. No model is called."""

from math import ceil

from ..answer.claims import basis_of, in_reading_order
from ..corpus.corpus import Corpus
from ..models.meter import REPLY_TOKENS
from ..report.labels import labels
from ..review import verdicts
from ..review.answer_rules import MISSING_CELL, check_language, check_support, headline_support, missing_cells
from ..review.leads import leads_for
from ..review.relocate import relocate
from ..review.rules import check_claim
from ..runtime import budget
from ..runtime.step import Step, Update
from ..state import HEADLINE, Batch, Claim, Evidence, Issue, Passage, State, Usage, Work, merge_claims

TOKENS_FOR_A_CLAIM = 1_500  # of a revision's prompt


def reflect(state: State, step: Step) -> Update:
    corpus = step.workspace.corpus(state["brief"])
    evidence, reviews = dict(state["evidence"]), step.workspace.analyst.reviews(step.options)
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
            claim = step.fail(claim, issues) if issues else claim.but(review="rules_only")
            if corpus and not basis and reviews:
                leads = {item.digest(): item for item in leads_for(claim, corpus, state)}
                evidence |= leads
                claim = claim.but(leads=[*claim.leads, *leads])
        checked.append(claim)
    update = {
        "claims": checked,
        "evidence": {name: evidence[name] for name in evidence.keys() - state["evidence"]},
    }
    if state["stops"] or not reviews:
        return update
    state = {**state, "claims": checked, "evidence": evidence}
    if batches := _to_judge(state):
        return update | {"to_judge": batches}
    may_revise = state["revisions"] < step.options.max_revisions
    if may_revise and any(claim.review == "failed" for claim in checked):
        return update | {"to_revise": _to_revise(state)}
    return update


def _broken_rules(
    claim: Claim, basis: list[Claim], evidence: dict[str, Evidence], state: State
) -> list[Issue]:
    brief = state["brief"]
    fixed = labels(brief.language)
    by_code = (fixed.nothing_found, fixed.nothing_close, fixed.missing_cell)
    if claim.support == "quoted" or claim.text in by_code:
        return []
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
    return step.fail(claim, [*claim.issues, *issues]) if issues else claim


def _empty_cells(claims: list[Claim], state: State) -> list[Claim]:
    """A failed claim stands in each empty cell, so that revision fills it or the reader sees the gap."""
    if any(todo["status"] not in ("completed", "dropped") for todo in state["todos"]):
        return []  # those cells may belong to todos that are still open
    blank = Claim(id="", text=labels(state["brief"].language).missing_cell, support="not_found")
    return [
        blank.but(id=f"cell-{len(claims) + number}", row=row, column=column, issues=[MISSING_CELL])
        for number, (row, column) in enumerate(missing_cells(claims, state["layout"]))
    ]


def _to_judge(state: State) -> list[Batch]:
    brief, evidence = state["brief"], state["evidence"]
    waiting = [claim for claim in in_reading_order(state) if claim.review == "rules_only"]
    waiting.sort(key=lambda claim: claim.id == HEADLINE)  # the headline is read after its claims
    by_id = {claim.id: claim for claim in waiting}
    cases = [verdicts.case_of(claim, state["claims"], evidence) for claim in waiting]
    groups = verdicts.batches(cases, brief.options, brief.question)
    needs = [verdicts.size(group, brief.options, brief.question) + REPLY_TOKENS for group in groups]
    batches = []
    for group, allowance in zip(
        groups, budget.shares(budget.left(brief.options, state["usage"]), needs, brief.options), strict=False
    ):
        claims = [by_id[case.id] for case in group]
        batch = Batch(
            brief=brief,
            claims=claims,
            basis=[one for claim in claims for one in basis_of(claim, state["claims"])],
            evidence={name: evidence[name] for claim in claims for name in [*claim.evidence, *claim.leads]},
            allowance=allowance,
            rounds=state["usage"].rounds,
        )
        batches.append(batch)
    return batches


def _to_revise(state: State) -> list[Work]:
    options, claims = state["brief"].options, state["claims"]
    failed = [claim for claim in claims if claim.review == "failed" and claim.id != HEADLINE]
    wanted = max(1, ceil(len(failed) / (options.context_tokens // TOKENS_FOR_A_CLAIM)))
    allowances = budget.shares(
        budget.left(options, state["usage"]), [budget.FIRST_CALL_TOKENS] * wanted, options
    )
    headline = [claim for claim in claims if claim.id == HEADLINE]
    works = []
    for number, allowance in enumerate(allowances):
        flagged = failed[number::wanted]
        basis = [one for claim in headline for one in basis_of(claim, claims) if one not in flagged]
        names = [name for claim in flagged for name in claim.evidence]
        names += [name for claim in flagged for name in claim.leads]
        work = Work(
            task="revise",
            brief=state["brief"],
            allowance=allowance,
            layout=state["layout"],
            flagged=flagged,
            findings=[*headline, *basis] if number == 0 else [],  # one conversation owns the headline
            revision=state["revisions"] + 1,
            shown=[state["evidence"][name] for name in dict.fromkeys(names)],
            usage=Usage(rounds=state["usage"].rounds),
        )
        for begun in state["parked"]:  # the same revision, stopped by a budget or a failure
            is_same = begun.flagged == flagged and begun.findings == work.findings
            if is_same and begun.revision == work.revision:
                work = begun.but(brief=work.brief, allowance=allowance, usage=work.usage)
        works.append(work)
    return works
