"""A result as Markdown that reads well raw. In a saved file, its citations are links that work on GitHub."""

import os
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from urllib.parse import quote

from ..answer.result import Pending, Result
from ..corpus.formats import is_rendered_by_code_hosts, reader_of
from ..state import Passage, Todo
from ..text.safe import exact, plain
from . import wording
from .grid.markdown import table_parts
from .grid.view import View
from .labels import labels
from .layout import LISTS, Block, arrange
from .markdown_text import PAIRED, escape, fenced, inline
from .sentences import Sentence, Span, spans_of

CHAT_ROWS = 50  # of a table in a chat message


def render_markdown(result: Result, relative_to: Path | None = None, max_rows: int | None = None) -> str:
    """Citations are plain text, unless `relative_to` names the folder that links start from.

    A table over documents is cut after `max_rows`, and then says so.
    """
    return _joined(_Writer(result, relative_to).everything(max_rows)) + "\n"


def render_raw(result: Result) -> str:
    """For a pipe and the JSON, where nothing draws two prices as a formula."""
    return _joined(_Writer(result, None, paired="~").everything()) + "\n"


def render_body(result: Result) -> str:
    """The claims and titles alone."""
    if result.table:
        return _joined(_Writer(result, None, paired="~").table(View(result)))
    return _Writer(result, None).blocks(arrange(result))


def render_draft(result: Result) -> str:
    """The answer as it was written, before any check."""
    answer = render_body(wording.as_draft(result))
    return _joined([f"> **{labels(result.language).draft}**", answer]) + "\n"


def with_markdown(result: Result) -> Result:
    return result.but(markdown=render_raw(result))


def render_history(result: Result) -> str:
    words = labels(result.language)
    lines = [f"### {words.history}{result.question and words.colon}{escape(result.question)}", ""]
    for event in result.history:
        subject = escape(wording.subject(event))
        first, *rest = map(escape, plain(event.text).strip().split("\n"))
        if event.before and event.kind == "revision":
            rest.append(words.before + words.colon + escape(event.before))
        lines.append(f"- **{words.event[event.kind]}**{subject and f' ({subject})'}{words.colon}{first}")
        lines += [f"  - {line}" for line in rest if line]
    return "\n".join(lines) + "\n"


def _joined(blocks: list[str]) -> str:
    return "\n\n".join(filter(None, blocks))


class _Writer:
    def __init__(self, result: Result, relative_to: Path | None, paired: str = PAIRED) -> None:
        self.paired = paired
        self.result = result
        self.relative_to = relative_to
        self.words = labels(result.language)
        self.addresses: dict[str, str] = {}

    def everything(self, max_rows: int | None = None) -> list[str]:
        result, words = self.result, self.words
        view = View(result) if result.table else None
        blocks = [self.status(), *(self.table(view, max_rows) if view else self.answer())]
        for pending in result.pending:
            blocks += self.action(pending) if pending.kind == "action" else []
        blocks += [f"> {inline([Span(note)])}" for note in wording.notes(result, words)]
        if footer := view.footer() if view else wording.footer(result, words):
            blocks.append(f"*{footer}*")
        return blocks

    def answer(self) -> list[str]:
        result, words = self.result, self.words
        blocks = [self.blocks(arrange(result))]
        blocks += [inline([Span(line)]) for line in wording.not_covered(result, words)]
        title, todos = wording.shown_todos(result, words)
        return [*blocks, f"### {title}", "\n".join(map(self.todo, todos))] if todos else blocks

    def table(self, view: View, max_rows: int | None = None) -> list[str]:
        return [self.blocks(arrange(view.without_cells())), *table_parts(view, self.inline, max_rows)]

    def status(self) -> str:
        status = wording.status(self.result, self.words)
        return inline([Span(status[0], bold=True), Span(status[1])]) if status else ""

    def blocks(self, blocks: list[Block]) -> str:
        return _joined([self.block(block) for block in blocks])

    def block(self, block: Block) -> str:
        line = self.line(block.sentences)
        match block.kind:
            case "heading":
                return f"{'#' * block.number} {line}"
            case "quote":
                return f"> {line}"
            case "code":
                return _joined([fenced(block.text, block.language), line])
            case "passage":
                return _joined([line, fenced(block.text, "text")])
            case "table":
                rows = [[self.line(cell).replace("|", "\\|") for cell in row] for row in block.rows]
                rows.insert(1, ["---"] * len(rows[0]))
                return "\n".join(f"| {' | '.join(row)} |" for row in rows)
            case "bullet" | "step" | "task":
                items = [self.item(item, block) for item in block.children]
                return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(items)
            case _:
                return line

    def item(self, item: Block, within: Block) -> str:
        marker = f"{item.number}. " if within.kind == "step" else "- "
        text = marker + ("[ ] " if within.kind == "task" else "") + self.line(item.sentences)
        if not item.children:
            return text
        first = item.children[0]
        # Only a list that counts from 1 may start right under a line of text.
        close = first.kind in LISTS and (first.kind != "step" or first.children[0].number == 1)
        below = indent(self.blocks(item.children), " " * len(marker), lambda line: line != "\n")
        return text + ("\n" if close else "\n\n") + below

    def line(self, sentences: list[Sentence]) -> str:
        return self.inline(spans_of(sentences))

    def inline(self, spans: list[Span]) -> str:
        return inline(spans if self.relative_to is None else list(map(self.linked, spans)), self.paired)

    def linked(self, span: Span) -> Span:
        if span.passage is None:
            return span
        if (path := span.passage.path) not in self.addresses:
            self.addresses[path] = self.address(path)
        return replace(span, link=self.addresses[path] + _anchor(span.passage))

    def address(self, path: str) -> str:
        if self.relative_to is not None and self.result.docs:
            file = Path(self.result.docs).resolve() / path
            try:
                path = Path(os.path.relpath(file, self.relative_to.resolve())).as_posix()
            except ValueError:  # on another Windows drive
                return file.as_uri()
        return quote(path, errors="surrogateescape")

    def todo(self, todo: Todo) -> str:
        state = "" if todo["status"] in ("pending", "completed") else self.words.todo_status[todo["status"]]
        remarks = "; ".join(filter(None, [state, escape(wording.dependencies(todo, self.words))]))
        box = "x" if todo["status"] == "completed" else " "
        return f"- [{box}] {escape(todo['id'])}: {escape(todo['content'])}" + (remarks and f" *({remarks})*")

    def action(self, pending: Pending) -> list[str]:
        words = self.words
        return [
            words.action_waits.format(id=escape(pending.id), tool=escape(pending.tool or "")),
            fenced(exact(pending.args or {}, indent=2), "json"),
            f"**{words.outcome_unknown}**" if pending.outcome_unknown else "",
        ]


def _anchor(passage: Passage) -> str:
    if passage.page and reader_of(passage.path).name != "mail":  # There it is the page of an attachment.
        return f"#page={passage.page}"
    if reader_of(passage.path).extracts:
        return ""
    source = "?plain=1" if is_rendered_by_code_hosts(passage.path) else ""
    return f"{source}#L{passage.start}" + (f"-L{passage.end}" if passage.end != passage.start else "")
