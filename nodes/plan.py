"""Split the question into todos, or lay out the table that answers it."""

from langgraph.types import Overwrite

from ..approval.asking import plan_message
from ..approval.edits import plan_text
from ..approval.tables import estimated, surveyed
from ..errors import InputError
from ..forms.columns import columns_text
from ..runtime.step import Step, Update
from ..state import State, Stop, Table, Todo
from ..tables.estimate import budget_of, exceeds
from ..tables.marks import with_corrections
from ..tables.rows import refuse_if_too_large
from ..tools.todos import runnable

OVER_BUDGET = "The estimate, {tokens:,} tokens in {calls:,} calls, is over the budget, so rows may be left."


def plan(state: State, step: Step) -> Update:
    brief, table = state["brief"], state.get("table")
    if table and (table.edited or not table.asked):
        return _plan_table(table, state, step)
    if not brief.options.plan:
        only = Todo(id="t1", content=brief.question, status="pending", depends_on=[])
        return {"todos": Overwrite([only]), "approved": True}
    previous = [_as_one_todo(table)] if table else state["todos"]
    todos = runnable(step.workspace.analyst.plan(brief, previous, state["feedback"], step))
    if not todos:
        return _plan_table(table or Table(asked=True), state, step)
    step.log("plan", plan_text(todos))
    return {"todos": Overwrite(todos), "table": None, **_waiting(brief.options.approve, state, todos, None)}


def _as_one_todo(table: Table) -> Todo:
    content = f"A table over each file, with the columns {', '.join(one.name for one in table.columns)}"
    return Todo(id="t1", content=content, status="pending", depends_on=[])


def _plan_table(table: Table, state: State, step: Step) -> Update:
    options, was_edited = step.options, table.edited
    feedback = [] if was_edited else state["feedback"]
    try:
        if not table.form and (options.plan or feedback):
            known = state.get("known_columns", [])
            table = step.workspace.analyst.plan_table(table, known, feedback, state["brief"], step)
        rows = state.get("rows", {})
        if table.form and feedback:  # The answers of a trial were written without it.
            rows = {
                name: with_corrections(row, row, None) if name in table.rows else row
                for name, row in rows.items()
            }
        table, update = surveyed(table.but(edited=False), rows, state, step)
        refuse_if_too_large(len(table.rows), len(table.columns))
    except InputError as error:
        if state.get("table") and feedback:  # the plan that they gave it on still stands
            return {"status": "paused", "problem": str(error), "feedback": feedback[:-1]}
        return {"stops": [Stop(status="failed", reason=str(error))]}
    table = estimated(table, update["rows"], state, step)
    step.log("plan", table.form.found if table.form else columns_text(table.columns))
    assert table.estimate, "it has just been made"
    is_over = exceeds(table.estimate, budget_of(table, options), state["usage"])
    # An edit runs at once, unless it costs more than the person has agreed to.
    pauses = options.approve and (is_over or not was_edited)
    if is_over and not pauses:
        step.log("notice", OVER_BUDGET.format(tokens=table.estimate.tokens, calls=table.estimate.calls))
    return {**update, "table": table, **_waiting(pauses, state, [], table)}


def _waiting(pauses: bool, state: State, todos: list[Todo], table: Table | None) -> Update:
    return {
        "approved": not pauses,
        "status": "paused" if pauses else "running",
        "messages": plan_message(state["messages"], todos, table) if pauses else [],
    }
