"""The model's review of one batch of claims. Each batch is its own step, so a crash loses only that one."""

from ..models.meter import ModelStop
from ..review import verdicts
from ..runtime.step import Step, Update
from ..state import Batch


def judge(batch: Batch, step: Step) -> Update:
    claims = {claim.id: claim for claim in batch["claims"]}
    cases = [verdicts.case_of(claim, batch["basis"], batch["evidence"]) for claim in batch["claims"]]
    judged = []
    try:
        for name, issues in step.workspace.analyst.judge(batch["brief"], cases, step):
            judged.append(step.fail(claims[name], issues) if issues else claims[name].but(review="passed"))
    except ModelStop as stopped:  # the verdicts so far are kept
        return {"claims": judged, "stops": [stopped.stop]}
    return {"claims": judged}
