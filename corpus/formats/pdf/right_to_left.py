"""Arabic and Hebrew. Glyphs are put as they stand on the page, and a finished span is then read backwards.

PDFium's own order is not used: it swaps the letters of a ligature, and the words of some lines.
"""

import unicodedata
from itertools import groupby, pairwise

import numpy as np
import regex

RIGHT_TO_LEFT = regex.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_FORWARD = r"[[\p{L}\p{N}]--[\p{Bidi_Class=R}\p{Bidi_Class=AL}]]"
_LETTER = r"\p{Bidi_Class=L}"
_BACKWARD = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
# What keeps its direction: a phrase in another script, a number, or one letter with its marks.
_UNIT = regex.compile(
    rf"{_LETTER}(?:[ -/:-@]*{_FORWARD})*|\d+(?:[-.,:/٫٬]\d+)*%?|.\p{{M}}*", regex.V1 | regex.DOTALL
)
_BACKWARD_RUN = regex.compile(rf"{_BACKWARD}(?:[^{_LETTER}]*{_BACKWARD})?\p{{M}}*", regex.V1)
_BRACKETS = regex.compile(r"^[^()]*\)[^()]*\(")
_LIGATURES = ("لا", "لأ", "لإ", "لآ", "لله", "الله")


def visual_order(kept: np.ndarray, letters: list[str], boxes: np.ndarray, spaced: np.ndarray) -> np.ndarray:
    """The glyphs' numbers, with each right-to-left line sorted from the left. Its spaces are found anew."""
    left, top, right, bottom = boxes.T
    breaks = np.flatnonzero(abs(np.diff(bottom[kept])) > 0.6 * (top - bottom)[kept[1:]]) + 1
    ordered = []
    for line in map(np.ndarray.tolist, np.split(kept, breaks)):
        if not any(RIGHT_TO_LEFT.match(letters[at]) for at in line):
            ordered += line
            continue
        marks = [at for at in line if unicodedata.category(letters[at][0]) == "Mn"]
        bases = [at for at in line if at not in marks]
        # The letters of a ligature share one box.
        glyphs = [list(same) for _, same in groupby(bases, lambda at: (left[at], right[at]))]
        for glyph in glyphs:
            text = "".join(letters[at] for at in glyph)
            if text in _LIGATURES:
                glyph.reverse()
        glyphs.sort(key=lambda glyph: left[glyph[0]] + right[glyph[0]])
        bases = [at for glyph in glyphs for at in glyph]
        for mark in marks if bases else ():
            middle = left[mark] + right[mark]
            letters[min(bases, key=lambda at: abs(left[at] + right[at] - middle))] += letters[mark]
        for before, after in pairwise(bases):
            spaced[after] = left[after] - right[before] > 0.1 * (top[after] - bottom[after])
        ordered += bases
    return np.array(ordered, int)


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def logical(text: str) -> str:
    """Text in the order of reading, from text in the order in which it stands."""
    if not is_right_to_left(text):
        return _BACKWARD_RUN.sub(lambda run: _backwards(run[0]), text)
    text = _backwards(text)
    # Files disagree on whether a bracket is named by its shape or by its job.
    return text.translate(str.maketrans("()", ")(")) if _BRACKETS.match(text) else text


def _backwards(text: str) -> str:
    return "".join(reversed(_UNIT.findall(text)))
