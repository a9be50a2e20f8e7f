"""Finding, without a model, a claim that repeats a cited sentence with its meaning reversed."""

import re
from itertools import permutations

import regex

from ..text.sentences import split_sentences
from .content_words import content_words
from .quotes import words

_NOT = regex.compile(
    r"\b(?:(?:is|are|was|were|do|does|did|will|would|may|must|shall|should|can|could)[\s*_]+(?:not|never)"
    r"(?! only| just)|cannot|\w+n['’]t)(?![^\W_])"
    r"|\bn(?:e\s|['’])(?=\w+\s[*_]*(?:pas|jamais)\b)|不(?=[会能支可需应是再])|无法",
    regex.IGNORECASE,
)
# These words may negate a sentence or limit a negation, so counting each "not" would misjudge it.
_SUBTLE = regex.compile(
    r"(?<![^\W_])(?:no|not|nor|never|none|nothing|neither|cannot|without|only|unless|except|until|if|but|instead"
    r"|rather|other than|apart|aside|besides|hormis"
    r"|false|off|optional|opt|(?:un|non-?|dis|ignor|prohibit|forbid|avoid|prevent|lack|omit|skip|fail"
    r"|refus|reject|exclu|impossib|interdi|désactiv)\w*|pas|jamais|sans|sauf|si|mais|aucune?|seule?(?:ment)?)"
    r"(?![^\W_])|n['’]t\b|[不无没未非仅只但禁否]|如果|除|忽略|避免",
    regex.IGNORECASE,
)
_PAIRS = """enabled/disabled enables/disables allowed/forbidden allowed/prohibited permitted/prohibited
    required/optional included/excluded includes/excludes supported/unsupported accepted/rejected used/ignored
    respected/ignored safe/unsafe secure/insecure minimum/maximum true/false activé/désactivé
    increased/decreased increase/decrease rose/fell"""
_OPPOSITES = [pair for each in _PAIRS.split() for pair in permutations(each.split("/"), 2)]
_HEDGE = regex.compile(r"\b(?:can|may|when|once|with|peut|peuvent|avec|quand|lorsque)\b|可以|时", regex.I)
_VERB = regex.compile(r"^[\W_]*(?:be\W+|(?:est|sont)\W+pas\W+)?(\p{Han}{2}|[^\W_]+)")
_CLAUSE_END = regex.compile(r"\b(?:so|because|since|which|while|whereas|car|donc)\b|, (?:and|et)\b|，")


def reversed_sentence(claim: str, cited: str) -> str | None:
    """The cited sentence that `claim` repeats with the opposite sense, if there plainly is one."""
    for word, opposite in _opposites(claim, cited):
        rest = re.sub(rf"(?i)\b{word}\b", " ", claim)
        sentence = _mirror(rest, cited)
        if sentence and re.search(rf"(?i)\b{opposite}\b", sentence):
            theirs = re.sub(rf"(?i)\b{opposite}\b", " ", sentence)
            if not _SUBTLE.search(f"{rest} {theirs}") and content_words(rest) <= content_words(theirs):
                return sentence
    denials = list(_NOT.finditer(claim))
    if len(denials) > 1 or _SUBTLE.search(_NOT.sub(" ", claim)) or not (denials or _NOT.search(cited)):
        return None
    sentence = _mirror(claim, cited)
    if not sentence or _SUBTLE.search(_NOT.sub(" ", sentence)):
        return None
    denials += _NOT.finditer(sentence)
    if len(denials) != 1:
        return None
    before, after = denials[0].string[: denials[0].start()], denials[0].string[denials[0].end() :]
    shared = _said(claim) & _said(sentence)
    verb = content_words("".join(_VERB.findall(after)))
    return (
        sentence if verb and verb <= shared <= content_words(before + _CLAUSE_END.split(after)[0]) else None
    )


def _opposites(claim: str, cited: str) -> list[tuple[str, str]]:
    """Words of the claim that the cited text lacks, with the opposite that it has."""
    mine = set(words(claim))
    pairs = [(word, opposite) for word, opposite in _OPPOSITES if word in mine and opposite not in mine]
    theirs = set(words(cited)) if pairs else set()
    return [(word, opposite) for word, opposite in pairs if opposite in theirs and word not in theirs]


def _mirror(claim: str, cited: str) -> str | None:
    """The sentence that has nearly all the claim's words, unless another may be what the claim means."""
    said = _said(claim)
    statements = [part for each in split_sentences(cited) for part in re.split(r"(?<=;)\s+|；", each)] or [""]
    ranked = sorted(((len(said & _said(each)), each) for each in statements), reverse=True)
    (shared, sentence), others = ranked[0], ranked[1:]
    denied = _NOT.search(claim)
    if (
        len(said) + bool(re.search(r"default|\d", claim)) < 3
        or shared < 0.75 * len(said)
        or _hedges(claim) - _hedges(sentence)
    ):
        return None
    rivals = [
        each for count, each in others if count * 2 >= len(said) and (denied or not _SUBTLE.search(each))
    ]
    return None if rivals else sentence


def _said(text: str) -> set[str]:
    return content_words(_NOT.sub("", text))


def _hedges(text: str) -> set[str]:
    return {word.lower() for word in _HEDGE.findall(_NOT.sub(" ", text))}
