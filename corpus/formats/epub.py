"""EPUB: the chapters in their reading order."""

from functools import cache

from ...errors import Unreadable
from ...text.decoding import decode
from . import hypertext
from .container import Package, beside, reading
from .layout import Layout
from .structure import Structure

_LOCKS = "META-INF/encryption.xml"


def read(data: bytes) -> Structure:
    layout = Layout()
    with reading("book"):
        package = Package(data)
        contents = package.xml("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        book = package.xml(contents)
        files = {each.get("id"): beside(contents, each.get("href", "")) for each in book.iter("{*}item")}
        chapters = dict.fromkeys(files.get(each.get("idref"), "") for each in book.iter("{*}itemref"))
        locked = package.xml(_LOCKS).iter("{*}CipherReference") if _LOCKS in package else ()
        if any(beside("", each.get("URI", "")) in chapters for each in locked):  # Fonts alone may be locked.
            raise Unreadable("the book is encrypted against copying")

        @cache
        def text_of(name: str) -> str:
            return decode(package.read(name)).text if name in package else ""

        if title := " ".join(book.findtext(".//{*}title", "").split()):
            layout.head(title, 0)
        for chapter in chapters:
            if chapter not in package:
                layout.miss(f"the missing chapter {chapter}")
            elif not chapter.lower().endswith((".jpg", ".jpeg", ".png", ".gif")):
                page = hypertext.parse(text_of(chapter))
                links = (each for each in page.iter("link") if each.get("rel", "").lower() == "stylesheet")
                layout.add(
                    hypertext.items_of(
                        page, [text_of(beside(chapter, each.get("href", ""))) for each in links]
                    )
                )
    return layout.finish("the book has no text")
