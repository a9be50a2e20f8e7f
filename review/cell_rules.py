"""The rules for a table's cell: those for any claim, and that its value is in what it cites."""

import re
from decimal import Decimal

from ..state import Brief, Claim, Column, Evidence, Issue, Money
from ..text.numerals import figures
from .answer_rules import broken_rules
from .rules import check_terms, source_text


def broken_cell_rules(
    cell: Claim, column: Column, evidence: dict[str, Evidence], brief: Brief
) -> list[Issue]:
    if cell.support == "not_found":  # code wrote it
        return []
    issues = broken_rules(cell, [cell], evidence, brief.but(question=column.question, earlier=[]))
    if issues or cell.support != "stated":
        return issues
    cited = [evidence[name] for name in cell.evidence]
    # The sentence has just passed, so a sum or a change of unit that it shows may be the value.
    backing = " ".join([cell.text, *map(source_text, cited)])
    value = cell.value.amount if isinstance(cell.value, Money) else cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        return [] if not value or _has_amount(backing, value) else [_not_given(f"{value:,}")]
    if column.type == "date" and isinstance(value, str):
        return [] if re.search(rf"{value[2:4]}(?!\d)", backing) else [_not_given(f"the year {value[:4]}")]
    if column.type == "text" and isinstance(value, str) and value != cell.text:
        return [
            one for one in check_terms(value, cited, f"{column.question} {cell.text}") if one.kind == "number"
        ]
    return []


def _has_amount(text: str, amount: float) -> bool:
    """On any scale, which a report often gives pages away. The reviewer judges the scale and the sign."""

    def digits(number: float) -> tuple[int, ...]:
        return Decimal(str(number)).normalize().as_tuple().digits

    return any(digits(float(one)) == digits(amount) for figure in figures(text) for one in figure.values)


def _not_given(what: str) -> Issue:
    return Issue(
        kind="value", reason=f"Its value is {what}, which neither its reason nor the cited text gives."
    )
