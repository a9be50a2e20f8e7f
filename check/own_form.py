"""Reading our own Markdown, where a bracket of citations closes each claim, even within a sentence."""

from collections.abc import Iterator
from dataclasses import replace

import regex
from markdown_it import MarkdownIt

from ..corpus.own_output import QUESTION_NOTE
from ..report.labels import LANGUAGES
from ..review.quotes import CODE_SPAN
from ..state import Support
from .blocks import Block, blocks
from .citations import Citation, Mention
from .prose import CITED, Prose
from .scanning import Scanner
from .statements import Reader, Statement

FAILED = "\ue002"  # stands for a failure and its reason, which may quote and cite anything
_SUPPORTS: dict[str, Support] = {
    words.before_sources[support]: support
    for words in LANGUAGES
    for support in ("inferred", "conflicting", "not_found")
}
_FOOTER = regex.compile(
    r"^\*\L<openings>",
    regex.MULTILINE | regex.IGNORECASE,
    openings=[text for words in LANGUAGES for text in (words.pointers_checked, words.quote_mode)],
)
_RELEASED_QUOTE = regex.compile(r"^\*\(\w+\)\* ", regex.MULTILINE)  # It had the same footer, and a mark.
_FAILURE = regex.compile(r"\*\*\[✗ .*?\]\*\*")
_ENDING = regex.compile(
    rf"(?<bracket>[(（](?<label>\L<labels>)?{CITED}++(?:(?:,|\s?[;；]) ?{CITED}++)*+"
    rf"(?<more>\s?[;；][^()（）{CITED}]*)?[)）]|[(（](?<advice>\L<inferred>)[)）])"
    rf"(?<stop>\s?[.:;,!?。：；，！？])?(?<failed> {FAILED})?"
    rf"|(?<failed>{FAILED})",
    labels=list(_SUPPORTS),
    inferred=[words.support["inferred"] for words in LANGUAGES],
)
# What was searched, up to the bracket that closes it. It is ours, and no claim of the answer's.
_SEARCHED = regex.compile(
    r"(?:\s?[;；] ?|(?<=[(（]))\L<openings>(?:[“«][^”»\n]*[”»]|\([^()\n]*\)|[^()（）\n])*+(?=[)）])",
    openings=[
        template.partition("{")[0]
        for words in LANGUAGES
        for template in (words.searched, words.searched_for, words.unread)
    ],
)
_BOLD_LEAD_IN = regex.compile(r"\s*\*\*[^*]+(?:[:：]\*\*|\*\*\s?[:：])(?=\s*\S)")
_NEGATION = regex.compile(
    r"\b(?:no|not|nothing|none|ne|pas|aucune?|nichts?|kein\w*|nada|ning[uú]n\w*)\b|n['’]|[不没未无]",
    regex.IGNORECASE,
)
_INLINE = MarkdownIt("commonmark", {"html": False})


def is_own_form(text: str) -> bool:
    return bool(_FAILURE.search(text) or (_FOOTER.search(text) and not _RELEASED_QUOTE.search(text)))


def own_statements(text: str, scanner: Scanner) -> list[Statement]:
    text = _SEARCHED.sub(lambda note: " " * len(note[0]), text)
    text, found = blocks(QUESTION_NOTE.sub(lambda note: " " * len(note[0]), text))
    reader = _OwnReader(text, scanner)
    reader.read(found)
    return [replace(statement, own=True) for statement in reader.found]


class _OwnReader(Reader):
    def read(self, found: list[Block]) -> None:
        lead_ins: dict[int, Statement | None] = {}  # by the depth of the list that each stands in
        passage: Statement | None = None  # a bare citation, which a verbatim passage follows
        for block in found:
            if block.kind == "fence":
                if passage:
                    passage.support = "quoted"
                    self.continued(passage, block)
                passage = None
                continue
            if block.kind == "header":
                continue
            lead_in = lead_ins.get(block.depth - (block.kind == "item"))
            if block.kind == "row":
                self.found += self.cells(block, lead_in)
                continue
            prose = self.prose(block.start, block.end)
            made = list(self.claims(prose, lead_in if block.kind == "item" else None, block.kind == "item"))
            self.found += made
            passage = made[0] if made and not prose.asserts and prose.outline.lstrip()[0] == CITED else None
            if prose.asserts:
                cited = made[-1] if made and not made[-1].failed else None
                lead_ins[block.depth] = cited or (lead_in if block.kind == "item" else None)

    def prose(self, start: int, end: int, bare: bool = False) -> Prose:
        said = _FAILURE.sub(lambda failure: FAILED.ljust(len(failure[0])), self.text[start:end])
        if FAILED in said:
            self.text = self.text[:start] + said + self.text[end:]
        # A place named inside code, as in a tool's result, is not ours.
        code = [span.span() for span in CODE_SPAN.finditer(self.text, start, end)]
        found = [
            each
            for each in self.scanner.mentions(self.text, start, end)
            if each.citations
            and all(map(_is_exact, each.citations))
            and not each.passing
            and not any(
                a <= each.start < b and not (a == each.start and each.citations[0].paths) for a, b in code
            )
        ]
        return Prose.of(self.text, start, end, [_within_brackets(each) for each in found])

    def cells(self, block: Block, lead_in: Statement | None) -> Iterator[Statement]:
        cells = [self.prose(*span) for span in block.cells]
        if has_sources := len(cells) > 1 and bool(cells[-1].mentions) and not cells[-1].asserts:
            cited = [citation for each in cells.pop().mentions for citation in each.citations]
            lead_in = Statement("", self.line_at(block.start), cited, support="stated")
        for index, cell in enumerate(cells):
            row = _plain(cells[0].wording()) if index else ""
            column = _plain(block.headers[index]) if index < len(block.headers) else ""
            for each in self.claims(cell, lead_in):
                # A cell that says "not found" has no mark of its own either.
                is_sure = has_sources and not _NEGATION.search(each.text)
                yield replace(each, row=row, column=column, borrows=each.borrows and not is_sure)

    def claims(self, prose: Prose, lead_in: Statement | None, is_item: bool = False) -> Iterator[Statement]:
        done = 0
        for ending in _ENDING.finditer(prose.outline):
            *earlier, last = prose.part(done, ending.start()).sentences() or [prose.part(done, done)]
            bracket = prose.part(*ending.span())
            claim = self.claim(last, ending["stop"] or "")
            claim.citations += [citation for each in bracket.mentions for citation in each.citations]
            if ending["bracket"]:
                claim.support = _SUPPORTS.get(ending["label"]) or "stated"
            claim.span = (last.span[0] if last.text else bracket.span[0], bracket.span[1])
            claim.failed = bool(ending["failed"])
            claim.context += prose.text[slice(*ending.span("more"))]
            yield from self.unbracketed(earlier, claim)
            if not ending["advice"]:  # Advice cites nothing that could be checked.
                yield claim
            done = ending.end()
        introduced = bool(is_item and lead_in and lead_in.text.endswith((":", "：")))
        rest = prose.part(done, len(prose.text)).sentences()
        yield from self.unbracketed(rest, None if done else lead_in, introduced)

    def claim(self, sentence: Prose, stop: str = "") -> Statement:
        line = self.line_at(sentence.offset + len(sentence.text.rstrip()))
        # A place that is no document's, as in a traceback, is part of what the sentence says.
        if any(citation.paths for each in sentence.mentions for citation in each.citations):
            return self.statement(sentence)
        title = _BOLD_LEAD_IN.match(sentence.text)
        text = _plain(sentence.text[title.end() if title else 0 :])
        context = _plain(title[0]) if title else ""
        return Statement(text and text + stop, line, [], context=context, span=sentence.span)

    def unbracketed(
        self, sentences: list[Prose], cited: Statement | None, introduced: bool = False
    ) -> Iterator[Statement]:
        """A sentence with no citation may share a neighbour's. It may also sum up, or say "not found"."""
        for sentence in sentences:
            if sentence.mentions:  # somebody added it, in a style of their own
                yield self.statement(sentence)
            elif cited and cited.citations and not cited.failed and (claim := self.claim(sentence)).text:
                sure = introduced and not cited.borrows and not _NEGATION.search(claim.text)
                yield replace(
                    claim,
                    citations=list(cited.citations),
                    support=cited.support,
                    context=f"{claim.context}\n{cited.context}",
                    borrows=not sure,
                )


def _plain(markdown: str) -> str:
    """The text without its styles, which is what the rules saw when it was written."""
    tokens = _INLINE.parseInline(" ".join(markdown.replace("\\|", "|").split()))[0].children or []
    return "".join(token.content for token in tokens).strip()


def _within_brackets(mention: Mention) -> Mention:
    return (
        replace(mention, start=mention.start + 1, end=mention.end - 1, aside=False)
        if mention.aside
        else mention
    )


def _is_exact(citation: Citation) -> bool:
    """We write a file and a place in it. Anything looser is part of what a sentence says."""
    place = citation.landmark
    return citation.has_lines or bool(
        citation.written and place and not place.loose and place.kind != "lines"
    )
