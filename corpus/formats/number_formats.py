"""A cell's value as Excel shows it under a format code such as `#,##0.00 "€"` or `d mmm yyyy`."""

import math
import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

# Excel shows 14 and 22 in the order of the reader's country. Here the year is first, which leaves no doubt.
BUILT_IN = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", "yyyy-mm-dd", "d-mmm-yy", "d-mmm"], 9)),
    **dict(enumerate(["mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss", "yyyy-mm-dd h:mm"], 17)),
    **dict.fromkeys([*range(27, 32), 36, *range(50, 55), 57, 58], "yyyy-mm-dd"),
    **dict.fromkeys([32, 33, 34, 35, 55, 56], "h:mm:ss"),
    **dict.fromkeys([5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"),
    **dict.fromkeys([7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"),
    **dict(enumerate(["mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"], 45)),
}
_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d*\.?\d+)\]")
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_TIME_PART = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]", re.IGNORECASE)
_DIGITS = ("0", "#", "?")
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
_LONGEST = 255  # Excel takes no longer code

Tokens = tuple[str, ...]


def shown(value: float, code: str, from_1904: bool = False) -> str:
    if code == "General" or not math.isfinite(value):
        return _general(value)
    tokens, is_time, has_own_sign = _section(value, _sections(code[:_LONGEST] or "General"))
    if is_time:
        try:
            return _time(value, tokens, from_1904).strip()
        except (OverflowError, ValueError):  # Excel fills such a cell with #.
            return _general(value)
    text = " ".join(_number(abs(value), tokens).split())
    return "-" + text if value < 0 and not has_own_sign and re.search("[1-9]", text) else text


def shown_text(text: str, code: str) -> str:
    """Text, under a code that adds to it or hides it."""
    if "@" not in code and code.count(";") < 3:
        return text
    sections = [tokens for tokens, _ in _sections(code[:_LONGEST])]
    if len(sections) < 4 and "@" not in sections[-1]:
        return text
    return "".join(text if token.lower() in ("@", "general") else _literal(token) for token in sections[-1])


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[tuple[Tokens, bool]]:
    """Each section's tokens, and whether it shows a date or time."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [(tuple(each), any(map(_TIME_PART.fullmatch, each))) for each in sections]


def _section(value: float, sections: list[tuple[Tokens, bool]]) -> tuple[Tokens, bool, bool]:
    """The section for this value, and whether it is one for negative numbers, which writes its own sign."""
    numeric = [each for each in sections[:3] if "@" not in each[0]] or [(("General",), False)]
    for number, (tokens, is_time) in enumerate(numeric):
        stated = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        sign, bound = (
            (stated[1], float(stated[2])) if stated else ((">" if numeric[2:] else ">=", "<", "=")[number], 0)
        )
        if _COMPARE.get(sign, operator.ne)(value, bound) or (number == len(numeric) - 1 and not stated):
            return tokens, is_time, sign in ("<", "<=") and bound <= 0
    return ("General",), False, False


def _general(value: float) -> str:
    return f"{value:.15g}".upper() if abs(value) >= 1e10 or value % 1 == 0 else f"{value:.10g}".upper()


def _literal(token: str) -> str:
    if token.startswith("["):  # a colour, a condition, or a currency with its country
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if token.startswith('"'):
        return token.strip('"')
    return {"\\": token[1:], "_": " ", "*": ""}.get(token[0], token)


def _number(value: float, tokens: Tokens) -> str:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(_general(value) if token.lower() == "general" else _literal(token) for token in tokens)
    number = Decimal(f"{value:.15g}").scaleb(2 * tokens.count("%"))
    if "/" in tokens and tokens.index("/") - 1 in places:
        return _fraction(number, tokens, places[0])
    if (mark := next((at for at, token in enumerate(tokens) if token.lower() in ("e+", "e-")), None)) is None:
        return _fixed(number, tokens)
    mantissa = tokens[:mark]
    width = max(1, sum(token in _DIGITS for token in mantissa[: (*mantissa, ".").index(".")]))
    decimals = sum(token in _DIGITS for token in mantissa) - width
    rounded = (
        Context(max(decimals + 1, 1), ROUND_HALF_UP).plus(number) if width == 1 else number
    )  # 9.999 is 1E+1.
    power = rounded.adjusted() // width * width if number else 0
    sign = "-" if power < 0 else "+" * tokens[mark].endswith("+")
    return (
        _fixed(number.scaleb(-power), mantissa)
        + tokens[mark][0]
        + sign
        + _filled(str(abs(power)), tokens[mark + 1 :])
    )


def _fixed(number: Decimal, tokens: Tokens) -> str:
    point = (*tokens, ".").index(".")
    kept, grouped = [], False
    for at, token in enumerate(tokens):
        if token != "," or not kept or kept[-1] not in (*_DIGITS, "."):
            kept.append(token)
        elif at < point and tokens[at + 1 : at + 2] and tokens[at + 1] in _DIGITS:
            grouped = True
        else:  # Each comma after the digits shows the number in thousands.
            number = number.scaleb(-3)
    point = (*kept, ".").index(".")
    before, after = tuple(kept[:point]), kept[point + 1 :]
    places = [token for token in after if token in _DIGITS]
    whole, _, decimals = f"{_EXACT.quantize(number, Decimal(1).scaleb(-len(places))):f}".partition(".")
    digits = iter(decimals.rstrip("0"))
    ending = "".join(
        next(digits, "0" * (token == "0")) if token in _DIGITS else _literal(token) for token in after
    )
    return _filled(whole.lstrip("0"), before, grouped) + "." * ending[:1].isdigit() + ending


def _filled(digits: str, tokens: Tokens, grouped: bool = False) -> str:
    """The digits in their places, from the right. The first place takes all that are left."""
    first = next((at for at, token in enumerate(tokens) if token in _DIGITS), len(tokens))
    text, written = "", 0
    for at in range(max(len(tokens) - 1, first), -1, -1):
        if at != first and tokens[at] not in _DIGITS:
            text = _literal(tokens[at]) + text
            continue
        taken, digits = (digits, "") if at == first else (digits[-1:], digits[:-1])
        for digit in reversed(taken or "0" * (tokens[at : at + 1] == ("0",))):
            text = digit + "," * (grouped and written > 0 and written % 3 == 0) + text
            written += 1
    return text


def _fraction(number: Decimal, tokens: Tokens, first: int) -> str:
    start = bar = end = tokens.index("/")
    while start > first and tokens[start - 1] in _DIGITS:
        start -= 1
    while end + 1 < len(tokens) and (tokens[end + 1] in _DIGITS or tokens[end + 1].isdigit()):
        end += 1
    below = "".join(tokens[bar + 1 : end + 1])
    under = int(below) if below.isdigit() and int(below) else 0
    under = under or Fraction(number).limit_denominator(10 ** max(len(below), 1) - 1).denominator
    over = int(_EXACT.to_integral_value(number * under))
    whole, over = divmod(over, under) if start > first else (0, over)
    text = f"{whole or ''} {over}/{under}".strip() if over else str(whole)
    return "".join([*map(_literal, tokens[:first]), text, *map(_literal, tokens[end + 1 :])])


def _time(value: float, tokens: Tokens, from_1904: bool) -> str:
    lower = [token.lower() for token in tokens]
    decimals = min(lower.count("0"), 3)
    seconds, rest = divmod(round(abs(value) * 86_400 * 10**decimals), 10**decimals)
    parts = [at for at, token in enumerate(lower) if _TIME_PART.fullmatch(token)]
    kinds = " " + "".join(lower[at].lstrip("[")[0] for at in parts) + " "
    if value < 0 and ("y" in kinds or "d" in kinds):
        raise ValueError
    if "e" in lower or "g" in lower:  # The years of an era are given as those of the common one.
        return shown(value, BUILT_IN[14], from_1904)
    # Excel counts a 29 February 1900, which never was.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (value < 60))
    moment = epoch + timedelta(seconds=seconds)
    hour = (moment.hour % 12 or 12) if "am/pm" in lower or "a/p" in lower else moment.hour
    pieces = [_literal(token) for token in tokens]
    fraction = iter(f"{rest:0{decimals}}")
    for at, token in enumerate(lower):
        if token in ("am/pm", "a/p"):
            pieces[at] = tokens[at].split("/")[moment.hour >= 12]
        elif token == "0":
            pieces[at] = next(fraction, "0")
    for number, at in enumerate(parts, 1):
        kind, width = kinds[number], len(lower[at].strip("[]"))
        if lower[at].startswith("["):
            pieces[at] = f"{seconds // {'h': 3600, 'm': 60, 's': 1}[kind]:0{width}}"
        elif kind == "y":
            pieces[at] = str(moment.year)[-4 if width > 2 else -2 :]
        elif kind in "md" and width > 2:
            name = _MONTHS[moment.month - 1] if kind == "m" else _DAYS[moment.weekday()]
            pieces[at] = name[:3] if width == 3 else name
        else:
            is_minute = kinds[number - 1] == "h" or kinds[number + 1] == "s"
            count = {"h": hour, "s": moment.second, "d": moment.day}.get(
                kind, moment.minute if is_minute else moment.month
            )
            pieces[at] = f"{count:0{min(width, 2)}}"
    return "-" * (value < 0) + "".join(pieces)
