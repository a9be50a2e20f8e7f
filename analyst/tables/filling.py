"""One job from start to end: write the cells that it lacks, check them, and revise those that fail."""

from collections.abc import Sequence

from ...errors import InputError
from ...models.chat import Chat, Overflow
from ...models.meter import ModelStop
from ...review import verdicts
from ...review.cases import Case
from ...review.cell_rules import broken_cell_rules
from ...runtime.step import Step
from ...state import Brief, Claim, Evidence, Passage, Review, Row, Stop
from ...tables.estimate import asks_in_a_call, fits_whole
from ...tables.rows import Ask, Job
from .replies import cell_text
from .sources import Sources
from .writing import Writer

READINGS_ON = 2
KEPT_WHEN_READING_ON = 2  # of a question's first passages
LEADS_IN_REVISION = 3  # times what the reviewer saw
OF_A_DOCUMENT = "Each claim answers the question in its brackets, for one document: a value, a bar and why."
OF_A_QUESTIONNAIRE = "Each claim answers the question in its brackets, for the documents' organisation."


def filled(
    job: Job, brief: Brief, guidance: Sequence[str], chat: Chat, step: Step
) -> tuple[list[Row], Stop | None]:
    """The job's rows, with all that was done before any stop."""
    work = _Work(job, brief, guidance, chat, step)
    try:
        work.write()
        if brief.options.review:
            work.review()
            for _ in range(brief.options.max_revisions):
                if not work.revise():
                    break
                work.review()
    except ModelStop as stopped:
        return work.rows(stopped.stop.reason), stopped.stop
    except InputError as error:  # The document has just gone. The next listing will say so.
        return work.rows(str(error)), None
    return work.rows(""), None


class _Work:
    def __init__(self, job: Job, brief: Brief, guidance: Sequence[str], chat: Chat, step: Step) -> None:
        corpus = step.workspace.documents(brief)
        self.job, self.brief, self.chat, self.step = job, brief, chat, step
        self.asks = list(job.asks)
        self.sources = Sources(job, corpus, fits_whole(job, chat.room(brief.options.context_tokens)))
        self.writer = Writer(self.sources, brief, guidance, chat, step)
        self.writer.cited = {name: item for row in job.rows for name, item in row.evidence.items()}
        stored = {row.name: row.cells for row in job.rows}
        # Cells go by their place among the asks.
        self.cells = {
            at: cell for at, ask in enumerate(job.asks) if (cell := stored[ask.row].get(ask.column.key))
        }
        # What failed in a finished row has had its revisions, and a person has the last word.
        finished = {row.name for row in job.rows if not row.stopped}
        self.settled = {
            at
            for at, cell in self.cells.items()
            if cell.person or (cell.review == "failed" and job.asks[at].row in finished)
        }
        self.hints = {row.name: row.hints for row in job.rows}

    def write(self) -> None:
        new = [at for at in range(len(self.asks)) if at not in self.cells]
        if new and self.sources.is_whole:
            try:
                self._ask(new, [self.sources.passages], may_read_on=False)
                return
            except Overflow:  # the model's context is smaller than we were told
                self.sources.is_whole = False
        if new and not self.job.path:
            for at, ask in zip(new, self.writer.with_queries([self.asks[at] for at in new]), strict=True):
                self.asks[at] = ask
        for group in self._groups(new):
            self.step.meter.add(tool_calls=sum(len(self.asks[at].column.queries) or 1 for at in group))
            shown = {at: self.sources.found(self.asks[at].column, []) for at in group}
            for left in reversed(range(min(READINGS_ON + 1, self.brief.options.max_steps))):
                more = self._ask(list(shown), list(shown.values()), may_read_on=left > 0)
                shown = {at: [*found, *shown[at][:KEPT_WHEN_READING_ON]] for at, found in more.items()}
                if not shown:
                    break

    def review(self) -> None:
        cases = [self._case(at) for at in self._open("rules_only")]
        about = OF_A_DOCUMENT if self.job.path else OF_A_QUESTIONNAIRE
        setting = verdicts.Setting(
            self.brief.options, f"Today: {self.brief.today}\n{about}", language=self.brief.language
        )
        for batch in verdicts.batches(cases, setting):
            for name, issues in verdicts.judge(self.chat, batch, self.step.meter, setting):
                cell = self.cells[int(name)]
                self.cells[int(name)] = self.step.fail(cell, issues) if issues else cell.but(review="passed")

    def revise(self) -> bool:
        """Says whether anything was left to try."""
        before = {at: self.cells[at] for at in self._open("failed")}
        for group in self._groups(list(before)):
            shown = [[*self._cited(at), *self._leads(at, LEADS_IN_REVISION)] for at in group]
            notes = [
                f"  Your answer was: {cell_text(before[at])}\n  A review found: "
                + " ".join(" ".join(issue.reason.split()) for issue in before[at].issues)
                for at in group
            ]
            self._ask(group, shown, may_read_on=False, notes=notes)
        for at, old in before.items():
            new = self.cells[at]
            if (cell_text(new), new.support, new.evidence) == (cell_text(old), old.support, old.evidence):
                self.cells[at] = old  # If it were judged again, it might pass by chance.
                self.settled.add(at)
            else:
                self.step.log("revision", cell_text(new), claim=new.id, before=cell_text(old))
        return bool(before)

    def rows(self, stopped: str) -> list[Row]:
        """A stop counts only for the rows that it left unfinished."""
        waiting = {*self._open("rules_only"), *self._open("failed")}
        rows = []
        for row in self.job.rows:
            own = {at: ask.column.key for at, ask in enumerate(self.asks) if ask.row == row.name}
            cells = row.cells | {key: self.cells[at] for at, key in own.items() if at in self.cells}
            kept = [*cells.values(), *row.before_correction.values()]
            is_left = any(at in waiting or at not in self.cells for at in own)
            changes = {
                "evidence": {name: self.writer.cited[name] for cell in kept for name in cell.evidence},
                "hints": {key: hint for key, hint in row.hints.items() if key not in cells},
            }
            rows.append(row.but(cells=cells, stopped=stopped * is_left, **changes))
        return rows

    def _open(self, review: Review) -> list[int]:
        return [
            at for at, cell in sorted(self.cells.items()) if cell.review == review and at not in self.settled
        ]

    def _groups(self, places: list[int]) -> list[list[int]]:
        size = asks_in_a_call(self.chat.room(self.brief.options.context_tokens))
        return [places[at : at + size] for at in range(0, len(places), size)]

    def _ask(
        self, places: list[int], shown: list[list[Passage]], may_read_on: bool, notes: Sequence[str] = ()
    ) -> dict[int, list[Passage]]:
        """Keep the cells that come back. Returns the further text for those that did not."""
        asks = [self.asks[at] for at in places]
        hints = [self.hints[row].get(column.key) for row, column in asks]
        notes = notes or [f"  The user asks again: {hint}" if hint else "" for hint in hints]
        replies = self.writer.cells(asks, shown, may_read_on, notes)
        more = {}
        for at, reply in zip(places, replies, strict=True):
            if isinstance(reply, Claim):
                self.cells[at] = self._ruled(reply, self.asks[at], self.cells.get(at))
            else:
                more[at] = reply
        return more

    def _ruled(self, cell: Claim, ask: Ask, before: Claim | None) -> Claim:
        before = before or cell
        refuted = [*before.refuted, *(one.reason for one in before.issues if one.kind == "number")]
        cell = cell.but(id=f"{ask.row} / {ask.column.name}" if self.job.path else ask.row, refuted=refuted)
        issues = [*cell.issues, *broken_cell_rules(cell, ask.column, self.writer.cited, self.brief)]
        return self.step.fail(cell, issues) if issues else cell.but(review="rules_only")

    def _cited(self, at: int) -> list[Passage]:
        return [
            item for name in self.cells[at].evidence if isinstance(item := self.writer.cited[name], Passage)
        ]

    def _leads(self, at: int, times: int = 1) -> list[Passage]:
        return self.sources.leads(self.asks[at].column, self.cells[at], [*self._cited(at)], times)

    def _case(self, at: int) -> Case:
        cell = self.cells[at]
        cited: list[Evidence] = [*self._cited(at)]
        text = "" if cell.support == "not_found" else cell_text(cell)
        return Case(str(at), text, cell.support, cited, [*self._leads(at)], self.asks[at].column.question)
