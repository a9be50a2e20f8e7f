"""Accents that are drawn apart from their letters, as older TeX does."""

import re
import unicodedata

import numpy as np

_COMBINING = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_COMBINING |= {mark: mark for mark in _COMBINING.values()}
ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}]")
_DOTTED = {"ı": "i", "ȷ": "j"}


def attach_accents(letters: list[str], boxes: np.ndarray, spaced: np.ndarray) -> np.ndarray:
    """Put each accent on the letter that it is drawn over. Returns which glyphs are still needed."""
    needed = np.ones(len(letters), bool)
    left, top, right, bottom = boxes.T
    for at in [at for at, letter in enumerate(letters) if letter in _COMBINING]:
        x, y = (left[at] + right[at]) / 2, (top[at] + bottom[at]) / 2
        if right[at] - left[at] < 0.01:
            x -= 0.01  # A mark with no width hangs back over the letter before it.
        under = np.flatnonzero((left < x) & (x < right) & (bottom < y) & (y < top + (top - bottom) / 4))
        bases = [
            each for each in under.tolist() if letters[each][0].isalpha() and letters[each] not in _COMBINING
        ]
        if not bases:
            continue
        base = min(bases, key=lambda each: abs(each - at))
        letter = _DOTTED.get(letters[base], letters[base])
        letters[base] = unicodedata.normalize("NFC", letter + _COMBINING[letters[at]])
        needed[at] = False
        if base == at + 1:
            spaced[base] = spaced[at]
    return needed
