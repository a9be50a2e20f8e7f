"""How a citation is worded: by the lines, page, clause, cells or slide that a person can find."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..corpus.formats import reader_of
from ..corpus.formats.structure import ATTACHMENT
from ..state import Passage
from ..text.lines import pointer
from ..text.safe import one_line
from .labels import Labels

LONGEST_TITLE = 60
NEAR = 3  # lines
_ONE_CLAUSE = r"[^\W_]+(?:[.-][^\W_]+)*(?:\([^\W_]+\))*"
CLAUSE = (
    rf"{_ONE_CLAUSE}(?:–{_ONE_CLAUSE})?"  # such as 8.1(a) or 2.1–2.3; any other is quoted, to show its end
)


class Place(NamedTuple):
    text: str
    passage: Passage  # its lines are those of all the passages that were merged into it


def places(passages: Iterable[Passage], words: Labels) -> list[list[Place]]:
    """The places in each file. Only the first of a file names it."""
    by_file: dict[str, list[Passage]] = {}
    for passage in passages:
        by_file.setdefault(passage.path, []).append(passage)
    return [_in_one_file(merged(each), words) for each in by_file.values()]


def place(passage: Passage, words: Labels, name: str = "") -> str:
    name = one_line(name or passage.name or passage.path)
    return f"{name}{' ' if landmark(passage, words) else ':'}{_within(passage, words)}"


def landmark(passage: Passage, words: Labels) -> str:
    """Where to look in a file whose line numbers nobody can see. Empty for any other file."""
    within, attachment = _landmark(passage, words), _attachment(passage)
    return f"§ “{attachment}” {within}" if attachment else within


def _attachment(passage: Passage) -> str:
    """Its title, if the passage has a page or the like: each attachment of an e-mail counts its own."""
    if reader_of(passage.path).name != "mail" or not (
        passage.page or passage.slide or passage.sheet or re.fullmatch(CLAUSE, passage.clause or "")
    ):
        return ""
    titles = [title for title in passage.heading.split(" > ") if title.startswith(ATTACHMENT)]
    return short_title(titles[-1]) if titles else ""


def _landmark(passage: Passage, words: Labels) -> str:
    if passage.page:
        label = one_line(passage.page_label or "")
        if label in ("", str(passage.page)):
            return words.page.format(page=passage.page)
        return f"{words.page.format(page=label)} ({words.sheet_of_paper.format(page=passage.page)})"
    if passage.slide:
        return words.slide.format(slide=passage.slide)
    if passage.sheet:
        sheet = one_line(passage.sheet)
        sheet = sheet if re.fullmatch(r"\w+", sheet) else "'{}'".format(sheet.replace("'", "''"))
        return f"{sheet}!{one_line(passage.cells or '')}"
    if not reader_of(passage.path).extracts:
        return ""
    if re.fullmatch(CLAUSE, passage.clause or ""):
        return f"§{passage.clause}"
    title = short_title(passage.clause or passage.heading.rpartition(" > ")[2])
    return title and f"§ “{title}”"


def short_title(title: str) -> str:
    return one_line(re.sub("[“”]", '"', title), LONGEST_TITLE)


def merged(passages: list[Passage]) -> list[Passage]:
    """The passages of one file in order, with those whose lines overlap or nearly touch made one."""
    found: list[Passage] = []
    for passage in sorted(passages, key=lambda each: (each.start, each.end)):
        last = found[-1] if found else None
        if (
            last is None
            or passage.start > last.end + _reach(last, passage)
            or _surface(last) != _surface(passage)
        ):
            found.append(passage)
            continue
        lowest = max(last, passage, key=lambda each: each.end)
        corners = [(last.cells or "").partition(":")[0], (lowest.cells or "").rpartition(":")[2]]
        found[-1] = last.but(
            end=lowest.end,
            cells=":".join(dict.fromkeys(filter(None, corners))) or None,
            ocr=last.ocr or passage.ocr,
            columns=last.columns if last.columns == passage.columns else None,
        )
    return found


def _reach(above: Passage, below: Passage) -> int:
    """Several ranges are harder to look up than one that has a few lines too many."""
    return 1 + NEAR * bool(above.heading == below.heading != "" and not above.cells and not above.columns)


def _surface(passage: Passage) -> object:
    """What two passages must share to be named as one."""
    if passage.page or passage.sheet or passage.slide:
        return passage.page, passage.sheet, passage.slide, _attachment(passage)
    return reader_of(passage.path).extracts and (passage.clause or passage.heading, _attachment(passage))


def _within(passage: Passage, words: Labels) -> str:
    text = landmark(passage, words)
    if not text:
        text = pointer("", passage.start, passage.end).removeprefix(":")
        if passage.columns:
            text += f" ({words.columns.format(start=passage.columns[0], end=passage.columns[1])})"
    return f"{text} (OCR)" if passage.ocr else text


def _in_one_file(passages: list[Passage], words: Labels) -> list[Place]:
    found: dict[str, Place] = {}
    named = False
    for passage in passages:
        within, has_landmark = _within(passage, words), bool(landmark(passage, words))
        # In an extracted file, a bare number would read as a page or a clause.
        short = named and (has_landmark or not reader_of(passage.path).extracts)
        found.setdefault(within, Place(within if short else place(passage, words), passage))
        named = has_landmark or not reader_of(passage.path).extracts
    return list(found.values())
