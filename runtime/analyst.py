"""The one seam between the graph and whoever does the thinking: a model, or quote mode."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from ..review.verdicts import Case
from ..state import Brief, Claim, Issue, Layout, Todo, Work
from .step import Step


@dataclass(frozen=True)
class Plan:
    todos: list[Todo]
    layout: Layout


@dataclass(frozen=True)
class Composition:
    claims: list[Claim]  # the headline, and the claims that were given a section
    layout: Layout


class Analyst(Protocol):
    """Any method may raise ModelStop."""

    @property
    def model(self) -> str | None:
        """The model's name. Without one nothing is reviewed or revised."""
        ...

    def plan(self, brief: Brief, previous: list[Todo], feedback: list[str], step: Step) -> Plan: ...

    def advance(self, work: Work, step: Step) -> Work:
        """Take one step, with at most one model call, towards `work.report`."""
        ...

    def compose(self, brief: Brief, claims: list[Claim], layout: Layout, step: Step) -> Composition: ...

    def judge(self, brief: Brief, cases: list[Case], step: Step) -> Iterator[tuple[str, list[Issue]]]: ...
