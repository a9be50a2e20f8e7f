"""The properties of a paragraph or a run: its own, over those that its styles pass down."""

import re

from ..container import Element, name_of
from .parts import VAL, Parts, W, find, value

Properties = dict[str, str]
_OFF = ("0", "false", "off")
_BODY_TEXT = "9"  # the outline level that is none


class Styles:
    def __init__(self, parts: Parts) -> None:
        styles = parts.all("styles", "style")
        self._styles = {style.get(f"{W}styleId"): style for style in styles}
        usual = (
            each
            for each in styles
            if each.get(f"{W}type") == "paragraph" and each.get(f"{W}default", "0") not in _OFF
        )
        self._usual = next((style.get(f"{W}styleId") for style in usual), "")
        self._resolved: dict[str, Properties] = {}

    def of_paragraph(self, paragraph: Element) -> Properties:
        """With the properties that its style gives to its runs."""
        own = flattened(paragraph.find(f"{W}pPr"))
        name = own.get("pStyle", "")
        return {**self.named(name if name in self._styles else self._usual), **own}

    def of_run(self, settings: Element | None, paragraph: Properties) -> Properties:
        if settings is None:
            return paragraph
        own = flattened(settings)
        return {**paragraph, **self.named(own.get("rStyle", "")), **own}

    def named(self, name: str) -> Properties:
        if name not in self._resolved:
            self._resolved[name] = {}  # A damaged file may base its styles on each other in a ring.
            if (style := self._styles.get(name)) is not None:
                own = flattened(find(style, "pPr")) | flattened(find(style, "rPr"))
                if "numId" in own:
                    own["numbered by"] = name
                if heading := re.fullmatch(r"title|heading (\d)", value(style, "name").lower()):
                    own["outlineLvl"] = str(int(heading[1] or 0) - 1)
                self._resolved[name] = self.named(value(style, "basedOn")) | own
        return self._resolved[name]


def flattened(settings: Element | None) -> Properties:
    found: Properties = {}
    for child in () if settings is None else settings:
        name = name_of(child)
        if name == "numPr":
            found |= flattened(child)
        elif name == "rFonts":
            if font := child.get(f"{W}asciiTheme") or child.get(f"{W}ascii") or child.get(f"{W}hAnsi"):
                found["font"] = font
        elif name == "ind":
            if left := child.get(f"{W}left") or child.get(f"{W}start"):
                found["indent"] = left
        else:
            found[name] = child.get(VAL, "1")
    return found


def has(properties: Properties, *switches: str) -> bool:
    return any(properties.get(switch, "0") not in _OFF for switch in switches)


def heading_level(properties: Properties) -> int | None:
    level = properties.get("outlineLvl", _BODY_TEXT)
    return None if level == _BODY_TEXT else whole(level) + 1


def whole(text: str | None, default: int = 0) -> int:
    """The number at its start. Strict files write lengths with a unit."""
    found = re.match(r"\s*-?[0-9]{1,9}", text or "")
    return int(found[0]) if found else default
