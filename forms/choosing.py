"""Choosing the sheet that is the form, among covers, instructions and lists."""

from dataclasses import dataclass
from typing import NamedTuple

from ..errors import InputError
from ..text.safe import one_line
from .finding import NONE_FOUND, Ambiguous, NoQuestions, find_layout
from .grid import Grid
from .header import known_header
from .labels import asks, role_of
from .layout import Layout
from .rows import Rows, sort_rows


class _Signs(NamedTuple):
    """What makes a sheet a form, the weightiest first."""

    asks: bool = False
    has_open_rows: bool = False
    has_answer_column: bool = False
    has_header: bool = False
    has_rows: bool = False


@dataclass
class _Reading:
    grid: Grid
    signs: _Signs
    outcome: tuple[Layout, Rows] | InputError

    def __str__(self) -> str:
        name = f'"{one_line(self.grid.name)}"'
        return (
            name if isinstance(self.outcome, InputError) else f"{name} ({len(self.outcome[1].questions):,})"
        )


def choose(grids: list[Grid], *columns: str | None) -> tuple[Layout, Rows]:
    readings = [_read(grid, *columns) for grid in grids]
    best = max((each.signs for each in readings), default=_Signs())
    found = [each for each in readings if each.signs == best]
    if not best.has_rows and any(
        columns
    ):  # A flag fits no sheet: say so of the one that is most like a form.
        found = sorted(found, key=lambda each: _read(each.grid, None, None).signs)[-1:]
    if not best.has_rows and len(found) != 1:
        raise InputError(
            "No visible sheet has questions. Name their place with --sheet and --question-column."
        )
    if len(found) > 1:
        names = ", ".join(str(each) for each in readings if each.signs == best or each.signs.asks)
        raise InputError(f"Several sheets have questions: {names}. Choose with --sheet.")
    if isinstance(outcome := found[0].outcome, InputError):
        raise InputError(f"Sheet {found[0]}: {outcome}" if found[0].grid.name else str(outcome))
    return outcome


def other_forms(grids: list[Grid]) -> list[str]:
    """The sheets that may have questions, each with their count if that is clear."""
    readings = (_read(grid, None, None) for grid in grids)
    return [str(each) for each in readings if each.signs.asks or each.signs.has_header]


def _read(grid: Grid, question_column: str | None, answer_column: str | None) -> _Reading:
    try:
        layout = find_layout(grid, question_column, answer_column)
    except NoQuestions as error:
        return _Reading(grid, _Signs(), error)
    except Ambiguous as error:
        header = known_header(grid, [question_column, answer_column])
        roles = set(map(role_of, grid.visible[header].values())) if header is not None else set()
        asked = sum(asks(text) for cells in grid.visible.values() for text in cells.values())
        is_form = asked > 2 or bool(roles & {"question", "answer", "yes_no"})
        return _Reading(grid, _Signs(is_form, True, is_form, is_form, True), error)
    rows = sort_rows(layout)
    if not (places := [each.at for each in rows.questions]):
        return _Reading(grid, _Signs(), InputError(NONE_FOUND))
    has_answers = layout.header is not None and layout.answer < grid.width
    role = role_of(layout.labels.get(layout.question, ""))
    asked = sum(asks(grid.text(row, layout.question)) for row in places)
    is_asking = role == "question" or (role == "statement" and has_answers) or asked > len(places) / 3
    is_open = not all(map(layout.answer_in, places))
    return _Reading(
        grid, _Signs(is_asking, is_open, has_answers, has_answers or bool(role), True), (layout, rows)
    )
