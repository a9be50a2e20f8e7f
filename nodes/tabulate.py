"""Fill in the rows of a table that are still to do, and count over the cells."""

from ..answer.grid import cells_of
from ..approval.asking import plan_message
from ..approval.tables import estimated, surveyed
from ..models.meter import HALTED
from ..runtime.jobs import side_by_side
from ..runtime.step import Step, Update
from ..state import Allowance, Row, State, Stop, Table, Usage, add_usage
from ..tables.counts import counted
from ..tables.estimate import budget_of, cost_of
from ..tables.requests import merged
from ..tables.rows import ROWS_LEFT, Job, jobs_for

PASSES = 3  # A row comes round again if its document changed meanwhile, or if it outran its share.


def tabulate(state: State, step: Step) -> Update:
    table, rows = state["table"], dict(state["rows"])
    assert table, "only a table's plan leads here"
    jobs = list(jobs_for(table, rows, step.workspace.analyst.reviews(step.options)))
    usage, stops = _run(jobs, rows, table, state, step)
    table, update = surveyed(table, rows, state, step)
    update["usage"] = add_usage(usage, step.usage())
    if not table.form:
        known = state.get("known_columns", [])
        update["known_columns"] = merged(known, table.columns) if table.asked else table.columns
    statuses = {todo["status"] for todo in update["todos"].value}
    goes_on = "pending" in statuses and not stops and not table.only
    if goes_on and table.trial:
        expected = sum(cost_of(job, step.options).tokens for job in jobs)
        table = table.but(trial=False, scale=usage.tokens / expected if usage.tokens else 1.0)
        table = estimated(table, update["rows"], {**state, "usage": add_usage(state["usage"], usage)}, step)
        messages = plan_message(state["messages"], [], table)
        return {**update, "table": table, "status": "paused", "approved": False, "messages": messages}
    if goes_on and table.passes + 1 < PASSES:
        return {**update, "table": table.but(passes=table.passes + 1)}
    if "pending" in statuses:
        stop = min(stops, key=lambda one: one.cause != "model", default=ROWS_LEFT)
        # One row's failure leaves a table that is worth having.
        update["stops"] = [stop.but(status="partial") if "completed" in statuses else stop]
    return {**update, "table": counted(table.but(passes=0, only=""), update["rows"], state["brief"].language)}


def _run(
    jobs: list[Job], rows: dict[str, Row], table: Table, state: State, step: Step
) -> tuple[Usage, list[Stop]]:
    """Puts each row into `rows` as it ends."""
    budget, before, questions = budget_of(table, step.options), state["usage"], table.questions()
    left = Allowance(tokens=budget.tokens - before.tokens, calls=budget.calls - before.model_calls)
    # Feedback on a table over documents has gone into its columns.
    guidance = state["feedback"] if table.form else []
    usage, stops = Usage(), []
    done = sum(todo["status"] != "pending" for todo in state["todos"])
    step.stream({"rows": [done, len(table.rows)]})
    for outcome, ends_the_run in side_by_side(jobs, left, state["brief"], guidance, before.rounds, step):
        rows |= {row.name: row for row in outcome["rows"]}
        usage = add_usage(usage, outcome["usage"])
        step.events += outcome["events"]
        stops += [outcome["stop"]] if ends_the_run and outcome["stop"] else []
        finished = [row for row in outcome["rows"] if not row.stopped]
        cells = [
            cell.model_dump(mode="json") for row in finished for cell in cells_of(row, questions[row.name])
        ]
        done += len(finished)
        step.stream({"rows": [done, len(table.rows)], "cells": cells})
    return usage, [HALTED] if step.meter.is_halted() else stops
