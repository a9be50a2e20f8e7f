"""A hit in an old edition of a file must not be read without the current one."""

from contextlib import suppress

from ..corpus.corpus import Corpus
from ..corpus.versions import is_retired, newest_edition
from ..errors import InputError
from ..state import Passage


def current_editions(corpus: Corpus, best: list[Passage], others: list[Passage], query: str) -> list[Passage]:
    """What must be shown beside the `best` hits, however it ranks."""
    current = []
    if best and is_retired(best[0].path):
        current += [passage for passage in others if not is_retired(passage.path)][:1]
    for path in dict.fromkeys(passage.path for passage in [*best, *current]):
        if (newest := newest_edition(path, corpus.folder.paths)) != path:
            with suppress(InputError):  # it is unreadable, and listed as that
                current += [hit.passage for hit in corpus.search(query, 1, newest).hits]
    return current
