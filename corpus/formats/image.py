"""Pictures of text, read by OCR. Icons, logos and photographs are passed over like any binary file."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps

from ...errors import Unreadable
from ...text.decoding import BINARY
from . import ocr
from .pdf import gaps_of
from .pdf.assembly import assemble
from .pdf.parts import Page
from .pdf.scans import page_of
from .structure import Structure

MAX_PIXELS = 120_000_000
MAX_PAGES = 2000
_LEAST_LETTERS = 20  # A logo has fewer.


def read(data: bytes) -> Structure:
    try:
        with warnings.catch_warnings(action="ignore"):  # of large sizes, for which there is our own limit
            image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF", "WEBP", "BMP"))
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    except Image.DecompressionBombError:
        raise _too_large() from None
    except (OSError, ValueError, TypeError, SyntaxError):
        raise Unreadable(BINARY) from None
    _refuse_unread(image, count)
    pages = [_page(image, index) for index in ocr.counted(range(count))]
    found = assemble(pages)
    gap = "; ".join(gaps_of(pages))
    if sum(letter.isalnum() for line in found.lines for letter in line) < _LEAST_LETTERS:
        raise Unreadable(f"the picture has {gap}" if gap else BINARY)
    found.gap = gap and f"only partly read: {gap}"
    if count == 1:
        found.positions = [position._replace(page=None) for position in found.positions]
    return found


def _refuse_unread(image: Image.Image, count: int) -> None:
    short, long = sorted(image.size)
    if long < 300 or (short == long and long <= 512):  # an icon
        raise Unreadable(BINARY)
    if count > MAX_PAGES:
        raise Unreadable(f"the picture has {count:,} pages, over the limit of {MAX_PAGES:,}")
    if short * long > MAX_PIXELS:
        raise _too_large()
    if not ocr.is_installed():
        raise Unreadable(ocr.PICTURE)


def _too_large() -> Unreadable:
    return Unreadable(f"the picture is over the limit of {MAX_PIXELS // 10**6} million pixels")


def _page(image: Image.Image, index: int) -> Page:
    try:
        image.seek(index)
        if image.width * image.height > MAX_PIXELS:
            raise _too_large()
        frame = ImageOps.exif_transpose(image)
        if frame.mode.startswith("I;16"):  # Converting would clip its greys to white.
            frame = Image.fromarray((np.asarray(frame) >> 8).astype(np.uint8))
        frame = frame.convert("RGBA")
    except Unreadable:
        raise
    except (OSError, ValueError, EOFError, SyntaxError, Image.DecompressionBombError):
        raise Unreadable("the picture is corrupt") from None
    width, height = frame.size
    frame.thumbnail((ocr.LONGEST_SIDE, ocr.LONGEST_SIDE))
    paper = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame)
    return page_of(np.asarray(paper)[:, :, 2::-1], (0, 0, width, height), 0, frame.width / width)
