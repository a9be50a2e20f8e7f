"""Check the claims by the rules, and choose which go to judge or to revise. No model is called."""

from math import ceil

from langgraph.types import Overwrite

from ..answer.claims import basis_of, in_reading_order, is_advice, is_title, under_titles
from ..corpus.corpus import Corpus
from ..models.exhibits import Exhibits
from ..models.meter import REPLY_TOKENS, text_tokens
from ..review import verdicts
from ..review.answer_rules import broken_rules, derived_support, may_be_cleared
from ..review.cases import case_of, question_lines
from ..review.leads import leads_for, leads_for_answer
from ..review.relocate import relocate
from ..runtime import budget
from ..runtime.step import Step, Update
from ..state import Allowance, Batch, Claim, Evidence, Issue, Passage, State, Usage, Work

TOKENS_FOR_A_CLAIM = 1_500  # of a revision's prompt
REMOVED = Issue(kind="no_evidence", reason="Revision found nothing that it could stand by.")


def reflect(state: State, step: Step) -> Update:
    corpus = step.workspace.corpus(state["brief"])
    evidence, reviews = dict(state["evidence"]), step.workspace.analyst.reviews(step.options)
    claims = under_titles(_without_removed(in_reading_order(state)))
    claims = [_as_the_files_are_now(claim, evidence, corpus, step) for claim in claims]
    checked, appealed = [], set()
    for claim in claims:
        if claim.rests_on:
            basis = basis_of(claim, claims)
            claim = claim.but(support="inferred" if is_advice(claim) else derived_support(basis))
            if any(one.review is None for one in basis):  # a claim under it changed, so it is judged again
                claim = claim.but(review=None, issues=[])
        if claim.review is None:
            issues = [*claim.issues, *broken_rules(claim, claims, evidence, state["brief"])]
            if not issues:
                claim = claim.but(review="rules_only")
            elif reviews and step.options.review_sources and may_be_cleared(claim, issues):
                claim = claim.but(review="failed", issues=issues)  # so it stays failed if no verdict comes
                appealed.add(claim.id)
            else:
                claim = step.fail(claim, issues)
            # A todo's guesses are mostly about one thing, so one search serves them all.
            is_served = claim.support == "inferred" and any(
                one.leads and (one.todo, one.support, one.review) == (claim.todo, "inferred", "rules_only")
                for one in checked
            )
            if corpus and not claim.rests_on and reviews and not is_served:
                leads = {item.digest(): item for item in leads_for(claim, corpus, state)}
                evidence |= leads
                claim = claim.but(leads=[*claim.leads, *leads])
        checked.append(claim)
    known = state["evidence"]
    state = {**state, "claims": checked, "evidence": evidence}
    update: Update = {"claims": Overwrite(checked)}
    if reviews and not state["stops"]:
        if waiting := {one.id: one for one in checked if one.review == "rules_only" or one.id in appealed}:
            leads = {item.digest(): item for item in leads_for_answer(checked, state)}
            evidence |= leads
            update["to_judge"] = _to_judge(state, waiting, list(leads))
        elif state["revisions"] < step.options.max_revisions and any(c.review == "failed" for c in checked):
            update["to_revise"] = _to_revise(state)
    return update | {"evidence": {name: item for name, item in evidence.items() if name not in known}}


def _without_removed(claims: list[Claim]) -> list[Claim]:
    """Revision removes a claim by leaving it empty. Another is then judged again, and with it the whole."""
    kept = [claim for claim in claims if claim.text]
    kept = [
        one for one in kept if not (is_title(one) and one.spot and not one.spot.cell) or basis_of(one, kept)
    ]
    if not kept:  # something must stand for the answer, so the removal is refused
        return [claim.but(text="…", review="failed", issues=[REMOVED]) for claim in claims[:1]]
    removed = {claim.id for claim in claims if not claim.text}
    passed = [claim for claim in kept if claim.review == "passed"]
    again = [claim for claim in passed if removed.intersection(claim.rests_on)] or passed[: len(removed)][:1]
    return [claim.but(review=None, leads=[]) if claim in again else claim for claim in kept]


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
            found = (
                now.passage.but(highlights=item.highlights, name=item.name)
                if now.state == "moved"
                else now.passage
            )
            found = found if found.path == item.path else found.but(name="")
            evidence[found.digest()] = found
            (cited if now.state == "moved" else leads).append(found.digest())
        if now.state != "moved":
            issues.append(
                Issue(kind=now.state, reason=f"The text that it cited in {item.path} is {now.state}.")
            )
    claim = claim.but(evidence=cited, leads=leads)
    return step.fail(claim, [*claim.issues, *issues]) if issues else claim


def _to_judge(state: State, waiting: dict[str, Claim], leads: list[str]) -> list[Batch]:
    """Every batch sees the uncited evidence. The last one also judges the answer as a whole."""
    brief, evidence, claims = state["brief"], state["evidence"], state["claims"]
    uncited = [evidence[name] for name in leads]
    while leads and text_tokens(Exhibits(uncited).text()) > brief.options.context_tokens // 8:
        leads, uncited = leads[:-1], uncited[:-1]
    setting = verdicts.Setting(
        brief.options, "\n".join(question_lines(brief)), leads=uncited, language=brief.language
    )
    groups = verdicts.batches([case_of(claim, claims, evidence) for claim in waiting.values()], setting)
    is_finished = all(todo["status"] in ("completed", "dropped") for todo in state["todos"])
    batches = []
    for group in groups:
        own = [waiting[case.id] for case in group]
        names = [*(name for claim in own for name in [*claim.evidence, *claim.leads]), *leads]
        batch = Batch(
            brief=brief,
            claims=own,
            basis=list({one.id: one for claim in own for one in basis_of(claim, claims)}.values()),
            answer=claims if is_finished and group is groups[-1] else [],
            leads=leads,
            evidence={name: evidence[name] for name in names},
            allowance=Allowance(tokens=0, calls=0),
            rounds=state["usage"].rounds,
        )
        batches.append(batch)
    needs = [
        verdicts.size(group, verdicts.setting_of(one)) + REPLY_TOKENS
        for group, one in zip(groups, batches, strict=True)
    ]
    shares = budget.shares(budget.left(brief.options, state["usage"]), needs, brief.options)
    for batch, share in zip(batches, shares, strict=False):
        batch["allowance"] = share
    return batches[: len(shares)]


def _to_revise(state: State) -> list[Work]:
    options = state["brief"].options
    claims = state["claims"]
    failed = [claim for claim in claims if claim.review == "failed"]
    wanted = max(1, ceil(len(failed) / (options.context_tokens // TOKENS_FOR_A_CLAIM)))
    allowances = budget.shares(
        budget.left(options, state["usage"]), [budget.FIRST_CALL_TOKENS] * wanted, options
    )
    rest = [claim for claim in claims if claim.review != "failed"]
    if text_tokens("".join(claim.text for claim in rest)) > options.context_tokens // 4:
        rest = []
    works = []
    for number, allowance in enumerate(allowances):
        flagged = failed[number::wanted]
        others = [] if number else rest  # only one conversation may change the rest of the answer
        names = [name for claim in flagged for name in claim.evidence]
        names += [name for claim in flagged for name in claim.leads]
        if not all(claim.evidence for claim in flagged):  # A gap or a summary is mended from the rest.
            names += [name for claim in others for name in claim.evidence]
        names += _origins(flagged, state["evidence"])
        work = Work(
            task="revise",
            brief=state["brief"],
            allowance=allowance,
            layout=state["layout"],
            flagged=flagged,
            findings=others,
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


def _origins(claims: list[Claim], evidence: dict[str, Evidence]) -> list[str]:
    """The passages that their citations were cut from. The line that they should cite is often there."""
    cited = [
        item for claim in claims for name in claim.evidence if isinstance(item := evidence[name], Passage)
    ]
    return [
        name
        for name, one in evidence.items()
        if isinstance(one, Passage) and not one.highlights
        if any(one.path == item.path and one.start <= item.start <= one.end for item in cited)
    ]
