"""The rules on a claim that cites lines, where the paths and line numbers may be anything."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import regex

from ..errors import Unreadable
from ..review.content_words import content_words
from ..review.figures import figures
from ..review.quotes import Quotation, quotations
from ..review.rules import check_terms, missing_quotes, shown, without
from ..state import Issue, Passage, ToolResult
from ..text.language import detect
from ..text.lines import pointer
from .citations import Citation
from .findings import Edit, Finding, Place, Pointer
from .locating import finding_of, look_up, pointers
from .places import Places
from .sources import Sources
from .statements import Statement

_INFERENCE = regex.compile(r"\b(?:infer(?:red|ence)?|presumably|déduit\w*|déduction)\b|推断|推测", regex.I)
_ASKERS = regex.compile(r"\b(?:your|votre|vos)\b|[你您]的", regex.I)
_COMPARISON = regex.compile(
    r"\b(?:so|than|within|under|over|above|below|exceeds?|only|donc|dépasse\w*|seuls?)\b|[超低高只]|所以",
    regex.I,
)
_RANGE = regex.compile(r"\d+(?:C\d+)?(?<joiner>\D+)\d+")


def renumbered(text: str, citation: Citation, first: int, last: int) -> Iterator[Edit]:
    """The edits that point a citation at other lines, in the style that it was written in."""
    for start, end in citation.numbers:
        written = _RANGE.fullmatch(text, start, end)
        joiner = written["joiner"] if written else "-L" if text[start - 1] == "L" else "-"
        yield Edit(start, end, f"{first}{joiner}{last}" if last > first else f"{first}")


def wrong_if_shared(statement: Statement, known: str, places: Places, sources: Sources) -> list[Finding]:
    """A sentence with no citation is reported only for a figure that nothing in the answer accounts for."""
    looked_up = [look_up(citation, places, sources) for citation in statement.citations]
    evidence = [passage for found in looked_up if isinstance(found, list) for passage in found]
    if not evidence or statement.cites_tool or statement.support != "stated":
        return []
    rest = ToolResult(tool="", args={}, quote=f"{known}\n{statement.row}\n{statement.column}")
    if not any(issue.kind == "number" for issue in check_terms(statement.text, [*evidence, rest], known)):
        return []
    issues = [issue for issue in check_terms(statement.text, evidence, known) if issue.kind == "number"]
    finding = finding_of(statement).but(citations=list(map(Pointer.of, evidence)))
    return [finding.failing(issues)] if issues else []


def check_lines(
    statement: Statement, question: str | None, places: Places, sources: Sources
) -> tuple[Finding, dict[Citation, tuple[int, int]]]:
    statement = replace(statement, context=f"{statement.context}\n{question or ''}")
    looked_up = {each: look_up(each, places, sources) for each in statement.citations}
    issues = [found for found in looked_up.values() if isinstance(found, Issue)]
    evidence = [passage for found in looked_up.values() if isinstance(found, list) for passage in found]
    # A word such as "presumably" marks the claim as inferred, unless the cited text has such a word too.
    owns_up = _INFERENCE.search(statement.text) and not any(
        _INFERENCE.search(each.quote) for each in evidence
    )
    if owns_up and statement.support is None:
        statement = replace(statement, support="inferred")
    # We show only the start of a tool's result, and a claim that failed may cite nothing.
    has_evidence = bool(statement.citations) and not (statement.own and statement.cites_tool)
    may_quote = has_evidence and statement.support != "not_found"
    missing = missing_quotes(statement.text, evidence, statement.context) if may_quote else []
    homes = {quote: _home(quote, statement.citations, sources) for quote in missing}
    wrong_lines = [_misquoted(quote, found) for quote, found in homes.items() if found or not issues]
    if has_evidence and not (issues or wrong_lines) and statement.support in (None, "stated", "conflicting"):
        issues = _against_text(statement, evidence, sources)
        if statement.own and question is None:
            issues = without_askers_figures(statement.text, issues)
    if statement.failed:
        issues.append(Issue(kind="failed_before", reason="The file marks it as having failed review."))
    cited = [each for citation, found in looked_up.items() for each in pointers(citation, found)]
    finding = finding_of(statement).but(citations=cited)
    return finding.failing(issues + wrong_lines), _moves(statement, looked_up, homes)


def without_askers_figures(text: str, issues: list[Issue]) -> list[Issue]:
    """An answer may repeat a figure or a name from the question, which a pipe does not keep."""
    issues = [one for one in issues if one.kind != "identifier" or "; it has " in one.reason]
    others = [issue for issue in issues if issue.kind != "number"]
    compares = _COMPARISON.search(text) and len(list(figures(text))) > len(issues) - len(others)
    return others if compares or _ASKERS.search(text) else issues


def _home(quote: Quotation, citations: list[Citation], sources: Sources) -> list[Place]:
    """Where a quote really is: in the cited files if it is there, or else in any other."""
    found = []
    for path in dict.fromkeys(path for citation in citations for path in citation.paths):
        with suppress(Unreadable):
            found += sources.quote_in(path, quote.text)
    return found or sources.quote_anywhere(quote.text)


def _misquoted(quote: Quotation, places: list[Place]) -> Issue:
    if not places:
        return Issue(kind="quote", reason=f"The quote {shown(quote.text)} is nowhere in the documents.")
    where = " and ".join(pointer(*place) for place in places[:3]) + (" and more" if len(places) > 3 else "")
    return Issue(
        kind="wrong_lines", reason=f"The quote {shown(quote.text)} is at {where}, not in the cited lines."
    )


def _moves(
    statement: Statement,
    looked_up: dict[Citation, list[Passage] | Issue],
    homes: dict[Quotation, list[Place]],
) -> dict[Citation, tuple[int, int]]:
    """The citations whose quotes are each in exactly one other place of the same file."""
    if not homes or any(len(found) != 1 for found in homes.values()):
        return {}
    held = [each for each in quotations(statement.text) if each.literal and each not in homes]
    moves = {}
    for path in {found[0][0] for found in homes.values()}:
        lines = [found[0][1:] for found in homes.values() if found[0][0] == path]
        free = [
            citation
            for citation, found in looked_up.items()
            if citation.paths == (path,)
            and not (isinstance(found, list) and any(_holds(found, each) for each in held))
        ]
        first, last = min(lines)[0], max(end for _, end in lines)
        if len(free) == 1 and (len(lines) == 1 or last - first <= free[0].last - free[0].first):
            moves[free[0]] = (first, last)
    return moves


def _holds(passages: list[Passage], quote: Quotation) -> bool:
    return not missing_quotes(f"“{quote.text}”", passages)


def _against_text(statement: Statement, evidence: list[Passage], sources: Sources) -> list[Issue]:
    if not any(re.search(r"\w", each.quote) for each in evidence):
        cited = ", ".join(map(str, statement.citations))
        issues = [Issue(kind="wrong_lines", reason=f"{cited} has no text.")]
    else:
        issues = check_terms(statement.text, evidence, f"{statement.row}\n{statement.context}")
    said = content_words(without(statement.text, quotations(statement.text)))
    cited = "\n".join(f"{each.quote}\n{each.header}" for each in evidence)
    shared = said & content_words(cited + "\n".join(each.heading.rpartition(" > ")[2] for each in evidence))
    if not issues and (len(said) < 4 or len(shared) * 4 >= len(said) or quotations(statement.text)):
        return []
    better = _better_place(statement.text, said, shared, evidence, sources)
    if better and shared and statement.own and better.start <= evidence[0].start <= better.end:
        better = None  # We cite a line or two, and a sound claim may take its other words from around them.
    hint = f" Did you mean {pointer(better.path, better.start, better.end)}?" if better else ""
    if issues:
        return [*issues[:-1], issues[-1].but(reason=issues[-1].reason + hint)]
    if better or (not shared and _should_share_words(statement.text, said, cited)):
        kind = "wrong_lines" if better else "unrelated"
        reason = f"The cited text has {'few' if shared else 'none'} of the claim's words.{hint}"
        return [Issue(kind=kind, reason=reason)]
    return []


def _better_place(
    text: str, said: set[str], shared: set[str], evidence: list[Passage], sources: Sources
) -> Passage | None:
    """Another passage of the cited file that has most of the claim's words, and that the rules accept."""
    best = sources.best_passage(evidence[0].path, said) if len(evidence) == 1 else None
    if not best or len(best[1]) < max(0.7 * len(said), len(shared) + 2):
        return None
    return None if check_terms(text, [best[0]]) else best[0]


def _should_share_words(claim: str, said: set[str], cited: str) -> bool:
    """Whether even a paraphrase would share a word: the claim is long, in that language, and has no digit."""
    language = detect(claim)
    enough = {"en": 5, "fr": 6, "zh": 12}.get(language or "")
    return bool(enough and len(said) >= enough and language == detect(cited) and not re.search(r"\d", claim))
