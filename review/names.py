"""The rule on code identifiers: those that a claim names are in its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex
from rapidfuzz import fuzz

from .quotes import CODE_SPAN, words
from .wording import set_aside, stem

_TOKEN = regex.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|[A-Za-z_]\w*(?:-[A-Za-z]\w*)*", regex.ASCII)
# Outside backticks, only these shapes are surely code. "GitHub" is not, so CamelCase needs a look-alike.
_SURELY_CODE = regex.compile(r"--[a-z][\w-]+|_*[A-Za-z0-9]+(?:_+[A-Za-z0-9]+)+_*")
_CAMEL = regex.compile(r"[A-Za-z][a-z0-9]+(?:[A-Z][a-z0-9]+)+|[A-Z]{2,}[a-z]{2,}\w*")
_PART = regex.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PLACEHOLDER = regex.compile(r"<[\w -]+>(?<=[\s=/].*)|\{\w+\}|\w+://\S+")
_LITERALS = {"true", "false", "none", "null", "await", "async", "import", "from", "def", "self", "with", "as"}


@dataclass(frozen=True)
class Name:
    text: str
    at: int
    needed: bool  # when false, its absence counts only if the evidence has a look-alike in its place


def names(claim: str) -> Iterator[Name]:
    for span in CODE_SPAN.finditer(claim):
        code = _PLACEHOLDER.sub(lambda found: " " * len(found[0]), span[2])
        tokens = [token for token in _TOKEN.finditer(code) if token[0].lower() not in _LITERALS]
        for token in tokens:
            before, after = code[: token.start()], code[token.end() :]
            if regex.match(r"\.[A-Za-z_]|/", after) and not regex.fullmatch(
                r"\.(?:toml|txt|py|json|lock)", after
            ):
                continue  # a qualifier: the `httpx` of `httpx.Client`
            if len(token[0]) < 2 or before[-1:].isdigit():
                continue
            value = regex.search(r"(?:[=(,:]\s*|[\"'][^\"']*)$", before) and not after.startswith(("=", "("))
            shaped = len(_PART.findall(token[0])) > 1 or token[0][0] == "-" or after.startswith(("=", "("))
            member = before.endswith(".") or len(tokens) == 1
            yield Name(token[0], span.start(), bool((shaped or member) and not (value and len(tokens) > 1)))
    prose = CODE_SPAN.sub(lambda span: " " * len(span[0]), claim)
    for token in _TOKEN.finditer(_PLACEHOLDER.sub(lambda found: " " * len(found[0]), prose)):
        if _SURELY_CODE.fullmatch(token[0]):
            yield Name(token[0].strip("_"), token.start(), True)
        elif _CAMEL.fullmatch(token[0]):
            yield Name(token[0], token.start(), False)


def wrong_names(claim: str, cited: str, around: str, context: str) -> Iterator[tuple[str, str]]:
    """Each identifier that is surely missing, with the reason. `around` is headings, headers and paths."""
    claimed = [name for name in names(claim) if not set_aside(claim, name.at)]
    if not claimed:
        return
    cited = cited.replace("\\_", "_")
    present = _tokens(cited)
    nearby = _tokens(around)
    mine = _tokens(claim)
    code = _code_in(cited)
    loose = f" {' '.join(stem(word) for word in words(f'{cited} {around}'))} "
    for name in claimed:
        keyword = f"{name.text}=" in claim
        if name.text in present or (name.text in nearby and not keyword):
            continue
        alike = [other for other in code if _alike(name.text, other)]
        rivals = [other for other in alike if other not in mine]
        if not name.needed:
            rivals = [other for other in rivals if not other.islower() or not name.text.islower()] or [
                other for other in rivals if fuzz.ratio(name.text, other) >= 70
            ]
        if _spelled_out(name.text, loose) and not any(
            _sure_rival(name.text, other, cited) for other in rivals
        ):
            continue
        asked = name.text in _tokens(context)
        if rivals or (alike and (asked or not name.text.islower())) or (name.needed and not asked):
            best = max(rivals or alike, key=lambda other: fuzz.ratio(name.text, other), default="")
            instead = f"; it has `{best}`" if best else ""
            yield name.text, f"The cited text does not have `{name.text}`{instead}."


def _tokens(text: str) -> set[str]:
    found = set(_TOKEN.findall(text))
    pieces = {piece for token in found if token[0] != "-" for piece in token.split("-")}
    return found | pieces | {token.strip("_-") for token in found}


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


def _spelled_out(name: str, loose: str) -> bool:
    """Whether the text has the name as ordinary words: "the async client", "Timeouts"."""
    spellings = (_parts(name), words(name))
    return any(f" {' '.join(map(stem, parts))} " in loose for parts in spellings)


def _sure_rival(name: str, other: str, cited: str) -> bool:
    """A look-alike that outweighs the name's appearing as a plain word."""
    return f"{other}=" in cited if name.islower() else len(_parts(other)) > len(_parts(name))
