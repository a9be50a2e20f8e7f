"""How a place in a file is named: by page, clause, heading, cells, slide or lines."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import regex

from ..corpus.formats.structure import ATTACHMENT
from ..report.citing import CLAUSE

# A leaf is a page counted from a PDF's first. An exhibit is a table, a figure, an appendix or the like.
Kind = Literal["page", "leaf", "slide", "clause", "title", "exhibit", "sheet", "cells", "lines"]
# In a table, each of these stands for the bar between a file's column and a column of such places.
LINE_CELL, PAGE_CELL, SECTION_CELL = "\ue003", "\ue004", "\ue005"
DASH = r"(?:\s?(?:--|[-–—‑−])\s?|\s(?:to|through|à|bis)\s)"
_NEXT = r"(?:,\s?|,?\s(?:and|&|et|und)\s)"
_ENDS = r"(?=[ \t]*(?:$|[;:)\]|）】*_\n]|[.,](?!\d{3})(?!(?<=\.)\d)|\s(?:and|&|of|in)\s|\((?!\d)))"
_PAGE = r"(?:\d{1,6}|[ivxl]{1,7}|[A-Z]-\d{1,3})(?!\w|\.\d)"
_ITEM = r"\((?:[a-zA-Z]|[ivx]+|\d\d?)\)"
_NUMBER = (
    rf"(?:\d{{1,4}}[A-Za-z]?|[IVX]{{1,6}}|[A-Z])(?:\.(?:\d{{1,3}}[a-z]?|[A-Za-z]))*(?!\w)(?:\s?{_ITEM})*"
)
_CELL = r"\$?[A-Z]{1,3}\$?\d{1,7}(?!\w)"
_CELLS = rf"{_CELL}(?:[:–-]{_CELL})?"
_QUOTED = r"""(?:“(?<value>[^“”\n]{1,200})”|"(?<value>[^"\n]{1,200})"|['‘](?<value>[^'‘’\n]{1,200})['’](?!\w)
    |«\s?(?<value>[^«»\n]{1,200}?)\s?»)""".replace("\n    ", "")
_WORDS = r"(?<value>[^\W\d](?:[^()\[\]【】;|\n“\",.:*`]|\.(?=\d)){0,80}(?<![\s—–-]))"
_HEADING = r"(?:§|(?i:sections?|heading|under(?: the)?(?: heading)?|chapter|clause|slide))"


def _several(one: str) -> str:
    """In "p. 3, 30 days pass", 30 is not a page."""
    span = rf"(?<value>{one}(?:{DASH}{one})?)"
    return rf"{span}(?:{_NEXT}{span}{_ENDS})*(?:\s?ff?\.)?"


_PAGE_WORD = r"(?:(?i:pp?\.?|pgs?\.?|pages?|seiten?|p[áa]g(?:s?\.|inas?))|S\.)\s?[:=]?\s?"
_CLAUSE_WORD = (
    r"(?:§§?|(?i:(?:sub-?)?(?:sections?|clauses?)|articles?|chapters?|(?:secs?|cl|arts?|ch|ss?)\.|sec|cl))"
)
_EXHIBIT_WORD = (
    r"(?:¶¶?|(?i:tables?|figures?|fig\.|charts?|appendix|annex|schedule|exhibit|attachment|addendum|part|items?"
    r"|(?:foot)?notes?|paragraphs?|paras?\.?|bullet|step|chunk))"
)
_FORMS: list[tuple[Kind, str]] = [
    ("clause", rf"{_CLAUSE_WORD}\s?(?<value>\d[\d.]*){_ITEM}(?:(?:{DASH}|{_NEXT}){_ITEM})+"),  # §5.3(a)–(c)
    ("leaf", r"(?:p\. |第 )[^()\n,;]{1,20}? \(PDF (?:p\. |第 )(?<value>\d{1,6})(?: 页)?\)"),
    ("leaf", rf"(?:#page=|PDF\s{_PAGE_WORD}){_several(_PAGE)}"),
    ("page", rf"(?:(?i:printed)\s)?(?:{_PAGE_WORD}|(?<={PAGE_CELL}\s*)){_several(_PAGE)}"),
    ("page", rf"第 ?(?<value>\d{{1,6}}(?:{DASH}\d{{1,6}})?) ?页"),
    ("slide", rf"(?:(?i:slides?|diapositives?|folien?|幻灯片)\s?|#slide=){_several(_PAGE)}"),
    ("lines", rf"(?:(?i:lines?\s|ll?\.\s?)|L)(?<value>\d{{1,9}}(?:{DASH}L?\d{{1,9}})?)(?!\w)"),
    ("cells", rf"(?<value>(?:[\w\\]+|'(?:[^'\n]|'')+')!(?:{_CELLS}|(?=[\s,;；)）]|$)))"),
    ("cells", rf"(?i:cells?|range)\s{_several(_CELLS)}"),
    ("cells", rf"(?i:rows?)\s{_several(r'[0-9]{1,7}(?![0-9])')}"),
    ("sheet", rf"(?i:(?:work)?sheet|tab):?\s(?:{_QUOTED}|(?<value>[\w-]+(?: [\p{{Lu}}\d]\w*(?<!{_CELL}))*))"),
    ("sheet", rf"(?:{_QUOTED}|(?<value>\p{{Lu}}\w*))\s(?:sheet|tab)\b"),
    (
        "clause",
        rf"(?:{_CLAUSE_WORD}\s?|(?<={SECTION_CELL}\s*)){_several(_NUMBER)}(?<!{SECTION_CELL}\s*[A-Z])",
    ),
    ("clause", rf"§(?<value>{CLAUSE})(?![\w ])"),
    ("clause", r"(?:¶¶?|(?i:paragraphs?|paras?\.?))\s?(?=\d+\.\d)" + _several(_NUMBER)),
    ("exhibit", rf"(?<value>{_EXHIBIT_WORD}\s?{_NUMBER}(?:{DASH}{_NUMBER})?)"),
    ("title", rf"{_HEADING}:?\s?{_QUOTED}"),
    ("title", rf"{_QUOTED}\s(?i:section|heading|clause)\b"),
    ("title", r"#(?<value>[\w%-]+)"),
]
# These could be ordinary prose, so they count only where nothing but a citation is expected.
_BARE_FORMS: list[tuple[Kind, str]] = [
    ("page", rf"(?:at\s|(?<=:)){_several(_PAGE)}{_ENDS}"),
    ("cells", rf"(?<value>{_CELLS}){_ENDS}"),
    ("clause", rf"(?<value>\d{{1,3}}(?:\.\d{{1,3}})+(?:\(\w+\))*)(?:{_ENDS}|(?=\s\p{{Lu}}))"),
    ("title", rf"{_HEADING}(?::\s?|\s|(?<=§)){_WORDS}"),
]
_NAMED: list[tuple[Kind, regex.Pattern[str]]] = [(kind, regex.compile(form)) for kind, form in _FORMS]
_BARE: list[tuple[Kind, regex.Pattern[str]]] = [(kind, regex.compile(form)) for kind, form in _BARE_FORMS]
_CAPTION = regex.compile(rf"{_QUOTED}|\((?=\p{{Lu}}){_WORDS}\)|\*{_WORDS}\*|(?=\p{{Lu}}){_WORDS}")
_WITHIN = regex.compile(rf"§ ?“(?<within>{ATTACHMENT}[^“”\n]+)” ")
_JOINT = regex.compile(rf"[`*_]{{0,2}}(?:[,，:†]|\s?[>›→/|—–]|\s-|\s*[{PAGE_CELL}{SECTION_CELL}])?\s*")
_JOINT_WORD = regex.compile(r"(?:at|on|in|and|&)\s")
_OPENS = regex.compile(r"[(\[]")
_CLOSES = regex.compile(r"\)|\](?!\()")
_REMARK = regex.compile(r" \(OCR\)")
# Where a place may start that follows no file's name.
STARTS = regex.compile(
    rf"(?<![\w.'’/#-])(?:PDF\s)?(?:{_PAGE_WORD}|{_CLAUSE_WORD}\s?|(?i:slides?)\s)(?=[\dA-Zivx“\"'‘])"
)
_LONGEST_CAPTION = 8  # words


@dataclass(frozen=True)
class Landmark:
    written: str
    kind: Kind
    value: str
    within: str = ""  # the title of an e-mail's attachment
    loose: bool = False  # it may be a description, so the file need not have it


def landmarks_at(text: str, at: int, end: int, bare: bool) -> tuple[list[Landmark], int]:
    """The places that `text` names from `at` on, and where they end. `bare` is true within a citation."""
    found: list[Landmark] = []
    while len(found) < 50 and (joint := _JOINT.match(text, at, end)):
        word, opener = _JOINT_WORD.match(text, joint.end(), end), _OPENS.match(text, joint.end(), end)
        more, stop = _one(text, joint.end(), end, bare)
        if not more and word:
            more, stop = _one(text, word.end(), end, bare)
        if not more and opener and not found:  # a.pdf (p. 3)
            more, stop = landmarks_at(text, opener.end(), min(end, at + 200), bare=False)
            more, stop = (more, stop + 1) if _CLOSES.match(text, stop, end) else ([], at)
        if not more and joint.end() > at and "\n" not in joint[0] and (bare or (found and opener)):
            more, stop = _caption(text, joint.end(), end, found)
        if not more:
            break
        remark = _REMARK.match(text, stop, end)
        found, at = found + more, remark.end() if remark else stop
    return list(_with_sheets(found)), at


def _one(text: str, at: int, end: int, bare: bool) -> tuple[list[Landmark], int]:
    within = _WITHIN.match(text, at, end)
    for start in (within.end(), at) if within else (at,):
        for kind, pattern in _NAMED + _BARE * bare:
            if found := pattern.match(text, start, end):
                title = within["within"] if within and start > at else ""
                values = found.captures("value")
                label = text[at : found.starts("value")[0]] or ("p. " if kind == "page" else "")
                is_whole = len(values) == 1 and text.startswith(label, at)
                written = [text[at : found.end()]] if is_whole else [label + one for one in values]
                loose = kind == "exhibit" or (
                    kind == "title" and label == "#"
                )  # Sites spell anchors in many ways.
                return [
                    Landmark(one, kind, value, title, loose)
                    for one, value in zip(written, values, strict=True)
                ], found.end()
    return [], at


def _caption(text: str, at: int, end: int, before: list[Landmark]) -> tuple[list[Landmark], int]:
    """A heading with no word to announce it. A longer quotation is left to the claim."""
    found = _CAPTION.match(text, at, end)
    # A full stop within a word is that of another file's name.
    if not found or len(found[0].split()) > _LONGEST_CAPTION or regex.match(r"\.\w", text, pos=found.end()):
        return [], at
    if before and found[0][0] in '“"' and len(found[0].split()) > 3 and not found["value"].istitle():
        return [], at
    return [Landmark(found[0], "title", found["value"], loose=True)], found.end()


def _with_sheets(found: list[Landmark]) -> Iterator[Landmark]:
    """Cells that follow a sheet's name are on that sheet."""
    sheet = ""
    for one, following in zip(found, [*found[1:], None], strict=False):
        if one.kind in ("sheet", "title") and following and following.kind == "cells":
            sheet = one.value
        elif one.kind == "cells" and sheet and "!" not in one.value:
            yield replace(one, written=f"{sheet} {one.written}", value=f"{sheet}!{one.value}")
        else:
            yield one
