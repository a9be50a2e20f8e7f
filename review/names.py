"""The rule on code identifiers: those that a claim names are in its evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex
from rapidfuzz import fuzz

from .content_words import set_aside, stem
from .quotes import CODE_SPAN, words

_TOKEN = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|[A-Za-z_]\w*(?:-[A-Za-z]\w*)*", re.ASCII)
# Outside backticks, only these shapes are surely code. CamelCase may be a plain name such as "GitHub",
# so it is reported only if the evidence has a similar name instead.
_SURELY_CODE = regex.compile(r"--[a-z][\w-]+|_*[A-Za-z0-9]+(?:_+[A-Za-z0-9]+)+_*")
_CAMEL = regex.compile(r"[A-Za-z][a-z0-9]+(?:[A-Z][a-z0-9]+)+|[A-Z]{2,}[a-z]{2,}\w*")
_COMMAND = regex.compile(r"[a-z]+(?: [a-z]+){1,2}")  # In `uv cache clean`, the last word must match.
_PART = regex.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PLACEHOLDER = regex.compile(r"<[\w -]+>(?<=[\s=/].*)|\{\w+\}|\b\w++://\S+")
_LITERALS = {"true", "false", "none", "null", "await", "async", "import", "from", "def", "self", "with", "as"}


@dataclass(frozen=True)
class Name:
    text: str
    at: int
    needed: bool  # when false, its absence counts only if the evidence has a look-alike in its place
    slot: str = ""  # what leads up to it, if it is one of several choices: `uv cache ` or `scope="`


@lru_cache(maxsize=64)
def names(claim: str) -> tuple[Name, ...]:
    return tuple(_names(claim))


def _in_code(code: str, at: int) -> Iterator[Name]:
    tokens = [token for token in _TOKEN.finditer(code) if token[0].lower() not in _LITERALS]
    for token in tokens:
        before, after = code[: token.start()], code[token.end() :]
        file = re.fullmatch(r"\.(?:toml|txt|py|json|lock|ya?ml|cfg|ini)", after)
        if (re.match(r"\.[A-Za-z_]|/", after) and not file) or len(token[0]) < 2 or before[-1:].isdigit():
            continue  # a qualifier, as in `httpx.Client`, or a unit
        called = after.startswith(("=", "("))
        value = re.search(r"(?:[=(,:]\s*|[\"'][^\"']*)$", before) and not called
        shaped = len(_PART.findall(token[0])) > 1 or token[0][0] == "-" or called or file
        member = before.endswith(".") or (not after and _COMMAND.fullmatch(code))
        slot = re.search(r"^(?:[a-z]+ ){1,2}$|\w+=[\"']$", before) if token[0].isalpha() else None
        needed = len(tokens) == 1 or ((shaped or member) and not value)
        yield Name(token[0], at, bool(needed), slot[0] if slot else "")


def _names(claim: str) -> Iterator[Name]:
    for span in CODE_SPAN.finditer(claim):
        yield from _in_code(_PLACEHOLDER.sub(lambda found: " " * len(found[0]), span[2]), span.start())
    prose = CODE_SPAN.sub(lambda span: " " * len(span[0]), claim)
    for token in _TOKEN.finditer(_PLACEHOLDER.sub(lambda found: " " * len(found[0]), prose)):
        if token[0].isalpha() and token[0].islower():
            continue
        if _SURELY_CODE.fullmatch(token[0]):
            yield Name(token[0].strip("_"), token.start(), True)
        elif _CAMEL.fullmatch(token[0]) or token[0].istitle():
            yield Name(token[0], token.start(), False)


def wrong_names(claim: str, cited: str, around: str, context: str) -> Iterator[str]:
    """A reason for each identifier that is surely missing. `around` is headings, headers and paths."""
    cited = cited.replace("\\_", "_")
    claimed = names(claim)
    for name in claimed:
        if _found(name, claim, cited, around) or set_aside(claim, name.at):
            continue
        asked = name.text in _tokens(context)
        alike = _look_alikes(name, claim, cited, asked)
        rivals = [other for other in alike if all(other != each.text for each in claimed)]
        if not (rivals or (alike and (asked or not name.text.islower())) or (name.needed and not asked)):
            continue
        outweighed = any(_sure_rival(name.text, other, claim, cited) for other in rivals)
        if outweighed or not _spelled_out(name.text, f"{cited} {around} {'' if alike else context}"):
            best = max(rivals or alike, key=lambda other: fuzz.ratio(name.text, other), default="")
            instead = f"; it has `{best}`" if best else ""
            yield f"The cited text does not have `{name.text}`{instead}."


def _found(name: Name, claim: str, cited: str, around: str) -> bool:
    if name.text.islower() and (f"{name.text}(" in claim or f"{name.text}=" in claim):
        return name.text in _code_in(cited)  # the prose's "close" does not vouch for `close()`
    return any(name.text in text and name.text in _tokens(text) for text in (cited, around))


def _look_alikes(name: Name, claim: str, cited: str, asked: bool) -> list[str]:
    if name.text.istitle() and not name.needed:  # a plain "Client" is a name only beside `AsyncClient`
        if name.text not in cited or not (asked or claim[: name.at].rstrip()[-1:].isalnum()):
            return []
        return [
            each for each in _code_in(cited) if each.endswith(name.text) and _written_as_code(each, cited)
        ]
    if name.slot and (choices := re.findall(rf"(?:[`(]|[$,] ){re.escape(name.slot)}([a-z]+)\b", cited)):
        return choices
    alike = [other for other in _code_in(cited) if _alike(name.text, other)]
    return [each for each in alike if name.needed or not each.islower() or fuzz.ratio(name.text, each) >= 70]


@lru_cache(maxsize=64)
def _tokens(text: str) -> set[str]:
    found = set(_TOKEN.findall(text))
    pieces = {piece for token in found if token[0] != "-" for piece in token.split("-")}
    return found | pieces | {token.strip("_-") for token in found}


@lru_cache(maxsize=64)
def _code_in(text: str) -> list[str]:
    """The tokens of `text` that are code, by their shape or by what stands beside them."""
    spans = " ".join(span[2] for span in CODE_SPAN.finditer(text))
    return sorted(
        set(_TOKEN.findall(spans))
        | {
            token[0]
            for token in _TOKEN.finditer(text)
            if _SURELY_CODE.fullmatch(token[0])
            or _CAMEL.fullmatch(token[0])
            or token[0].istitle()
            or text[token.end() : token.end() + 1] in ("=", "(")
            or text[token.start() - 1 : token.start()] == "."
        }
    )


def _parts(name: str) -> list[str]:
    return [part.lower() for part in _PART.findall(name)]


def _alike(name: str, other: str) -> bool:
    """Whether one could be mistaken for the other: `Client` and `AsyncClient`, `proxy` and `proxies`."""
    mine, theirs = _parts(name), _parts(other)
    if not mine or not theirs or "".join(mine) == "".join(theirs) or name[0].isupper() != other[0].isupper():
        return False
    if len(mine) == len(theirs) == 1:
        return stem(mine[0]) == stem(theirs[0]) or fuzz.ratio(mine[0], theirs[0]) >= 80
    shared = set(mine) & set(theirs)
    if len(theirs) == 1:
        return mine[-1] == theirs[0]
    return len(shared) * 2 >= max(len(mine), len(theirs))


def _spelled_out(name: str, text: str) -> bool:
    """Whether the text has the name as ordinary words: "the async client", "Timeouts"."""
    loose = f" {' '.join(map(stem, words(text)))} "
    spellings = (_parts(name), ["".join(_parts(name))])
    return any(f" {' '.join(map(stem, parts))} " in loose for parts in spellings)


def _sure_rival(name: str, other: str, claim: str, cited: str) -> bool:
    """Whether `other` shows the name to be wrong, even though the text has the name as ordinary words."""
    if name.islower():
        return any(name + sign in claim and other + sign in cited for sign in "=(")
    return len(_parts(other)) > len(_parts(name))


def _written_as_code(name: str, text: str) -> bool:
    return any(form in text for form in (f"`{name}", f".{name}", f"{name}("))


def item_about(claim: str, cited: str) -> tuple[str, str] | None:
    """The claim's only identifier, and the one list item or table row of several that begins with it."""
    named = {name.text for name in names(claim) if name.needed}
    items = re.split(r"(?m)^\s*(?:[-*+] |\|)", cited)[1:]
    if len(named) != 1 or len(items) < 2:
        return None
    (name,) = named
    holding = [item for item in items if name in _tokens(item)]
    leads = len(holding) == 1 and re.match(rf"\W*{regex.escape(name)}\b", holding[0])
    return (name, holding[0]) if leads else None
