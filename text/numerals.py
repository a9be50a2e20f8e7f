"""Reading figures as people write them: 5,000, 5 000, 5k, five thousand, cinq mille, 五千."""

import contextlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import regex
from text_to_num.transforms import text2num

from .notation import RAISED
from .units import unit_beside

_LANGUAGES = ("en", "fr", "de", "es", "pt", "ru")  # All are tried, as a few words do not show their language.
_SCALES = {"k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9, "milliard": 10**9}
_SCALES |= {"十": 10, "百": 100, "千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_HAN = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "兩": 2, "〇": 0}

_MINUS = regex.compile(r"(?r)(?:(?<![\w)%°/+−–-])[−–-]|(?<=\p{Han})[−-]|\b(?i:minus|negative) )")
# A dash after a figure may make a range, and one after a command an option: "5 -10", "kill -9".
_MAYBE_MINUS = regex.compile(r"(?r)\d\s[−–-]|(?<option>[a-z](?<!\b(?:is|was|of|to|at|and|or)) -)|\(")
_POWER = rf"⁻?[{RAISED}]{{1,3}}(?![{RAISED}])|\^(?:[-−]?\d{{1,3}}(?!\d)|\([-−]?\d{{1,3}}\))"
_VERSION = regex.compile(r"(?<=\w (?:[A-Z][a-z]+|version) |\bv)\d+\.\d+0\b")
_NUMERAL = regex.compile(
    r"(?<digits>(?:\d{1,3}(?:[ \u00a0\u202f\u2009_'’]\d{3}(?!\d))+|\d{1,30})(?:[.,]\d{1,30}){0,9})"
    rf"(?:(?:\s?[×x*·]\s?10(?<tens>{_POWER}))|e(?<tens>[-+]?\d\d?)\b|(?<power>{_POWER}))?"
    r"(?<scale>k\b|(?-i:m)\b(?![²³^/])|\s?(?:thousand|millions?|billion|milliards?)\b|\s?[千万萬亿億])?"
    r"|(?<han>[零〇一二两兩三四五六七八九十][零〇一二两兩三四五六七八九十百千万萬亿億]{0,20})",
    regex.IGNORECASE,
)
_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}]{2,}")
_NEXT_WORD = regex.compile(rf"(?:[ -](?:and|et|y|e))?[\s-]({_WORD.pattern})")
_MOST_WORDS = 10


@dataclass(frozen=True)
class Figure:
    start: int
    end: int  # after its unit
    text: str
    digits: str  # as written; empty when it is spelled out
    values: frozenset[Fraction]  # its readings: 1,234 has two, and the version 1.2.3 has none
    parts: frozenset[Fraction]  # its members, if it may be a list: "200 404", "1,2"
    dimension: str = ""
    sizes: tuple[Fraction | int, ...] = (1,)
    negative: bool | None = False  # None if it may be either, as "(12)" in accounts may

    @property
    def kind(self) -> str:
        """What it measures, in whatever currency or on whatever scale."""
        return self.dimension.partition(" ")[0]

    @property
    def amounts(self) -> set[Fraction]:
        """Its readings in the base unit."""
        return {value * size for value in self.values for size in self.sizes}


def figures(text: str) -> Iterator[Figure]:
    done = 0
    for start, stop, digits, values, parts in sorted([*_numerals(text), *_number_words(text)]):
        if start < done:  # the "million" of "5 million"
            continue
        done = stop
        (dimension, sizes, _), first, end = unit_beside(text, start, stop)
        minus = _MINUS.match(text, endpos=first)
        doubt = _MAYBE_MINUS.match(text, endpos=first)
        is_sure = not doubt or (doubt["option"] and (dimension or "." in digits))
        if minus and first == start and text[minus.start() - 1 : minus.start()] in tuple("$€£¥"):
            (dimension, sizes, _), _, end = unit_beside(text, minus.start(), stop)
        written = text[minus.start() if minus and is_sure else first : end]
        negative = bool(minus) if is_sure else None
        yield Figure(
            first, end, written, digits, frozenset(values), frozenset(parts), dimension, sizes, negative
        )


class _Number(NamedTuple):
    start: int
    end: int
    digits: str
    values: set[Fraction]
    parts: set[Fraction]


def _numerals(text: str) -> Iterator[_Number]:
    for found in _NUMERAL.finditer(text):
        if not (digits := found["digits"]):
            yield _Number(*found.span(), "", {Fraction(_han_value(found["han"]))}, set())
            continue
        scale = _SCALES.get((found["scale"] or "").strip().lower().removesuffix("s"), 1)
        is_version = _VERSION.match(text, found.start())  # 3.10 is not 3.1
        values = set() if is_version else {value * scale for value in _readings(digits)}
        if found["scale"] == "m":  # metres, minutes or millions
            values |= {value * 10**6 for value in values}
        if found["tens"]:
            values = {value * Fraction(10) ** _exponent(found["tens"]) for value in values}
        elif found["power"]:
            # Raised digits after 10 are a power. After another number, or a price, they may mark a note.
            is_ten = digits == "10" and text[found.start() - 1 : found.start()] not in tuple("$€£¥")
            powers = {value ** _exponent(found["power"]) for value in values if value}
            values = powers if is_ten or found["power"][0] == "^" else values | powers
        members = re.split(r"[ ,]", digits)
        is_list = len(members) > 1 and all(re.fullmatch(r"0|[1-9]\d*(\.\d+)?", part) for part in members)
        yield _Number(*found.span(), digits, values, set(map(Fraction, members if is_list else ())))


def _number_words(text: str) -> Iterator[_Number]:
    """The longest run of words, from each number word on, that is one number."""
    done = 0
    for word in _WORD.finditer(text):
        if word.start() < done or _value(word[0]) is None:
            continue
        ends = [word.end()]
        while len(ends) < _MOST_WORDS and (more := _NEXT_WORD.match(text, ends[-1])) and _value(more[1]):
            ends.append(more.end())
        for done in reversed(ends):
            if (value := _value(text[word.start() : done])) is not None:
                yield _Number(word.start(), done, "", {Fraction(value)}, set())
                break


@lru_cache(maxsize=50_000)
def _value(words: str) -> int | None:
    # text2num knows neither "dozen" nor the British "hundred and five".
    words = re.sub(r"(hundred|thousand) and ", r"\1 ", words.lower())
    count, dozen, _ = words.partition("dozen")
    if dozen and words.endswith(dozen):
        return 12 * (_value(count) or 1)
    for language in _LANGUAGES:
        with contextlib.suppress(ValueError):
            return text2num(words, language, relaxed=True)
    return None


def _exponent(written: str) -> int:
    return int(unicodedata.normalize("NFKC", written).strip("^()").replace("−", "-"))


def _readings(digits: str) -> set[Fraction]:
    if digits.isdecimal():
        return {Fraction(int(digits))}
    digits = re.sub(r"[^\d.,]", "", digits)
    readings = set()
    for group, point in (",.", ".,"):
        grouped = regex.fullmatch(
            rf"[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}([{point}]\d+)?", digits
        )
        if grouped or re.fullmatch(rf"\d+(?:[{point}](?!000$)\d+)?|0[{point}]0+", digits):
            readings.add(Fraction(digits.replace(group, "").replace(point, ".")))
    return readings


def _han_value(numeral: str) -> int:
    total = group = last = 0
    for character in numeral:
        scale = _SCALES.get(character, 0)
        if scale > 1000:
            total, group, last = total + (group + last or 1) * scale, 0, 0
        elif scale:
            group, last = group + (last or 1) * scale, 0
        else:
            last += _HAN[character]
    return total + group + last
