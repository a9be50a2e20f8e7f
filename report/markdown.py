"""A result as Markdown that reads well raw, and whose links work on GitHub."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from ..answer.result import CitedClaim, Pending, Result
from ..corpus.formats import is_rendered_by_code_hosts, reader_of
from ..state import Passage, Todo
from ..text.safe import exact, one_line, plain
from . import wording
from .labels import labels
from .layout import Grid, Section, arrange

_INLINE = re.compile(r"[\\`*\[\]|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|\$(?=.*\$)|(?<![^ ])#(?=#*$)")
_BLOCK_START = re.compile(r"^(?=[#>+=-])|^\d+(?=[.)](?: |$))")


def render_markdown(result: Result, relative_to: Path | None = None, links: bool = True) -> str:
    """Links are relative to the folder `relative_to`, or else to the documents' folder."""
    return "\n\n".join(filter(None, _Writer(result, relative_to, links).blocks())) + "\n"


def with_markdown(result: Result) -> Result:
    return result.but(markdown=render_markdown(result))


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


def escape(text: str) -> str:
    """One line that Markdown shows as written. Only what could become markup is escaped."""
    line = _INLINE.sub(r"\\\g<0>", one_line(text))
    return _BLOCK_START.sub(r"\g<0>\\", re.sub(r"<(?! )", "&lt;", line))


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


class _Writer:
    def __init__(self, result: Result, relative_to: Path | None, links: bool) -> None:
        self.result = result
        self.relative_to = relative_to
        self.links = links
        self.words = labels(result.language)
        self.partly_reviewed = wording.partly_reviewed(result)

    def blocks(self) -> list[str]:
        result, words = self.result, self.words
        blocks = [self.status()]
        headline, sections = arrange(result)
        if headline:
            blocks.append(self.claim(headline, headline=True))
        for section in sections:
            blocks += self.section(section)
        title, todos = wording.shown_todos(result, words)
        if todos:
            blocks += [f"### {title}", "\n".join(map(self.todo, todos))]
        for pending in result.pending:
            blocks += self.action(pending) if pending.kind == "action" else []
        blocks += [f"> {escape(note)}" for note in wording.notes(result, words)]
        if checks := wording.checks(result, words):
            blocks.append(f"*{' '.join(checks)}*")
        return blocks

    def status(self) -> str:
        result, words = self.result, self.words
        if result.status == "done":
            return "" if result.claims else words.no_claims
        reason = words.colon + escape(result.stopped) if result.stopped else ""
        return f"**{words.status[result.status]}**{reason}"

    def section(self, section: Section) -> list[str]:
        blocks = [f"### {escape(section.title)}" if section.title else ""]
        blocks.append(self.table(section.grid) if section.grid else "")
        if any(claim.support == "quoted" for claim in section.claims):
            return blocks + [self.quotation(claim) for claim in section.claims]
        lines = [self.claim(claim) for claim in section.claims]
        if section.form == "paragraph":
            return blocks + lines
        bullet = "{}." if section.form == "steps" else "-"
        return [*blocks, "\n".join(f"{bullet.format(n)} {line}" for n, line in enumerate(lines, 1))]

    def table(self, grid: Grid) -> str:
        rows = [["", *map(escape, grid.columns)], ["---"] * (len(grid.columns) + 1)]
        for name, cells in grid.rows:
            written = ["<br>".join(map(self.claim, cell)) or self.words.missing_cell for cell in cells]
            rows.append([escape(name), *written])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def claim(self, claim: CitedClaim, headline: bool = False) -> str:
        text = escape(claim.text)
        text = f"**{text}**" if headline and text and claim.review != "failed" else text
        line = " ".join(filter(None, [text, self.backing(claim, with_evidence=not headline)]))
        # GitHub would show the text between two dollar signs, such as two prices, as a formula.
        return re.sub(r"(?<!\\)\$", r"\\$", line) if line.count("$") > 1 else line

    def quotation(self, claim: CitedClaim) -> str:
        if claim.support != "quoted":
            return self.claim(claim)
        return f"{self.backing(claim)}\n\n{_fenced(plain(claim.text), 'text')}"

    def backing(self, claim: CitedClaim, with_evidence: bool = True) -> str:
        words = self.words
        mark = wording.mark(claim, words, self.partly_reviewed)
        parts = [f"*({mark})*" if mark else ""]
        if with_evidence:
            others = [escape(line) for line in wording.other_evidence(claim, words)]
            parts.append("; ".join([*map(self.citation, claim.citations), *others]))
        reasons = " ".join(map(escape, wording.reasons(claim)))
        if claim.review == "failed" or reasons:
            title = f"{wording.FAILED_MARK} {words.review['failed']}"
            title = title if claim.review == "failed" else words.event["notice"]
            parts.append(f"**{title}**{reasons and words.colon}{reasons}")
        return " ".join(filter(None, parts))

    def citation(self, passage: Passage) -> str:
        place = escape(wording.pointer(passage))
        link = f"[{place}]({self.address(passage.path)}{_anchor(passage)})" if self.links else place
        locator = wording.locator(passage, self.words)
        return f"{link} ({escape(locator)})" if locator else link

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
            _fenced(exact(pending.args or {}, indent=2), "json"),
            f"**{words.outcome_unknown}**" if pending.outcome_unknown else "",
        ]


def _anchor(passage: Passage) -> str:
    if passage.page:
        return f"#page={passage.page}"
    if reader_of(passage.path).extracts:
        return ""
    source = "?plain=1" if is_rendered_by_code_hosts(passage.path) else ""
    return f"{source}#L{passage.start}" + (f"-L{passage.end}" if passage.end != passage.start else "")
