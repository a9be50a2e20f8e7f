"""When a cited figure is the one that a claim gives: by value, scale, currency and unit."""

from decimal import Decimal

import regex

from ..text.numerals import Figure, figures, scales_named
from ..text.units import Unit, units_named

_ROUGHLY = regex.compile(
    r"(?ri)(?:\b(?:about|around|roughly|approx\w*\.?|nearly|almost|some|environ|(?:près|cerca) de|etwa|rund)"
    r"|[~≈约約近]|(?<over>\b(?:over|more than|(?:plus|más) de|über)|超过)|(?<under>\bunder|less than))[\s*_]*"
)
# A number that points somewhere or starts a word: "step 4", "第 2", "17:30", "2xx".
_POINTS = regex.compile(
    r"(?ri)[#§第\[]\s?|(?<![\d.])\d\d?:|\b(?:line|ligne|step|étape|section|clause|chapter|page|table|figure"
    r"|paragraph|passage|item|note|option|rule|article|schedule|exhibit|slide)s? "
)
_SUFFIX = regex.compile(r"[\p{Latin}_]|\s?[行月日号]|:\d\d\b")
# What it is the number of: HTTP/2, v3, Python 3.9, December 31.
_NAME = regex.compile(r"(?r)\b(?:[\p{Latin}_]+[-/.]?|(?:(?<=[^\s.:] +)|\w+)\p{Lu}\w* |(?i:version) )")
_CELL_END = regex.compile(r"[)*_ ]*(?:$|[|\t\n—–(\p{Sc}\d])|[,;]\S")
_THINGS = regex.compile(r" \p{Ll}{3,}s\b")
# A bare number in code is in the base unit, or in one next to it: 60.0 or 60000 is a minute.
_CODE_SIZES = {"time": (1, Decimal("0.001"), 60), "size": (1, 1000, 1024), "share": (1,)}


class Cited:
    """The figures of a text, with the scales and units that its headers and captions give to them."""

    def __init__(self, text: str) -> None:
        self.text, self.figures = text, figures(text)
        self._scales, self._units = scales_named(text), units_named(text)
        self._kinds = {each.kind for each in self.figures}

    def backing(self, figure: Figure) -> list[Figure]:
        """Those that say what `figure` says."""
        if figure.parts and figure.parts <= {v for each in self.figures for v in each.values | each.parts}:
            return [figure]
        return [other for other in self.figures if other.text == figure.text or self._backs(other, figure)]

    def _backs(self, other: Figure, figure: Figure) -> bool:
        if figure.digits and not (figure.dimension or figure.scale or other.dimension == "share"):
            if other.scale and not figure.after and figure.digits == other.digits:
                return True  # It ends a cell, whose column may name the scale.
            is_version = "." in other.digits and name_of(figure) and "|" not in other.before
            if is_version or not figure.values or not (other.values or other.parts):  # 3.10 is not 3.1
                mine, theirs = (regex.sub(r"(\.0)+$", "", each.digits) for each in (figure, other))
                return mine == theirs or other.digits.startswith(f"{figure.digits}.")
        return any(rounds_to(value, figure) for value in self.readings(other, figure))

    def readings(self, other: Figure, figure: Figure) -> set[Decimal]:
        """What `other` may be in the unit of `figure`: nothing, if it measures something else."""
        values = other.values | other.parts
        if not other.scale and {other.kind, figure.kind} <= {"", "money"}:
            # The caption may be out of sight, above the table or at the top of the page.
            may_be_cell = precision(other) > 2 or _CELL_END.match(other.after)
            unseen = (3, 4, 6, 8, 9) if may_be_cell and (figure.scale or precision(figure) > 2) else ()
            values |= {value.scaleb(scale) for value in other.values for scale in self._scales or unseen}
        if not figure.dimension:
            bases = _CODE_SIZES.get(other.kind, ())
            return values | {value * other.sizes[0] / base for value in values for base in bases}
        units = [unit for unit in self._units_of(other, figure) if _fits(unit.dimension, figure.dimension)]
        return {
            v * size / own for v in values for unit in units for size in unit.sizes for own in figure.sizes
        }

    def _units_of(self, other: Figure, figure: Figure) -> list[Unit]:
        if other.dimension:
            return [Unit(other.dimension, other.sizes)]
        if is_reference(other) or (_THINGS.match(other.after) and figure.kind in self._kinds):
            return []  # HTTP/2 is no proof of 2 seconds, nor "20 users for 30 days" of 20 days.
        is_captioned = figure.kind == "money" or "|" in other.before + other.after
        named = [unit for unit in self._units if is_captioned and _fits(unit.dimension, figure.kind)]
        return named or [Unit(figure.dimension, (*figure.sizes, *_CODE_SIZES.get(figure.kind, ())))]


def _fits(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)  # Cents are money in any currency.


def rounds_to(value: Decimal, figure: Figure) -> bool:
    """Whether `figure` is `value`, to as many digits as it shows. After "about", its zeros are not digits."""
    for own in (own for own in figure.values if abs(value - own) * 4 <= own):
        error, step = value - own, Decimal(1).scaleb(int(own.normalize().as_tuple().exponent))
        if hedge := _ROUGHLY.match(figure.before):
            middle = step / 2 if hedge["over"] else -step / 2 if hedge["under"] else 0
            is_fives = precision(figure) > 1 and figure.digits.rstrip("0,. ")[-1:] == "5"  # "about 25"
            if abs(error - middle) <= step * (5 if is_fives else 1) / 2 and abs(error) != step:
                return True
        if own < 10_000 or precision(figure) < 2 or figure.scale:  # 190,000 may be rounded, but not 50,000.
            step = Decimal(1).scaleb(int(own.as_tuple().exponent))
        # Nobody calls 40 days a month, but 2.6% is called 3%.
        most = own / (5 if figure.scale or figure.kind in ("money", "share") else 20)
        if -step <= 2 * error < step and abs(error) <= most:
            return True
    return False


def precision(figure: Figure) -> int:
    return len("".join(filter(str.isdecimal, figure.digits)).strip("0"))


def is_year(figure: Figure) -> bool:
    return (
        len(figure.text) == len(figure.digits) == 4 and figure.text.isdecimal() and "16" < figure.text < "21"
    )


def is_pointer(figure: Figure) -> bool:
    return not figure.dimension and bool(_POINTS.match(figure.before) or _SUFFIX.match(figure.after))


def is_reference(figure: Figure) -> bool:
    """Whether it surely measures nothing: it points somewhere, or ends a word."""
    return is_pointer(figure) or bool(name_of(figure)[-1:].strip())


def name_of(figure: Figure) -> str:
    """As written. A capital that opens a sentence shows a name only before what may be a version."""
    if figure.dimension or figure.scale or _ROUGHLY.match(figure.before):
        return ""
    return found[0] if (found := _NAME.match("a " * ("." in figure.digits) + figure.before)) else ""
