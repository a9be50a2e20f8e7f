"""The model's review of one batch of claims. Each batch is its own step, so a crash loses only that one."""

from ..analyst.prompt_parts import place
from ..models.meter import REPLY_TOKENS, ModelStop
from ..review import verdicts
from ..runtime import budget
from ..runtime.step import Step, Update
from ..state import HEADLINE, Batch, Claim, Evidence, State
from .finish import in_reading_order
from .reflect import basis_of, flagged


def batches_to_judge(state: State) -> list[Batch]:
    brief, evidence = state["brief"], state["evidence"]
    waiting = [claim for claim in in_reading_order(state) if claim.review == "rules_only"]
    waiting.sort(key=lambda claim: claim.id == HEADLINE)  # the headline is read after its claims
    by_id = {claim.id: claim for claim in waiting}
    cases = [_case(claim, state["claims"], evidence) for claim in waiting]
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


def judge(batch: Batch, step: Step) -> Update:
    claims = {claim.id: claim for claim in batch["claims"]}
    cases = [_case(claim, batch["basis"], batch["evidence"]) for claim in batch["claims"]]
    judged = []
    try:
        for name, issues in step.workspace.analyst.judge(batch["brief"], cases, step):
            judged.append(
                flagged(claims[name], issues, step) if issues else claims[name].but(review="passed")
            )
    except ModelStop as stopped:  # the verdicts so far are kept
        return {"claims": judged, "stops": [stopped.stop]}
    return {"claims": judged}


def _case(claim: Claim, claims: list[Claim], evidence: dict[str, Evidence]) -> verdicts.Case:
    return verdicts.Case(
        id=claim.id,
        text=claim.text,
        support=claim.support,
        evidence=[evidence[name] for name in claim.evidence],
        leads=[evidence[name] for name in claim.leads],
        place=place(claim),
        basis=[
            verdicts.Case(one.id, one.text, one.support, [], place=place(one))
            for one in basis_of(claim, claims)
        ],
    )
