"""Whether a figure that the evidence lacks can be computed from those that it has."""

from collections.abc import Iterator
from decimal import Decimal
from heapq import nlargest
from itertools import accumulate, pairwise, permutations, product

import regex

from ..text.numerals import Figure, figures
from .content_words import content_words
from .quantities import Cited, is_reference, is_year, name_of, precision, rounds_to

# Such a word excuses nothing. It lets more sums be tried, though one may fit by chance and hide an error.
_SUMS_UP = regex.compile(
    r"(?i)\b(?:total\w*|sum|altogether|in all|combined|together|overall|difference|average|mean|plus|extra"
    r"|cheaper|dearer|sav(?:es?|ing)|leav(?:es|ing)|left|remain\w*|times|up(?! to)|down|rose|fell|grew"
    r"|(?:in|de)creas\w+|declin\w+|(?:more|less|fewer|longer|shorter|higher|lower)(?<!or \w+)(?! than \W?\d)"
    r"|somme|moyenne|différence|hausse|baisse|insgesamt|mehr)\b|\d\s*[×*+÷=]\s|[合共]计|[总差均增减倍]|一共"
)
_EACH = regex.compile(r"(?i)(?:\b(?:an?|per|each|every|par|pro) |[每/])(?=(\w{1,12}))")
_PERIODS = {"hourly": "1 hour", "daily": "1 day", "weekly": "1 week", "monthly": "1 month"}
_PERIODS |= {"quarter": "3 months", "annu": "1 year", "yearly": "1 year", "半年": "6 months"}
_TWO = regex.compile(r"(?i)\b(?:twice|doubl\w+|half|both)\b|半")
_BOUND = regex.compile(r"(?r)\b(?:(more than)|under|(?:less|fewer) than) ")
_FEW, _MANY = 10, 40


def is_computed(figure: Figure, claim: str, cited: Cited, shown: list[Figure]) -> bool:
    """`shown` are the figures of the question, and those of the claim that are in order."""
    if is_year(figure) or name_of(figure):
        return False
    given, says_so = _operands(cited.figures, figure), bool(_SUMS_UP.search(claim))
    if len(given) > _MANY:  # Only those that stand among the claim's words are tried.
        said = content_words(claim)
        given = nlargest(_MANY, given, key=lambda one: len(said & content_words(f"{one.before} {one.after}")))
    # By chance, a sum seldom gives a figure that has several digits.
    is_free = says_so or (len(given) <= _FEW and (precision(figure) > 2 or "." in figure.digits))
    own = [one for one in _operands(shown, figure) if not any(one.values & each.values for each in given)]
    pool = [*own[:_FEW], *given]
    terms = {one: cited.readings(one, figure) for one in pool}
    at_hand = {one for one in pool if any(one.values & each.values for each in shown)}
    spans = _periods(cited.text)
    rates = {Decimal(a) / b for x, y in product(_periods(claim), spans) for a in x.sizes for b in y.sizes}
    rates |= {Decimal(2 if _TWO.search(f"{claim} {cited.text}") else 1)}

    def results() -> Iterator[Decimal]:
        hours = [cited.readings(span, figure) for span in spans if figure.kind == "time"]  # "hourly"
        for term, rate in product(set().union(*terms.values(), *hours), {*rates, Decimal(1)}):
            yield from (term * rate, term / rate)  # $500 a month is $6,000 a year.
        for one in given:
            if (bound := _BOUND.match(one.before)) and not one.scale:  # "Under 18" is "up to 17".
                yield from (value + (1 if bound[1] else -1) for value in one.values)
        for one, other in permutations(pool, 2):
            near = len({one, other} & at_hand)
            if is_free or near > (max(figure.values, default=0) <= 12):
                yield from (c for a, b in product(terms[one], terms[other]) for c in (a + b, abs(a - b)))
                is_factor = near or other.kind == "share" or (says_so and len(pool) * 2 <= _FEW)
                yield from _multiples(one, terms[one] if is_factor else set(), other, figure)
        for pick, start in product((min, max), range(len(pool) * is_free)):  # the total or mean of a run
            run = accumulate(pick(terms[one]) for one in pool[start:] if terms[one])
            yield from (total / n for count, total in enumerate(run, 1) for n in (1, count if says_so else 1))

    return any(rounds_to(result, figure) for result in results())


def _multiples(one: Figure, terms: set[Decimal], other: Figure, figure: Figure) -> Iterator[Decimal]:
    for b in filter(None, other.values):
        base = b * other.sizes[0]
        for a in terms:
            yield from (a * base, a + a * base, a - a * base) if other.kind == "share" else (a * b, a / b)
        if figure.kind != "money" and len({one.dimension, other.dimension} - {""}) < 2:
            for ratio in (a * one.sizes[0] / base for a in one.values):
                yield from (ratio * 100, abs(ratio - 1) * 100) if figure.kind == "share" else (ratio,)


def _operands(found: list[Figure], result: Figure) -> list[Figure]:
    """Without labels, a bare "one", and the repeat in "thirty (30) days". Years give only a span of time."""
    repeats = {b for a, b in pairwise(found) if a.values == b.values and b.start < a.end + 3}
    kept = [one for one in found if one not in repeats and (one.digits or one.dimension or one.values != {1})]
    return [one for one in kept if not is_reference(one) and (result.kind == "time" or not is_year(one))]


def _periods(text: str) -> list[Figure]:
    """The spans of time that it gives without a number: "an hour", "per month", "annual"."""
    spans = {f"1 {word}" for word in _EACH.findall(text)}
    spans |= {period for word, period in _PERIODS.items() if word in text.lower()}
    return [each for span in spans for each in figures(span)[:1] if each.kind == "time"]
