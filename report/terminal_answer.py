"""An answer's blocks for a terminal. Everything is Rich `Text`, so no string is ever read as markup."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.table import Table
from rich.text import Text

from ..answer.result import Result
from ..state import Passage
from ..text.safe import gist, one_line
from .citing import place
from .labels import labels
from .layout import LISTS, Block, arrange, claims_in
from .sentences import Sentence, cites, spans_of
from .wrapping import Wrapped

COLOURS = {"source": "cyan", "doubt": "yellow", "failure": "red", "person": "blue"}
NARROWEST_CELL = 20
BAR = Text("│ ", "dim")


def spaced(parts: Iterable[RenderableType]) -> Group:
    return Group(*[each for part in parts for each in (Text(), part)][1:])


class Answer:
    def __init__(self, result: Result, width: int) -> None:
        self.docs = result.docs
        self.width = width
        self.words = labels(result.language)
        self.blocks = arrange(result)

    def body(self) -> list[RenderableType]:
        return [self.block(block, 0) for block in self.blocks]

    def block(self, block: Block, indent: int) -> RenderableType:
        margin, line = Text(" " * indent), styled(block.sentences)
        match block.kind:
            case "heading":
                line.stylize("bold underline" if block.number <= 3 else "bold")
                return Wrapped(line)
            case "quote":
                return Wrapped(line, margin + BAR)
            case "code":  # with no frame and no added line break, so that it can be pasted
                lines = [_unbroken(margin + Text(text, "green")) for text in block.text.split("\n")]
                return Group(*lines, *([Wrapped(line, margin)] if line else []))
            case "passage":
                spans = spans_of(block.sentences)
                cited = [self.from_here(one) for claim in claims_in([block]) for one in claim.citations]
                faults = [Text(s.text, COLOURS[s.role]) for s in spans if s.role in ("failure", "doubt")]
                return Group(*cited, *map(Wrapped, faults), Wrapped(Text(block.text), margin + BAR))
            case "table":
                return Padding.indent(self.table(block, self.width - indent), indent)
            case "bullet" | "step" | "task":
                return Group(*(part for item in block.children for part in self.item(item, block, indent)))
            case _:
                return Wrapped(line, margin)

    def item(self, item: Block, within: Block, indent: int) -> Iterator[RenderableType]:
        marker = " " * indent + {"step": f"{item.number}. ", "task": "[ ] "}.get(within.kind, "- ")
        yield Wrapped(styled(item.sentences), Text(" " * len(marker)), first=Text(marker))
        for child in item.children:
            yield from [] if child.kind in LISTS else [Text()]
            yield self.block(child, len(marker))
        if item.children and item.children[-1].kind not in LISTS and item is not within.children[-1]:
            yield Text()

    def table(self, block: Block, width: int) -> RenderableType:
        header, *rows = [[styled(cell) for cell in row] for row in block.rows]
        needs = [max(cell.cell_len for cell in column) or 1 for column in zip(header, *rows, strict=True)]
        room = width - 3 * len(needs) - 1
        # Narrow columns get all that they need, and the others share the rest.
        widest = max((cap for cap in range(width) if sum(min(cap, n) for n in needs) <= room), default=0)
        if rows and widest < min(NARROWEST_CELL, max(needs)):
            return _stacked(header, rows)
        table = Table(box=box.ROUNDED, show_lines=True, border_style="dim", show_header=any(header))
        for name, need in zip(header, needs, strict=True):
            table.add_column(Wrapped(name), width=min(need, max(widest, 2)))
        for row in rows:
            table.add_row(*map(Wrapped, row))
        return table

    def sources(self) -> Iterator[RenderableType]:
        """Each cited place once, with a little of its text, so that most claims are verified at a glance."""
        cited: dict[Passage, tuple[list[str], list[str]]] = {}
        for claim in claims_in(self.blocks):
            for passage in claim.citations if cites(claim) and claim.support != "quoted" else []:
                highlights, claimed = cited.setdefault(passage.but(highlights=()), ([], []))
                highlights += [each for each in passage.highlights if each not in highlights]
                claimed += [claim.row, claim.text]
        lines: list[RenderableType] = [Text(self.words.sources, "bold")]
        for passage, (highlights, claimed) in cited.items():
            texts = [one_line(each) for each in sorted(highlights, key=passage.quote.find)]
            texts = texts or [gist(passage.quote, " ".join(claimed), room=2 * (self.width - 10))]
            lines += [self.from_here(passage), *(Wrapped(Text(text), BAR, max_lines=2) for text in texts)]
        if cited:
            yield Group(*lines)

    def from_here(self, passage: Passage) -> Text:
        """With the path from the working directory, which is the one that an editor opens."""
        path = str(Path(self.docs) / passage.path) if self.docs else passage.path
        return _unbroken(Text(place(passage, self.words, path.removeprefix(f"{Path.cwd()}{os.sep}")), "cyan"))


def styled(sentences: list[Sentence]) -> Text:
    line, spans = Text(), spans_of(sentences)
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        colour = COLOURS.get(span.role, "green" if span.code and span.role == "text" else None)
        dim = span.role == "aside" or None
        line.append(
            span.text, Style(color=colour, bold=span.bold or None, italic=span.italic or None, dim=dim)
        )
        if span.link and span.link != span.text and not (following and following.link == span.link):
            line.append(f" <{span.link}>", "dim")
    return line


def _stacked(header: list[Text], rows: list[list[Text]]) -> RenderableType:
    """A table with too many columns for this terminal, one cell under another."""

    def stack(row: list[Text]) -> Iterator[RenderableType]:
        for name, cell in zip(header, row, strict=True):
            yield from [Wrapped(Text.assemble(name, style="bold"))] if name else []
            yield Wrapped(cell, Text("  " if name else ""))

    return spaced(Group(*stack(row)) for row in rows)


def _unbroken(line: Text) -> Text:
    """Leave a long line for the terminal to wrap, so that it can still be clicked and copied."""
    line.no_wrap, line.overflow = True, "ignore"
    return line
