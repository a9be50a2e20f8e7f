"""A DOC file, written as the parts of a DOCX file, so that one reader serves both.

The libraries for this format glue raised digits to their neighbours, and miscount clauses.
"""

import re
from bisect import bisect_left
from itertools import pairwise

from olefile import OleFileIO

from ....errors import Unreadable
from ..container import Element
from ..layout import Layout
from ..limits import MAX_DEPTH, TOO_DEEP
from .binary_styles import Formatting, add, allowed, integer
from .compound import ROW_SHAPE, Area, Compound, Cursor, Settings
from .parts import Part, Parts, W

_PARAGRAPH = re.compile(r"[^\r\x07\x0c]*.?", re.DOTALL)
_TOKEN = re.compile(r"[^\x00-\x1f]+|.", re.DOTALL)
_ELEMENTS = {"\t": "tab", "\x0b": "br", "\x0e": "br", "\x1e": "noBreakHyphen"}
_FIELD_MARKS = {"\x13": "begin", "\x14": "separate", "\x15": "end"}
_NOTES = {
    "footnote": (Area.FOOTNOTE_MARKS, 2),
    "endnote": (Area.ENDNOTE_MARKS, 2),
    "comment": (Area.COMMENT_MARKS, 30),
}
_DELETED, _SYMBOL, _IS_FORM, _DATA_OFFSET = 0x0800, 0x6A09, 0x0806, 0x6A03
_IN_TABLE, _TABLE_DEPTH, _ENDS_ROW, _ENDS_INNER_CELL, _ENDS_INNER_ROW = 0x2416, 0x6649, 0x2417, 0x244B, 0x244C
_IS_HEADER = 0x3404
_UNSET = 25  # in a form field, which then has its default
_SLACK = 40  # twentieths of a point by which the edges of one column may differ


def parts(file: OleFileIO, layout: Layout) -> Parts:
    if not file.exists("WordDocument"):
        raise Unreadable("it is not a Word file, though it has the name of one")
    stored = Compound(file)
    if stored.has_late_formatting:
        layout.miss("the formatting that a fast save added, which may strike or hide words")
    return _Writer(stored).parts()


class _Writer:
    def __init__(self, file: Compound) -> None:
        self._file = file
        self._formatting = Formatting(file)
        self._marks: dict[int, tuple[str, int]] = {}  # the kind and number of the note at each position
        self._fields: list[Element] = []  # the last mark of each open field

    def parts(self) -> Parts:
        file = self._file
        others = {"styles": Part(self._formatting.styles()), "numbering": Part(self._formatting.numbering())}
        for kind, (area, entry_size) in _NOTES.items():
            notes = others[f"{kind}s"] = Part(add(None, f"{kind}s"))
            marks, bounds = file.positions(area, entry_size)[0][:-1], file.positions(area + 1, 0)[0]
            for number, (mark, (start, stop)) in enumerate(
                zip(marks, pairwise(sorted(bounds)), strict=False)
            ):
                self._marks[mark] = kind, number
                self._add_story(add(notes.root, kind, id=number), file.stories[kind][start:stop])
        document, margins = add(None, "document"), add(None, "hdr")
        for parent, story in ((document, "main"), (document, "text boxes"), (margins, "margins")):
            self._add_story(parent, file.stories[story])
        return Parts(Part(document), others, [Part(margins)])

    def _add_story(self, parent: Element, story: range) -> None:
        """Tables are not stored as such: each paragraph tells how deep in them it is, and what it ends."""
        cells = [parent]  # the open cell at each depth
        shapes: dict[Element, dict[Element, Settings]] = {}  # each table's rows
        for found in _PARAGRAPH.finditer(self._file.text, story.start, story.stop):
            if not found[0]:
                continue
            settings = self._file.paragraph_at(found.end() - 1)
            depth = max(integer(settings, _TABLE_DEPTH), integer(settings, _IN_TABLE), 0)
            if depth > MAX_DEPTH:
                raise Unreadable(TOO_DEEP)
            del cells[depth + 1 :]
            while len(cells) <= depth:
                cells.append(add(add(add(cells[-1], "tbl"), "tr"), "tc"))
            row = cells[-1].getparent()
            if depth and integer(settings, _ENDS_ROW if depth == 1 else _ENDS_INNER_ROW):
                row.remove(cells[-1])
                shapes.setdefault(row.getparent(), {})[row] = settings
                cells[-1] = add(add(row.getparent(), "tr"), "tc")
                continue
            self._add_paragraph(add(cells[-1], "p"), settings, *found.span())
            if depth and (found[0].endswith("\x07") or integer(settings, _ENDS_INNER_CELL)):
                cells[-1] = add(row, "tc")
        for rows in shapes.values():
            _merge_cells(rows)

    def _add_paragraph(self, paragraph: Element, settings: Settings, start: int, stop: int) -> None:
        look = self._formatting.add_paragraph(paragraph, settings)
        self._formatting.add_run(look, self._file.run_at(stop - 1)[0])
        if self._file.text[start:stop] == "\x0c":  # A page or section break alone has no number.
            add(look, "sectPr")
        while start < stop:
            settings, end = self._file.run_at(start)
            for token in _TOKEN.finditer(self._file.text, start, min(end, stop)):
                run = add(add(paragraph, "del") if integer(settings, _DELETED) & 1 else paragraph, "r")
                self._formatting.add_run(run, settings)
                self._add_content(run, token[0], token.start(), settings)
            start = max(end, start + 1)

    def _add_content(self, run: Element, text: str, position: int, settings: Settings) -> None:
        if position in self._marks:
            kind, number = self._marks[position]
            add(run, f"{kind}Reference", id=number, customMarkFollows=int(text >= " "))
        if text in _FIELD_MARKS:
            mark = add(run, "fldChar", fldCharType=_FIELD_MARKS[text])
            self._fields[len(self._fields) - (text != "\x13") :] = [mark] * (text != "\x15")
        elif text == "\x01" and self._fields and integer(settings, _IS_FORM):
            _add_form(self._fields[-1], Cursor(self._file.data, integer(settings, _DATA_OFFSET) + 68))
        elif text in _ELEMENTS:
            add(run, _ELEMENTS[text])
        elif _SYMBOL in settings and text >= " ":
            font, code = Cursor(settings[_SYMBOL]).numbers("HH")
            for _ in text:
                add(run, "sym", font=self._formatting.fonts.get(font, ""), char=f"{code:X}")
        else:
            in_code = self._fields and self._fields[-1].get(f"{W}fldCharType") == "begin"
            add(run, "instrText" if in_code else "t").text = allowed(text.rstrip("\r"))


def _add_form(mark: Element, cursor: Cursor) -> None:
    if cursor.take(4) != b"\xff" * 4:  # A hyperlink keeps other data in the same way.
        return
    flags = cursor.number("H4x")
    kind, state = flags & 3, flags >> 2 & 31
    if not kind:  # A text field has its value as its result.
        return
    cursor.text(2)
    default = cursor.number()
    state = default if state == _UNSET else state
    if kind == 1:
        add(add(add(mark, "ffData"), "checkBox"), "checked", val=state)
        return
    for _ in range(5):  # its format, two texts of help, and two macros
        cursor.text(2)
    menu = add(add(mark, "ffData"), "ddList")
    add(menu, "result", val=state)
    for _ in range(cursor.number("2xH2x")):
        add(menu, "listEntry", val=cursor.text())


def _merge_cells(rows: dict[Element, Settings]) -> None:
    """A cell spans the columns between its edges, where any row's edge makes a column."""
    shapes = {row: Cursor(settings[ROW_SHAPE]) for row, settings in rows.items() if ROW_SHAPE in settings}
    edges = {row: shape.numbers(f"{shape.number('B') + 1}h") for row, shape in shapes.items()}
    every = sorted({edge for row in edges.values() for edge in row})
    columns = every[:1] + [edge for before, edge in pairwise(every) if edge - before > _SLACK]
    for row, shape in shapes.items():
        places = [bisect_left(columns, edge + 1) - 1 for edge in edges[row]]
        for cell, (left, right) in zip(list(row), pairwise(places), strict=False):
            flags = int.from_bytes(shape.take(20)[:2], "little")
            look = add(cell, "tcPr")
            add(look, "gridSpan", val=right - left)
            for name, continues in (("hMerge", flags & 3 == 2), ("vMerge", flags >> 5 & 3 == 1)):
                add(look, name, val="continue" if continues else "restart")
        look = add(row, "trPr")
        add(look, "gridBefore", val=places[0])
        add(look, "tblHeader", val=integer(rows[row], _IS_HEADER))
