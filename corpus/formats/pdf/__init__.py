"""PDF: paragraphs and tables in the order of reading, each line with its page and its box.

A page goes from `glyphs` through `spans`, `columns` and `tables` to `layout`. `assembly` joins the pages.
"""

from collections import defaultdict

import pypdfium2 as pdfium
from pypdfium2 import raw

from ....errors import Unreadable
from .. import ocr
from ..pictures import listed
from ..structure import Heading, Structure
from .assembly import assemble
from .pages import PDFIUM, opened
from .parts import DAMAGED, GARBLED, PICTURED, SCANNED, UNCLEAR, Page
from .scans import better_of, read_scan
from .sharing import read_pages

MAX_PAGES = 20_000
_GAPS = {
    SCANNED: "no text layer on scanned {}",
    GARBLED: "text that comes out as gibberish on {}",
    UNCLEAR: "text that OCR could not make out on {}",
    PICTURED: "any text in large pictures on {} is left out",
    DAMAGED: "damaged {}",
}


def read(data: bytes) -> Structure:
    try:
        with opened(data) as pdf:
            return _extract(pdf, data)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable("the PDF is encrypted" if locked else "the PDF is corrupt") from None


def _extract(pdf: pdfium.PdfDocument, data: bytes) -> Structure:
    with PDFIUM:
        count, form, attached = len(pdf), pdf.get_formtype(), pdf.count_attachments()
    if count > MAX_PAGES:
        raise Unreadable(f"the PDF has {count:,} pages, over the limit of {MAX_PAGES:,}")
    if form == raw.FORMTYPE_XFA_FULL:
        raise Unreadable("the PDF is an XFA form, which only Adobe's programs show; print it to a new PDF")
    pages = read_pages(pdf, data, count)
    scans = [index for index, page in enumerate(pages) if page.unread in (SCANNED, GARBLED)]
    advice = _read_scans(pdf, pages, scans) if scans else ""
    with PDFIUM:
        for index, page in enumerate(pages):
            page.label = _declared_label(pdf, index)
    found = assemble(pages)
    gaps = gaps_of(pages) + [f"{attached} attached file{'s' * (attached > 1)} not opened"] * (attached > 0)
    gap = "; ".join(filter(None, [*gaps, advice]))
    if not found.lines:
        blank = "no text, and OCR found none on its scanned pages" if scans else "no text"
        raise Unreadable(f"the PDF has {gap or blank}")
    found.gap = gap and f"only partly read: {gap}"
    with PDFIUM:
        found.headings = sorted(_bookmarks(pdf, found), key=lambda heading: heading.line)
    return found


def _read_scans(pdf: pdfium.PdfDocument, pages: list[Page], scans: list[int]) -> str:
    """Put in what OCR reads, or return what to do about its absence."""
    if not ocr.is_installed():
        return ocr.ADVICE
    try:
        for index in ocr.counted(scans):
            pages[index] = better_of(pages[index], read_scan(pdf, index))
    except Unreadable as error:  # The other pages are still worth having.
        return error.reason
    return ""


def gaps_of(pages: list[Page]) -> list[str]:
    gaps = []
    for kind, wording in _GAPS.items():
        if numbers := [number for number, page in enumerate(pages, 1) if page.unread == kind]:
            gaps.append(wording.format(listed(numbers, "page")))
    return gaps


def _declared_label(pdf: pdfium.PdfDocument, index: int) -> str:
    try:
        return " ".join(pdf.get_page_label(index).split())[:40]
    except UnicodeError:
        return ""


def _bookmarks(pdf: pdfium.PdfDocument, found: Structure) -> list[Heading]:
    """Each bookmark, at the line of its page that repeats its title, or else at the top of the page."""
    headings = []
    lines_on = defaultdict(list)
    furthest = 0
    for position in found.positions:
        if (page := position.page or 0) >= furthest:  # Running lines follow the last page.
            lines_on[furthest := page].append(position.line)
    for bookmark in pdf.get_toc():
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        if index is None or index >= furthest:
            continue
        try:
            title = " ".join(bookmark.get_title().split())
        except UnicodeError:
            continue
        numbers = next(lines_on[page] for page in range(index + 1, furthest + 1) if lines_on[page])
        repeats = (n for n in numbers if found.lines[n].casefold().endswith(title.casefold()))
        headings.append(Heading(next(repeats, numbers[0]), bookmark.level + 1, title))
    return headings
