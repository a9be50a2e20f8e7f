"""Writing corrections back: whole or not at all, and with no other byte changed."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..text.lines import Decoded
from .findings import Edit


def rewrite(file: Path, data: bytes, decoded: Decoded, edits: Iterable[Edit]) -> str:
    """Apply `edits` to the file, which held `data`, and return its new text."""
    pieces, done = [], 0
    for edit in sorted(set(edits), key=lambda edit: edit.start):
        pieces += [decoded.text[done : edit.start], edit.text]
        done = edit.end
    text = "".join([*pieces, decoded.text[done:]])
    if decoded.lossy or decoded.encode(decoded.text) != data:
        raise InputError(f"Cannot fix {file}: some of its bytes are not valid {decoded.encoding}.")
    try:
        _replace(file.resolve(), data, decoded.encode(text))
    except OSError as error:
        raise InputError(f"Cannot fix {file}: {error.strerror}.") from None
    return text


def _replace(file: Path, old: bytes, new: bytes) -> None:
    if not file.is_file() or not os.access(file, os.W_OK):
        raise OSError(0, "it is not a writable file")
    handle, name = tempfile.mkstemp(dir=file.parent, prefix=".chapterverse-", suffix=".tmp")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(new)
            stream.flush()
            os.fsync(handle)
        shutil.copymode(file, draft)
        if file.read_bytes() != old:
            raise OSError(0, "it changed while it was being checked")
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
