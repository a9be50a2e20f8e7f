"""Embeddings, stored by the text that they stand for, so that work survives an interruption or a rename."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np


class EmbedderError(Exception):
    """The embedder cannot be used. Its message is one line that says why."""


class Embedder(Protocol):
    name: str  # vectors under one name are comparable
    languages: tuple[str, ...] | None  # the codes of those that it understands, or None for all
    bytes_per_second: float  # a cautious guess
    close: float | None  # the similarity from which a passage is about the query, where it was measured

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One row of unit length for each text, whatever texts come with it. Raises EmbedderError."""
        ...


class VectorStore:
    """Several processes may use one at a time."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def load(self) -> dict[int, bytes]:
        """The stored vectors by key, without any whose checksum is wrong."""
        try:
            with self._connect() as database:
                rows = database.execute("SELECT key, CAST(vector AS BLOB), checksum FROM vectors")
                return {
                    key: data for key, data, checksum in rows if data and _checksum(key, data) == checksum
                }
        except (sqlite3.DatabaseError, UnicodeError):
            self.clear()
            return {}

    def add(self, vectors: dict[int, bytes]) -> None:
        with self._connect() as database:
            rows = ((key, data, _checksum(key, data)) for key, data in vectors.items())
            database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def remove(self, keys: Iterable[int]) -> None:
        with self._connect() as database:
            database.executemany("DELETE FROM vectors WHERE key = ?", ((key,) for key in keys))

    def stamp(self) -> int:
        """Changes when any process writes."""
        try:
            return self._file.stat().st_mtime_ns
        except OSError:
            return 0

    def clear(self) -> None:
        self._file.unlink(missing_ok=True)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._file, timeout=60)) as database, database:
            database.execute("PRAGMA synchronous = OFF")  # a cache with checksums need not wait for the disk
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector, checksum)")
            yield database


def _checksum(key: int, data: bytes) -> int:
    return zlib.crc32(data, key & 0xFFFFFFFF)
