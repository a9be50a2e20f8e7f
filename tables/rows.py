"""Listing a table's rows, and finding the work that is left on them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .. import defaults
from ..corpus.corpus import Corpus
from ..corpus.document import still_holds
from ..corpus.names import paths_within, short_name
from ..corpus.own_output import SAVED_ANSWER
from ..errors import InputError, Unreadable
from ..models.meter import text_tokens
from ..state import Brief, Column, Passage, Row, Stop, Table, Todo
from .marks import with_corrections

QUESTIONS_IN_A_JOB = 10  # of a questionnaire. They share one call's instructions.
ROWS_LEFT = Stop(status="partial", reason="Some rows are still to be done.")


class Ask(NamedTuple):
    """One cell."""

    row: str
    column: Column


class Job(NamedTuple):
    """What one context works on: a document's row, or a few of a questionnaire's questions."""

    rows: list[Row]
    asks: list[Ask]
    path: str = ""  # the only document that it may see; a questionnaire sees them all


def listed(
    table: Table, known: dict[str, Row], corpus: Corpus, brief: Brief, model: str | None
) -> dict[str, Row]:
    """The rows as the folder is now. One keeps its cells unless its text or how it is read has changed."""
    skipped, manner = corpus.refresh().skipped, _manner(model, brief)
    if table.form:
        rows = {one.row: known.get(one.row) for one in table.form.questions}
        return {
            name: row
            if row and _stands(row, corpus, manner)
            else with_corrections(Row(name=name, version=manner), row, brief.language)
            for name, row in rows.items()
        }
    notes = {one.path: one.reason for one in skipped if one.reason != SAVED_ANSWER}
    digests, namesakes = corpus.digests(), defaultdict(list)
    everything = sorted({*digests, *notes})
    for path in everything:
        namesakes[path.rpartition("/")[2]].append(path)
    rows = {}
    for path in paths_within(everything, table.within):
        row = known.get(path)
        if row is None or row.version != f"{digests.get(path)} {manner}":
            new = _document(path, corpus, manner) if path in digests else Row(name=path, note=notes[path])
            row = with_corrections(new, row, brief.language)
        name = short_name(path, namesakes[path.rpartition("/")[2]])
        rows[path] = row.but(short_name="" if name == path else name)
    return rows


def as_it_is_now(job: Job, corpus: Corpus, brief: Brief, model: str | None) -> Job:
    """A document may have been edited while the table waited for its approval."""
    row = _document(job.path, corpus, _manner(model, brief)) if job.path else None
    if row is None or row.version == job.rows[0].version:
        return job
    return Job([with_corrections(row, job.rows[0], brief.language)], job.asks * bool(row.version), job.path)


def _manner(model: str | None, brief: Brief) -> str:
    return f"{'written' if model else 'quoted'} {brief.options.language or ''}"


def refuse_if_too_large(rows: int, columns: int) -> None:
    if rows * columns > defaults.MAX_CELLS:
        raise InputError(
            f"{rows:,} documents by {columns} columns are over the limit of {defaults.MAX_CELLS:,} cells; "
            "narrow the folder with --include, or ask fewer columns."
        )


def _document(path: str, corpus: Corpus, manner: str) -> Row:
    try:
        document = corpus.folder.document(path)
    except Unreadable as error:
        return Row(name=path, note=error.reason)
    if not document.blocks:
        return Row(name=path, note="it has no text")
    tokens = max(text_tokens("\n".join(document.lines)), 1)
    return Row(name=path, version=f"{document.digest} {manner}", tokens=tokens, note=document.gap)


def _stands(row: Row, corpus: Corpus, manner: str) -> bool:
    """A questionnaire's answer stands while the text that it cites does."""
    cited = [one for one in row.evidence.values() if isinstance(one, Passage)]
    try:
        return row.version == manner and all(
            still_holds(corpus.folder.document(one.path).lines, one) for one in cited
        )
    except Unreadable:
        return False


def is_done(row: Row, columns: list[Column], reviews: bool) -> bool:
    cells = [row.cells.get(column.key) for column in columns]
    is_checked = all(cell and (cell.person or cell.review != "rules_only" or not reviews) for cell in cells)
    return is_checked and not row.stopped


def todos_for(table: Table, rows: dict[str, Row], reviews: bool) -> list[Todo]:
    todos = []
    for number, (name, columns) in enumerate(table.questions().items(), 1):
        row = rows[name]
        status = "completed" if is_done(row, columns, reviews) else "pending" if row.version else "failed"
        content = columns[0].question if table.form and columns else name
        todos.append(Todo(id=f"t{number}", content=content, status=status, depends_on=[]))
    return todos


def jobs_for(table: Table, rows: dict[str, Row], reviews: bool) -> Iterator[Job]:
    """Always in one order, by which a resumed run finds the jobs that it has finished."""
    questions = table.questions()
    left = [
        rows[name]
        for name, columns in questions.items()
        if table.only in ("", name) and rows[name].version and not is_done(rows[name], columns, reviews)
    ][: defaults.TRIAL_ROWS if table.trial else None]
    size = QUESTIONS_IN_A_JOB if table.form else 1
    for group in (left[at : at + size] for at in range(0, len(left), size)):
        asks = {(row.name, one.key): Ask(row.name, one) for row in group for one in questions[row.name]}
        yield Job(group, list(asks.values()), "" if table.form else group[0].name)
