"""What code finds for a conversation before its first call: the stretches of text where its hits gather."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ..corpus.blocks import Block
from ..corpus.corpus import Corpus, Found
from ..errors import InputError
from ..models.exhibits import lines_of
from ..runtime.step import Step
from ..state import Evidence, Passage, Work
from ..tools.documents import absence
from ..tools.todos import queries_of
from .editions import current_editions
from .stray_sentences import stray_sentences

# Sizes are in UTF-8 bytes.
ROOM, ROOM_OF_A_TODO = 2_000, 800
ROOM_OF_A_FURTHER_QUERY = 800  # The planner gives more than three for a full list or a brief.
DEPTH = 12
LEAST_MERIT = 1 / 8  # for each of the first four searches, of which a first hit gets 1
REACH = 4  # passages on each side of a hit


def first_evidence(work: Work, corpus: Corpus, step: Step) -> list[Evidence]:
    """File by file, the best first, so that what a small prompt drops is the least useful."""
    found: dict[str, Found] = {}
    topics, room = [], ROOM
    for todo in work.todos:
        queries = [] if step.workspace.toolbox.is_for_user_tools(todo) else queries_of(todo, work.brief)
        for query in queries:
            step.log("search", query, todos=[todo["id"]])
            step.meter.add(tool_calls=1)
            found[query] = corpus.search(query, DEPTH)
        if queries:
            topics += [] if todo["content"] in queries else [corpus.search(todo["content"], DEPTH)]
            room += ROOM_OF_A_TODO + ROOM_OF_A_FURTHER_QUERY * len(queries[3:])
    searches = [*found.values(), *topics]
    merits, least = _merits(corpus, searches), LEAST_MERIT * len(searches[:4])
    ranked = sorted(merits, key=lambda one: -merits[one])
    firsts = sorted((one.hits[0].passage for one in found.values() if one.hits), key=ranked.index)
    chosen = list(dict.fromkeys([*firsts, *current_editions(corpus, firsts, ranked, " ".join(found))]))
    room -= sum(map(_size, chosen))
    for passage in ranked:
        if merits[passage] >= least and passage not in chosen and _size(passage) <= room:
            chosen.append(passage)
            room -= _size(passage)
    if chosen:
        chosen += stray_sentences(corpus, chosen[0], " ".join([work.brief.question, *found]), chosen)
    return [
        *(one for query, result in found.items() for one in absence(query, result)),
        *in_file_order(chosen),
    ]


def in_file_order(passages: list[Passage]) -> list[Passage]:
    """Each file's passages together, as they stand in it."""
    files = {path: at for at, path in enumerate(dict.fromkeys(one.path for one in passages))}
    return sorted(dict.fromkeys(passages), key=lambda one: (files[one.path], one.start))


def _merits(corpus: Corpus, searches: Iterable[Found]) -> dict[Passage, float]:
    """Each hit also lends merit to the text round it, where a reader would find the next fact."""
    merits: defaultdict[Passage, float] = defaultdict(float)
    for search in searches:
        for rank, hit in enumerate(search.hits):
            merit = (hit.score / search.hits[0].score) ** 2 / (1 + rank / 2) if hit.close else 0
            merits[hit.passage] += merit
            for other, share in _neighbours(corpus, hit.passage) if merit else ():
                merits[other] += merit * share
    return merits


def _neighbours(corpus: Corpus, passage: Passage) -> Iterator[tuple[Passage, float]]:
    """The next one gets a third, which halves with each step, and again outside the hit's section."""
    with suppress(InputError):  # the file has just gone
        document = corpus.folder.document(passage.path)
        blocks = document.blocks
        at = bisect_left(blocks, Block(passage.start, passage.end, *(passage.columns or ())))
        for side in (blocks[at + 1 : at + 1 + REACH], reversed(blocks[max(at - REACH, 0) : at])):
            for steps, other in enumerate(map(document.cite, side)):
                yield other, 1 / 3 / 2 ** (steps + (not other.heading.startswith(passage.heading)))


def _size(passage: Passage) -> int:
    return sum(len(line.text.encode()) for line in lines_of(passage))
