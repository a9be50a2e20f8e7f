"""Reading the cited claims out of Markdown or plain text."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import regex

from ..state import Support
from .blocks import Block
from .citations import Citation, Mention
from .findings import Scope
from .prose import CITED, Prose, unescaped
from .references import References
from .scanning import Scanner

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
_SOURCE_COLUMN = regex.compile(
    r"(?i)\W*(?:(?:source|ref(?:erence)?|citation|quellen?|fuente|来源)s?(?: \w+)?"
    r"|file|doc(?:ument)?)(?:\(?s\)?)?\W*"
)
_NO_SOURCE = regex.compile(r"(?i)n/?a|none|[a-z]?\d{1,3}")  # or the row's own number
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
    # In our own Markdown, it cites nothing, and a neighbour's citations may or may not be meant for it.
    borrows: bool = False
    span: tuple[int, int] = (0, 0)
    scope: Scope = "own"
    about: str = ""  # what a reader knows when they come to it, such as its heading

    @property
    def cites_tool(self) -> bool:
        """Our Markdown shows only the start of a tool's result, which is too little to judge a claim by."""
        return ") → " in self.context


@dataclass
class Reader:
    text: str
    scanner: Scanner
    found: list[Statement] = field(default_factory=list)
    quoted: set[Block] = field(default_factory=set)  # those that became part of the claim above

    def __post_init__(self) -> None:
        self.line_starts = [0, *(found.end() for found in regex.finditer("\n", self.text))]
        self.references = References(self.scanner)
        self._read: dict[tuple[int, int], Prose] = {}

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def prose(self, start: int, end: int, bare: bool = False) -> Prose:
        if (start, end) not in self._read:
            found = self.scanner.mentions(self.text, start, end, bare)
            self._read[start, end] = Prose.of(self.text, start, end, found)
        return self._read[start, end]

    def statement(self, prose: Prose) -> Statement:
        # A sentence that has a citation proper is only speaking of the other files that it names.
        proper = [each for each in prose.mentions if not each.passing]
        citations = _citations(proper or prose.mentions)
        for each in (
            one
            for one in prose.mentions
            if one.passing and proper and not any(x.guessed for x in one.citations)
        ):
            citations += [
                one for one in each.citations if one.problem or not any(x.has_lines for x in citations)
            ]
        said = prose.wording()
        text = said if prose.asserts or re.search(r"[\"“«「]", said) else ""
        line = self.line_at((proper or prose.mentions)[0].start)
        return Statement(text, line, citations, span=prose.span, scope="own" if proper else "passing")

    def statements(self, prose: Prose, whole: bool) -> Iterator[Statement]:
        if not any(each.citations for each in prose.mentions):
            return
        if not _MARK.search(prose.outline):
            parts = (self.statement(each) for each in prose.claims(whole) if each.mentions)
            yield from (each for each in parts if each.citations)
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
            marked = replace(rest, text=text, support=_support(mark), span=prose.span)
            yield replace(marked, context=rest.text, failed=failure >= 0)

    def row(self, block: Block) -> Iterator[Statement]:
        titles = [*block.headers, *[""] * len(block.cells)]
        cells = [
            self.prose(*span, bare=self._is_source(span, title))
            for span, title in zip(block.cells, titles, strict=False)
        ]
        label = cells[0].wording() if cells and not cells[0].mentions else ""
        plain = [
            (index, cell.wording())
            for index, cell in enumerate(cells)
            if not cell.mentions
            and cell.wording()
            and not (index == 0 and re.fullmatch(r"\d{1,3}", cell.wording()))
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
                said = {at: text for at, text in plain if len(sources) == 1 or after < at < index}
                spans = [cells[at].span for at in [*said, index]]
                yield replace(
                    statement,
                    text=" | ".join(filter(None, [*said.values(), statement.text])),
                    span=(min(spans)[0], max(spans)[1]),
                    scope="own" if said and statement.citations[0].landmark else statement.scope,
                    about=f"Columns: {' | '.join(titles[at] for at in said)}",
                )

    def _is_source(self, cell: tuple[int, int], title: str) -> bool:
        said = self.text[slice(*cell)].strip()
        return bool(_SOURCE_COLUMN.fullmatch(title) and re.search(r"\w", said)) and not _NO_SOURCE.fullmatch(
            said
        )

    def read(self, found: list[Block]) -> None:
        before: tuple[Block, Prose] | None = None  # the last block with words of its own
        open_claim: Statement | None = None  # that block's last claim, which a quotation may continue
        for block in found:
            if block.kind in ("row", "header"):
                self.found += self.row(block) if block.kind == "row" else self.titles(block)
                before = open_claim = None
                continue
            prose = self.prose(block.start, block.end) if block.kind != "fence" else None
            if prose is None or (block.kind == "quote" and not prose.mentions and open_claim):
                open_claim = self.continued(open_claim, block)
                continue
            made = self.quotation(prose) if block.kind == "quote" else []
            made = made or list(self.statements(prose, whole=block.kind == "item"))
            is_source = made and not prose.asserts and not made[0].support
            if is_source and before and _hangs_on(block, before[0], made[0]):
                open_claim = self.attach(made[0], open_claim, *before)
                continue
            self.found += made
            open_claim = made[-1] if made and prose.ends_cited else None
            before = (block, prose) if prose.asserts else None

    def titles(self, block: Block) -> Iterator[Statement]:
        """A citation in a table's header is meant for the cells below it."""
        for cell in (self.prose(*span) for span in block.cells):
            if any(each.citations for each in cell.mentions):
                yield replace(self.statement(cell), text="")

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
        self.quoted.add(block)
        return claim if block.kind == "quote" else None

    def attach(self, source: Statement, claim: Statement | None, block: Block, prose: Prose) -> Statement:
        """Give a "Source: a.md:12" line to the claim above it."""
        if claim is None:
            said = prose.wording()
            text = _with_quote("", said) if block.kind == "quote" else said
            claim = replace(source, text=text, citations=[], span=prose.span, scope="own")
            self.found.append(claim)
        claim.citations += source.citations
        claim.text = f"{claim.text} {source.text}".strip()
        return claim


def _citations(found: Sequence[Mention]) -> list[Citation]:
    return [citation for mention in found for citation in mention.citations]


def _support(mark: regex.Match[str]) -> Support:
    return next(support for support in _SUPPORTS if mark[support])


def _hangs_on(block: Block, before: Block, source: Statement) -> bool:
    if before.kind == "heading":
        return False
    if block.kind == "item":
        return before.kind == "item" and block.depth > before.depth
    # A page or a file covers the sentences above it one by one, and they are dealt with later.
    return block.depth >= before.depth and (before.kind == "quote" or source.citations[0].has_lines)


def _with_quote(text: str, quote: str) -> str:
    quote = quote if re.fullmatch(r'"[^"]*"|“[^”]*”|«[^»]*»', quote) else f"“{quote}”"
    return f"{text}{':' if text[-1:].isalnum() else ''} {quote}".strip()
