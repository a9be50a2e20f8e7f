"""What a shown passage cannot be understood without: the rest of its list, or what its snippet is for."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, takewhile

from ..corpus.corpus import Corpus
from ..corpus.document import Document
from ..corpus.pieces import starts_item, starts_snippet
from ..errors import InputError
from ..state import Passage

# In passages, on each side.
LIST_REACH = 2  # The model reads on through a longer list.
SECTION_REACH = 6


def loose_ends(corpus: Corpus, shown: list[Passage]) -> list[Passage]:
    """Those that are not `shown` yet."""
    found: list[Passage] = []
    for passage in shown:
        with suppress(InputError):  # the file has just gone
            found += _ends_of(passage, corpus.folder.document(passage.path))
    return [one for one in dict.fromkeys(found) if one not in shown]


def _ends_of(passage: Passage, document: Document) -> Iterator[Passage]:
    below, above = (
        [*takewhile(lambda one: one.heading == passage.heading, side)]
        for side in document.beside(passage, SECTION_REACH)
    )
    if starts_snippet(passage.quote) and len(above) < SECTION_REACH:
        yield from above[-1:]  # The section's opening may say that this is what to avoid.
    downwards = takewhile(lambda pair: _is_one_list(*pair), pairwise([passage, *below[:LIST_REACH]]))
    upwards = takewhile(lambda pair: _is_one_list(*pair[::-1]), pairwise([passage, *above[:LIST_REACH]]))
    yield from (further for _, further in (*downwards, *upwards))


def _is_one_list(upper: Passage, lower: Passage) -> bool:
    starts = [line for line in upper.quote.splitlines() if line[:1].strip() or starts_item(line)]
    return starts_item(lower.quote) and any(map(starts_item, starts[-1:]))  # An item runs on indented.
