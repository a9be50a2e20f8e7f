"""What a model's verdicts make of claims that cite a page, a clause or a file, and of uncited sentences."""

from ..state import Issue, Passage
from .by_place import ROOM, elsewhere
from .findings import Cited, Finding, Uncited
from .judging import Judge, Question, Verdict
from .locating import exactly, fitting, ranked, where
from .sources import Sources

_ISSUES = {"contradicted": "contradicted", "overclaim": "overclaim"}
_UNSAID = "The cited text does not say this."
HITS = 6


def settled(claims: list[Finding], judge: Judge, sources: Sources) -> list[Finding]:
    """The model first sees only what is cited. For a claim that is not there, it then sees other passages."""
    cited = {n: claim.cited for n, claim in enumerate(claims) if claim.cited}
    first = judge.ask({n: _question(claims[n], one.shown) for n, one in cited.items()})
    others = {
        n: _other_evidence(claims[n], cited[n], verdict, sources)
        for n, verdict in first.items()
        if _looks_further(claims[n], cited[n], verdict)
    }
    second = judge.ask({n: _question(claims[n], evidence) for n, evidence in others.items() if evidence})
    return [
        _decided(claim, cited[n], first[n], second.get(n), sources) if n in first else claim
        for n, claim in enumerate(claims)
    ]


def _question(claim: Finding, evidence: list[Passage]) -> Question:
    marked = {"inferred": "It is offered as an inference, so a fair one is supported."}.get(
        claim.support or "", ""
    )
    doubts = " ".join(
        issue.reason
        for issue in claim.issues
        if evidence == (claim.cited and claim.cited.shown) or issue.kind == "quote"
    )
    return Question(claim.text, f"{claim.about} {marked}".strip(), evidence, doubts)


def _looks_further(claim: Finding, cited: Cited, verdict: Verdict) -> bool:
    if verdict.kind == "contradicted":
        return not cited.is_whole or claim.scope in ("near", "shared")
    return verdict.kind in ("absent", "overclaim") and claim.scope not in ("near", "partial")


def _other_evidence(claim: Finding, cited: Cited, verdict: Verdict, sources: Sources) -> list[Passage]:
    unseen = (one for one in ranked(cited.places, claim.text, sources) if one not in cited.shown)
    others = [*fitting(unseen, ROOM // 2), *fitting(elsewhere(claim, cited, sources), ROOM)]
    used = [line.source for line in verdict.lines if isinstance(line.source, Passage)]
    return list(dict.fromkeys([*others, *used])) if others else []


def _decided(
    claim: Finding, cited: Cited, first: Verdict, second: Verdict | None, sources: Sources
) -> Finding:
    claim = claim.but(citations=exactly(first.lines, sources) or claim.citations, issues=[], review="passed")
    if first.kind in ("supported", "no_fact"):
        return claim.but(
            is_claim=first.kind == "supported" or claim.scope == "own", states=first.kind != "no_fact"
        )
    lines = exactly(second.lines, sources) if second else []
    outside = [one for one in lines if not cited.holds(one)]
    # A second opinion on the same lines counts for nothing.
    is_new = second and any(line.source not in cited.shown for line in second.lines)
    if second and second.kind == "supported" and is_new:
        if not outside:
            return claim.but(citations=lines, is_claim=True)
        part = "Part of it is" if len(outside) < len(lines) else "It is"
        moved = Issue(kind="wrong_place", reason=f"{part} not at {claim.cites}, but at {where(outside)}.")
        return claim.but(found_at=outside, is_claim=claim.scope not in ("near", "shared")).failing([moved])
    if second and second.kind == "contradicted" and lines and first.kind == "absent":
        reason = f"{_UNSAID} At {where(lines)}: {second.reason}"
        inside = [one for one in lines if one not in outside]
        claim = claim.but(citations=inside or claim.citations, found_at=outside, is_claim=True)
        return claim.failing([Issue(kind="contradicted", reason=reason)])
    may_be_other = claim.scope in ("near", "partial") or (claim.scope == "passing" and cited.guessed)
    issue = Issue(kind=_ISSUES.get(first.kind, "unrelated"), reason=first.reason or _UNSAID)
    return claim.but(is_claim=first.kind == "contradicted" or not may_be_other).failing([issue])


def searched(sentences: list[Uncited], judge: Judge, sources: Sources) -> list[Uncited]:
    """Those that state no fact are dropped."""
    hits = {n: found for n, one in enumerate(sentences) if (found := sources.search(one.query, HITS))}
    verdicts = judge.ask(
        {n: Question(sentences[n].text, sentences[n].about, found) for n, found in hits.items()}
    )
    kept = []
    for number, sentence in enumerate(sentences):
        verdict = verdicts.get(number)
        if verdict is None:
            kept.append(sentence if number in hits else sentence.but(verdict="not_found"))
        elif verdict.kind != "no_fact":
            lines = exactly(verdict.lines, sources)
            name = (
                {"supported": "backed", "contradicted": "contradicted"}.get(verdict.kind) if lines else None
            )
            kept.append(sentence.but(verdict=name or "not_found", reason=verdict.reason, citations=lines))
    return kept
