"""What code finds for one column or one question of a form. Room is short, so it goes by the sentence too."""

from collections.abc import Iterator
from contextlib import suppress

from ...corpus.corpus import Corpus, Found
from ...errors import InputError
from ...models.exhibits import lines_of
from ...review.closest import closest, highlighted, within
from ...state import Passage
from ..editions import current_editions

# Sizes are in UTF-8 bytes.
SURROUNDINGS = 900  # added round each of the two best hits, from its own section
DEPTH = 10
WEAK = 0.5  # of the best hit's score
LEAST_MERIT = 0.2  # A first hit has 1, a second 1/2, and so on.
MENTIONS = 2  # sentences of the other hits
ROOM_OF_MENTIONS = 600


def look_up(
    corpus: Corpus,
    queries: list[str],
    topic: str,
    room: int,
    taken: list[Passage],
    path: str,
) -> list[Passage]:
    """The best passages that are not among those `taken`. With a `path`, none is from any other file."""
    found = {query: corpus.search(query, DEPTH, path) for query in queries}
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
    mentioned = MENTIONS * (2 if path else 1)  # Within one document, fewer of them are noise.
    mentions = within(ROOM_OF_MENTIONS, closest(lines, " ".join([topic, *queries]))[:mentioned])
    return [*chosen, *highlighted(rest, mentions)]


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
    firsts += current_editions(corpus, firsts, list(merits), " ".join(found)) if with_editions else []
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
