"""Finding the passages that a claim did not cite, and that its reviewer should see."""

from itertools import chain, zip_longest

from ..corpus.corpus import Corpus
from ..state import Claim, Evidence, State
from ..tools.documents import absence
from ..tools.todos import queries_of

# The reviewer also gets this many passages of two kinds: not cited by the claim, and not yet seen in the run.
LEADS = {"inferred": (0, 1), "not_found": (2, 2)}
LEAD_DEPTH = 6


def leads_for(claim: Claim, corpus: Corpus, state: State) -> list[Evidence]:
    """A reviewer who sees only what was cited cannot notice a wrong "the documents do not say"."""
    if claim.support not in LEADS:
        return []
    (most_uncited, most_unseen), evidence = LEADS[claim.support], state["evidence"]
    cited = [evidence.get(name) for name in claim.evidence]
    about = corpus.search(f"{claim.row} {claim.column} {claim.text}", LEAD_DEPTH)
    uncited = [hit.passage for hit in about.hits if hit.passage not in cited]
    todos = [todo for todo in state["todos"] if todo["id"] == claim.todo]
    found = {
        query: corpus.search(query, LEAD_DEPTH)
        for todo in todos
        for query in queries_of(todo, state["brief"])
    }
    by_rank = chain(*zip_longest(*(result.hits for result in found.values())))
    unseen = [hit.passage for hit in by_rank if hit and hit.close and hit.passage.digest() not in evidence]
    absences = [item for query, result in found.items() for item in absence(query, result)]
    return [*uncited[:most_uncited], *list(dict.fromkeys(unseen))[:most_unseen], *absences]
