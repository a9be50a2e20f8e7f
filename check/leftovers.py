"""What still looks like a source in a sentence, once the citations that could be read are taken out."""

from collections.abc import Iterator

import regex

from ..review.quotes import CODE_SPAN
from .bracketed import DEFINES
from .titles import DATE

_BRACKET = regex.compile(
    r"(?<![\w\]])[(\[（【]((?:[^()\[\]]|\([^()]*\)){2,400}+)[)\]）】](?<last>(?=[.;,]|\s*$))?"
)
# These count anywhere in a sentence: a tool's mark, a site, or a name with a quoted part or a year.
_PLAINLY = regex.compile(
    r"^[a-z_]+:\s?\d+$|†|\w\.(?:com|org|net|gov|edu|io)\b|\bet al\b|\bv\. \p{Lu}"
    r"|^[*_]*\p{Lu}.*(?:[,:] [“\"‘*]|, (?:\w+ )?(?:19|20)\d\d\b)"
)
# These count at the end of a clause: a name that opens no sentence, or a word for a kind of source.
_PERHAPS = regex.compile(
    r"^[*_“\"]*\p{Lu}(?!(?:\S* ){8}.*[.!]$)|[,:] [“\"]|§|\bpp?\. ?\d"
    r"|(?i:\b(?:source|interview|filing|report|release|website|policy|memo|e-?mail|survey|study"
    r"|transcript|minute|doc|document(?:ation)?|presentation|agreement|communication|analysis|data)s?\b)"
)


def possible_sources(sentence: str) -> Iterator[str]:
    """It errs towards listing a remark, as a citation must never be passed over."""
    text = CODE_SPAN.sub(lambda code: " " * len(code[0]), sentence)
    for found in _BRACKET.finditer(text):
        inside, before = found[1], text[max(0, found.start() - 80) : found.start()]
        if (
            DATE.match(inside)
            or DEFINES.match(text, found.start())
            or "[…]" in inside
            or _abbreviates(inside, before)
        ):
            continue
        if _PLAINLY.search(inside) or (found["last"] is not None and _PERHAPS.search(inside)):
            yield sentence[slice(*found.span(1))]


def _abbreviates(short: str, before: str) -> bool:
    initials = iter(word[0] for word in regex.findall(r"\p{L}+", before.upper())[-len(short) - 2 :])
    return short.isupper() and all(letter in initials for letter in short)
