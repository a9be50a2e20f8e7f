"""Answering a question from a table's cells. Code does every count and sum, and writes the sentences."""

import operator
import re
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from typing import Any, Literal

from ..answer.grid import cell_id
from ..report.counts import CountWords, count_words
from ..state import HEADLINE, Claim, Column, Condition, Count, Money, Row, Run, Spot, Table, Value
from .values import value_text

NAMES_SHOWN = 12
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_AMOUNTS = ("number", "money")
Outcome = Literal["yes", "no", "silent", "unsure"]
_WEIGHTIEST_FIRST = ("no", "unsure", "silent", "yes")


def problem_with(count: Count, columns: list[Column]) -> str:
    types = {column.name: column.type for column in columns}
    for one in count.where:
        if one.column not in types or (one.test in _ORDERS and types[one.column] not in (*_AMOUNTS, "date")):
            return f"{one.column!r} is no column that {one.test} can test"
    allowed = (*_AMOUNTS, *["date"] * (count.measure in ("min", "max")))
    if count.measure != "count" and types.get(count.of) not in allowed:
        return f"{count.of!r} is no column that has a {count.measure}"
    return ""


def counted(table: Table, rows: dict[str, Row], language: str | None) -> Table:
    """The table with its summary, and with the rows that its first count picks out."""
    words, claims, matches = count_words(language), [], None
    places = {column.name: at for at, column in enumerate(table.columns)}
    columns = {column.name: column for column in table.columns}
    for count in table.counts:
        used = list(dict.fromkeys(filter(None, [*(one.column for one in count.where), count.of])))
        cells = {name: {one: rows[name].cells.get(columns[one].key) for one in used} for name in table.rows}
        groups: defaultdict[Outcome, list[str]] = defaultdict(list)
        values: dict[str, Value] = {}
        for name in table.rows:
            outcome, cell = _outcome(count, cells[name], columns), cells[name].get(count.of)
            # A row that lacks what is measured still matches, and is named as not counted too.
            if outcome == "yes" and count.of and (doubt := _doubt(cell)):
                groups[doubt].append(name)
            elif outcome == "yes" and cell:
                values[name] = cell.value
            groups[outcome].append(name)
        sentences = _sentences(count, groups, values, len(table.rows), rows, words)
        picked, tested = set(groups["yes"]), {one.column for one in count.where}
        basis = {
            cell_id(at, places[one]): cell
            for at, name in enumerate(table.rows)
            if name in picked
            for one, cell in cells[name].items()
            if cell and (one in tested or name in values)
        }
        claim = Claim(
            id=f"count-{len(claims) + 1}" if claims else HEADLINE,
            text=" ".join(sentences),
            runs=[Run(text=sentences[0], bold=True), *(Run(text=f" {one}") for one in sentences[1:])],
            support="inferred" if any(cell.support == "inferred" for cell in basis.values()) else "stated",
            review="passed"
            if all(
                cell.review == "passed" and cell.evidence for cell in basis.values() if cell.value is not None
            )
            else "rules_only",
            rests_on=list(basis),
            spot=Spot(block=f"count-{len(claims)}", order=[len(claims)]),
        )
        claims.append(claim)
        matches = groups["yes"] if matches is None and count.where else matches
    return table.but(summary=claims, matches=matches)


def _outcome(count: Count, cells: dict[str, Claim | None], columns: dict[str, Column]) -> Outcome:
    """One condition that surely fails settles it, whatever is unknown about the others."""
    outcomes: list[Outcome] = [_tested(one, cells[one.column], columns[one.column]) for one in count.where]
    return min(outcomes, key=_WEIGHTIEST_FIRST.index) if outcomes else "yes"


def _doubt(cell: Claim | None) -> Outcome | None:
    if cell is None or (not cell.person and (cell.review == "failed" or cell.support == "conflicting")):
        return "unsure"
    return "silent" if cell.value is None else None


def _tested(condition: Condition, cell: Claim | None, column: Column) -> Outcome:
    doubt = _doubt(cell)
    if condition.test == "silent" and doubt != "unsure":
        return "yes" if doubt else "no"
    if doubt or cell is None:
        return doubt or "unsure"
    ours, wanted = cell.value, condition.value
    if condition.test == "has" or isinstance(ours, list):
        items = wanted if isinstance(wanted, list) else [value_text(wanted)]
        if column.options and isinstance(ours, list) and set(items) <= set(column.options):
            holds = set(items) <= set(ours)
        else:
            holds = all(_mentions(value_text(ours), item) for item in items)
        return "yes" if holds == (condition.test != "!=") else "no"
    if isinstance(ours, Money) and isinstance(wanted, Money):
        if wanted.currency and _currency(ours) != _currency(wanted):  # We know no exchange rate.
            return "unsure"
        ours, wanted = ours.amount, wanted.amount
    if isinstance(ours, str) and isinstance(wanted, str):
        ours, wanted = ours.casefold().rstrip(".。"), wanted.casefold().rstrip(".。")
        if column.type == "date":
            if wanted.startswith(f"{ours}-"):  # A year cannot be placed against a day.
                return "unsure"
            ours = ours[: len(wanted)]
        elif not column.options and ours != wanted and (_mentions(ours, wanted) or _mentions(wanted, ours)):
            return "unsure"  # "State of Virginia" is "Virginia", and "West Virginia" is not.
    test = _ORDERS.get(condition.test) or (operator.eq if condition.test == "=" else operator.ne)
    return "yes" if test(ours, wanted) else "no"


def _mentions(text: str, words: str) -> bool:
    """They start a word, and a very short one is whole: "US" is in neither "Russia" nor "users"."""
    start, end = "(?<![a-zà-ÿ])" * words[:1].isascii(), "(?![a-zà-ÿ])" * (len(words) <= 3 and words.isascii())
    return bool(re.search(f"{start}{re.escape(words.casefold())}{end}", text.casefold()))


def _currency(money: Money) -> str:
    return "USD" if money.currency == "$" else money.currency


def _sentences(
    count: Count,
    groups: dict[Outcome, list[str]],
    values: dict[str, Value],
    total: int,
    rows: dict[str, Row],
    words: CountWords,
) -> list[str]:
    def names(listed: list[str]) -> str:
        return words.listing([rows[name].short_name or name for name in listed], NAMES_SHOWN)

    tests = [words.condition(one.column, one.test, one.value, value_text(one.value)) for one in count.where]
    picked = groups["yes"] if tests or not count.of else []
    sentences = _measures(count, values, names, words)
    if tests or not sentences:
        sentences.append(words.matching(len(picked), total, tests, names(picked)))
    if groups["silent"]:
        sentences.append(words.silent.format(count=len(groups["silent"]), names=names(groups["silent"])))
    if groups["unsure"]:
        sentences.append(words.unsure.format(count=len(groups["unsure"]), names=names(groups["unsure"])))
    return sentences


def _measures(
    count: Count, values: dict[str, Value], names: Callable[[list[str]], str], words: CountWords
) -> list[str]:
    """One for each currency, since amounts in two cannot be added or ranked."""
    by_currency: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    has_dollars = any(isinstance(one, Money) and one.currency == "USD" for one in values.values())
    for name, value in values.items():
        currency, amount = (value.currency, value.amount) if isinstance(value, Money) else ("", value)
        currency = "USD" if currency == "$" and has_dollars else currency
        by_currency[currency][name] = amount if isinstance(amount, str) else Decimal(str(amount))
    sentences = []
    for currency, amounts in by_currency.items():
        if count.measure in ("min", "max"):
            result = (min if count.measure == "min" else max)(amounts.values())
        else:
            result = sum(amounts.values())
            result = round(result / len(amounts), 2) if count.measure == "average" else result
        shown = result if isinstance(result, str) else f"{currency} {Decimal(result).normalize():,f}".strip()
        holders = names([name for name, amount in amounts.items() if amount == result])
        sentences.append(
            words.measures[count.measure].format(
                column=count.of, value=shown, count=len(amounts), names=holders
            )
        )
    return sentences
