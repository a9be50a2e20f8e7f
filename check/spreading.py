"""The sentences that cite nothing themselves, each with the citation that is probably meant for it."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

import regex

from ..review.quotes import CJK
from ..text.safe import one_line
from .blocks import Block
from .citations import Citation
from .findings import Scope
from .prose import Prose
from .references import Entry
from .statements import Reader, Statement

_LEADS_IN = regex.compile(r"[:：][\s*_]*$")
_ASKS = regex.compile(r"[?？][\s*_]*$|^\*\*[^*]+\*\*:?$|^<!--|^!\[")  # or is a title, a comment or a picture
_WORD = regex.compile(rf"[{CJK}]{{2}}|[\p{{L}}\d]+")
_ENDS_CITED = regex.compile(r"\ue000[^\p{L}\d]*$")
_MOST_SOURCES = 6
_CONTEXT = 240  # characters of a heading, a lead-in or the sentence before


@dataclass
class _Part:
    """A block, with its statements in order. Those that have no citations are still to be given some."""

    block: Block
    statements: list[Statement] = field(default_factory=list)
    said: str = ""
    own: list[Citation] = field(default_factory=list)  # what its last sentence cites

    @property
    def is_bare(self) -> bool:
        return bool(self.own) and not any(one.text for one in self.statements)

    @property
    def is_source_line(self) -> bool:
        return self.block.kind == "paragraph" and self.is_bare

    def cover(self, citations: list[Citation], scope: Scope) -> None:
        for statement in self.statements if citations else ():
            if not statement.citations or (statement.scope == "near" and scope == "covered"):
                statement.citations, statement.scope = list(citations), scope


def with_neighbours(reader: Reader, blocks: list[Block]) -> list[Statement]:
    """The reader's statements, and one for each other sentence, row or cell that states something."""
    cited = sorted(reader.found, key=lambda statement: statement.span)
    parts = []
    for block in blocks:
        first, stop = (bisect_left(cited, at, key=lambda one: one.span[0]) for at in (block.start, block.end))
        if block.kind != "fence" and block not in reader.quoted:
            parts.append(_part(reader, block, cited[first:stop]))
    groups = [
        list(group)
        for _, group in groupby(
            (one for one in parts if one.said or one.statements or one.block.cells), _group
        )
    ]
    heading: _Part | None = None
    section: list[Citation] = []
    for above, group, below in zip([[], *groups], groups, [*groups[1:], []], strict=False):
        if group[0].block.kind == "heading":
            heading = group[0]
            section = [one for each in group[0].statements for one in each.citations]
            continue
        if group[0].is_source_line and above == [heading]:
            section = group[0].own
        _cover(group, above[-1] if above else None, below[0] if below else None)
        for part in group:
            part.cover(section, "near")
            for statement in part.statements if heading else ():
                statement.about = (
                    f"Under “{one_line(heading.said if heading else '', _CONTEXT)}”. {statement.about}"
                )
    _cover_sections(parts, [each for each in reader.references.entries if not each.used])
    return [one for part in parts for one in part.statements if one.scope == "covered" or _is_kept(one, part)]


def _group(part: _Part) -> object:
    """A list or a table is one group. Every other block is its own."""
    return "table" if part.block.cells else "list" if part.block.depth else part.block


def _is_kept(statement: Statement, part: _Part) -> bool:
    if statement.scope in ("own", "passing") and statement.citations:
        return True
    has_figure = bool(regex.search(r"\d", statement.text))
    if _ASKS.search(statement.text) or (_LEADS_IN.search(statement.text) and not has_figure):
        return False
    return len(_WORD.findall(statement.text)) >= (1 if part.block.cells else 2 if has_figure else 4)


def _part(reader: Reader, block: Block, cited: list[Statement]) -> _Part:
    if block.cells:
        return _Part(block, cited if block.kind == "header" else list(_row(reader, block, cited)))
    prose = reader.prose(block.start, block.end)
    part = _Part(block, list(cited), prose.wording())
    if block.kind == "heading":
        for statement in (one for one in cited if not one.citations[0].has_lines):
            text = statement.text.lstrip("0123456789.) ")
            statement.text = text if regex.search(r"\d", text) and statement.scope == "own" else ""
        return part
    starts = [one.span[0] for one in cited]
    before = ""
    for sentence in prose.sentences():
        at = bisect_left(starts, sentence.span[1])  # the next statement that cites
        if at and cited[at - 1].span[1] > sentence.span[0]:
            statement = cited[at - 1]
        elif sentence.asserts:
            statement = _uncited(reader, sentence.wording(), sentence.span)
            ends_paragraph = len(cited) == 1 and not at and _ENDS_CITED.search(prose.outline)
            statement.citations = [one for each in cited[max(at - 1, 0) : at + 1] for one in each.citations]
            statement.scope = "shared" if ends_paragraph and cited[0].scope == "own" else "near"
            part.statements.append(statement)
        else:
            continue
        if before and statement.span[0] == sentence.span[0]:
            statement.about = f"After “{one_line(before, _CONTEXT)}”"
        before = sentence.wording()
    part.statements.sort(key=lambda one: one.span)
    part.own = cited[-1].citations if cited and part.statements[-1] is cited[-1] else []
    return part


def _uncited(reader: Reader, text: str, span: tuple[int, int], about: str = "") -> Statement:
    return Statement(text, reader.line_at(span[0]), [], span=span, scope="near", about=about)


def _row(reader: Reader, block: Block, cited: list[Statement]) -> Iterator[Statement]:
    cells = [(reader.prose(*span), title) for span, title in zip(block.cells, block.headers, strict=False)]
    free = [
        (cell, title)
        for cell, title in cells
        if cell.asserts
        and not any(one.span[0] < cell.span[1] and cell.span[0] < one.span[1] for one in cited)
    ]
    label = cells[0][0].wording() if cells else ""
    for statement in cited:
        statement.about = statement.about or f"Row “{label}”, column “{statement.column}”"
    yield from cited
    if not cited and free and not any(map(_cites, block.headers)):
        yield _joined(reader, free)
        return
    for cell, title in (each for each in free if each[0] is not cells[0][0]):
        statement = _uncited(reader, cell.wording(), cell.span, f"Row “{label}”, column “{title}”")
        statement.row, statement.column = label, title
        statement.citations = [one for each in cited for one in each.citations]
        yield statement


def _cites(title: str) -> bool:
    return bool(regex.search(r"\.\p{L}{2,4}\b|\[\^?\w*\d|§|\bpp?\. ?\d", title))


def _joined(reader: Reader, cells: list[tuple[Prose, str]]) -> Statement:
    text = " | ".join(cell.wording() for cell, _ in cells)
    span = cells[0][0].span[0], cells[-1][0].span[1]
    return _uncited(reader, text, span, f"Columns: {' | '.join(title for _, title in cells)}")


def _cover(group: list[_Part], above: _Part | None, below: _Part | None) -> None:
    """Give a group what its lead-in, its header or the "Source:" line beneath it cites."""
    is_listed = bool(group[0].block.depth or group[0].block.cells)
    lead_ins = {0: above} if above and is_listed and above.block.kind != "heading" else {}
    titles: dict[str, list[Citation]] = {}
    for part in group:
        if part.block.kind == "header":
            for span, title in zip(part.block.cells, part.block.headers, strict=True):
                titles[title] = [
                    c for one in part.statements if span[0] <= one.span[0] < span[1] for c in one.citations
                ]
        for statement in part.statements:
            if statement.scope == "near" and titles.get(statement.column):
                statement.citations, statement.scope = titles[statement.column], "covered"
        depth = part.block.depth - (part.block.kind == "item")
        if lead_in := lead_ins.get(depth) if is_listed else None:
            introduces = _LEADS_IN.search(lead_in.said) or len(lead_in.said.split()) < 10
            for statement in part.statements if introduces else ():
                statement.about = f"Introduced by “{one_line(lead_in.said, _CONTEXT)}”. {statement.about}"
            if not any(one.scope == "own" for one in part.statements):
                part.cover(lead_in.own, "covered" if introduces and not lead_in.is_source_line else "near")
        if part.block.kind == "item":
            lead_ins[part.block.depth] = replace(part, own=part.own or (lead_in.own if lead_in else []))
    if above and not is_listed and _LEADS_IN.search(above.said):
        group[0].cover(above.own, "near")
    for part in group if below and below.is_source_line and not group[0].is_source_line else ():
        part.cover(below.own if below else [], "covered" if is_listed else "shared")
    following: list[Citation] = []
    for part in reversed(group) if is_listed else ():
        part.cover(following, "near")
        following = part.own or following
    for item, source in pairwise(group):  # as in "- Finding: …", and then "- Source: …"
        item.cover(source.own if source.is_bare else [], "covered")


def _cover_sections(parts: list[_Part], unused: list[Entry]) -> None:
    """The sources that end a section may be meant for any of it."""
    sources: list[Citation] = []
    for part in reversed(parts):
        listed: list[Citation] = []
        while unused and unused[-1].start >= part.block.start:
            listed[:0] = unused.pop().citations
        sources = (
            [] if part.block.kind == "heading" else part.own if part.is_source_line else [*listed, *sources]
        )
        part.cover(sources[:_MOST_SOURCES], "near")
