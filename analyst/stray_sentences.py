"""Single sentences that a person would have met in reading the best file through, and skimming other hits."""

from contextlib import suppress

import regex

from ..corpus.corpus import Corpus
from ..corpus.pieces import leads_in
from ..errors import InputError
from ..models.exhibits import Line, lines_of
from ..review.closest import closest, highlighted
from ..state import Passage

CAVEATS = 2  # exceptions and warnings near the best hit
IN_FILE, ELSEWHERE = 4, 2  # the closest to the question, in that hit's file and in the other hits
REACH = 45  # lines
DEPTH, HITS_FOR_A_NAME = 16, 4
SIZES = range(40, 400)  # UTF-8 bytes; "!!! note" says nothing alone
_CAVEAT = regex.compile(
    r"(?i)\b(?:however|except\w*|unless|note|warning|caution|overrid\w+|precedence|regardless|even if"
    r"|not appl\w+|must not|may not|cannot|never|be aware|keep in mind|cependant|toutefois|sauf|attention)\b"
    r"|注意|但是|除非|警告"
)
_NAME = regex.compile(r"(?<![\w-])(?:--[\w-]+|\w+(?:_|[a-z][A-Z])\w+)", regex.ASCII)


def stray_sentences(corpus: Corpus, hits: list[Passage], about: str, shown: list[Passage]) -> list[Passage]:
    """Those that are not `shown` yet. The first passage that is shown is the best."""
    best, seen = shown[0], {line.place for passage in shown for line in lines_of(passage)}

    def unseen(passages: list[Passage]) -> list[Line]:
        lines = (line for passage in passages for line in lines_of(passage) if line.place not in seen)
        return [line for line in lines if len(line.text.encode()) in SIZES and not leads_in(line.text)]

    with suppress(InputError):  # the file has just gone
        passages = corpus.folder.document(best.path).passages
        near = [one for one in passages if best.start - REACH <= one.end and one.start <= best.end + REACH]
        caveats = [line for line in unseen(near) if _CAVEAT.search(line.text)]
        caveats.sort(key=lambda line: abs(line.place[1] - best.start))
        in_file = [hit.passage for hit in corpus.search(about, DEPTH, best.path).hits]
        elsewhere = [one for one in dict.fromkeys(hits) if one.path != best.path]
        chosen = [
            *caveats[:CAVEATS],
            *closest(unseen(in_file), about)[:IN_FILE],
            *closest(unseen(elsewhere), about)[:ELSEWHERE],
        ]
        parts = highlighted(dict.fromkeys([*near, *in_file, *elsewhere]), chosen)
        # Right beside what is shown, one sentence would pass for all that the section has left to say.
        return [one.but(highlights=()) if _adjoins(one, shown) else one for one in parts]
    return []


def _adjoins(passage: Passage, shown: list[Passage]) -> bool:
    return any(
        (one.path, one.heading) == (passage.path, passage.heading) and 0 < passage.start - one.end <= 2
        for one in shown
    )


def unseen_names(corpus: Corpus, queries: str, shown: list[Passage]) -> list[Passage]:
    """A sentence for each identifier that was searched for and is not `shown`, or it would be guessed at."""
    seen = " ".join(line.text for passage in shown for line in lines_of(passage))
    found = []
    for name in dict.fromkeys(one for one in _NAME.findall(queries) if one not in seen):
        passages = [hit.passage for hit in corpus.search(name, HITS_FOR_A_NAME).hits]
        lines = [line for passage in passages for line in lines_of(passage) if name in line.text]
        found += highlighted(passages, lines[:1])
    return found
