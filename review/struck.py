"""The rule on struck text: it no longer holds, so it backs only a claim that tells of the change."""

import re

import regex

from ..text.notation import standing, struck_spans, with_struck
from .content_words import content_words
from .quotes import words

_CHANGE = regex.compile(
    r"\b(?:struck|stricken|strike\w*|crossed|deleted|removed|replac\w+|supersed\w+|amend\w+|revised"
    r"|chang\w+|correct(?:ed|ion)|withdrawn|cancell?ed|no longer|used to|previous\w*|former\w*|original\w*"
    r"|earlier|old|was|were|from(?= \S+(?: \w+)? to )|(?:up|down) from|barré\w*|rayé\w*|supprimé\w*"
    r"|remplac\w+|ancien\w*|auparavant|gestrichen|früher)\b|删除|划掉|原[来为先]|改为|不再",
    regex.IGNORECASE,
)
_DENIAL = regex.compile(
    r"\b(?:no|not|never|cannot|pas|nicht|kein\w*|rather|instead)\b|n['’]t\b|[不没无]", regex.I
)


def in_force(cited: str, claim: str) -> str:
    """The text that may back the claim."""
    left = standing(cited)
    return f"{left}\n{with_struck(cited, str)}" if left != cited and _tells_of_change(claim, cited) else left


def revived(claim: str, cited: str) -> str | None:
    """The struck words that the claim repeats as if they still held."""
    spans = struck_spans(cited)
    if not spans or _tells_of_change(claim, cited):
        return None
    left = standing(cited)
    said, live = content_words(claim), content_words(left)
    for start, end in spans:
        struck = with_struck(cited[start:end], str)
        # Part of a word, as in ~~un~~paid, is known by the whole.
        head, tail = (
            re.split(r"[^a-zA-Z]", cited[:start][-30:])[-1],
            re.split(r"[^a-zA-Z]", cited[end:][:30])[0],
        )
        struck = head + struck + tail
        if meant := content_words(struck):
            own = meant - live
            shared = len(own & said)  # most of the struck words, or several that are half of the claim
            is_denied = _DENIAL.search(claim) and not _DENIAL.search(struck + left)
            if (shared * 2 > len(own) or shared * 2 >= max(len(said), 4)) and not is_denied:
                return struck
            continue
        # A small word such as "not" is known by its neighbour.
        before, after = words(standing(cited[:start]))[-1:], words(standing(cited[end:]))[:1]
        for phrase in (" ".join([*before, struck]), " ".join([struck, *after])):
            if (
                phrase != struck
                and _spoken(phrase) in _spoken(claim)
                and _spoken(phrase) not in _spoken(left)
            ):
                return struck
    return None


def _tells_of_change(claim: str, cited: str) -> bool:
    """A word such as "old" that the cited text has too is only its subject."""
    own = with_struck(cited, str).lower()
    return bool(struck_spans(claim)) or any(
        not re.search(rf"\b{re.escape(word)}\b", own) for word in _CHANGE.findall(claim.lower())
    )


def _spoken(text: str) -> str:
    text = re.sub(r"n['’]t\b", " not", re.sub(r"(?i)\bcan(?:not|['’]t)", "can not", text))
    return f" {' '.join(words(text))} "
