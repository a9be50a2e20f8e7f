"""DOCX: one line for each paragraph or table row, under the document's headings."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from ...errors import Unreadable
from .structure import Heading, Structure, Table

MAX_XML_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
_OLE = b"\xd0\xcf\x11\xe0"  # Word wraps an encrypted document in its older container
_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT = (qn(f"w:{name}") for name in ("p", "tbl", "tr", "tc", "t"))
_SPACING = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-", _PARAGRAPH: " "}
# A text box is stored twice, and moved text stays at its old place until the change is accepted.
_COPIES = ("{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", qn("w:moveFrom"))
_NOTES = {RELATIONSHIP_TYPE.FOOTNOTES: "Footnotes", RELATIONSHIP_TYPE.ENDNOTES: "Endnotes"}


def read(data: bytes) -> Structure:
    if data.startswith(_OLE):
        raise Unreadable("the Word file is encrypted, or is an old .doc under a new name")
    try:
        _refuse_oversized(data)
        found = _extract(docx.Document(io.BytesIO(data)))
    except Unreadable:
        raise
    except Exception:  # zipfile, zlib, lxml and python-docx each have their own errors for a damaged file
        raise Unreadable("the Word file is corrupt") from None
    if not found.lines:
        raise Unreadable("the Word file has no text; if it holds scanned pages, run OCR on it first")
    return found


def _refuse_oversized(data: bytes) -> None:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    xml = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
    if xml > MAX_XML_BYTES or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise Unreadable("the Word file is too large when unpacked")


def _extract(document: Any) -> Structure:
    found = Structure([])
    levels = {style.style_id: _style_level(style) for style in document.styles}
    _add_body(found, document.element.body, levels)
    for link in document.part.rels.values():
        if link.reltype in _NOTES and _text(notes := parse_xml(link.target_part.blob)):
            found.headings.append(Heading(len(found.lines), 0, _NOTES[link.reltype]))
            _add_body(found, notes, {})
    return found


def _add_body(found: Structure, body: Any, levels: dict[str, int | None]) -> None:
    for element in _outermost(body, _PARAGRAPH, _TABLE):
        first = len(found.lines)
        if element.tag == _TABLE:
            rows = [" | ".join(map(_text, _outermost(row, _CELL))) for row in _outermost(element, _ROW)]
            if any(row.strip("| ") for row in rows):
                found.tables.append(Table(first, first + len(rows) - 1, rows[0]))
                found.lines += [*rows, ""]
        elif text := _text(element):
            level = _outline_level(element) or levels.get(element.style)
            if level is not None:
                found.headings.append(Heading(first, level, text))
            found.lines += [text, ""]


def _outermost(parent: Any, *tags: str) -> Iterator[Any]:
    """Children with these tags, also inside wrappers such as content controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        else:
            yield from _outermost(child, *tags)


def _text(element: Any) -> str:
    pieces = (
        _SPACING.get(node.tag) or node.text or ""
        for node in element.iter(_TEXT, *_SPACING)
        if next(node.iterancestors(*_COPIES), None) is None
    )
    return re.sub(r"[ \t\r\n]+", " ", "".join(pieces)).strip()


def _style_level(style: Any) -> int | None:
    for _ in range(10):  # up the styles that it is based on, which a damaged file may join in a ring
        if style is None:
            break
        if named := re.fullmatch(r"title|heading (\d)", (style.name or "").lower()):
            return int(named[1] or 0)
        if level := _outline_level(style.element):
            return level
        style = getattr(style, "base_style", None)
    return None


def _outline_level(element: Any) -> int | None:
    levels = element.xpath("./w:pPr/w:outlineLvl/@w:val")
    return int(levels[0]) + 1 if levels and levels[0] != "9" else None  # 9 means body text
