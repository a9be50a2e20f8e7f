"""A claim as it is read: its words in their styles, with its citations and any doubt beside them."""

from dataclasses import dataclass, replace
from typing import Literal

import regex

from ..answer.claims import is_advice, is_title
from ..answer.result import CitedClaim
from ..corpus.pieces import leads_in
from ..state import Passage, Run
from ..text.safe import one_line, plain
from . import wording
from .citing import merged, places
from .labels import Labels

_WEB_ADDRESS = regex.compile(r"(?:https?://|mailto:)[^\s\p{C}]+", regex.IGNORECASE)
_STOP = regex.compile(r"(?r)\s*(?:(?<!\.)\.|[:;,!?。：；，！？])$")
_ABBREVIATED = regex.compile(r"(?r)\b(?:\p{L}\.\p{L}|etc)\.$")
_CJK = r"[\p{Han}\p{Hiragana}\p{Katakana}（“]"
_NO_SPACE = regex.compile(rf"[。，、；：！？）].|{_CJK}{_CJK}|”\p{{Han}}|.[,;:)。，、；：）]")


@dataclass(frozen=True)
class Span:
    """Text that every format shows as it is. Each has its own look for a role."""

    text: str
    role: Literal["text", "aside", "source", "doubt", "failure", "person"] = "text"
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""
    passage: Passage | None = None  # what a source points at


@dataclass(frozen=True)
class Sentence:
    claim: CitedClaim | None  # None for a title, which has no evidence to show
    spans: list[Span]
    space: str = ""  # what parts it from the sentence before


def spans_of(sentences: list[Sentence]) -> list[Span]:
    return [span for each in sentences for span in [Span(each.space), *each.spans] if span.text]


def cites(claim: CitedClaim) -> bool:
    """Whether the text names its evidence. One that rests on others leaves that to them."""
    return bool(claim.citations or claim.calls) and not claim.rests_on and not is_title(claim)


def is_cited_by_row(claim: CitedClaim) -> bool:
    """A doubt or a failure stays in its own cell, with its citation."""
    is_plain = claim.support == "stated" and claim.review != "failed" and cites(claim) and not claim.calls
    return bool(is_plain and claim.spot and claim.spot.by_row)


def needs_no_citation(claims: list[CitedClaim], lead_in: CitedClaim | None) -> bool:
    """All or none: a sentence left bare would seem to share the next one's citation."""
    return all(_covers(lead_in, claim) for claim in claims if cites(claim))


@dataclass(frozen=True)
class Phrasing:
    words: Labels
    partly_reviewed: bool
    searched: dict[str, list[str]]  # by the id of the claim that it is said beside

    def sentences(self, claims: list[CitedClaim], lead_in: CitedClaim | None = None) -> list[Sentence]:
        """One paragraph, list item or cell. No citation is repeated where the reader has it in sight."""
        covered = needs_no_citation(claims, lead_in)
        found: list[Sentence] = []
        for claim, following in zip(claims, [*claims[1:], None], strict=False):
            said = _covers(lead_in, claim) if is_advice(claim) else covered and cites(claim)
            said = said or bool(following and _covers(following, claim) and _covers(claim, following))
            spans = _before_stop(_styled(claim), [] if said else self.backing(claim), self.words)
            spans += [Span(" "), *faults] if (faults := self.faults(claim)) else []
            shown = None if is_title(claim) and claim.review != "failed" else claim
            if spans:
                found.append(Sentence(shown, spans, _space(found[-1].spans[-1], spans[0]) if found else ""))
        return found

    def row_sources(self, claims: list[CitedClaim]) -> list[Sentence]:
        """The last cell of a row."""
        shared = list(filter(is_cited_by_row, claims))
        citations = [cited for claim in shared for cited in claim.citations]
        return [Sentence(None, self.sources(shared[0].but(citations=citations)))] if shared else []

    def caption(self, claim: CitedClaim, lead_in: CitedClaim | None = None) -> list[Sentence]:
        """The line that goes with a snippet or a verbatim passage. It may have no spans."""
        if claim.support == "quoted":
            backing = self.sources(claim)
        else:
            # A lead-in that is only inferred still names the lines, and its doubt errs on the safe side.
            is_surer = lead_in and (lead_in.support, claim.support) == ("inferred", "stated")
            as_doubtful = claim.but(support="inferred") if is_surer else claim
            backing = [] if _covers(lead_in, as_doubtful) else self.backing(claim)
        faults = self.faults(claim)
        return [Sentence(claim, [*backing, *([Span(" ")] if backing and faults else []), *faults])]

    def backing(self, claim: CitedClaim) -> list[Span]:
        words = self.words
        # A written summary puts its doubt into words. A headline without a spot has only its label for that.
        if (claim.rests_on and claim.spot and not is_advice(claim)) or is_title(claim):
            return []
        inside = self.sources(claim) if cites(claim) and not is_cited_by_row(claim) else []
        if inside and claim.support in words.before_sources:
            role = "aside" if claim.support == "not_found" else "doubt"
            inside.insert(0, Span(words.before_sources[claim.support], role))
        elif claim.support in ("inferred", "conflicting"):
            inside = [Span(words.support[claim.support], "doubt")]
        if claim.support == "not_found":
            inside = self._joined(
                [inside, *([Span(text, "aside")] for text in self.searched.get(claim.id, []))]
            )
        if self.partly_reviewed and claim.review == "rules_only":
            inside = self._joined([inside, [Span(words.review["rules_only"], "doubt")]])
        opening, closing = words.brackets
        return [Span(opening, "aside"), *inside, Span(closing, "aside")] if inside else []

    def sources(self, claim: CitedClaim) -> list[Span]:
        groups = []
        for in_file in places(claim.citations, self.words):
            spans = [Span(text, "source", passage=passage) for text, passage in in_file]
            groups.append([each for span in spans for each in (Span(", ", "aside"), span)][1:])
        calls = wording.tool_calls(claim, self.words)
        return self._joined([*groups, *([Span(call, "aside", code=True)] for call in calls)])

    def faults(self, claim: CitedClaim) -> list[Span]:
        words, reasons = self.words, " ".join(wording.reasons(claim, self.words))
        if claim.review == "failed":
            title = f"{wording.FAILED_MARK} {words.review['failed']}"
            return [Span(f"[{title}{reasons and words.colon}{reasons}]", "failure", bold=True)]
        return [Span(f"[{words.event['notice']}{words.colon}{reasons}]", "doubt")] if reasons else []

    def _joined(self, groups: list[list[Span]]) -> list[Span]:
        return [span for each in groups if each for span in (Span(self.words.semicolon, "aside"), *each)][1:]


def _covers(other: CitedClaim | None, claim: CitedClaim) -> bool:
    """Whether what is said beside `other` is all that there is to say beside `claim`."""
    if other and is_advice(other) and is_advice(claim):
        return other.review == claim.review != "failed"
    if other is None or not cites(other) or not cites(claim) or claim.review == "failed":
        return False
    if claim.support == "not_found":  # it may have to say what was searched
        return False
    if (other.support, other.review) != (claim.support, claim.review):
        return False
    # A sentence that leads into nothing speaks only for the very same lines.
    if not leads_in(other.text) and _lines(other) != _lines(claim):
        return False
    return all(call in other.calls for call in claim.calls) and all(
        any(
            wide.start <= cited.start and cited.end <= wide.end and wide.columns in (None, cited.columns)
            for wide in merged([each for each in other.citations if each.path == cited.path])
        )
        for cited in claim.citations
    )


def _lines(claim: CitedClaim) -> set[tuple[str, int, int]]:
    return {(one.path, one.start, one.end) for one in claim.citations}


def _styled(claim: CitedClaim) -> list[Span]:
    spans = []
    for run in claim.runs or [Run(text=claim.text)]:
        link = run.link if claim.review != "failed" and _WEB_ADDRESS.fullmatch(run.link) else ""
        text = plain(run.text).replace("\n", " ") if run.code else one_line(f"|{plain(run.text)}|")[1:-1]
        spans.append(Span(text, bold=run.bold, italic=run.italic, code=run.code, link=link))
    for edge, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while spans and not strip(spans[edge].text):
            del spans[edge]
        if spans and (text := strip(spans[edge].text)) != spans[edge].text:
            spans[edge] = replace(spans[edge], text=text)
    return [span for span in spans if span.text]


def _before_stop(spans: list[Span], backing: list[Span], words: Labels) -> list[Span]:
    if not spans or not backing:
        return spans or backing
    *rest, last = spans
    stop = None if last.code or last.link else _STOP.search(last.text)
    if stop and not _ABBREVIATED.search(last.text):
        last = replace(last, text=last.text[: stop.start()])
    space = " " if words.brackets.isascii() else ""
    return [span for span in [*rest, last, Span(space), *backing, Span(stop[0] if stop else "")] if span.text]


def _space(before: Span, after: Span) -> str:
    apart = before.role == "failure" or (after.code and before.text.isascii())
    return " " if apart or not _NO_SPACE.fullmatch(before.text[-1] + after.text[0]) else ""
