"""A PDF's text in the order in which the file draws it, which is how version 0.1 quoted it."""

import re
from contextlib import closing

import pypdfium2 as pdfium

from ...text.lines import split_lines
from .pdf import PDFIUM

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # PDFium's soft hyphen is among them.


def read(data: bytes) -> list[list[str]]:
    """Each page's lines, with its running header and footer. A damaged file has no pages."""
    try:
        with PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            return [_lines(pdf, index) for index in range(len(pdf))]
    except pdfium.PdfiumError:
        return []


def _lines(pdf: pdfium.PdfDocument, index: int) -> list[str]:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
        return split_lines(_UNPRINTABLE.sub("", layer.get_text_range()))
