"""What a claim's ordinary words can tell without a model."""

import regex

from .language import COMMON_WORDS
from .quotes import CJK, words

_GRAMMAR = COMMON_WORDS["en"] | COMMON_WORDS["fr"]
_ASIDE = regex.compile(
    r"(?r)(?:\b(?:no|not|nor|neither|unlike|instead of|rather than|as opposed to|e\.g\.|for example|for instance"
    r"|say|pas|ni|au lieu de|plutôt que|contrairement à|par exemple|nicht|statt)"
    r",?(?: (?:an?|the|de|le|la|une?|in|on|with|after|called|named))?|而不是|而非|不是|没有|不同于|例如|比如)"
    r"\s*[`*_]*(?:[\w.]*[.=(])?$",
    regex.IGNORECASE,
)


def set_aside(claim: str, at: int) -> bool:
    """Whether what starts at `at` is only a contrast or an example: "not 30", "unlike `x`", "e.g. 10"."""
    return bool(_ASIDE.search(claim, endpos=at))


def stem(word: str) -> str:
    return regex.sub(r"(?<=...)(?:ies|ied|ing|ed|es|[sey])$", "", word)[:6]


def content_words(text: str) -> set[str]:
    """The stems of the words that carry meaning; in Chinese and Japanese, pairs of characters."""
    split = regex.sub(rf"(?<=\p{{Ll}})(?=\p{{Lu}})|[{CJK}]+", " ", text)
    stems = {stem(word) for word in words(split) if len(word) > 2 and word not in _GRAMMAR}
    return stems | set(regex.findall(f"[{CJK}]{{2}}", text, overlapped=True))
