"""Audit the citations of a report: the rules first, and then a model."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..corpus.folder import Folder
from ..errors import InputError, Unreadable
from ..state import Evidence
from ..text.decoding import guess_notice
from .by_place import relocated
from .findings import Audit, Finding, Reading, Unchecked, Uncited
from .fixing import rewrite
from .locating import bearing
from .reports import Report, load
from .saved import read_saved
from .sources import Search, Sources
from .written import read_written, sources_for

if TYPE_CHECKING:  # the model's libraries take seconds to import
    from ..models.chat import Chat

Item = TypeVar("Item", Finding, Unchecked, Uncited)
_UNSETTLED = {
    "passing": "The sentence names it, but may only be speaking of it.",
    "partial": "It does not back the whole claim, which may rest on the citation that cannot be checked.",
}
_LEADS = 3


def audit(
    source: Path | str,
    folder: Folder,
    chat: "Chat | None" = None,
    search: Search | None = None,
    fix: bool = False,
    uncited: bool = False,
) -> Audit:
    """Check a file (a Path) or a text (a str): a report, or an answer saved as JSON.

    Without `chat`, no claim is better than `rules_only`. `search` finds passages that a claim does not cite.
    `fix` first corrects the file's line numbers where that is certain. `uncited` searches for the
    sentences that cite nothing.
    """
    file = source.resolve() if isinstance(source, Path) else None
    report, sources = load(source), sources_for(folder, file, search)
    reading = _read(report, source, folder, sources)
    fixed = []
    if fix and isinstance(source, Path) and report.original and reading.edits:
        fixed = reading.fixes
        report = report._replace(text=rewrite(source, *report.original, reading.edits))
        reading = _read(report, source, folder, sources)
    result = Audit(
        claims=reading.claims,
        unchecked=reading.unchecked,
        uncited=reading.uncited,
        text="" if report.is_json else report.text,
        extracted=not report.original,
        gap=report.gap,
        fixed=fixed,
        fixable=len(reading.fixes) if report.original else 0,
    )
    result = _with_model(result, chat, sources, uncited) if chat else _by_rules(result, sources, uncited)
    guesses = {str(source): report.guess} if file else {}
    for path in sorted({each.path for claim in result.claims for each in claim.citations}):
        with contextlib.suppress(Unreadable):
            guesses[path] = folder.document(path).guessed_encoding
    return result.but(
        claims=_numbered(result.claims, report),
        unchecked=_numbered(result.unchecked, report),
        uncited=_numbered(result.uncited, report),
        notice=guess_notice(guesses),
    )


def _read(report: Report, source: Path | str, folder: Folder, sources: Sources) -> Reading:
    file = source.resolve() if isinstance(source, Path) else None
    if not report.is_json:
        return read_written(report.text, folder, file, sources, report.is_own)
    try:
        return read_saved(report.text, folder, file and file.parent)
    except InputError as error:
        raise InputError(f"Cannot check {source if file else 'the text'}: {error}.") from None


def _numbered(items: list[Item], report: Report) -> list[Item]:
    """By the lines and pages of the file that the text was extracted from."""
    places = [report.places[item.line - 1] if report.places else (item.line, None) for item in items]
    return [item.but(line=line, page=page) for item, (line, page) in zip(items, places, strict=True)]


def _by_rules(result: Audit, sources: Sources, uncited: bool) -> Audit:
    def closest(sentence: Uncited) -> Uncited:
        found = bearing(sources.search(sentence.query, 1), sentence.text, sources)
        return sentence.but(verdict="closest" if found else "not_found", citations=found)

    result = _sorted_out(result.but(claims=[relocated(claim, sources) for claim in result.claims]))
    return result.but(uncited=list(map(closest, result.uncited))) if uncited else result


def _with_model(result: Audit, chat: "Chat", sources: Sources, uncited: bool) -> Audit:
    from .judging import Judge
    from .settling import searched, settled

    result, judge = _judged(result, chat, sources), Judge(chat)
    judge.failure = result.failure
    result = _sorted_out(result.but(claims=settled(result.claims, judge, sources)))
    if uncited:
        result = result.but(uncited=searched(result.uncited, judge, sources))
    return result.but(usage=result.usage.plus(judge.usage), failure=judge.failure)


def _sorted_out(result: Audit) -> Audit:
    """A sentence that turned out not to draw on the citation beside it has not been checked."""
    unchecked, uncited = list(result.unchecked), list(result.uncited)
    for claim in (one for one in result.claims if not one.is_claim):
        if claim.scope in _UNSETTLED:
            unchecked.append(
                Unchecked(
                    line=claim.line,
                    text=claim.cites,
                    reason=_UNSETTLED[claim.scope],
                    claim=claim.text,
                    span=claim.span,
                )
            )
        elif claim.states:
            uncited.append(Uncited(line=claim.line, text=claim.text, span=claim.span, about=claim.about))
    listed = {one.span for one in unchecked}
    return result.but(
        claims=[claim for claim in result.claims if claim.is_claim],
        unchecked=sorted({(one.span, one.text): one for one in unchecked}.values(), key=lambda one: one.span),
        uncited=sorted((one for one in uncited if one.span not in listed), key=lambda one: one.span),
    )


def _judged(result: Audit, chat: "Chat", sources: Sources) -> Audit:
    """The claims that cite lines get the same review as those of an answer."""
    from ..review.verdicts import Case, review_all

    def case(number: int, claim: Finding) -> Case:
        evidence = claim.evidence
        hits = sources.search(claim.text, _LEADS) if claim.support in ("inferred", "not_found") else []
        basis = [
            Case(str(n), other.text, other.support, [])
            for n, other in enumerate(result.claims)
            if other.id in claim.rests_on
        ]
        leads: list[Evidence] = [hit for hit in hits if hit not in evidence]
        place = " / ".join(filter(None, [claim.row, claim.column]))
        return Case(str(number), claim.text, claim.support, evidence, leads, place, basis, marked=not basis)

    cases = [
        case(n, claim)
        for n, claim in enumerate(result.claims)
        if claim.judgeable and not (claim.issues or claim.cited)
    ]
    reviewed = review_all(chat, cases)
    claims = [
        claim.but(review="passed").failing(reviewed.issues[str(n)]) if str(n) in reviewed.issues else claim
        for n, claim in enumerate(result.claims)
    ]
    return result.but(claims=claims, usage=reviewed.usage, failure=reviewed.failure)
