"""What a person is told about a form before it is filled."""

import re
from collections.abc import Mapping

from ..text.safe import one_line
from .grid import letter
from .layout import Layout
from .rows import Rows

_NAMED = 8
_PLACEHOLDER = re.compile(
    r"\W*(please )?(select|choose|enter)\b.{0,20}|[\W_]+|tb[dc]"
    r"|y(es)? ?/ ?no?.{0,8}|[dmy]{2,4}([./-][dmy]{2,4}){2}",
    re.IGNORECASE,
)

Waiting = Mapping[int, list[str]]  # the options of each row that has no answer yet


def describe(layout: Layout, total: int, waiting: Waiting) -> str:
    grid = layout.grid
    header = "no header" if layout.header is None else f"header in row {layout.header + 1}"
    where = f'Sheet "{one_line(grid.name)}", {header}' if grid.name else header.capitalize()
    if layout.ticks:
        answers = "as a tick in " + ", ".join(f'{letter(at)} ("{name}")' for name, at in layout.ticks.items())
    else:
        answers = f"in {'a new column ' * (layout.answer >= grid.width)}{layout.named(layout.answer)}"
    parts = [f"questions in column {layout.named(layout.question)}"]
    if layout.id is not None:
        is_titled = layout.id in layout.with_role("id")
        parts.append(f"ids in {layout.named(layout.id) if is_titled else letter(layout.id)}")
    if layout.section is not None:
        parts.append(f"sections in {layout.named(layout.section)}")
    parts.append(f"answers {answers}")
    if layout.comment is not None:
        parts.append(f"comments in {layout.named(layout.comment)}")
    counts = [f"{len(waiting):,} to answer"]
    if (listed := sum(map(bool, waiting.values()))) and not layout.ticks:
        counts[0] += f" ({listed:,} with a drop-down)"
    if total > len(waiting):
        counts.append(f"{total - len(waiting):,} answered already")
    return f"{where}: {', '.join(parts)}. {total:,} question{'s' * (total != 1)}: {', '.join(counts)}."


def notices_on(layout: Layout, rows: Rows, waiting: Waiting) -> list[str]:
    grid, notices = layout.grid, []

    def tell(what: str, places: list[int], column: int | None = None) -> None:
        """Each row by its number, with the beginning of its text if a column is given."""
        named = [
            f"{row + 1}" + (f' ("{one_line(text, 30)}")' if (text := grid.text(row, column)) else "")
            for row in places[:_NAMED]
        ]
        more = f" and {len(places) - _NAMED:,} more" if places[_NAMED:] else ""
        if places:
            notices.append(f"{what}: row{'s' * (len(places) > 1)} {', '.join(named)}{more}.")

    for reason, places in rows.passed_over.items():
        tell(f"Not asked, {reason}", places, layout.question)
    answered = [each.at for each in rows.questions if each.at not in waiting]
    tell(
        "Not asked, though the answer looks like a placeholder (empty the cell to have it filled)",
        [row for row in answered if _PLACEHOLDER.fullmatch(grid.text(row, layout.answer).strip())],
        layout.answer,
    )
    rules = {
        row: rule for row in waiting if not waiting[row] and (rule := grid.drop_down(row, layout.answer))
    }
    tell(
        "The drop-down list could not be read, so the answer may not be in it",
        [r for r in rules if rules[r].source],
    )
    tell(
        "The answer is written as text, which the cell's rule may not allow",
        [r for r in rules if not rules[r].source],
    )
    if layout.header is None:
        notices.append("The form has no header row, so the new columns get no headings.")
    if layout.answer in grid.hidden_columns and layout.answer < grid.width:
        notices.append(f"The answer column {letter(layout.answer)} is hidden, and stays so.")
    if any(layout.question in area.columns for area in grid.sortable):
        notices.append(
            "The new columns lie outside the sheet's table or filter, so sorting there leaves them behind."
        )
    if grid.is_protected:
        notices.append("The sheet is protected, and stays so. Unprotect it to delete the new columns.")
    return notices
