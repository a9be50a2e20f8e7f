"""The rule on figures: a claim's numbers are in its evidence, or follow from those that are."""

import re
from collections.abc import Iterator

import regex

from ..text.numerals import Figure, figures
from .arithmetic import is_computed
from .content_words import content_words, set_aside
from .quantities import Cited, is_pointer, is_reference, is_year, name_of
from .quotes import CJK, CODE_SPAN

_COUNTABLE = 12  # up to here, a bare number may be the writer's own count of things in the text
# With one of these, a claim may be weighing the asker's own figure against the source's.
_WEIGHS = regex.compile(
    r"(?i)\b(?:no|not|cannot|your|than|within|past|beyond|above|below|under|exceeds?|too|short"
    r"|non|pas|votre|vos|dépasse\w*|trop|nicht|kein\w*|dein\w*|tus?)\b|n['’]t\b|[不没你您超]"
)
# A sentence that opens so first restates the asker's case: "With six years of service, …".
_PREMISE = regex.compile(r"(?i)\W*(?:with|for|after|at|given|having|since|as|avec|pour|après)\b[^,\d]{0,20}")
# Words that can stand for a minus sign: "fell by 5%" says "−5%".
_DOWNWARD = regex.compile(
    r"(?i)\b(?:minus|negative|below|freezing|los[est]\w*|deficit|debit\w*|overdrawn|owe[sd]?|f[ae]ll\w*|drop\w*"
    r"|down|de(?:creas|clin|duct)\w*|reduc\w+|lower\w*|less|fewer|shr[aiu]nk\w*|cut|discount\w*|off|refund\w*"
    r"|credit\w*|paid|spent|costs?|expenses?|used|out(?:flow|going)s?|behind|before|earlier|short\w*|moins|perte"
    r"|baiss\w+|recul\w*|verlust|unter)\b|零下|[负降减亏跌]"
)
_COUNTED = regex.compile(rf"[*_`]*((?:[\s-]\p{{Latin}}+){{1,2}}|\s?[{CJK}]{{2,3}})")
_LED_BY = regex.compile(r"(?r)\b(\w{3,})(?: (?:is|of|to|at))?[\s*_`\"'=:]+")
# Where a dot cannot stand: "lib_3_11".
_VERSION_IN_A_NAME = regex.compile(r"(?<![\d.])\d\d?(?:_\d\d?)+(?!\d)")
# A quantity in words that are not read as a figure.
_IN_WORDS = {"time": "anniversar|fortnight|decade|and a half", "share": r"\b(?:half|third|quarter|all)s?\b"}


def wrong_figures(claim: str, cited: str, around: str, context: str) -> Iterator[str]:
    """A reason for each figure of `claim` that is surely not in the evidence, nor computed from it."""
    claimed = [each for each in figures(claim) if not (is_pointer(each) or _is_word(each))]
    if not claimed:
        return
    versions = " ".join(_VERSION_IN_A_NAME.findall(cited)).replace("_", ".")
    source, asked = Cited(f"{cited}\n\n{around}"), Cited(f"{context}\n{versions}")
    backing = {each: source.backing(each) for each in claimed}
    used = {other for found in backing.values() for other in found}
    # The date of a document is no rival to a year in it.
    unused = [
        one for one in source.figures if one not in used and (one.start < len(cited) or not is_year(one))
    ]
    sound = [each for each in claimed if backing[each] or asked.backing(each)]
    is_dated = any(not _is_label(each) for each in sound)
    code = [range(*span.span()) for span in CODE_SPAN.finditer(claim)]
    for figure in sorted(claimed, key=_is_label, reverse=True):  # A count may be a factor of what follows.
        if set_aside(claim, figure.start):
            continue
        if figure in sound:
            if original := _with_other_sign(figure, backing[figure], claim, source.text):
                yield _reason(figure, original)
            continue
        rival = _other_year(figure, unused, is_dated) if is_year(figure) else _rival(figure, unused)
        in_code = any(figure.start in span for span in code)
        is_unsure = is_reference(figure) and in_code if rival else in_code or _is_label(figure)
        if figure.kind in _IN_WORDS and not (rival and rival.sizes == figure.sizes):
            is_unsure = is_unsure or re.search(_IN_WORDS[figure.kind], cited, re.IGNORECASE)
        if (
            is_unsure
            or _is_version_before(figure, sound)
            or is_computed(figure, claim, source, sound + asked.figures)
        ):
            sound.append(figure)
        else:
            yield _reason(figure, rival)


def figures_only_asked(claim: str, cited: str, question: str) -> Iterator[str]:
    """A reason for each figure that the claim takes from the question, where its source has another."""
    said, source = Cited(claim), Cited(cited)
    premise = found.end() if (found := _PREMISE.match(claim)) else -1
    for asked in [] if _WEIGHS.search(claim) else figures(question):
        is_absent = not (_is_word(asked) or is_reference(asked) or is_year(asked) or source.backing(asked))
        rivals = [other for other in source.figures if is_absent and _rival(asked, [other])]
        if rivals and not any(map(said.backing, rivals)):
            asserted = [figure for figure in said.backing(asked) if figure.start > premise]
            yield from (_reason(figure, rivals[0]) for figure in asserted[:1])


def without_figures_of(text: str, source: str) -> str:
    """`text` with each figure once, and with none that `source` has."""
    known, kept, end = Cited(source), [], 0
    for figure in figures(text):
        if known.backing(figure):
            kept.append(text[end : figure.start])
            end = figure.end
        known.figures.append(figure)
    return " ".join([*kept, text[end:]])


def shows_a_sum(text: str) -> bool:
    return bool(re.search(r"\d\D{0,12}[×*+−÷/x-] ?\D?\d[^=]{0,40}= ?\D?\d", text))


def open_alike(one: str, other: str) -> bool:
    """Whether the first figure of each text is the same."""
    cited = Cited(other)
    return any(first in cited.backing(figure) for figure in figures(one)[:1] for first in cited.figures[:1])


def _reason(figure: Figure, rival: Figure | None) -> str:
    instead = f"; it has {name_of(rival)}{rival.text}" if rival else ""
    return f"The cited text does not have {name_of(figure)}{figure.text}{instead}."


def _is_version_before(figure: Figure, sound: list[Figure]) -> bool:
    """As in "stay on Python 3.13, since it fails from 3.14"."""
    head, dot, last = figure.digits.rpartition(".")
    is_version = dot and last.isdecimal() and name_of(figure)
    return bool(is_version) and any(one.digits == f"{head}.{int(last) + 1}" for one in sound)


def _is_word(figure: Figure) -> bool:
    """A word that may be no number: "one", "un", "一", "seize"."""
    is_common = len(figure.text) == 1 or figure.text.lower() in ("seize", "cent", "cents", "dozen")
    return not (figure.digits or figure.dimension) and (is_common or figure.values <= {0, 1})


def _is_label(figure: Figure) -> bool:
    """A date, part of a name, a small count or a nought: a writer may know it from elsewhere."""
    if figure.dimension or figure.scale or not re.fullmatch(r"\d*", figure.digits):
        return figure.values == {0} or (is_reference(figure) and name_of(figure) != "v")
    is_day = regex.match(r" \p{Lu}", figure.after) or regex.match(r"(?r)\d[-–/]", figure.before)
    most = 31 if is_day else _COUNTABLE
    return is_year(figure) or bool(name_of(figure)) or figure.values <= set(range(most + 1))


def _rival(figure: Figure, others: list[Figure]) -> Figure | None:
    """One that stands where `figure` would: it has the same kind of unit, or the same neighbour."""
    mine = _neighbours(figure)
    for other in others:
        if figure.dimension and other.dimension:
            is_alike = figure.kind == other.kind or figure.values & other.values
        else:
            is_alike = mine & _neighbours(other)
        if is_alike and not (_is_word(other) or is_year(other) or is_pointer(other)):
            return other
    return None


def _neighbours(figure: Figure) -> set[str]:
    """What a number names (HTTP/2), counts or sets, and its shape: 403 is like 404, and 1.2.3 like 2.0.1."""
    name = re.sub(r"(?:v|version)?\W*$", "", name_of(figure).lower(), count=1)[:6]
    if is_reference(figure):
        return {name}
    after, led = _COUNTED.match(figure.after), _LED_BY.match(figure.before)
    counted = re.sub(r"\d", "", figure.text) if figure.dimension else after[1] if after else ""
    setting = {f"{word}=" for word in content_words(led[1] if led else "")}
    setting |= set(re.findall("default|défaut|默认", figure.before[-24:].lower()))
    like = "" if figure.dimension else figure.text[:1] * len(figure.digits[1:])
    shape = "." * figure.digits.count(".") or like
    return (content_words(counted) | setting | {name, shape}) - {""}


def _other_year(year: Figure, others: list[Figure], is_dated: bool) -> Figure | None:
    """A report says "this year", and names the last. So a year that only dates a quantity takes two signs."""
    years = list(filter(is_year, others))
    far = years * all(abs(int(each.digits) - int(year.digits)) > 1 for each in years)
    led = [each for each in years if content_words(each.before[-14:]) & content_words(year.before[-14:])]
    return next(iter((far and led) if is_dated else (led or far)), None)


def _with_other_sign(figure: Figure, twins: list[Figure], claim: str, source: str) -> Figure | None:
    """The figure that it copies with another sign. A bare 18 elsewhere does not excuse 18 °C for −18 °C."""
    twins = [other for other in twins if figure.dimension and other.dimension] or twins
    if not twins or any({figure.negative, other.negative} != {True, False} for other in twins):
        return None
    # "Below 18 °C" does not say "below −18 °C", so a word that both have before the figure is no sign.
    ahead = (figure if figure.negative else twins[0]).before.lower().split()[-3:]
    is_unsaid = all(word.lower() in ahead for word in _DOWNWARD.findall(source if figure.negative else claim))
    return twins[0] if is_unsaid else None
