"""Cutting a quoted passage down to what bears on the question."""

from ..corpus.pieces import is_item, leads_in
from ..models.exhibits import lines_of
from ..review.content_words import content_words
from ..state import Passage
from .citing import Citer


def tightened(passage: Passage, about: str, citer: Citer) -> Passage:
    """From its first to its last sentence that bears on `about`. With none, it stays whole."""
    lines, wanted = lines_of(passage), content_words(about)
    scores = [len(wanted & content_words(line.text)) for line in lines]
    best = [at for at, score in enumerate(scores) if score * 2 > max(scores) > 1]
    first, last = (best[0], best[-1]) if best else (0, len(lines) - 1)
    while last + 1 < len(lines) and (leads_in(lines[last].text) or is_item(lines[last + 1].text)):
        last += 1
    return citer.span(lines[first], lines[last], [lines[at].text for at in best])
