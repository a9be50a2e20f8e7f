"""Putting a table to a person: its rows and estimate as they are now, and what their decision does."""

from typing import Any

from langgraph.types import Overwrite

from ..errors import InputError
from ..forms.columns import columns_text
from ..runtime.step import Step, Update
from ..state import Column, Estimate, Row, State, Table
from ..tables.estimate import estimate_of, regranted
from ..tables.requests import columns_from, with_known
from ..tables.rows import jobs_for, listed, refuse_if_too_large, todos_for
from .decisions import Decision

NO_EDITS = (
    "A questionnaire's plan cannot be edited. Give feedback on how to answer, or reject it and name "
    "--sheet, --question-column or --answer-column."
)


def surveyed(table: Table, known: dict[str, Row], state: State, step: Step) -> tuple[Table, Update]:
    """The table with a row for each document that is there now, and the state's rows and todos."""
    corpus, analyst = step.workspace.documents(state["brief"]), step.workspace.analyst
    rows = listed(table, known, corpus, state["brief"], analyst.model)
    table = table.but(rows=list(rows))
    todos = todos_for(table, rows, analyst.reviews(step.options))
    step.stream({"rows": [sum(todo["status"] != "pending" for todo in todos), len(todos)]})
    return table, {"rows": known | rows, "todos": Overwrite(todos), "skipped": corpus.survey.skipped}


def estimated(table: Table, rows: dict[str, Row], state: State, step: Step) -> Table:
    analyst = step.workspace.analyst
    jobs = list(jobs_for(table, rows, analyst.reviews(step.options)))
    if analyst.model is None:
        return table.but(estimate=Estimate(rows=sum(len(job.rows) for job in jobs), tokens=0, calls=0))
    estimate = estimate_of(jobs, table, step.options, state["usage"], step.workspace.settings.prices)
    return regranted(table, step.options).but(estimate=estimate)


def read_edit(edit: Any, is_questionnaire: bool, rows: int) -> list[Column]:
    if is_questionnaire:
        raise InputError(NO_EDITS)
    columns = columns_from(edit.get("columns") if isinstance(edit, dict) else edit)
    refuse_if_too_large(rows, len(columns))
    return columns


def apply_to_table(state: State, table: Table, decision: Decision, step: Step) -> Update:
    """For a decision to approve, to try or to edit."""
    going_on = {"status": "running", "problem": ""}
    if decision.kind == "try":
        step.log("decision", "The first rows were approved, as a trial.")
        return {**going_on, "approved": True, "table": table.but(trial=True)}
    if table.estimate and table.estimate.grants:
        table = table.but(granted=table.estimate.grants)
    if decision.kind == "approve":
        step.log("decision", "The table was approved.")
        return {**going_on, "approved": True, "table": table}
    try:
        edited = read_edit(decision.value, bool(table.form), len(table.rows))
    except InputError as error:
        return {"problem": str(error)}
    columns = with_known(edited, [*state.get("known_columns", []), *table.columns])
    step.log("decision", f"The columns were edited:\n{columns_text(columns)}")
    # A count was written for its columns' questions, so it goes when one of those changes.
    kept = {one.name for one in columns if one in table.columns}
    counts = [
        count for count in table.counts if kept >= {*(one.column for one in count.where), count.of} - {""}
    ]
    if len(counts) < len(table.counts):
        step.log("notice", "A column that the answer was to count by was edited, so the table stands alone.")
    return {**going_on, "table": table.but(columns=columns, counts=counts, edited=True)}
