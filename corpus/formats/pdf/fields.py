"""What was typed onto a page: the values of form fields, and text boxes."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from .parts import Box, Span, turned_box

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD = 1 << 13


def annotations_of(page: pdfium.PdfPage, form: Any) -> tuple[list[tuple[str, Box]], list[Box]]:
    """The typed texts with their boxes, and the lines with which a reviewer struck text out."""
    typed, strokes = [], []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind, rect = raw.FPDFAnnot_GetSubtype(note), raw.FS_RECTF()
        if not raw.FPDFAnnot_GetFlags(note) & _UNSEEN and raw.FPDFAnnot_GetRect(note, rect):
            box = (rect.left, rect.bottom, rect.right, rect.top)
            if kind == raw.FPDF_ANNOT_FREETEXT:
                typed.append((_string(raw.FPDFAnnot_GetStringValue, note, b"Contents"), box))
            elif kind == raw.FPDF_ANNOT_WIDGET:
                typed.append((_value(form, note), box))
            elif kind == raw.FPDF_ANNOT_STRIKEOUT:
                strokes += _strokes(note)
        raw.FPDFPage_CloseAnnot(note)
    return [(" ".join(text.split()), box) for text, box in typed if text.strip()], strokes


def placed(text: str, box: Box, turn: int, printed: list[Span]) -> Span:
    """A typed text as a span on the line of its label, and drawn straight after that."""
    left, top, right, bottom = turned_box(box, turn)
    size = max(min(bottom - top, 10), 1)
    beside = [span for span in printed if top < span.base - 0.3 * span.size < min(bottom, top + 3 * size)]
    label = min(beside, key=lambda span: min(abs(left - span.right), abs(span.left - right)), default=None)
    base = label.base if label else min((top + bottom) / 2, top + size) + 0.3 * size
    near = label or min(printed, key=lambda s: abs(s.base - base) + abs(s.left - left) / 4, default=None)
    right = min(right, left + 0.5 * size * len(text))
    return Span(text, left, right, base, near.size if near else size, near.order if near else 0)


def _value(form: Any, widget: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _TICKED:
        return "☒" if raw.FPDFAnnot_IsChecked(form, widget) else "☐"
    if kind in _CHOSEN:  # The value may be a code, and the label is what shows.
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = [each for each in options if raw.FPDFAnnot_IsOptionSelected(form, widget, each)]
        if chosen:
            return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, each) for each in chosen)
    elif kind == -1:  # The file lists no form, but the field may hold its own value.
        is_text = _string(raw.FPDFAnnot_GetStringValue, widget, b"FT") in ("Tx", "Ch")
        return _string(raw.FPDFAnnot_GetStringValue, widget, b"V") if is_text else ""
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _strokes(note: Any) -> Iterator[Box]:
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
        raw.FPDFAnnot_GetAttachmentPoints(note, index, quad)
        xs, y = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
        yield min(xs), y, max(xs), y


def _string(function: Callable[..., int], *arguments: Any) -> str:
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
