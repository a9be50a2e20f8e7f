"""Word's automatic numbers. The file does not hold them, so they are counted here as Word counts them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ..container import Element
from ..counting import counted
from ..flow import BULLET, Number, tidy
from ..symbols import in_font
from .parts import VAL, Parts, W, find, is_on, value
from .styles import Properties, Styles, flattened, has, whole

_LEVELS = 9
_TICKS = "☐☑☒✓✗"  # A bullet that is one of these says something.


class Label(NamedTuple):
    text: str = ""
    number: Number | None = None  # A bullet has none.
    indent: str = ""


@dataclass
class _List:
    series: str  # Lists that share a definition also share their counts.
    levels: dict[int, Element]
    starts: dict[int, int]
    restarts: set[int]  # the levels that begin again where this list first uses them


class Numbering:
    def __init__(self, parts: Parts, styles: Styles) -> None:
        self._definitions = {
            each.get(f"{W}abstractNumId"): each for each in parts.all("numbering", "abstractNum")
        }
        self._instances = {each.get(f"{W}numId"): each for each in parts.all("numbering", "num")}
        self._styles = styles
        self._lists: dict[str, _List] = {}
        self._counts: dict[str, dict[int, int]] = {}

    def next(self, paragraph: Properties) -> Label:
        """Count the paragraph. Call it for each one, in order."""
        name = paragraph.get("numId", "0")
        if name == "0" or name not in self._instances:
            return Label()
        found = self._lists[name] = self._lists.get(name) or self._load(name)
        linked = (
            at for at, each in found.levels.items() if value(each, "pStyle") == paragraph.get("numbered by")
        )
        depth = whole(paragraph.get("ilvl"), next(linked, 0))
        if (level := found.levels.get(depth)) is None:
            return Label()
        counts = self._count(found, depth)
        look = flattened(find(level, "rPr"))
        pattern, indent = value(level, "lvlText"), flattened(find(level, "pPr")).get("indent", "")
        if has(look, "vanish"):
            return Label(indent=indent)
        if _style(level) == "bullet":
            sign = in_font(pattern, look.get("font", "")).strip()
            return Label(sign if sign in _TICKS else BULLET, None, indent)

        def count(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = _style(found.levels.get(at))
            if is_on(find(level, "isLgl")) and style != "decimalZero":
                style = "decimal"
            return counted(counts[at], style) if at in counts and style != "bullet" else ""

        text = tidy(re.sub(r"%([1-9])", count, pattern))
        is_counted = "%" in pattern and any(map(str.isalnum, text))
        return Label(text, Number(text, found.series, depth) if is_counted else None, indent)

    def _count(self, found: _List, depth: int) -> dict[int, int]:
        counts = self._counts.setdefault(found.series, {})
        for outer in range(depth):  # A level that was skipped counts as its first.
            counts.setdefault(outer, found.starts.get(outer, 0))
        is_first = depth not in counts or depth in found.restarts
        counts[depth] = found.starts[depth] if is_first else counts[depth] + 1
        found.restarts.discard(depth)
        for inner in range(depth + 1, _LEVELS):
            if depth < whole(value(found.levels.get(inner), "lvlRestart"), inner):
                counts.pop(inner, None)
        return counts

    def _load(self, name: str) -> _List:
        instance = self._instances[name]
        series = value(instance, "abstractNumId")
        if style := value(self._definitions.get(series), "numStyleLink"):  # A list style holds the levels.
            series = value(
                self._instances.get(self._styles.named(style).get("numId")), "abstractNumId", series
            )
        definition = self._definitions.get(series)
        levels = {
            whole(each.get(f"{W}ilvl")): each
            for each in ([] if definition is None else definition.findall(f"{W}lvl"))
        }
        starts = {}
        for override in instance.iterfind(f"{W}lvlOverride"):
            depth = whole(override.get(f"{W}ilvl"))
            if (level := find(override, "lvl")) is not None:
                levels[depth] = level
            if start := value(override, "startOverride"):
                starts[depth] = whole(start)
        levels = {depth: level for depth, level in levels.items() if 0 <= depth < _LEVELS}
        return _List(
            series,
            levels,
            {at: whole(value(each, "start")) for at, each in levels.items()} | starts,
            set(starts),
        )


def _style(level: Element | None) -> str:
    """A custom style comes with a plain one for older programs, which stands last."""
    styles = [] if level is None else [each.get(VAL) for each in level.iter(f"{W}numFmt")]
    return styles[-1] if styles else "decimal"
