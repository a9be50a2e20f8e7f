"""The cited part of a PDF's page as a picture, with the words that back the claim highlighted on it."""

import io
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageDraw

from ..corpus.blocks import Block
from ..corpus.document import still_holds
from ..corpus.folder import Folder
from ..corpus.formats.pdf.pages import PDFIUM, opened
from ..corpus.formats.pdf.parts import Box, around
from ..errors import InputError
from ..state import Passage
from .excerpt import CONTEXT_LINES, Line, cited_lines, marks_in, with_extracts

PICTURE_TYPE = "image/webp"
SCALE = 2  # pixels for a point
LONGEST_SIDE = 3000  # pixels of a whole page
ABOVE_AND_BELOW, BESIDE, LEAST_WIDTH = 64, 10, 260  # points
HIGHLIGHTER = (255, 228, 110)
Letter = tuple[str, Box]


def page_picture(folder: Folder, citation: Passage) -> bytes | None:
    """None if the citation is to no page of a PDF, or if the file no longer holds its quote."""
    if not citation.page:
        return None
    try:
        document = with_extracts(folder).document(citation.path)
        nearby = document.positions(Block(citation.start - CONTEXT_LINES, citation.end + CONTEXT_LINES))
        boxes = {one.line + 1: one.box for one in nearby if one.box and one.page == citation.page}
        if not boxes or not still_holds(document.lines, citation):
            return None
        data = Path(folder.access.locate(document.path)[0]).read_bytes()
        with opened(data) as pdf, PDFIUM, closing(pdf[citation.page - 1]) as page:
            letters = _letters(page)
            marks = [
                mark
                for line in cited_lines(citation, document.lines)
                if line.number in boxes
                for mark in _marked(line, boxes[line.number], letters)
            ]
            picture = _drawn(page, marks, list(boxes.values())) if marks else None
    except (InputError, OSError, pdfium.PdfiumError):
        return None
    if picture is None:
        return None
    picture.save(stream := io.BytesIO(), "WEBP", quality=40, method=2)
    return stream.getvalue()


def _letters(page: pdfium.PdfPage) -> list[Letter]:
    with closing(page.get_textpage()) as layer:
        found = ((chr(pdfium.raw.FPDFText_GetUnicode(layer, at)), at) for at in range(layer.count_chars()))
        return [(letter, layer.get_charbox(at, loose=True)) for letter, at in found if letter.strip()]


def _marked(line: Line, box: Box, letters: list[Letter]) -> Iterator[Box]:
    """A box for each row of the line's marked words. A scan has no letters, so there it is an estimate."""
    left, bottom, right, top = box
    inside = [
        (letter, its)
        for letter, its in letters
        if left - 1 <= (its[0] + its[2]) / 2 <= right + 1 and bottom <= (its[1] + its[3]) / 2 <= top
    ]
    source = [(letter, marked) for text, marked in line.pieces for letter in text]
    if not inside:
        if places := [at for at, (_, marked) in enumerate(source) if marked]:
            step = (right - left) / len(source)
            yield left + step * places[0], bottom, left + step * (places[-1] + 1), top
        return
    row: Box | None = None
    for (_, its), marked in zip(inside, marks_in([letter for letter, _ in inside], source), strict=True):
        if row and not (marked and row[1] < (its[1] + its[3]) / 2 < row[3]):
            yield row
            row = None
        if marked:
            row = around([row or its, its])
    if row:
        yield row


def _drawn(page: pdfium.PdfPage, marks: list[Box], lines: list[Box]) -> Image.Image | None:
    """As wide as the column that the words stand in, so that they can be read in a narrow pane."""
    scale = min(SCALE, LONGEST_SIDE / max(*page.get_size(), 1))
    with closing(page.render(scale=scale)) as bitmap:  # pyright: ignore[reportArgumentType]
        image, convert = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page).to_bitmap

    def in_pixels(box: Box) -> Box:
        return around([convert(*box[:2]) * 2, convert(*box[2:]) * 2])

    marks = list(map(in_pixels, marks))
    ink = Image.new("RGB", image.size, "white")
    for left, top, right, bottom in marks:
        ImageDraw.Draw(ink).rectangle((left - 1, top - 1, right + 1, bottom + 1), HIGHLIGHTER)
    left, top, right, bottom = around(marks)
    top, bottom = max(top - ABOVE_AND_BELOW * scale, 0), min(bottom + ABOVE_AND_BELOW * scale, image.height)
    beside = [box for box in map(in_pixels, lines) if top < box[3] and box[1] < bottom]
    left, _, right, _ = around([*marks, *beside])
    margin = max(BESIDE * scale, (LEAST_WIDTH * scale - right + left) / 2)
    left, right = max(left - margin, 0), min(right + margin, image.width)
    if right - left < 1 or bottom - top < 1:  # The words are off the page.
        return None
    return ImageChops.multiply(image, ink).crop((left, top, right, bottom))
