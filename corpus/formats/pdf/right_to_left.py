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
    middle, height = (left + right) / 2, top - bottom
    is_mark = np.array([unicodedata.category(letters[at][0]) == "Mn" for at in kept], bool)
    marks, kept = kept[is_mark], kept[~is_mark]
    if not len(kept):
        return kept
    for mark, at in zip(marks, kept.searchsorted(marks), strict=True):
        near = kept[max(at - 3, 0) : at + 3]
        base = min(near, key=lambda each: (not letters[each][0].isalpha(), abs(middle[each] - middle[mark])))
        letters[base] += letters[mark]
    a, b = kept[:-1], kept[1:]
    shared = np.minimum(top[a], top[b]) - np.maximum(bottom[a], bottom[b])
    word = spaced.cumsum()
    ordered = []
    for line in np.split(kept, np.flatnonzero(shared < 0.3 * np.minimum(height[a], height[b])) + 1):
        if not any(RIGHT_TO_LEFT.match(letters[at]) for at in line):
            ordered += line.tolist()
            continue
        # The letters of a ligature share one box.
        glyphs = [list(same) for _, same in groupby(line.tolist(), lambda at: (left[at], right[at]))]
        for glyph in glyphs:
            if "".join(letters[at][0] for at in glyph) in _LIGATURES:
                glyph.reverse()
        from_left = [at for glyph in sorted(glyphs, key=lambda glyph: middle[glyph[0]]) for at in glyph]
        size = height[line].max()
        for before, after in pairwise(from_left):
            least = 0.26 if word[before] == word[after] else 0.1
            spaced[after] = left[after] - right[before] > least * size
        ordered += from_left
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
