"""What models commonly write and CommonMark would read otherwise, put so that it is read as they meant."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from ..review.quotes import CODE_SPAN

_MARKS = r"(?:\{[-~!?\d, ]+\})+"
_FENCE = re.compile(rf"(?P<indent>\s*)(?P<fence>`{{3,}})\s*(?:(?P<mark>{_MARKS})\.?|[^`]*)")
_MARK_AS_COMMENT = re.compile(rf"(?<=\S) +(?:#|//) ({_MARKS})$")
_DOT_BULLET = re.compile(r"^(\s*)[•·▪◦] +")
_BAR = re.compile(r"(?<!\\)\|")
_UNDER_A_HEADER = re.compile(r"\s*\|(?:\s*:?-+:?\s*\|)+\s*")
_CLOSED = re.compile(r"(?:[.:!?。：！？}\\][*”\")]*|  )$")
_MARGIN = 60  # characters; a shorter line was not wrapped
# "({1})", "[{1}]", "{{1}}" and "`{1}`"
_ENCLOSED_MARK = re.compile(rf"\(({_MARKS})\)|\[({_MARKS})\](?!\()|\{{({_MARKS})\}}|`({_MARKS})`(?=[.:]?$)")
_BETWEEN_MARKS = re.compile(r"(?<=\d\})[,;] ?(?=\{[~!]?\d)")
# CommonMark neither closes "**注意：**这样" nor opens "这样**，注意**", which is how Chinese is written.
_BOLD = re.compile(r"\*\*([：。，；、]*)([^*\n]+?)((?:[：。，？！](?=\*\*\w))?)\*\*")
# A Windows path and `__init__` are no escapes and no emphasis, even without backticks.
_LITERAL = re.compile(rf"{CODE_SPAN.pattern}|(?P<literal>\b[A-Z]:\\[^\s*`]+|\b__[a-z]\w*__\b)")
_BREAK = re.compile(r"([^\w\s]?) ?<br ?/?> ?")


def mended_blocks(markdown: str) -> str:
    mended = []
    for is_row, group in groupby(_lines(markdown), lambda one: not one[1] and one[0].lstrip()[:1] == "|"):
        lines = [line for line, _ in group]
        mended += _whole_table(lines) if is_row else lines
    return "\n".join(mended)


def _lines(markdown: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it is code. A mark in a snippet or on its closing fence goes below it."""
    fence = marks = ""
    for line in markdown.split("\n"):
        edge = _FENCE.fullmatch(line)
        if not fence:
            fence = edge["fence"] if edge else ""
            yield _DOT_BULLET.sub(r"\1- ", line), False
        elif edge and len(edge["fence"]) >= len(fence) and (edge["mark"] or not line.strip("` \t\r")):
            yield edge["indent"] + edge["fence"], True
            if marks := marks + (edge["mark"] or ""):
                yield f"{edge['indent']}{marks}\n", False
            fence = marks = ""
        else:
            marks += "".join(_MARK_AS_COMMENT.findall(line))
            yield _MARK_AS_COMMENT.sub("", line), True


def _whole_table(rows: list[str]) -> list[str]:
    """A cell beyond the header's last would be dropped, and a bar in code would part its cell."""
    if len(rows) < 2 or not _UNDER_A_HEADER.fullmatch(rows[1]):
        return rows
    rows = [CODE_SPAN.sub(lambda code: _BAR.sub(r"\\|", code[0]), row.rstrip()) for row in rows]
    rows = [row if _BAR.match(row, len(row) - 1) else f"{row} |" for row in rows]
    widths = [len(_BAR.findall(row)) for row in rows]
    header, rule, *body = rows
    return [header + " |" * (max(widths) - widths[0]), rule + "-|" * (max(widths) - widths[1]), *body]


def meant_lines(paragraph: str) -> list[str]:
    """A model seldom wraps its text, so most of its line breaks are meant, as in a note's To and From."""
    lines: list[list[str]] = []
    for above, line in pairwise(["", *paragraph.split("\n")]):
        if above and not _CLOSED.search(above) and (len(above) >= _MARGIN or line.lstrip()[:1].islower()):
            lines[-1].append(line)
        else:
            lines.append([line])
    return ["\n".join(parts).removesuffix("\\").strip() for parts in lines]


def mended_text(text: str) -> str:
    def literal(found: re.Match[str]) -> str:
        return re.sub(r"[\\_]", r"\\\g<0>", found[0]) if found["literal"] else found[0]

    text = _BETWEEN_MARKS.sub("", _ENCLOSED_MARK.sub(r"\1\2\3\4", text))
    return _BOLD.sub(r"\1**\2**\3", _LITERAL.sub(literal, text))


def without_breaks(text: str) -> str:
    """A cell has one line, so a `<br>` in it becomes a semicolon."""
    return _BREAK.sub(lambda found: f"{found[1]} " if found[1] in set(".,;:!?") else f"{found[1]}; ", text)
