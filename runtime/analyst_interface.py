"""The one seam between the graph and whoever does the thinking: a model, or quote mode."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from ..review.verdicts import Case
from ..state import Brief, Issue, Layout, Options, State, Todo, Work
from .step import Step, Update


@dataclass(frozen=True)
class Plan:
    todos: list[Todo]
    layout: Layout


class Analyst(Protocol):
    """Any method may raise ModelStop."""

    @property
    def model(self) -> str | None:
        """The model's name, which is None in quote mode."""
        ...

    def plan(self, brief: Brief, previous: list[Todo], feedback: list[str], step: Step) -> Plan: ...

    def advance(self, work: Work, step: Step) -> Work:
        """Take one step, with at most one model call, towards `work.report`."""
        ...

    def compose(self, state: State, step: Step) -> Update:
        """Add a headline to the claims, and arrange them."""
        ...

    def reviews(self, options: Options) -> bool:
        """Whether claims go to `judge`, and those that fail to revision."""
        ...

    def judge(self, brief: Brief, cases: list[Case], step: Step) -> Iterator[tuple[str, list[Issue]]]: ...
