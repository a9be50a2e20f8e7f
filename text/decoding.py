"""Bytes to text."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import chardet
from chardet import EncodingEra

from ..errors import Unreadable, trying_to

BINARY = "it is a binary file"
# DOS and mainframe code pages are left out, because short Windows text was often taken for one of them.
_ENCODINGS = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC
_FILES_NAMED = 5
_PRINTABLE = b"\t\n\r" + bytes(range(32, 127))
_SIGNATURE = 16  # bytes, in which a binary format names itself


class Decoded(NamedTuple):
    text: str  # with its own line ends, and without a byte-order mark
    encoding: str
    guess: str = ""  # the encoding again, if chardet was not sure of it


def decode(data: bytes) -> Decoded:
    # Printable ASCII can be nothing else, and chardet would spend most of its time on guessing the language.
    reach = len(data) + 1 if data.translate(None, _PRINTABLE) else _SIGNATURE
    found = chardet.detect(data, encoding_era=_ENCODINGS, max_bytes=reach, compat_names=False)
    if not (encoding := found["encoding"]):
        raise Unreadable(BINARY)
    unsure = not data.isascii() and found["confidence"] < chardet.MINIMUM_THRESHOLD
    unsure |= encoding.endswith(("-le", "-be"))  # With no byte-order mark, one stray zero can suggest UTF-16.
    return Decoded(data.decode(encoding, "replace"), encoding, encoding if unsure else "")


def read_file(file: Path) -> tuple[bytes, Decoded]:
    """The bytes and the text of a file that the user named."""
    with trying_to(f"read {file}"):
        data = file.read_bytes()
    try:
        return data, decode(data)
    except Unreadable as error:
        raise Unreadable(error.reason, str(file)) from None


def guess_notice(guesses: Mapping[str, str]) -> str:
    """A line that names the files whose encoding was guessed, or nothing if there are none."""
    named = [f"{path} as {encoding}" for path, encoding in guesses.items() if encoding]
    if not named:
        return ""
    more = f" and {len(named) - _FILES_NAMED:,} more" if named[_FILES_NAMED:] else ""
    return (
        f"Read with a guessed encoding: {', '.join(named[:_FILES_NAMED])}{more}. "
        "If letters look wrong, save the file as UTF-8."
    )
