"""The state of an ended table after a person has marked one of its cells."""

from typing import Any

from langgraph.types import Overwrite, StateSnapshot

from ..answer.grid import ENDED
from ..answer.result import Result
from ..errors import InputError
from ..nodes.finish import ending
from ..runtime.snapshots import state_in
from ..state import Event, Stop
from ..tables.counts import counted
from ..tables.marks import Action, column_of, marked
from ..tables.rows import ROWS_LEFT, todos_for

TOLD: dict[Action, str] = {
    "accept": "A person accepted the cell.",
    "correct": "A person corrected the cell.",
    "undo": "A person took their mark off the cell.",
    "again": "A person had the cell asked again.",
}


def after_marking(
    snapshot: StateSnapshot, result: Result, row: str, column: str, action: Action, value: str, note: str
) -> dict[str, Any]:
    state = state_in(snapshot)
    table, brief = state.get("table"), state["brief"]
    if table is None or result.status not in ENDED:
        raise InputError("Only the cells of a table whose run has ended can be marked.")
    asked = column_of(table, row, column)
    rows = state["rows"] | {row: marked(state["rows"][row], asked, action, value, note, brief.language)}
    table = counted(table.but(only=row if action == "again" else ""), rows, brief.language)
    todos = todos_for(table, rows, result.model is not None and brief.options.review)
    is_left = any(todo["status"] == "pending" for todo in todos)
    stops: list[Stop] = (state["stops"] or [ROWS_LEFT]) if is_left else []
    changes: Any = {"rows": rows, "table": table, "todos": todos, "stops": stops}
    update = ending(state | changes, result.thread, stops[0].status if stops else "done")
    return {
        **changes,
        **update,
        "todos": Overwrite(todos),
        "stops": Overwrite(stops),
        "events": [Event(kind="decision", text=TOLD[action], claim=f"{row} / {column}")],
        # The chat's last message is the table, and is brought up to date.
        "messages": [update["messages"][0].model_copy(update={"id": state["messages"][-1].id})],
    }
