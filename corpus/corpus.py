"""A searchable folder: its index, kept current, and the ways to look things up in it."""

import contextlib
import threading
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from ..errors import InputError, Unreadable
from ..state import Passage, Skipped
from ..text.decoding import BINARY, guess_notice
from .cache_folder import cache_folder
from .document import Document
from .extracts import Extracts, ScanProgress
from .folder import Folder, stamp_of
from .formats import ocr
from .names import paths_within
from .search import indexing
from .search import terms as words
from .search.grep import Matches, grep
from .search.index import Index
from .search.indexing import Listing, Progress
from .search.outline import outline
from .search.ranking import rank
from .search.semantic import SemanticSearch
from .search.vectors import Embedder

EMBEDDING_SECONDS = 20.0
_NO_MATCH = "No readable file or folder matches {!r}."


class Survey(NamedTuple):
    files: int  # that could be read
    changed: int  # added, edited or deleted since the last refresh
    skipped: list[Skipped]  # documents first, then pictures, then other binary files
    fingerprint: str  # of the readable files' names and contents
    notice: str = ""  # names the files whose encoding was guessed


class Hit(NamedTuple):
    passage: Passage
    score: float
    close: bool  # False for what is probably noise


class Found(NamedTuple):
    hits: list[Hit]
    complete: bool  # whether some passage holds all the query's content words


def _silent(*_: object) -> None:
    pass


class Corpus:
    """Safe to share between threads, and between processes that use one cache."""

    def __init__(
        self,
        folder: Folder,
        indexes: Path,
        embedder: Embedder | None = None,
        notify: Callable[[str], None] = _silent,
    ) -> None:
        self.folder = folder
        self.cache = cache_folder(indexes, folder)
        self.survey = Survey(0, 0, [], "")
        self.semantic = SemanticSearch(embedder, folder, self.cache, notify) if embedder else None
        self._notify = notify
        self._told_of_ocr = False
        self._extracts = folder.extracts = Extracts(self.cache, self._tell_of_ocr)
        self._index = Index()
        self._lock = threading.RLock()

    def refresh(self) -> Survey:
        """Bring the index up to date with the files, and embed what is new if that will be quick."""
        with self._lock:
            survey = self.index_keywords()
            self.embed(EMBEDDING_SECONDS)
            return survey

    def index_keywords(self, progress: Progress = _silent, scanning: ScanProgress | None = None) -> Survey:
        with self._lock:
            self._extracts.scanning = scanning or self._tell_of_ocr
            files, refused = self.folder.access.walk()
            before = self._index
            if not indexing.is_current(before, files):
                saved, self._index = self._update(files, progress)
                before = before if before.entries else saved
            self.survey = _survey(before, self._index, refused)
            if not len(self._index.blocks):
                raise InputError(_why_empty(self.folder, self.survey.skipped))
            return self.survey

    def embed(self, seconds: float | None = None, progress: Progress = _silent) -> bool:
        """Embed the new passages, unless that takes over `seconds`. Says whether search by meaning works."""
        with self._lock:
            return bool(self.semantic and self.semantic.prepare(self._index, seconds, progress))

    def search(self, query: str, k: int, within: str = "") -> Found:
        """The best passages of the folder, or of the file, subfolder or glob that `within` names."""
        found, fresh = self._search(query, k, within)
        if not fresh:
            self.refresh()
            found, _ = self._search(query, k, within)
        return found

    def grep(self, pattern: str, within: str = "", limit: int = 8) -> Matches:
        return grep(pattern, self._documents(within), limit)

    def digests(self) -> dict[str, str]:
        """The digest of each readable file, as last indexed."""
        return self._ready().digests

    def outline(self, max_chars: int) -> str:
        index = self._ready()
        return outline([entry for entry in index.entries if entry.digest], index.languages[0], max_chars)

    def _tell_of_ocr(self, path: str, done: int, total: int) -> None:
        """For a caller with no progress bar, who would otherwise wait in silence."""
        if not self._told_of_ocr:
            self._told_of_ocr = True
            self._notify(f"Reading scans by OCR, once, starting with {path}. Each page takes some seconds.")

    def _update(self, files: Listing, progress: Progress) -> tuple[Index, Index]:
        """The saved index, which another process may have advanced, and the current one."""
        file = self.cache / "keywords.npz"
        try:
            self.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.cache / "lock"):
                index = saved = Index.load(file)
                if not indexing.is_current(saved, files):
                    index = indexing.updated(saved, self.folder, files, progress)
                if index is not saved:
                    index.save(file)
                    self._extracts.keep_only(index.digests)
        except OSError as error:
            raise InputError(
                f"Cannot write the index in {self.cache} ({error.strerror}); set CHAPTERVERSE_HOME."
            ) from None
        return saved, index

    def _ready(self) -> Index:
        with self._lock:  # so a search never sees a new index whose embeddings are still to come
            if not len(self._index.blocks):
                self.refresh()
            return self._index

    def _search(self, text: str, k: int, within: str) -> tuple[Found, bool]:
        """The hits, quoted from the files as they are now, and whether those files still match the index."""
        index = self._ready()
        allowed = self._blocks_within(index, within) if within else None
        query = words.parse(text, index.languages)
        if not query.words:  # nothing was looked for, so nothing is shown to be absent
            return Found([], True), True
        similarity = self.semantic.similarity(index, text, query.language) if self.semantic else None
        ranked, complete = rank(index, query, similarity, k, allowed)
        hits, document_at = [], cache(self.folder.document)
        for number, score, close in ranked:
            entry, block = index.locate(number)
            with contextlib.suppress(Unreadable):
                document = document_at(entry.path)
                if document.digest == entry.digest:
                    hits.append(Hit(document.cite(block), score, close))
        return Found(hits, complete), len(hits) == len(ranked)

    def _blocks_within(self, index: Index, within: str) -> np.ndarray:
        """Whether each block of the index is in one of the named files."""
        if within in index.digests:  # A table asks this for every cell, so it must not look at every name.
            return index.owners == bisect_left(index.entries, within, key=lambda entry: entry.path)
        paths = set(paths_within([entry.path for entry in index.entries], within))
        if paths.isdisjoint(index.digests):
            if len(paths) == 1:
                self.folder.document(*paths)  # This raises the reason why that file is unreadable.
            raise InputError(_NO_MATCH.format(within))
        return np.array([entry.path in paths for entry in index.entries])[index.owners]

    def _documents(self, within: str) -> Iterator[Document]:
        files = self.folder.access.walk()[0]
        paths = paths_within(files, within)
        if len(paths) == 1:
            yield self.folder.document(paths[0])  # An unreadable file must raise, not seem to have no match.
            return
        known = {entry.path: entry for entry in self._index.entries}
        read = 0
        for path in paths:
            entry = known.get(path)
            if entry and not entry.digest and entry.stamp and entry.stamp == stamp_of(files[path]):
                continue  # known to be unreadable
            with contextlib.suppress(Unreadable, OSError):
                document = self.folder.listed(path, files[path])
                read += 1
                yield document
        if not read:
            raise InputError(_NO_MATCH.format(within))


def _survey(before: Index, index: Index, refused: dict[str, str]) -> Survey:
    changed = {path for path, _ in before.digests.items() ^ index.digests.items()}
    reasons = refused | {entry.path: entry.problem for entry in index.entries if entry.problem}
    ordered = sorted(reasons.items(), key=lambda item: (item[1] == BINARY, item[1] == ocr.PICTURE, item[0]))
    skipped = [Skipped(path=path, reason=reason) for path, reason in ordered]
    notice = guess_notice({entry.path: entry.guessed_encoding for entry in index.entries})
    return Survey(len(index.digests), len(changed), skipped, index.fingerprint, notice)


def _why_empty(folder: Folder, skipped: list[Skipped]) -> str:
    message = f"There is no readable document in {folder.root}"
    if skipped:
        named = "; ".join(f"{' '.join(each.path.split())} ({each.reason})" for each in skipped[:3])
        return f"{message}. Skipped: {named}{f' and {len(skipped) - 3} more' if skipped[3:] else ''}."
    if folder.include or folder.exclude:
        return f"{message} that --include and --exclude allow."
    return f"{message}: it has no files but empty, hidden or ignored ones."
