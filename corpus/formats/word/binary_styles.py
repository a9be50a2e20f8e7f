"""A DOC file's fonts, styles and lists, written as the markup that a DOCX file has for them."""

import re

import lxml.etree as etree  # pyright: ignore[reportMissingImports]

from ..container import Element
from .compound import STYLE, Area, Compound, Cursor, Settings
from .parts import W

_SWITCHES = {0x0837: "strike", 0x2A53: "dstrike", 0x083C: "vanish", 0x0800: "del", 0x0801: "ins"}
_RUN_NUMBERS = {0x4A30: "rStyle", 0x4845: "position"}
_SHIFT, _FONT, _INDENTS = 0x2A48, 0x4A4F, (0x845E, 0x840F)
_PARAGRAPH_NUMBERS = {STYLE: "pStyle", 0x2640: "outlineLvl"}
_LIST_NUMBERS = {0x260A: "ilvl", 0x460B: "numId"}
_COUNT_STYLES = {
    **dict(enumerate(["decimal", "upperRoman", "lowerRoman", "upperLetter", "lowerLetter", "ordinal"])),
    **{6: "cardinalText", 7: "ordinalText", 9: "chicago", 11: "japaneseCounting", 14: "decimalFullWidth"},
    **{18: "decimalEnclosedCircle", 22: "decimalZero", 23: "bullet", 37: "chineseCounting"},
    **{39: "chineseCountingThousand", 58: "russianLower", 59: "russianUpper", 255: "none"},
}
_BUILT_IN = {62: "title", **{level: f"heading {level}" for level in range(1, 10)}}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def add(parent: Element | None, tag: str, /, **attributes: object) -> Element:
    named = {W + name: allowed(str(each)) for name, each in attributes.items()}
    return etree.Element(W + tag, named) if parent is None else etree.SubElement(parent, W + tag, named)


def allowed(text: str) -> str:
    return _NOT_IN_XML.sub("", text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace"))


def integer(settings: Settings, code: int) -> int:
    return int.from_bytes(settings.get(code, b""), "little", signed=len(settings.get(code, b"")) > 1)


class Formatting:
    def __init__(self, file: Compound) -> None:
        self._file = file
        self.fonts: dict[int, str] = {}
        if cursor := file.area(Area.FONTS):
            for number in range(cursor.number("H2x")):
                name = cursor.take(cursor.number("B"))[39:].decode("utf-16-le", "replace")
                self.fonts[number] = name.partition("\0")[0]

    def add_run(self, parent: Element, settings: Settings) -> None:
        look = add(parent, "rPr")
        for code in settings:
            number = integer(settings, code)
            if code in _SWITCHES and number != 0x80:  # That value means "as in the style".
                if number or _SWITCHES[code] not in ("del", "ins"):
                    add(look, _SWITCHES[code], val=number & 1)
            elif code in _RUN_NUMBERS:
                add(look, _RUN_NUMBERS[code], val=number)
            elif code == _SHIFT:
                add(look, "vertAlign", val={1: "superscript", 2: "subscript"}.get(number, "baseline"))
            elif code == _FONT:
                add(look, "rFonts", ascii=self.fonts.get(number, ""))

    def add_paragraph(self, parent: Element, settings: Settings) -> Element:
        look = add(parent, "pPr")
        for holder, names in ((look, _PARAGRAPH_NUMBERS), (add(look, "numPr"), _LIST_NUMBERS)):
            for code in settings.keys() & names:
                add(holder, names[code], val=abs(integer(settings, code)))
        for code in [code for code in _INDENTS if code in settings][:1]:
            add(look, "ind", left=integer(settings, code))
        return look

    def styles(self) -> Element:
        root = add(None, "styles")
        if not (cursor := self._file.area(Area.STYLES)):
            return root
        count, fixed_size = Cursor(cursor.take(cursor.number())).numbers("HH")
        for number in range(count):
            if not (stored := Cursor(cursor.take(cursor.number()))).data:
                continue
            identity, kind = stored.numbers("HH")
            style = add(root, "style", styleId=number)
            add(style, "name", val=_BUILT_IN.get(identity & 0xFFF, ""))
            add(style, "basedOn", val=kind >> 4)
            stored.at = fixed_size
            stored.text(2)
            if kind & 15 == 1:  # a paragraph's style
                self.add_paragraph(style, self._file.settings(stored.take(stored.number())[2:]))
                stored.at += stored.at % 2
            if kind & 15 in (1, 2) and stored.at + 2 <= len(stored.data):
                self.add_run(style, self._file.settings(stored.take(stored.number())))
        return root

    def numbering(self) -> Element:
        root = add(None, "numbering")
        lists, uses = self._file.area(Area.LISTS), self._file.area(Area.LIST_USES)
        if not lists or not uses:
            return root
        for name, *styles, flags in [lists.numbers("i4x9HBx") for _ in range(lists.number())]:
            definition = add(root, "abstractNum", abstractNumId=name)
            for depth in range(1 if flags & 1 else 9):
                add(self._add_level(definition, depth, lists), "pStyle", val=styles[depth])
        for number, (name, overrides) in enumerate(
            [uses.numbers("i8xB3x") for _ in range(uses.number("I"))], 1
        ):
            instance = add(root, "num", numId=number)
            add(instance, "abstractNumId", val=name)
            uses.take(4)
            for _ in range(overrides):
                start, flags = uses.numbers("iI")
                override = add(instance, "lvlOverride", ilvl=flags & 15)
                if flags & 0x20:
                    start = self._add_level(override, flags & 15, uses)[0].get(f"{W}val")
                if flags & 0x10:
                    add(override, "startOverride", val=start)
        return root

    def _add_level(self, parent: Element, depth: int, cursor: Cursor) -> Element:
        start, style, flags, run_size, paragraph_size, restart = cursor.numbers("iBB18xBBBx")
        level = add(parent, "lvl", ilvl=depth)
        add(level, "start", val=start)
        add(level, "numFmt", val=_COUNT_STYLES.get(style, "unknown"))
        add(level, "isLgl", val=flags >> 2 & 1)
        add(level, "lvlRestart", val=restart if flags & 8 else depth)
        self.add_paragraph(level, self._file.settings(cursor.take(paragraph_size)))
        self.add_run(level, self._file.settings(cursor.take(run_size)))
        add(level, "lvlText", val=re.sub("[\0-\x08]", lambda place: f"%{ord(place[0]) + 1}", cursor.text()))
        return level
