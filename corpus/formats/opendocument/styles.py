"""OpenDocument's styles, and the numbers that its lists and headings get from them."""

import re

from ..container import Element, name_of
from ..counting import STYLES, counted
from ..flow import BULLET, tidy

Properties = dict[str, str]
_LEVELS = 10
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72}


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """By its name without a namespace, which differs from one element to the next."""
    if element is None:
        return default
    return next((text for key, text in element.items() if key.endswith("}" + name)), default)


def count(element: Element | None, name: str, default: int = 1) -> int:
    text = attribute(element, name)
    return int(text) if text.isdecimal() else default


def points(length: str) -> float:
    found = re.fullmatch(r"(-?\d*\.?\d+)([a-z]*)", length)
    return round(float(found[1]) * _POINTS.get(found[2], 1)) if found else 0


def in_style(value: int, holder: Element | None, default: str = "") -> str:
    style = attribute(holder, "num-format", default)
    return counted(value, STYLES.get(style, "decimalZero" if style.startswith("01") else style or "none"))


class Styles:
    def __init__(self, *roots: Element) -> None:
        """A name that two of the roots have is taken from the later one."""
        found = [each for root in roots for each in root.iterfind("*/*")]
        self._styles = {
            (attribute(each, "family"), attribute(each, "name")): each
            for each in found
            if name_of(each) == "style"
        }
        self.lists = {attribute(each, "name"): each for each in found if name_of(each) == "list-style"}
        self.outline = next((each for each in found if name_of(each) == "outline-style"), None)
        self.notes = {
            attribute(each, "note-class"): each for each in found if name_of(each) == "notes-configuration"
        }
        self._resolved: dict[tuple[str, str], Properties] = {}

    def of(self, element: Element, family: str) -> Properties:
        return self.named(family, attribute(element, "style-name"))

    def named(self, family: str, name: str) -> Properties:
        key = family, name
        if key not in self._resolved:
            self._resolved[key] = {}  # A damaged file may base its styles on each other in a ring.
            if (style := self._styles.get(key)) is not None:
                own = {key.rpartition("}")[2]: text for each in (style, *style) for key, text in each.items()}
                own |= {"title": "yes"} if name == "Title" else {}
                self._resolved[key] = self.named(family, attribute(style, "parent-style-name")) | own
        return self._resolved[key]


class Series:
    """The counts of one list, through all the stretches that continue it."""

    def __init__(self, style: Element | None) -> None:
        self.style = style
        self._counts: list[int] = []

    def level(self, depth: int) -> Element | None:
        levels = () if self.style is None else self.style
        return next((each for each in levels if count(each, "level") == depth + 1), None)

    def indent(self, depth: int) -> float:
        level = self.level(depth)
        margins = (attribute(each, "margin-left") for each in ([] if level is None else level.iter()))
        return points(next(filter(None, margins), "")) or depth + 1

    def next(self, depth: int, start: int | None) -> str:
        """Count an item, and give its label."""
        depth = min(depth, _LEVELS - 1)
        counts, level = self._counts, self.level(depth)
        if len(counts) > depth:
            counts[depth:] = [counts[depth] + 1]
        counts += [count(self.level(at), "start-value") for at in range(len(counts), depth + 1)]
        if start is not None:
            counts[depth] = start
        if level is None or name_of(level).endswith(("bullet", "image")):
            return BULLET
        numbers = [in_style(value, self.level(at)) for at, value in enumerate(counts)]
        if pattern := attribute(level, "num-list-format"):
            return tidy(
                re.sub(r"%(\d+)%", lambda place: "".join(numbers[int(place[1]) - 1 : int(place[1])]), pattern)
            )
        shown = ".".join(filter(None, numbers[-count(level, "display-levels") :])) if numbers[-1] else ""
        return tidy(attribute(level, "num-prefix") + shown + attribute(level, "num-suffix"))
