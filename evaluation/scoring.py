"""Compare an answer's claims with a question's facts, by code alone."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ..answer.result import CitedClaim
from ..review.content_words import content_words
from ..state import Passage
from .questions import Fact, Question


@dataclass(frozen=True)
class Share:
    hits: int
    of: int


def score(
    question: Question, claims: Sequence[CitedClaim], quoting: bool = False, prose: str | None = None
) -> dict[str, Share]:
    """The measures that apply. `prose` is the text of an answer that marks neither support nor failures."""
    standing = [claim for claim in claims if prose is not None or claim.review != "failed"]
    # A claim that rests on others only repeats their evidence, but its words count.
    body = [claim for claim in standing if not claim.rests_on]
    text = prose or "\n".join(_wording(claim) for claim in standing if claim.support != "not_found")
    facts = question.facts
    findable = [fact for fact in facts if fact.support != "not_found" and (fact.sources or fact.must_contain)]
    citations = {
        (cited.path, cited.start, cited.end): cited for claim in body for cited in claim.citations
    }.values()
    marks_support = prose is None and not quoting
    absent = sum(fact.support == "not_found" for fact in facts) if marks_support else 0
    inferred = [fact for fact in facts if fact.support == "inferred" and fact.sources and marks_support]
    shares = {
        "facts_covered": Share(sum(_covered(fact, question, body, text) for fact in findable), len(findable)),
        "right_citations": Share(
            sum(any(_is_source(fact, [cited]) for fact in facts) for cited in citations),
            len(citations) if any(fact.sources for fact in facts) else 0,
        ),
        "right_abstentions": Share(min(absent, sum(claim.support == "not_found" for claim in body)), absent),
        "overclaims": Share(sum(_overclaimed(fact, question, body) for fact in inferred), len(inferred)),
    }
    return {name: share for name, share in shares.items() if share.of}


def _covered(fact: Fact, question: Question, claims: list[CitedClaim], text: str) -> bool:
    backing = [
        claim
        for claim in claims
        if claim.support != "not_found"
        and _is_source(fact, claim.citations)
        and (fact.support != "inferred" or fact in _subjects(claim, question))
    ]
    return bool(backing or not fact.sources) and all(_contains(text, words) for words in fact.must_contain)


def _overclaimed(fact: Fact, question: Question, claims: list[CitedClaim]) -> bool:
    return {claim.support for claim in claims if fact in _subjects(claim, question)} == {"stated"}


def _subjects(claim: CitedClaim, question: Question) -> list[Fact]:
    """The facts that a claim is about.

    An inferred fact shares its passages with the stated one that it is inferred from, so citations cannot
    tell the two apart. The question's words can; in a tie, the claim gets the benefit of the doubt.
    """
    asked = content_words(_wording(claim)) & content_words(question.question)

    def fit(fact: Fact) -> tuple[int, bool]:
        marked_alike = (fact.support == "inferred") == (claim.support in ("inferred", "not_found"))
        return len(asked & content_words(fact.fact)), marked_alike

    cited = [fact for fact in question.facts if _is_source(fact, claim.citations)]
    return [fact for fact in cited if fit(fact) == max(map(fit, cited))]


def _is_source(fact: Fact, citations: Sequence[Passage]) -> bool:
    return any(source.overlaps(cited) for source in fact.sources for cited in citations)


def _wording(claim: CitedClaim) -> str:
    return f"{claim.row}\n{claim.column}\n{claim.text}"


def _contains(text: str, words: str) -> bool:
    """Whatever the case and spacing, but 5 is not found in 15, 50, 2.5 or 5.5."""
    text, words = (" ".join(unicodedata.normalize("NFKC", one).casefold().split()) for one in (text, words))
    before = r"(?<!\d)(?<!\d\.)" if words[:1].isdigit() else ""
    after = r"(?!\d|\.0*[1-9])" if words[-1:].isdigit() else ""
    return bool(re.search(before + re.escape(words) + after, text))
