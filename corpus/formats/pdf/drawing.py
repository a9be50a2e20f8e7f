"""What a page draws besides text: the rules of its tables, and pictures."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat

import pypdfium2 as pdfium
from pypdfium2 import raw

from .glyphs import address_of, by_address
from .parts import Box, Rule, Rules, turned_box

_MAX_PATHS = 5000  # More than these are a map or an illustration.
_MAX_SEGMENTS = 2000  # for each page, of paths that are not plain lines or boxes
_MAX_DEPTH = 8
_THIN = 2.5  # points
_BAND = 8  # A line this thick is a background.
_LETTER = 12  # A shape within this many points is a bullet, or a letter in outline.

_AT, _INDEX = ctypes.c_void_p, ctypes.c_int
_page_object = by_address(raw.FPDFPage_GetObject, _AT, _INDEX, result=_AT)
_form_object = by_address(raw.FPDFFormObj_GetObject, _AT, ctypes.c_ulong, result=_AT)
_form_size = by_address(raw.FPDFFormObj_CountObjects, _AT)
_kind = by_address(raw.FPDFPageObj_GetType, _AT)
_bounds = by_address(raw.FPDFPageObj_GetBounds, _AT, _AT, _AT, _AT, _AT)
_matrix = by_address(raw.FPDFPageObj_GetMatrix, _AT, _AT)
_path_size = by_address(raw.FPDFPath_CountSegments, _AT)
_draw_mode = by_address(raw.FPDFPath_GetDrawMode, _AT, _AT, _AT)
_segment = by_address(raw.FPDFPath_GetPathSegment, _AT, _INDEX, result=_AT)
_segment_kind = by_address(raw.FPDFPathSegment_GetType, _AT)
_segment_point = by_address(raw.FPDFPathSegment_GetPoint, _AT, _AT, _AT)


@dataclass
class Drawing:
    strokes: list[Box] = field(default_factory=list)  # level or upright, and thin
    pictures: list[Box] = field(default_factory=list)
    paths: int = 0
    segments: int = 0

    def rules(self, turn: int) -> Rules:
        level, upright = [], []
        for left, top, right, bottom in (turned_box(stroke, turn) for stroke in self.strokes):
            if right - left > bottom - top:
                level.append(Rule(round((top + bottom) / 2, 1), left, right))
            else:
                upright.append(Rule(round((left + right) / 2, 1), top, bottom))
        return Rules(_chained(level), _chained(upright))


def drawing_of(page: pdfium.PdfPage) -> Drawing:
    found = Drawing()
    objects = map(_page_object, repeat(address_of(page.raw)), range(raw.FPDFPage_CountObjects(page)))
    _collect(found, objects, None, 0)
    return found


def _collect(found: Drawing, objects: Iterator[int], outer: pdfium.PdfMatrix | None, depth: int) -> None:
    edges = (ctypes.c_float * 4)()
    places = range(ctypes.addressof(edges), ctypes.addressof(edges) + 16, 4)
    for each in objects:
        kind = _kind(each)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            continue
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < _MAX_DEPTH:
            inner = map(_form_object, repeat(each), range(_form_size(each)))
            _collect(found, inner, _placing(each, outer), depth + 1)
            continue
        found.paths += kind == raw.FPDF_PAGEOBJ_PATH
        if kind == raw.FPDF_PAGEOBJ_IMAGE or (kind == raw.FPDF_PAGEOBJ_PATH and found.paths < _MAX_PATHS):
            _bounds(each, *places)
            box = outer.on_rect(*edges) if outer else (edges[0], edges[1], edges[2], edges[3])
            short, long = sorted((box[2] - box[0], box[3] - box[1]))
            if short < _THIN < long:
                found.strokes.append(box)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                found.pictures.append(box)
            elif long > _LETTER and (short < _BAND or _path_size(each) > 2):
                found.strokes += _sides(found, each, outer)


def _placing(each: int, outer: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
    values = (ctypes.c_float * 6)()
    _matrix(each, ctypes.addressof(values))
    own = pdfium.PdfMatrix(*values)
    return own.multiply(outer) if outer else own


def _sides(found: Drawing, path: int, outer: pdfium.PdfMatrix | None) -> list[Box]:
    """The straight sides of a path, unless it is a filled shape with curves or no more than a tint."""
    size = _path_size(path)
    modes, point = (ctypes.c_int * 2)(), (ctypes.c_float * 2)()
    _draw_mode(path, ctypes.addressof(modes), ctypes.addressof(modes) + 4)
    if found.segments + size > _MAX_SEGMENTS or (not modes[1] and size <= 5):
        return []
    found.segments += size
    placing = _placing(path, outer)
    sides = []
    x = y = 0.0
    for segment in map(_segment, repeat(path), range(size)):
        kind = _segment_kind(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO and not modes[1]:
            return []
        _segment_point(segment, ctypes.addressof(point), ctypes.addressof(point) + 4)
        (x0, y0), (x, y) = (x, y), placing.on_point(*point)
        if kind == raw.FPDF_SEGMENT_LINETO and min(abs(x - x0), abs(y - y0)) < 1 < _THIN < abs(
            x - x0 + y - y0
        ):
            sides.append((min(x, x0), min(y, y0), max(x, x0), max(y, y0)))
    return sides


def _chained(rules: list[Rule]) -> list[Rule]:
    """A table's rule is often drawn a cell at a time."""
    whole: list[Rule] = []
    for rule in sorted(rules):
        if whole and whole[-1].at == rule.at and rule.start < whole[-1].end + _THIN:
            whole[-1] = whole[-1]._replace(end=max(rule.end, whole[-1].end))
        else:
            whole.append(rule)
    return whole
