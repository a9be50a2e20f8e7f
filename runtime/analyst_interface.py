"""The one seam between the graph and whoever does the thinking: a model, or quote mode."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from ..review.cases import Case
from ..review.verdicts import Setting
from ..state import Brief, Column, Issue, Options, Row, State, Stop, Table, Todo, Work
from ..tables.rows import Job
from .step import Step, Update


class Analyst(Protocol):
    """Any method may raise ModelStop."""

    @property
    def model(self) -> str | None:
        """The model's name, which is None in quote mode."""
        ...

    def plan(self, brief: Brief, previous: list[Todo], feedback: list[str], step: Step) -> list[Todo]:
        """No todos mean that the question is about each document, and needs a table."""
        ...

    def advance(self, work: Work, step: Step) -> Work:
        """Take one step, with at most one model call, towards `work.report`."""
        ...

    def compose(self, state: State, step: Step) -> Update:
        """Make one answer of what several conversations found."""
        ...

    def reviews(self, options: Options) -> bool:
        """Whether claims go to `judge`, and those that fail to revision."""
        ...

    def judge(self, cases: list[Case], setting: Setting, step: Step) -> Iterator[tuple[str, list[Issue]]]: ...

    def plan_table(
        self, table: Table, known: list[Column], feedback: list[str], brief: Brief, step: Step
    ) -> Table:
        """Write its columns, or complete them. `known` are those that the thread has cells for."""
        ...

    def fill(
        self, job: Job, brief: Brief, guidance: Sequence[str], step: Step
    ) -> tuple[list[Row], Stop | None]:
        """Write and check a job's cells. A stop is returned, so that what was paid for is kept."""
        ...
