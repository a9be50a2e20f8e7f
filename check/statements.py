"""Reading the cited claims out of Markdown or plain text."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import regex

from ..state import Support
from .blocks import Block, blocks
from .citations import Citation, Mention, mentions
from .places import Places
from .prose import CITED, Prose, unescaped

# The marks that the first release put after each claim, in each language that it wrote them in.
_SUPPORTS: dict[Support, str] = {
    "stated": "stated|énoncé|明文",
    "inferred": "inferred|déduit|推断",
    "conflicting": "conflicting|contradictoire|有冲突",
    "not_found": "not found|introuvable|未找到",
    "quoted": "quoted|cité|原文",
}
_MARK = regex.compile(
    rf"[*_]?\((?:given as |donné comme |原标为)?(?:{'|'.join(f'(?<{k}>{v})' for k, v in _SUPPORTS.items())})"
    r"(?:[,，][^()]*)?\)[*_]?"
)
_FAILED = "**✗ "
_DEFINITION = regex.compile(r"^[ \t]*\[(?<name>\^?[^\[\]\n]{1,40})\]:?[ \t]+(?<body>.+)", regex.MULTILINE)
_REFERENCE = regex.compile(
    r"\[(?<label>[^\[\]\n^]*\p{L}[^\[\]\n]*)\]\[(?<name>[^\[\]\n]+)\]|\[(?<name>[^\[\]\n]{1,40})\](?![(:])"
)
_ATTRIBUTION = regex.compile(rf"(?:^|\s)(?:[—–―]+|--)\s*[`*_(]*{CITED}[^\w]*$")
_CALLOUT = regex.compile(
    r"\W*(?:note|tip|warning|caution|important|remarque|注意|提示|说明)\W*[:：\]]", regex.I
)
_INTRODUCES = regex.compile(r"(?:\b(?:says?|reads?|states?|verbatim|quote|dit)|原文|写道)\W*$", regex.I)


@dataclass
class Statement:
    """A claim as the file makes it."""

    text: str  # empty for a citation that stands alone, as in a list of sources
    line: int
    citations: list[Citation]
    support: Support | None = None
    row: str = ""
    column: str = ""
    context: str = ""  # what else it gave as evidence, such as a tool's result
    failed: bool = False  # the file itself says that it failed review
    own: bool = False  # it is in the Markdown that we write
    borrows: bool = (
        False  # it cites nothing, and these citations of a neighbour may or may not be meant for it
    )

    @property
    def cites_tool(self) -> bool:
        """Our Markdown shows only the start of a tool's result, which is too little to judge a claim by."""
        return ") → " in self.context


@dataclass
class Reader:
    text: str
    places: Places
    notes: dict[str, tuple[Citation, ...]] = field(default_factory=dict)
    found: list[Statement] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.line_starts = [0, *(found.end() for found in regex.finditer("\n", self.text))]

    def read_notes(self, block: Block) -> None:
        """Footnotes and link definitions cite on behalf of the sentences that refer to them."""
        for note in _DEFINITION.finditer(self.text, block.start, block.end):
            cited = _citations(mentions(self.text, *note.span("body"), self.places))
            if cited and self.text.count(f"[{note['name']}]") > 1:
                self.notes[note["name"]] = tuple(cited)
                self.text = self.text[: note.start()] + " " * len(note[0]) + self.text[note.end() :]

    def prose(self, start: int, end: int) -> Prose:
        found = mentions(self.text, start, end, self.places)
        for use in _REFERENCE.finditer(self.text, start, end) if self.notes else ():
            free = not any(each.start < use.end() and use.start() < each.end for each in found)
            if use["name"] in self.notes and free:
                found.append(Mention(*use.span(), self.notes[use["name"]], use["label"] or ""))
        return Prose.of(self.text, start, end, sorted(found, key=lambda mention: mention.start))

    def statement(self, prose: Prose) -> Statement:
        citations = _citations(prose.mentions)
        line = bisect_right(self.line_starts, prose.mentions[0].start)
        said = prose.wording()
        return Statement(said if prose.asserts or re.search(r"[\"“«「]", said) else "", line, citations)

    def statements(self, prose: Prose, whole: bool) -> Iterator[Statement]:
        if not prose.mentions:
            return
        if not _MARK.search(prose.outline):
            yield from map(self.statement, prose.claims(whole))
            return
        for piece in regex.finditer(r"(?s)(?:^|<br>)\K(?:(?!<br>).)+", prose.outline):
            part = prose.part(*piece.span())
            marks = list(_MARK.finditer(part.outline))
            if len(marks) == 1 and CITED not in part.outline[: marks[0].start()]:
                yield from self.marked(part, marks[0])
                continue
            for claim in part.claims(whole):
                statement, mark = self.statement(claim), _MARK.search(claim.outline)
                text = " ".join(_MARK.sub("", statement.text).split())
                yield replace(statement, text=text, support=_support(mark)) if mark else statement

    def marked(self, prose: Prose, mark: regex.Match[str]) -> Iterator[Statement]:
        """The first release's form: the claim, its mark, its evidence, and why it failed, if it did."""
        failure = prose.text.find(_FAILED, mark.end())
        backing = prose.part(mark.end(), failure if failure >= 0 else len(prose.text))
        if backing.mentions:
            text = prose.part(0, mark.start()).wording()
            rest = self.statement(backing)
            yield replace(rest, text=text, support=_support(mark), context=rest.text, failed=failure >= 0)

    def row(self, block: Block) -> Iterator[Statement]:
        cells = [self.prose(*span) for span in block.cells]
        label = cells[0].wording() if cells and not cells[0].mentions else ""
        plain = [
            (index, cell.wording())
            for index, cell in enumerate(cells)
            if not cell.mentions and cell.wording() and not (index == 0 and cell.wording().isdigit())
        ]
        sources = [index for index, cell in enumerate(cells) if cell.mentions and not cell.asserts]
        for index, cell in enumerate(cells):
            column = unescaped(block.headers[index]) if index < len(block.headers) else ""
            for statement in self.statements(cell, whole=True):
                if index not in sources or statement.support:
                    yield replace(statement, row=label, column=column)
                    continue
                # A source column speaks for the row, or for the cells since the last such column.
                after = max((each for each in sources if each < index), default=-1)
                said = [text for at, text in plain if len(sources) == 1 or after < at < index]
                yield replace(statement, text=" | ".join(filter(None, [*said, statement.text])))

    def read(self, found: list[Block]) -> None:
        before: tuple[Block, Prose] | None = None  # the last block with words of its own
        open_claim: Statement | None = None  # that block's last claim, which a quotation may continue
        for block in found:
            if block.kind == "row":
                self.found += self.row(block)
                before = open_claim = None
                continue
            prose = self.prose(block.start, block.end) if block.kind != "fence" else None
            if prose is None or (block.kind == "quote" and not prose.mentions and open_claim):
                open_claim = self.continued(open_claim, block)
                continue
            made = self.quotation(prose) if block.kind == "quote" else []
            made = made or list(self.statements(prose, whole=block.kind == "item"))
            if made and not prose.asserts and not made[0].support and before and _hangs_on(block, before[0]):
                open_claim = self.attach(made[0], open_claim, *before)
                continue
            self.found += made
            open_claim = made[-1] if made and prose.ends_cited else None
            before = (block, prose) if prose.asserts else None

    def quotation(self, prose: Prose) -> list[Statement]:
        """A block quote that ends "— a.md:12"."""
        source = _ATTRIBUTION.search(prose.outline)
        quoted = prose.part(0, source.start()) if source else None
        if not quoted or quoted.mentions or not quoted.text.strip():
            return []
        return [replace(self.statement(prose), text=_with_quote("", quoted.wording()))]

    def continued(self, claim: Statement | None, block: Block) -> Statement | None:
        """Add a block quote, or a fence that is offered as one, to the claim above it."""
        body = " ".join(self.text[block.start : block.end].split())
        if claim is None or _CALLOUT.match(body):
            return None
        if block.kind == "fence" and claim.text and not _INTRODUCES.search(claim.text):
            return None  # an example, which may well be the writer's own
        claim.text = _with_quote(claim.text, body)
        return claim if block.kind == "quote" else None

    def attach(self, source: Statement, claim: Statement | None, block: Block, prose: Prose) -> Statement:
        """Give a "Source: a.md:12" line to the claim above it."""
        if claim is None:
            said = prose.wording()
            claim = replace(
                source, text=_with_quote("", said) if block.kind == "quote" else said, citations=[]
            )
            self.found.append(claim)
        claim.citations += source.citations
        claim.text = f"{claim.text} {source.text}".strip()
        return claim


def statements(text: str, places: Places) -> list[Statement]:
    """Every claim in `text` that cites, in order. Citations inside code fences are examples, not claims."""
    text, found = blocks(text)
    reader = Reader(text, places)
    for block in found:
        if block.kind in ("paragraph", "item"):
            reader.read_notes(block)
    reader.read(found)
    return reader.found


def _citations(found: Sequence[Mention]) -> list[Citation]:
    return [citation for mention in found for citation in mention.citations]


def _support(mark: regex.Match[str]) -> Support:
    return next(support for support in _SUPPORTS if mark[support])


def _hangs_on(block: Block, before: Block) -> bool:
    if before.kind == "heading":
        return False
    if block.kind == "item":
        return before.kind == "item" and block.depth > before.depth
    return block.depth >= before.depth


def _with_quote(text: str, quote: str) -> str:
    quote = quote if re.fullmatch(r'"[^"]*"|“[^”]*”|«[^»]*»', quote) else f"“{quote}”"
    return f"{text}{':' if text[-1:].isalnum() else ''} {quote}".strip()
