"""What the page shows around the viewer, for a thread that is not running here."""

from pathlib import Path
from typing import Any

from ..answer.result import Pending, Result
from ..report import wording
from ..report.grid.approval import approval
from ..report.grid.view import View
from ..report.labels import ENGLISH
from ..state import Brief, Options
from ..text.safe import exact
from ..threads.requests import raised_budget
from .checks import Checked
from .folders import named
from .sentences import for_the_page


def reworded(result: Result) -> Result:
    history = [
        one.but(text=for_the_page(one.text)) if one.kind == "notice" else one for one in result.history
    ]
    return result.but(history=history, stopped=result.stopped and for_the_page(result.stopped))


def version_of(result: Result) -> str:
    """A large table's claims are slow to digest, and a change to one shows in the Markdown or the history."""
    return result.but(claims=[], table=None, docs=None).digest()


def screen_of(result: Result, brief: Brief | None) -> dict[str, Any]:
    """A table with cells needs no `brief`, which would take long to read."""
    table, result, options = result.table, reworded(result), brief.options if brief else Options()
    is_rejected_follow_up = result.status == "rejected" and bool(result.earlier) and not table
    return {
        "status": result.status,
        "title": result.question,
        "kind": "question" if not table else "table" if table.kind == "documents" else "questionnaire",
        "folder": result.docs and named(Path(result.docs)),
        "quoting": result.model is None,
        "version": version_of(result),
        "has_view": bool(result.claims) or result.status == "done" or is_rejected_follow_up,
        "fills": table and table.source and Path(table.source.file).suffix.lower(),
        "stopped": result.stopped,
        "model_failed": result.stopped_by == "model",
        "budget": raised_budget(result),
        "approval": _approval(result, result.pending[0], options) if result.pending else None,
        "had_table": bool(brief and brief.table_columns),
    }


def check_screen(check: Checked, is_allowed: bool) -> dict[str, Any]:
    return check.model_dump(include={"status", "stopped", "unsearched"}) | {
        "title": check.title,
        "kind": "check",
        "folder": named(Path(check.folder)),
        "version": check.digest(),
        "has_view": is_allowed and check.outcome(".html").exists(),
        "outside": not is_allowed,
    }


def _approval(result: Result, pending: Pending, options: Options) -> dict[str, Any]:
    shown = {
        "id": pending.id,
        "kind": pending.kind,
        "notes": wording.notes(result, ENGLISH),
        "spent": {"tokens": result.usage.tokens, "money": result.money},
    }
    if result.table:
        # The page draws the columns as fields, and the estimate repeats the count of rows.
        first, _, *sections = approval(View(result.but(language="en")))
        sections = [first, *sections] if result.table.kind == "questions" else sections
        return shown | {
            "facts": [[for_the_page(line), items] for line, items in sections],
            "columns": [column.model_dump(exclude={"queries"}) for column in result.table.columns],
            "rows": result.table.estimate.rows if result.table.estimate else len(result.table.rows),
        }
    limit = f"{options.max_tokens:,} tokens or {options.max_calls:,} model calls"
    facts = [[f"It stops by itself at {limit}, and asks before it spends more.", []]]
    shown["facts"] = facts if result.model else []
    if pending.kind == "plan":
        todos = [todo for todo in result.todos if todo["status"] != "dropped"]
        return shown | {
            "todos": [{key: todo[key] for key in ("id", "content", "depends_on")} for todo in todos]
        }
    arguments = {name: _editable(value) for name, value in (pending.args or {}).items()}
    unknown = ENGLISH.outcome_unknown * pending.outcome_unknown
    return shown | {
        "tool": pending.tool,
        "args": arguments,
        "warning": unknown,
        "waiting": len(result.pending),
    }


def _editable(value: Any) -> dict[str, Any]:
    """Text with a character that cannot be seen is shown as JSON, so that people approve what they see."""
    is_json = not (isinstance(value, str) and value.replace("\n", "").isprintable())
    return {"text": exact(value) if is_json else value, "json": is_json}
