"""Sentences and tables that go on in the next column, or on the next page."""

import re
from itertools import pairwise

from ....text.sentences import split_sentences
from .hyphens import Hyphens
from .parts import Grid, Line, Page, Paragraph, around, is_figure
from .tables import row_text

_ENDED = re.compile(r"[.!?:;。！？][)\]\"'”’»）」¹²³⁰-⁹]*$")
_ITEM = re.compile(r"[•●▪■◦*–-]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)] |\d+(?:\.\d+)+ [A-Z]")
_MAX_LINES = 10  # of a sentence, on either side of the break


def join_columns(page: Page) -> None:
    """Make one paragraph of two where a sentence runs from the first into the second."""
    parts = page.body[:1]
    for part in page.body[1:]:
        # Footnotes may end the column before.
        last = next((each for each in parts[:-5:-1] if each.lines[-1].size > 0.92 * part.lines[0].size), None)
        both = isinstance(last, Paragraph) and isinstance(part, Paragraph)
        if last and both and part.lines[0].text[0].islower() and _runs_on(last.lines, part.lines):
            last.lines += part.lines
        else:
            parts.append(part)
    page.body = parts


def join_pages(pages: list[Page], hyphens: Hyphens) -> None:
    for page, following in pairwise(pages):
        if page.body and following.body and not _continue_table(page, following):
            _finish_sentence(page, following, hyphens)


def _finish_sentence(page: Page, following: Page, hyphens: Hyphens) -> None:
    """No passage crosses a page, so a broken sentence becomes one line of the page on which it starts."""
    # A header that was not known as one may come first. Footnotes and captions may come last.
    for opening in following.body[: 1 + bool(following.top)]:
        size = opening.lines[0].size
        nearest = min(abs(part.lines[-1].size - size) for part in page.body) + 0.03 * size
        ocr = opening.lines[0].ocr
        alike = (
            p for p in page.body[::-1] if abs(p.lines[-1].size - size) <= (0.3 * size if ocr else nearest)
        )
        closing = next(
            (part for part in alike if part.lines != page.bottom or _is_prose(part.lines[-1])), None
        )
        both = isinstance(closing, Paragraph) and isinstance(opening, Paragraph)
        if closing and both and _runs_on(closing.lines, opening.lines):
            break
    else:
        return
    first = len(closing.lines) - 1
    while first > max(len(closing.lines) - _MAX_LINES, 0) and _is_mid_sentence(
        *closing.lines[first - 1 : first + 1]
    ):
        first -= 1
    start = closing.lines[first:]
    text = start[0].text
    for line in start[1:]:
        text = hyphens.joined(text, line.text)
    ocr = ocr or any(line.ocr for line in start)
    for _ in range(_MAX_LINES):
        line = opening.lines[0]
        end = split_sentences(line.text)[0]
        text, line.text = hyphens.joined(text, end), line.text[len(end) :].lstrip()
        if not line.text:
            opening.lines.pop(0)
        if line.text or not opening.lines or _ENDED.search(end) or _ITEM.match(opening.lines[0].text):
            break
    closing.lines[first:] = [Line(text, around(line.box for line in start), start[0].size, ocr)]
    following.body = [part for part in following.body if part.lines]


def _is_like(line: Line, size: float) -> bool:
    return abs(line.size - size) < (0.3 if line.ocr else 0.1) * size


def _is_prose(line: Line) -> bool:
    return " | " not in line.text and (line.text.count(" ") > 2 or len(line.text.encode()) > 36)


def _is_mid_sentence(above: Line, line: Line) -> bool:
    """Whether the sentence that the line ends with began above it."""
    goes_on = not _ENDED.search(above.text) and not _ITEM.match(line.text) and _is_prose(above)
    return goes_on and len(split_sentences(line.text)) == 1


def _runs_on(before: list[Line], after: list[Line]) -> bool:
    last, first = before[-1], after[0]
    if _ENDED.search(last.text) or _ITEM.match(first.text) or " | " in last.text + first.text:
        return False
    if not _is_like(last, first.size):
        return False
    if first.text[0].islower():
        return _is_prose(last) or len(before) > 1
    # A capital or a figure may open a new item or a title, so the line before it must be plainly unfinished.
    is_full = len(last.text.encode()) > max(45, 0.8 * max(len(line.text.encode()) for line in before))
    dangles = re.search(r"(?:,|\b(?:the|an?|of|to|in|by|for|with|and|or|than|at|on|from|is|are))$", last.text)
    ends = any(_ENDED.search(line.text) or split_sentences(line.text)[1:] for line in after[:_MAX_LINES])
    is_title = len(after) > 1 and len(first.text) < 0.6 * len(after[1].text) and not _ENDED.search(first.text)
    return ends and not is_title and bool(is_full or dangles)


def _continue_table(page: Page, following: Page) -> bool:
    """Let a table at the top of a page share the columns and the header of the one that ended the last."""
    ending = [part for part in page.body if part.lines != page.bottom]
    if ending and isinstance(ending[-1], Paragraph) and len(ending[-1].lines) == 1:
        ending.pop()  # a note such as "continued"
    opening = following.body[
        bool(following.top and following.body[1:] and isinstance(following.body[1], Grid))
    ]
    if not ending or not isinstance(above := ending[-1], Grid):
        return False
    if isinstance(opening, Paragraph):  # One row alone was not known for a table's.
        cells = opening.lines[0].text.split(" | ")
        if len(opening.lines) > 1 or len(cells) != len(above.columns):
            return False
        at = following.body.index(opening)
        opening = following.body[at] = Grid(opening.lines, [cells], above.columns, 0)
    places = _places(opening, above)
    if places is None or _has_own_header(opening, above):
        return False
    for line, cells in zip(opening.lines, opening.cells, strict=True):
        by_column = dict(zip(places, cells, strict=True))
        cells[:] = [by_column.get(column, "") for column in range(len(above.columns))]
        line.text = row_text(cells)
    opening.columns, opening.continued = above.columns, True
    return True


def _places(grid: Grid, above: Grid) -> list[int] | None:
    """Which column of the table above each column is, if they match. One may be empty on this page."""
    overlaps = [
        [n for n, (start, end) in enumerate(above.columns) if start < right and left < end]
        for left, right in grid.columns
    ]
    if len(grid.columns) == len(above.columns):  # Facing pages may have different margins.
        shifts = [a[0] - b[0] for a, b in zip(grid.columns, above.columns, strict=True)]
        if all(n in hit for n, hit in enumerate(overlaps)) or max(shifts) - min(shifts) < 20:
            return list(range(len(overlaps)))
    places = [hit[0] for hit in overlaps if len(hit) == 1]
    return places if len(set(places)) == len(overlaps) else None


def _has_own_header(grid: Grid, above: Grid) -> bool:
    if not grid.heads:
        return False
    if grid.cells[0] == above.cells[0]:
        return True
    # In a table of words alone, any first row looks like a header.
    return any(is_figure(cell) for row in grid.cells[grid.heads : grid.heads + 3] for cell in row[1:])
