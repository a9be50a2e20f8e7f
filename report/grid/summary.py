"""What every format says about a table as a whole, in plain lines. Each does its own escaping."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ...text.safe import one_line
from ..reasons import reworded
from .values import counted, figure
from .view import MARKS, MATCH, View


class Section(NamedTuple):
    """A line, and perhaps a list under it."""

    line: str
    items: tuple[str, ...] = ()


def rows_counted(view: View, count: int) -> str:
    return counted(count, view.terms.rows["questions" if view.is_questionnaire else "documents"], view.terms)


def coverage(view: View) -> str:
    """Such as "38 of 40 documents"."""
    if known := view.result.coverage:
        done, total = known.done, known.total
    else:
        done = sum(all(cell.is_read or "kept" in cell.marks for cell in row.cells) for row in view.started)
        total = len(view.rows)
    return view.terms.coverage.format(done=figure(done, view.terms), rows=rows_counted(view, total))


def mark_counts(view: View) -> dict[str, int]:
    counts = Counter(mark for row in view.rows for cell in row.cells for mark in cell.marks)
    return {mark: counts[mark] for mark in MARKS if counts[mark] and mark != "waiting"}


def doubt(view: View) -> str:
    """Such as "Cells: 1 failed review, 3 inferred." Empty when no cell is marked."""
    words, terms = view.words, view.terms
    parts = [tallied(view, count, view.mark_names[mark]) for mark, count in mark_counts(view).items()]
    return terms.cells + words.colon + words.comma.join(parts) + words.stop if parts else ""


def tallied(view: View, count: int, what: str) -> str:
    return view.terms.tally.format(count=figure(count, view.terms), what=what)


def left(view: View) -> dict[str, str]:
    """Why each row that was left was left."""
    unread = {
        row.about.name: " ".join(view.reasons(cell))
        for row in view.rows
        for cell in row.cells
        if "unread" in cell.marks
    }
    known = view.result.coverage
    return unread | {
        one.row: reworded(one_line(one.reason), view.words.code) for one in (known.left if known else [])
    }


def caveats(view: View, limit: int | None = None) -> list[Section]:
    """The rows that were left or read in part, with the reasons, and what the mark on a row means."""
    why, words = left(view), view.words
    notes = [(row.about.name, row.about.note) for row in view.rows if row.about.name not in why]
    sections = [
        Section(words.todos_left + words.colon.rstrip(" "), by_reason(view, why.items(), limit)),
        Section(view.terms.notes + words.colon.rstrip(" "), by_reason(view, notes, limit)),
    ]
    sections = [section for section in sections if section.items]
    if matching := sum(bool(row.about.matches) for row in view.rows):
        sections.append(Section(view.terms.matching.format(mark=MATCH, count=figure(matching, view.terms))))
    return sections


def by_reason(view: View, rows: Iterable[tuple[str, str]], limit: int | None) -> tuple[str, ...]:
    """A line for each reason, since a spent budget leaves hundreds of rows for the same one."""
    named: dict[str, list[str]] = {}
    for name, reason in rows:
        if reason:
            named.setdefault(one_line(reason).rstrip(".。"), []).append(one_line(name))
    words = view.words
    # With a colon between them, `check` would take "a.md" and "line 3" for a citation.
    lines = [f"{words.comma.join(bounded(view, names, limit))} → {reason}" for reason, names in named.items()]
    return tuple(bounded(view, lines, limit))


def bounded(view: View, lines: list[str], limit: int | None) -> list[str]:
    if limit is None or len(lines) <= limit + 1:
        return lines
    return [*lines[:limit], view.words.more.format(count=figure(len(lines) - limit, view.terms))]


def first_rows(view: View, count: int) -> str:
    terms = view.terms
    return terms.first_rows.format(count=figure(count, terms), total=figure(len(view.started), terms))


def get_all(view: View) -> str:
    command = one_line(f"chapterverse show {view.result.thread[:8]} -o table.xlsx -o table.html")
    return view.terms.get_all.format(command=command)
