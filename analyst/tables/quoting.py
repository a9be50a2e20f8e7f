"""A table in quote mode: each cell is the best passage for its question."""

from ...errors import InputError
from ...report.labels import labels
from ...runtime.step import Step
from ...state import Brief, Claim, Row
from ...tables.rows import Job
from ..citing import Citer
from ..tight_quotes import tightened


def quoted(job: Job, brief: Brief, step: Step) -> list[Row]:
    corpus = step.workspace.documents(brief)
    rows, citer = {row.name: row for row in job.rows}, Citer(corpus, of_one_file=bool(job.path))
    nothing = Claim(
        id="", text=labels(brief.language).nothing_close, support="not_found", review="rules_only"
    )
    for name, column in job.asks:
        row, cell = rows[name], nothing
        if column.key in row.cells:
            continue
        step.meter.add(tool_calls=1)
        try:
            hits = [hit.passage for hit in corpus.search(column.question, 3, job.path).hits if hit.close]
        except InputError as error:  # The document has just gone. The next listing will say so.
            return [row.but(stopped=str(error)) for row in job.rows]
        if hits:
            best = tightened(hits[0], column.question, citer)
            cell = nothing.but(text=best.quote, value=best.quote, support="quoted", evidence=[best.digest()])
            row = row.but(evidence=row.evidence | {best.digest(): best})
        rows[name] = row.but(cells=row.cells | {column.key: cell})
    return [row.but(stopped="") for row in rows.values()]
