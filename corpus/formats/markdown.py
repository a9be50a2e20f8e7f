"""Markdown and MDX. A line scanner: blocks need only headings, fences and tables, and need them fast."""

import re

from .structure import Heading, Structure, Table

_FENCE = re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|-{2,})[ \t]*$")
_TABLE_RULE = re.compile(r"[ \t|:]*-[-| \t:]*$")
_ANCHOR = re.compile(r"\{ ?[#:][^{}]*\}|</?(?:a|span|sup|img|small|Badge)\b[^<>]*>")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_TITLE = re.compile(r"title:\s*(\S.*)")
_FIELD = re.compile(r"[\w-]+\s*[:=]|#")


def read(lines: list[str]) -> Structure:
    found = Structure(lines)
    number = _front_matter(found)
    while number < len(lines):
        line = lines[number]
        if fence := _FENCE.match(line):
            last = _fence_end(lines, number, fence[1])
            found.fences.append((number, last))
            number = last
        elif line.startswith("<!--"):
            number = next((n for n in range(number, len(lines)) if "-->" in lines[n]), len(lines))
        elif heading := _HEADING.match(line):
            found.headings.append(Heading(number, len(heading[1]), _title(heading[2])))
        elif number and "|" in line and "|" in lines[number - 1] and _TABLE_RULE.match(line):
            first = number - 1
            while number + 1 < len(lines) and "|" in lines[number + 1]:
                number += 1
            found.tables.append(Table(first, number, lines[first]))
        elif (underline := _UNDERLINE.match(line)) and _stands_alone(lines, number - 1):
            level = 1 if underline[1][0] == "=" else 2
            found.headings.append(Heading(number - 1, level, _title(lines[number - 1])))
        number += 1
    return found


def _front_matter(found: Structure) -> int:
    """Take its title as the outermost heading, and return the line after it."""
    lines = found.lines
    if len(lines) < 3 or lines[0].rstrip() not in ("---", "+++") or not _FIELD.match(lines[1]):
        return 0
    last = next((n for n in range(1, len(lines)) if lines[n].rstrip() == lines[0].rstrip()), 0)
    if title := next(filter(None, map(_TITLE.match, lines[:last])), None):
        found.headings.append(Heading(0, 0, title[1].strip("\"' ")))
    return last + 1


def _fence_end(lines: list[str], first: int, mark: str) -> int:
    for number in range(first + 1, len(lines)):
        line = lines[number].strip()
        if line.startswith(mark) and not line.strip(mark[0]):
            return number
    return len(lines) - 1


def _stands_alone(lines: list[str], number: int) -> bool:
    line = lines[number] if number >= 0 else ""
    if not line.strip() or line.startswith(("#", "- ", "* ", ">", "  ", "```")):
        return False
    return number == 0 or not lines[number - 1].strip()


def _title(text: str) -> str:
    text = _LINK.sub(r"\1", _ANCHOR.sub("", text[:500])).strip()
    bare = text.rstrip("#")
    return bare.strip() if bare.endswith(" ") else text  # "C#" keeps its sign
