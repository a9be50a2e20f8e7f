"""What the HTML page of a table is filled with. Its script builds a cell's evidence when it is chosen."""

import json
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from ...answer.result import CitedClaim
from ...state import Money, Passage
from ...text.safe import one_line, plain
from .. import wording
from ..citing import place, places
from ..layout import arrange
from ..sentences import spans_of
from . import lines, summary
from .approval import approval, columns
from .excel import width_of
from .view import DOUBTS, Cell, View

MOST_CHOICES = 30  # A column with more values is filtered by typing.
_IN_SCRIPT = {ord("<"): "\\u003c", ord("&"): "\\u0026"}


def page_of(view: View) -> dict[str, Any]:
    """The template's variables."""
    choices = [_choices(view, at) for at in range(len(view.columns))]
    data = {
        "doubts": [*DOUBTS, "unread"],
        "shown": view.terms.shown,
        "meanings": {mark: [name, view.meaning(mark)] for mark, name in view.mark_names.items()},
        "rows": [
            {"note": one_line(row.about.note), "cells": [_cell(view, cell) for cell in row.cells]}
            for row in view.started
        ],
    }
    about = [] if view.is_questionnaire else [columns(view)]
    return {
        "view": view,
        "terms": view.terms,
        "summary": summary,
        "opening": [spans_of(block.sentences) for block in arrange(view.without_cells())],
        "approval": approval(view) if view.awaits_approval else [],
        "about": [] if view.awaits_approval else summary.caveats(view) + about,
        "choices": choices,
        "is_figure": lambda column: column.type in ("number", "money") and not view.quotes_only,
        "value_of": lines.value_of,
        "pointers": lambda cell: _pointers(view, cell),
        "data": Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).translate(_IN_SCRIPT)),
    }


def widths_rule(view: View) -> str:
    """Rows are laid out apart, so that only those in sight cost anything. They share these widths."""
    rows = [[row.name, *row.keys[1:], *(cell.text for cell in row.cells)] for row in view.started]
    names = [*view.keys, *(column.name for column in view.columns)]
    widths = [
        max(
            min(max(map(width_of, texts), default=0) + 3, 44 if len(names) < 4 else 28),
            min(width_of(name) + 5, 20),
        )
        for name, *texts in zip(names, *rows, strict=True)
    ]
    first, *rest = widths[0], *(max(width, 13) for width in widths[1:])
    tracks = " ".join(f"minmax({width}ch, {width}fr)" for width in rest)
    least = f"min({first}ch, 36vw)"
    return f"#grid {{ --tracks: {least} {tracks}; --least: calc({least} + {sum(rest)}ch); }}\n"


def _filtered_by(cell: Cell) -> list[str]:
    return [one_line(item) for item in cell.value] if isinstance(cell.value, list) else [one_line(cell.text)]


def _choices(view: View, at: int) -> list[str]:
    found = {value for row in view.started for value in _filtered_by(row.cells[at])}
    fits = len(found) <= MOST_CHOICES and all(len(value) <= 60 for value in found)
    return sorted(found, key=str.casefold) if fits and view.columns[at].type != "text" else []


def _cell(view: View, cell: Cell) -> dict[str, Any]:
    value = cell.value
    order: list[Any] | None = None if value is None else [cell.text, 0]
    if isinstance(value, Money):  # Amounts in two currencies cannot be compared.
        order = [one_line(value.currency), value.amount]
    elif isinstance(value, int | float) and not isinstance(value, bool):
        order = ["", value]
    return {
        "order": order,
        "values": _filtered_by(cell),
        "marks": cell.marks,
        "claims": [_claim(view, claim, cell.is_read) for claim in cell.claims],
    }


def _claim(view: View, claim: CitedClaim, is_read: bool) -> dict[str, Any]:
    words, reasons = view.words, " ".join(wording.reasons(claim))
    if not is_read:
        return {"text": "", "verdicts": [["unread", view.terms.unread, reasons]], "sources": []}
    verdicts = []
    if claim.support and claim.review != "failed":
        name = f"{wording.SUPPORT_MARKS[claim.support]} {words.support[claim.support]}"
        meaning = (
            view.meaning("not_found")
            if claim.support == "not_found"
            else words.support_meaning[claim.support]
        )
        verdicts.append([claim.support, name, meaning])
    name = f"{wording.FAILED_MARK} " * (claim.review == "failed") + words.review[claim.review]
    verdicts.append([claim.review, name, f"{words.review_meaning[claim.review]} {reasons}".strip()])
    if claim.missing:
        verdicts.append(["inferred", view.terms.left_open, one_line(claim.missing)])
    sources = [
        {
            "place": place(passage, words, passage.path),
            "heading": one_line(passage.heading),
            "warning": words.ocr if passage.ocr else "",
            "header": plain(passage.header),
            "pieces": [plain(piece) for piece in _pieces(passage)],
        }
        for passage in claim.citations
    ]
    return {
        "text": "" if claim.support == "quoted" else plain(claim.text),
        "verdicts": verdicts,
        "sources": sources,
    }


def _pieces(passage: Passage) -> Iterator[str]:
    """The quote in pieces, of which every second one backs the claim. With no highlight, all of it does."""
    quote, spans, done = passage.quote, [], 0
    for text in filter(None, passage.highlights):
        start = quote.find(text, done) if text in quote[done:] else quote.find(text)
        if start >= 0:
            spans.append((start, done := start + len(text)))
    done = 0
    for start, end in sorted(spans) or [(0, len(quote))]:
        yield quote[done:start]
        yield quote[max(start, done) : end]
        done = max(done, end)
    yield quote[done:]


def _pointers(view: View, cell: Cell) -> str:
    """The citations that a cell shows on paper. Its row has the document's name already."""
    found = [
        text if view.is_questionnaire else text.removeprefix(one_line(passage.name or passage.path)).strip()
        for claim in cell.claims
        for in_file in places(claim.citations, view.words)
        for text, passage in in_file
    ]
    return ", ".join(f"L{text[1:]}" if text.startswith(":") else text for text in found)
