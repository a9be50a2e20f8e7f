"""What a job may read: its one document, whole or searched, or the whole folder for a questionnaire."""

from contextlib import suppress
from functools import cached_property

from ...corpus.corpus import Corpus
from ...errors import InputError
from ...models.exhibits import Line, lines_of
from ...review.closest import closest, gist, highlighted, within
from ...review.leads import context_of
from ...state import Claim, Column, Evidence, Passage
from ...tables.rows import Job
from .look_up import look_up

# Sizes are in UTF-8 bytes.
ROOM_OF_A_COLUMN, ROOM_OF_A_QUESTION = 3_200, 1_500
ROOM_TO_READ_ON = 2_400
LEADS = {"not_found": (3, 700), "inferred": (1, 400)}  # lines, and their room
OTHER_LEADS = (1, 300)
HITS = 4


class Sources:
    def __init__(self, job: Job, corpus: Corpus, is_whole: bool) -> None:
        self.corpus, self.path, self.is_whole = corpus, job.path, is_whole

    @cached_property
    def passages(self) -> list[Passage]:
        return self.corpus.folder.document(self.path).passages

    def found(self, column: Column, taken: list[Passage]) -> list[Passage]:
        room = ROOM_OF_A_COLUMN if self.path else ROOM_OF_A_QUESTION
        queries = column.queries or [column.question]
        return look_up(self.corpus, queries, column.question, room, taken, self.path)

    def around(self, line: Line) -> list[Passage]:
        """What follows a line, and the passage before it."""
        path, number, _ = line.place
        with suppress(InputError):  # the file has just gone
            passages = self.corpus.folder.document(path).passages
            first = next((at for at, one in enumerate(passages) if one.end >= number), 0)
            near = [*passages[first : first + 8], *passages[max(first - 1, 0) : first]]
            return highlighted(near, within(ROOM_TO_READ_ON, (x for one in near for x in lines_of(one))))
        return []

    def leads(self, column: Column, cell: Claim, cited: list[Evidence], times: int = 1) -> list[Passage]:
        """The best text that a cell does not cite, and the lead-ins without which its own makes no sense."""
        about = " ".join([column.question, *column.queries, cell.missing])
        places = {line.place for item in cited for line in lines_of(item)}
        passages = self.passages if self.is_whole else self._hits(column)
        lines = [line for one in passages for line in lines_of(one) if line.place not in places]
        count, room = LEADS.get(cell.support, OTHER_LEADS)
        best = list(within(room * times, closest(lines, about)[: count * times]))
        origins = [one for item in cited if isinstance(item, Passage) for one in self._origins(item)]
        context = [line for one in origins for line in context_of(lines_of(one), places)]
        # A hit by meaning may share no word with the question.
        by_meaning = passages[:1] if cell.support == "not_found" and not self.is_whole else []
        leads = highlighted(dict.fromkeys([*origins, *passages]), [*context, *best])
        return [*leads, *(gist(one, about, 2) for one in by_meaning)]

    def _hits(self, column: Column) -> list[Passage]:
        found = [self.corpus.search(query, HITS, self.path) for query in [column.question, *column.queries]]
        return list(dict.fromkeys(hit.passage for one in found for hit in one.hits))

    def _origins(self, cited: Passage) -> list[Passage]:
        with suppress(InputError):
            passages = self.passages if self.path else self.corpus.folder.document(cited.path).passages
            return [one for one in passages if one.start <= cited.end and cited.start <= one.end]
        return []
