"""Where sentences end.

This is a pattern of our own because `check` must extend it past a citation, and because the libraries that
install on all our platforms take quadratic time on some text.
"""

from itertools import pairwise

import regex

from .notation import NOTE_MARK, RAISED

_ABBREVIATIONS = r"e\.g|i\.e|vs|cf|approx|mrs?|ms|dr|prof|mme|sra?|inc|ltd|st|fig|sec|art|p|ex|u\.s|z"
# A full stop after an abbreviation or an initial ends nothing.
STOP = rf"(?:(?<!\b(?i:{_ABBREVIATIONS})|\b[A-Z]|\.)\.|(?<![!?])[!?])[.!?]*+"
WIDE_STOP = "[。！？]"
_NOTES = rf"(?:{NOTE_MARK}|[{RAISED}])*+"  # A note's mark stays with the sentence before it.
_END = regex.compile(
    rf"{STOP}[)\]\"'”’»*_~]*+{_NOTES}(?=\s)|{WIDE_STOP}[）”」*]*+{_NOTES}"
    r"|\n(?=[ \t]*+(?:\n|[-*+#]++ |\||```|\d++[.)] ))"  # before a blank line, or Markdown's next block
)


def split_sentences(text: str) -> list[str]:
    """The sentences, without the space around them. One may run over several lines."""
    cuts = [0, *(found.end() for found in _END.finditer(text)), len(text)]
    return [sentence for start, end in pairwise(cuts) if (sentence := text[start:end].strip())]
