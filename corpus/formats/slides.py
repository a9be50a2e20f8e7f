"""PPTX: each slide's title, then its shapes from the top down, then its notes."""

from collections.abc import Iterator
from functools import cache

from ...errors import Unreadable
from .container import OLE, RELATED, Element, Link, Package, name_of, open_compound, parts_of, reading
from .drawings import A, graphic, size_of, text_of
from .flow import Item, Paragraph, comment, in_one_line, tidy
from .layout import Layout
from .structure import Position, Structure

_P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "sldImg", "hdr")
_OFF = ("0", "false")


def read(data: bytes) -> Structure:
    layout = Layout()
    with reading("presentation"):
        if data.startswith(OLE) and open_compound(data):
            raise Unreadable("it is an old .ppt file under a new name; save it as PPTX")
        package = Package(data)
        main = package.main_part()
        links, deck = package.links(main), _Deck(package, layout)
        for number, entry in enumerate(package.xml(main).iterfind(f"{_P}sldIdLst/{_P}sldId"), 1):
            if link := links.get(entry.get(f"{RELATED}id")):
                deck.add(link.part, number)
            else:
                layout.miss(f"the missing slide {number}")
    return layout.finish("the presentation has no text")


def add_slide(layout: Layout, number: int, title: str, items: list[Item], notes: list[Item]) -> None:
    layout.place = Position(0, slide=number)
    if spoken := "\n".join(each.text for each in notes if isinstance(each, Paragraph) and each.text):
        items = [*items, Paragraph(f"Speaker notes: {spoken}")]
    if title or items:
        layout.head(title, 1)
        layout.add([Paragraph(title), *items])


class _Deck:
    def __init__(self, package: Package, layout: Layout) -> None:
        self._package, self._layout = package, layout
        self._templates = cache(self._load_templates)

    def add(self, part: str, number: int) -> None:
        slide, links = self._package.xml(part), self._package.links(part)
        if slide.get("show") in _OFF:
            self._layout.miss(f"the hidden slide {number}")
            return
        templates = [root for name in parts_of(links, "slideLayout") for root in self._templates(name)]
        shapes = list(_shapes(slide.find(f"{_P}cSld/{_P}spTree"), templates))
        titles = [shape for shape in shapes if _role(shape) in _TITLES][:1]
        title = in_one_line(item for shape in titles for item in self._items(shape, [], links, number))
        items = [
            item
            for shape in shapes
            if shape not in titles
            for item in self._items(shape, templates, links, number)
        ]
        for name in parts_of(links, "comments"):
            for each in self._package.xml(name).iter("{*}text", "{*}txBody"):
                items.append(
                    Paragraph("", notes=[comment("", text_of(each) or [Paragraph(tidy(each.text or ""))])[1]])
                )
        notes = [
            item
            for name in parts_of(links, "notesSlide")
            for shape in self._package.xml(name).iter(f"{_P}sp")
            if _role(shape) not in ("ftr", "dt")
            for item in self._items(shape, [], {}, number)
        ]
        add_slide(self._layout, number, title, items, notes)

    def _items(
        self, shape: Element, templates: list[Element], links: dict[str, Link], number: int
    ) -> list[Item]:
        def miss(what: str) -> None:
            self._layout.miss(f"{what} on slide {number}")

        if _role(shape) in _FURNITURE:
            return []
        if name_of(shape) == "pic":
            sizes = filter(None, map(size_of, (shape, *_models(shape, templates))))
            self._layout.picture(*next(sizes, (0, 0)), number)
        styles = [
            each for model in _models(shape, templates) for each in model.iterfind(f"{_P}txBody/{A}lstStyle")
        ]
        if _role(shape) in ("body", "obj"):
            styles += [each for root in templates for each in root.iter(f"{_P}bodyStyle")]
        items: list[Item] = [
            each for body in shape.iterfind(f"{_P}txBody") for each in text_of(body, tuple(styles))
        ]
        for data in shape.iterfind(f"{A}graphic/{A}graphicData"):
            items += graphic(data, self._package, links, miss)
        return items

    def _load_templates(self, layout: str) -> list[Element]:
        return [
            self._package.xml(name)
            for name in (layout, *parts_of(self._package.links(layout), "slideMaster"))
        ]


def _shapes(group: Element, templates: list[Element]) -> Iterator[Element]:
    """The shapes that are shown, by their top edge and then their left one. A group stays together."""

    def corner(shape: Element) -> tuple[int, int]:
        offsets = (each for one in (shape, *_models(shape, templates)) for each in one.iter(f"{A}off"))
        return next(((int(each.get("y", 0)), int(each.get("x", 0))) for each in offsets), (0, 0))

    for shape in sorted(group, key=corner):
        name = name_of(shape)
        if any(each.get("hidden", "0") not in _OFF for each in shape.iterfind(f"*/{_P}cNvPr")):
            continue
        if name in ("grpSp", "AlternateContent"):
            yield from _shapes(shape if name == "grpSp" else shape[0], templates)
        elif name in ("sp", "graphicFrame", "pic"):
            yield shape


def _placeholder(shape: Element) -> Element | None:
    return shape.find(f"*/{_P}nvPr/{_P}ph")


def _role(shape: Element) -> str:
    return "" if (found := _placeholder(shape)) is None else found.get("type", "obj")


def _models(shape: Element, templates: list[Element]) -> Iterator[Element]:
    """The shapes of the layout and the master from which a placeholder takes its place and its bullets."""
    if (own := _placeholder(shape)) is None:
        return
    for is_master, root in enumerate(templates):
        for model in root.iter(f"{_P}sp"):
            if (other := _placeholder(model)) is not None and (
                _role(model) == _role(shape).replace("obj", "body")
                if is_master
                else other.get("idx") == own.get("idx")
            ):
                yield model
