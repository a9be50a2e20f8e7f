"""The text of a Word document: what it shows once all tracked changes are accepted."""

from collections import Counter
from collections.abc import Iterator

from ....errors import Unreadable
from ....text.decoding import decode
from .. import drawings
from ..clauses import typed_number
from ..container import RELATED, ZIP, Element, Package, name_of
from ..counting import counted
from ..equations import from_office
from ..flow import (
    UNKNOWN,
    Cell,
    Draft,
    Grid,
    Item,
    Paragraph,
    Run,
    comment,
    labelled,
    note,
    paragraphs_in,
    tidy,
    written,
)
from ..layout import Layout
from ..symbols import in_font
from .embedded import web_page
from .fields import Field
from .numbering import Numbering
from .parts import Part, Parts, W, children, find, is_on, value
from .styles import Properties, Styles, has, heading_level, whole

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_REMOVED = ("del", "moveFrom")
_CHANGES = [W + name for name in (*_REMOVED, "ins", "moveTo", "cellIns", "cellDel")]
_NOTE_STYLES = {"footnote": "decimal", "endnote": "lowerRoman"}
_WIDEST = 64  # columns; Word allows no more


class Body:
    def __init__(self, parts: Parts, layout: Layout) -> None:
        self._parts, self._layout = parts, layout
        self._part = parts.document  # the one being read, whose links apply
        self._styles = Styles(parts)
        self._numbering = Numbering(parts, self._styles)
        self._fields: list[Field] = []
        self._notes = {
            (kind, each.get(f"{W}id")): each
            for kind in (*_NOTE_STYLES, "comment")
            for each in parts.all(f"{kind}s", kind)
        }
        self._note_counts: Counter[str] = Counter()
        self._sections = [
            each
            for each in parts.document.root.iter(f"{W}sectPr")
            if name_of(each.getparent()) != "sectPrChange"
        ]
        self._section = 0
        self._in_margin = False

    def items(self) -> list[Item]:
        roots = (
            part.root for part in (self._parts.document, *self._parts.others.values(), *self._parts.margins)
        )
        self._layout.tracked |= any(next(root.iter(*_CHANGES), None) is not None for root in roots)
        if self._parts.document.root.tag != f"{W}document":
            raise Unreadable("it is not a Word file, though it has the name of one")
        return self._apart(self._parts.document.root, self._parts.document)

    def margins(self) -> list[Item]:
        self._in_margin = True
        return [item for part in self._parts.margins for item in self._apart(part.root, part)]

    def _apart(self, element: Element, part: Part) -> list[Item]:
        """The main text, a note or a text box. Each has its own open fields."""
        outer = self._part, self._fields
        self._part, self._fields = part, []
        items = self._blocks(element)
        if not all(each.in_result for each in self._fields):
            self._layout.miss("the text after a field that is never closed")
        self._part, self._fields = outer
        return items

    def _blocks(self, parent: Element) -> list[Item]:
        items: list[Item] = []
        draft = Draft()
        for element in _outermost(parent, "p", "tbl", "altChunk", "oMathPara"):
            match name_of(element):
                case "p":
                    properties = self._styles.of_paragraph(element)
                    self._gather(element, properties, draft)
                    # A paragraph whose end is deleted runs on into the next.
                    if all(find(element, f"pPr/rPr/{name}") is None for name in _REMOVED):
                        items += self._paragraph(element, properties, draft)
                        draft = Draft()
                case "tbl":
                    items.append(self._table(element))
                case "altChunk":
                    items += self._chunk(element)
                case _:
                    items.append(Paragraph(tidy(from_office(element))))
        return (
            [*items, *draft.before, Paragraph(written(draft.runs), notes=draft.notes), *draft.after]
            if draft.runs
            else items
        )

    def _paragraph(self, element: Element, properties: Properties, draft: Draft) -> list[Item]:
        text = written(draft.runs)
        if "sectPr" in properties:
            self._end_section()
            if not text:  # It is only a section break, which has no number.
                return draft.before
        label = self._numbering.next(properties)  # Word counts a hidden paragraph too.
        if not text and has(self._styles.of_run(find(element, "pPr/rPr"), properties), "vanish"):
            return draft.before
        level = heading_level(properties)
        number = label.number or typed_number("".join(run.text for run in draft.runs), level is not None)
        has_own_indent = find(element, "pPr/ind") is not None
        indent = whole(
            label.indent if label.indent and not has_own_indent else properties.get("indent", label.indent)
        )
        shown = labelled(label.text, text) if text or number else ""
        return [*draft.before, Paragraph(shown, level, number, indent, draft.notes), *draft.after]

    def _gather(self, parent: Element, properties: Properties, draft: Draft) -> None:
        for child in children(parent):
            name = name_of(child)
            if name == "r":
                self._run(child, self._styles.of_run(child.find(f"{W}rPr"), properties), draft)
            elif name in ("oMath", "oMathPara"):
                follows = child.getprevious() is not None and child.getprevious().tag == child.tag
                self._show("; " * follows + from_office(child), properties, draft)
            elif name == "fldSimple":
                self._fields.append(Field(code=child.get(f"{W}instr", ""), in_result=True))
                self._gather(child, properties, draft)
                self._end_field(properties, draft)
            elif name == "subDoc":
                self._layout.miss("a linked subdocument")
            elif name not in (*_REMOVED, "pPr", "sdtPr"):
                self._gather(child, properties, draft)

    def _run(self, run: Element, look: Properties, draft: Draft) -> None:
        for child in children(run):
            match name := name_of(child):
                case "t":
                    self._show(
                        in_font((child.text or "").replace("\n", " "), look.get("font", "")), look, draft
                    )
                case "sym":
                    self._show(
                        in_font(chr(int(child.get(f"{W}char", "FFFD"), 16)), child.get(f"{W}font", "")),
                        look,
                        draft,
                    )
                case "fldChar":
                    self._field_mark(child, look, draft)
                case "instrText" if self._fields:
                    self._fields[-1].code += child.text or ""
                case _ if has(look, "vanish"):
                    pass
                case "footnoteReference" | "endnoteReference" | "commentReference":
                    if self._note(child, draft):
                        return
                case "ruby":
                    base, reading = (
                        "".join(child.find(W + part).itertext(f"{W}t")) for part in ("rubyBase", "rt")
                    )
                    self._show(f"{base}({reading})", look, draft)
                case "drawing" | "pict" | "object":
                    self._drawing(child, draft)
                case _:
                    self._show(_CHARACTERS.get(name, ""), look, draft)

    def _show(self, text: str, look: Properties, draft: Draft) -> None:
        if not text or has(look, "vanish") or not all(each.in_result for each in self._fields):
            return
        for each in self._fields:
            each.has_text = True
        if self._in_margin and any(each.is_page_number for each in self._fields):
            return
        shift = {"superscript": 1, "subscript": -1}.get(look.get("vertAlign", ""), 0)
        if not shift and text.strip().isdigit() and abs(height := whole(look.get("position"))) > 3:
            shift = 1 if height > 0 else -1  # moved by 2 points or more, in place of a superscript
        draft.runs.append(Run(text, shift, has(look, "strike", "dstrike")))

    def _field_mark(self, mark: Element, look: Properties, draft: Draft) -> None:
        kind = mark.get(f"{W}fldCharType")
        if kind == "begin":
            self._fields.append(Field(find(mark, "ffData")))
        elif self._fields and kind == "separate":
            self._fields[-1].in_result = True
        else:
            self._end_field(look, draft)

    def _end_field(self, look: Properties, draft: Draft) -> None:
        if self._fields and not (ended := self._fields.pop()).has_text:
            self._show(ended.unstored_text(), look, draft)

    def _note(self, reference: Element, draft: Draft) -> bool:
        """Add the mark and its note. Says whether the rest of the run was the mark."""
        kind = name_of(reference).removesuffix("Reference")
        source = self._notes.pop((kind, reference.get(f"{W}id")), None)  # Once only, so none can hold itself.
        if source is None:
            self._layout.miss(f"a missing {kind}")
            return False
        items = self._apart(source, self._parts.others[f"{kind}s"])
        own = ""
        if kind == "comment":
            mark, text = comment(source.get(f"{W}author", ""), items)
        elif reference.get(f"{W}customMarkFollows") in ("1", "true", "on"):
            own = tidy("".join(reference.getparent().itertext(f"{W}t")))
            mark, text = note(own or "*", items)
        else:
            self._note_counts[kind] += 1
            count = self._note_counts[kind] + whole(self._note_setting(kind, "numStart"), 1) - 1
            mark, text = note(counted(count, self._note_setting(kind, "numFmt") or _NOTE_STYLES[kind]), items)
        draft.annotate(mark, text)
        draft.notes += [each for paragraph in paragraphs_in(items) for each in paragraph.notes]
        return bool(own)

    def _note_setting(self, kind: str, name: str) -> str:
        section = self._sections[self._section : self._section + 1]
        holders = [*(find(each, f"{kind}Pr") for each in section), *self._parts.all("settings", f"{kind}Pr")]
        return next(filter(None, (value(holder, name) for holder in holders)), "")

    def _end_section(self) -> None:
        self._section += 1
        for kind in _NOTE_STYLES:
            if self._note_setting(kind, "numRestart") == "eachSect":
                self._note_counts[kind] = 0

    def _drawing(self, parent: Element, draft: Draft) -> None:
        for child in children(parent):
            name = name_of(child)
            if name == "txbxContent":
                draft.anchor(self._apart(child, self._part))
            elif name == "textpath":  # WordArt, or a watermark
                draft.anchor([Paragraph(tidy(child.get("string", "")))])
            elif name == "pic":
                if not self._in_margin and (size := drawings.size_of(child)):
                    self._layout.picture(*size)
            elif name in ("OLEObject", "objectEmbed", "control"):
                self._layout.miss("an embedded object")
                draft.runs.append(Run(UNKNOWN))
            else:
                if name == "graphicData" and self._parts.package:
                    draft.anchor(
                        drawings.graphic(child, self._parts.package, self._part.links, self._layout.miss)
                    )
                self._drawing(child, draft)

    def _table(self, table: Element) -> Grid:
        grid = Grid([])
        above: dict[int, Cell] = {}  # by the column at which each starts
        for row in _outermost(table, "tr"):
            if find(row, "trPr/del") is not None:
                continue
            column = min(whole(value(row, "trPr/gridBefore")), _WIDEST)
            cells, starts = [Cell([], column)] * (column > 0), {}
            for element in _outermost(row, "tc"):
                span = max(1, min(whole(value(element, "tcPr/gridSpan")), _WIDEST))
                items = self._blocks(element)
                if column in above and _continues(element, "vMerge"):
                    starts[column] = above[column]
                    above[column].rows += 1
                    above[column].items += [
                        each
                        for each in items
                        if not isinstance(each, Paragraph) or (each.text and not each.number)
                    ]
                elif cells and _continues(element, "hMerge"):
                    cells[-1].columns += span
                else:
                    cells.append(starts.setdefault(column, Cell(items, span)))
                column += span
            if grid.header_rows == len(grid.rows) and is_on(find(row, "trPr/tblHeader")):
                grid.header_rows += 1
            grid.rows.append(cells)
            above = starts
        return grid

    def _chunk(self, chunk: Element) -> list[Item]:
        """A whole file that Word merges into the text when it opens the document."""
        package, link = self._parts.package, self._part.links.get(chunk.get(f"{RELATED}id"))
        if package and link:
            data, name = package.read(link.part), link.part.lower()
            if data.startswith(ZIP):
                return Body(Parts.of(Package(data, package)), self._layout).items()
            if (items := web_page(data, name.endswith(("htm", "html")))) is not None:
                return items
            if name.endswith(".txt"):
                return [Paragraph(tidy(line)) for line in decode(data).text.splitlines()]
        self._layout.miss(f"the embedded file {link.part}" if link else "an embedded file that is missing")
        return []


def _outermost(parent: Element, *names: str) -> Iterator[Element]:
    """Children with these names, also inside wrappers such as content controls."""
    for child in children(parent):
        if (name := name_of(child)) in names:
            yield child
        elif name not in _REMOVED:
            yield from _outermost(child, *names)


def _continues(cell: Element, merge: str) -> bool:
    return find(cell, f"tcPr/{merge}") is not None and value(cell, f"tcPr/{merge}") != "restart"
