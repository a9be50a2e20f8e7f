"""Reading figures as people write them: 5,000, 5 000, 5k, five thousand, cinq mille, 五千."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

import regex

_SMALL = [
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty""",
    """zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize - - -
    vingt""",
    "- eins zwei drei vier fünf sechs sieben acht neun zehn - zwölf - - fünfzehn - - - - zwanzig",
    "cero uno dos tres cuatro cinco seis siete ocho nueve diez - doce - - - - - - - veinte",
    "- - dois três quatro cinco seis sete oito nove dez - - - - - - - - - vinte",
    "- uno - tre quattro cinque sei sette otto nove dieci - dodici - - quindici - - - - venti",
    "- один два три четыре пять шесть семь восемь девять десять",
]
_TENS = ["thirty forty fifty sixty seventy eighty ninety", "trente quarante cinquante soixante"]
_WORDS = {word: value for words in _SMALL for value, word in enumerate(words.split()) if word != "-"}
_WORDS |= {word: 30 + 10 * step for words in _TENS for step, word in enumerate(words.split())}
_WORDS |= {"une": 1, "vingts": 20, "dreißig": 30, "treinta": 30, "trinta": 30, "trenta": 30}
_SCALES = {"dozen": 12, "hundred": 100, "cent": 100, "cents": 100, "hundert": 100, "cien": 100}
_SCALES |= {"thousand": 10**3, "mille": 10**3, "tausend": 10**3, "k": 10**3, "千": 10**3, "百": 100, "十": 10}
_SCALES |= {"million": 10**6, "millions": 10**6, "billion": 10**9, "milliard": 10**9, "milliards": 10**9}
_SCALES |= {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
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
_NAMED = sorted([*_WORDS, *(word for word in _SCALES if len(word) > 1)], reverse=True)
# Grouped by first letter, which is several times quicker than trying each word in turn.
_SPELLED = "|".join(
    f"{letter}(?:{'|'.join(word[1:] for word in group)})" for letter, group in groupby(_NAMED, lambda w: w[0])
)
_NUMERAL = regex.compile(
    r"(?<digits>(?:\d{1,3}(?:[ \u00a0\u202f\u2009_'’]\d{3}(?!\d))+|\d{1,30})(?:[.,]\d{1,30}){0,9})"
    r"(?<scale>k\b|\s?(?:thousand|millions?|billion|milliards?)\b|\s?[千万萬亿億])?"
    rf"|(?<![\p{{Latin}}\p{{Cyrillic}}])(?=\p{{L}})(?<spelled>(?:{_SPELLED})"
    rf"(?:(?:[\s-]|(?<=hundred|thousand) and |[ -]et[ -](?=un|onze))(?:{_SPELLED})){{0,9}})"
    r"(?!\p{Latin}|\p{Cyrillic})"
    r"|(?<han>[零〇一二两兩三四五六七八九十][零〇一二两兩三四五六七八九十百千万萬亿億]{0,20})",
    regex.IGNORECASE,
)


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
    for found in _NUMERAL.finditer(text):
        start, end = found.span()
        parts: set[Fraction] = set()
        if digits := found["digits"] or "":
            scale = _SCALES.get((found["scale"] or "").strip().lower(), 1)
            values = {value * scale for value in _readings(digits)}
            if _VERSION.match(text, start):
                values = set()  # 3.10 is not 3.1
            members = re.split(r"[ ,]", digits)
            if len(members) > 1 and all(re.fullmatch(r"0|[1-9]\d*(\.\d+)?", part) for part in members):
                parts = {Fraction(member) for member in members}
        else:
            spelled = list(found["han"] or re.findall(r"\w+", found["spelled"].lower()))
            values = {Fraction(_spelled(spelled))}
        dimension, sizes = "", (1,)
        if unit := _UNIT.match(text, end):
            dimension, sizes, _ = _UNITS[(unit.lastindex or 1) - 1]
            end = unit.end()
        elif start and text[start - 1] in "$€£¥":
            dimension, start = "money", start - 1
        yield Figure(
            start, end, text[start:end], digits, frozenset(values), frozenset(parts), dimension, sizes
        )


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


def _spelled(words: list[str]) -> int:
    total = group = last = 0
    for word in words:
        scale = _SCALES.get(word, 0)
        if scale >= 1000 and word != "千":
            total, group, last = total + (group + last or 1) * scale, 0, 0
        elif scale:
            group, last = group + (last or 1) * scale, 0
        elif word.startswith("vingt") and last == 4:
            last = 80
        else:
            last += _WORDS.get(word, 0) + _HAN.get(word, 0)
    return total + group + last
