"""Any result as rows and columns: its table over documents, the tables that a model wrote, or its claims."""

import re
from collections import Counter

from ...answer.claims import is_gap, is_title
from ...answer.result import CitedClaim, GridRow, Result
from ...state import Column
from .. import wording
from ..placing import placed
from .view import Cell, Row, View

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")  # "3.10" may be a version, and "007" a code.
Written = dict[int, dict[int, list[CitedClaim]]]  # by row and by column


def view_of(result: Result) -> View:
    view = View(result)
    if result.table:
        return view
    tables: dict[str, Written] = {}
    for spot, claim in placed(result):
        if spot.cell:
            down, across = spot.cell
            tables.setdefault(spot.block, {}).setdefault(down, {}).setdefault(across, []).append(claim)
        elif not _is_mere_title(claim):
            view.prose.append(claim)
    if tables:
        _stack(view, list(tables.values()))
    else:
        view.keys, view.columns = [view.terms.id], [Column(name=view.words.answer, question="")]
        for number, claim in enumerate(view.prose, 1):
            view.rows.append(Row(GridRow(name=str(number)), [str(number)], [view.cell(claim.text, [claim])]))
        view.prose = []
    for line in wording.not_covered(result.but(claims=list(filter(is_gap, result.claims))), view.words):
        about = GridRow(name=view.words.not_answered, note=line)
        view.rows.append(Row(about, [""] * len(view.keys), [view.cell(None, []) for _ in view.columns]))
    return view


def _stack(view: View, tables: list[Written]) -> None:
    """One under another. Columns of the same name are one column."""
    rows: list[dict[tuple[str, int], Cell]] = []
    columns: dict[tuple[str, int], None] = {}
    for table in tables:
        seen: Counter[str] = Counter()
        names = []
        for across in range(1 + max(across for row in table.values() for across in row)):
            header = table.get(0, {}).get(across, [])
            view.prose += [claim for claim in header if not _is_mere_title(claim)]
            seen[name := _text(header)] += 1
            names.append((name, seen[name]))
        columns |= dict.fromkeys(names)
        for down in sorted(set(table) - {0}):
            rows.append({name: _cell(view, table[down].get(at, [])) for at, name in enumerate(names)})
    view.columns = [Column(name=name, question="") for name, _ in columns]
    for row in rows:
        cells = [row.get(name) or view.cell(None, []) for name in columns]
        view.rows.append(Row(GridRow(name=next(iter(row.values())).text), [], cells))


def _cell(view: View, claims: list[CitedClaim]) -> Cell:
    text = _text(claims)
    value = int(text) if _WHOLE_NUMBER.fullmatch(text) else text
    return view.cell(value, [claim for claim in claims if not _is_mere_title(claim)])


def _text(claims: list[CitedClaim]) -> str:
    return " ".join(claim.text for claim in claims)


def _is_mere_title(claim: CitedClaim) -> bool:
    return is_title(claim) and claim.review != "failed"
