"""The rule on names: an identifier is in the evidence, and no name is swapped for another."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import regex
from rapidfuzz import fuzz

from ..text.language import detect
from ..text.numerals import figures
from .content_words import content_words, set_aside, stem
from .quotes import CODE_SPAN, words

_TOKEN = regex.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|[\p{Latin}_][\p{Latin}\d_]*(?:-[A-Za-z][A-Za-z\d_]*)*")
_SURELY_CODE = re.compile(r"--[a-z][\w-]+|[A-Za-z0-9]+(?:_+[A-Za-z0-9]+)+")  # even without backticks
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PLACEHOLDER = regex.compile(r"\b\w*_[<{][\w -]+[>}]\w*|(?<=[\s=/])<[\w -]+>|\{\w+\}|\b\w++://[^\s`]+")
_QUALIFIES = re.compile(r"/|\.(?!(?:toml|txt|py|json|lock|ya?ml|cfg|ini)\b)[A-Za-z_]")
_LITERALS = {"true", "false", "none", "null", "await", "async", "import", "from", "def", "self", "with", "as"}
# An ordinary word that a document gives a capital, and for which a claim may put a name: Licensee, Company.
_TERM = re.compile(
    r"(?i)(?:\w{2,}(?:[eo]r|ee|[ae]nt|ion|ing|ity|ial|ary|ive|ed|ate)|compan(?:y|ie)|part(?:y|ie)|group|service)s?"
)
_DETERMINER = regex.compile(r"(?ri)\b(?:the|an?|this|our|its|your|such|each|any|all)\s[*_“\"]*")
_LICENCE = re.compile(r"(?:MIT|BSD|Apache|[AL]?GPL|MPL|EPL|ISC|CC0|Unlicense)(?![a-uw-z])")


class Name(NamedTuple):
    text: str
    at: int
    is_code: bool
    before: str
    after: str


def wrong_names(claim: str, cited: str, around: str, context: str) -> Iterator[str]:
    """A reason for each name that is surely wrong. `around` is headings, headers and paths."""
    cited = cited.replace("\\_", "_")
    source = f"{cited}\n{around}"
    claimed = {name.text for name in _names(claim)} | {each for each in _tokens(claim) if not each.islower()}
    units = {at for figure in figures(claim) for at in range(figure.start, figure.end)}
    for name in (name for name in _names(claim) if name.at not in units):
        sign = name.after[:1] * (name.after[:1] in "(=")  # The prose's "close" does not vouch for `close()`.
        is_there = name.text in ({one.text for one in _names(source)} if sign else _tokens(source))
        if is_there or set_aside(claim, name.at) or (name.is_code and _QUALIFIES.match(name.after)):
            continue
        alike = [one for one in _names(cited) if _is_alike(name, one)]
        rivals = [one for one in alike if one.text not in claimed]
        if _is_spelled_out(name.text, source):  # "the async client" is `AsyncClient`, and not `Client`
            size = len(_parts(name.text))
            rivals = [o for o in rivals if (o.after[:1] == sign if sign else len(_parts(o.text)) > size)]
            is_needed = False
        elif _is_spelled_out(name.text, context):
            is_needed = bool(alike)
        else:
            others = (one for one in _names(cited) if one.text not in claimed)
            rivals = rivals or [one for one in others if _is_swapped(name, one, claim, source)]
            is_needed = name.is_code and _is_essential(name)
        best = max((one.text for one in rivals), key=lambda text: fuzz.ratio(name.text, text), default="")
        if best or is_needed:
            yield f"The cited text does not have `{name.text}`{f'; it has `{best}`' if best else ''}."


@lru_cache(maxsize=8)
def _names(text: str) -> list[Name]:
    """What is code, by its backticks, its shape or its signs, and what has a capital within a sentence."""
    text = _PLACEHOLDER.sub(lambda found: " " * len(found[0]), text)
    in_code = {at for span in CODE_SPAN.finditer(text) for at in range(*span.span())}
    found = []
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        word = token[0] if start in in_code else token[0].strip("_")
        before, after = text[max(start - 60, 0) : start], text[end : end + 60]
        is_code = start in in_code or bool(_SURELY_CODE.fullmatch(word) or re.match(r"=|\((?!s\))", after))
        is_inside = word[:1].isupper() and regex.match(r"(?r)[\p{L}\d,;]\s[*_(\[“\"]*", before)
        is_name = is_code or is_inside or word[1:] != word[1:].lower()
        if is_name and word[1:] and word.lower() not in _LITERALS and not before[-1:].isdigit():
            found.append(Name(word, start, is_code, before, after))
    return found


@lru_cache(maxsize=8)
def _tokens(text: str) -> set[str]:
    found = set(_TOKEN.findall(text))
    pieces = {piece for token in found if token[0] != "-" for piece in token.split("-")}
    return found | pieces | {token.strip("_-") for token in found}


def _parts(name: str) -> list[str]:
    return [part.lower() for part in _PART.findall(name)]


def _is_essential(name: Name) -> bool:
    """Whether it is more than a value or a plain word that the writer chose for an example."""
    if name.after[:1] in ("(", "=", ".") or (name.before[-1:] in ("`", ".") and name.after[:1] == "`"):
        return True
    is_value = (
        regex.match(r"(?r)`[^`]*(?:[=(,:]\s*|[\"'][^\"'`]*)", name.before) and name.before.count("`") % 2
    )
    return not is_value and (len(_parts(name.text)) > 1 or name.text[0] == "-")


def _is_alike(name: Name, other: Name) -> bool:
    """Whether one could be mistaken for the other: `Client` and `AsyncClient`, `proxy` and `proxies`."""
    mine, theirs = _parts(name.text), _parts(other.text)
    if not (name.is_code or other.is_code) or name.text[0].isupper() != other.text[:1].isupper():
        return False
    if not mine or not theirs or "".join(mine) == "".join(theirs):
        return False
    if len(mine) == len(theirs) == 1:
        return name.is_code and (stem(mine[0]) == stem(theirs[0]) or fuzz.ratio(mine[0], theirs[0]) >= 80)
    if 1 in (len(mine), len(theirs)):
        return mine[-1] == theirs[-1] and len(mine[-1]) > 2  # Many names end in "id".
    return len(set(mine) & set(theirs)) * 2 >= max(len(mine), len(theirs))


def _is_swapped(name: Name, other: Name, claim: str, source: str) -> bool:
    """Whether `other` is another name among the same words."""
    if name.is_code != other.is_code:
        return False
    if not (_LICENCE.match(name.text) and _LICENCE.match(other.text)):
        left, right = _shared(name.before, other.before, -1), _shared(name.after, other.after, 1)
        # The subject of a sentence is often what the whole document is about, so it needs more words.
        if len(left + right) < (2 if left else 3) or not any(left + right):
            return False
        if not name.is_code and (_is_term(name, right) or _is_term(other, right) or detect(claim) == "de"):
            return False  # In German, every noun has a capital.
    return name.is_code or not (_has_form_of(name.text, source) or _has_form_of(other.text, claim))


def _shared(one: str, other: str, way: int) -> list[bool]:
    """For each word that both have in a row, from the start or from the end: whether it carries meaning."""
    mine, theirs = ([w for w in words(text) if w not in ("a", "an", "the")][::way] for text in (one, other))
    same = takewhile(lambda pair: stem(pair[0]) == stem(pair[1]), zip(mine, theirs, strict=False))
    return [word.isdecimal() or bool(content_words(word)) for word, _ in same]


def _is_term(name: Name, right: list[bool]) -> bool:
    """By its ending, or by its article: "the Fund" is a term, but "the Flask server" has a name."""
    is_noun = name.text.istitle() and not any(right[:1]) and _DETERMINER.match(name.before)
    return bool(is_noun or ((name.text.istitle() or name.text.isupper()) and _TERM.fullmatch(name.text)))


@lru_cache(maxsize=64)
def _has_form_of(name: str, text: str) -> bool:
    """Whether the text has the name in another form: Dec, German, GPLv3, Amazon Web Services."""
    name = regex.sub(r"v?\d.*|-.*", "", name) or name
    initials = r"[\p{Ll}.]*+[ -]?(?:(?:of|and|the|&) )*".join(map(regex.escape, name.upper()))
    return bool(
        regex.search(rf"\b(?:(?i:{regex.escape(name[:5])}|{regex.escape(name[:3])}\b)|{initials})", text)
    )


def _is_spelled_out(name: str, text: str) -> bool:
    """Whether the text has the name as ordinary words: "the async client", "Timeouts"."""
    spellings = (_parts(name), words(name), ["".join(_parts(name))])
    return any(f" {' '.join(map(stem, parts))} " in _stems(text) for parts in spellings)


@lru_cache(maxsize=8)
def _stems(text: str) -> str:
    return f" {' '.join(map(stem, words(text)))} "
