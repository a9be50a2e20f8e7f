"""The exceptions and warnings that stand near a hit. A search for the rule seldom finds them."""

from contextlib import suppress

import regex

from ..corpus.corpus import Corpus
from ..errors import InputError
from ..models.exhibits import lines_of
from ..review.closest import highlighted, within
from ..state import Passage

COUNT = 3
ROOM = 450  # UTF-8 bytes
REACH = 45  # lines
SHORTEST = 40  # bytes; "!!! note" says nothing alone
_CAVEAT = regex.compile(
    r"(?i)\b(?:however|except\w*|unless|note|warning|caution|overrid\w+|precedence|regardless|even if"
    r"|not appl\w+|must not|may not|cannot|never|be aware|keep in mind|cependant|toutefois|sauf|attention)\b"
    r"|注意|但是|除非|警告"
)


def caveats(corpus: Corpus, hit: Passage, shown: list[Passage]) -> list[Passage]:
    """The nearest ones in its file that are not shown yet."""
    seen = {line.place for passage in shown for line in lines_of(passage)}
    with suppress(InputError):  # the file has just gone
        passages = corpus.folder.document(hit.path).passages
        near = [one for one in passages if hit.start - REACH <= one.end and one.start <= hit.end + REACH]
        lines = [
            line
            for passage in near
            for line in lines_of(passage)
            if line.place not in seen and len(line.text.encode()) >= SHORTEST and _CAVEAT.search(line.text)
        ]
        lines.sort(key=lambda line: abs(line.place[1] - hit.start))
        return highlighted(near, within(ROOM, lines[:COUNT]))
    return []
