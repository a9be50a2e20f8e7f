"""The state of an ended table after a person has marked its cells."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from langgraph.types import Overwrite, StateSnapshot

from ..answer.assembly import result_of
from ..answer.grid import ENDED
from ..answer.result import Result
from ..errors import InputError
from ..nodes.finish import ending
from ..runtime.snapshots import has_steps_left, state_in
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


class Mark(NamedTuple):
    row: str
    column: str
    action: Action
    value: str = ""
    note: str = ""


Refuse = Callable[[Mark, InputError], None]


def after_marking(
    snapshot: StateSnapshot, thread: str, marks: Sequence[Mark], refuse: Refuse | None
) -> tuple[dict[str, Any], Result]:
    """The update, and the result that it leads to, which would take long to read back."""
    state = state_in(snapshot)
    table, brief, answer = state.get("table"), state["brief"], state.get("answer")
    if table is None or has_steps_left(snapshot) or not answer or answer["status"] not in ENDED:
        raise InputError("Only the cells of a table whose run has ended can be marked.")
    rows, events = dict(state["rows"]), []
    for mark in marks:
        row, column, action, value, note = mark
        try:
            asked = column_of(table, row, column)
            rows[row] = marked(rows[row], asked, action, value, note, brief.language)
            table = table.but(only=row if action == "again" else "")
            events.append(Event(kind="decision", text=TOLD[action], claim=f"{row} / {column}"))
        except InputError as error:
            if refuse is None:
                raise
            refuse(mark, error)
    table = counted(table, rows, brief.language)
    todos = todos_for(table, rows, answer["model"] is not None and brief.options.review)
    is_left = any(todo["status"] == "pending" for todo in todos)
    stops: list[Stop] = (state["stops"] or [ROWS_LEFT]) if is_left else []
    changes: Any = {"rows": rows, "table": table, "todos": todos, "stops": stops}
    after = state | changes | {"events": state["events"] + events}
    update = ending(after, thread, stops[0].status if stops else "done")
    result = result_of(after, thread, update["status"]).but(markdown=update["answer"]["markdown"])
    return {
        **changes,
        **update,
        "todos": Overwrite(todos),
        "stops": Overwrite(stops),
        "events": events,
        # The chat's last message is the table, and is brought up to date.
        "messages": [update["messages"][0].model_copy(update={"id": state["messages"][-1].id})],
    }, result
