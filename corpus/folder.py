"""A folder of documents, read as it is now."""

import hashlib
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, Unreadable
from ..text.safe import printable
from . import formats
from .access import Access, reason_for
from .document import Document
from .extracts import Extracts
from .names import composed
from .own_output import SAVED_ANSWER, is_saved_answer

_CACHED_LINES = 1_000_000


class _Cached(NamedTuple):
    stamp: str
    document: Document


class Folder:
    def __init__(self, root: Path, include: Iterable[str] = (), exclude: Iterable[str] = ()) -> None:
        self.root = Path(os.path.realpath(os.path.expanduser(root)))  # noqa: PTH111 (it never raises)
        if not os.path.isdir(self.root):  # noqa: PTH112
            problem = "is not a folder" if os.path.lexists(self.root) else "does not exist"
            raise InputError(f"{printable(str(root))} {problem}; name a folder of documents.")
        self.include, self.exclude = tuple(include), tuple(exclude)
        self.access = Access(self.root, self.include, self.exclude)
        self.extracts: Extracts | None = None  # A folder has this cache once it has an index.
        self._cache: OrderedDict[str, _Cached] = OrderedDict()
        self._cached_lines = 0
        self._last_layer: tuple[str, list[list[str]]] = "", []
        self._lock = threading.Lock()

    def paths(self) -> list[str]:
        """The files that the rules allow. One may still turn out to be binary or corrupt."""
        return list(self.access.walk()[0])

    def document(self, path: str) -> Document:
        """The file as it is now. Raises Unreadable, with the reason."""
        name = "/".join(part for n, part in enumerate(path.split("/")) if part != "." and (part or not n))
        if not name.isascii() and not os.path.lexists(f"{self.root}/{name}"):
            name = next((each for each in self.paths() if composed(each) == composed(name)), name)
        try:
            location, status = self.access.locate(name)
            stamp = stamp_of(status)
            known = self._cache.get(name)
            if known and stamp and known.stamp == stamp:
                document = known.document
            else:
                document = self._load(name, location, status, known and known.document)
        except (Unreadable, OSError) as error:
            raise Unreadable(reason_for(error), " ".join(printable(path).split())) from None
        self._remember(name, _Cached(stamp, document))
        return document

    def listed(self, path: str, status: os.stat_result) -> Document:
        """A file that `access.walk` has just listed. Quicker than `document`, and may raise OSError."""
        location = f"{self.root}/{path}"
        if not os.path.samestat(status, os.lstat(location)):  # a link, or replaced since
            location, status = self.access.locate(path)
        return self._load(path, location, status)

    def text_layer(self, document: Document) -> list[list[str]]:
        """A PDF's pages, each with the lines that it draws. Other files have none."""
        digest, pages = self._last_layer
        if digest != document.digest:
            try:
                pages = formats.text_layer_of(document.path, _bytes_of(self.access.locate(document.path)[0]))
            except (Unreadable, OSError):  # It went away a moment ago.
                return []
            self._last_layer = document.digest, pages
        return pages

    def _load(
        self, path: str, location: str, status: os.stat_result, known: Document | None = None
    ) -> Document:
        formats.refuse_unread(path, status.st_size)
        data = _bytes_of(location)
        if is_saved_answer(data):
            raise Unreadable(SAVED_ANSWER)
        digest = hashlib.sha256(data).hexdigest()[:32]
        if known and known.digest == digest:
            return known
        found = self.extracts.read(path, data, digest) if self.extracts else formats.read(path, data)
        return Document(path, digest, found)

    def _remember(self, path: str, entry: _Cached) -> None:
        with self._lock:
            if replaced := self._cache.pop(path, None):
                self._cached_lines -= _weight(replaced)
            self._cache[path] = entry
            self._cached_lines += _weight(entry)
            while self._cached_lines > _CACHED_LINES and len(self._cache) > 1:
                self._cached_lines -= _weight(self._cache.popitem(last=False)[1])


def stamp_of(status: os.stat_result) -> str:
    """Changes when the file does. Empty for a file so fresh that another edit could get the same times."""
    tick = 100_000_000 if status.st_mtime_ns % 1_000_000_000 else 3_000_000_000  # FAT counts in 2 s steps
    now = time.time_ns()
    if abs(now - status.st_ctime_ns) < tick or abs(now - status.st_mtime_ns) < tick:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def _weight(entry: _Cached) -> int:
    return len(entry.document.lines) + 100


def _bytes_of(location: str) -> bytes:
    with open(location, "rb", buffering=0, opener=_open_plain_file) as file:
        return file.read() or b""


def _open_plain_file(location: str, flags: int) -> int:
    """Neither follow a link nor wait on a FIFO that took the file's place after it was checked."""
    return os.open(location, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))
