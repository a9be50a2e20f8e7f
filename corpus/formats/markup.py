"""HTML and notebooks. Both are cited by the file's own lines, and searched without their markup."""

import html
import json
import re

from ...errors import Unreadable
from ...text.lines import split_lines
from ...text.safe import printable
from . import markdown
from .html_tables import Tables
from .structure import OMITTED, SEAM, Heading, Structure

_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|svg)\b(?:[^<>]*/>|.*?(?:</\1\s*>|\Z))|<(/?[a-z!?][a-z0-9]*+)[^<>]*+>",
    re.DOTALL | re.IGNORECASE,
)
_LEVELS = {"title": 0, **{f"h{level}": level for level in range(1, 7)}}
_JSON_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"(\s*:)?|[\[\]{}]')
_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')
_CELL_TEXT = {"source", "input", "text", "text/plain", "text/markdown", "evalue"}


def read_html(lines: list[str]) -> Structure:
    text = "\n".join(lines)
    masked = _MARKUP.sub(_blank_tag, text)
    found = Structure(lines, masked=masked.split("\n"), unescape=html.unescape)
    opened: dict[str, tuple[int, int]] = {}  # the line and offset of each heading's latest start tag
    tables = Tables()
    row = None  # the line and offset of the open row's start tag
    number = line_start = position = 0

    def shown(start: int, end: int) -> str:
        return " ".join(html.unescape(masked[start : min(end, start + 2000)]).split()).rstrip("¶ ")

    for tag in _MARKUP.finditer(text):
        if tables.wants_text:
            tables.add_text(shown(position, tag.start()))
        if breaks := text.count("\n", position, tag.start()):
            number, line_start = number + breaks, text.rfind("\n", position, tag.start()) + 1
        position = tag.start()
        name = (tag[2] or "").lower()
        tables.add_tag(name, tag[0], (number, position - line_start))
        if name in ("tr", "/tr", "table", "/table"):
            if row and row[0] < number and name != "table" and shown(row[1], position):
                found.records.append((row[0], number - (name == "tr")))
            row = (number, position) if name == "tr" else None
        elif name in _LEVELS:
            opened[name] = (number, tag.end())
        elif name[1:] in opened and name.startswith("/"):
            first, start = opened.pop(name[1:])
            found.headings.append(Heading(first, _LEVELS[name[1:]], shown(start, position)))
    found.tables = tables.finish((len(lines), 0))
    found.headings.sort(key=lambda heading: heading.line)
    return found


def read_notebook(lines: list[str]) -> Structure:
    """Keep the cells' sources and text outputs. Images and metadata are masked."""
    text = "\n".join(lines)
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        raise Unreadable("the notebook is corrupt: it is not valid JSON") from None
    found = Structure(lines, unescape=_unescape_json)
    pieces: list[str] = []
    parents: list[str] = []  # the key of each open object or list
    source: list[tuple[int, str]] = []  # the current cell's lines, each with its line in the file
    key = cell_type = ""
    number = kept = 0
    for token in _JSON_TOKEN.finditer(text):
        if token[1]:
            key = token[0][1 : token.start(1) - token.start() - 1]
        elif token[0] in "[{":
            parents.append(key)
        elif token[0] in "]}":
            key = parents.pop()
            if token[0] == "}" and key == "cells":
                found.headings += _cell_headings(source) if cell_type == "markdown" else []
                source = []
        elif key == "cell_type":
            cell_type = token[0][1:-1]
        elif key in _CELL_TEXT and "metadata" not in parents:
            number += text.count("\n", kept, token.start())
            pieces += _blank(text[kept : token.start() + 1]), token[0][1:-1]
            kept = token.end() - 1
            if key == "source":
                source += [(number, line) for line in split_lines(_unescape_json(token[0][1:-1]))]
    found.masked = ("".join(pieces) + _blank(text[kept:])).split("\n")
    return found


def _cell_headings(source: list[tuple[int, str]]) -> list[Heading]:
    headings = markdown.read([line for _, line in source]).headings
    return [heading._replace(line=source[heading.line][0]) for heading in headings]


def _blank_tag(tag: re.Match[str]) -> str:
    if ";base64," in tag[0]:
        return _blank(tag[0], OMITTED)
    return SEAM + _blank(tag[0][1:]) if (tag[2] or "").lower() == "tr" else _blank(tag[0])


def _blank(text: str, space: str = " ") -> str:
    return "\n".join(space * len(line) for line in text.split("\n"))


def _unescape_json(text: str) -> str:
    return _JSON_ESCAPES.sub(lambda run: printable(json.loads(f'"{run[0]}"')), text)
