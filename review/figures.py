"""The rule on figures: a claim's numbers are in its evidence, or follow from those that are."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

import regex

from ..text.numerals import Figure, figures
from ..text.units import sizes_of
from .content_words import content_words, set_aside
from .quotes import CJK, CODE_SPAN

_COUNTABLE = 12  # up to here, a bare number may be the writer's own count of things in the text
_COMPUTED = regex.compile(
    r"\b(?:total\w*|sum|altogether|in all|combined|together|difference|average|mean"
    r"|cheaper|dearer|saves?|leaves|leaving|remaining|twice|double|half|somme|moyenne|différence|insgesamt|summe)\b"
    r"|\d[^.\d]{0,12}\b(?:more|less|fewer|longer|shorter|higher|lower|larger|smaller)\b(?<!or \w+)"
    r"|\d\s*[×*+÷]\s*\p{Sc}?\d|\d = |总共|总计|合计|共计|一共|相差|平均|倍",
    regex.IGNORECASE,
)
# With one of these, a claim may be weighing the asker's own figure against the source's.
_WEIGHS = regex.compile(
    r"\b(?:no|not|cannot|your|than|within|past|beyond|above|below|under|exceeds?|too|short"
    r"|non|pas|votre|vos|dépasse\w*|trop)\b|n['’]t\b|[不没你您超]",
    regex.IGNORECASE,
)
_ROUGHLY = regex.compile(
    r"(?r)(?:\b(?:about|around|roughly|approximately|nearly|almost|some|over|under|more than|less than"
    r"|environ|près de|plus de|moins de|etwa)|[~≈约約])\s*$",
    regex.IGNORECASE,
)
# Words that can stand for a minus sign: "fell by 5%" says "−5%".
_DOWNWARD = regex.compile(
    r"\b(?:minus|negative|below|freezing|loss\w*|lost|lose\w*|deficit|debit\w*|overdrawn|owe[sd]?|f[ae]ll\w*|drop\w*"
    r"|down|de(?:creas|clin|duct)\w*|reduc\w+|lower\w*|less|fewer|shr[aiu]nk\w*|cut|discount\w*|off|refund\w*"
    r"|credit\w*|paid|spent|costs?|out(?:flow|going)s?|behind|before|earlier|short\w*|moins|perte|baiss\w+|recul\w*"
    r"|verlust|unter)\b|零下|[负降减亏跌]",
    regex.IGNORECASE,
)
# A number that names something: HTTP/2, UTF-8, v3, "step 4", "第 2".
_LABEL = regex.compile(
    r"(?r)(?:[\p{Latin}_][-/.]?|[#§第\[]\s?"
    r"|\b(?:lines?|lignes?|steps?|étape|section|chapter|page|table|figure|item|option|rule|article) )$",
    regex.IGNORECASE,
)
_NUMBERED = regex.compile(r"(?r)\b(code|status|version|level|port|age|(?<=\S ?)[A-Z]\w+) (?:of )?[*_`]*")
_STANDARD = regex.compile(r"(?r)\b(?:RFC|PEP|ISO) ")  # a name that a writer may know from elsewhere
_SUFFIX = regex.compile(r"[\p{Latin}_]|\s?[行月日号]")
_PERIODS = {
    "hourly": "1 hour",
    "daily": "1 day",
    "weekly": "1 week",
    "monthly": "1 month",
    "annual": "1 year",
}
_IMPLIED = {
    1: r"\b(?:an?|single|once|first|per|each|every|\w+ly)\b|[每半]",
    2: r"\b(?:both|twice|double|pair|second|couple)\b",
    0: r"\b(?:no|none|free|never)\b",
}


def wrong_figures(claim: str, sources: Sequence[str], context: str) -> Iterator[str]:
    """A reason for each figure of `claim` that is surely not in `sources`, nor computed from them."""
    claimed = list(figures(claim))
    if all(_is_label(each, claim) or _is_word(each) for each in claimed):
        return
    source = "\n".join(sources)
    given = list(figures(source))
    asked = list(figures(context))
    measures = [each for each in given if not _is_label(each, source)]  # HTTP/2 is no proof of 2 seconds
    echoed = [each for each in claimed if _among(each, (measures if each.dimension else given) + asked)]
    code = [span.span() for span in CODE_SPAN.finditer(claim)]
    for figure in claimed:
        if set_aside(claim, figure.start) or _is_label(figure, claim):
            continue
        if figure in echoed:
            if original := _miscopied(figure, claim, measures, source):
                yield f"The cited text does not have {figure.text}; it has {original.text}."
            continue
        rivals = [
            other
            for other in measures
            if not _among(other, claimed) and _same_role(figure, claim, other, source)
        ]
        if any(_is_bound(figure, other, source) for other in given):
            continue
        in_code = any(start <= figure.start < end for start, end in code)
        if not rivals and (
            in_code
            or _is_count(figure)
            or _STANDARD.match(claim, endpos=figure.start)
            or _is_implied(figure, source)
        ):
            continue
        if not _is_computed(figure, claim, given, echoed + asked, len(sources) > 1):
            instead = f"; it has {' '.join(rivals[0].text.split())}" if rivals else ""
            yield f"The cited text does not have {figure.text}{instead}."


def figures_only_asked(claim: str, sources: Sequence[str], question: str) -> Iterator[str]:
    """A reason for each figure that the claim takes from the question, where its source has another."""
    source, claimed = "\n".join(sources), list(figures(claim))
    if not claimed or _WEIGHS.search(claim):
        return
    given = [each for each in figures(source) if not _is_label(each, source)]
    for asked in figures(question):
        figure = next((each for each in claimed if _same(each, asked) and not _is_label(each, claim)), None)
        if figure is None or _is_word(figure) or _is_label(asked, question) or _among(figure, given):
            continue
        counted = _counted(asked, question, 2)
        rivals = [
            other
            for other in given
            if _same_role(asked, question, other, source)
            or (other.digits and counted & _counted(other, source, 3))
        ]
        if rivals and not any(_among(other, claimed) for other in rivals):
            instead = " ".join(rivals[0].text.split())
            yield f"The cited text does not have {figure.text}; it has {instead}."


def _counted(figure: Figure, text: str, reach: int) -> set[str]:
    """Its unit or, if it has none, the next few words: "5 unused days" counts days."""
    after = re.match(rf"(?:[ -][^\W\d]+){{0,{reach}}}", text[figure.end : figure.end + 60])
    return content_words(re.sub(r"\d", "", figure.text) if figure.dimension or not after else after[0])


def without_figures_of(text: str, source: str) -> str:
    """`text` with each figure once, and with none that `source` has."""
    known, kept, end = list(figures(source)), [], 0
    for figure in figures(text):
        if _among(figure, known):
            kept.append(text[end : figure.start])
            end = figure.end
        known.append(figure)
    return " ".join([*kept, text[end:]])


def shows_a_sum(text: str) -> bool:
    return bool(re.search(r"\d\D{0,12}[×*+−÷/x-] ?\D?\d[^=]{0,40}= ?\D?\d", text))


def open_alike(one: str, other: str) -> bool:
    """Whether the first figure of each text is the same."""
    first, second = (next(iter(figures(text)), None) for text in (one, other))
    return bool(first and second and _same(first, second))


def borrowed_figure(claim: str, own: str, cited: str) -> Figure | None:
    """The claim's only figure, if it comes from another item than `own`, the list item that it is about."""
    claimed = [each for each in figures(claim) if each.digits and not _is_label(each, claim)]
    given = [each for each in figures(own) if not _is_label(each, own)]
    if len(claimed) != 1 or _among(claimed[0], given) or set_aside(claim, claimed[0].start):
        return None
    lead_in = re.split(r"(?m)^\s*(?:[-*+] |\|)", cited)[0]
    shared = _among(claimed[0], list(figures(lead_in))) or _COMPUTED.search(CODE_SPAN.sub(" ", claim))
    listed = _among(claimed[0], list(figures(cited)))
    return claimed[0] if listed and not shared and any(each.digits for each in given) else None


def _among(figure: Figure, others: Sequence[Figure]) -> bool:
    if figure.parts and all(
        any(part in other.values | other.parts for other in others) for part in figure.parts
    ):
        return True
    return any(_same(figure, other) for other in others)


def _same(figure: Figure, other: Figure) -> bool:
    if figure.dimension and other.dimension:
        return figure.dimension == other.dimension and bool(figure.amounts & other.amounts)
    if "." in figure.digits + other.digits and _is_plain(figure) and _is_plain(other):
        mine, theirs = (re.sub(r"(\.0)+$", "", each.digits) for each in (figure, other))
        specific = "." in figure.digits or other.digits.count(".") > 1
        if mine == theirs or (specific and other.digits.startswith(f"{figure.digits}.")):
            return True  # 3.9 is a fair name for 3.9.1
    if figure.values & (other.values | other.parts):
        return True
    # A bare number in code is in the base unit, or in the one next to it: 60.0 or 60000 is a minute.
    bare, measured = (other, figure) if figure.dimension else (figure, other)
    sizes = {size for size in sizes_of(measured.dimension) if Fraction(1, 1000) <= size <= 1024}
    return any(value * size in measured.amounts for value in bare.values for size in sizes | {1})


def _is_plain(figure: Figure) -> bool:
    """Written in digits, with no power of ten."""
    return bool(figure.digits) and not re.search(r"\d(?:\s?[×x*·]\s?10|e[-+]?\d)", figure.text)


def _miscopied(figure: Figure, claim: str, measures: Sequence[Figure], source: str) -> Figure | None:
    """The figure that it copies with another sign. A bare 18 elsewhere does not excuse 18 °C for −18 °C."""
    twins = [other for other in measures if _among(figure, [other])]
    twins = [other for other in twins if figure.dimension and other.dimension] or twins
    return twins[0] if twins and all(_is_opposite(figure, claim, other, source) for other in twins) else None


def _is_opposite(figure: Figure, claim: str, other: Figure, source: str) -> bool:
    """Whether just one of the two has a minus sign, and the other has no words in its place."""
    if {figure.negative, other.negative} != {True, False} or _COMPUTED.search(claim):
        return False
    unsigned, signed = (source, claim) if figure.negative else (claim, source)
    # "Below 18 °C" does not say "below −18 °C", so a word that both have before the figure is no sign.
    ahead = signed[: (figure if figure.negative else other).start].lower().split()[-3:]
    return all(word.lower() in ahead for word in _DOWNWARD.findall(unsigned))


def _is_label(figure: Figure, text: str) -> bool:
    version = regex.search(r"(?r)\bv$", text, endpos=figure.start) and "." in figure.digits
    return bool((_LABEL.search(text, endpos=figure.start) and not version) or _SUFFIX.match(text, figure.end))


def _is_bound(figure: Figure, other: Figure, source: str) -> bool:
    """Whether `figure` says a strict limit another way: "under 18" is "up to 17"."""
    before = source[max(0, other.start - 11) : other.start]
    step = before.endswith(("over ", "more than ")) - before.endswith(("under ", "less than ", "fewer than "))
    return bool(step) and any(value + step in figure.values for value in other.values)


def _is_word(figure: Figure) -> bool:
    """A bare "one", "un" or "一", which is seldom a figure."""
    return not figure.digits and not figure.dimension and figure.values <= {0, 1}


def _is_count(figure: Figure) -> bool:
    """A number that the writer may have counted, or a word that may be no number: "one", "un", "一"."""
    if not figure.digits and (figure.values <= {0, 1} or len(figure.text) == 1):
        return True
    if figure.dimension or not re.fullmatch(r"\d*", figure.digits):
        return False
    return max(figure.values) <= _COUNTABLE or figure.text.lower() in ("seize", "cent", "cents", "dozen")


def _is_implied(figure: Figure, source: str) -> bool:
    """ "1 hour" may be "an hour" or "hourly", and "60 minutes" too."""
    spoken = re.sub(r"(?i)\b(?:an?|per|each|every|half an?)\b|[每半]", "1", source)
    if figure.dimension and any(
        other.dimension == figure.dimension
        and {*other.amounts, *(a / 2 for a in other.amounts)} & figure.amounts
        for other in figures(spoken)
    ):
        return True
    periods = " ".join(period for word, period in _PERIODS.items() if re.search(rf"(?i)\b{word}", source))
    if figure.dimension == "time" and any(_same(figure, other) for other in figures(periods)):
        return True
    return any(value in figure.values and re.search(words, source) for value, words in _IMPLIED.items())


def _same_role(figure: Figure, claim: str, other: Figure, source: str) -> bool:
    """Whether `other` stands where `figure` would: it has the same kind of unit, or the same neighbour."""
    if figure.dimension and other.dimension:
        return figure.kind == other.kind or bool(figure.values & other.values)
    if any(not each.digits and each.values <= {0, 1} for each in (figure, other)):
        return False
    if "." in figure.digits and figure.digits.count(".") == other.digits.count("."):
        return True
    mine, theirs = _neighbours(figure, claim), _neighbours(other, source)
    return bool(mine & theirs)


def _neighbours(figure: Figure, text: str) -> set[str]:
    """What a number counts (the words after it) or numbers or sets ("code", `name=`, "defaults to")."""
    after = regex.match(rf"[*_`]*((?:[\s-]\p{{Latin}}+){{1,2}}|\s?[{CJK}]{{2,3}})", text, pos=figure.end)
    before = regex.search(r"(?r)(\w+)[`\"']*\s?[=:]\s?[`\"']*$", text, endpos=figure.start)
    default = regex.search(r"(?ri)(?:default|défaut|默认)[^.,;\d]{0,12}$", text, endpos=figure.start)
    counted = content_words(after[1]) if after else set()
    if named := _NUMBERED.match(text, endpos=figure.start):
        counted.add(f"{named[1].lower()} #")
    return counted | {f"{before[1]}=" if before else "", "default=" if default else ""} - {""}


def _is_computed(
    figure: Figure, claim: str, given: list[Figure], shown: list[Figure], several_sources: bool
) -> bool:
    if _ROUGHLY.search(claim, endpos=figure.start) and any(
        abs(amount - other) <= amount / 10
        for amount in figure.amounts
        for each in given
        for other in each.amounts
    ):
        return True
    if _COMPUTED.search(CODE_SPAN.sub(" ", claim)) and (len(given) > 1 or shown):
        return True
    # The claim has no word such as "total", so few operands are tried: a chance sum could excuse an error.
    prices = [each for each in given if each.kind == "money" or (several_sources and figure.dimension)]
    operands = [value for each in [*shown, *prices][:12] for value in each.values]
    results: set[Fraction] = {
        sum(chosen, Fraction()) for size in (2, 3) for chosen in combinations(operands, size)
    }
    for a in (value for each in shown for value in each.values if value > 1):
        others = [value for each in given if each.dimension for value in each.values]
        results |= {result for b in [*operands, *others] if b for result in (a * b, abs(a - b), a / b, b / a)}
        results |= {a * b for each in given if each.dimension == "share" for b in each.amounts}
    return bool(results & figure.values) and max(figure.values) > _COUNTABLE
