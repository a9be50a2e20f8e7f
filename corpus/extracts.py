"""The cache of extracted text. An entry is named by its file's digest and by the reader that made it."""

import contextlib
import gzip
import zlib
from collections.abc import Collection
from pathlib import Path

from pydantic import TypeAdapter

from ..text.writing import replacing
from . import formats
from .formats.structure import Structure

_AS_JSON = TypeAdapter(Structure)


class Extracts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, path: str, data: bytes, digest: str) -> Structure:
        reader = formats.reader_of(path)
        if not reader.extracts:
            return reader.read(data)
        file = self._folder / f"{digest}.{reader.name}-{reader.version}.gz"
        with contextlib.suppress(OSError, EOFError, ValueError, zlib.error):  # It is missing or damaged.
            return _AS_JSON.validate_json(gzip.decompress(file.read_bytes()))
        found = reader.read(data)
        with contextlib.suppress(OSError, ValueError), replacing(file) as stream:
            stream.write(gzip.compress(_AS_JSON.dump_json(found, exclude={"unescape"}), 1))
        return found

    def keep_only(self, digests: Collection[str]) -> None:
        for file in self._folder.glob("*.gz"):
            if file.name.partition(".")[0] not in digests:
                file.unlink(missing_ok=True)
