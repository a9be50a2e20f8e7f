"""The parts of a Word file, and the names in their markup."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..container import RELATED, Element, Link, Package, name_of, parts_of

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VAL = f"{W}val"


@dataclass
class Part:
    root: Element
    links: dict[str, Link] = field(default_factory=dict)


@dataclass
class Parts:
    document: Part
    others: dict[str, Part]  # styles, numbering, settings, footnotes, endnotes and comments, if it has them
    margins: list[Part]  # the page headers and footers
    package: Package | None = None

    @classmethod
    def of(cls, package: Package) -> "Parts":
        def load(name: str) -> Part:
            return Part(package.xml(name), package.links(name))

        document = load(package.main_part())
        kinds = ("styles", "numbering", "settings", "footnotes", "endnotes", "comments")
        others = {kind: load(name) for kind in kinds for name in parts_of(document.links, kind)[:1]}
        found = cls(document, others, [], package)
        is_used = {
            "default": True,
            "even": any(map(is_on, found.all("settings", "evenAndOddHeaders"))),
            "first": any(map(is_on, document.root.iter(f"{W}titlePg"))),
        }
        references = document.root.iter(f"{W}headerReference", f"{W}footerReference")
        used = (each.get(f"{RELATED}id") for each in references if is_used.get(each.get(f"{W}type"), True))
        found.margins = [
            load(document.links[name].part) for name in dict.fromkeys(used) if name in document.links
        ]
        return found

    def all(self, kind: str, tag: str) -> list[Element]:
        return self.others[kind].root.findall(W + tag) if kind in self.others else []


def find(element: Element | None, path: str) -> Element | None:
    return None if element is None else element.find(W + path.replace("/", f"/{W}"))


def value(element: Element | None, path: str, default: str = "") -> str:
    found = find(element, path)
    return default if found is None else found.get(VAL, default)


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get(VAL) not in ("0", "false", "off")


def children(element: Element) -> Iterator[Element]:
    """Word stores some things twice, for newer and older programs. This gives the first form only."""
    for child in element:
        if name_of(child) == "AlternateContent":
            yield from (each for choice in child[:1] for each in children(choice))
        else:
            yield child
