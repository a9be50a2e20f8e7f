"""The units that may stand beside a figure."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import regex


class Unit(NamedTuple):
    dimension: str  # A second word, as in "money EUR", sets apart those that no fixed factor converts.
    sizes: tuple[Decimal | int, ...]  # in the dimension's base unit
    spellings: str = ""


_PREFIXES = {
    "n": (-9, "n", "nano"),
    "µ": (-6, "(?:[µμu]|mc)", "mi[ck]ro"),
    "m": (-3, "m", "milli"),
    "c": (-2, "c", "[cz]enti"),
    "k": (3, "k", "kilo"),
    "M": (6, "m", "m[eé]ga"),
    "G": (9, "g", "giga"),
}


def _metric(dimension: str, symbol: str, name: str, prefixes: str, power: int = 1) -> Iterator[Unit]:
    """Case counts only in a lone letter ("5G" is no mass), and where it tells milli from mega."""
    before = {1: "{}", 2: r"(?:square|sq\.?) {0}|{0} carrés?", 3: "cubic {0}|{0} cubes?"}[power]
    for prefix in prefixes:
        exponent, short, long = _PREFIXES[prefix]
        short = f"(?-i:{prefix})" if prefix in "mM" and {"m", "M"} <= set(prefixes) else short
        size = Decimal(10) ** (exponent * power)
        yield Unit(dimension, (size,), f"{short}{symbol}|{before.format(long + name)}")
    yield Unit(dimension, (1,), f"(?-i:{symbol})|{before.format(name)}")


_DAY = 86_400
_METRE, _CUBIC = "m[eè]t(?:re|er)s?", r"m(?:³|\^?3)"
_CURRENCIES = [
    Unit("money dollar", (1,), r"(?:US|[ACS]|AU|CA|HK|NZ)?\$|usd|(?-i:CAD|AUD)|(?:U\.?S\.? )?dollars?|美元"),
    Unit("money euro", (1,), "€|eur|euros?|欧元"),
    Unit("money pound", (1,), "£|gbp|pounds sterling|英镑"),
    Unit("money yen", (1,), "[¥元円]|jpy|cny|rmb|yen|yuan|日元"),
    Unit("money franc", (1,), "chf|francs?"),
    Unit("money rupee", (1,), "₹|inr|rupees?"),
]
_UNITS = [
    Unit("time", (Decimal("1e-6"),), "[µμ]s|micro-?se[ck]ond[eo]?s?"),
    Unit("time", (Decimal("1e-9"),), "ns|nano-?se[ck]ond[eo]?s?"),
    Unit("time", (Decimal("0.001"),), "ms|milli-?se[ck]ond[eo]?s?|毫秒|ミリ秒"),
    Unit("time", (1,), "s|secs?|second[eio]?s?|sekunden?|segundos?|секунд[аы]?|秒钟?|초"),
    Unit("time", (60,), "mins?|minut[eio][sn]?|минут[аы]?|分钟|分鐘|分間"),
    Unit("time", (3600,), "h|hrs?|hours?|heures?|stunden?|horas?|час(?:а|ов)?|个?小时|小時|時間"),
    Unit("time", (_DAY,), "days?|jours?|tag(?:en?)|d[ií]as?|giorn[oi]|дн(?:я|ей)|天|日間"),
    Unit("time", (7 * _DAY,), "weeks?|semaines?|wochen?|semanas?|周|个?星期"),
    Unit("time", (30 * _DAY, 365 * _DAY // 12), "months?|mois|monat(?:en?)?|mes(?:es)?|个月"),
    Unit("time", (365 * _DAY,), "years?|ans?(?! \\p{L})|ans|années?|jahr(?:en?)?|años?"),
    Unit("size", (1,), "bytes?|octets?|字节"),
    Unit("size", (10**3, 2**10), "ki?[bo]|kilo(?:byte|octet)s?"),
    Unit("size", (10**6, 2**20), "mi?[bo]|m[eé]ga(?:byte|octet)s?"),
    Unit("size", (10**9, 2**30), "gi?[bo]|giga(?:byte|octet)s?"),
    Unit("size", (10**12, 2**40), "ti?b|terabytes?"),
    Unit("share", (Decimal("0.01"),), "[%％]|per ?cent(?:age points?)?|pour ?cent|prozent|por ciento"),
    Unit("share", (Decimal("0.001"),), "‰"),
    Unit("share", (Decimal("0.0001"),), "basis points?"),
    *_CURRENCIES,
    Unit("money", (Decimal("0.01"),), r"cents?|centimes?|pence|¢|(?<=(?<!\d)\d\d?)p(?!\.\s?\d)"),
    Unit("temperature C", (1,), "[°º] ?C|℃|(?:degrees? |degrés? )?celsius|degrees? C"),
    Unit("temperature F", (1,), "[°º] ?F|℉|(?:degrees? |degrés? )?fahrenheit|degrees? F"),
    # A pattern comes before any that is the start of it: m² before m, and watt-hours before watts.
    *_metric("area", r"m(?:²|\^?2)", _METRE, "mck", 2),
    *(each._replace(sizes=(each.sizes[0] * 1000,)) for each in _metric("volume", _CUBIC, _METRE, "mc", 3)),
    *_metric("length", "m", _METRE, "nµmck"),
    Unit("length", (Decimal("1609.344"),), "miles?|mph"),
    Unit("length", (Decimal("0.3048"),), "ft|f[eo][eo]t"),
    Unit("length", (Decimal("0.0254"),), "inch(?:es)?"),
    *_metric("mass", "g", "gram(?:me?)?s?", "nµmk"),
    Unit("mass", (10**6,), "tonnes?"),
    Unit("mass", (Decimal("453.59237"),), "lbs?"),
    *_metric("volume", "[lL]", "lit(?:re|er)s?", "µmc"),
    *_metric("energy", "Wh", "watt[- ]hours?", "mkMG"),
    *_metric("power", "W", "watts?", "µmkMG"),
    *_metric("voltage", "V", "volts?", "µmk"),
    *_metric("current", r"A(?! \p{L})", "amp(?:[eè]re)?s?", "µm"),
    *_metric("frequency", "Hz", "hertz", "kMG"),
    *_metric("pressure", "Pa", "pascals?", "kMG"),
    *_metric("rate", "(?:bps|bit/s)", "bits per second", "kMG"),
]
_ANY = rf"(?:{'|'.join(f'({unit.spellings})' for unit in _UNITS)})(?:(?<!\p{{Latin}})|(?!\p{{Latin}}))"
_MONEY = "|".join(f"({unit.spellings})" for unit in _CURRENCIES)
# The unit may stand a little way off: "thirty (30) days", "5 unused days", "3 millions d'euros".
_AFTER = regex.compile(
    r"(?:\s\([\w -]{1,30}\))?\)?[*_`]*[\s-]?(?:(?<=(?:ion|ard)s? )d(?:e |['’]))?"
    rf"(?:(?:business|calendar|full|whole|\p{{Latin}}{{2,15}}(?:ed|ing|ive|al))\s){{0,2}}{_ANY}(?<!\p{{Sc}}(?=\d))",
    regex.IGNORECASE,
)
_BEFORE = regex.compile(
    rf"(?ri)(?<!\p{{Latin}})(?:{_MONEY})(?<=\p{{Sc}}|(?-i:[A-Z]))(?:(?<!\d ?\S{{1,3}}) )?[(−-]?"
)
# With no figure beside it, only a currency, a plural or a word in brackets is surely a unit.
_ALONE = regex.compile(
    rf"(?i)(?<!\p{{Latin}})(?=\p{{Sc}}|(?-i:[A-Z]{{3}})\b|\w{{3,15}}s\b|\w{{1,15}}[)\]]){_ANY}"
)


def unit_beside(text: str, start: int, end: int) -> tuple[Unit, int, int]:
    """The unit of the number at these offsets, and the offsets of the two together."""
    if found := _BEFORE.match(text, endpos=start):
        return _CURRENCIES[(found.lastindex or 1) - 1], found.start(), end
    if found := _AFTER.match(text, end):
        return _UNITS[(found.lastindex or 1) - 1], start, found.end()
    return Unit("", (1,)), start, end


def units_named(text: str) -> set[Unit]:
    """The units that a header or a caption may give to bare figures: "Notice (days)", "USD thousands"."""
    return {_UNITS[(found.lastindex or 1) - 1] for found in _ALONE.finditer(text)}
