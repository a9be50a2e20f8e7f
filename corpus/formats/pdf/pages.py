"""Reading single pages. Nothing here looks at another page, so they can be shared out among processes."""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from math import hypot

import pypdfium2 as pdfium

from ..pictures import is_large
from .drawing import Drawing, drawing_of
from .fields import annotations_of, placed
from .gibberish import garbled_fonts
from .glyphs import SLANTED, words_of
from .layout import lay_out, parts_of
from .parts import (
    DAMAGED,
    GARBLED,
    PICTURED,
    SCANNED,
    Box,
    Page,
    Paragraph,
    Span,
    line_of,
    rows_of,
    turned_box,
)
from .spans import spans_of

PDFIUM = threading.RLock()  # the library may be used by one thread at a time
_PICTURED = 0.4  # A page is a scan if pictures cover this much of it,
_STAMPED = 0.04  # and text less than this.
_OUTLINED = 300  # So many shapes on a page without text may be letters.

# It would warn of each form that has an XFA copy, though the fields are read all the same.
logging.getLogger("pypdfium2._helpers.document").setLevel(logging.ERROR)


@contextmanager
def opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with PDFIUM:
        pdf = pdfium.PdfDocument(data)
    try:
        with PDFIUM:
            if pdf.get_formtype():
                pdf.init_forms()
        yield pdf
    finally:
        with PDFIUM:
            pdf.close()


def read_page(pdf: pdfium.PdfDocument, index: int) -> Page:
    try:
        return _read(pdf, index)
    except (pdfium.PdfiumError, ArithmeticError, ValueError):  # The last two come of impossible coordinates.
        return Page(unread=DAMAGED)


def _read(pdf: pdfium.PdfDocument, index: int) -> Page:
    with PDFIUM, closing(pdf[index]) as sheet, closing(sheet.get_textpage()) as layer:
        drawing, area, shown_turn = drawing_of(sheet), sheet.get_bbox(), sheet.get_rotation() // 90
        typed, struck = annotations_of(sheet, pdf.formenv.raw if pdf.formenv else None)
        drawing.strokes += struck
        words = words_of(layer, drawing.strokes)
    slanted = words.pop(SLANTED, [])
    turns = sorted(words, key=lambda turn: -sum(len(word.text) for word in words[turn])) or [shown_turn]
    rules = {turn: drawing.rules(turn) for turn in turns}
    spans = {turn: spans_of(_within(words.get(turn, []), area, turn), rules[turn]) for turn in turns}
    every = [span for each in spans.values() for span in each]
    garbled = garbled_fonts(every)
    spans = {turn: [span for span in each if span.font not in garbled] for turn, each in spans.items()}
    main = turns[0]
    spans[main] += [placed(text, box, main, spans[main]) for text, box in typed]
    page = lay_out(spans[main], rules[main], area, main)
    for turn in turns[1:]:
        page.body += parts_of(rows_of(spans[turn]), rules[turn], turn)
    if slanted:  # a watermark, or the labels of a chart
        text = slanted[0].text + "".join(" " * _are_apart(a, b) + b.text for a, b in pairwise(slanted))
        page.body.append(Paragraph([line_of(text.strip(), slanted[:1], 0)]))
    page.unread = GARBLED if garbled else SCANNED if _is_scan(every + slanted, drawing, area) else ""
    if not page.unread and any(_stands_alone(box, spans[main], area, main) for box in drawing.pictures):
        page.unread = PICTURED
    return page


def _stands_alone(picture: Box, spans: list[Span], area: Box, turn: int) -> bool:
    """Whether it is large, and is no background to the page's own text."""
    shown = *map(max, picture[:2], area[:2]), *map(min, picture[2:], area[2:])
    left, top, right, bottom = turned_box(picture, turn)
    return is_large(shown[2] - shown[0], shown[3] - shown[1]) and not any(
        left < (span.left + span.right) / 2 < right and top < span.base < bottom for span in spans
    )


def _are_apart(a: Span, b: Span) -> bool:
    """Slanted text comes a letter at a time."""
    return b.spaced or hypot(b.left - a.right, b.base - a.base) > 1.5 * b.size


def _within(words: list[Span], area: Box, turn: int) -> list[Span]:
    """Without what lies off the page, such as a printer's notes or the other half of a spread."""
    left, top, right, bottom = turned_box(area, turn)
    return [w for w in words if left < w.right and w.left < right and top < w.base < bottom + w.size]


def _is_scan(spans: list[Span], drawing: Drawing, area: Box) -> bool:
    if not spans:
        return bool(drawing.pictures) or drawing.paths > _OUTLINED
    if any(span.ocr for span in spans):
        return False
    whole = _overlap(area, area)
    written = sum((span.right - span.left) * span.size for span in spans)
    return (
        written < _STAMPED * whole
        and sum(_overlap(box, area) for box in drawing.pictures) > _PICTURED * whole
    )


def _overlap(a: Box, b: Box) -> float:
    return max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)
