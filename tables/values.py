"""A cell's typed value: how a model is told to write it, and reading what it wrote."""

import re
from datetime import date
from decimal import Decimal

from ..state import Column, Money, Value

_FORMS = {
    "text": "a few words",
    "yes_no": "yes/no",
    "number": "number, as 1250.5",
    "money": "money, as USD 1250.50 or EUR 3.2 million",
    "date": "date, as 2025-03-31",
    "list": "list, as a; b",
}
_TRUTHS = {
    "yes": True,
    "true": True,
    "oui": True,
    "是": True,
    "no": False,
    "false": False,
    "non": False,
    "否": False,
}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12, "": 1}
# A comma stands only between thousands: "1,25" would be a guess.
_DIGITS = r"(?:\d{1,3}(?:(?:,\d{3}){1,5}|(?: \d{3}){1,5})|\d{1,15})(?:\.\d{1,9})?"
_AMOUNT = rf"(?P<digits>{_DIGITS}) ?(?P<scale>(?i:{'|'.join(_SCALES)}))"
_CURRENCY = r"[A-Z]{3}|[A-Z]{0,2}[$€£¥₹₩₽]"
_NUMBER = re.compile(rf"(?P<minus>[-−])?{_AMOUNT} ?(?:%|(?P<unit>[^\W\d]\D*))?")
_BEFORE_A_UNIT = r"how many |combien d[e'’] ?|多少|\(|\b(?:in|en) (?=\w+s\b)"
_MONEY = re.compile(
    rf"(?P<minus>[-−])?(?P<before>{_CURRENCY})? ?(?P<inner>[-−])?{_AMOUNT} ?(?P<after>{_CURRENCY})?"
)
_SIGNS = {"€": "EUR", "£": "GBP", "US$": "USD"}


def form_of(column: Column) -> str:
    return (
        f"one of: {' / '.join(column.options)}"
        if column.options
        else _FORMS.get(column.type or "", _FORMS["text"])
    )


def read_value(text: str, column: Column) -> Value:
    """Raises ValueError unless it is one value of the column's type."""
    text = " ".join(text.split()).strip('*`"“” ')
    bare = text.rstrip(".。")
    word = bare.casefold()
    options = {" ".join(option.casefold().split()).rstrip(".。"): option for option in column.options}
    match column.type:
        case "yes_no" if word in _TRUTHS:
            return _TRUTHS[word]
        case "choice" if word in options:
            return options[word]
        case "number" if (found := _NUMBER.fullmatch(bare)) and _is_asked_in(found["unit"], column):
            return _amount(found, bool(found["minus"]))
        case "money" if found := _MONEY.fullmatch(bare):
            currency = found["before"] or found["after"] or ""
            amount = _amount(found, bool(found["minus"] or found["inner"]))
            return Money(amount=amount, currency=_SIGNS.get(currency, currency))
        case "date" if re.fullmatch(r"\d{4}(?:-\d\d){0,2}", bare):
            date.fromisoformat(f"{bare}-01-01"[:10])
            return bare
        case "list" if items := [item.strip() for item in re.split("[;；|]", text) if item.strip()]:
            if not options:
                return items
            return [read_value(item, column.but(type="choice")) for item in items]  # pyright: ignore[reportReturnType]
        case "text" | None if text:
            return text
    raise ValueError(text)


def _is_asked_in(unit: str | None, column: Column) -> bool:
    """“30 days” answers “How many days …?”, and “3 months” does not."""
    asked = f"{column.name} {column.question}".casefold()
    stem = re.escape((unit or "").casefold().removesuffix("s"))
    return not unit or bool(re.search(rf"(?:{_BEFORE_A_UNIT}){stem}s?(?![a-z])", asked))


def _amount(found: re.Match[str], negative: bool) -> int | float:
    amount = Decimal(re.sub("[, ]", "", found["digits"])) * _SCALES[found["scale"].lower()] * (-1) ** negative
    return int(amount) if amount == int(amount) and abs(amount) < 2**53 else float(amount)


def value_text(value: Value) -> str:
    """As a model is shown it. `read_value` reads it back."""
    match value:
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return f"{Decimal(str(value)).normalize():,f}"
        case Money():
            return f"{value.currency} {value_text(value.amount)}".strip()
        case list():
            return "; ".join(value)
    return value or ""
