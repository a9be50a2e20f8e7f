"""The rules on a claim that cites a page, a clause or a whole file.

They are given all of the place, so that no claim fails because code chose the wrong passage of it.
"""

from ..review.content_words import content_words
from ..review.quotes import quotations
from ..review.rules import check_terms, missing_quotes, shown, without
from ..state import Issue, Passage
from .by_lines import without_askers_figures
from .citations import Citation
from .findings import Cited, Finding, Place
from .locating import bearing, finding_of, fitting, pointers, ranked, share, stretches, where
from .places import Places
from .sources import Sources
from .statements import Statement

ROOM = 8_000  # bytes of one citation that a model is shown: two full pages
MOST_ROOM = 24_000  # of one claim's citations together
RULES_ROOM = 60_000
RESEMBLES = 0.6  # With this share of its words in a place, a sentence is taken to draw on it.
_HITS = 5


def check_places(statement: Statement, question: str | None, places: Places, sources: Sources) -> Finding:
    looked_up = {each: stretches(each, places, sources) for each in statement.citations}
    finding = finding_of(statement).but(cites="; ".join(map(str, looked_up)))
    faults = {each: found for each, found in looked_up.items() if isinstance(found, Issue)}
    if faults:
        missing = [one for each, fault in faults.items() for one in pointers(each, fault)]
        return finding.but(citations=missing).failing(list(faults.values()))
    found = {each: one for each, one in looked_up.items() if isinstance(one, list)}
    query = f"{statement.row} {statement.text}"
    each_ranked = [ranked(one, query, sources) for one in found.values()]
    parts = [fitting(one, min(ROOM, MOST_ROOM // len(found))) for one in each_ranked]
    cited = Cited(
        places=[place for one in found.values() for place in one],
        shown=list(dict.fromkeys(passage for part in parts for passage in part)),
        is_whole=parts == each_ranked,
        guessed=any(each.guessed for each in found),
    )
    best = [passage for part in parts for passage in part[:3]]
    issues = _issues(statement, question, cited.shown, cited, sources)
    if issues and not cited.is_whole:
        wider = [passage for one in each_ranked for passage in fitting(one, RULES_ROOM // len(found))]
        issues = issues if _issues(statement, question, wider, cited, sources) else []
    closest = bearing(best, query, sources)
    if issues:  # The figure that a reason offers in its place should be from the sentence on that subject.
        narrow = _issues(statement, question, [each.passage for each in closest], cited, sources)
        offers = {_gist(issue): issue.reason for issue in narrow}
        issues = [issue.but(reason=offers.get(_gist(issue), issue.reason)) for issue in issues]
    if statement.failed:
        issues.append(Issue(kind="failed_before", reason="The file marks it as having failed review."))
    return finding.but(
        citations=closest,
        cited=cited if finding.judgeable and not statement.failed else None,
        notes=[note for each in found if (note := _note(each, sources))],
        is_claim=_draws_on(statement, best, bool(issues)),
    ).failing(issues)


def _draws_on(statement: Statement, best: list[Passage], has_faults: bool) -> bool:
    """Whether code alone can take it for a claim about the cited text. To fail it, code must be surer."""
    resembles = share(statement.text, best) >= RESEMBLES
    match statement.scope:
        case "own":
            return True
        case "covered":
            return resembles or not has_faults
        case "shared":
            return resembles
        case "partial":
            return not has_faults
        case "passing" if all(each.landmark and not each.landmark.loose for each in statement.citations):
            return resembles or not has_faults
        case "passing":
            return resembles and not has_faults
        case "near":
            return False


def _gist(issue: Issue) -> str:
    return issue.reason.partition("; ")[0].removesuffix(".")


def _note(citation: Citation, sources: Sources) -> str:
    is_caption = citation.landmark and citation.landmark.loose and citation.landmark.kind == "title"
    if (
        citation.landmark
        and not is_caption
        and sources.regions(citation.paths[0]).of(citation.landmark) is None
    ):
        return (
            f"“{citation.landmark.written}” could not be located in {citation.paths[0]}, "
            "so the whole file was searched."
        )
    return ""


def _issues(
    statement: Statement, question: str | None, evidence: list[Passage], cited: Cited, sources: Sources
) -> list[Issue]:
    if not evidence or statement.support == "not_found" or (statement.own and statement.cites_tool):
        return []
    context = f"{statement.row}\n{statement.context}\n{question or ''}"
    missing = missing_quotes(statement.text, in_order(evidence), context)
    issues = [issue for quote in missing if (issue := _misquoted(quote.text, cited, sources))]
    if issues or statement.support in ("inferred", "quoted"):
        return issues
    issues = check_terms(without(statement.text, missing), in_order(evidence), context)
    return without_askers_figures(statement.text, issues) if statement.own and question is None else issues


def in_order(passages: list[Passage]) -> list[Passage]:
    return sorted(passages, key=lambda passage: (passage.path, passage.start, passage.columns or ()))


def _misquoted(quote: str, cited: Cited, sources: Sources) -> Issue | None:
    paths = dict.fromkeys(path for path, _, _ in cited.places)
    homes = [home for path in paths for home in sources.quote_in(path, quote)] or sources.quote_anywhere(
        quote
    )
    passages = [sources.document(path).passage(first, last) for path, first, last in homes]
    if not passages:
        return Issue(kind="quote", reason=f"The quote {shown(quote)} is nowhere in the documents.")
    if any(cited.holds(one) or cited.holds(one.but(start=one.end)) for one in passages):
        return None
    return Issue(
        kind="wrong_place",
        reason=f"The quote {shown(quote)} is at {where(passages[:3])}, not where it is cited.",
    )


def elsewhere(claim: Finding, cited: Cited, sources: Sources) -> list[Passage]:
    """The best passages that it does not cite: of the same files, and then of the folder."""
    paths = dict.fromkeys(path for path, _, _ in cited.places)
    files: list[Place] = [(path, 1, len(sources.document(path).lines)) for path in paths]
    query = f"{claim.row} {claim.text}"
    same = [one for one in ranked(files, query, sources, 30) if not cited.holds(one)][:_HITS]
    hits = [one for one in sources.search(query, 2 * _HITS) if one not in cited.shown]
    return list(dict.fromkeys([*same, *hits[:_HITS]]))


def relocated(claim: Finding, sources: Sources) -> Finding:
    """With no model: say where a claim really is, if one passage has its words and the rules accept it."""
    cited = claim.cited
    if not cited or not claim.is_claim or any(each.kind in ("quote", "wrong_place") for each in claim.issues):
        return claim
    own = max((share(claim.text, cited.shown[n : n + 2]) for n in range(len(cited.shown))), default=0)
    is_long = len(content_words(without(claim.text, quotations(claim.text)))) >= 4
    if not claim.issues and (
        share(claim.text, cited.shown) > 0.4 or not is_long or claim.support not in (None, "stated")
    ):
        return claim
    for other in elsewhere(claim, cited, sources):
        if (
            not cited.holds(other)
            and share(claim.text, [other]) >= max(0.7, own)
            and not check_terms(claim.text, [other])
        ):
            home = bearing([other], claim.text, sources)
            hint = f"It seems to be at {where(home)}."
            few = Issue(kind="wrong_place", reason="The cited text has few of the claim's words.")
            *earlier, last = claim.issues or [few]
            return claim.but(found_at=home).failing([*earlier, last.but(reason=f"{last.reason} {hint}")])
    return claim
