"""A workbook's copy. Only the form's sheet and the styles are rewritten, so that all other parts stay."""

import io
import re
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote

import lxml.etree as etree  # pyright: ignore[reportMissingImports]

from ..corpus.formats.container import Element, name_of, parts_of
from .grid import Grid
from .looks import child
from .workbook import Workbook

_TYPES = "[content_types].xml"
_MAIN_TYPE = re.compile(rb"application/vnd\.[\w.-]+\.(?:macroEnabled|template)\.main\+xml")
_PLAIN_TYPE = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_TO_MACROS = re.compile(rb"<(Relationship|Override|Default) [^>]*vbaProject[^>]*/>")
_FORMULA = re.compile(rb"<(\w+:)?f[ >/]")
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


class Copy:
    """Change `sheet` and `styles`, then take `saved()`."""

    def __init__(self, book: Workbook, grid: Grid) -> None:
        self._book, self._zip = book, zipfile.ZipFile(io.BytesIO(book.data))
        self._names = {_key(name): name for name in self._zip.namelist()}
        self._changed: dict[str, Element] = {}
        self.sheet = self._open(book.part_of(grid))
        self.styles = next(map(self._open, parts_of(book.links, "styles")), None)

    def saved(self) -> bytes:
        if any(_FORMULA.search(self._read(tab.part)) for tab in self._book.tabs):
            _recalculate(self._open(self._book.main))
        with zipfile.ZipFile(out := io.BytesIO(), "w") as copy:
            for name, data in self._parts():
                copy.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        return out.getvalue()

    def _parts(self) -> Iterator[tuple[str, bytes]]:
        """Excel opens no .xlsx that has macros, or says that it is a template."""
        for key, name in self._names.items():
            if key in self._changed:
                yield name, etree.tostring(self._changed[key], encoding="UTF-8", standalone=True)
            elif "vbaproject" in key:
                continue
            elif key.endswith((".rels", _TYPES)):
                yield name, _TO_MACROS.sub(b"", _MAIN_TYPE.sub(_PLAIN_TYPE, self._zip.read(name)))
            else:
                yield name, self._zip.read(name)

    def _read(self, part: str) -> bytes:
        return self._zip.read(self._names[_key(part)])

    def _open(self, part: str) -> Element:
        root = etree.fromstring(self._read(part), etree.XMLParser(resolve_entities=False))
        return self._changed.setdefault(_key(part), root)


def _recalculate(workbook: Element) -> None:
    """A score that counts the answers has a saved result from before them."""
    if (settings := workbook.find("{*}calcPr")) is None:
        before = [each for each in workbook if name_of(each) in _BEFORE_CALCULATION][-1]
        before.addnext(settings := child(workbook, "calcPr"))
    settings.set("fullCalcOnLoad", "1")


def _key(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()
