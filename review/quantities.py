"""When a cited figure is the one that a claim gives: by value, scale, currency and unit."""

from decimal import Decimal
from functools import cached_property

import regex

from ..text.numerals import Figure, figures, scales_named
from ..text.units import Unit, units_named

_ROUGHLY = regex.compile(
    r"(?ri)(?:\b(?:about|around|roughly|approx\w*\.?|nearly|almost|some|environ|(?:près|cerca) de|etwa|rund|ca\.)"
    r"|[~≈约約近]|(?<over>\b(?:over|more than|(?:plus|más) de|über)|超过)"
    r"|(?<under>\b(?:under|(?:less|fewer) than|moins de)))[\s*_]*"
)
# A number that points somewhere or is part of a word: "step 4", "第 2", "2xx", "17:30".
_POINTS = regex.compile(
    r"(?ri)[#§第\[]\s?|(?<![\d.])\d\d?:|\b(?:line|ligne|step|étape|section|clause|chapter|page|table|figure"
    r"|paragraph|passage|item|note|option|rule|article|schedule|exhibit|slide)s? "
)
_SUFFIX = regex.compile(r"[\p{Latin}_]|\s?[行月日号]|:\d\d\b")
# What it is the number of: HTTP/2, v3, Python 3.9, port 80, December 31.
_NAME = regex.compile(
    r"(?r)\b(?|([\p{Latin}_]+)[-/.]?|((?i:code|status|version|level|port|age))(?: of)? [*_`]*"
    r"|((?<=[^\s.:] +)\p{Lu}\w+|\w+\p{Lu}\w*) [*_`]*)"
)
_CELL_END = regex.compile(r"[)*_ ]*(?:$|[|\t\n—–(\p{Sc}\d])|[,;]\S")
_YEAR = regex.compile(r"(?:1[6-9]|20)\d\d")
_JOINED = regex.compile(r"(?r)[\p{Latin}_]+[-/.]?")
_THINGS = regex.compile(r" \p{Ll}{3,}s\b")
_UNSEEN_SCALES = (3, 4, 6, 8, 9)
# A bare number in code is in the base unit, or in one next to it: 60.0 or 60000 is a minute.
_CODE_SIZES = {"time": (1, Decimal("0.001"), 60), "size": (1, 1000, 1024), "share": (1,)}


class Cited:
    """The figures of a text, with the scales and units that its headers and captions give to them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.figures = figures(text)

    @cached_property
    def _scales(self) -> set[int]:
        return scales_named(self.text)

    @cached_property
    def _units(self) -> set[Unit]:
        return units_named(self.text)

    @cached_property
    def _kinds(self) -> set[str]:
        return {each.kind for each in self.figures}

    def backing(self, figure: Figure) -> list[Figure]:
        """Those that say what `figure` says."""
        if figure.parts and figure.parts <= {v for each in self.figures for v in each.values | each.parts}:
            return [figure]
        return [other for other in self.figures if self._backs(other, figure)]

    def _backs(self, other: Figure, figure: Figure) -> bool:
        is_bare = figure.digits and not (figure.dimension or figure.scale)
        if is_bare and other.scale and not figure.after and figure.digits == other.digits:
            return True  # It ends a cell, whose column may name the scale.
        if is_bare and not (other.dimension or other.scale) and _is_version(figure, other):
            mine, theirs = (regex.sub(r"(\.0)+$", "", each.digits) for each in (figure, other))
            return mine == theirs or other.digits.startswith(f"{figure.digits}.")  # 3.9 may stand for 3.9.1
        return any(rounds_to(value, figure) for value in self.readings(other, figure))

    def readings(self, other: Figure, figure: Figure) -> set[Decimal]:
        """What `other` may be in the unit of `figure`: nothing, if it measures something else."""
        values = set(other.values | other.parts)
        if not other.scale and other.kind in ("", "money") and figure.kind in ("", "money"):
            # The caption may be out of sight, above the table or at the top of the page.
            unsure = (figure.scale or precision(figure) > 2) and (
                _CELL_END.match(other.after) or precision(other) > 2
            )
            scales = self._scales or (_UNSEEN_SCALES if unsure else ())
            values |= {value.scaleb(scale) for value in other.values for scale in scales}
        if not figure.dimension:
            bases = _CODE_SIZES.get(other.kind, ())
            return values | {
                value * size / base for value in values for size in other.sizes for base in bases
            }
        sizes = [
            size
            for unit in self._units_of(other, figure)
            if unit.dimension.startswith(figure.dimension) or figure.dimension.startswith(unit.dimension)
            for size in unit.sizes
        ]
        return {value * size / own for value in values for size in sizes for own in figure.sizes}

    def _units_of(self, other: Figure, figure: Figure) -> list[Unit]:
        if other.dimension:
            return [Unit(other.dimension, other.sizes)]
        if (
            is_pointer(other)
            or joined_to(other)
            or (_THINGS.match(other.after) and figure.kind in self._kinds)
        ):
            return []  # HTTP/2 is no proof of 2 seconds, nor "20 users for 30 days" of 20 days.
        is_captioned = figure.kind == "money" or "|" in other.before + other.after
        named = [unit for unit in self._units if unit.dimension.startswith(figure.kind)] * is_captioned
        sizes = (*figure.sizes, *_CODE_SIZES.get(figure.kind, ()))
        return named if named and figure.kind != "share" else [Unit(figure.dimension, sizes)]


def rounds_to(value: Decimal, figure: Figure) -> bool:
    """Whether `figure` is `value`, to as many digits as it shows. After "about", its zeros are not digits."""
    for own in figure.values:
        if abs(error := value - own) * 4 > own:
            continue
        _, digits, place = own.normalize().as_tuple()
        step = Decimal(1).scaleb(int(place))
        if hedge := _ROUGHLY.match(figure.before):
            middle = step / 2 if hedge["over"] else -step / 2 if hedge["under"] else 0
            if abs(error - middle) <= step * (5 if digits[1:][-1:] == (5,) else 1) / 2 and abs(error) != step:
                return True
        if own < 10_000 or len(digits) < 2 or figure.scale:  # 190,000 may be rounded, but not 30 or 50,000.
            step = Decimal(1).scaleb(int(own.as_tuple().exponent))
        # Nobody calls 40 days a month, but 2.6% is called 3%.
        most = own / (5 if figure.scale or figure.kind in ("money", "share") else 20)
        if -step <= 2 * error < step and abs(error) <= most:
            return True
    return False


def _is_version(figure: Figure, other: Figure) -> bool:
    """Whether the two compare as written: Python 3.10 is not 3.1, and 3.12 does not round to it."""
    is_named = (
        "." in other.digits and name_of(figure) and (name_of(other) or not _CELL_END.match(other.after))
    )
    return bool(is_named or not figure.values or not (other.values or other.parts))


def precision(figure: Figure) -> int:
    """How many digits it has, without the zeros at each end."""
    return len("".join(filter(str.isdecimal, figure.digits)).strip("0"))


def is_year(figure: Figure) -> bool:
    return not (figure.dimension or figure.scale) and bool(_YEAR.fullmatch(figure.digits))


def is_pointer(figure: Figure) -> bool:
    return not figure.dimension and bool(_POINTS.match(figure.before) or _SUFFIX.match(figure.after))


def joined_to(figure: Figure) -> str:
    """The start of the word that it ends: "HTTP/" or "v"."""
    return found[0] if not figure.dimension and (found := _JOINED.match(figure.before)) else ""


def name_of(figure: Figure) -> str:
    # A capital that opens a sentence shows a name only before what may be a version.
    found = _NAME.match(f"a {figure.before}" if "." in figure.digits else figure.before)
    is_named = found and not (figure.dimension or figure.scale or _ROUGHLY.match(figure.before))
    return (found[1].lower().removesuffix("v") or "version") if found and is_named else ""
