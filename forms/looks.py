"""The cell styles that a filled copy adds. Each is made from one of the form's own, which all stay."""

from copy import deepcopy
from functools import cache

import lxml.etree as etree  # pyright: ignore[reportMissingImports]

from ..corpus.formats.container import Element

DOUBT = "FFFFE699"  # amber


def child(parent: Element, tag: str, attributes: dict[str, str] | None = None) -> Element:
    """A new last child, in its parent's namespace."""
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes or {})


class Looks:
    """Each method takes the number of a style, and gives the number of the new one."""

    def __init__(self, styles: Element) -> None:
        self._root = styles
        self._derived = cache(self._derive)

    def wrapped(self, style: str) -> str:
        return self._derived(style, "wrapped")

    def heading(self, style: str) -> str:
        return self._derived(style, "heading")

    def ours(self, question: str, doubt: bool) -> str:
        """Plain text, with the question's borders."""
        return self._derived(question, "doubt" if doubt else "plain")

    def _derive(self, style: str, look: str) -> str:
        styles = [] if self._root is None else self._root.findall("{*}cellXfs/{*}xf")
        if self._root is None or int(style) >= len(styles):
            return style
        old, is_ours = styles[int(style)], look in ("plain", "doubt")
        aligned = next((dict(each.attrib) for each in old.iterfind("{*}alignment")), {})
        if look == "wrapped" and aligned.get("wrapText") in ("1", "true"):
            return style
        new = deepcopy(styles[0] if is_ours else old)
        if (alignment := new.find("{*}alignment")) is None:
            new.insert(0, alignment := child(new, "alignment"))
        alignment.set("wrapText", "1")
        new.set("applyAlignment", "1")
        if is_ours or (style == "0" and look == "wrapped"):
            alignment.set("vertical", aligned.get("vertical", "top"))
        if is_ours:  # With the quote prefix, "=1+1" stays text even after a person has edited the cell.
            new.attrib.update({"borderId": old.get("borderId", "0"), "applyBorder": "1", "quotePrefix": "1"})
        if look == "heading":
            alignment.attrib.pop("textRotation", None)
        for fills in self._root.iterfind("{*}fills") if look == "doubt" else ():
            pattern = child(fill := child(fills, "fill"), "patternFill", {"patternType": "solid"})
            child(pattern, "fgColor", {"rgb": DOUBT})
            new.attrib.update({"fillId": _kept(fills, fill), "applyFill": "1"})
        old.getparent().append(new)
        return _kept(old.getparent(), new)


def _kept(parent: Element, new: Element) -> str:
    """The number of the first child that is the same as this last one, so that filling again adds none."""
    same = [etree.tostring(each, method="c14n", exclusive=True) for each in parent]
    if (number := same.index(same[-1])) < len(same) - 1:
        parent.remove(new)
    parent.set("count", str(len(parent)))
    return str(number)
