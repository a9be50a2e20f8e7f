"""Words that are broken at a line's end. The document's spelling says whether the hyphen is their own."""

import re
from itertools import pairwise

from .parts import Grid, Line, Page

_WORD = re.compile(r"\w+(?:-\w+)*")
_HEAD = re.compile(r"(?<![\w-])(\w[\w-]*)[-‐]$")
_TAIL = re.compile(r"(\w+)(\S*) ?")
_IN_CELL = re.compile(r"(?<![\w-])(\w[\w-]*)-\n(\w+)?")
# "pre- and post-war" has a hyphen and a space.
_CONJUNCTIONS = {"and", "or", "und", "oder", "sowie", "och", "og", "eller"}
# English words that nearly always take a hyphen, for documents too short to show it.
_OPENER = re.compile(
    "self|non|well|ill|half|all|cross|high|low|long|short|full|third|first|second|two|three|four|five|six"
    "|seven|eight|nine|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
)
_CLOSER = re.compile(
    "based|free|related|owned|term|year|month|week|hour|party|known|scale|friendly|specific|level|making"
    "|driven|called|resistant|looking"
)
_ENDINGS = re.compile(r"(?:ings?|ers?|ed|est|ly|ness|ish|teen|ty|eth|ary|ages?|ways?|light\w*|sense|ened)$")


class Hyphens:
    def __init__(self, pages: list[Page]) -> None:
        texts = [line.text for page in pages for part in page.body for line in part.lines]
        broken = [
            (head[1], tail[1]) for a, b in pairwise(texts) if (head := _head(a)) and (tail := _TAIL.match(b))
        ]
        # The halves of broken words are not evidence that they are words.
        whole = re.sub(r"(?<!\w)\w+-\n\w+", " ", "\n".join(texts)) if broken else "\n".join(texts)
        self._words = {word for token in set(whole.lower().split()) for word in _WORD.findall(token)}
        soft = sum((head + tail).lower() in self._words for head, tail in broken)
        hard = sum(f"{head}-{tail}".lower() in self._words for head, tail in broken)
        self._never_breaks = hard > 2 + 4 * soft

    def joined(self, before: str, after: str) -> str:
        """Two lines as one."""
        head, tail = _head(before), _TAIL.match(after)
        if head and tail:
            return before[:-1] + self._between(head[1], tail[1], tail[2]) + after
        unspaced = "\u2e80" < before[-1] < "\uac00" and "\u2e80" < after[0] < "\uac00"  # Chinese and Japanese
        return before + " " * (not unspaced) + after

    def mend(self, lines: list[Line]) -> None:
        """Move the end of each broken word up to its beginning. That may empty a line."""
        above = None
        for line in lines:
            if above and _head(above.text) and (tail := _TAIL.match(line.text)):
                above.text, line.text = self.joined(above.text, tail[0].rstrip()), line.text[tail.end() :]
            above = line if line.text else above

    def mend_cells(self, grid: Grid) -> None:
        for line in grid.lines:
            if "\n" in line.text:
                mended = _IN_CELL.sub(lambda m: self.joined(f"{m[1]}-", m[2]) if m[2] else m[0], line.text)
                line.text = mended.replace("\n", "")

    def _between(self, head: str, tail: str, rest: str) -> str:
        first, second = head.lower(), tail.lower()
        if f"{first}-{second}" in self._words:
            return "-"
        if not (head[-1].isalpha() and tail[0].isalpha()) or (head[-1].islower() and tail[0].isupper()):
            return "-"
        if first + second in self._words:
            return ""
        if second in _CONJUNCTIONS and not rest:
            return "- "
        is_code = head[-1].isupper() or len(head) == 1 or not (head + tail).isalpha() or rest[:1] == "-"
        is_compound = _CLOSER.fullmatch(second) or (_OPENER.fullmatch(first) and not _ENDINGS.match(second))
        are_words = len(head) > 3 and len(tail) > 3 and first in self._words and second in self._words
        return "-" if is_code or is_compound or are_words or self._never_breaks else ""


def _head(text: str) -> re.Match[str] | None:
    return _HEAD.search(text[-60:]) if text.endswith(("-", "‐")) else None
