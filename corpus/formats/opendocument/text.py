"""The paragraphs, lists and tables of an OpenDocument file."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....errors import Unreadable
from ..clauses import typed_number
from ..container import ENCRYPTED, Element, Package, beside, name_of
from ..equations import from_mathml
from ..flow import (
    UNKNOWN,
    Cell,
    Draft,
    Grid,
    Item,
    Number,
    Paragraph,
    Run,
    comment,
    labelled,
    note,
    tidy,
    written,
)
from ..layout import Layout
from ..limits import MAX_CELLS, TOO_MANY_CELLS
from ..symbols import in_font
from .styles import Properties, Series, Styles, attribute, count, points

_DRAWN = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_MANIFEST = "META-INF/manifest.xml"
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": " "}
_UNSEEN = ("tracked-changes", "forms", "number", "title", "desc", "deletion", "script", "binary-data")
_PAGE_NUMBERS = ("page-number", "page-count")
_ROW_GROUPS = ("table-header-rows", "table-rows", "table-row-group")


class _Place(NamedTuple):
    """Where in a list a paragraph stands."""

    series: Series | None = None
    depth: int = -1
    label: str = ""


_OUTSIDE_LISTS = _Place()


class Text:
    def __init__(self, package: Package, layout: Layout) -> None:
        if _MANIFEST in package and package.xml(_MANIFEST).find(".//{*}encryption-data") is not None:
            raise Unreadable(ENCRYPTED)
        self._package, self._layout = package, layout
        self.content = package.xml("content.xml")
        self._shared = [package.xml("styles.xml")] if "styles.xml" in package else []
        self.styles = Styles(*self._shared, self.content)
        self._outline = Series(self.styles.outline)
        self._by_id: dict[str, Series] = {}
        self._by_style: dict[str, Series] = {}
        self._controls = {
            attribute(each, "id"): each for each in self.content.iterfind("{*}body/*/{*}forms//*")
        }
        self._cells = 0
        self._in_margin = False
        layout.tracked = self.content.find("{*}body/*/{*}tracked-changes/*") is not None

    def items(
        self, elements: Iterable[Element], place: _Place = _OUTSIDE_LISTS, look: Properties | None = None
    ) -> list[Item]:
        items: list[Item] = []
        for element in elements:
            name = name_of(element)
            if name in _UNSEEN or (name == "section" and attribute(element, "display") == "none"):
                continue
            if name in ("p", "h"):
                items += self._paragraph(element, place, look or {})
                place = place._replace(label="")
            elif name == "list":
                items += self._list(element, place)
            elif name == "table":
                items.append(self._table(element))
            elif name == "annotation":
                items.append(Paragraph("", notes=[self.comment(element)[1]]))
            elif name in ("object", "object-ole"):
                items += self._object(element)
            else:
                if name == "frame" and not self._in_margin and list(map(name_of, element))[:1] == ["image"]:
                    width, height = (points(attribute(element, side)) for side in ("width", "height"))
                    self._layout.picture(width, height)
                items += self.items(element, place)
        return items

    def margins(self) -> list[Item]:
        self._in_margin, self.styles = True, Styles(*self._shared)
        margins = (each for root in self._shared for each in root.iterfind("{*}master-styles/*/*"))
        return self.items(each for each in margins if attribute(each, "display") != "false")

    def comment(self, element: Element) -> tuple[Run, str]:
        return comment(element.findtext("{*}creator", ""), self.items(element))

    def _list(self, element: Element, outer: _Place) -> list[Item]:
        name = attribute(element, "style-name")
        series = outer.series or self._by_id.get(attribute(element, "continue-list"))
        if not series and attribute(element, "continue-numbering") == "true":
            series = self._by_style.get(name)
        series = series or Series(None)
        if not outer.series:
            first = element.find(".//{*}p")
            inherited = "" if first is None else self.styles.of(first, "paragraph").get("list-style-name", "")
            series.style = self.styles.lists.get(name or inherited, series.style)
            self._by_style[name] = self._by_id[element.get(_XML_ID, "#")] = series
        items: list[Item] = []
        for entry in element:
            first = next((name_of(each) for each in entry if name_of(each) in ("p", "h", "list")), "")
            is_counted = name_of(entry) == "list-item" and first in ("p", "h")
            start = count(entry, "start-value") if attribute(entry, "start-value") else None
            label = series.next(outer.depth + 1, start) if is_counted else ""
            items += self.items(entry, _Place(series, outer.depth + 1, label))
        return items

    def _paragraph(self, element: Element, place: _Place, outer: Properties) -> list[Item]:
        look = outer | self.styles.of(element, "paragraph")
        level = count(element, "outline-level") if name_of(element) == "h" else 0 if "title" in look else None
        is_numbered = attribute(element, "is-list-header") != "true" and look.get("list-style-name") != ""
        if level and not place.series and is_numbered and self._outline.level(level - 1) is not None:
            start = (
                count(element, "start-value") if attribute(element, "restart-numbering") == "true" else None
            )
            place = _Place(self._outline, level - 1, self._outline.next(level - 1, start))
        if look.get("enable-numbering") == "false":  # Slides keep plain paragraphs in lists too.
            place = _OUTSIDE_LISTS
        draft = Draft()
        self._gather(element, look, draft)
        text = written(draft.runs)
        number = typed_number("".join(run.text for run in draft.runs), level is not None)
        if any(map(str.isalnum, place.label)):
            number = Number(place.label, str(id(place.series)), place.depth)
        indent = points(look.get("margin-left", "")) or (
            place.series.indent(place.depth) if place.series else 0
        )
        is_shown = text or (number and look.get("display") != "none")
        paragraph = Paragraph(
            labelled(place.label, text) if is_shown else "", level, number, indent, draft.notes
        )
        return [*draft.before, paragraph, *draft.after]

    def _gather(self, parent: Element, look: Properties, draft: Draft) -> None:
        _show(parent.text, look, draft)
        for child in parent:
            name = name_of(child)
            if name == "span":
                self._gather(child, look | self.styles.of(child, "text"), draft)
            elif name in _UNSEEN or look.get("display") == "none" or attribute(child, "is-hidden") == "true":
                pass
            elif name in _CHARACTERS:
                _show(_CHARACTERS[name], look, draft)
            elif name == "note":
                draft.annotate(*note(tidy(child.findtext("{*}note-citation", "")), self.items(child)))
            elif name == "annotation":
                draft.annotate(*self.comment(child))
            elif name == "ruby-text":
                _show(f"({''.join(child.itertext())})", look, draft)
            elif name == "control" or name.startswith("fieldmark"):
                _show(_form_value(self._controls.get(attribute(child, "control", "#"), child)), look, draft)
            elif child.tag == f"{_DRAWN}frame" and (formula := self._formula(child.find("{*}object"))):
                _show(formula, look, draft)
            elif name and child.tag.startswith(_DRAWN):
                draft.anchor(self.items([child]))
            elif not (self._in_margin and name in _PAGE_NUMBERS):
                self._gather(child, look, draft)
            _show(child.tail, look, draft)

    def _embedded(self, element: Element) -> Element:
        part = beside("", f"{attribute(element, 'href', 'none')}/content.xml")
        return self._package.xml(part) if part in self._package else next(iter(element), element)

    def _formula(self, element: Element | None) -> str:
        root = None if element is None else self._embedded(element)
        return from_mathml(root) if root is not None and name_of(root) == "math" else ""

    def _object(self, element: Element) -> list[Item]:
        if formula := self._formula(element):
            return [Paragraph(tidy(formula))]
        chart = self._embedded(element).find("{*}body/{*}chart/{*}chart")
        if chart is None or chart.find(".//{*}object") is not None:
            self._layout.miss("an embedded object")
            return [Paragraph(UNKNOWN)]
        return self.items([*chart.iterfind("{*}title/*"), *chart.iterfind("{*}table")])

    def _table(self, table: Element) -> Grid:
        grid = Grid([], len(table.findall("{*}table-header-rows/*")))
        for row in rows_of(table):
            cells = [(each, count(each, "number-columns-repeated")) for each in row.iterfind("{*}table-cell")]
            times = count(row, "number-rows-repeated")
            self._cells += max(1, sum(repeats for _, repeats in cells)) * max(times, 1)
            if self._cells > MAX_CELLS:
                raise Unreadable(TOO_MANY_CELLS)
            read = [
                (self.items(each), count(each, "number-columns-spanned"), count(each, "number-rows-spanned"))
                for each, _ in cells
            ]
            grid.rows += [
                [Cell(*cell) for cell, (_, repeats) in zip(read, cells, strict=True) for _ in range(repeats)]
                for _ in range(times)
            ]
        return grid


def rows_of(table: Element) -> Iterator[Element]:
    for child in table:
        if name_of(child) == "table-row":
            yield child
        elif name_of(child) in _ROW_GROUPS:
            yield from rows_of(child)


def _show(text: str | None, look: Properties, draft: Draft) -> None:
    if text and look.get("display") != "none":
        height = look.get("text-position", "0").partition(" ")[0]
        shift = {"super": 1, "sub": -1}.get(height) or points(height.rstrip("%"))
        struck = look.get("text-line-through-style", "none") != "none"
        font = look.get("font-name", "").rstrip("0123456789")  # A second entry for a font gets a number.
        draft.runs.append(Run(in_font(text.replace("\n", " "), font), (shift > 0) - (shift < 0), struck))


def _form_value(control: Element) -> str:
    """What a form's control shows, or a field that came from Word."""
    given = [(attribute(each, "name"), attribute(each, "value")) for each in control.iterfind("{*}param")]
    kind = attribute(control, "type")
    if name_of(control) in ("checkbox", "radio") or kind.endswith("CHECKBOX"):
        states = (
            attribute(control, "current-state"),
            attribute(control, "current-selected"),
            dict(given).get("Checkbox_Checked"),
        )
        return f"{'☒' if {'checked', 'true'}.intersection(states) else '☐'} {attribute(control, 'label')}"
    if kind.endswith("DROPDOWN"):
        entries = [text for name, text in given if name == "Dropdown_ListEntry"]
        return dict(zip(map(str, range(len(entries))), entries, strict=True)).get(
            dict(given).get("Dropdown_Selected", ""), ""
        )
    chosen = (attribute(each, "label") for each in control if attribute(each, "current-selected") == "true")
    return attribute(control, "current-value") or ", ".join(chosen)
