"""Reading figures as people write them: 5,000, 5 000, 5k, five thousand, cinq mille, 五千."""

import contextlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

import regex
from text_to_num.transforms import text2num

from .notation import RAISED
from .units import unit_beside

_LANGUAGES = ("en", "fr", "de", "es", "pt", "ru")  # All are tried, as a few words do not show their language.
# The words for each power of ten. A lone letter may also be something else: 5m, 512B.
_SCALES = {
    3: "k|thousands?|tsd|milliers|千",
    4: "[万萬]",
    6: r"m|mn|(?-i:MM)|mio\.?|mill?i[oó]n(?:s|e[ns]|i)?|百万",
    7: "千万",
    8: "[亿億]",
    9: r"b|bn|mds?|mrd\.?|billions?|milliard(?:s|en?)?|mil millones",
    12: "(?-i:T)|tn|trillions?|万亿",
}
_SCALE = rf"(?:{'|'.join(f'(?<e{power}>{words})' for power, words in _SCALES.items())})(?![\p{{Latin}}\d²³^])"
_HAN_SCALES = {"十": 10, "百": 100, "千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_HAN = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "兩": 2, "〇": 0}

_MINUS = regex.compile(r"(?r)(?:(?<![\w)%°/+−–-])[−–-]|(?<=\p{Han})[−-]|\b(?i:minus|negative) )")
# A dash after a figure may make a range, and one after a command an option: "5 -10", "kill -9".
_MAYBE_MINUS = regex.compile(r"(?r)\d\s[−–-]|(?<option>[a-z](?<!\b(?:is|was|of|to|at|and|or)) -)|\(")
_POWER = rf"⁻?[{RAISED}]{{1,3}}(?![{RAISED}])|\^(?:[-−]?\d{{1,3}}(?!\d)|\([-−]?\d{{1,3}}\))"
_NUMERAL = regex.compile(
    r"(?<digits>(?:\d{1,3}(?:[ \u00a0\u202f\u2009_'’]\d{3}(?!\d))+|\d{1,30})(?:[.,]\d{1,30}){0,9})"
    rf"(?:(?:\s?[×x*·]\s?10(?<tens>{_POWER}))|e(?<tens>[-+]?\d\d?)\b|(?<power>{_POWER}))?"
    rf"(?<scale>(?:[\s-](?=\w\w|\w\p{{Sc}}|\p{{Han}})|(?<=\p{{Sc}}[\d.,]{{1,20}}) )?{_SCALE})?"
    r"|(?<han>(?![两兩二]者|(?<=[同唯统統])一)"  # not "both", "the same" or "only"
    r"[零〇一二两兩三四五六七八九十][零〇一二两兩三四五六七八九十百千万萬亿億]{0,20})",
    regex.IGNORECASE,
)
# A scale with no figure before it: "in millions", "€m", "$000", "kEUR".
_CAPTION = regex.compile(
    rf"(?<![\d\p{{Latin}}]|\d[ -])(?=\w{{4}}|mio|mrd|\p{{Han}}{{1,3}}元|\w\p{{Sc}}"
    rf"|(?<=(?:\p{{Sc}}|(?-i:[A-Z]{{3}})) ?)){_SCALE}|(?<e3>(?<=[\p{{Sc}}('’] ?)000|\b[kT](?:EUR|USD)\b)",
    regex.IGNORECASE,
)
_RANGE = regex.compile(r" ?(?:[-–]|to|or|and|à|bis|至|到) ?")
_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}]{2,}")
_NEXT_WORD = regex.compile(rf"(?:[ -](?:and|et|y|e))?[\s-]({_WORD.pattern})")
_MOST_WORDS, _NEAR = 10, 40


@dataclass(eq=False, slots=True)
class Figure:
    start: int
    end: int  # after its unit
    digits: str  # as written; empty when it is spelled out
    values: set[Decimal]  # its readings, as precise as written: 1.234 has two, and 1.2.3 has none
    parts: frozenset[Decimal] = frozenset()  # its members, if it may be a list or a date: "200 404", "1,2"
    scale: int = 0  # the power of ten that a word such as "million" has put into its values
    dimension: str = ""
    sizes: tuple[Decimal | int, ...] = (1,)
    negative: bool | None = False  # None if it may be either, as "(12)" in accounts may
    text: str = ""
    before: str = ""  # the few words on each side
    after: str = ""

    @property
    def kind(self) -> str:
        """What it measures, in whatever currency or on whatever scale."""
        return self.dimension.partition(" ")[0]


def figures(text: str) -> list[Figure]:
    found: list[Figure] = []
    done = 0
    for one in sorted([*_numerals(text), *_number_words(text)], key=lambda one: one.start):
        if found and one.start < (done if one.digits else found[-1].end):
            continue  # the "million" of "5 million", or the "cent" of "5 per cent"
        first, done = one.start, one.end
        (one.dimension, one.sizes, _), one.start, one.end = unit_beside(text, first, done)
        one.before, one.after = text[max(one.start - _NEAR, 0) : one.start], text[one.end : one.end + _NEAR]
        minus, doubt = _MINUS.match(one.before), _MAYBE_MINUS.match(text[max(first - _NEAR, 0) : first])
        is_sure = not doubt or (doubt["option"] and (one.dimension or "." in one.digits))
        one.text = " ".join(f"{minus[0] if minus and is_sure else ''}{text[one.start : one.end]}".split())
        one.negative = bool(minus or text.endswith(("-", "−"), one.start, first)) if is_sure else None
        one.parts = frozenset() if one.dimension or one.scale else one.parts
        if found and _RANGE.fullmatch(text, (last := found[-1]).end, one.start):  # 5 to 10 million euros
            last.values |= {value.scaleb(one.scale) for value in last.values if not last.scale}
            if not last.dimension and len(last.digits) < 4:  # "in 2020 and 5 days later" is no range
                last.dimension, last.sizes = one.dimension, one.sizes
        found.append(one)
    return found


def scales_named(text: str) -> set[int]:
    """The powers of ten that a header or a caption gives to a table's figures."""
    return set(map(_power, _CAPTION.finditer(text)))


def _power(found: regex.Match[str]) -> int:
    return next((power for power in _SCALES if found[f"e{power}"]), 0)


def _numerals(text: str) -> Iterator[Figure]:
    has_decimal_comma = bool(re.search(r"\d,\d\d?\b", text))  # Only then may 1,234 be less than two.
    for found in _NUMERAL.finditer(text):
        if not (digits := found["digits"]):
            yield Figure(*found.span(), "", {Decimal(_han_value(found["han"]))})
            continue
        plain, scale = _readings(digits, has_decimal_comma), _power(found) if found["scale"] else 0
        values = {value.scaleb(scale) for value in plain} if scale else plain
        if found["scale"] in ("m", "b", "B", "T") and not unit_beside(text, *found.span())[0].dimension:
            values |= plain  # metres, minutes or bytes
        if found["tens"]:
            values = {value.scaleb(_exponent(found["tens"])) for value in values}
        elif found["power"]:
            # Raised digits after 10 are a power. After another number, or a price, they may mark a note.
            is_ten = digits == "10" and text[found.start() - 1 : found.start()] not in tuple("$€£¥")
            powers = {value ** _exponent(found["power"]) for value in values if value}
            values = powers if is_ten or found["power"][0] == "^" else values | powers
        members = digits.split(".") if re.fullmatch(r"\d+\.\d+\.\d{4}", digits) else re.split(r"[ ,]", digits)
        is_list = len(members) > 1 and all(re.fullmatch(r"(?!0\d\d)\d+(\.\d+)?", part) for part in members)
        parts = frozenset(map(Decimal, members if is_list else ()))
        yield Figure(*found.span(), digits, values, parts, scale)


def _number_words(text: str) -> Iterator[Figure]:
    """The longest run of words, from each number word on, that is one number."""
    done = 0
    for word in _WORD.finditer(text):
        if word.start() < done or _value(word[0]) is None:
            continue
        if _CAPTION.fullmatch(word[0]) and not text.endswith(("a ", "un "), 0, word.start()):
            continue  # "USD thousands"
        ends = [word.end()]
        while len(ends) < _MOST_WORDS and (more := _NEXT_WORD.match(text, ends[-1])) and _value(more[1]):
            ends.append(more.end())
        for done in reversed(ends):
            if (value := _value(text[word.start() : done])) is not None:
                yield Figure(word.start(), done, "", {Decimal(value)})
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


def _readings(digits: str, has_decimal_comma: bool) -> set[Decimal]:
    if digits.isdecimal():
        return {Decimal(digits)}
    digits = re.sub(r"[^\d.,]", "", digits)
    readings = set()
    for group, point in (",.", ".,"):
        grouped = regex.fullmatch(
            rf"[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}([{point}]\d+)?", digits
        )
        if grouped or re.fullmatch(rf"\d+(?:[{point}](?!000$)\d+)?|0[{point}]0+", digits):
            readings.add(Decimal(digits.replace(group, "").replace(point, ".")))
        if readings and "," in digits and not has_decimal_comma:
            break
    return readings


def _han_value(numeral: str) -> int:
    total = group = last = 0
    for character in numeral:
        scale = _HAN_SCALES.get(character, 0)
        if scale > 1000:
            total, group, last = total + (group + last or 1) * scale, 0, 0
        elif scale:
            group, last = group + (last or 1) * scale, 0
        else:
            last += _HAN[character]
    return total + group + last
