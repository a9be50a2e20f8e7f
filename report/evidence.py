"""What the evidence pane says about a claim, whether it is an answer's, a cell's or a checked report's."""

import base64
from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from ..answer.result import CitedClaim
from ..state import Passage
from . import wording
from .citing import place
from .excerpt import Excerpt, Excerpts, Line, stored
from .labels import Labels
from .reading import as_text

PICTURE_BYTES = 10_000_000  # of one file, as they stand in it
PictureUrl = Callable[[Passage], str]


class Verdict(NamedTuple):
    kind: str
    name: str
    meaning: str = ""
    reasons: str = ""  # A small screen leaves out the meaning, but never these.


class Source(NamedTuple):
    place: str
    passage: Passage
    lines: list[Line]
    text: Markup | None  # the same lines, to be read
    picture: str  # its address
    warnings: list[str]
    verified: bool


def verdicts(claim: CitedClaim, words: Labels, meaning: str = "") -> list[Verdict]:
    """A claim that failed is not also called stated. `meaning` replaces that of its support."""
    failed, found = claim.review == "failed", []
    if claim.support and not failed:
        name = f"{wording.SUPPORT_MARKS[claim.support]} {words.support[claim.support]}"
        found.append(Verdict(claim.support, name, meaning or words.support_meaning[claim.support]))
    name = f"{wording.FAILED_MARK} " * failed + words.review[claim.review]
    reasons = " ".join(wording.reasons(claim, words))
    return [*found, Verdict(claim.review, name, words.review_meaning[claim.review], reasons)]


class Sources:
    """The citations of one page. Without `context` they are shown as stored, and no text file is opened."""

    def __init__(
        self, docs: str | None, words: Labels, picture_url: PictureUrl | None = None, context: bool = True
    ) -> None:
        self._excerpts, self._words = Excerpts(docs), words
        self._picture_url, self._context = picture_url, context
        self._room = PICTURE_BYTES
        self._drawn: dict[Passage, bytes | None] = {}

    def of(self, passage: Passage) -> Source:
        words, excerpt = self._words, self._excerpts.of(passage) if self._context else stored(passage)
        warnings, picture = [words.ocr] * passage.ocr, ""
        if self._context and not excerpt.verified:
            warnings.append(words.stored_quote if passage.quote else words.no_lines)
        elif passage.page and not (picture := self._picture(passage)):
            too_many = words.no_room.format(megabytes=PICTURE_BYTES // 10**6)
            warnings.append(too_many if self._room < 0 else words.no_picture)
        cited = Excerpt([line for line in excerpt.lines if line.cited is not None], excerpt.verified)
        text = as_text(passage, cited if picture else excerpt)  # A picture has its own context.
        name = place(passage, words, passage.path)
        return Source(name, passage, excerpt.lines, text, picture, warnings, excerpt.verified)

    def _picture(self, passage: Passage) -> str:
        if self._picture_url:
            return self._picture_url(passage)
        folder = self._excerpts.folder
        # With no index, OCR would have to read all of a table's scans again to find the words.
        if self._room < 0 or folder is None or (passage.ocr and not (self._context or folder.extracts)):
            return ""
        from .pictures import PICTURE_TYPE, page_picture  # Its libraries are slow to import.

        if passage not in self._drawn:
            self._drawn[passage] = page_picture(folder, passage)
        data = self._drawn[passage]
        address = f"data:{PICTURE_TYPE};base64,{base64.b64encode(data).decode()}" if data else ""
        self._room -= len(address)
        return address if self._room >= 0 else ""
