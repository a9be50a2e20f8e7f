"""Rules for our own answers, beyond those that hold for anyone's citations."""

import re
from collections.abc import Iterable, Sequence

from ..answer.claims import basis_of, is_advice, is_code, is_title
from ..state import Absence, Brief, Claim, Evidence, Issue, Passage, Support, ToolResult
from ..text.language import code_of, detect, name_of
from .addresses import addresses_in, invented
from .examples import is_example
from .figures import figures_only_asked, open_alike, shows_a_sum, without_figures_of
from .rules import check_claim, check_terms, source_text

FEW_WORDS = 5


def broken_rules(
    claim: Claim, claims: Sequence[Claim], evidence: dict[str, Evidence], brief: Brief
) -> list[Issue]:
    """What is surely wrong with a claim, a title or unmarked text of the answer `claims`."""
    if claim.support == "quoted":
        return []
    basis = basis_of(claim, claims)
    cited = _distinct(evidence[name] for one in [claim, *basis] for name in one.evidence)
    if not basis and (unsupported := check_support("stated" if claim.rests_on else claim.support, cited)):
        return unsupported
    if is_code(claim):  # A snippet is fitted to the asker's case, so only a model can judge it.
        return []
    today = brief.today * (brief.today[:4] in claim.text)  # Its day and month must excuse no other figure.
    asked = " ".join([today, *(question for question, _ in brief.earlier), brief.question])
    # The model judges a snippet's names and a sum's result where they stand. Other claims may repeat them.
    worked = [one.text for one in claims if one is not claim and (is_code(one) or shows_a_sum(one.text))]
    examples = [run.text for run in claim.runs if run.code and is_example(run.text)]
    prose = "".join(" " if run.code else run.text for run in claim.runs) or claim.text
    said = "".join(" " if run.text in examples else run.text for run in claim.runs) or claim.text
    issues = _wrong_terms(claim, basis, cited, " ".join([asked, *worked, *examples]))
    if claim.support != "not_found":
        backing = [*map(source_text, cited), *(one.text for one in basis)]  # Those are checked themselves.
        backing += examples  # A figure in one is the asker's own input.
        reasons = figures_only_asked(said, "\n".join(backing), brief.question)
        issues += [Issue(kind="number", reason=reason) for reason in reasons]
    if addresses := addresses_in(claim.text, said):
        issues += invented(addresses, " ".join([asked, *map(source_text, evidence.values())]))
    is_a_label = claim.spot and claim.spot.kind != "paragraph" and len(prose.split()) <= FEW_WORDS
    is_a_wording = is_advice(claim) and claim.spot and claim.spot.kind == "quote"  # for another reader
    issues += [] if is_title(claim) or is_a_label or is_a_wording else check_language(prose, brief.language)
    return list(dict.fromkeys(issues))


def may_be_cleared(claim: Claim, issues: Sequence[Issue]) -> bool:
    """A rule cannot tell a wrong figure or name from one that was worked out. A reviewer can, once."""
    return not claim.refuted and all(issue.kind in ("number", "identifier") for issue in issues)


def _distinct(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Each place once, or its figure might be added to itself."""
    places = {(one.but(highlights=()) if isinstance(one, Passage) else one).digest(): one for one in evidence}
    return list(places.values())


def _wrong_terms(claim: Claim, basis: Sequence[Claim], cited: list[Evidence], asked: str) -> list[Issue]:
    if basis:  # It may repeat what its claims worked out, too.
        said = without_figures_of(" ".join(one.text for one in basis), " ".join(map(source_text, cited)))
        cited = [*cited, ToolResult(tool="", args={}, quote=said)]
    # A string in code is no quotation.
    text = "".join(re.sub("[\"']", " ", run.text) if run.code else run.text for run in claim.runs)
    text = text or claim.text
    figures = [issue for issue in check_terms(text, cited, asked) if issue.kind == "number"]
    if is_title(claim) or (claim.support == "not_found" and not basis):
        return figures
    # Advice quotes no document, but it may suggest what to write.
    issues = [] if is_advice(claim) else check_claim(text, "stated" if basis else claim.support, cited, asked)
    # Calling a wrong figure a guess does not mend it.
    return issues + [one for one in figures if any(open_alike(one.reason, old) for old in claim.refuted)]


def check_support(support: Support, evidence: Sequence[Evidence]) -> list[Issue]:
    sources = [item for item in evidence if not isinstance(item, Absence)]
    if (support in ("stated", "conflicting") and not sources) or (support == "inferred" and not evidence):
        return [Issue(kind="no_evidence", reason=f"It is given as {support}, but cites no source.")]
    return []


def check_language(text: str, language: str | None) -> list[Issue]:
    wanted, written = code_of(language or ""), detect(text)
    # A few words in Latin letters can pass for several languages: "One hat costs $400."
    sure = not text.isascii() or len(text.split()) > FEW_WORDS or written == "en"
    # One that has no name here is a rare neighbour of the right one, as Aragonese is of Spanish.
    is_named = written and name_of(written) != written
    if wanted and written and wanted != written and sure and is_named:
        return [
            Issue(kind="wrong_language", reason=f"It is in {name_of(written)}, not in {name_of(wanted)}.")
        ]
    return []


def derived_support(claims: Sequence[Claim]) -> Support:
    """Unmarked text is no stronger than the claims that it rests on."""
    supports = {claim.support for claim in claims}
    if "conflicting" in supports:
        return "conflicting"
    if supports == {"stated"}:
        return "stated"
    return "not_found" if supports <= {"not_found"} else "inferred"
