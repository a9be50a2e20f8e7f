"""Finding the text that an answer did not cite, and that its reviewer should see."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise, zip_longest

from ..answer.claims import is_code
from ..corpus.corpus import Corpus
from ..corpus.pieces import is_item, leads_in, unwrapped
from ..models.exhibits import Line, lines_of
from ..state import Claim, Evidence, Passage, State
from ..tools.todos import queries_of
from .closest import closest, gist, highlighted, within
from .content_words import content_words

LEAD_DEPTH = 6
# Passages that it did not cite, passages that no one has seen, and lines of each.
LEADS = {"inferred": (0, 1, 1), "not_found": (2, 1, 2)}
RIVAL_SHARE = 0.5  # of a claim's words; with so many, another file speaks of the same thing
AROUND_A_RIVAL = 200  # bytes
UNCITED_BYTES, FOR_A_FURTHER_TODO = 250, 50
LISTED_BYTES = 900  # of the lists that the answer cites a part of


def leads_for(claim: Claim, corpus: Corpus, state: State) -> list[Evidence]:
    """A reviewer who sees only what was cited cannot notice a wrong "the documents do not say"."""
    if claim.support not in LEADS:
        return []
    most_uncited, most_unseen, count = LEADS[claim.support]
    about = f"{claim.row} {claim.column} {claim.text}"
    seen = {line.place for item in state["evidence"].values() for line in lines_of(item)}
    todos = [todo for todo in state["todos"] if todo["id"] == claim.todo]
    queries = [about, *(query for todo in todos for query in queries_of(todo, state["brief"]))]
    found = [corpus.search(query, LEAD_DEPTH).hits for query in queries]
    close = dict.fromkeys(hit.passage for hit in chain(*zip_longest(*found)) if hit and hit.close)
    unseen = [one for one in close if seen.isdisjoint(line.place for line in lines_of(one))]
    leads = [*(hit.passage for hit in found[0][:most_uncited]), *unseen[:most_unseen]]
    return [gist(passage, " ".join(queries), count) for passage in dict.fromkeys(leads)]


def leads_for_answer(claims: Sequence[Claim], state: State) -> list[Evidence]:
    """The best of what was retrieved and not cited: it may be newer, disagree, or complete a list."""
    evidence = state["evidence"]
    cited = {line.place for claim in claims for name in claim.evidence for line in lines_of(evidence[name])}
    citations = {name for claim in claims for name in claim.evidence}
    found = [one for name, one in evidence.items() if isinstance(one, Passage) and name not in citations]
    passages = list(dict.fromkeys(one.but(highlights=()) for one in found))
    uncited = [line for passage in passages for line in lines_of(passage) if line.place not in cited]
    stated = [
        claim
        for claim in claims
        if claim.support in ("stated", "inferred") and claim.evidence and not is_code(claim)
    ]
    untouched = [one for one in passages if cited.isdisjoint(line.place for line in lines_of(one))]
    rivals = _rivals(stated, untouched, evidence)
    asked = [
        state["brief"].question,
        *(query for todo in state["todos"] for query in todo.get("queries", [])),
    ]
    room = UNCITED_BYTES + FOR_A_FURTHER_TODO * (len(state["todos"]) - 1)
    lines = [
        *(line for passage in passages for line in context_of(lines_of(passage), cited)),
        *within(LISTED_BYTES, (line for passage in passages for line in _listed(lines_of(passage), cited))),
        *within(room, closest(uncited, " ".join(asked))),
    ]
    return [*rivals[: len(state["todos"])], *highlighted(passages, lines)]


def _rivals(claims: list[Claim], passages: list[Passage], evidence: dict[str, Evidence]) -> list[Passage]:
    """For each claim, the sentence of another file that is most like it or like the words that it cites.

    A little of its passage comes too, from the top, where it may say which file is in force.
    """
    # Snippets are left out, as any two of a manual share their names.
    sentences = [
        (line, content_words(line.text))
        for passage in passages
        for line in lines_of(passage)
        if "\n" not in unwrapped(line.text)
    ]
    found = []
    for claim in claims:
        own = [item for name in claim.evidence if isinstance(item := evidence[name], Passage)]
        files = {item.path for item in own}
        wordings = [content_words(claim.text), *(content_words(" ".join(item.highlights)) for item in own)]
        shares = [
            (len(words & theirs) / max(len(words), 4), line)
            for line, theirs in sentences
            if line.place[0] not in files
            for words in wordings
        ]
        share, best = max(shares, key=lambda pair: pair[0], default=(0, None))
        if best and share >= RIVAL_SHARE and isinstance(passage := best.source, Passage):
            others = within(AROUND_A_RIVAL, (line for line in lines_of(passage) if line != best))
            found += highlighted([passage], [best, *others])
    return list(dict.fromkeys(found))


def context_of(lines: list[Line], cited: set[tuple[str, int, str]]) -> Iterable[Line]:
    """A cited item or snippet cannot be judged without its lead-in, nor a lead-in without what follows."""
    lead_in = None
    for above, line in pairwise(lines):
        lead_in = above if leads_in(above.text) else lead_in if is_item(line.text) else None
        if lead_in and line.place in cited:
            yield lead_in
        elif lead_in is above and above.place in cited:
            yield line


def _listed(lines: list[Line], cited: set[tuple[str, int, str]]) -> Iterable[Line]:
    """The other items of each list that the answer cites several of."""
    lists: list[list[Line]] = [[]]
    for line in lines:
        if is_item(line.text):
            lists[-1].append(line)
        elif lists[-1] and line.place[1] > lists[-1][-1].place[1] + lists[-1][-1].text.count("\n") + 1:
            lists.append([])
    for items in lists:
        if sum(item.place in cited for item in items) > 1:
            yield from (item for item in items if item.place not in cited)
