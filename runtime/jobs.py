"""Running a table's jobs side by side, within the budget.

Each job is a LangGraph task. Its result is stored once, when it ends, and a resumed run gets it back without
paying again. Steps of the graph would store all the finished rows anew each time, and wait for their slowest.
"""

from collections.abc import Iterator
from queue import SimpleQueue
from typing import Any, TypedDict

from langgraph.func import task

from ..state import Allowance, Brief, Event, Row, Stop, Usage
from ..tables.estimate import HEADROOM, cost_of
from ..tables.rows import Job, as_it_is_now
from .step import Step

FAILURES_THAT_STOP = 3  # in a row; each further job would wait through the same retries for nothing


class Outcome(TypedDict):
    rows: list[Row]
    stop: Stop | None
    usage: Usage
    events: list[Event]


def side_by_side(
    jobs: list[Job], left: Allowance, brief: Brief, guidance: list[str], rounds: int, step: Step
) -> Iterator[tuple[Outcome, bool]]:
    """Each outcome as it comes, and whether its stop should end the run."""
    workspace, options = step.workspace, brief.options

    @task(name="row")
    def run(job: Job, share: Allowance) -> Outcome:
        own, corpus = Step("tabulate", workspace, options, share, rounds), workspace.documents(brief)
        job = as_it_is_now(job, corpus, brief, workspace.analyst.model)
        rows, stop = workspace.analyst.fill(job, brief, guidance, own) if job.asks else (job.rows, None)
        return Outcome(rows=rows, stop=stop, usage=own.usage(), events=own.events)

    ended: SimpleQueue[Any] = SimpleQueue()
    flying: dict[Any, tuple[Allowance, bool]] = {}  # each one's share, and whether that was all there was
    waiting, failures, is_spent = jobs[::-1], 0, False
    while True:
        waiting = [] if step.meter.is_halted() else waiting
        while (
            waiting and not is_spent and failures < FAILURES_THAT_STOP and len(flying) < options.max_parallel
        ):
            places = min(options.max_parallel - len(flying), len(waiting))
            share = _share(waiting[-1], left, places, bool(flying), brief, workspace.analyst.model)
            if share is None:
                break
            future = run(waiting.pop(), share)
            flying[future] = share, share == left and not flying
            left = _less(left, share.tokens, share.calls)
            future.add_done_callback(ended.put)
        if not flying:
            return
        future = ended.get()
        outcome: Outcome = future.result()
        (share, had_all), spent, stop = flying.pop(future), outcome["usage"], outcome["stop"]
        left = _less(left, spent.tokens - share.tokens, spent.model_calls - share.calls)
        # A stop from before this run was resumed, or of a job that only outran its share, is tried again.
        counts = bool(stop and spent.until >= step.started and (had_all or stop.cause == "model"))
        if stop is None or stop.cause == "model":
            failures = failures + counts if stop or failures >= FAILURES_THAT_STOP else 0
        is_spent |= bool(counts and stop and stop.cause != "model")
        yield outcome, counts


def _share(
    job: Job, left: Allowance, places: int, can_wait: bool, brief: Brief, model: str | None
) -> Allowance | None:
    """None if it should wait for the others to give back what they do not use."""
    if model is None:
        return Allowance(tokens=0, calls=0)
    cost = cost_of(job, brief.options)
    tokens, calls = HEADROOM * cost.tokens, HEADROOM * cost.model_calls
    if tokens > left.tokens or calls > left.calls:
        return None if can_wait else left
    return Allowance(tokens=max(tokens, left.tokens // places), calls=max(calls, left.calls // places))


def _less(left: Allowance, tokens: int, calls: int) -> Allowance:
    return Allowance(tokens=left.tokens - tokens, calls=left.calls - calls)
