"""Running headers and footers, and the page numbers in them."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from .parts import Line, Page, Paragraph

_NUMBER = re.compile(r"(?<![\w.,])(?:[A-Z]{1,2}-)?(\d{1,5}|[ivxl]{1,7}|[IVXL]{1,7})(?![\w]|[.,]\d)")
_BEFORE_FOLIO = re.compile(
    r"(?i)(?:^|[-|·•–—/(\[]|\b(?:page|p\.|seite|p[aá]g(?:ina|\.)?|strona|стр\.?)|第)\s*$"
)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


class _Folio(NamedTuple):
    """A number that may be the page's. Real ones share a series with those of other pages."""

    series: tuple[object, ...]
    label: str
    rest: str  # of the line


def remove_running_lines(pages: list[Page]) -> list[tuple[int, Line]]:
    """Give each page its printed number, and move its other lines in the margins into its body.

    Returns the wording that was taken out, once each, with the index of the first page that has it.
    """
    sizes = [line.size for page in pages for part in page.body for line in part.lines]
    largest = 1.3 * median(sizes or [12])  # Larger text is a title, even if it repeats.
    margins = [[line for line in page.top + page.bottom if line.size <= largest] for page in pages]
    repeats = Counter(key for lines in margins for key in set(map(_key, lines)))
    series = Counter(
        each
        for n, lines in enumerate(margins)
        for each in {f.series for line in lines for f in _folios(line, n)}
    )
    often, numbered = min(max(2, len(pages) // 2), 5), min(max(2, len(pages) // 2), 3)
    taken: dict[str, tuple[int, Line]] = {}
    for index, page in enumerate(pages):
        running, printed = [], ""
        for line in margins[index]:
            folio = max(_folios(line, index), key=lambda each: series[each.series], default=None)
            if folio and (series[folio.series] >= numbered or (folio.label == page.label and not folio.rest)):
                printed, rest = printed or folio.label, folio.rest
            elif repeats[_key(line)] >= often and not line.text.startswith("("):  # "(in thousands)" stays
                rest = line.text
            else:
                continue
            wording = re.sub(r"\d+", "", rest) if folio else rest
            if index == 0 and line in page.top and len(rest) > 12:  # It is often the only title.
                taken[wording] = (-1, line)
                continue
            running.append(line)
            if len(re.findall(r"[^\W\d]", rest)) > 6:
                taken.setdefault(wording, (index, line))
        if printed and page.label in ("", str(index + 1)):
            page.label = printed
        top, bottom = ([line for line in lines if line not in running] for lines in (page.top, page.bottom))
        page.body = [Paragraph(top)] * bool(top) + page.body + [Paragraph(bottom)] * bool(bottom)
        page.top, page.bottom = top, bottom
    return [(index, line) for index, line in taken.values() if index >= 0]


def _key(line: Line) -> tuple[str, int]:
    return line.text, round(line.box[1] / 30)


def _folios(line: Line, index: int) -> Iterator[_Folio]:
    for found in _NUMBER.finditer(line.text):
        before, after = line.text[: found.start()], line.text[found.end() :]
        value = int(found[1]) if found[1].isdigit() else _roman(found[1].lower())
        rest = f"{before} {after}".strip(" |-–—·•")
        alone = before[-2:] in ("", "| ") and after[:2] in ("", " |")
        # "Invoice 1042" may count up with the pages too, and must stay.
        if (
            alone
            or _BEFORE_FOLIO.search(before)
            or (not after and abs(value - index) < 30 and len(rest) > 15)
        ):
            for step in (1, 2):  # A sheet may hold a spread of two pages.
                wording = "" if alone else re.sub(r"\d+", "", rest)
                yield _Folio((step, value - step * index, wording), found[0], rest)


def _roman(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    return sum(
        -value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True)
    )
