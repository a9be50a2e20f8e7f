"""Bytes to text, and text to lines. Everything that names a line number counts it here."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError

BINARY = "it is a binary file"
_BOMS = {  # UTF-32 first: its little-endian mark begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_SAMPLE = 65_536
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_COMMON_GBK = re.compile(rb"(?:[\xa1-\xa3\xb0-\xd7][\xa1-\xfe])+")  # punctuation and everyday characters
_OTHER_SCRIPTS = ["gb18030", "cp932", "euc_jp", "cp949", "cp950", "cp1251", "cp1253", "cp1255", "cp1256"]


class Unreadable(InputError):
    """A file that cannot or may not be read. `reason` says why, without the path."""

    def __init__(self, reason: str, path: str = "") -> None:
        super().__init__(f"Cannot read {path or 'the file'}: {reason}.")
        self.reason = reason


@dataclass(frozen=True)
class Decoded:
    text: str  # with its own line ends, without the byte-order mark
    encoding: str
    bom: bytes = b""
    lossy: bool = False  # some bytes fitted no character, so writing `text` back would change them

    def encode(self, text: str) -> bytes:
        """`text` as the file would hold it."""
        return self.bom + text.encode(self.encoding)


def decode(data: bytes) -> Decoded:
    bom = next((mark for mark in _BOMS if data.startswith(mark)), b"")
    body = data[len(bom) :]
    encoding = _BOMS.get(bom) or _unmarked_utf16(body) or "utf-8"
    try:
        decoded = Decoded(body.decode(encoding), encoding, bom)
    except UnicodeDecodeError:
        _refuse_binary(body[:_SAMPLE].decode(encoding, "replace"))
        encoding = encoding if bom or encoding != "utf-8" else _legacy_encoding(body)
        text = body.decode(encoding, "replace")
        decoded = Decoded(text, encoding, bom, lossy="\ufffd" in text)
    _refuse_binary(decoded.text[:_SAMPLE])
    return decoded


def read_file(file: Path) -> tuple[bytes, Decoded]:
    """The bytes and the text of a file that the user named."""
    try:
        data = file.read_bytes()
        return data, decode(data)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    except Unreadable as error:
        raise InputError(f"Cannot read {file}: {error.reason}.") from None


def split_lines(text: str) -> list[str]:
    """Lines as `grep -n` counts them: only a line feed ends one."""
    lines = text.removeprefix("\ufeff").split("\n")
    if not lines[-1]:
        lines.pop()
    if "\r" in text:
        return [line.rstrip("\r").replace("\r", " ") for line in lines]
    return lines


def pointer(path: str, first: int, last: int) -> str:
    return f"{path}:{first}" if first == last else f"{path}:{first}-{last}"


def _refuse_binary(sample: str) -> None:
    if "\0" in sample or len(_CONTROL.findall(sample, 0, 1024)) > 40:
        raise Unreadable(BINARY)


def _unmarked_utf16(data: bytes) -> str | None:
    """ASCII characters in UTF-16 put zero bytes on one side of each pair."""
    sample = data[:4096]
    if b"\0" not in sample or len(data) % 2:
        return None
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    encoding = "utf-16-le" if odd > even else "utf-16-be"
    text = sample.decode(encoding, "ignore")
    plain = sum(" " <= character <= "~" or character in "\r\n" for character in text)
    return encoding if plain > max(2 * min(even, odd), len(text) / 50) and not _CONTROL.search(text) else None


def _legacy_encoding(data: bytes) -> str:
    """The encoding of text that is not valid UTF-8. Detectors guess badly on short or mostly ASCII files."""
    first = _HIGH_RUN.search(data)
    start = max(0, first.start() - 200) if first else 0
    sample = data[start : start + _SAMPLE]
    as_utf8 = sample.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    if len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) >= 3 * broken:
        return "utf-8"  # with a few stray bytes
    runs = _HIGH_RUN.findall(sample)
    high = sum(map(len, runs))
    is_gbk = _decodes(data, "gb18030")
    if is_gbk and high < 200 and all(map(_COMMON_GBK.fullmatch, runs)):
        return "gb18030"
    if sum(len(run) for run in runs if len(run) > 2) < 0.3 * high:  # accents stand alone between letters
        if is_gbk and sum(len(run) for run in runs if _COMMON_GBK.fullmatch(run)) > high / 2:
            return "gb18030"
        return "cp1252"
    from charset_normalizer import from_bytes

    foreign = b"\n".join(line for line in sample.split(b"\n")[:-1] if not line.isascii()) or data
    best = from_bytes(foreign, cp_isolation=_OTHER_SCRIPTS).best()
    if best and (best.coherence > 0.1 or not is_gbk) and high >= 20:
        return best.encoding
    return "gb18030" if is_gbk else "cp1252"


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True
