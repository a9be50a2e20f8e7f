"""Pages that OCR reads: scans, and those whose fonts give gibberish."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pypdfium2 as pdfium

from .. import ocr
from .layout import lay_out
from .pages import PDFIUM
from .parts import GARBLED, UNCLEAR, Box, Page, Rules, Span, rows_of, turned_box

_POINTS_TO_PIXELS = 200 / 72


def read_scan(pdf: pdfium.PdfDocument, index: int) -> Page:
    with PDFIUM, closing(pdf[index]) as sheet:
        area, turn = sheet.get_bbox(), sheet.get_rotation() // 90
        scale = min(_POINTS_TO_PIXELS, ocr.LONGEST_SIDE / max(*sheet.get_size(), 1))
        with closing(sheet.render(scale=scale)) as bitmap:  # pyright: ignore[reportArgumentType]
            pixels = bitmap.to_numpy().copy()
    return page_of(pixels, area, turn, scale)


def page_of(pixels: np.ndarray, area: Box, turn: int, scale: float) -> Page:
    """Lay out the text in a picture of the area, in which a point is `scale` pixels."""
    reading = ocr.recognise(pixels)
    turn = (turn + reading.turn) % 4
    x, y, _, _ = turned_box(area, turn)
    spans = [
        Span(
            text,
            x + left / scale,
            x + right / scale,
            y + (middle + 0.25 * height) / scale,
            0.8 * height / scale,
            0,
            ocr=True,
        )
        for text, left, right, middle, height in reading.lines
    ]
    for order, span in enumerate(span for row in rows_of(spans) for span in row):
        span.order = order
    page = lay_out(spans, Rules([], []), area, turn)
    page.unread = UNCLEAR if reading.doubtful else ""
    return page


def better_of(layer: Page, scan: Page) -> Page:
    """The exact text of a page's own layer is kept where OCR adds little, as on a photograph with a title."""
    if layer.unread == GARBLED:
        return scan if _letters(scan) else replace(layer, unread=UNCLEAR)
    if _letters(scan) > 1.1 * _letters(layer) + 3 * bool(_letters(layer)):
        return scan
    return replace(layer, unread=scan.unread)


def _letters(page: Page) -> int:
    lines = [*page.top, *(line for part in page.body for line in part.lines), *page.bottom]
    return sum(letter.isalnum() for line in lines for letter in line.text)
