"""`write_todos`, and the rules that keep any list of todos runnable."""

import re
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from ..errors import InputError
from ..models.replies import Reply
from ..state import Brief, Todo, TodoStatus, Work, merge_todos
from .tool import Outcome

# "And for visitors?", "When do they expire?": such a question needs the words of the one before it.
REFERS_BACK = re.compile(
    r"^(?:and|but|so|what about|how about|et|mais)\b|^那|"
    r"\b(?:it|its|they|them|that|those|there|ça|cela)\b|[它这呢]|^why\W*$",
    re.IGNORECASE,
)


class Change(Reply):
    id: str = ""
    content: str = ""
    depends_on: list[str] | None = None
    status: str = ""


class WriteTodos(Reply):
    todos: list[Change]

    def run(self, work: Work) -> Outcome:
        known = {todo["id"]: todo for todo in merge_todos([*work.todos, *work.later], work.changes)}
        added = len(known) - len(work.todos) - len(work.later)
        names: dict[str, str] = {}
        changes: list[Todo] = []
        for change in self.todos:
            todo = known.get(change.id)
            if todo is None:
                if not change.content or change.status == "dropped":
                    raise InputError(f"{change.id!r} is not an open todo that you may change.")
                if any(change.content == other["content"] for other in [*known.values(), *changes]):
                    continue  # it is in the plan already
                if added >= work.may_add:
                    raise InputError("The plan has reached its limit of todos. Report on what you have.")
                added += 1
                # Named after this group's first todo, so that parallel groups cannot pick the same id.
                names[change.id] = f"{work.todos[0]['id']}.{work.added + added}"
                todo = Todo(id=names[change.id], content="", status="pending", depends_on=[])
            changed = _changed(todo, change)
            if changed != todo and todo["status"] != "dropped":
                changes.append(changed)
        left = merge_todos(list(known.values()), changes)
        if work.whole_plan and all(todo["status"] == "dropped" for todo in left):
            raise InputError("That would drop the whole plan. Say what the documents do not say instead.")
        for todo in changes:
            todo["depends_on"] = [names.get(name, name) for name in todo["depends_on"]]
        told = "; ".join(f"{todo['id']} {todo['status']}: {todo['content']}" for todo in changes)
        return Outcome(note=told or "Nothing changed. Your report completes your todos.", changes=changes)


# Written out, as the generated schema is twice as long.
_CHANGE = {
    "id": {"type": "string"},
    "content": {"type": "string"},
    "depends_on": {"type": "array", "items": {"type": "string"}},
    "status": {"type": "string", "enum": ["pending", "dropped"]},
}
_CHANGES = {"type": "array", "items": {"type": "object", "properties": _CHANGE}}
WRITE_TODOS_SCHEMA = {
    "type": "function",
    "function": {
        "name": "write_todos",
        "description": "Only if the plan proves wrong: add a todo for later (no id), reword or drop one.",
        "parameters": {"type": "object", "properties": {"todos": _CHANGES}, "required": ["todos"]},
    },
}


def _changed(todo: Todo, change: Change) -> Todo:
    changed = todo.copy()
    if change.content and change.content != todo["content"]:
        changed["content"] = " ".join(change.content.split())
        changed.pop("queries", None)
    if change.depends_on is not None:
        changed["depends_on"] = change.depends_on
    if change.status == "dropped":  # The model may set no other status.
        changed["status"] = "dropped"
    return changed


def with_status(todo: Todo, status: TodoStatus) -> Todo:
    return {**todo, "status": status}


def find_cycle(todos: Sequence[Todo]) -> list[str]:
    """Ids that wait for one another, each depending on the one before it; empty if there are none."""
    try:
        TopologicalSorter({todo["id"]: todo["depends_on"] for todo in todos}).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def runnable(todos: Sequence[Todo]) -> list[Todo]:
    """Drop unknown dependencies, and break each cycle so that its earliest todo goes first."""
    repaired = {todo["id"]: todo.copy() for todo in todos}
    order = {name: index for index, name in enumerate(repaired)}
    for todo in repaired.values():
        todo["depends_on"] = [name for name in dict.fromkeys(todo["depends_on"]) if name in repaired]
    while cycle := find_cycle(list(repaired.values())):
        earliest = min(range(1, len(cycle)), key=lambda index: order[cycle[index]])
        repaired[cycle[earliest]]["depends_on"].remove(cycle[earliest - 1])
    return list(repaired.values())


def as_line(todo: Todo) -> str:
    after = f" (after {', '.join(todo['depends_on'])})" if todo["depends_on"] else ""
    return f"{todo['id']}: {todo['content']}{after}"


def queries_of(todo: Todo, brief: Brief) -> list[str]:
    if queries := todo.get("queries"):
        return queries
    if brief.earlier and REFERS_BACK.search(todo["content"]):
        return [f"{todo['content']} {brief.earlier[-1][0]}", todo["content"]]
    return [todo["content"]]
