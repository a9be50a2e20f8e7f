"""Following a citation, and finding the lines that bear on a claim within a page, a clause or a file."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from ..corpus.blocks import Block
from ..errors import Unreadable
from ..models.exhibits import Line, lines_of
from ..report.citing import places as named_places
from ..report.labels import labels
from ..state import Issue, Passage
from .citations import Citation
from .findings import Finding, Place, Pointer
from .places import Places
from .regions import runs
from .sources import Sources, terms
from .statements import Statement

_MOST_SENTENCES = 4


def finding_of(statement: Statement) -> Finding:
    return Finding(
        text=statement.text or "; ".join(map(str, statement.citations)),
        line=statement.line,
        support=statement.support,
        row=statement.row,
        column=statement.column,
        judgeable=bool(statement.text) and statement.support != "quoted" and not statement.cites_tool,
        span=statement.span,
        scope=statement.scope,
        about=statement.about,
    )


def look_up(citation: Citation, places: Places, sources: Sources) -> list[Passage] | Issue:
    found = stretches(citation, places, sources)
    return (
        found if isinstance(found, Issue) else [sources.document(path).passage(a, b) for path, a, b in found]
    )


def stretches(citation: Citation, places: Places, sources: Sources) -> list[Place] | Issue:
    """What it cites, or why that does not exist. A place that the file cannot have stands for all of it."""
    if len(citation.paths) > 1:
        options = ", ".join(citation.paths[:4]) + (", …" if len(citation.paths) > 4 else "")
        return Issue(kind="ambiguous_file", reason=f"{citation}: several files have that name: {options}.")
    if not citation.paths:
        nearest = places.nearest(citation.written)
        hint = f" Did you mean {nearest}?" if nearest else ""
        return Issue(kind="no_such_file", reason=f"{citation}: no such file among the documents.{hint}")
    path = citation.paths[0]
    try:
        size = len(sources.document(path).lines)
    except Unreadable as error:
        return Issue(kind="unreadable_file", reason=f"{citation}: {error.reason}.")
    if not citation.has_lines:
        lines = sources.regions(path).of(citation.landmark) if citation.landmark else None
        found = [(path, *run) for run in ([(1, size)] * bool(size) if lines is None else runs(lines))]
        return found or Issue(
            kind="no_such_place", reason=f"{citation}: the file has no text at such a place."
        )
    if not 1 <= citation.first <= citation.last:
        return Issue(kind="bad_range", reason=f"{citation}: lines count from 1, and the first comes first.")
    if citation.last > size:
        return Issue(kind="past_end", reason=f"{citation}: the file ends at line {size}.")
    return [(path, citation.first, citation.last)]


def pointers(citation: Citation, found: list[Passage] | Issue) -> list[Pointer]:
    if isinstance(found, list):
        return [Pointer.of(passage) for passage in found]
    path = citation.paths[0] if len(citation.paths) == 1 else citation.written.replace("\\", "/")
    return [Pointer(path=path, start=citation.first, end=citation.last, quote="")]


def chosen(citation: Citation, claim: str, places: Places, sources: Sources) -> Citation:
    """Of the files that it may mean, the one that has such a place and says most of the claim there."""
    fits: dict[str, int] = {}
    for path in citation.paths:
        with suppress(Unreadable):
            if citation.landmark and not citation.written and not sources.regions(path).of(citation.landmark):
                continue
            found = stretches(replace(citation, paths=(path,)), places, sources)
            best = [] if isinstance(found, Issue) else ranked(found, claim, sources, 3)
            fits[path] = len(terms(claim) & terms(text_of(best))) if best else -1
    if not fits:
        return replace(
            citation, paths=(), problem="It names no file, and none that the report names has such a place."
        )
    best = max(fits, key=lambda path: fits[path])
    return replace(citation, written=citation.written or best, paths=(best,))


def ranked(found: Iterable[Place], claim: str, sources: Sources, most: int = 200) -> list[Passage]:
    """The passages of these places, those that bear most on the claim first."""
    scored: list[tuple[float, str, Block]] = []
    by_path: dict[str, list[Place]] = {}
    for place in found:
        by_path.setdefault(place[0], []).append(place)
    for path, wanted in by_path.items():
        scores = sources.scores(path, claim)
        for number, block in enumerate(sources.document(path).blocks):
            # The passage before or after a good one often has its subject, its unit or its exception.
            score = scores.get(number, 0) + max(scores.get(number - 1, 0), scores.get(number + 1, 0)) / 3
            scored += [
                (score, path, block._replace(start=max(first, block.start), end=min(last, block.end)))
                for _, first, last in wanted
                if first <= block.end and block.start <= last
            ]
    best = sorted(scored, key=lambda each: -each[0])[:most]
    return list(dict.fromkeys(sources.document(path).cite(block) for _, path, block in best))


def fitting(passages: Iterable[Passage], room: int) -> list[Passage]:
    """The first that fit in so many bytes, and always one."""
    kept: list[Passage] = []
    for passage in passages:
        room -= len(passage.quote.encode())
        if kept and room < 0:
            break
        kept.append(passage)
    return kept


def text_of(passages: Iterable[Passage]) -> str:
    return "\n".join(f"{one.heading}\n{one.header}\n{one.quote}" for one in passages)


def share(claim: str, passages: Iterable[Passage]) -> float:
    """How many of the claim's words they have, from 0 to 1. Figures do not count, as they may be wrong."""
    said = {term for term in terms(claim) if term[0].isalpha()}
    return len(said & terms(text_of(passages))) / len(said) if said else 1


def bearing(passages: list[Passage], claim: str, sources: Sources) -> list[Pointer]:
    """The few sentences that together have most of the claim's terms."""
    wanted = terms(claim)
    lines = {line: wanted & terms(line.text) for passage in passages for line in lines_of(passage)}
    found: list[Line] = []
    weigh: Callable[[Line], int] = lambda line: sum(1 + term[0].isdecimal() for term in lines[line] & wanted)  # noqa: E731
    while lines and len(found) < _MOST_SENTENCES and weigh(best := max(lines, key=weigh)) > bool(found):
        found.append(best)
        wanted = wanted - lines[best]
    return exactly(found, sources) or [Pointer.of(passage) for passage in passages[:1]]


def exactly(lines: Iterable[Line], sources: Sources) -> list[Pointer]:
    """A pointer to each run of these sentences, with their words highlighted."""
    found: list[Passage] = []
    alone = (line.alone for line in sorted(set(lines), key=lambda line: (*line.place[:2], line.piece)))
    for one in (each for each in alone if isinstance(each, Passage)):
        last = found[-1] if found else None
        if (
            last
            and (last.path, last.page) == (one.path, one.page)
            and one.start <= last.end + 1
            and not one.columns
        ):
            one = found.pop().but(end=max(one.end, last.end), highlights=last.highlights + one.highlights)
        exact = one if one.columns else sources.document(one.path).passage(one.start, one.end)
        found.append(exact.but(highlights=one.highlights))
    return [Pointer.of(passage) for passage in found]


def where(passages: Iterable[Passage]) -> str:
    """As an answer would cite them."""
    return "; ".join(", ".join(one.text for one in each) for each in named_places(passages, labels("en")))
