"""What Office draws alike in documents, sheets and slides: text in shapes, tables, charts and diagrams."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from .container import RELATED, Element, Link, Package, name_of
from .counting import counted
from .equations import from_office
from .flow import BULLET, Cell, Grid, Item, Paragraph, Run, labelled, tidy, written
from .number_formats import shown
from .symbols import in_font

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
_COUNTS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_ENDINGS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_LEVELS = 9
_EMU = 12_700  # in a point


def text_of(body: Element, inherited: tuple[Element, ...] = ()) -> list[Paragraph]:
    """A shape's paragraphs. `inherited` are the list styles of its layout and master, the nearest first."""
    styles = [*body.iterfind(f"{A}lstStyle"), *inherited]
    counts: list[tuple[object, int]] = [(None, 0)] * _LEVELS
    paragraphs = []
    for paragraph in body.iterfind(f"{A}p"):
        if not (text := written(_runs(paragraph))):
            continue
        own = paragraph.findall(f"{A}pPr")
        depth = min(int(own[0].get("lvl", 0)), _LEVELS - 1) if own else 0
        settings = (*own, *(each for style in styles for each in style.iterfind(f"{A}lvl{depth + 1}pPr")))
        kinds = (
            each
            for setting in settings
            for each in setting
            if name_of(each) in ("buNone", "buChar", "buAutoNum")
        )
        bullet = next(kinds, None)
        series, label = None, BULLET if bullet is not None and bullet.get("char") else ""
        count = 0
        if bullet is not None and (scheme := bullet.get("type")):
            series = scheme, (start := int(bullet.get("startAt", 1)))
            count = counts[depth][1] + 1 if counts[depth][0] == series else start
            form = next((form for ending, form in _ENDINGS.items() if scheme.endswith(ending)), "{}.")
            label = form.format(counted(count, _COUNTS.get(scheme[:7], "decimal")))
        counts[depth:] = [(series, count)] + [(None, 0)] * (_LEVELS - depth - 1)
        paragraphs.append(Paragraph(labelled(label, text)))
    return paragraphs


def graphic(
    data: Element, package: Package, links: dict[str, Link], miss: Callable[[str], None]
) -> list[Item]:
    """The table, chart or diagram that a `graphicData` element holds or points to."""
    kind = data.get("uri", "").rpartition("/")[2]
    if kind == "table":
        return [_table(table) for table in data.iterfind(f"{A}tbl")]
    if kind not in ("chart", "chartex", "diagram", "ole"):
        return []
    targets = (links.get(child.get(f"{RELATED}id") or child.get(f"{RELATED}dm")) for child in data)
    link = next(filter(None, targets), None)
    if link and kind == "chart":
        return _chart(package.xml(link.part))
    if link and kind == "diagram":
        return [each for body in package.xml(link.part).iterfind(".//{*}pt/{*}t") for each in text_of(body)]
    miss({"ole": "an embedded object", "diagram": "a diagram"}.get(kind, "a chart"))
    return []


def size_of(picture: Element) -> tuple[float, float] | None:
    """Its width and height in points, unless it takes them from a placeholder."""
    extent = picture.find(f"{{*}}spPr/{A}xfrm/{A}ext")
    return None if extent is None else (int(extent.get("cx", 0)) / _EMU, int(extent.get("cy", 0)) / _EMU)


def _runs(paragraph: Element) -> Iterator[Run]:
    for child in paragraph:
        name = name_of(child)
        if name == "br":
            yield Run("\n")
        elif name == "m":
            yield Run(from_office(child))
        elif name == "AlternateContent" and len(child):
            yield from _runs(child[0])
        elif name in ("r", "fld"):
            look = next((each.attrib for each in child.iterfind(f"{A}rPr")), {})
            fonts = {name_of(each): each.get("typeface", "") for each in child.iterfind(f"{A}rPr/*")}
            letters = child.findtext(f"{A}t", "")
            # The symbol font draws only the characters that have no meaning in Unicode.
            text = "".join(
                in_font(each, fonts.get("sym" if each >= "\uf000" else "latin", "")) for each in letters
            )
            height = float(look.get("baseline", "0").rstrip("%"))
            yield Run(text, (height > 0) - (height < 0), look.get("strike", "noStrike") != "noStrike")


def _table(table: Element) -> Grid:
    def cell(element: Element) -> Cell:
        items: list[Item] = [each for body in element.iterfind(f"{A}txBody") for each in text_of(body)]
        return Cell(items, int(element.get("gridSpan", 1)), int(element.get("rowSpan", 1)))

    def is_covered(element: Element) -> bool:
        return not {element.get("hMerge"), element.get("vMerge")}.isdisjoint(("1", "true"))

    rows = (row.iterfind(f"{A}tc") for row in table.iterfind(f"{A}tr"))
    return Grid([[cell(each) for each in row if not is_covered(each)] for row in rows])


def _chart(chart: Element) -> list[Item]:
    """Its titles, and the values that the file stores for it: a row for each category, a column a series."""
    titles = [each for body in chart.iterfind(f".//{_C}title//{_C}rich") for each in text_of(body)]
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for series in chart.iter(f"{_C}ser"):
        name = " ".join(each.text or "" for each in series.iterfind(f"{_C}tx//{_C}v"))
        categories = _points(series, "cat") or _points(series, "xVal")
        values = _points(series, "val") or _points(series, "yVal")
        tables.setdefault(tuple(categories.items()), []).append((name, values))
    grids = []
    for categories, columns in tables.items():
        names = dict(categories)
        rows = [["Chart", *(name for name, _ in columns)]]
        for at in sorted({at for _, values in columns for at in values}):
            rows.append([names.get(at, ""), *(values.get(at, "") for _, values in columns)])
        grids.append(Grid([[Cell([Paragraph(tidy(text))]) for text in row] for row in rows], 1))
    return [*titles, *grids]


def _points(series: Element, name: str) -> dict[int, str]:
    code = series.findtext(f"{_C}{name}//{_C}formatCode")
    points: dict[int, str] = {}
    for point in series.iterfind(f"{_C}{name}//{_C}pt"):
        text = point.findtext(f"{_C}v", "")
        with suppress(ValueError):  # such as #N/A
            text = shown(float(text), point.get("formatCode", code)) if code else text
        points.setdefault(int(point.get("idx", 0)), text)
    return points
