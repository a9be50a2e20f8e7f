"""Text as Markdown that shows it as written. People read this raw, so only what must be is escaped."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from urllib.parse import quote

import regex

from ..text.safe import one_line
from .sentences import Span

_MARKUP = re.compile(
    r"`|\\(?![^\W_]| \S)|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])|\](?=\()|&(?=#?\w+;)|(?<![^ ])#(?=#*$)"
)
_TAG = re.compile(r"<(?=[A-Za-z/!?]|[^ <]*@|$)")
_BLOCK_START = re.compile(r"^(?=[#>+=\[-]|[:|] ?[:-])|^\d+(?=[.)](?: |$))")
# What GitHub makes a link of. In a code span it stays text.
_ADDRESS = regex.compile(
    r"((?:(?:https?|ftp)://|\bwww\.|(?<![\w.+-])[\w.+-]+@(?=[\w-]+\.\w))"
    r"[^\s<>`*“”»，。；）]*[^\s<>`*“”»，。；）.,;:!?'\")\]])",
    regex.IGNORECASE | regex.ASCII,
)
_MAY_BE_ADDRESS = re.compile(r"://|[wW]\.|@")
PAIRED = "$~"  # On GitHub two dollar signs make a formula, and two tildes strike the text between them.


def escape(text: str) -> str:
    """One line that Markdown shows as written, in a table too."""
    line = one_line(text)
    return _BLOCK_START.sub(r"\g<0>\\", _escaped(line, _twice(line) + "|"))


def inline(spans: list[Span], signs: str = PAIRED) -> str:
    """One line of styled text."""
    if not any(span.bold or span.italic or span.code or span.link for span in spans):
        text = "".join([span.text for span in spans])
        if not _MAY_BE_ADDRESS.search(text):  # the usual case, which a large table has thousands of
            return _BLOCK_START.sub(r"\g<0>\\", _escaped(text, _twice(text, signs)))
    spans = _merged(
        list(_emphasis_that_closes(_merged([part for span in spans for part in _unlinked(span)])))
    )
    paired = _twice("".join(span.text for span in spans if not span.code), signs)
    line = ""
    for (bold, italic), group in groupby(spans, lambda span: (span.bold, span.italic)):
        marks = "*" * (2 * bold + italic)
        line += marks
        for link, parts in groupby(group, lambda span: span.link):
            if link and line.endswith("!"):  # which would make an image of the link
                line = line[:-1] + "\\!"
            line += _linked([*parts], paired)
        line += marks
    return line if spans and spans[0].link else _BLOCK_START.sub(r"\g<0>\\", line)


def fenced(text: str, language: str) -> str:
    fence = "`" * max(3, _most_backticks(text) + 1)
    # GitHub would draw these, and a drawing may hold links and pictures.
    drawn = language.lower() in ("mermaid", "math", "geojson", "topojson", "stl")
    named = language if re.fullmatch(r"[\w+#.-]+", language) and not drawn else ""
    return f"{fence}{named}\n{text}\n{fence}"


def _twice(text: str, signs: str = PAIRED) -> str:
    return "".join(sign for sign in signs if text.count(sign) > 1)


def _escaped(text: str, also: str) -> str:
    text = _TAG.sub("&lt;", _MARKUP.sub(r"\\\g<0>", text))
    return text.translate({ord(sign): f"\\{sign}" for sign in also}) if also else text


def _written(span: Span, paired: str) -> str:
    if span.code:
        ticks = "`" * (_most_backticks(span.text) + 1)
        padded = "`" in span.text or (span.text[0] == span.text[-1] == " " and span.text.strip(" "))
        return f"{ticks} {span.text} {ticks}" if padded else f"{ticks}{span.text}{ticks}"
    text = _escaped(span.text, paired)
    return re.sub(r"(\\.)|[\[\]]", lambda found: found[1] or f"\\{found[0]}", text) if span.link else text


def _linked(spans: list[Span], paired: str) -> str:
    """Spans that share one link, or have none."""
    text = "".join(_written(span, paired) for span in spans)
    target = quote(spans[0].link, safe="%/:?#=&@+,;!$~*'")
    if [(span.text, span.code) for span in spans] == [(target, False)]:
        return f"<{target}>"
    return f"[{text}]({target})" if target else text


def _most_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _unlinked(span: Span) -> list[Span]:
    if span.code or span.link or span.passage or not _MAY_BE_ADDRESS.search(span.text):
        return [span]
    return [replace(span, text=text, code=bool(at % 2)) for at, text in enumerate(_ADDRESS.split(span.text))]


def _merged(spans: list[Span]) -> list[Span]:
    """Markup could form across two spans of one style, so they are escaped as one."""
    styles = groupby((span for span in spans if span.text), lambda s: (s.bold, s.italic, s.code, s.link))
    return [
        Span("".join(span.text for span in group), bold=bold, italic=italic, code=code, link=link)
        for (bold, italic, code, link), group in styles
    ]


def _emphasis_that_closes(spans: list[Span]) -> Iterator[Span]:
    """Asterisks count only if no space is inside them, nor punctuation inside with a letter outside."""
    groups = [list(group) for _, group in groupby(spans, lambda span: (span.bold, span.italic))]
    before = Span(" ")
    for group, following in zip(groups, [*groups[1:], [Span(" ")]], strict=False):
        if group[0].bold or group[0].italic:
            group = _trimmed(group, before, following[0])
        yield from group
        before = group[-1]


def _trimmed(group: list[Span], before: Span, after: Span) -> list[Span]:
    """The spans with the emphasis taken off any edge that could not carry it."""
    edges = group[0].text[0], group[-1].text[-1]
    spaced = before.text[-1] == after.text[0] == " " and not (
        before.bold or before.italic or _is_whole(before)
    )
    if spaced and not any(map(str.isspace, edges)):
        return group
    atoms = [
        replace(span, text=text) for span in group for text in ([span.text] if _is_whole(span) else span.text)
    ]

    def carries(atom: Span, outside: str) -> bool:
        if atom.text.isspace() and not _is_whole(atom):
            return False
        return (atom.text.isalnum() and not _is_whole(atom)) or bool(regex.match(r"[\s\p{P}]", outside))

    first, last = 0, len(atoms)
    outside = "`" if _is_whole(before) else before.text[-1]
    if before.bold or before.italic:  # two runs of asterisks must not touch
        first, outside = 1, atoms[0].text[-1]
    while first < last and not carries(atoms[first], outside):
        first, outside = first + 1, atoms[first].text[-1]
    outside = after.text[0]
    while first < last and not carries(atoms[last - 1], outside):
        last, outside = last - 1, atoms[last - 1].text[0]
    return [
        atom if first <= at < last else replace(atom, bold=False, italic=False)
        for at, atom in enumerate(atoms)
    ]


def _is_whole(span: Span) -> bool:
    return span.code or bool(span.link)
