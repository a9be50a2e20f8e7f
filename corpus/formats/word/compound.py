"""The stored structures of a Word 97 to 2003 file, as Microsoft's [MS-DOC] describes them."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate, pairwise

from olefile import OleFileIO

from ....errors import Unreadable
from ..container import ENCRYPTED
from ..limits import MAX_TEXT, TOO_MUCH_TEXT

Settings = dict[int, bytes]  # each property's code ("sprm"), with its value
STYLE = 0  # is no code in the format, and holds a paragraph's style here
ROW_SHAPE = 0xD608
_STORED_APART = (0x6646, 0x646B)  # Settings that are too large for their page are in the data stream.
_STORIES = ("main", "footnote", "margins", "macros", "comment", "endnote", "text boxes")
_PAGE = 512


class Area(IntEnum):
    """The places in the file's directory of its structures."""

    STYLES = 1
    FOOTNOTE_MARKS = 2  # Each kind of note has its texts in the next area.
    COMMENT_MARKS = 4
    RUNS = 12
    PARAGRAPHS = 13
    FONTS = 15
    PIECES = 33
    ENDNOTE_MARKS = 46
    LISTS = 73
    LIST_USES = 74


class Cursor:
    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data, self.at = data, at

    def numbers(self, shape: str) -> tuple[int, ...]:
        return struct.unpack("<" + shape, self.take(struct.calcsize("<" + shape)))

    def number(self, shape: str = "H") -> int:
        return self.numbers(shape)[0]

    def take(self, size: int) -> bytes:
        self.at += size
        return self.data[self.at - size : self.at]

    def text(self, end: int = 0) -> str:
        """A string after its length. `end` is the size of the zero that follows some."""
        text = self.take(2 * self.number()).decode("utf-16-le", "replace")
        self.at += end
        return text


class Compound:
    """`text` has one character for each of the file's positions, so a surrogate pair is two."""

    def __init__(self, file: OleFileIO) -> None:
        self._main = file.openstream("WordDocument").read()
        version, flags = Cursor(self._main, 2).numbers("H6xH")
        if flags & 0x100:
            raise Unreadable(ENCRYPTED)
        if version < 106:
            raise Unreadable("it is from Word 95 or earlier; save it as DOCX")
        self._table = file.openstream("1Table" if flags & 0x200 else "0Table").read()
        self.data = file.openstream("Data").read() if file.exists("Data") else b""
        ends = accumulate(Cursor(self._main, 0x4C).numbers("7I"), initial=0)
        self.stories = {name: range(*span) for name, span in zip(_STORIES, pairwise(ends), strict=True)}
        self.has_late_formatting = False
        self._pieces = list(self._read_pieces())
        self.text = "".join(self._decoded(*piece) for piece in self._pieces)
        self._runs = sorted(self._formatted(Area.RUNS), key=lambda each: each[0])
        self._paragraphs = sorted(self._formatted(Area.PARAGRAPHS), key=lambda each: each[0])

    def area(self, area: int) -> Cursor | None:
        start, size = Cursor(self._main, 0x9A + 8 * area).numbers("II")
        return Cursor(self._table, start) if size else None

    def positions(self, area: int, entry_size: int) -> tuple[tuple[int, ...], Cursor]:
        """A list of positions, and the entries that follow it: one between each two."""
        start, size = Cursor(self._main, 0x9A + 8 * area).numbers("II")
        cursor = Cursor(self._table, start)
        return cursor.numbers(f"{(size + entry_size) // (4 + entry_size) if size else 0}I"), cursor

    def run_at(self, position: int) -> tuple[Settings, int]:
        """The character's settings, and the position at which they may change."""
        return self._lookup(self._runs, position)

    def paragraph_at(self, end_mark: int) -> Settings:
        return self._lookup(self._paragraphs, end_mark)[0]

    def settings(self, data: bytes, follow: bool = True) -> Settings:
        found: Settings = {}
        cursor = Cursor(data)
        while cursor.at + 2 < len(data):
            code = cursor.number()
            size = (1, 1, 2, 4, 2, 2, 0, 3)[code >> 13]
            found[code] = cursor.take(
                size or (max(cursor.number() - 1, 0) if code == ROW_SHAPE else cursor.number("B"))
            )
            if follow and code in _STORED_APART:
                apart = Cursor(self.data, int.from_bytes(found[code], "little"))
                found |= self.settings(apart.take(apart.number()), follow=False)
        return found

    def _read_pieces(self) -> Iterator[tuple[int, int, int, int]]:
        """The text is stored in pieces. Each has a start, a stop, an offset, and bytes to a character."""
        cursor = self.area(Area.PIECES) or Cursor(b"")
        while cursor.number("B") == 1:
            cursor.take(cursor.number())
        bounds = cursor.numbers(f"{cursor.number('I') // 12 + 1}I")
        if sum(abs(stop - start) for start, stop in pairwise(bounds)) > MAX_TEXT:
            raise Unreadable(TOO_MUCH_TEXT)
        for start, stop in pairwise(bounds):
            offset, formatting = cursor.numbers("2xIH")
            self.has_late_formatting |= bool(formatting)
            yield (start, stop, (offset - 2**30) // 2, 1) if offset & 2**30 else (start, stop, offset, 2)

    def _decoded(self, start: int, stop: int, offset: int, width: int) -> str:
        if width == 1:
            return self._main[offset : offset + stop - start].decode("cp1252", "replace")
        return "".join(map(chr, struct.unpack_from(f"<{stop - start}H", self._main, offset)))

    def _formatted(self, area: Area) -> Iterator[tuple[int, Settings]]:
        """The offset at which each stretch of text ends, with its settings."""
        bounds, entries = self.positions(area, 4)
        for number in set(entries.numbers(f"{max(len(bounds) - 1, 0)}I")):
            page = Cursor(self._main, (number & 0x3FFFFF) * _PAGE).take(_PAGE)
            cursor = Cursor(page, 4)
            for end in cursor.numbers(f"{page[-1]}I"):
                stored = Cursor(page, 2 * cursor.number("B" if area == Area.RUNS else "B12x"))
                if not stored.at:
                    yield end, {}
                elif area == Area.RUNS:
                    yield end, self.settings(stored.take(stored.number("B")))
                else:
                    words = stored.number("B")
                    data = stored.take(2 * words - 1 if words else 2 * stored.number("B"))
                    yield end, {STYLE: data[:2]} | self.settings(data[2:])

    def _lookup(self, stretches: list[tuple[int, Settings]], position: int) -> tuple[Settings, int]:
        start, stop, first, width = self._pieces[
            bisect_right(self._pieces, position, key=lambda each: each[1])
        ]
        at = bisect_right(stretches, first + (position - start) * width, key=lambda each: each[0])
        if at == len(stretches):
            return {}, stop
        end, settings = stretches[at]
        return settings, min(stop, start - (first - end) // width)
