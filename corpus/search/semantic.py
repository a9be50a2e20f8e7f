"""Search by meaning. It is used only once every passage in a language that the embedder knows is embedded."""

import hashlib
import shlex
import sqlite3
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import Unreadable
from ...text.safe import printable
from ..folder import Folder
from .index import Index
from .indexing import Progress
from .postings import embedded_text
from .ranking import Similarity
from .vectors import Embedder, EmbedderError, VectorStore

_BATCH = 32
_MAX_QUERY = 2000
_RETRY_SECONDS = 300  # a server that lives long gives a failed embedder another chance
_OVERRUN = 1.75  # how far a slow machine may exceed the estimate before the work is put aside


class _Embedded(NamedTuple):
    fingerprint: str
    blocks: np.ndarray  # the numbers of those in a language that the embedder knows
    vectors: np.ndarray


class SemanticSearch:
    def __init__(
        self, embedder: Embedder, folder: Folder, cache: Path, notify: Callable[[str], None]
    ) -> None:
        self._embedder = embedder
        self._folder = folder
        self._store = VectorStore(cache / f"{hashlib.sha256(embedder.name.encode()).hexdigest()[:16]}.sqlite")
        self._notify = notify
        self._said: set[str] = set()
        self._ready: _Embedded | None = None
        self._declined: tuple[str, int] | None = None  # fingerprint and store stamp when last found too slow
        self._retry_at = 0.0
        self.unsuited = False  # most of the folder is in a language that the embedder does not know

    def prepare(self, index: Index, seconds: float | None, progress: Progress) -> bool:
        if self._ready and self._ready.fingerprint == index.fingerprint:
            return True
        if time.monotonic() < self._retry_at:
            return False
        if seconds is not None and self._declined == (index.fingerprint, self._store.stamp()):
            return False
        blocks = self._understood(index)
        self.unsuited = len(blocks) <= len(index.blocks) / 2
        if self.unsuited:
            return False
        try:
            vectors = self._complete(index, blocks, seconds, progress)
        except (sqlite3.Error, OSError) as error:
            self._store.clear()
            self._fail(f"Cannot store embeddings ({error}).")
        except EmbedderError as error:
            self._fail(str(error))
        else:
            if vectors is not None:
                self._ready = _Embedded(index.fingerprint, blocks, vectors)
                return True
        return False

    def similarity(self, index: Index, query: str, language: str) -> Similarity | None:
        ready = self._ready
        if not ready or ready.fingerprint != index.fingerprint or time.monotonic() < self._retry_at:
            return None
        if not self._knows(language) and language in index.languages:
            return None  # the answer is likely in files that only keywords can find
        try:
            vector = self._embedder.embed([printable(query[:_MAX_QUERY])])[0].astype(np.float32)
            if len(vector) != ready.vectors.shape[1]:
                self._ready = None
                raise self._changed_model()
        except EmbedderError as error:
            self._fail(str(error))
            return None
        values = np.full(len(index.blocks), np.nan, np.float32)
        values[ready.blocks] = ready.vectors @ vector
        return Similarity(values, self._embedder.close)

    def _complete(
        self, index: Index, blocks: np.ndarray, seconds: float | None, progress: Progress
    ) -> np.ndarray | None:
        """The blocks' vectors, after embedding those that are missing; None if that was not finished."""
        keys: list[int] = index.blocks["key"][blocks].tolist()
        stored = self._store.load()
        missing = {
            key: number for key, number in zip(keys, blocks.tolist(), strict=True) if key not in stored
        }
        estimate = index.blocks["bytes"][list(missing.values())].sum() / self._embedder.bytes_per_second
        if seconds is not None and estimate > seconds:
            return self._decline(index, estimate)
        if seconds is not None and estimate > 3:
            self._say("working", f"Embedding {len(missing):,} passages, once (about {estimate:.0f} s).")
        started = time.monotonic()
        total = len(set(keys))
        done = total - len(missing)
        texts = self._texts(index, missing)
        while batch := dict(islice(texts, _BATCH)):
            if seconds is not None and time.monotonic() - started > seconds * _OVERRUN:
                return self._decline(index, estimate)
            progress(done, total)
            vectors = self._embedder.embed(list(batch.values())).astype("<f2")
            fresh = {key: vector.tobytes() for key, vector in zip(batch, vectors, strict=True)}
            self._store.add(fresh)
            stored |= fresh
            done += len(batch)
        if done < total:  # a file changed meanwhile, and the next refresh will see that
            return None
        progress(done, total)
        if len({len(stored[key]) for key in keys}) > 1:
            raise self._changed_model()
        if len(stored) > 2 * total:  # Unused vectors stay until then, as an edit may yet be undone.
            self._store.remove(stored.keys() - set(keys))
        matrix = np.frombuffer(b"".join(map(stored.__getitem__, keys)), "<f2")
        return matrix.reshape(len(keys), -1).astype(np.float32)

    def _texts(self, index: Index, wanted: dict[int, int]) -> Iterator[tuple[int, str]]:
        for key, number in wanted.items():
            entry, block = index.locate(number)
            try:
                document = self._folder.document(entry.path)
            except Unreadable:
                continue
            if document.digest == entry.digest:
                yield key, embedded_text(document, block)

    def _understood(self, index: Index) -> np.ndarray:
        return np.array([self._knows(entry.language) for entry in index.entries])[index.owners].nonzero()[0]

    def _knows(self, language: str) -> bool:
        return self._embedder.languages is None or language in self._embedder.languages

    def _changed_model(self) -> EmbedderError:
        self._store.clear()
        return EmbedderError("The embedding model has changed; the folder will be embedded again next time.")

    def _decline(self, index: Index, estimate: float) -> None:
        self._declined = (index.fingerprint, self._store.stamp())
        command = ["chapterverse", "index", str(self._folder.root)]
        for flag, patterns in (("--include", self._folder.include), ("--exclude", self._folder.exclude)):
            command += [part for pattern in patterns for part in (flag, pattern)]
        self._say(
            "slow",
            f"Searching by keywords only. To search by meaning too, run `{shlex.join(command)}` once "
            f"(about {max(1, round(estimate / 60))} min).",
        )

    def _fail(self, problem: str) -> None:
        self._retry_at = time.monotonic() + _RETRY_SECONDS
        self._say("failed", f"{problem} Searching by keywords only.")

    def _say(self, topic: str, text: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            self._notify(text)
