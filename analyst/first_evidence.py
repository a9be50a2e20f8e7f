"""What code finds for a conversation before its first call: the stretches of text where its hits gather."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from ..corpus.corpus import Corpus, Found, Hit
from ..errors import InputError
from ..models.exhibits import lines_of
from ..runtime.step import Step
from ..state import Evidence, Passage, Work
from ..tools.documents import absence
from ..tools.todos import queries_of
from .editions import current_editions
from .loose_ends import loose_ends
from .stray_sentences import stray_sentences, unseen_names

# Sizes are in UTF-8 bytes.
ROOM, ROOM_OF_A_TODO = 2_000, 800
ROOM_OF_A_FURTHER_QUERY = 500  # The planner gives more than three for a full list or a brief.
DEPTH = 12
LEAST_MERIT = 1 / 5  # for each of the first four searches, of which a first hit gets 1
PARTIAL = 1 / 2  # the weight of a search whose words no passage has all of
NEAR_TIE = 0.9  # of the first hit's score
FEW_TODOS = 2  # With more, the best file is only that of one part.
REACH = 4  # passages on each side of a hit


def first_evidence(work: Work, corpus: Corpus, step: Step) -> list[Evidence]:
    """File by file, the best first, so that what a small prompt drops is the least useful."""
    found: dict[str, Found] = {}
    rankings, room = [], ROOM
    for todo in work.todos:
        queries = [] if step.workspace.toolbox.is_for_user_tools(todo) else queries_of(todo, work.brief)
        for query in queries:
            step.log("search", query, todos=[todo["id"]])
            step.meter.add(tool_calls=1)
            found[query] = corpus.search(query, DEPTH)
        if queries:
            topic = [] if todo["content"] in queries else [corpus.search(todo["content"], DEPTH)]
            rankings.append(_ranked(corpus, [*(found[query] for query in queries), *topic]))
            room += ROOM_OF_A_TODO + ROOM_OF_A_FURTHER_QUERY * len(queries[3:])
    ranked = _in_turns(rankings)
    firsts = [passage for one in found.values() if one.complete for passage in _firsts(one.hits)]
    chosen = [*(ranking[0] for ranking in rankings if ranking), *firsts]
    hits = [hit.passage for one in found.values() for hit in one.hits]
    chosen = list(dict.fromkeys([*chosen, *current_editions(corpus, chosen, hits, " ".join(found))]))
    room -= sum(map(_size, chosen))
    for passage in ranked:
        if passage not in chosen and _size(passage) <= room:
            chosen.append(passage)
            room -= _size(passage)
    chosen += loose_ends(corpus, chosen)
    if chosen and len(rankings) <= FEW_TODOS:
        chosen += stray_sentences(corpus, hits, " ".join([work.brief.question, *found]), chosen)
    chosen += unseen_names(corpus, " ".join(found), chosen)
    absences = [one for query, result in found.items() for one in absence(query, result)]
    return [*absences, *in_file_order(chosen)]


def in_file_order(passages: list[Passage]) -> list[Passage]:
    """Each file's passages together, as they stand in it."""
    files = {path: at for at, path in enumerate(dict.fromkeys(one.path for one in passages))}
    return sorted(dict.fromkeys(passages), key=lambda one: (files[one.path], one.start))


def _firsts(hits: list[Hit]) -> list[Passage]:
    """The best hit, and the next if it is as good and in another file: then their order is chance."""
    tied = [
        hit
        for hit in hits[1:2]
        if hit.score >= NEAR_TIE * hits[0].score and hit.passage.path != hits[0].passage.path
    ]
    return [hit.passage for hit in [*hits[:1], *tied]]


def _ranked(corpus: Corpus, searches: list[Found]) -> list[Passage]:
    """By merit over all of a todo's searches. A hit lends some to the text round it."""
    merits: defaultdict[Passage, float] = defaultdict(float)
    weights = [1 if search.complete else PARTIAL for search in searches]
    for search, weight in zip(searches, weights, strict=True):
        for rank, hit in enumerate(search.hits):
            merit = weight * (hit.score / search.hits[0].score) ** 2 / (1 + rank / 2) if hit.close else 0
            merits[hit.passage] += merit
            for other, share in _neighbours(corpus, hit.passage) if merit else ():
                merits[other] += merit * share
    firsts = [search.hits[0].passage for search in searches if search.hits]
    least = LEAST_MERIT * sum(sorted(weights, reverse=True)[:4])
    return sorted(
        (one for one in merits if merits[one] >= least or one in firsts), key=lambda one: -merits[one]
    )


def _in_turns(rankings: list[list[Passage]]) -> list[Passage]:
    """The todo that has had least room goes next, or one with many hits would leave another with none."""
    turns = [turn for one in rankings for turn in zip(accumulate(map(_size, one)), one, strict=True)]
    return [passage for _, passage in sorted(turns, key=lambda turn: turn[0])]


def _neighbours(corpus: Corpus, passage: Passage) -> Iterator[tuple[Passage, float]]:
    """The next one gets a third, which halves with each step, and again outside the hit's section."""
    with suppress(InputError):  # the file has just gone
        for side in corpus.folder.document(passage.path).beside(passage, REACH):
            for steps, other in enumerate(side):
                yield other, 1 / 3 / 2 ** (steps + (not other.heading.startswith(passage.heading)))


def _size(passage: Passage) -> int:
    return sum(len(line.text.encode()) for line in lines_of(passage))
