"""What code finds for a conversation before its first call: the best hits in their surroundings."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, zip_longest

from ..corpus.corpus import Corpus, Found
from ..corpus.versions import is_retired, newest_edition
from ..errors import InputError
from ..models.exhibits import lines_of
from ..review.closest import closest, highlighted, within
from ..runtime.step import Step
from ..state import Evidence, Passage, Work
from ..tools.documents import absence
from ..tools.todos import queries_of
from .caveats import caveats

# Sizes are in UTF-8 bytes.
ROOM_OF_A_LONE_TODO = 2_200
ROOM_OF_A_TODO = 1_400
ROOM_OF_A_FURTHER_QUERY = 1_000  # The planner gives more than three for a full list or a brief.
SURROUNDINGS = 900  # added round each of the two best hits, from its own section
DEPTH = 10
WEAK = 0.5  # of the best hit's score
LEAST_MERIT = 0.2  # A first hit has 1, a second 1/2, and so on.
MENTIONS = 2  # sentences of the other hits
ROOM_OF_MENTIONS = 600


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
        room += ROOM_OF_A_FURTHER_QUERY * len(queries[3:])
        passages, absent = look_up(corpus, queries, todo["content"], room, list(chain(*for_todos)))
        shown = [*chain(*for_todos), *passages]
        for_todos.append([*passages, *(caveats(corpus, passages[0], shown) if passages else [])])
        absences += absent
    return [*absences, *in_file_order(list(filter(None, chain(*zip_longest(*for_todos)))))]


def in_file_order(passages: list[Passage]) -> list[Passage]:
    """Each file's passages together, as they stand in it."""
    files = {path: at for at, path in enumerate(dict.fromkeys(one.path for one in passages))}
    return sorted(dict.fromkeys(passages), key=lambda one: (files[one.path], one.start))


def look_up(
    corpus: Corpus,
    queries: list[str],
    topic: str,
    room: int,
    taken: list[Passage],
    path: str = "",
    mentioned: int = MENTIONS,
) -> tuple[list[Passage], list[Evidence]]:
    """The passages for one todo that are not among those `taken`, and its fruitless searches.

    With a `path`, nothing comes from any other file.
    """
    found = {query: corpus.search(query, DEPTH, path) for query in queries}
    absences: list[Evidence] = [one for query, result in found.items() for one in absence(query, result)]
    seen = {line.place for passage in taken for line in lines_of(passage)}
    chosen: list[Passage] = []
    firsts, others = _ranked(corpus, found, with_editions=not path)
    for passage in [*firsts, *others]:
        size = sum(len(line.text.encode()) for line in lines_of(passage) if line.place not in seen)
        if size and (size <= room or passage in firsts):
            chosen.append(passage)
            seen.update(line.place for line in lines_of(passage))
            room -= size
    hits = [
        *(hit for one in found.values() for hit in one.hits),
        *(corpus.search(topic, DEPTH, path).hits if queries else []),
    ]
    rest = list(dict.fromkeys([*others, *(hit.passage for hit in hits)]))
    lines = [line for passage in rest for line in lines_of(passage) if line.place not in seen]
    mentions = within(ROOM_OF_MENTIONS, closest(lines, " ".join([topic, *queries]))[:mentioned])
    return [*chosen, *highlighted(rest, mentions)], absences


def _ranked(
    corpus: Corpus, found: dict[str, Found], with_editions: bool
) -> tuple[list[Passage], list[Passage]]:
    """Each query's first hit, which is always shown whole; and the rest, by their ranks over all queries."""
    merits: dict[Passage, float] = {}
    for one in found.values():
        for rank, hit in enumerate(one.hits):
            if not rank or (hit.close and hit.score >= WEAK * one.hits[0].score):
                merits[hit.passage] = merits.get(hit.passage, 0) + 1 / (rank + 1)
    ranked = [one for one in sorted(merits, key=lambda one: -merits[one]) if merits[one] >= LEAST_MERIT]
    firsts = [
        passage
        for passage in ranked
        if any(one.hits[0].passage == passage for one in found.values() if one.hits)
    ]
    if firsts and is_retired(firsts[0].path):
        firsts += [passage for passage in merits if not is_retired(passage.path)][:1]
    for path in dict.fromkeys(passage.path for passage in firsts if with_editions):
        if (newest := newest_edition(path, corpus.folder.paths)) != path:
            with suppress(InputError):  # it is unreadable, and listed as that
                firsts += [hit.passage for hit in corpus.search(" ".join(found), 1, newest).hits]
    around = [other for best in ranked[:2] for other in _surroundings(corpus, best)]
    return firsts, [*ranked[:2], *around, *ranked[2:]]


def _surroundings(corpus: Corpus, passage: Passage) -> Iterator[Passage]:
    """What follows it in its section, and then what precedes it: the next fact is most often there."""
    with suppress(InputError, ValueError):  # the file has just changed
        passages = corpus.folder.document(passage.path).passages
        at, room = passages.index(passage), SURROUNDINGS
        for side in (passages[at + 1 :], reversed(passages[:at])):
            for other in side:
                room -= len(other.quote.encode())
                if not other.heading.startswith(passage.heading) or room < 0:
                    room += len(other.quote.encode())
                    break
                yield other
