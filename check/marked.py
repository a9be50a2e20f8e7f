"""Audits as one HTML file that needs no network: each report itself, marked, beside the evidence."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import regex
from markdown_it import MarkdownIt
from markupsafe import Markup

from ..corpus.own_output import MARKDOWN_SIGNATURE, QUESTION_NOTE
from ..report.evidence import Sources
from ..report.labels import ENGLISH
from ..report.viewer import viewer
from ..text.safe import plain
from .blocks import Block, blocks
from .findings import Audit, Pointer
from .outcome import said_of, summary

STATES = {  # a class, and what it means
    "refused": "✗ Failed",
    "passed": "✓ Judged supported by the model",
    "unjudged": "Checked by rules only",
    "doubted": "Not found",
    "unchecked": "Could not be checked",
    "uncited": "Cites nothing",
}
_REVIEWS = {"failed": "refused", "passed": "passed", "rules_only": "unjudged"}
_VERDICTS = {"contradicted": "refused", "backed": "passed", "not_found": "doubted"}
_UNJUDGED = "The place exists, and no rule found a fault. No model has judged whether it supports the claim."
_INLINE = MarkdownIt("commonmark", {"html": False}).enable("strikethrough").disable("image")
# A link keeps its words only, as a report from elsewhere must not lead a reader anywhere.
_INLINE.add_render_rule("link_open", lambda *_: "<u>")
_INLINE.add_render_rule("link_close", lambda *_: "</u>")
_MARKER = regex.compile(r"[\s>#]*(?:(?<number>\d{1,9}[.)])|[-*+•])?")


@dataclass
class Mark:
    """All that was found about one stretch of a report."""

    number: int
    place: str
    text: str
    span: tuple[int, int]
    state: str
    reasons: list[str] = field(default_factory=list)
    cites: str = ""
    citations: list[Pointer] = field(default_factory=list)
    found_at: list[Pointer] = field(default_factory=list)


class Page:
    """One report, with its marks in order. `first` is the number of the first."""

    def __init__(self, name: str, audit: Audit, first: int) -> None:
        self.name, self.audit = name, audit
        self.marks = sorted(self._marks(), key=lambda mark: mark.span)
        for number, mark in enumerate(self.marks, first):
            mark.number = number
        self._text = QUESTION_NOTE.sub(lambda note: " " * len(note[0]), audit.text).replace(
            MARKDOWN_SIGNATURE, ""
        )
        self._blanked, self.blocks = blocks(self._text)
        self._linked: set[int] = set()

    def _marks(self) -> Iterator[Mark]:
        by_span: dict[tuple[int, int], Mark] = {}

        def place(line: int, page: int | None) -> str:
            return f"Page {page}" if page else f"Line {line}"

        for claim in self.audit.claims:
            reasons = [issue.reason for issue in claim.issues] + [_UNJUDGED] * (claim.review == "rules_only")
            mark = Mark(0, place(claim.line, claim.page), claim.text, claim.span, _REVIEWS[claim.review])
            mark.reasons, mark.cites = reasons + claim.notes, claim.cites
            mark.citations, mark.found_at = claim.citations, claim.found_at
            by_span[claim.span] = mark
            yield mark
        for one in self.audit.unchecked:
            if one.span not in by_span:
                by_span[one.span] = Mark(
                    0, place(one.line, one.page), one.claim or one.text, one.span, "unchecked"
                )
                yield by_span[one.span]
            by_span[one.span].reasons.append(f"Not checked: {one.text}. {one.reason}")
        for each in self.audit.uncited:
            state = _VERDICTS.get(each.verdict, "uncited")
            yield Mark(
                0,
                place(each.line, each.page),
                each.text,
                each.span,
                state,
                [said_of(each)],
                "",
                each.citations,
            )

    def pieces(self, start: int, end: int) -> Iterator[tuple[Markup, Mark | None, bool]]:
        """That part of the text in pieces, each with its mark, and whether it is that mark's first."""
        first = max(bisect_right(self.marks, start, key=lambda mark: mark.span[0]) - 1, 0)
        for mark in self.marks[first : bisect_left(self.marks, end, key=lambda mark: mark.span[0])]:
            top, bottom = max(mark.span[0], start), min(mark.span[1], end)
            if top < bottom:
                yield self._styled(start, top), None, False
                yield self._styled(top, bottom), mark, mark.number not in self._linked
                self._linked.add(mark.number)
                start = bottom
        yield self._styled(start, end), None, False

    def left(self) -> list[Mark]:
        """The marks that the text has no place for. An answer saved as JSON has only these."""
        return [mark for mark in self.marks if mark.number not in self._linked]

    def marker(self, block: Block) -> str:
        found = _MARKER.match(self._text, block.start, block.end)
        return (found and found["number"]) or "•"

    def verbatim(self, block: Block) -> str:
        return self._text[block.start : block.end].strip("\n")

    def _styled(self, start: int, end: int) -> Markup:
        text = regex.sub(r"[\ue003-\ue005]", "·", plain(self._blanked[start:end]))
        text = regex.sub(r"(?m)^[ \t]*(?:=+|-{2,})[ \t]*$|[\ue200-\ue202]", "", text).replace("\\|", "|")
        text = text.replace("**", "") if text.count("**") % 2 else text  # The other half is in another piece.
        return Markup(regex.sub(r"\n(?=\s*\[)", "<br>", _INLINE.renderInline(text)))


def render_marked(audits: dict[str, Audit], docs: Path, model: str | None) -> str:
    pages: list[Page] = []
    for name, audit in audits.items():
        pages.append(Page(name, audit, 1 + sum(len(page.marks) for page in pages)))
    assets = ["report/report.css", "check/marked.css", "report/report.js"]
    environment = viewer("chapterverse.check", ENGLISH, Sources(str(docs), ENGLISH), assets)
    return environment.get_template("marked.html.jinja").render(
        pages=pages,
        marks=[mark for page in pages for mark in page.marks],
        summary=list(summary(list(audits.values()))),
        states=STATES,
        language=ENGLISH.code,
        facts=[f"{', '.join(audits)} against {docs.name}/", str(date.today()), model or "no model"],
    )
