"""Whether a figure that the evidence lacks can be computed from those that it has."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate, permutations, product

import regex

from ..text.numerals import Figure, figures
from .quantities import Cited, is_pointer, is_year, joined_to, precision, rounds_to

# Such a word excuses nothing. It lets more sums be tried, where one that fits by chance would hide an error.
_SUMS_UP = regex.compile(
    r"\b(?:total\w*|sum|altogether|in all|combined|together|overall|difference|gap|average|mean|net|plus|extra"
    r"|cheaper|dearer|sav(?:es?|ing)|leav(?:es|ing)|left|remain\w*|twice|double|half|times|up(?! to)|down|rose|fell|grew"
    r"|(?:in|de)creas\w+|declin\w+|drop\w*|(?:more|less|fewer|longer|shorter|higher|lower)(?<!or \w+)(?! than \W?\d)"
    r"|somme|moyenne|différence|hausse|baisse|insgesamt|summe|mehr|suma)\b|\d\s*[×*+÷=]\s|[总合共]计|[总一]共|相差|平均|[增减倍]",
    regex.IGNORECASE,
)
_ONE = regex.compile(r"\b(?:an?|per|each|every|par|pro)\b|[每/]", regex.IGNORECASE)
_PERIODS = {"hourly": "1 hour", "daily": "1 day", "weekly": "1 week", "monthly": "1 month"}
_PERIODS |= {"quarter": "3 months", "annual": "1 year", "annum": "1 year", "yearly": "1 year"}
_TWO = regex.compile(r"\b(?:twice|doubl\w+|half|both)\b|半", regex.IGNORECASE)
_FEW, _MANY = 5, 40


def periods(text: str) -> list[Figure]:
    """The spans of time that it gives without a number: "an hour", "per month", "annual"."""
    spans = [regex.sub(r"^\W*", "1 ", text[found.end() : found.end() + 20]) for found in _ONE.finditer(text)]
    spans += [period for word, period in _PERIODS.items() if word in text.lower()]
    return [each for span in set(spans) for each in figures(span)[:1] if each.kind == "time"]


def is_computed(figure: Figure, claim: str, cited: Cited, shown: list[Figure]) -> bool:
    """`shown` are the figures of the question, and those of the claim that are in order."""
    given = _operands(cited.figures, figure)
    says_so = bool(_SUMS_UP.search(claim))
    if says_so and len(given) > _MANY:
        return True  # Some sum of so many gives any figure, so only a model can tell.
    # By chance, a sum seldom gives a figure that has several digits.
    is_free = says_so or (len(given) <= 2 * _FEW and (precision(figure) > 2 or "." in figure.digits))
    shown = _operands(shown, figure)[:_MANY]
    own = [each for each in shown if not any(each.values & other.values for other in given)]
    pool = [*own, *given[:_MANY]]
    terms = [cited.readings(each, figure) for each in pool]
    is_shown = [any(each.values & other.values for other in shown) for each in pool]
    rates = {Decimal(2)} if _TWO.search(f"{claim} {cited.text}") else set()
    for mine, theirs in product(periods(claim), periods(cited.text)):  # $500 a month is $6,000 a year.
        rates |= {Decimal(a) / b for a in mine.sizes for b in theirs.sizes}

    def results() -> Iterator[Decimal]:
        for term, rate in product(set().union(*terms), rates):
            yield from (term * rate, term / rate)
        for i, j in permutations(range(len(pool)), 2):
            is_near = is_shown[i] or is_shown[j]
            if is_free or (is_near and max(figure.values, default=0) > 12) or (is_shown[i] and is_shown[j]):
                found = {*_sums(terms[i], terms[j]), *_ratios(pool[i], pool[j], figure)}
                if is_near or pool[j].kind == "share" or (says_so and len(pool) <= _FEW):
                    found |= set(_products(terms[i], pool[j]))
                yield from found
                if says_so and len(pool) <= _FEW:
                    yield from _sums(
                        found, set().union(*(terms[k] for k in range(len(pool)) if k not in (i, j)))
                    )
        if is_free:  # the total or the mean of a run of items
            for pick in (min, max):
                column = [pick(term) for term in terms if term]
                for start in range(len(column)):
                    for count, total in enumerate(accumulate(column[start:]), 1):
                        yield from (total, total / count)[: 1 + says_so]

    return any(rounds_to(result, figure) for result in results())


def _operands(found: list[Figure], result: Figure) -> list[Figure]:
    """Without labels and bare words. Years give only a span of time."""
    return [
        each
        for last, each in zip([None, *found], found, strict=False)
        if not (is_pointer(each) or joined_to(each) or (is_year(each) and result.kind != "time"))
        and (each.digits or each.dimension or 1 < max(each.values) < 1000)
        and not (last and last.values == each.values and each.start < last.end + 3)  # thirty (30) days
    ]


def _sums(these: set[Decimal], those: set[Decimal]) -> Iterator[Decimal]:
    for a, b in product(these, those):
        yield from (a + b, abs(a - b))


def _products(terms: set[Decimal], factor: Figure) -> Iterator[Decimal]:
    for a, b in product(terms, filter(None, factor.values)):
        share = b * factor.sizes[0]
        yield from (a * share, a + a * share, a - a * share) if factor.kind == "share" else (a * b, a / b)


def _ratios(one: Figure, other: Figure, figure: Figure) -> Iterator[Decimal]:
    """How often one holds the other; for a percentage, also the change from the other."""
    if figure.kind != "money" and (
        one.dimension == other.dimension or "" in (one.dimension, other.dimension)
    ):
        for a, b in product(one.values, filter(None, other.values)):
            ratio = a * one.sizes[0] / (b * other.sizes[0])
            yield from (ratio * 100, abs(ratio - 1) * 100) if figure.kind == "share" else (ratio,)
