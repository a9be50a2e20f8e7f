"""What the HTML page of a table is filled with. A cell's evidence enters the page when it is chosen."""

import json
import re
from collections.abc import Callable
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from ...answer.result import Result
from ...state import Column, Money
from ...text.safe import one_line, printable
from ..citing import places
from ..evidence import Verdict, verdicts
from ..layout import arrange
from ..sentences import spans_of
from . import lines, summary
from .approval import approval, columns
from .excel import width_of
from .values import typed
from .view import DOUBTS, Cell, Row, View

MOST_CHOICES = 30  # A column with more values is filtered by typing.
_IN_SCRIPT = re.compile(r"<(?=!|/?script)", re.IGNORECASE)  # what could end the element that holds the data


def page_of(view: View, environment: Environment, since: Result | None = None) -> dict[str, Any]:
    """The template's variables. With `since`, the rows that are as they were then are left out."""
    earlier = {row.about.name: row for row in View(since).started} if since else {}
    rows = [row for row in view.started if row != earlier.get(row.about.name)]
    choices = [_choices(view, at) for at in range(len(view.columns))]
    article = environment.get_template("pane.html.jinja").module.article  # pyright: ignore[reportAttributeAccessIssue]
    data = {
        "thread": view.result.thread,
        "columns": [one.model_dump(include={"name", "type", "options"}) for one in view.columns],
        "doubts": [*DOUBTS, "unread"],
        "shown": view.terms.shown,
        "unsaved": {
            "accept": view.mark_names["accepted"],
            "correct": view.mark_names["corrected"],
            **{action: view.terms.actions[action] for action in ("again", "undo")},
        },
        "rows": [
            {
                "name": row.about.name,
                "options": row.about.options,
                "cells": [
                    _cell(view, column, row, cell, article)
                    for column, cell in zip(view.columns, row.cells, strict=True)
                ],
            }
            for row in rows
        ],
    }
    encoded = printable(json.dumps(data, ensure_ascii=False, separators=(",", ":")))
    about = [] if view.is_questionnaire else [columns(view)]
    return {
        "view": view,
        "rows": rows,
        "terms": view.terms,
        "summary": summary,
        "opening": [spans_of(block.sentences) for block in arrange(view.without_cells())],
        "approval": approval(view) if view.awaits_approval else [],
        "about": [] if view.awaits_approval else summary.caveats(view) + about,
        "choices": choices,
        "is_figure": lambda column: column.type in ("number", "money") and not view.quotes_only,
        "value_of": lines.value_of,
        "pointers": lambda cell: _pointers(view, cell),
        "data": Markup(_IN_SCRIPT.sub(r"\\u003c", encoded)),
    }


def widths_rule(view: View) -> str:
    """Rows are laid out apart, so that only those in sight cost anything. They share these widths."""
    rows = [[row.name, *row.keys[1:], *(cell.text for cell in row.cells)] for row in view.started]
    names = [*view.keys, *(column.name for column in view.columns)]
    widths = [
        max(
            min(max(map(width_of, texts), default=0) + 3, 44 if len(names) < 4 else 28),
            min(width_of(name) + 6, 20),
        )
        for name, *texts in zip(names, *rows, strict=True)
    ]
    first, *rest = widths[0], *(max(width, 13) for width in widths[1:])
    # A question and its answer wrap rather than scroll, so that both are in sight even on a phone.
    floors = [13] * len(rest) if len(names) < 4 else rest
    tracks = " ".join(f"minmax({floor}ch, {width}fr)" for floor, width in zip(floors, rest, strict=True))
    least = f"min({first}ch, 36vw)"
    return f"#grid {{ --tracks: {least} {tracks}; --least: calc({least} + {sum(floors)}ch); }}\n"


def _filtered_by(cell: Cell) -> list[str]:
    return [one_line(item) for item in cell.value] if isinstance(cell.value, list) else [one_line(cell.text)]


def _choices(view: View, at: int) -> list[str]:
    found = {value for row in view.started for value in _filtered_by(row.cells[at])}
    fits = len(found) <= MOST_CHOICES and all(len(value) <= 60 for value in found)
    return sorted(found, key=str.casefold) if fits and view.columns[at].type != "text" else []


def _cell(view: View, column: Column, row: Row, cell: Cell, article: Callable[..., Markup]) -> dict[str, Any]:
    value = cell.value
    order: list[Any] | None = None if value is None else [cell.text, 0]
    if isinstance(value, Money):  # Amounts in two currencies cannot be compared.
        order = [one_line(value.currency), value.amount]
    elif isinstance(value, int | float) and not isinstance(value, bool):
        order = ["", value]
    claim = cell.claims[0] if cell.is_read else None
    title = claim.text if claim and claim.support != "quoted" else ""
    over = " · ".join(row.keys if view.is_questionnaire else [*row.keys, column.question or column.name])
    cited = claim.citations if claim else []
    return {
        "order": order,
        "values": _filtered_by(cell),
        "marks": cell.marks,
        "typed": typed(value) if cell.claims else None,  # A person can act only on a cell with a claim.
        "evidence": article("", title, _verdicts(view, row, cell), cited, over=over),
    }


def _verdicts(view: View, row: Row, cell: Cell) -> list[Verdict]:
    def marked(mark: str, reasons: list[str]) -> Verdict:
        return Verdict(mark, view.mark_names[mark], view.meaning(mark), " ".join(reasons))

    if not cell.is_read:
        return [marked(mark, view.reasons(cell)) for mark in cell.marks]
    claim = cell.claims[0]
    found = verdicts(claim, view.words, view.meaning("not_found") if claim.support == "not_found" else "")
    if claim.person == "corrected":
        found = [Verdict("person", view.whose(claim), view.meaning("corrected"))]
    elif claim.person:  # What review found stays on record, but no longer warns.
        earlier = [one._replace(kind="quiet", meaning="") for one in found]
        found = [Verdict("person", view.whose(claim), view.meaning("accepted")), *earlier]
    if claim.missing:
        found.append(Verdict("inferred", view.terms.left_open, "", one_line(claim.missing)))
    return found + [Verdict("inferred", "⚠", "", one_line(row.about.note))] * bool(row.about.note)


def _pointers(view: View, cell: Cell) -> str:
    """The citations that a cell shows on paper. Its row has the document's name already."""
    found = [
        text if view.is_questionnaire else text.removeprefix(one_line(passage.name or passage.path)).strip()
        for claim in cell.claims
        for in_file in places(claim.citations, view.words)
        for text, passage in in_file
    ]
    return ", ".join(f"L{text[1:]}" if text.startswith(":") else text for text in found)
