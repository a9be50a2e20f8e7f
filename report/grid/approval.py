"""What a person reads before a table runs: its columns, its rows and what it should cost."""

from math import floor, log10

from ...answer.result import Result
from ...state import Column, Estimate
from ...text.safe import one_line
from .. import wording
from . import summary
from .summary import Section
from .values import counted, figure
from .view import View

NAMES_SHOWN = 10


def approval_text(result: Result) -> str:
    """The approval as plain text, without the cells of a trial."""
    view = View(result)
    sections = approval(view) + [Section(note) for note in wording.notes(result, view.words)]
    return "\n\n".join("\n".join([line, *(f"- {item}" for item in items)]) for line, items in sections)


def approval(view: View) -> list[Section]:
    grid, words, terms = view.result.table, view.words, view.terms
    if grid is None:
        return []
    rows = summary.rows_counted(view, len(grid.rows))
    if kept := sum(bool(row.kept) for row in grid.rows):
        rows += words.comma + summary.tallied(view, kept, terms.kept)
    sections = [Section(one_line(grid.found)) if view.is_questionnaire else columns(view)]
    sections.append(Section(rows + words.stop))
    if notes := summary.by_reason(view, [(row.name, row.note) for row in grid.rows], NAMES_SHOWN):
        title = terms.notes if view.is_questionnaire else terms.unreadable
        sections.append(Section(title + words.colon.rstrip(" "), notes))
    if grid.estimate:
        sections += map(Section, _cost(view, grid.estimate))
    return [section for section in sections if section.line]


def columns(view: View) -> Section:
    title = view.terms.columns + view.words.colon.rstrip(" ")
    return Section(title, tuple(described(view, column) for column in view.columns))


def described(view: View, column: Column) -> str:
    words = view.words
    kind = view.terms.types[column.type or "text"]
    options = column.options and words.colon + " | ".join(column.options)
    question = "" if column.question in ("", column.name) else words.colon + column.question
    return one_line(f"{column.name} [{kind}{options or ''}]{question}")


def _cost(view: View, estimate: Estimate) -> list[str]:
    words, terms = view.words, view.terms
    parts = [terms.to_do.format(rows=summary.rows_counted(view, estimate.rows))]
    if view.result.model is None:
        return [parts[0] + words.stop]
    parts.append(terms.estimate.format(tokens=figure(_roughly(estimate.tokens), terms)))
    parts.append(counted(estimate.calls, terms.calls, terms))
    if estimate.money is not None:
        parts.append(terms.money.format(money=figure(_roughly(estimate.money), terms, 2)))
    lines = [words.comma.join(parts) + words.stop]
    if grants := estimate.grants:
        calls = counted(grants.calls, terms.calls, terms)
        lines.append(terms.grants.format(tokens=figure(grants.tokens, terms), calls=calls))
    return lines


def _roughly(number: float) -> float:
    """To two digits, since more would promise what an estimate cannot keep."""
    return round(number, 1 - floor(log10(number))) if number > 0 else 0
