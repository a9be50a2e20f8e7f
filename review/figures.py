"""The rule on figures: a claim's numbers are in its evidence, or follow from those that are."""

import re
from collections.abc import Iterator

import regex

from ..text.numerals import Figure, figures
from .arithmetic import is_computed, periods
from .content_words import content_words, set_aside
from .quantities import Cited, is_pointer, is_year, joined_to, name_of, rounds_to
from .quotes import CJK, CODE_SPAN

_COUNTABLE = 12  # up to here, a bare number may be the writer's own count of things in the text
# With one of these, a claim may be weighing the asker's own figure against the source's.
_WEIGHS = regex.compile(
    r"\b(?:no|not|cannot|your|than|within|past|beyond|above|below|under|exceeds?|too|short"
    r"|non|pas|votre|vos|dépasse\w*|trop)\b|n['’]t\b|[不没你您超]",
    regex.IGNORECASE,
)
# Words that can stand for a minus sign: "fell by 5%" says "−5%".
_DOWNWARD = regex.compile(
    r"\b(?:minus|negative|below|freezing|loss\w*|lost|lose\w*|deficit|debit\w*|overdrawn|owe[sd]?|f[ae]ll\w*|drop\w*"
    r"|down|de(?:creas|clin|duct)\w*|reduc\w+|lower\w*|less|fewer|shr[aiu]nk\w*|cut|discount\w*|off|refund\w*"
    r"|credit\w*|paid|spent|costs?|expenses?|used|out(?:flow|going)s?|behind|before|earlier|short\w*|moins|perte"
    r"|baiss\w+|recul\w*|verlust|unter)\b|零下|[负降减亏跌]",
    regex.IGNORECASE,
)
_ITEM = re.compile(r"(?m)^ *(?:[-*+•] |(?=.*\|))")
_MOST_ITEMS = 50
_COUNTED = regex.compile(rf"[*_`]*((?:[\s-]\p{{Latin}}+){{1,2}}|\s?[{CJK}]{{2,3}})")
_SET = regex.compile(r"(?ri)\b(\w+)[`\"']*\s?[=:]\s?[`\"']*|(default|défaut|默认)[^.,;\d]{0,12}")


def wrong_figures(claim: str, cited: str, around: str, context: str) -> Iterator[str]:
    """A reason for each figure of `claim` that is surely not in the evidence, nor computed from it."""
    claimed = figures(claim)
    checked = [
        each for each in claimed if not (is_pointer(each) or _is_word(each) or set_aside(claim, each.start))
    ]
    if not checked:
        return
    source, asked = Cited(f"{cited}\n\n{around}"), Cited(context)
    backing = {each: source.backing(each) for each in claimed}
    used = {other for found in backing.values() for other in found}
    unused = [each for each in source.figures if each not in used and not is_pointer(each)]
    sound = [each for each in claimed if backing[each] or asked.backing(each)]
    code = [range(*span.span()) for span in CODE_SPAN.finditer(claim)]
    has_quantity = any(not _is_label(each) for each in sound)
    missing: dict[Figure, Figure | None] = {}
    for figure in checked:
        if figure in sound:
            if original := _with_other_sign(figure, backing[figure], claim, source.text):
                yield _reason(figure, original)
            elif len(checked) == 1 and (own := _of_its_item(figure, claim, cited)):
                yield f"The cited text gives {figure.text} for something else; it has {own.text}."
            continue
        if is_year(figure):
            rival = _other_year(figure, [each for each in unused if each.start < len(cited)], has_quantity)
        else:
            rival = next((other for other in unused if _stands_for(other, figure)), None)
        in_code = any(figure.start in span for span in code)
        if (in_code and joined_to(figure)) or (not rival and (in_code or _is_label(figure))):
            sound.append(figure)
        elif not _is_implied(figure, source):
            missing[figure] = rival
    for figure, rival in missing.items():
        if not (is_year(figure) or name_of(figure)) and is_computed(
            figure, claim, source, sound + asked.figures
        ):
            sound.append(figure)
        else:
            yield _reason(figure, rival)


def figures_only_asked(claim: str, cited: str, question: str) -> Iterator[str]:
    """A reason for each figure that the claim takes from the question, where its source has another."""
    said = Cited(claim)
    if not said.figures or _WEIGHS.search(claim):
        return
    source = Cited(cited)
    for asked in figures(question):
        if (
            _is_word(asked)
            or is_pointer(asked)
            or joined_to(asked)
            or is_year(asked)
            or source.backing(asked)
        ):
            continue
        rivals = [other for other in source.figures if not is_pointer(other) and _stands_for(other, asked)]
        if rivals and not any(map(said.backing, rivals)):
            yield from (_reason(figure, rivals[0]) for figure in said.backing(asked)[:1])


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
    instead = f"; it has {joined_to(rival)}{rival.text}" if rival else ""
    return f"The cited text does not have {joined_to(figure)}{figure.text}{instead}."


def _is_word(figure: Figure) -> bool:
    """A word that may be no number: "one", "un", "一", "seize"."""
    is_vague = figure.values <= {0, 1} and not figure.dimension
    return not figure.digits and (
        is_vague or len(figure.text) == 1 or figure.text.lower() in ("seize", "cent", "cents", "dozen")
    )


def _is_label(figure: Figure) -> bool:
    """A date, part of a name, or a small count. A writer may know those from elsewhere in the document."""
    if figure.dimension or figure.scale or not re.fullmatch(r"\d*", figure.digits):
        return bool(joined_to(figure)) and name_of(figure) != "version"
    is_day = regex.match(r" \p{Lu}", figure.after) or regex.match(r"(?r)\d[-–/]", figure.before)
    is_named = name_of(figure) not in ("", "port", "code", "status", "age")
    return is_year(figure) or is_named or max(figure.values) <= (31 if is_day else _COUNTABLE)


def _stands_for(other: Figure, figure: Figure) -> bool:
    """Whether `other` stands where `figure` would: it has the same kind of unit, or the same neighbour."""
    if figure.dimension and other.dimension:
        return figure.kind == other.kind or bool(figure.values & other.values)
    if _is_word(other) or is_year(other):
        return False
    if joined_to(figure) or joined_to(other):
        return name_of(figure) == name_of(other)
    is_dotted_alike = "." in figure.digits and figure.digits.count(".") == other.digits.count(".")
    return is_dotted_alike or bool(_neighbours(figure) & _neighbours(other))


def _neighbours(figure: Figure) -> set[str]:
    """What a number counts (its unit, or the words after it), numbers ("port") or sets (`name=`)."""
    after, setting = _COUNTED.match(figure.after), _SET.match(figure.before)
    counted = re.sub(r"\d", "", figure.text) if figure.dimension else after[1] if after else ""
    named = {name_of(figure)[:6], f"{setting[1] or setting[2]}=".lower() if setting else ""}
    return content_words(counted) | named - {""}


def _of_its_item(figure: Figure, claim: str, cited: str) -> Figure | None:
    """The figure of the row or list item that the claim is about, if it took that of another."""
    lead_in, *items = _ITEM.split(cited)
    if not 1 < len(items) <= _MOST_ITEMS or is_year(figure) or Cited(lead_in).backing(figure):
        return None
    said = content_words(f"{claim[: figure.start]} {claim[figure.end :]}")
    shared = {item: said & content_words(item) for item in items}
    own = max(items, key=lambda item: len(shared[item]))
    holders = [shared[item] for item in items if Cited(item).backing(figure)]
    if (
        not holders
        or len(shared[own]) < max(2, 0.7 * len(said))
        or not all(each and each < shared[own] for each in holders)
    ):
        return None
    return next(
        (each for each in figures(own) if each.kind == figure.kind and each.digits and not is_pointer(each)),
        None,
    )


def _other_year(year: Figure, others: list[Figure], has_quantity: bool) -> Figure | None:
    """A report says "this year", and compares it with the last. So beside a quantity, it takes two signs."""
    years = list(filter(is_year, others))
    is_far = all(abs(int(each.digits) - int(year.digits)) > 1 for each in years)
    led = [each for each in years if content_words(each.before[-14:]) & content_words(year.before[-14:])]
    return next(iter((led if is_far else []) if has_quantity else led or (years if is_far else [])), None)


def _is_implied(figure: Figure, source: Cited) -> bool:
    """ "1 hour" may be "hourly", and "up to 17" may be "under 18"."""
    spans = periods(source.text) if figure.kind == "time" else []
    parts = (1, 2) if re.search("half|半", source.text) else (1,)
    values = {value / part for each in spans for value in source.readings(each, figure) for part in parts}
    for other in source.figures:
        step = other.before.endswith(("over ", "more than ")) - other.before.endswith(
            ("under ", "less than ", "fewer than ")
        )
        values |= {
            value + step for value in other.values if step and not other.scale and figure.kind != "money"
        }
    is_free = figure.values == {0} and re.search(r"(?i)\b(?:no|none|nil|free|never)\b|[—–]", source.text)
    return bool(is_free) or any(rounds_to(value, figure) for value in values)


def _with_other_sign(figure: Figure, twins: list[Figure], claim: str, source: str) -> Figure | None:
    """The figure that it copies with another sign. A bare 18 elsewhere does not excuse 18 °C for −18 °C."""
    twins = [other for other in twins if figure.dimension and other.dimension] or twins
    if not twins or any({figure.negative, other.negative} != {True, False} for other in twins):
        return None
    # "Below 18 °C" does not say "below −18 °C", so a word that both have before the figure is no sign.
    ahead = (figure if figure.negative else twins[0]).before.lower().split()[-3:]
    is_unsaid = all(word.lower() in ahead for word in _DOWNWARD.findall(source if figure.negative else claim))
    return twins[0] if is_unsaid else None
