"""What a claim's ordinary words can tell without a model."""

from functools import lru_cache

import regex

from .quotes import CJK, words

# English and French words that say little. Those of one or two letters are left out by their length.
_GRAMMAR = frozenset(
    """the and are was been its this that these with for from not how what which when where
    why who whether does did can could should must will would may has have you your they their
    there than then both each any all only about after before without into but unless default
    use uses used long many much give compare list explain same way les une des est sont été
    être elle ils cet cette ces qui que quel quelle quels quelles quoi comment pourquoi
    combien quand pas plus dans sur pour par avec sans aux son ses mon mes nous vous votre
    peut peux faut doit fait mais après avant défaut entre aussi chaque même tous utiliser
    utilise""".split()  # noqa: SIM905
)
_ENDING = regex.compile(r"(?<=...)(?:ies|ied|ing|ed|es|[sey])$")
_JOINT = regex.compile(rf"(?<=\p{{Ll}})(?=\p{{Lu}})|[{CJK}]+")
_PAIR = regex.compile(f"[{CJK}]{{2}}")
_ASIDE = regex.compile(
    r"(?r)(?:\b(?:no|not|nor|neither|unlike|instead of|rather than|as opposed to|e\.g\.|for example"
    r"|for instance|such as|as in|(?<=, )say|pas|ni|au lieu de|plutôt que|contrairement à|par exemple"
    r"|nicht|statt),?(?: (?:an?|the|de|le|la|une?|in|on|with|use|after|called|named))?"
    r"|而不是|而非|不是|没有|不同于|例如|比如)"
    r"\s*[*_]*(?:`[^`]*|(?:[\w.=()]{0,80}, ){0,3}[\w.=()]{0,80}[.=(])?$",
    regex.IGNORECASE,
)


def set_aside(claim: str, at: int) -> bool:
    """Whether what starts at `at` is only a contrast or an example: "not 30", "unlike `x`", "e.g. 10"."""
    return bool(_ASIDE.match(claim, endpos=at))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return _ENDING.sub("", word)


def content_words(text: str) -> set[str]:
    """The stems of the words that carry meaning; in Chinese and Japanese, pairs of characters."""
    return set().union(*map(_content, text.split()))


@lru_cache(maxsize=50_000)
def _content(chunk: str) -> set[str]:
    stems = {
        stem(word)[:6] for word in words(_JOINT.sub(" ", chunk)) if len(word) > 2 and word not in _GRAMMAR
    }
    return stems if chunk.isascii() else stems | set(_PAIR.findall(chunk, overlapped=True))
