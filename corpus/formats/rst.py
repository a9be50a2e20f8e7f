"""reStructuredText, and plain text, whose authors underline headings the same way."""

import re
from collections.abc import Iterator

from .structure import Heading, Structure, Table

_MARKS = r"""[-=~^"'`#*+_.:]"""
# A line of one repeated mark, or a table's border.
_RULE = re.compile(rf"(?:({_MARKS})\1{{2,}}|[ \t]*+(?:(=+(?: +=+)+)|(\+[-+]{{3,}}\+)))[ \t]*$")
# Sphinx's entries for one setting, option or object. As headings, they stay with what describes them.
_ENTRY = re.compile(
    r"\.\. (?:\w+:)?(?:auto)?(?:data|class|function|method|attribute|exception"
    r"|option|envvar|confval|setting|macro)::\s+\S"
)
_MAY_BE_MARKED = re.compile(
    rf"\n(?:{_MARKS}{{2}}|[ \t]*+[=+])"
)  # One quick pass rules out most lines for both.
_ENTRY_LEVEL = 99  # below any section


def read(lines: list[str]) -> Structure:
    found = Structure(lines)
    styles: list[tuple[str, bool]] = []  # a style's level is the order in which it first appears
    marked = list(_marked_lines(lines))
    for number in marked:
        rule = _RULE.match(lines[number])
        if not rule or (found.tables and number <= found.tables[-1].last):
            continue
        if not rule[1]:
            found.tables += _table(lines, number, grid=bool(rule[3]))
        elif number and any(map(str.isalnum, title := lines[number - 1].strip())):
            above = lines[number - 2].strip() if number > 1 else ""
            overlined = above == lines[number].strip()
            if overlined or (not above and not lines[number - 1][0].isspace() and len(title) < 200):
                style = (rule[1], overlined)
                if style not in styles:
                    styles.append(style)
                found.headings.append(Heading(number - 1 - overlined, styles.index(style) + 1, title))
    entries = (at for at in marked if _ENTRY.match(lines[at]))
    found.headings += [Heading(at, _ENTRY_LEVEL, lines[at].partition("::")[2].strip()) for at in entries]
    found.headings.sort(key=lambda heading: heading.line)
    return found


def _marked_lines(lines: list[str]) -> Iterator[int]:
    text = "\n" + "\n".join(lines)
    number = counted = 0
    for start in map(re.Match.start, _MAY_BE_MARKED.finditer(text)):
        number, counted = number + text.count("\n", counted, start), start
        yield number


def _table(lines: list[str], top: int, grid: bool) -> list[Table]:
    """The table under this border, if it has a header row."""
    borders = []
    number = top
    for number in range(top + 1, len(lines)):
        line = lines[number].strip()
        if grid and not line.startswith(("|", "+")):
            number -= 1
            break
        if line.startswith("+=" if grid else "="):
            borders.append(number)
            if not grid and (number + 1 == len(lines) or not lines[number + 1].strip()):
                break
    if not borders and not grid:
        return []
    if not borders or borders[0] == number or borders[0] - top > 4:
        return [Table(top, number, "")]
    return [Table(top, number, "\n".join(lines[top + 1 : borders[0]]))]
