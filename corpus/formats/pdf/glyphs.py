"""The words of a page's text layer, each with its place, size and direction."""

import ctypes
import re
from collections import defaultdict, deque
from collections.abc import Callable
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from ..symbols import in_font
from .accents import ACCENT, attach_accents
from .parts import Box, Span
from .right_to_left import RIGHT_TO_LEFT, visual_order

SLANTED = 4  # in place of a number of right angles
_HYPHENS = str.maketrans("\x02\ufffe\xad", "---")  # The first two are PDFium's marks at a line's end.
_UNMAPPED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\uffff]")
_BLANKS = [
    ord(each) for each in "\t\n\r \xa0\u2002\u2003\u2007\u2009\u200a\u200b\u2028\u2029\u202f\u3000\ufeff"
]
_NO_SPACES = [ord(each) for each in "\r\n\u200b\ufeff"]  # PDFium also breaks a line at a raised digit.
_LEADER = re.compile(r"\.(?: ?\.){4,}|_____*|………*|·(?: ?·){4,}")  # It would hide the gap between two cells.
_PRIVATE = re.compile("[\uf020-\uf0ff]+")
_SYMBOL_FONT = re.compile(r"(symbol|w[ei]\w+dings) ?(\d)?")
_LEANING = 0.1  # the tangent of the steepest line that still counts as level


def by_address(function: Any, *arguments: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """A PDFium function that takes plain addresses, which is several times quicker than typed pointers."""
    return ctypes.PYFUNCTYPE(result, *arguments)(address_of(function))


def address_of(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


_AT, _INDEX = ctypes.c_void_p, ctypes.c_int
_unicode = by_address(raw.FPDFText_GetUnicode, _AT, _INDEX)
_box = by_address(raw.FPDFText_GetLooseCharBox, _AT, _INDEX, _AT)
_origin = by_address(raw.FPDFText_GetCharOrigin, _AT, _INDEX, _AT, _AT)
_matrix = by_address(raw.FPDFText_GetMatrix, _AT, _INDEX, _AT)
_font_size = by_address(raw.FPDFText_GetFontSize, _AT, _INDEX, result=ctypes.c_double)
_owner = by_address(raw.FPDFText_GetTextObject, _AT, _INDEX, result=_AT)
_font = by_address(raw.FPDFTextObj_GetFont, _AT, result=_AT)
_font_name = by_address(raw.FPDFFont_GetBaseFontName, _AT, _AT, ctypes.c_size_t)
_render_mode = by_address(raw.FPDFTextObj_GetTextRenderMode, _AT)


def words_of(layer: pdfium.PdfTextPage, strokes: list[Box]) -> dict[int, list[Span]]:
    """The words in drawing order, by how many right angles they are turned.

    Words with a plain space between them come as one, which saves most of the work on a page of prose.
    """
    count, handle = layer.count_chars(), address_of(layer.raw)
    text = layer.get_text_range(errors="surrogatepass") if count > 0 else ""
    if len(text) != count:  # PDFium left out characters, or counted a surrogate pair as two
        text = "".join(chr(min(_unicode(handle, index), 0x10FFFF)) for index in range(count))
    text = _LEADER.sub(lambda dots: " " * len(dots[0]), text)
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    blank = np.isin(codes, _BLANKS)
    indexes = np.flatnonzero(~blank)
    if not len(indexes):
        return {}
    boxes = np.zeros((len(indexes), 4), np.float32)  # left, top, right and bottom
    _fill(_box, handle, indexes.tolist(), boxes)
    letters = list(codes[indexes].tobytes().decode("utf-32-le", "surrogatepass"))
    spaced = np.diff(np.cumsum(blank & ~np.isin(codes, _NO_SPACES))[indexes], prepend=0) > 0
    if ACCENT.search(text) or RIGHT_TO_LEFT.search(text):
        kept = np.flatnonzero(attach_accents(letters, boxes, spaced))
        if RIGHT_TO_LEFT.search(text):
            kept = visual_order(kept, letters, boxes, spaced)
        letters = [letters[at] for at in kept.tolist()]
        indexes, boxes, spaced = indexes[kept], boxes[kept], spaced[kept]
    return _words(handle, indexes, letters, boxes, spaced, strokes)


def _fill(function: Callable[..., Any], handle: int, indexes: list[int], *arrays: np.ndarray) -> None:
    """Have PDFium write one row of each array for each character."""
    rows = (range(each.ctypes.data, each.ctypes.data + each.nbytes, each.strides[0]) for each in arrays)
    deque(map(function, repeat(handle), indexes, *rows), 0)


def _starts(
    indexes: np.ndarray, boxes: np.ndarray, spaced: np.ndarray, strokes: list[Box]
) -> tuple[np.ndarray, np.ndarray]:
    """For each glyph, whether it starts a word, and whether the next is above or below it in that word."""
    left, top, right, bottom = boxes.T
    height, width, gap = (top - bottom)[1:], (right - left)[1:], left[1:] - right[:-1]
    level = (abs(np.diff(bottom)) < 0.05 * height) & (gap > -0.4 * height)
    level |= (boxes[1:] == boxes[:-1]).all(axis=1)  # the letters of a ligature
    apart = np.minimum(abs(bottom[1:] - top[:-1]), abs(top[1:] - bottom[:-1]))
    stacked = (abs(np.diff(left)) < 0.02 * width) & (apart < 0.12 * width) & (np.diff(indexes) == 1)
    joined = ~spaced[1:] & ((level & (gap < 0.12 * height)) | stacked)
    plain = np.flatnonzero(spaced[1:] & level & (gap < 0.36 * height) & (abs(np.diff(top)) < 0.1 * height))
    if strokes and len(plain) * len(strokes) < 5_000_000:  # A line may part two cells, or strike a word out.
        west, south, east, north = np.array(strokes, np.float32).T[:, :, None]
        inset = 0.3 * height[plain]
        across = (west < right[plain + 1]) & (left[plain] < east)
        plain = plain[~(across & (south < top[plain] - inset) & (bottom[plain] + inset < north)).any(axis=0)]
    joined[plain] = True
    if strokes:
        joined &= ~np.diff(_crossed(boxes, strokes))  # Only part of a word may be struck.
    return np.append(True, ~joined), np.append(stacked, False)


def _crossed(boxes: np.ndarray, strokes: list[Box]) -> np.ndarray:
    """For each glyph, whether a level stroke runs through its middle."""
    left, top, right, bottom = boxes.T
    x, y, reach = (left + right) / 2, (top + bottom) / 2, 0.2 * (top - bottom)
    rows = np.unique(y, return_index=True)[1]
    west, south, east, north = np.array(strokes, np.float32).T
    heights = (south + north) / 2
    through = (east - west > north - south) & (abs(heights[:, None] - y[rows]) < reach[rows]).any(axis=1)
    crossed = np.zeros(len(x), bool)
    for at in np.flatnonzero(through).tolist():
        crossed |= (west[at] < x) & (x < east[at]) & (abs(heights[at] - y) < reach)
    return crossed


def _words(
    handle: int,
    indexes: np.ndarray,
    letters: list[str],
    boxes: np.ndarray,
    spaced: np.ndarray,
    strokes: list[Box],
) -> dict[int, list[Span]]:
    left, top, right, bottom = boxes.T
    is_start, stacked = _starts(indexes, boxes, spaced, strokes)
    for at in np.flatnonzero(spaced & ~is_start).tolist():
        letters[at] = " " + letters[at]
    starts = np.flatnonzero(is_start)
    ends = np.append(starts[1:], len(letters))
    firsts = indexes[starts].tolist()
    matrices = np.zeros((len(starts), 6), np.float32)
    x, y = np.zeros((2, len(starts)))
    _fill(_origin, handle, firsts, x, y)
    _fill(_matrix, handle, firsts, matrices)
    a, b, c, d = matrices[:, :4].T
    scales = abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)
    signed = np.array(list(map(_font_size, repeat(handle), firsts)))
    turns = np.round(np.arctan2(b * signed, a * signed) / (np.pi / 2)).astype(int) % 4
    turns[(turns == 0) & stacked[starts] & (bottom[ends - 1] < bottom[starts])] = (
        3  # Chinese and Japanese in columns
    )
    west, south = np.minimum.reduceat(left, starts), np.minimum.reduceat(bottom, starts)
    east, north = np.maximum.reduceat(right, starts), np.maximum.reduceat(top, starts)
    lefts, rights = (
        np.choose(turns, [west, south, -east, -north]),
        np.choose(turns, [east, north, -west, -south]),
    )
    bases = np.choose(turns, [-y, x, y, -x])
    # A Type 3 font may have any scale of its own, so a size that is far from the glyphs' is not believed.
    sizes, seen = abs(signed) * scales, np.where(turns % 2, east - west, north - south)
    sizes = np.maximum(np.where((sizes > 8 * seen) | (sizes < seen / 4), seen, sizes), 0.1)
    turns[np.minimum(abs(a), abs(b)) > _LEANING * np.maximum(abs(a), abs(b))] = SLANTED
    owners = list(map(_owner, repeat(handle), firsts))
    # Text that is not painted was laid over a scan by some earlier OCR.
    styles = {
        each: (_font(each), _render_mode(each) == raw.FPDF_TEXTRENDERMODE_INVISIBLE) for each in {*owners}
    }
    found = defaultdict(list)
    columns = (starts, ends, turns, lefts, rights, bases, sizes, spaced[starts])
    for owner, start, end, turn, *place, gap in zip(
        owners, *(each.tolist() for each in columns), strict=True
    ):
        text = "".join(letters[start:end])
        font, unseen = styles[owner]
        if not text.isprintable():
            text = _printable(_PRIVATE.sub(partial(_symbol, font), text))
        found[turn].append(Span(text, place[0], place[1], place[2], place[3], start, font, gap, unseen))
    return found


def _symbol(font: int, private: re.Match[str]) -> str:
    """Word leaves the characters of Symbol and Wingdings, such as µ and ≤, in a private range."""
    name = ctypes.create_string_buffer(128)
    _font_name(font, ctypes.addressof(name), len(name))
    family = _SYMBOL_FONT.search(name.value.decode("latin-1").lower())
    return in_font(private[0], " ".join(filter(None, family.groups())) if family else "")


def _printable(text: str) -> str:
    paired = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return _UNMAPPED.sub("\ufffd", paired.translate(_HYPHENS))
