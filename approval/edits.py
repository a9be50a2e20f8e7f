"""What a person may edit: a plan, as a plain list or JSON, and an action's arguments."""

import json
import re
from contextlib import suppress
from itertools import count
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ..errors import InputError
from ..models.replies import Reply, explain
from ..state import Todo
from ..tools.todos import as_line, find_cycle

LINE = re.compile(
    r"(?:[-*+•]\s+)?(?:\[.?\]\s+)?(?:(?P<id>t\d+)[:.)：]\s*|(?P<number>\d+)[.)]\s+)?"
    r"(?P<content>.*?)\s*(?:\(after (?P<after>t?\d+(?:[, ]+(?:and )?t?\d+)*)\))?"
)


class EditedTodo(Reply):
    id: str = ""
    content: str
    depends_on: list[str] = []
    queries: list[str] | None = None


def plan_text(todos: list[Todo]) -> str:
    return "\n".join(map(as_line, todos))


def read_plan(edit: Any, current: list[Todo], max_todos: int) -> list[Todo]:
    edited = _edited_todos(edit)
    if not edited:
        raise InputError("The edited plan has no todos.")
    if not all(todo.content for todo in edited):
        raise InputError("A todo in the edited plan is empty.")
    if len(edited) > max_todos:
        raise InputError(f"The edited plan has {len(edited)} todos; the limit (--max-todos) is {max_todos}.")
    before = {todo["id"]: todo for todo in current}
    given = [todo.id for todo in edited if todo.id]
    if twice := [name for name in given if given.count(name) > 1]:
        raise InputError(f"The edited plan has two todos named {twice[0]}.")
    unused = (f"t{number}" for number in count(1) if f"t{number}" not in {*given, *before})
    todos = []
    for todo in edited:
        if unknown := [name for name in todo.depends_on if name not in given and name not in before]:
            raise InputError(f"“{todo.content}” comes after {unknown[0]}, which is not in the plan.")
        # Deleting a todo frees those that waited for it.
        waits = [name for name in todo.depends_on if name in given]
        todos.append(
            Todo(id=todo.id or next(unused), content=todo.content, status="pending", depends_on=waits)
        )
        if (queries := _queries(todo, current)) is not None:
            todos[-1]["queries"] = queries
    if cycle := find_cycle(todos):
        raise InputError(f"These todos wait for one another: {', '.join(cycle[1:])}.")
    return todos


def _queries(todo: EditedTodo, current: list[Todo]) -> list[str] | None:
    """The planner's queries suit only the wording that they were written for."""
    if todo.queries and all(todo.queries != old.get("queries") for old in current):
        return todo.queries
    return next((old.get("queries") for old in current if old["content"] == todo.content), None)


def _edited_todos(edit: Any) -> list[EditedTodo]:
    if isinstance(edit, str):
        if not re.match(r'\s*(\{|\[\s*[{"]|\[\s*\]\s*$)', edit):
            lines = [line.strip() for line in edit.splitlines()]
            return [_from_line(line) for line in lines if line and not line.startswith("#")]
        edit = _json(edit, "The edited plan")
    if isinstance(edit, dict) and "todos" in edit:
        return _edited_todos(edit["todos"])
    if isinstance(edit, list):
        edit = [_from_line(" ".join(item.split())) if isinstance(item, str) else item for item in edit]
    try:
        return TypeAdapter(list[EditedTodo]).validate_python(edit)
    except ValidationError as error:
        raise InputError(f"The edited plan is not a list of todos ({explain(error)}).") from None


def _from_line(line: str) -> EditedTodo:
    parts = LINE.fullmatch(line)
    assert parts, "every part of the pattern is optional"
    return EditedTodo(
        id=parts["id"] or (f"t{parts['number']}" if parts["number"] else ""),
        content=parts["content"],
        depends_on=[f"t{number}" for number in re.findall(r"\d+", parts["after"] or "")],
    )


def read_arguments(edit: Any, current: dict[str, Any]) -> dict[str, Any]:
    edited = _json(edit, "The edit") if isinstance(edit, str) else edit
    if not isinstance(edited, dict):
        raise InputError("The edit must be a JSON object of the call's arguments.")
    return {name: _as_before(value, current.get(name, "")) for name, value in edited.items()}


def _as_before(value: Any, before: Any) -> Any:
    """Web forms send every edited value as a string."""
    if isinstance(value, str) and not isinstance(before, str):
        with suppress(ValueError):
            return json.loads(value)
    return value


def _json(text: str, what: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{what} is not valid JSON ({error}).") from None
