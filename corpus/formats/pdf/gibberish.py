"""Fonts whose glyphs are mapped to the wrong characters, or to none."""

from collections import defaultdict

import regex

from .parts import Span

_UNMAPPED = regex.compile(r"[\ufffd\p{Co}\p{Cn}]")
_LATIN_TOKEN = regex.compile(r"(?<!\S)[!-~\xa1-\u024f\ufffd]{4,}(?!\S)")
_ADDRESS = regex.compile(r"://|www\.|@\w+\.|_|\w\(|\w\.\w|\w=|\w/\w|\\[a-z]{3}")  # or code
_LETTERS = regex.compile(r"\p{L}")
# What words of languages in the Latin script seldom have.
_ODD = regex.compile(
    r"^(?i:[^aeiouy\xc0-\u024f]+)$"  # no vowel
    r"|(?i:[bcdfgjklmnpqvwxz]{4}|[bcdfgjklmnpqrstvwxz]{6}|q[b-df-hj-np-tv-z]|[jx][b-df-hjkq-sv-z]|[hjqvwxy]{3})"
    r"|\p{L}[\\^`{|}~#$%*<>\[\]\ufffd]+\p{L}|\p{Ll}\p{Lu}+\p{Ll}+\p{Lu}+\p{Ll}+\p{Lu}"
)
# Letters, digits and signs in turn, as in "D@95GIF9". Codes and hashes have no such signs.
_SCRAMBLED = regex.compile(r"[A-Z][:;<=>?@]\d|\d[:;<=>?@][A-Z]|[A-Z][;<>?@][A-Z]|[A-Za-z][\[\]^`\\{|}~][A-Z]")
_UPPER_HALF = regex.compile(r"[\xa1-\xff]")
_PUNCTUATION = regex.compile(r"[!-/:-@\[-`{-~]")
_LEAST = 30  # characters of a font, to judge it by


def garbled_fonts(spans: list[Span]) -> set[int]:
    by_font = defaultdict(list)
    for span in spans:
        by_font[span.font].append(span.text)
    return {font for font, texts in by_font.items() if _is_gibberish(texts)}


def _is_gibberish(texts: list[str]) -> bool:
    # Codes in a table's cells, and lone symbols, look as odd and are right.
    text = " ".join(text for text in texts if len(text) >= 20)[:500]
    if len(text) < _LEAST:
        whole = "".join(texts)
        return (
            len(whole) >= _LEAST and sum(len(_UNMAPPED.findall(t)) for t in texts if t[3:]) > len(whole) / 2
        )
    if len(_UNMAPPED.findall(text)) > len(text) / 14:
        return True
    marks = _PUNCTUATION.findall(text)
    if len(marks) > 0.4 * len(text) and len(set(marks)) > 14:  # Glyphs numbered in order of use start at "!".
        return True
    if len(set(_SCRAMBLED.findall(text))) > max(4, text.count(" ") / 5):
        return True
    if len(_UPPER_HALF.findall(text)) > 0.6 * len(text):  # another alphabet, read as Latin-1
        return True
    words = [each for each in _LATIN_TOKEN.findall(text) if _is_word(each)]
    odd = {word for word in set(words) if _ODD.search(word)}
    letters = "".join(set(words)).lower()
    if len(odd) < 3 or sum(map(len, words)) < len(text) / 3:
        return False
    rare = sum(map(letters.count, "bfgjkpqvwxyz")) / len(letters)  # a sixth in English, a quarter in Polish
    return len(odd) / len(set(words)) + rare > 0.66


def _is_word(token: str) -> bool:
    return token.isalpha() or (len(_LETTERS.findall(token)) > 0.7 * len(token) and not _ADDRESS.search(token))
