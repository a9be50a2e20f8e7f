"""A searchable folder: its index, kept current, and the ways to look things up in it."""

import contextlib
import hashlib
import json
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from ..errors import InputError
from ..state import Passage, Skipped
from . import indexing, words
from .access import globs
from .document import Document
from .extracts import Extracts
from .folder import Folder
from .grep import Matches, grep
from .index import Index
from .indexing import Progress
from .lines import BINARY, Unreadable
from .outline import outline
from .ranking import rank

__all__ = ["Corpus", "Found", "Hit", "Matches", "Survey"]

VERSION = 1  # raise it when lines, blocks or terms come out differently, and every index is rebuilt


class Survey(NamedTuple):
    files: int  # that could be read
    changed: int  # added, edited or deleted since the last refresh
    skipped: list[Skipped]  # documents first, then binary files
    fingerprint: str  # of the readable files' names and contents


class Hit(NamedTuple):
    passage: Passage
    score: float
    close: bool  # False for what is probably noise


class Found(NamedTuple):
    hits: list[Hit]
    complete: bool  # whether some passage holds all the query's content words


class Corpus:
    """Safe to share between threads, and between processes that use one cache."""

    def __init__(
        self, folder: Folder, indexes: Path, notify: Callable[[str], None] = lambda text: None
    ) -> None:
        self.folder = folder
        identity = json.dumps([VERSION, str(folder.root), folder.include, folder.exclude])
        self.cache = indexes / hashlib.sha256(identity.encode()).hexdigest()[:16]
        self.survey = Survey(0, 0, [], "")
        self._notify = notify
        self._extracts = Extracts(self.cache)
        folder.reader = self._extracts.read
        self._index = Index()
        self._lock = threading.RLock()

    def refresh(self, progress: Progress = lambda done, total: None) -> Survey:
        with self._lock:
            files, refused = self.folder.access.walk()
            before = index = self._index
            if not indexing.is_current(index, files):
                self.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
                with FileLock(self.cache / "lock"):
                    saved = Index.load(self.cache / "keywords.npz")
                    before = before if before.entries else saved
                    index = (
                        saved
                        if indexing.is_current(saved, files)
                        else indexing.updated(saved, self.folder, files, progress)
                    )
                    if index is not saved:
                        index.save(self.cache / "keywords.npz")
            self._index = index
            self.survey = _survey(before, index, refused)
            return self.survey

    def search(self, query: str, k: int) -> Found:
        index = self._index
        ranked, complete = rank(index, words.parse(query, index.languages), None, k)
        hits = []
        for number, score, close in ranked:
            entry, block = index.locate(number)
            hits.append(Hit(self.folder.document(entry.path).cite(block), score, close))
        return Found(hits, complete)

    def grep(self, pattern: str, within: str = "", limit: int = 8) -> Matches:
        return grep(pattern, self._documents(within), limit)

    def outline(self, max_chars: int) -> str:
        index = self._index
        return outline([entry for entry in index.entries if entry.digest], index.languages[0], max_chars)

    def _documents(self, within: str) -> Iterator[Document]:
        for path in self._index.digests:
            if path.startswith(within):
                with contextlib.suppress(Unreadable):
                    yield self.folder.document(path)


def _survey(before: Index, index: Index, refused: dict[str, str]) -> Survey:
    changed = {path for path, _ in before.digests.items() ^ index.digests.items()}
    reasons = refused | {entry.path: entry.problem for entry in index.entries if entry.problem}
    ordered = sorted(reasons.items(), key=lambda item: (item[1] == BINARY, item[0]))
    skipped = [Skipped(path=path, reason=reason) for path, reason in ordered]
    return Survey(len(index.digests), len(changed), skipped, index.fingerprint)
