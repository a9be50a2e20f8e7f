"""What a column holds, counted by code, for a table that is too large to show."""

from collections import Counter

from ...state import Money, Value
from ...text.safe import one_line
from . import summary
from .values import figure, worded
from .view import View

VALUES_SHOWN = 5
LONGEST_VALUE = 40


def tally(view: View, index: int) -> str:
    """Such as "Yes (12), No (3); 2 not found". A value that failed review counts only as that."""
    cells, words = [row.cells[index] for row in view.started], view.words
    values: list[Value] = [
        cell.value for cell in cells if cell.value is not None and "failed" not in cell.marks
    ]
    others = Counter(
        view.mark_names["failed"] if "failed" in cell.marks else cell.text
        for cell in cells
        if cell.value is None or "failed" in cell.marks
    )
    groups = [
        _values(view, values, view.columns[index].type) if values else [],
        [summary.tallied(view, count, name) for name, count in others.most_common()],
    ]
    return words.semicolon.join(words.comma.join(group) for group in groups if group)


def _values(view: View, values: list[Value], kind: str | None) -> list[str]:
    terms = view.terms
    answered = [terms.answered.format(count=figure(len(values), terms))]
    if view.quotes_only or view.is_questionnaire:
        return (
            answered
            if view.is_questionnaire
            else [summary.tallied(view, len(values), view.words.support["quoted"])]
        )
    if kind in ("number", "money", "date"):
        return answered + _ranges(view, values)
    counts = Counter(
        one_line(worded(item, terms))
        for value in values
        for item in (dict.fromkeys(value) if isinstance(value, list) else [value])
    )
    if kind not in ("yes_no", "choice") and max(counts.values(), default=1) == 1:
        return answered
    named = [f"{one_line(text, LONGEST_VALUE)} ×{figure(n, terms)}" for text, n in counts.most_common()]
    return summary.bounded(view, named, VALUES_SHOWN)


def _ranges(view: View, values: list[Value]) -> list[str]:
    """One for each currency, since amounts in two cannot be compared."""
    comparable: dict[tuple[bool, str], list] = {}
    for value in values:
        unit = value.currency if isinstance(value, Money) else ""
        size = value.amount if isinstance(value, Money) else value
        if not isinstance(size, list):
            comparable.setdefault((isinstance(size, str), unit), []).append((size, value))
    ranges = []
    for group in comparable.values():
        ends = [pick(group, key=lambda each: each[0])[1] for pick in (min, max)]
        least, most = (one_line(worded(end, view.terms), LONGEST_VALUE) for end in ends)
        ranges.append(least if least == most else view.terms.range.format(least=least, most=most))
    return summary.bounded(view, ranges, VALUES_SHOWN)
