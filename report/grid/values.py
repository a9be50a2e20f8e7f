"""A cell's typed value in words."""

from decimal import Decimal

from ...state import Money, Value
from ...text.safe import plain
from .labels import GridLabels, grid_labels

GROUPED_FROM = 10_000  # A smaller number may be a year.


def digits(number: float) -> str:
    """In full, with no exponent and no needless ".0"."""
    return str(number) if isinstance(number, int) else f"{Decimal(repr(number)):f}".removesuffix(".0")


def figure(number: float, terms: GridLabels, least_decimals: int = 0) -> str:
    whole, _, part = f"{Decimal(digits(number)):,f}".partition(".")
    return whole.replace(",", terms.thousands) + (part and terms.decimal + part.ljust(least_decimals, "0"))


def counted(count: int, forms: tuple[str, str], terms: GridLabels) -> str:
    return forms[count != 1].format(count=figure(count, terms))


def typed(value: Value) -> str:
    """As a person would type it into a correction."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Money):
        return f"{value.currency} {digits(value.amount)}".strip()
    return digits(value) if isinstance(value, int | float) else worded(value, grid_labels("en"))


def worded(value: Value, terms: GridLabels) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return plain(value).strip()
    if isinstance(value, bool):
        return terms.yes if value else terms.no
    if isinstance(value, list):
        return plain("; ".join(value))
    if isinstance(value, Money):
        amount, currency = figure(value.amount, terms, 2), plain(value.currency)
        if currency and not currency[-1].isalpha() and terms.decimal == ".":  # as "$" stands in English
            return "-" * (value.amount < 0) + currency + amount.removeprefix("-")
        return f"{amount} {currency}".strip()
    return figure(value, terms) if abs(value) >= GROUPED_FROM else digits(value).replace(".", terms.decimal)
