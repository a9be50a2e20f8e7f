"""The last step of revise: hand the mended claims in. They go back to review, with what rests on them."""

from ..runtime.step import Step, Update
from ..state import Claim, Usage, Work

LOST_EVIDENCE = ("unknown_evidence", "changed", "gone")  # mended by no longer citing it


def hand_in(work: Work, step: Step) -> Update:
    if work.stop:
        return {"stops": [work.stop], "parked": [work.but(usage=Usage(), events=[])]}
    before = {claim.id: claim for claim in [*work.flagged, *work.findings]}
    changed = {claim.id: claim for claim in work.report or [] if _is_mended(claim, before.get(claim.id))}
    for claim in changed.values():
        step.log(
            "revision", claim.text, claim=claim.id, before=before[claim.id].text if claim.id in before else ""
        )
    return {"claims": list(changed.values()), "evidence": work.evidence, "revisions": work.revision}


def _is_mended(new: Claim, old: Claim | None) -> bool:
    """A claim that comes back as it was stays failed: if judged again, it might pass by chance."""
    if old is None or any(issue.kind in LOST_EVIDENCE for issue in old.issues):
        return True
    return (new.text, new.support, set(new.evidence)) != (old.text, old.support, set(old.evidence))
