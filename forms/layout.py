"""Where the parts of a form are."""

from dataclasses import dataclass, field

from ..text.safe import one_line
from .grid import Grid, letter
from .header import added_before, labels_of
from .labels import Role, asks, folded, is_verdict, role_of

FORMULA = "(a formula)"  # the answer of a cell whose formula shows nothing


@dataclass
class Layout:
    grid: Grid
    header: int | None = None
    labels: dict[int, str] = field(default_factory=dict)
    first: int = 0  # the first row under the header
    rows: list[int] = field(default_factory=list)  # from there on, those with text in the question column
    question: int = 0
    answer: int = 0  # the first past the grid's width, if the form has none of its own
    id: int | None = None
    section: int | None = None
    comment: int | None = None
    ticks: dict[str, int] = field(default_factory=dict)  # "Yes" and "No" as a column each
    ours: dict[str, int] = field(default_factory=dict)  # what an earlier filling added

    def set_header(self, row: int | None) -> None:
        if row is not None:
            self.header, self.first, self.labels = row, row + 1, labels_of(self.grid, row)
            self.ours = added_before(self.labels)

    def named(self, column: int) -> str:
        label = one_line(self.labels.get(column, ""), 40)
        return f'{letter(column)} ("{label}")' if label else letter(column)

    def with_role(self, *roles: Role) -> list[int]:
        own = (at for at in self.labels if at not in self.ours.values())
        return [at for at in own if role_of(self.labels[at]) in roles]

    def texts(self, column: int) -> list[str]:
        return [text for row in self.rows if (text := self.grid.text(row, column))]

    def has_list(self, column: int) -> bool:
        return any((found := self.grid.drop_down(row, column)) and found.source for row in self.rows[:100])

    def repeats_header(self, row: int) -> bool:
        """Some forms head each section anew."""
        return not asks(self.grid.text(row, self.question)) and any(
            folded(self.grid.text(row, at)) == folded(label) and not is_verdict(label)
            for at in (self.question, self.answer)
            if (label := self.labels.get(at))
        )

    def answer_in(self, row: int) -> str:
        grid = self.grid
        if ticked := [name for name, column in self.ticks.items() if grid.text(row, column)]:
            return ", ".join(ticked)
        is_formula = any((row, column) in grid.formulas for column in (self.answer, *self.ticks.values()))
        return grid.text(row, self.answer).strip() or (FORMULA if is_formula else "")
