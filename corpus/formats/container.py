"""Opening the ZIP and OLE files that office documents are, within stated limits."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import unquote

import lxml.etree as etree  # pyright: ignore[reportMissingImports]
import olefile

from ...errors import Unreadable
from .limits import MAX_NESTING, MAX_PARTS, MAX_UNPACKED_BYTES, MAX_XML_BYTES, TOO_DEEP, TOO_NESTED

ZIP, OLE = b"PK", b"\xd0\xcf\x11\xe0"
RELATED = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
ENCRYPTED = "it is encrypted; save a copy without a password"
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_SAFELY = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}

Element = Any  # lxml has no type annotations


class Link(NamedTuple):
    kind: str  # the last word of the relationship's type, such as "styles"
    part: str


@contextmanager
def reading(kind: str) -> Iterator[None]:
    """Turn whatever a damaged file raises into one line. Each library has errors of its own."""
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:
        too_deep = isinstance(error, RecursionError) or "Excessive depth" in str(error)
        raise Unreadable(TOO_DEEP if too_deep else f"the {kind} is corrupt") from None


class Package:
    """A ZIP file of named parts. Names match in any case, as they do in Office."""

    def __init__(self, data: bytes, within: "Package | None" = None) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        parts = self._zip.infolist()
        self._parts = {_key(part.filename): part for part in parts}
        self._outermost: Package = within._outermost if within else self
        self._depth: int = within._depth + 1 if within else 0
        self._bytes_read = 0
        if self._depth > MAX_NESTING:
            raise Unreadable(TOO_NESTED)
        if len(parts) > MAX_PARTS:
            raise Unreadable(f"it has {len(parts):,} parts, over the limit of {MAX_PARTS:,}")
        _refuse_over(MAX_UNPACKED_BYTES, sum(part.file_size for part in parts))
        markup = (part for name, part in self._parts.items() if name.endswith(("xml", "html", "htm")))
        _refuse_over(MAX_XML_BYTES, sum(part.file_size for part in markup))

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._parts

    def read(self, name: str) -> bytes:
        part = self._parts[_key(name)]
        self._outermost._bytes_read += part.file_size
        _refuse_over(MAX_XML_BYTES, self._outermost._bytes_read)
        if part.flag_bits & 1:
            raise Unreadable(ENCRYPTED)
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Others unpack unbounded.
            raise Unreadable("it is packed in a way that office programs do not use")
        with self._zip.open(part) as stream:
            return stream.read(part.file_size)  # and no more, even if the stated size is untrue

    def xml(self, name: str) -> Element:
        return etree.fromstring(self._markup(name), etree.XMLParser(**_SAFELY))

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        """The elements with these tags, each emptied after use, so that a large sheet takes little memory."""
        for _, element in etree.iterparse(io.BytesIO(self._markup(name)), tag=tags, **_SAFELY):
            yield element
            element.clear()

    def links(self, name: str = "") -> dict[str, Link]:
        """A part's relationships by id, less those that lead outside the file or to nothing."""
        folder, base = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{base}.rels")
        return {
            link.get("Id"): Link(link.get("Type", "").rpartition("/")[2], part)
            for link in (self.xml(listing) if listing in self else ())
            if link.get("TargetMode") != "External" and (part := beside(name, link.get("Target", ""))) in self
        }

    def main_part(self) -> str:
        return parts_of(self.links(), "officeDocument")[0]

    def _markup(self, name: str) -> bytes:
        """Strict Open XML differs from the usual kind by the names of its namespaces."""
        return _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", self.read(name))


def open_compound(data: bytes) -> olefile.OleFileIO:
    """Office's older container, in which it also wraps a newer file that has a password."""
    compound = olefile.OleFileIO(io.BytesIO(data))
    if compound.exists("EncryptedPackage"):
        raise Unreadable(ENCRYPTED)
    return compound


def parts_of(links: dict[str, Link], *kinds: str) -> list[str]:
    return [link.part for link in links.values() if link.kind in kinds]


def beside(part: str, target: str) -> str:
    """The part that a reference in another part names."""
    target = target.partition("#")[0].replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), target)).lstrip("/")


def name_of(element: Element) -> str:
    """Its tag without the namespace. An unresolved entity has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _key(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def _refuse_over(limit: int, size: int) -> None:
    if size > limit:
        raise Unreadable(
            f"it is too large when unpacked: {size / 1e6:,.0f} MB, over the limit of {limit / 1e6:,.0f} MB"
        )
