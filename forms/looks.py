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

    def __init__(self, styles: Element | None) -> None:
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
        if int(style) >= len(styles):
            return style
        is_ours = look in ("plain", "doubt")
        new = deepcopy(styles[0 if is_ours else int(style)])
        if is_ours:
            new.attrib.update({"borderId": styles[int(style)].get("borderId", "0"), "applyBorder": "1"})
        if is_ours or look == "heading":  # The format "Text" would show a long quote as ####.
            new.set("numFmtId", "0")
        if look == "doubt" and (fills := self._root.find("{*}fills")) is not None:  # type: ignore[union-attr]
            child(
                child(fill := child(fills, "fill"), "patternFill", {"patternType": "solid"}),
                "fgColor",
                {"rgb": DOUBT},
            )
            new.attrib.update({"fillId": _kept(fills, fill), "applyFill": "1"})
        if (alignment := new.find("{*}alignment")) is None:
            new.insert(0, alignment := child(new, "alignment"))
        if is_ours or (style == "0" and look == "wrapped"):
            like = styles[int(style)].find("{*}alignment")
            alignment.set("vertical", "top" if like is None else like.get("vertical", "top"))
        if look == "heading":
            alignment.attrib.pop("textRotation", None)
        if alignment.get("wrapText") in ("1", "true") and look == "wrapped" and style != "0":
            return style
        alignment.set("wrapText", "1")
        new.attrib.update({"applyAlignment": "1", "quotePrefix": "1"} if is_ours else {"applyAlignment": "1"})
        styles[0].getparent().append(new)
        return _kept(styles[0].getparent(), new)


def _kept(parent: Element, new: Element) -> str:
    """The number of the first child that is the same as this last one, so that filling again adds none."""
    same = [etree.tostring(each, method="c14n", exclusive=True) for each in parent]
    if (number := same.index(same[-1])) < len(same) - 1:
        parent.remove(new)
    parent.set("count", str(len(parent)))
    return str(number)
