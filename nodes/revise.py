"""Mend the flagged claims. What changes goes back to review, and the headline with it."""

from math import ceil

from ..runtime import budget
from ..runtime.step import Step, Update
from ..state import HEADLINE, Claim, State, Usage, Work
from .dispatch import FIRST_CALL_TOKENS
from .execute import evidence_of
from .reflect import basis_of

CONTEXT_FOR_A_CLAIM = 1_500  # tokens
LOST_EVIDENCE = ("unknown_evidence", "changed", "gone")  # mended by no longer citing it


def works_to_revise(state: State) -> list[Work]:
    options, claims = state["brief"].options, state["claims"]
    failed = [claim for claim in claims if claim.review == "failed" and claim.id != HEADLINE]
    wanted = max(1, ceil(len(failed) / (options.context_tokens // CONTEXT_FOR_A_CLAIM)))
    allowances = budget.shares(budget.left(options, state["usage"]), [FIRST_CALL_TOKENS] * wanted, options)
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
            findings=[*headline, *basis] if number == 0 else [],  # one context owns the headline
            revision=state["revisions"] + 1,
            shown=[state["evidence"][name] for name in dict.fromkeys(names)],
            usage=Usage(rounds=state["usage"].rounds),
        )
        for begun in state["parked"]:  # the same revision, stopped by a budget or a failure
            if (begun.flagged, begun.findings, begun.revision) == (
                work.flagged,
                work.findings,
                work.revision,
            ):
                work = begun.but(brief=work.brief, allowance=allowance, usage=work.usage)
        works.append(work)
    return works


def hand_in(work: Work, step: Step) -> Update:
    if work.stop:
        return {"stops": [work.stop], "parked": [work.but(usage=Usage(), events=[])]}
    before = {claim.id: claim for claim in [*work.flagged, *work.findings]}
    changed = {claim.id: claim for claim in work.report or [] if _is_mended(claim, before.get(claim.id))}
    for claim in changed.values():
        step.log(
            "revision", claim.text, claim=claim.id, before=before[claim.id].text if claim.id in before else ""
        )
    return {"claims": list(changed.values()), "evidence": evidence_of(work), "revisions": work.revision}


def _is_mended(new: Claim, old: Claim | None) -> bool:
    """A claim that comes back as it was stays failed: asking the reviewer again is only a second draw."""
    if old is None or any(issue.kind in LOST_EVIDENCE for issue in old.issues):
        return True
    return (new.text, new.support, set(new.evidence)) != (old.text, old.support, set(old.evidence))
