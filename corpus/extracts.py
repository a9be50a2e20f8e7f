"""The cache of extracted text. An entry is named by its file's digest and by the reader that made it."""

import contextlib
import gzip
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter

from ..text.writing import replacing
from . import formats
from .formats import ocr
from .formats.structure import Structure

ScanProgress = Callable[[str, int, int], None]  # a file's path, and its scanned pages done and in all
_AS_JSON = TypeAdapter(Structure)


def awaits_ocr(problem: str) -> bool:
    """Whether a file was left unread, or partly so, for want of the OCR that is now installed."""
    return ocr.ADVICE in problem and ocr.is_installed()


class Extracts:
    def __init__(self, folder: Path, scanning: ScanProgress) -> None:
        self._folder = folder
        self.scanning = scanning

    def read(self, path: str, data: bytes, digest: str) -> Structure:
        reader = formats.reader_of(path)
        if not reader.extracts:
            return reader.read(data)
        file = self._folder / _name(path, digest)
        with contextlib.suppress(OSError, EOFError, ValueError, zlib.error):  # It is missing or damaged.
            found = _AS_JSON.validate_json(gzip.decompress(file.read_bytes()))
            if not awaits_ocr(found.gap):
                return found
        with ocr.working_on(ocr.Job(self._folder / digest, partial(self.scanning, path))):
            found = reader.read(data)
        with contextlib.suppress(OSError, ValueError), replacing(file) as stream:
            stream.write(gzip.compress(_AS_JSON.dump_json(found, exclude={"unescape"}), 1))
        return found

    def keep_only(self, digests: Mapping[str, str]) -> None:
        """Delete all but what today's readers made of these files, given as digests by path."""
        texts, scans = {_name(path, digest) for path, digest in digests.items()}, set(digests.values())
        for file in self._folder.iterdir():
            is_old_text = file.suffix == ".gz" and file.name not in texts
            if is_old_text or (file.suffix == ".ocr" and file.name.partition(".")[0] not in scans):
                file.unlink(missing_ok=True)


def _name(path: str, digest: str) -> str:
    reader = formats.reader_of(path)
    return f"{digest}.{reader.name}-{reader.version}.gz"
