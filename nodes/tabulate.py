"""Fill in the rows of a table that are still to do, and count over the cells."""

from ..approval.asking import plan_message
from ..approval.tables import estimated, surveyed
from ..runtime.jobs import side_by_side
from ..runtime.step import Step, Update
from ..state import Allowance, Event, Row, State, Stop, Table, Usage, add_usage
from ..tables.counts import counted
from ..tables.estimate import budget_of, cost_of
from ..tables.requests import merged
from ..tables.rows import Job, jobs_for

PASSES = 3  # A row comes round again if its document changed meanwhile, or if it outran its share.
UNSETTLED = Stop(status="partial", reason="Some rows kept changing, or outran their share of the budget.")


def tabulate(state: State, step: Step) -> Update:
    table, brief, before = state["table"], state["brief"], state["usage"]
    assert table, "only a table's plan leads here"
    rows = dict(state["rows"])
    jobs = list(jobs_for(table, rows, step.workspace.analyst.reviews(step.options)))
    usage, events, stops = _run(jobs, rows, table, state, step)
    step.events += events
    table, update = surveyed(table, rows, state, step)
    statuses = {todo["status"] for todo in update["todos"].value}
    goes_on = "pending" in statuses and not stops
    if not table.form:
        known = state.get("known_columns", [])
        update["known_columns"] = merged(known, table.columns) if table.asked else table.columns
    update["usage"] = add_usage(usage, step.usage())
    if table.trial and goes_on:
        expected = sum(cost_of(job, step.options).tokens for job in jobs)
        table = table.but(trial=False, scale=usage.tokens / expected or 1.0)
        table = estimated(table, update["rows"], {**state, "usage": add_usage(before, usage)}, step)
        waiting = {
            "status": "paused",
            "approved": False,
            "messages": plan_message(state["messages"], [], table),
        }
        return {**update, **waiting, "table": table}
    if goes_on and table.passes + 1 < PASSES:
        return {**update, "table": table.but(passes=table.passes + 1)}
    if "pending" in statuses:
        # One row's failure leaves a table that is worth having.
        stop = next((one for one in stops if one.cause == "model"), stops[0] if stops else UNSETTLED)
        update["stops"] = [stop.but(status="partial") if "completed" in statuses else stop]
    return {**update, "table": counted(table.but(passes=0), update["rows"], brief.language)}


def _run(
    jobs: list[Job], rows: dict[str, Row], table: Table, state: State, step: Step
) -> tuple[Usage, list[Event], list[Stop]]:
    """Puts each row into `rows` as it ends."""
    budget, before = budget_of(table, step.options), state["usage"]
    left = Allowance(tokens=budget.tokens - before.tokens, calls=budget.calls - before.model_calls)
    guidance = (
        state["feedback"] if table.form else []
    )  # Feedback on other tables has gone into their columns.
    usage, events, stops = Usage(), [], []
    done = sum(todo["status"] != "pending" for todo in state["todos"])
    step.stream({"rows": [done, len(table.rows)]})
    for outcome, ends_the_run in side_by_side(jobs, left, state["brief"], guidance, before.rounds, step):
        rows |= {row.name: row for row in outcome["rows"]}
        usage = add_usage(usage, outcome["usage"])
        events += outcome["events"]
        stops += [outcome["stop"]] if ends_the_run and outcome["stop"] else []
        done += 0 if outcome["stop"] else len(outcome["rows"])
        step.stream({"rows": [done, len(table.rows)]})
    return usage, events, stops
