"""Reading a model's Markdown as marked sentences. Only text and styles survive: no HTML and no image."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import count, groupby, takewhile

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from ..answer.marks import MARK, Mark
from ..models.replies import BadReply
from ..state import Run, Spot
from .loose_markdown import meant_lines, mended_blocks, mended_text, without_breaks
from .typed_citations import without_citations

ITEMS = ("bullet", "step", "task")
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("reference")
_WRAPPED = re.compile(r"(`{3,})(?:markdown|md)?\n((?:(?!\n\1\n).)*)\n\1", re.DOTALL)
_CLOSING = re.compile(r"(?:[ \u00a0\u202f]?[.,;:!?]+(?![\w/])|[。，；：！？）)”»])+")
_ENDS_SENTENCE = re.compile(r"[.:!?。：！？][)）\"”»]*\s*$")
_TICKED = re.compile(r"^\[[xX]\] ")
_LAST_WORD = re.compile(r"\w{1,30}\W{0,2}\Z")


@dataclass
class Sentence:
    """The text that one mark stands behind, or what is left of a block after its last mark."""

    runs: list[Run]
    spot: Spot
    mark: Mark | None = None

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    @property
    def row(self) -> tuple[str, int]:
        """Its block, and its row if that is a table."""
        return self.spot.block, (self.spot.cell or (0, 0))[0]

    @property
    def is_title(self) -> bool:
        return not self.mark and (self.spot.kind == "heading" or 0 in (self.spot.cell or ()))


def read_draft(markdown: str, known: str, paths: Collection[str] = ()) -> list[Sentence]:
    """A link, or what looks like a citation, must come from `known`: the question and the evidence."""
    reader = _Reader(known, paths)
    try:
        for node in SyntaxTreeNode(_PARSER.parse(mended_blocks(unwrapped_reply(markdown)))).children:
            reader.block(node, Spot())
    except RecursionError:
        raise BadReply("its Markdown is nested too deeply") from None
    return _without_lone_marks(reader.found)


def unwrapped_reply(markdown: str) -> str:
    """Some models put all their Markdown in a fence. A fence with no mark in it is a snippet."""
    whole = _WRAPPED.fullmatch(markdown.strip())
    return whole[2] if whole and MARK.search(whole[2]) else markdown.strip()


@dataclass
class _Reader:
    known: str
    paths: Collection[str]
    found: list[Sentence] = field(default_factory=list)
    names: Iterator[int] = field(default_factory=count)

    def block(self, node: SyntaxTreeNode, around: Spot) -> None:
        spot = around.but(block=str(next(self.names)))
        match node.type:
            case "paragraph":
                for line in meant_lines(node.children[0].content):
                    self.inline(line, spot.but(block=str(next(self.names))))
                    spot = Spot(depth=spot.depth) if spot.kind in ITEMS else spot  # it goes on under its item
            case "heading":
                self.inline(node.children[0].content, spot.but(kind="heading", depth=int(node.tag[1])))
            case "fence" | "code_block" if node.content.strip():
                language = re.match(r"[\w+#-]{0,20}", node.info)
                spot = spot.but(kind="code", language=language[0] if language else "")
                self.found.append(Sentence([Run(text=node.content.strip("\n"))], spot))
            case "blockquote":
                for child in node.children:
                    self.block(child, around.but(kind="quote"))
            case "bullet_list" | "ordered_list":
                for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                    own = (
                        Spot(kind="step", number=number)
                        if node.type == "ordered_list"
                        else Spot(kind="bullet")
                    )
                    for at, child in enumerate(item.children):
                        self.block(child, (Spot() if at else own).but(depth=around.depth + 1))
            case "table":
                for row, cells in enumerate(row for part in node.children for row in part.children):
                    for column, cell in enumerate(cells.children):
                        self.inline(cell.children[0].content, spot.but(kind="cell", cell=(row, column)))

    def inline(self, source: str, spot: Spot) -> None:
        if spot.kind in ("bullet", "step") and source.startswith("[ ] "):
            source, spot = source[4:], spot.but(kind="task")
        elif spot.kind in ("bullet", "step"):  # An empty box would say the opposite.
            source = _TICKED.sub("✓ ", source)
        source = mended_text(without_citations(source, self.known, self.paths))
        parts = self.parts(SyntaxTreeNode(_PARSER.parseInline(source)).children[0], Run(text=""))
        self.found += _sentences(list(parts), spot)

    def parts(self, node: SyntaxTreeNode, style: Run) -> Iterator[Run | Mark]:
        if node.type == "text":
            text, done = without_breaks(node.content), 0
            for mark in MARK.finditer(text):
                # The evidence's own braces, as in "Hello {0}", are text.
                word = _LAST_WORD.search(text, max(mark.start() - 32, 0), mark.start())
                if not (word and word[0] + mark[0] in self.known):
                    yield from (style.but(text=text[done : mark.start()]), Mark.read(mark[1]))
                    done = mark.end()
            yield style.but(text=text[done:])
        elif node.type == "code_inline":
            yield style.but(text=node.content, code=True)
        elif node.type in ("softbreak", "hardbreak"):
            yield style.but(text=" ")
        elif node.type in ("strong", "em"):
            style = style.but(**{"bold" if node.type == "strong" else "italic": True})
        elif node.type == "link":
            style = style.but(link=self.held(str(node.attrs["href"])))
        for child in node.children:
            yield from self.parts(child, style)

    def held(self, address: str) -> str:
        spellings = "|".join(map(re.escape, {address, _PARSER.normalizeLinkText(address)}))
        is_whole = re.search(rf"(?:{spellings})(?![\w=&%-]|[./]\w)", self.known)
        return address if is_whole and re.match(r"https?://|mailto:", address) else ""


def _sentences(parts: list[Run | Mark], spot: Spot) -> list[Sentence]:
    pieces = [Sentence([], spot)]
    for part in parts:
        last = pieces[-1]
        if isinstance(part, Mark):
            last.mark = last.mark.joined(part) if last.mark else part
        elif not last.mark:
            last.runs.append(part)
        else:
            closing = None if part.code else _CLOSING.match(part.text)
            cut = closing.end() if closing else 0
            last.runs.append(part.but(text=part.text[:cut]))
            pieces += [Sentence([part.but(text=part.text[cut:])], spot)] if part.text[cut:] else []
    found: list[Sentence] = []
    for piece in pieces:
        # Marks inside a sentence part it only where its support changes.
        above = found[-1] if found and not _ENDS_SENTENCE.search(found[-1].text) else None
        if above and above.mark and (not piece.mark or piece.mark.support == above.mark.support):
            above.runs += piece.runs
            above.mark = above.mark.joined(piece.mark or above.mark)
        elif piece.mark or piece.text.strip():
            found.append(piece)
    return [Sentence(_tidy(one.runs), spot, one.mark) for one in found]


def _tidy(runs: list[Run]) -> list[Run]:
    filled = [run for run in runs if run.text]
    styles = groupby(filled, lambda run: run.but(text=""))
    runs = [style.but(text="".join(run.text for run in alike)) for style, alike in styles]
    if runs:
        runs[0] = runs[0].but(text=runs[0].text.lstrip())
        runs[-1] = runs[-1].but(text=runs[-1].text.rstrip())
    return [run for run in runs if run.text]


def _without_lone_marks(sentences: list[Sentence]) -> list[Sentence]:
    """A mark with no words backs the sentence or table above it, or in a column of sources, its row."""
    kept: list[Sentence] = []
    sources = set()
    for one in sentences:
        if not one.mark or any(map(str.isalnum, one.text)) or (one.spot.cell and one.text.strip(" .,;()")):
            kept.append(one)
        elif kept and kept[-1].spot.cell:
            sources |= {(one.spot.block, one.spot.cell[1])} if one.spot.cell else set()
            for other in (other for other in _cells_backed_by(one, kept) if not other.mark):
                other.mark, other.spot = one.mark, other.spot.but(by_row=True)
        elif kept:
            kept[-1].mark = kept[-1].mark.joined(one.mark) if kept[-1].mark else one.mark
    filled = {(one.spot.block, one.spot.cell[1]) for one in kept if one.spot.cell and one.spot.cell[0]}
    return [
        one for one in kept if not one.spot.cell or (one.spot.block, one.spot.cell[1]) not in sources - filled
    ]


def _cells_backed_by(lone: Sentence, above: list[Sentence]) -> list[Sentence]:
    """Those of its own row, or if it stands under the table, all but the header's."""
    table = above[-1].spot.block
    if row := list(takewhile(lambda one: one.row == lone.row, reversed(above))):
        return row
    return list(takewhile(lambda one: one.spot.block == table and one.row[1], reversed(above)))
