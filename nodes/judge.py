"""The model's review of one batch of claims. Each batch is its own step, so a crash loses only that one."""

from ..answer.claims import GAP, is_gap
from ..models.meter import ModelStop
from ..report.labels import labels
from ..review import verdicts
from ..review.cases import case_of
from ..runtime.step import Step, Update
from ..state import Batch, Claim, Evidence, Issue, Spot
from ..tools.documents import search

HITS_FOR_A_GAP = 3
NOT_AS_A_WHOLE = "The answer is too long for --context-tokens, so no model judged whether it is complete."


def judge(batch: Batch, step: Step) -> Update:
    claims = {claim.id: claim for claim in batch["claims"]}
    cases = [case_of(claim, batch["basis"], batch["evidence"]) for claim in batch["claims"]]
    judged, gaps = [], None
    try:
        for name, issues in step.workspace.analyst.judge(cases, verdicts.setting_of(batch), step):
            if name == verdicts.WHOLE:
                gaps = issues
            else:
                claim = claims[name]
                seen = claim.but(leads=[*claim.leads, *batch.get("leads", [])])  # revision needs them too
                judged.append(step.fail(seen, issues) if issues else _passed(claim))
    except ModelStop as stopped:  # the verdicts so far are kept
        return {"claims": judged, "stops": [stopped.stop]}
    answer = batch.get("answer", [])
    if answer and gaps is None:
        step.log("notice", NOT_AS_A_WHOLE)
    evidence: dict[str, Evidence] = {}
    for gap in [] if any(map(is_gap, answer)) else gaps or []:  # one that stands is not named twice
        leads = {item.digest(): item for item in _search_for(gap, batch, step)}
        evidence |= leads
        name = f"gap-{batch['rounds']}-{len(judged)}"
        spot = Spot(block=name, order=[len(answer) + batch["rounds"], len(judged)])
        text = labels(batch["brief"].language).missing_cell
        unanswered = Claim(id=name, text=text, support="not_found", spot=spot, leads=list(leads))
        judged.append(step.fail(unanswered, [Issue(kind=GAP, reason=gap.reason)]))
    return {"claims": judged, "evidence": evidence}


def _passed(claim: Claim) -> Claim:
    """One that the reviewer had to clear says what its source does not, so the reader is told of that."""
    support = "inferred" if claim.issues and claim.support == "stated" else claim.support
    return claim.but(review="passed", issues=[], support=support)


def _search_for(gap: Issue, batch: Batch, step: Step) -> list[Evidence]:
    corpus = step.workspace.corpus(batch["brief"])
    if corpus is None:
        return []
    query = (isinstance(gap, verdicts.Gap) and gap.search) or gap.reason
    step.log("search", query)
    step.meter.add(tool_calls=1)
    passages, absent = search(corpus, query, HITS_FOR_A_GAP)
    return [*passages, *absent, *(batch["evidence"][name] for name in batch.get("leads", []))]
