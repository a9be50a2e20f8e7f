"""Cited lines as their author saw them: paragraphs, lists, and cells under their header.

Every tag is written here or by the Markdown parser. A document's own tags, links and images stay text.
"""

import csv
import html
import re
from collections.abc import Iterator
from itertools import groupby

import regex
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from ..corpus.formats import reader_of
from ..state import Passage
from ..text.safe import plain
from .excerpt import Excerpt, Line, marks_in

_MARKDOWN = MarkdownIt("js-default").disable(["code", "reference", "image"])
for _rule, _tag in {
    "link_open": "<u>",
    "link_close": "</u>",
    "heading_open": '<p class="title">',
    "heading_close": "</p>",
    "th_open": "<th>",  # The page's policy would refuse the style that aligns a cell.
    "td_open": "<td>",
}.items():
    _MARKDOWN.add_render_rule(_rule, lambda *_, tag=_tag: tag)
_TAG = re.compile(r"(<[^>]*>)")
_WORD = regex.compile(r"(\p{Han}|[^\W_\p{Han}]+|\S)")
_BETWEEN_CELLS = re.compile(r" \|(?= |$)")


def from_markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.render(plain(text)))


def as_text(passage: Passage, excerpt: Excerpt) -> Markup | None:
    """None where the raw lines are how the file is read, or where only they have the marked words."""
    reader, lines, header = reader_of(passage.path), excerpt.lines, plain(passage.header)
    if not lines or not (reader.extracts or reader.name in ("markdown", "csv")):
        return None
    if passage.columns and (header or reader.name == "csv"):  # A part of a row fits no header.
        return None
    lines = _of_one_table(lines, header) if header else lines
    texts = [plain(line.text) for line in lines]
    if reader.name == "markdown":
        rule = "|-" * len(re.split(r"(?<!\\)\|", header.strip().strip("|")))
        shown = from_markdown("\n".join([*([header, rule] if header else [excerpt.opening]), *texts]))
    elif reader.name == "csv":
        rows = csv.reader([header, *texts], delimiter=max(",;\t|", key=(header or texts[0]).count))
        try:
            shown = _table([row for row in rows if row], has_header=True)
        except csv.Error:  # A cell is too long.
            return None
    elif header:
        shown = _table([_cells(text) for text in [header, *texts]], has_header=True)
    else:
        shown = "".join(_blocks(texts, "\n" if passage.page else "<br>"))
    source = [(header, False), *(piece for line in lines for piece in line.pieces)]
    marked = _marked(shown, source)
    return Markup(marked) if "<mark>" in marked else None


def _of_one_table(lines: list[Line], header: str) -> list[Line]:
    """Without the context that the header does not stand over."""
    cited = [at for at, line in enumerate(lines) if line.cited is not None]
    others = [
        at
        for at, line in enumerate(lines)
        if line.text.strip() == header.strip() or not line.text.strip("|-: ")
    ]
    first = max((at + 1 for at in others if at < cited[0]), default=0)
    return lines[first : min((at for at in others if at > cited[-1]), default=len(lines))]


def _blocks(texts: list[str], line_break: str) -> Iterator[str]:
    """An extracted text has a blank line after each paragraph, and bars between a row's cells."""
    for at, (kind, run) in enumerate(groupby(texts, lambda text: text.strip() and len(_cells(text)) > 1)):
        if kind:
            rows = list(map(_cells, run))
            yield _table(rows, has_header=len(rows) > 1 and bool(at or len(rows) == len(texts)))
        elif kind is False:
            yield f"<p>{line_break.join(map(escape, run))}</p>"


def _cells(row: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in _BETWEEN_CELLS.split(row)]


def _table(rows: list[list[str]], has_header: bool) -> str:
    def row_of(cells: list[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    head = f"<thead>{row_of(rows[0], 'th')}</thead>" if has_header and rows else ""
    return f"<table>{head}<tbody>{''.join(row_of(row, 'td') for row in rows[has_header:])}</tbody></table>"


def _marked(markup: str, source: list[tuple[str, bool]]) -> str:
    """The markup with a mark around the words that are marked in the pieces that it was made from."""
    parts = _TAG.split(markup)
    texts = [_WORD.split(html.unescape(text)) for text in parts[::2]]  # Every second piece is a word.
    words = [(word, marked) for text, marked in source for word in _WORD.findall(plain(text))]
    marks = [False, *marks_in([word for text in texts for word in text[1::2]], words), False]
    done = 0
    for at, text in enumerate(texts):
        pieces = []
        for place, piece in enumerate(text):
            done += place % 2
            is_between = marks[done] and marks[done + 1] and (len(text) > 1 or piece == " ")
            pieces.append((piece, marks[done] if place % 2 else is_between))
        runs = groupby((piece for piece in pieces if piece[0]), lambda piece: piece[1])
        joined = ((html.escape("".join(piece for piece, _ in run)), marked) for marked, run in runs)
        parts[2 * at] = "".join(f"<mark>{run}</mark>" if marked else run for run, marked in joined)
    return "".join(parts)
