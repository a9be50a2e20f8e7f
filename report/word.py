"""A result as a Word document, with Word's own headings, lists and tables."""

import io
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Inches, Pt, RGBColor, Twips

from ..answer.result import Result
from ..corpus.own_output import SIGNATURE
from ..text.safe import exact, one_line
from . import wording
from .grid.view import View
from .grid.word import table_blocks
from .labels import labels
from .layout import Block, arrange
from .sentences import Span, spans_of

COLOURS = {"aside": "5D6570", "source": "5D6570", "doubt": "855400", "failure": "B3261E", "person": "2456B3"}
LINK_COLOUR = "2456B3"
MONOSPACE = "Consolas"
INDENT = 360  # for each level of a list, in twentieths of a point
DEEPEST = 8  # Word has nine levels
_NOT_XML = dict.fromkeys([0xFFFE, 0xFFFF])


def render_word(result: Result) -> bytes:
    words, view = labels(result.language), View(result) if result.table else None
    blocks = list(table_blocks(view)) if view else arrange(result)
    writer = _Writer(min((block.number for block in blocks if block.kind == "heading"), default=1))
    properties = writer.document.core_properties
    properties.title = one_line(result.question, 200).translate(_NOT_XML)
    properties.author, properties.comments = "", SIGNATURE
    properties.created = properties.modified = datetime.now(UTC)
    if view:
        writer.make_landscape()
    if status := wording.status(result, words):
        writer.paragraph([Span("".join(status), bold=True)])
    writer.blocks(blocks, 0)
    for line in [] if view else wording.not_covered(result, words):
        writer.paragraph([Span(line)])
    title, todos = wording.shown_todos(result, words)
    if todos:
        writer.paragraph([Span(title)], "Heading 1")
    for todo in todos:
        text = f"{todo['id']}{words.colon}{todo['content']} ({words.todo_status[todo['status']]})"
        writer.paragraph([Span(one_line(text))], "List Bullet")
    for pending in result.pending:
        if pending.kind == "action":
            writer.paragraph([Span(one_line(words.action_waits.format(id=pending.id, tool=pending.tool)))])
            writer.paragraph([Span(exact(pending.args or {}, indent=2))], "Code")
            if pending.outcome_unknown:
                writer.paragraph([Span(words.outcome_unknown, bold=True)])
    footer = view.footer() if view else wording.footer(result, words)
    for line in filter(None, [*wording.notes(result, words), footer]):
        writer.paragraph([Span(line, "aside", italic=True)])
    return writer.saved()


class _Writer:
    def __init__(self, top_heading: int) -> None:
        self.top_heading = top_heading
        self.document: Any = docx.Document()  # its types do not cover the XML that lists and links need
        code = self.document.styles.add_style("Code", WD_STYLE_TYPE.PARAGRAPH)
        code.base_style = self.document.styles["Normal"]
        code.font.name, code.font.size, code.font.no_proof = MONOSPACE, Pt(9.5), True
        code.paragraph_format.line_spacing = 1
        section = self.document.sections[0]
        section.left_margin = section.right_margin = Inches(1)
        # Adding at the end, or by a style's name, searches the document each time, and a table's is long.
        self.end = self.document.add_paragraph()
        self.style_ids = {style.name: style.style_id for style in self.document.styles}

    def make_landscape(self) -> None:
        section = self.document.sections[0]
        section.orientation = WD_ORIENT.LANDSCAPE
        section.page_width, section.page_height = section.page_height, section.page_width
        section.left_margin = section.right_margin = Inches(0.7)

    def saved(self) -> bytes:
        self.end._p.getparent().remove(self.end._p)
        self.document.save(stream := io.BytesIO())
        return stream.getvalue()

    def blocks(self, blocks: list[Block], depth: int) -> None:
        for block in blocks:
            spans = spans_of(block.sentences)
            match block.kind:
                case "heading":
                    self.paragraph(spans, f"Heading {block.number - self.top_heading + 1}")
                case "code":
                    self.paragraph([Span(block.text)], "Code", depth)
                    if spans:
                        self.paragraph(spans, depth=depth)
                case "passage":
                    self.paragraph(spans).paragraph_format.keep_with_next = True
                    self.paragraph([Span(block.text)], "Code", depth + 1)
                case "table":
                    self.table(block)
                case "bullet" | "step" | "task":
                    self.listing(block, min(depth, DEEPEST))
                case "quote":
                    self.paragraph(spans, "Quote", depth + 1)
                case _:
                    self.paragraph(spans, depth=depth)

    def paragraph(self, spans: list[Span], style: str = "Normal", depth: int = 0) -> Any:
        paragraph = self.end.insert_paragraph_before()
        if style != "Normal":
            paragraph._p.style = self.style_ids[style]
        if depth:
            paragraph.paragraph_format.left_indent = Twips(INDENT * depth)
        _fill(paragraph, spans)
        return paragraph

    def listing(self, block: Block, depth: int) -> None:
        numbering = self.numbering(block, depth)
        for item in block.children:
            style = "List Number" if block.kind == "step" else "List Bullet"
            own = self.paragraph(spans_of(item.sentences), style)._p.get_or_add_pPr().get_or_add_numPr()
            own.get_or_add_ilvl().val, own.get_or_add_numId().val = depth, numbering
            self.blocks(item.children, depth + 1)

    def numbering(self, block: Block, depth: int) -> int:
        """Each list gets its own, or Word would count on from the list before."""
        known = self.document.part.numbering_part.element
        name = 1 + max(map(int, known.xpath("w:abstractNum/@w:abstractNumId")))
        form, marker = {"step": ("decimal", f"%{depth + 1}."), "task": ("bullet", "☐")}.get(
            block.kind, ("bullet", "•")
        )
        definition = parse_xml(
            f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{name}"><w:lvl w:ilvl="{depth}">'
            f'<w:start w:val="{block.children[0].number}"/><w:numFmt w:val="{form}"/>'
            f'<w:lvlText w:val="{marker}"/><w:lvlJc w:val="left"/>'
            f'<w:pPr><w:ind w:left="{INDENT * (depth + 1)}" w:hanging="{INDENT}"/></w:pPr>'
            "</w:lvl></w:abstractNum>"
        )
        known.find(qn("w:num")).addprevious(definition)
        return known.add_num(name).numId

    def table(self, block: Block) -> None:
        table = self.document.add_table(0, len(block.rows[0]), "Table Grid")
        self.end._p.addprevious(table._tbl)
        for row in block.rows:
            for cell, sentences in zip(table.add_row().cells, row, strict=True):
                _fill(cell.paragraphs[0], spans_of(sentences), bold=row is block.rows[0])
        table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # repeated on each page
        self.paragraph([])  # Word joins tables that touch, and leaves no space under one.


def _fill(paragraph: Any, spans: list[Span], bold: bool = False) -> None:
    for span in spans:
        run = paragraph.add_run(span.text.translate(_NOT_XML))
        run.bold, run.italic = bold or span.bold or None, span.italic or None
        if span.code:
            run.font.name = MONOSPACE
        if colour := LINK_COLOUR if span.link else COLOURS.get(span.role):
            run.font.color.rgb = RGBColor.from_string(colour)
        if span.link:
            run.underline = True
            target = paragraph.part.relate_to(span.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            link = OxmlElement("w:hyperlink", {qn("r:id"): target})
            run._r.addprevious(link)
            link.append(run._r)
