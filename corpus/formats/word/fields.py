"""Word's fields. Most store the text that they show, but check boxes, drop-downs and symbols do not."""

import re
from dataclasses import dataclass

from ..container import Element
from ..flow import UNKNOWN
from ..symbols import in_font
from .parts import VAL, W, find, is_on, value
from .styles import whole

_COMPUTED = ("LISTNUM", "AUTONUM", "AUTONUMLGL", "AUTONUMOUT", "EQ", "EMBED")
_PAGE_NUMBERS = ("PAGE", "NUMPAGES", "SECTIONPAGES")
_SYMBOL = re.compile(
    r'\s*SYMBOL\s+(0x[0-9a-f]{1,4}|[0-9]{1,4})\b(?:.*?\\f\s*(?:"([^"]*)"|(\S+)))?', re.IGNORECASE
)


@dataclass
class Field:
    form: Element | None = None
    code: str = ""
    in_result: bool = False  # Before its result, a field's text is part of its code.
    has_text: bool = False

    @property
    def kind(self) -> str:
        return next(iter(self.code.upper().split(maxsplit=1)), "")

    @property
    def is_page_number(self) -> bool:
        return self.kind in _PAGE_NUMBERS

    def unstored_text(self) -> str:
        """What Word shows for a field that has no stored result."""
        if (box := find(self.form, "checkBox")) is not None:
            state = find(box, "checked")
            return "☒" if is_on(find(box, "default") if state is None else state) else "☐"
        if (menu := find(self.form, "ddList")) is not None:
            entries = [each.get(VAL, "") for each in menu.iterfind(f"{W}listEntry")]
            chosen = whole(value(menu, "result") or value(menu, "default"))
            return "".join(entries[chosen : chosen + 1])
        if symbol := _SYMBOL.match(self.code):
            code = int(symbol[1], 16 if "x" in symbol[1].lower() else 10)
            return in_font(chr(code), symbol[2] or symbol[3] or "")
        if self.kind == "MACROBUTTON":
            return "".join(self.code.split(maxsplit=2)[2:])
        return UNKNOWN if self.kind in _COMPUTED else value(self.form, "textInput/default")
