"""An evaluation's figures: each run's, and each strategy's with their spread."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from ..answer.result import FORMAT
from ..settings import Prices
from ..state import HEADLINE, Record, Status
from .runs import Answer, Job
from .scoring import Share, score

COSTS = ("model_calls", "rounds", "tool_calls", "tokens", "cached_tokens", "seconds")
Ratio = tuple[float, int]


class Revision(Record):
    before: str  # empty for a claim that revision added
    after: str


class Run(Record):
    question: str
    strategy: str
    repeat: int
    status: Status
    stopped: str | None
    counts: dict[str, int | float]
    scores: dict[str, Share]  # none for a failed run
    revisions: list[Revision]
    markdown: str


class Spread(Record):
    """A measure's mean and range over the repeats. Each repeat is one pass through the questions."""

    mean: float
    min: float
    max: float


class Strategy(Record):
    name: str
    runs: int
    partial: int
    failed: int
    measures: dict[str, Spread]  # only those that apply


class Evaluation(Record):
    format: int = FORMAT
    model: str | None
    docs: str
    questions: int
    repeats: int
    strategies: list[Strategy]
    runs: list[Run]


def summarise(
    jobs: Sequence[Job], answers: Mapping[str, Answer], model: str | None, docs: str, prices: Prices | None
) -> Evaluation:
    runs = [_run(job, answers[job.key], model is None, prices) for job in jobs]
    names = dict.fromkeys(run.strategy for run in runs)
    return Evaluation(
        model=model,
        docs=docs,
        questions=len({run.question for run in runs}),
        repeats=max(run.repeat for run in runs),
        strategies=[_strategy(name, [run for run in runs if run.strategy == name]) for name in names],
        runs=runs,
    )


def _run(job: Job, answer: Answer, quoting: bool, prices: Prices | None) -> Run:
    events = answer.review or []
    counts = {name: getattr(answer.usage, name) for name in COSTS}
    if prices:
        counts["money"] = prices.of(answer.usage)
    if answer.review is not None:
        counts["claims_flagged"] = len({event.claim for event in events if event.kind == "issue"})
        counts["claims_revised"] = len({event.claim for event in events if event.kind == "revision"})
    # A headline also fails with any claim that it rests on, which would count that fault twice.
    counts["claims_failed"] = sum(
        claim.review == "failed"
        and (claim.id != HEADLINE or any(issue.kind != "failed_basis" for issue in claim.issues))
        for claim in answer.claims
    )
    prose = answer.markdown if answer.review is None else None
    return Run(
        question=job.question.id,
        strategy=job.strategy,
        repeat=job.repeat,
        status=answer.status,
        stopped=answer.stopped,
        counts=counts,
        scores={} if answer.status == "failed" else score(job.question, answer.claims, quoting, prose),
        revisions=[Revision(before=one.before, after=one.text) for one in events if one.kind == "revision"],
        markdown=answer.markdown,
    )


def _strategy(name: str, runs: list[Run]) -> Strategy:
    ratios: dict[str, dict[int, list[Ratio]]] = {}  # by measure, then by repeat
    for run in (run for run in runs if run.status != "failed"):
        counts = [(measure, (count, 1)) for measure, count in run.counts.items()]
        scores = [(measure, (share.hits, share.of)) for measure, share in run.scores.items()]
        for measure, ratio in [*counts, *scores]:
            ratios.setdefault(measure, {}).setdefault(run.repeat, []).append(ratio)
    return Strategy(
        name=name,
        runs=len(runs),
        partial=sum(run.status == "partial" for run in runs),
        failed=sum(run.status == "failed" for run in runs),
        measures={measure: _spread(list(repeats.values())) for measure, repeats in ratios.items()},
    )


def _spread(repeats: list[list[Ratio]]) -> Spread:
    values = [sum(part for part, _ in ratios) / sum(whole for _, whole in ratios) for ratios in repeats]
    return Spread(mean=fmean(values), min=min(values), max=max(values))
