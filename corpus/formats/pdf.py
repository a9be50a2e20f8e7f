"""PDF: the text layer, page by page, with bookmarks as headings."""

import re
import threading
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDF_PAGEOBJ_IMAGE

from ...errors import Unreadable
from ...text.lines import split_lines
from .structure import Heading, Position, Structure

_PDFIUM = threading.Lock()  # the library may be used by one thread at a time
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # PDFium's soft hyphen is among them.


def read(data: bytes) -> Structure:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            return _extract(pdf)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY)
        raise Unreadable("the PDF is encrypted" if locked else "the PDF is corrupt") from None


def _extract(pdf: pdfium.PdfDocument) -> Structure:
    found = Structure([])
    scanned = []
    for index in range(len(pdf)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
            text = _UNPRINTABLE.sub("", layer.get_text_range())
            if not text.strip() and any(page.get_objects([FPDF_PAGEOBJ_IMAGE])):
                scanned.append(str(index + 1))
        found.positions.append(Position(len(found.lines), page=index + 1))
        found.lines += split_lines(text)
    if not any(map(str.strip, found.lines)):
        raise Unreadable("the PDF has no text layer; if it is scanned, run OCR on it first")
    if scanned:
        listed = ", ".join(scanned[:10]) + (f" and {len(scanned) - 10} more" if scanned[10:] else "")
        found.gap = f"only partly read: no text layer on scanned page{'s' * (len(scanned) > 1)} {listed}"
    found.headings = sorted(_bookmarks(pdf, found), key=lambda heading: heading.line)
    return found


def _bookmarks(pdf: pdfium.PdfDocument, found: Structure) -> list[Heading]:
    """Each bookmark, at the line of its page that repeats its title, or else at the top of the page."""
    headings = []
    bounds = [*(position.line for position in found.positions), len(found.lines)]
    for bookmark in pdf.get_toc():
        destination = bookmark.get_dest()
        page = destination.get_index() if destination else None
        if page is None or page >= len(found.positions):
            continue
        try:
            title = " ".join(bookmark.get_title().split())
        except UnicodeError:
            continue
        numbers = range(bounds[page], bounds[page + 1])
        repeats = (n for n in numbers if found.lines[n].strip().casefold().endswith(title.casefold()))
        headings.append(Heading(next(repeats, bounds[page]), bookmark.level + 1, title))
    return headings
