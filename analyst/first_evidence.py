"""What code finds for a conversation before its first call: the best hits in their surroundings."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, zip_longest

from ..corpus.corpus import Corpus, Hit
from ..corpus.versions import is_retired, newest_edition
from ..errors import InputError
from ..models.exhibits import lines_of
from ..review.leads import gist
from ..runtime.step import Step
from ..state import Evidence, Passage, Work
from ..tools.documents import absence
from ..tools.todos import queries_of

# Sizes are in UTF-8 bytes, for each todo.
ROOM_OF_A_LONE_TODO = 2_600
ROOM_OF_A_TODO = 1_900
SURROUNDINGS = 700  # added round the best hit, from its own section
DEPTH = 6
WEAK = 0.5  # of the best hit's score
GISTS = 3  # hits that are shown by their closest sentence only


def first_evidence(work: Work, corpus: Corpus, step: Step) -> list[Evidence]:
    """File by file, the best first, so that what a small prompt drops is the least useful."""
    absences: list[Evidence] = []
    for_todos: list[list[Passage]] = []
    for todo in work.todos:
        queries = [] if step.workspace.toolbox.is_for_user_tools(todo) else queries_of(todo, work.brief)
        for query in queries:
            step.log("search", query, todos=[todo["id"]])
            step.meter.add(tool_calls=1)
        room = ROOM_OF_A_LONE_TODO if len(work.todos) == 1 else ROOM_OF_A_TODO
        passages, absent = look_up(corpus, queries, todo["content"], room, list(chain(*for_todos)))
        for_todos.append(passages)
        absences += absent
    ranked = list(filter(None, chain(*zip_longest(*for_todos))))
    files = list(dict.fromkeys(passage.path for passage in ranked))
    return [*absences, *sorted(ranked, key=lambda passage: files.index(passage.path))]


def look_up(
    corpus: Corpus, queries: list[str], topic: str, room: int, taken: list[Passage]
) -> tuple[list[Passage], list[Evidence]]:
    """The passages for one todo that are not among those `taken`, and its fruitless searches."""
    found = {query: corpus.search(query, DEPTH) for query in queries}
    absences: list[Evidence] = [one for query, result in found.items() for one in absence(query, result)]
    seen = {line.place for passage in taken for line in lines_of(passage)}
    chosen: list[Passage] = []
    gists = 0
    for rank, passage in enumerate(_ranked(corpus, {query: one.hits for query, one in found.items()})):
        if not rank:
            passage = _surrounded(corpus, passage)
        size = sum(len(line.text.encode()) for line in lines_of(passage) if line.place not in seen)
        if size > room and chosen:
            passage, gists = gist(passage, " ".join([topic, *queries]), 1), gists + 1
        else:
            room -= size
        if gists > GISTS:
            break
        if size:
            chosen.append(passage)
            seen.update(line.place for line in lines_of(passage))
    return chosen, absences


def _ranked(corpus: Corpus, hits: dict[str, list[Hit]]) -> Iterator[Passage]:
    """By their ranks over all queries. A hit in an old edition of a file brings the newest one's too."""
    merits: dict[Passage, float] = {}
    for found in hits.values():
        for rank, hit in enumerate(found):
            if not rank or (hit.close and hit.score >= WEAK * found[0].score):
                merits[hit.passage] = merits.get(hit.passage, 0) + 1 / (rank + 1)
    ranked = sorted(merits, key=lambda passage: -merits[passage])
    if ranked and is_retired(ranked[0].path):
        ranked[1:1] = [passage for passage in ranked if not is_retired(passage.path)][:1]
    for passage in ranked:
        yield passage
        if (newest := newest_edition(passage.path, corpus.folder.paths)) != passage.path:
            with suppress(InputError):  # it is unreadable, and listed as that
                yield from (hit.passage for hit in corpus.search(" ".join(hits), 1, newest).hits)


def _surrounded(corpus: Corpus, passage: Passage) -> Passage:
    """With what follows it in its section, and then what precedes it: the next fact is most often there."""
    with suppress(InputError, ValueError):  # the file has just changed
        document = corpus.folder.document(passage.path)
        at, start, end, room = document.passages.index(passage), passage.start, passage.end, SURROUNDINGS
        for side in (document.passages[at + 1 :], reversed(document.passages[:at])):
            for other in side:
                alike = other.but(
                    start=0, end=0, quote="", header="", cells=None, clause=None
                ) == passage.but(start=0, end=0, quote="", header="", cells=None, clause=None)
                if other.columns or not alike or len(other.quote.encode()) > room:
                    break
                start, end, room = (
                    min(start, other.start),
                    max(end, other.end),
                    room - len(other.quote.encode()),
                )
        return passage if passage.columns else document.passage(start, end)
    return passage
