"""OpenDocument texts (ODT) and presentations (ODP). Its workbooks are read with the others, in `sheets`."""

from ..container import Element, Package, reading
from ..flow import in_one_line
from ..layout import Layout
from ..slides import add_slide
from ..structure import Structure
from .styles import attribute
from .text import Text


def read(data: bytes) -> Structure:
    layout = Layout()
    with reading("OpenDocument file"):
        text = Text(Package(data), layout)
        if pages := text.content.findall("{*}body/*/{*}page"):
            for number, page in enumerate(pages, 1):
                _add_page(layout, text, page, number)
        else:
            layout.add(text.items(text.content.find("{*}body")))
            layout.add_margins(text.margins())
    return layout.finish("the OpenDocument file has no text")


def _add_page(layout: Layout, text: Text, page: Element, number: int) -> None:
    if text.styles.of(page, "drawing-page").get("visibility") == "hidden":
        layout.miss(f"the hidden slide {number}")
        return
    shapes = [each for each in page if attribute(each, "class") != "page-number"]
    titles = [each for each in shapes if attribute(each, "class") == "title"]
    notes = page.findall("{*}notes")
    items = text.items(each for each in shapes if each not in (*titles, *notes))
    add_slide(layout, number, in_one_line(text.items(titles)), items, text.items(notes))
