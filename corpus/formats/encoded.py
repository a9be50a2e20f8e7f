"""Base64 within a text file, such as a picture in Markdown. It is left out of the search."""

import re

from .structure import OMITTED, Structure

_ALPHABET = bytes((chr(byte).isalnum() and byte < 128) or byte in b"+/" for byte in range(256))
_BASE64 = re.compile(
    r"(?P<named>data:[\w/+.;=-]{0,100};base64,[A-Za-z0-9+/%]++(?:\n[A-Za-z0-9+/]{40,}+)*+=*)"
    r"|(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{60,}+(?:\n[ \t]*+[A-Za-z0-9+/]{60,}+)*+(?:\n[A-Za-z0-9+/]++(?==))?=*"
)
_SHORTEST = 180  # characters. A shorter run may be a digest or a key that someone looks for.
_KINDS = [re.compile(pattern) for pattern in ("[g-z]", "[G-Z]", "[0-9]")]


def mask(found: Structure, data: bytes) -> None:
    """`data` is the file's bytes, in which most files are quickly seen to have none."""
    if b"\1" * 60 in data.translate(_ALPHABET) or b";base64," in data or b"\0" in data:
        text = "\n".join(found.visible)
        if (masked := _BASE64.sub(_blanked, text)) != text:
            found.masked = masked.split("\n")


def without_base64(text: str) -> str:
    return _BASE64.sub(lambda run: "…" if _is_encoded(run) else run[0], text)


def _blanked(run: re.Match[str]) -> str:
    return "\n".join(OMITTED * len(line) for line in run[0].split("\n")) if _is_encoded(run) else run[0]


def _is_encoded(run: re.Match[str]) -> bool:
    return bool(run["named"]) or (len(run[0]) >= _SHORTEST and all(kind.search(run[0]) for kind in _KINDS))
