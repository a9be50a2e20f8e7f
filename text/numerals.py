"""Reading figures as people write them: 5,000, 5 000, 5k, five thousand, cinq mille, 五千."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import regex
from text_to_num.transforms import text2num

_LANGUAGES = ("en", "fr", "de", "es", "pt", "ru")  # All are tried, as a few words do not show their language.
_SCALES = {"k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9, "milliard": 10**9}
_SCALES |= {"十": 10, "百": 100, "千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_HAN = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "兩": 2, "〇": 0}

# Each unit's dimension, its sizes in that dimension's base unit, and its spellings.
_DAY = 86_400
_UNITS: list[tuple[str, tuple[Fraction | int, ...], str]] = [
    ("time", (Fraction(1, 1000),), "ms|milli-?se[ck]ond[eo]?s?|毫秒|ミリ秒"),
    ("time", (1,), "s|secs?|second[eio]?s?|sekunden?|segundos?|секунд[аы]?|秒钟?|초"),
    ("time", (60,), "mins?|minut[eio][sn]?|минут[аы]?|分钟|分鐘|分間"),
    ("time", (3600,), "h|hrs?|hours?|heures?|stunden?|horas?|час(?:а|ов)?|个?小时|小時|時間"),
    ("time", (_DAY,), "days?|jours?|tag(?:en?)|d[ií]as?|giorn[oi]|дн(?:я|ей)|天|日間"),
    ("time", (7 * _DAY,), "weeks?|semaines?|wochen?|semanas?|周|个?星期"),
    ("time", (30 * _DAY, 365 * _DAY // 12), "months?|mois|monat(?:en?)?|mes(?:es)?|个月"),
    ("time", (365 * _DAY,), "years?|ans?(?! \\p{L})|ans|années?|jahr(?:en?)?|años?"),
    ("size", (1,), "bytes?|octets?|字节"),
    ("size", (10**3, 2**10), "ki?[bo]|kilo(?:byte|octet)s?"),
    ("size", (10**6, 2**20), "mi?[bo]|m[eé]ga(?:byte|octet)s?"),
    ("size", (10**9, 2**30), "gi?[bo]|giga(?:byte|octet)s?"),
    ("size", (10**12, 2**40), "ti?b|terabytes?"),
    ("share", (Fraction(1, 100),), "%|per ?cent|pour ?cent"),
    ("money", (1,), "[$€£¥元]|usd|eur|gbp|dollars?|euros?|美元"),
]
_UNIT = regex.compile(
    r"\)?[*_`]*[\s-]?(?:(?:business|calendar|working|full|whole) )?"
    rf"(?:{'|'.join(f'({spellings})' for _, _, spellings in _UNITS)})(?:(?<!\p{{Latin}})|(?!\p{{Latin}}))",
    regex.IGNORECASE,
)
_VERSION = regex.compile(r"(?<=\w (?:[A-Z][a-z]+|version) |\bv)\d+\.\d+0\b")
_NUMERAL = regex.compile(
    r"(?<digits>(?:\d{1,3}(?:[ \u00a0\u202f\u2009_'’]\d{3}(?!\d))+|\d{1,30})(?:[.,]\d{1,30}){0,9})"
    r"(?<scale>k\b|\s?(?:thousand|millions?|billion|milliards?)\b|\s?[千万萬亿億])?"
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

    @property
    def amounts(self) -> set[Fraction]:
        """Its readings in the base unit."""
        return {value * size for value in self.values for size in self.sizes}


def figures(text: str) -> Iterator[Figure]:
    done = 0
    for start, stop, digits, values, parts in sorted([*_numerals(text), *_number_words(text)]):
        if start < done:  # the "million" of "5 million"
            continue
        done = end = stop
        dimension, sizes = "", (1,)
        if unit := _UNIT.match(text, end):
            dimension, sizes, _ = _UNITS[(unit.lastindex or 1) - 1]
            end = unit.end()
        elif start and text[start - 1] in "$€£¥":
            dimension, start = "money", start - 1
        written = text[start:end]
        yield Figure(start, end, written, digits, frozenset(values), frozenset(parts), dimension, sizes)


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


def sizes_of(dimension: str) -> set[Fraction | int]:
    return {size for name, sizes, _ in _UNITS if name == dimension for size in sizes}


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
