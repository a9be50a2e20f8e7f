"""The text of PDF and Word files, kept by the digest of their bytes: extracting it again is slow."""

import contextlib
import gzip
import json
import uuid
import zlib
from collections.abc import Collection
from pathlib import Path

from . import formats
from .formats.structure import Heading, Structure, Table


class Extracts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, path: str, data: bytes, digest: str) -> Structure:
        if formats.extension_of(path) not in formats.EXTRACTED:
            return formats.read(path, data)
        file = self._folder / f"{digest}.{formats.extension_of(path)}.gz"
        with contextlib.suppress(OSError, EOFError, ValueError, zlib.error):  # missing or damaged
            lines, headings, tables, pages, gap = json.loads(gzip.decompress(file.read_bytes()))
            headings, tables = [Heading(*each) for each in headings], [Table(*each) for each in tables]
            return Structure(lines, headings, tables, pages=pages, gap=gap)
        found = formats.read(path, data)
        saved = json.dumps([found.lines, found.headings, found.tables, found.pages, found.gap])
        with contextlib.suppress(OSError):
            draft = self._folder / f"{digest}.{uuid.uuid4().hex}.gz"
            draft.write_bytes(gzip.compress(saved.encode(), 1))
            draft.replace(file)
        return found

    def keep_only(self, digests: Collection[str]) -> None:
        for file in self._folder.glob("*.gz"):
            if file.name.partition(".")[0] not in digests:
                file.unlink(missing_ok=True)
