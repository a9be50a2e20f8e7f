"""Writing corrections back: whole or not at all, and with no other byte changed."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError, trying_to
from ..text.decoding import Decoded
from ..text.writing import replacing
from .findings import Edit


def rewrite(file: Path, data: bytes, decoded: Decoded, edits: Iterable[Edit]) -> str:
    """Apply `edits` to the file, which held `data`, and return its new text."""
    pieces, done = [], 0
    for edit in sorted(set(edits), key=lambda edit: edit.start):
        pieces += [decoded.text[done : edit.start], edit.text]
        done = edit.end
    text = "".join([*pieces, decoded.text[done:]])
    if encoded_like(data, decoded.encoding, decoded.text) != data:
        raise InputError(f"Cannot fix {file}: some of its bytes are not valid {decoded.encoding}.")
    with trying_to(f"fix {file}"):
        if not file.is_file() or not os.access(file, os.W_OK):
            raise OSError(0, "it is not a writable file")
        with replacing(file) as stream:
            stream.write(encoded_like(data, decoded.encoding, text))
            if file.read_bytes() != data:
                raise OSError(0, "it changed while it was being checked")
    return text


def encoded_like(data: bytes, encoding: str, text: str) -> bytes:
    """`text` as the file that holds `data` would hold it."""
    if encoding in ("utf-16", "utf-32") and data.startswith(mark := "\ufeff".encode(f"{encoding}-be")):
        return mark + text.encode(f"{encoding}-be")  # Python would write this machine's byte order.
    return text.encode(encoding, "replace")
