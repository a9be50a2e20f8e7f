"""Extracted text as Markdown, so that a Word file or a PDF is read as any other report is."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import quantiles

from ..corpus.formats.structure import Structure

Line = tuple[int, str]  # the index of an extracted line, and its text
_ENDED = re.compile(r"[.!?:。][)\]”\"¹²³⁰-⁹]*$")
_RUNS_ON = re.compile(r"(?:\w-|,|\([^()]*)$")
_BULLET = re.compile(r"^[•●▪◦■] ?")
_OPENS = re.compile(r"\[\^?\w+\]|\d{1,3}[.)]? [A-Z]|[⁰¹²³⁴-⁹]|Sources?:")
_ENTRY = re.compile(r"\d{1,3}[.)] |\[\w+\] ")
_CITES = re.compile(r"\.\w{2,4}\b|\[\^?\d")
_LONGEST_TITLE = 120


def as_markdown(found: Structure) -> Iterator[Line]:
    is_wrapped = any(position.page for position in found.positions)  # A paragraph then has several lines.
    levels = {one.line: one.level for one in found.headings if _is_title(found.lines, one.line, one.title)}
    headers = {table.first for table in found.tables}
    widths = [len(line) for line in found.lines if line]
    margin = 0.8 * quantiles(widths, n=10)[-1] if is_wrapped and len(widths) > 1 else float("inf")
    pages = {position.line: position.page for position in found.positions}
    for kind, group in groupby(_kinds(found.lines, is_wrapped), lambda each: each[0]):
        lines = [line for _, line in group]
        if kind == "fence":
            yield from lines
        elif kind == "row":
            yield from _table(lines, lines[0][0] in headers)
        elif kind == "text":
            for number, text in _unwrapped(lines, margin, levels, pages) if is_wrapped else lines:
                title = "#" * min(max(levels[number], 1), 6) + " " if number in levels else ""
                yield from [(number, title + _BULLET.sub("- ", text)), (number, "")]
        yield lines[-1][0], ""


def _kinds(lines: list[str], is_wrapped: bool) -> Iterator[tuple[str, Line]]:
    fenced = False
    for number, line in enumerate(lines):
        if is_wrapped and not line and number and _RUNS_ON.search(lines[number - 1]):
            continue  # A change of font can look like a paragraph's end.
        fenced ^= line == "```"
        kind = "fence" if fenced or line == "```" else "row" if " | " in f" {line} " else "text"
        yield kind if line or fenced else "", (number, line)


def _table(rows: list[Line], has_header: bool) -> Iterator[Line]:
    top, first = rows[0]
    bars = max(row.count("|") for _, row in rows)
    titles = first if has_header or not _CITES.search(first) else ""  # A row that cites is no header.
    yield top, f"| {titles} |" + " |" * (bars - titles.count("|"))
    yield top, "|-" * (bars + 1) + "|"
    yield from ((number, f"| {row} |") for number, row in rows[bool(titles) :])


def _unwrapped(
    lines: list[Line], margin: float, titles: dict[int, int], pages: dict[int, int | None]
) -> list[Line]:
    """Only a short line ends a paragraph. A file's name may be broken at a hyphen or a slash."""
    joined = lines[:1]
    for (before, above), (number, line) in pairwise(lines):
        is_ended = bool(_ENDED.search(above))
        if (
            (len(above) < margin and (is_ended or line[0].isupper()) and above.count("(") <= above.count(")"))
            or (is_ended and (_OPENS.match(line) or pages.get(before) != pages.get(number)))
            or _BULLET.match(line)
            or (_ENTRY.match(line) and _ENTRY.match(joined[-1][1]))
            or before in titles
            or number in titles
        ):
            joined.append((number, line))
        else:
            joined[-1] = joined[-1][0], joined[-1][1] + " " * (not re.search(r"\w[-/_]$", above)) + line
    return joined


def _is_title(lines: list[str], number: int, title: str) -> bool:
    """A heading may also be a sheet's name, or a numbered paragraph that has a heading's style."""
    line = lines[number] if number < len(lines) else ""
    return bool(title) and title[:20] in line and len(line) < _LONGEST_TITLE and not line.endswith(".")
