"""A table's part of the result: a claim for every cell, and an account of every row."""

from typing import Any

from ..state import Claim, Column, Issue, Passage, Row, State, Status, Table
from .claims import UNREAD
from .result import Citation, CitedClaim, Coverage, Grid, GridRow, Left

ENDED = ("done", "partial", "failed")
NOT_REACHED = "the run stopped before it"


def cell_id(row: int, column: int) -> str:
    return f"r{row + 1}c{column + 1}"


def grid_fields(state: State, table: Table, status: Status) -> dict[str, Any]:
    """Before the run has ended, only the rows that a trial finished are shown."""
    rows, questions, has_ended = state["rows"], table.questions(), status in ENDED
    claims = [CitedClaim(**dict(claim)) for claim in table.summary] if has_ended else []
    left = []
    for at, (name, todo) in enumerate(zip(table.rows, state["todos"], strict=True)):
        row, is_done = rows[name], todo["status"] == "completed"
        why = row.stopped or NOT_REACHED if row.version else row.note
        left += [] if is_done else [Left(row=name, reason=why)]
        for number, column in enumerate(questions[name] if has_ended or is_done else []):
            cell = row.cells.get(column.key) or _unread(why)
            claims.append(_cited(cell.but(id=cell_id(at, number), todo=todo["id"]), row, column))
    coverage = Coverage(total=len(table.rows), done=len(table.rows) - len(left), left=left)
    return {"claims": claims, "table": _grid(table, rows), "coverage": coverage if has_ended else None}


def cells_of(row: Row, columns: list[Column]) -> list[CitedClaim]:
    """Those that it has so far."""
    return [_cited(row.cells[column.key], row, column) for column in columns if column.key in row.cells]


def _unread(why: str) -> Claim:
    """It fails, so that no program takes it for a document that is silent."""
    issues = [Issue(kind=UNREAD, reason=why)]
    return Claim(id="", text=f"Not read: {why}", support="not_found", review="failed", issues=issues)


def _cited(cell: Claim, row: Row, column: Column) -> CitedClaim:
    passages = [item for name in cell.evidence if isinstance(item := row.evidence[name], Passage)]
    naming: Any = {"name": row.short_name} if row.tokens else {}
    fields = dict(cell, row=row.name, column=column.name, review=cell.review or "rules_only")
    if cell.person == "corrected":  # No document and no model stands behind it.
        fields |= {"support": None, "review": "rules_only"}
    return CitedClaim(**fields, citations=[Citation(**dict(one) | naming) for one in passages])


def _grid(table: Table, rows: dict[str, Row]) -> Grid:
    if table.form:
        asked = [
            GridRow(name=one.row, question=one.text, options=one.options, kept=one.answer)
            for one in table.form.questions
        ]
        return Grid(
            kind="questions",
            columns=table.columns,
            rows=asked,
            found=table.form.found,
            source=table.form.source,
            estimate=table.estimate,
        )
    picked = set(table.matches or ())
    listed = [
        GridRow(name=name, note=rows[name].note, matches=None if table.matches is None else name in picked)
        for name in table.rows
    ]
    return Grid(kind="documents", columns=table.columns, rows=listed, estimate=table.estimate)
