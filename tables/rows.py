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
from ..state import Column, Options, Passage, Row, Table, Todo

QUESTIONS_IN_A_JOB = 6  # of a questionnaire. They share one call's instructions.


class Ask(NamedTuple):
    """One cell."""

    row: str
    column: Column


class Job(NamedTuple):
    """What one context works on: a document's row, or a few of a questionnaire's questions."""

    rows: list[Row]
    asks: list[Ask]
    path: str = ""  # the only document that it may see; a questionnaire sees them all


def listed(table: Table, known: dict[str, Row], corpus: Corpus, manner: str) -> dict[str, Row]:
    """The rows as the folder is now. One keeps its cells unless its text or `manner` has changed."""
    skipped = corpus.refresh().skipped
    if table.form:
        names = [question.row for question in table.form.questions]
        return {name: _question(name, known.get(name), corpus, manner) for name in names}
    notes = {one.path: one.reason for one in skipped if one.reason != SAVED_ANSWER}
    digests, namesakes = corpus.digests(), defaultdict(list)
    everything = sorted({*digests, *notes})
    for path in everything:
        namesakes[path.rpartition("/")[2]].append(path)
    rows = {}
    for path in paths_within(everything, table.within):
        row = known.get(path) if path in digests else Row(name=path, note=notes[path])
        if row is None or (path in digests and row.version != f"{digests[path]} {manner}"):
            row = _document(path, corpus, manner)
        name = short_name(path, namesakes[path.rpartition("/")[2]])
        rows[path] = row.but(short_name="" if name == path else name)
    return rows


def as_it_is_now(job: Job, corpus: Corpus, manner: str) -> Job:
    """A document may have been edited while the table waited for its approval."""
    if not job.path:
        return job
    row = _document(job.path, corpus, manner)
    return (
        job
        if row.version == job.rows[0].version
        else job._replace(rows=[row], asks=job.asks * bool(row.version))
    )


def manner_of(model: str | None, options: Options) -> str:
    return f"{'written' if model else 'quoted'} {options.language or ''}"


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


def _question(name: str, known: Row | None, corpus: Corpus, manner: str) -> Row:
    """An answer stands while the text that it cites does."""
    try:
        if known and known.version == manner:
            cited = [one for one in known.evidence.values() if isinstance(one, Passage)]
            if all(still_holds(corpus.folder.document(one.path).lines, one) for one in cited):
                return known
    except Unreadable:
        pass
    return Row(name=name, version=manner)


def is_done(row: Row, columns: list[Column], reviews: bool) -> bool:
    cells = [row.cells.get(column.key) for column in columns]
    is_checked = all(cell and (cell.review != "rules_only" or not reviews) for cell in cells)
    return bool(row.version) and not row.stopped and is_checked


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
        if rows[name].version and not is_done(rows[name], columns, reviews)
    ][: defaults.TRIAL_ROWS if table.trial else None]
    size = QUESTIONS_IN_A_JOB if table.form else 1
    for group in (left[at : at + size] for at in range(0, len(left), size)):
        asks = {(row.name, one.key): Ask(row.name, one) for row in group for one in questions[row.name]}
        yield Job(group, list(asks.values()), "" if table.form else group[0].name)
