"""Joining words into spans, with raised, lowered and struck text marked."""

import re
from bisect import bisect_left
from itertools import pairwise
from statistics import median

from .parts import Rule, Rules, Span, is_figure, rows_of
from .right_to_left import RIGHT_TO_LEFT, logical

_WIDE = 0.8  # Gaps are in ems. A wider one may be a gutter, or part two cells.
_BETWEEN_FIGURES = 0.62
_SPACE = 0.14
_PLAIN = "0123456789+-−–=()"
_RAISED = str.maketrans(_PLAIN + "n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
_LOWERED = str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_SHIFTABLE = re.compile(r"[-−–+=(),.]*\d[-−–+=(),. \d]*|[-−–+n]")
_ORDINAL = re.compile(r"st|nd|rd|th|er|re|e|ème|nde?|[oa]s?")
_LIGATURES = {0xFB00 + n: letters for n, letters in enumerate(("ff", "fi", "fl", "ffi", "ffl", "st", "st"))}


def spans_of(words: list[Span], rules: Rules) -> list[Span]:
    pieces = [piece for line in _drawn_lines(words) for piece in _split(line, rules.upright)]
    spans = (_joined(group, rules) for group in _touching(pieces, rules.upright))
    return [span for span in spans if span.text]


def _drawn_lines(words: list[Span]) -> list[list[Span]]:
    """Runs of words that are drawn one after the other along a line."""
    lines: list[list[Span]] = []
    last = None
    for word in words:
        size = max(word.size, last.size) if last else 0
        if not last or abs(word.base - last.base) > 0.62 * size or word.left < last.right - size:
            lines.append([])
        lines[-1].append(last := word)
    return lines


def _split(line: list[Span], uprights: list[Rule]) -> list[list[Span]]:
    gaps = [2 * (b.left - a.right) / (a.size + b.size) for a, b in pairwise(line)]
    if not uprights and max(gaps, default=0) < _BETWEEN_FIGURES:
        return [line]
    pieces = [[line[0]]]
    for (before, word), gap in zip(pairwise(line), gaps, strict=True):
        if gap > _WIDE:
            parted = not _is_justified(gap, before, gaps, line)
        else:
            parted = gap > _BETWEEN_FIGURES and is_figure(before.text) and is_figure(word.text)
        if parted or (gap > _SPACE and uprights and _is_ruled_off(before, word, uprights)):
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _is_justified(gap: float, before: Span, gaps: list[float], line: list[Span]) -> bool:
    """Whether a wide gap is only one of a stretched line's equal spaces."""
    if gap > 2.5 or len(gaps) < 2:
        return False
    usual = median(gaps)
    even = sum(abs(each - usual) < 0.08 for each in gaps) > 0.6 * len(gaps)
    widest = max(1.5 * usual, 3 * usual - 0.3) if before.text[-1] in ".,;:?!" else 1.5 * usual
    return even and gap < widest and 3 * sum(word.text[0].islower() for word in line) > len(line)


def _is_ruled_off(before: Span, after: Span, uprights: list[Rule]) -> bool:
    between = uprights[
        bisect_left(uprights, (before.right - 0.5,)) : bisect_left(uprights, (after.left + 0.5,))
    ]
    return any(rule.start < after.base - 0.7 * after.size and after.base < rule.end for rule in between)


def _touching(pieces: list[list[Span]], uprights: list[Rule]) -> list[list[Span]]:
    """Join pieces that stand side by side but were drawn at different times."""
    outlines = []
    for number, piece in enumerate(pieces):
        main = max(piece, key=lambda word: word.size)
        outlines.append(Span("", piece[0].left, piece[-1].right, main.base, main.size, number))
    groups: list[list[Span]] = []
    for row in rows_of(outlines):
        last = None
        for outline in row:
            piece = pieces[outline.order]
            gap = (outline.left - last.right) / min(outline.size, last.size) if last else _WIDE
            if last and -0.3 < gap < 0.5 and not _is_ruled_off(last, outline, uprights):
                groups[-1] += piece
            elif last and abs(outline.left - last.left) < 1 and _texts(piece) == _texts(pieces[last.order]):
                continue  # drawn twice, to look bold or to cast a shadow
            else:
                groups.append(list(piece))
            last = outline
    return groups


def _texts(words: list[Span]) -> list[str]:
    return [word.text for word in words]


def _joined(words: list[Span], rules: Rules) -> Span:
    main = max(words, key=lambda word: len(word.text) * word.size**2) if words[1:] else words[0]
    texts = _texts(words)
    if any(abs(a.base - b.base) > 0.08 * main.size for a, b in pairwise(words)):
        main = max(
            words, key=lambda word: (word.size > 1.15 * main.size and word.size < 2 * main.size, word is main)
        )
        _mark_shifted(words, texts, main)
    if rules.level and not main.ocr:
        _mark_struck(words, texts, main, rules)
    text = texts[0]
    for (before, word), shown in zip(pairwise(words), texts[1:], strict=True):
        text += f" {shown}" if word.spaced or _is_spaced(before, word, main.size) else shown
    text = text.replace("~~ ~~", " ").replace("~~~~", "")
    if text.endswith(" )") and is_figure(text):  # Accounts set the bracket in a column of their own.
        text = text[:-2] + text[-1]
    if not text.isascii():
        text = text.translate(_LIGATURES)
        text = logical(text) if RIGHT_TO_LEFT.search(text) else text
    right = max(word.right for word in words)
    return Span(text, words[0].left, right, main.base, main.size, words[0].order, main.font, ocr=main.ocr)


def _is_spaced(before: Span, word: Span, size: float) -> bool:
    """Single letters may be spaced out, and PDFium has then judged the spaces from their font."""
    least = 0.45 if len(before.text) == len(word.text) == 1 or RIGHT_TO_LEFT.match(word.text) else _SPACE
    return word.left - before.right > least * size


def _mark_shifted(words: list[Span], texts: list[str], main: Span) -> None:
    """Write raised and lowered figures as such, so that 10⁵ does not become 105."""
    level = main
    for at, word in enumerate(words):
        rise = (level.base - word.base) / level.size
        small = word.size < 0.88 * level.size
        raised, lowered = rise > (0.15 if small else 0.24), rise < (-0.08 if small else -0.2)
        if not (raised or lowered) or word.ocr:
            level = main if small or word.size > 1.2 * main.size else word  # It follows a sloping line.
        elif _SHIFTABLE.fullmatch(word.text) or word.text in "()":
            texts[at] = word.text.translate(_RAISED if raised else _LOWERED)
        elif (
            raised and at and words[at - 1].text[-1].isalnum() and word.text[0].isalnum() and not word.spaced
        ):
            texts[at] = word.text if _ORDINAL.fullmatch(word.text) else f"^{word.text}"


def _is_side_of_a_box(rule: Rule, uprights: list[Rule]) -> bool:
    return any(abs(each.at - rule.start) < 1 and each.start - 1 < rule.at < each.end + 1 for each in uprights)


def _mark_struck(words: list[Span], texts: list[str], main: Span, rules: Rules) -> None:
    levels = rules.level
    first, stop = (bisect_left(levels, (main.base - height * main.size,)) for height in (0.45, 0.18))
    for rule in levels[first:stop]:
        # A chart's or a table's line does not start and end with words.
        starts = any(abs(word.left - rule.start) < 0.35 * main.size for word in words)
        ends = starts and any(abs(word.right - rule.end) < 0.6 * main.size for word in words)
        if ends and not _is_side_of_a_box(rule, rules.upright):
            for at, word in enumerate(words):
                start, end = max(rule.start, word.left), min(rule.end, word.right)
                if (
                    end - start > 0.7 * (word.right - word.left) > 0
                    and word.size > 0.9 * main.size
                    and texts[at][0] != "~"
                ):
                    texts[at] = f"~~{texts[at]}~~"
