"""The keyword index: an immutable snapshot of a folder, kept in one checksummed file.

It is a sorted array rather than a search engine's segments, whose statistics go on counting deleted text:
here an updated index equals a fresh one, so a folder ranks the same whatever its history.
"""

import hashlib
import json
import struct
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...text.writing import replacing
from ..blocks import Block

# A posting is 64 bits: the term's hash (32), the block's number (24), the term's weight in that block (8).
TERM_SHIFT, BLOCK_SHIFT = 32, 8
MAX_BLOCKS, MAX_WEIGHT = 0xFFFFFF, 0xFF
# Each occurrence in a block or its headings weighs 2, and the path adds 1, so an odd weight marks the path.
IN_TEXT = 2
BLOCK = np.dtype([("place", "<u4", 4), ("terms", "<u4"), ("bytes", "<u4"), ("key", "<i8")])
pack_block = struct.Struct("<6I8s").pack  # one row of BLOCK


class Entry(NamedTuple):
    """One file. It is unreadable if it has no digest."""

    path: str
    stamp: str
    digest: str = ""
    blocks: int = 0
    language: str = ""  # an ISO 639-1 code
    title: str = ""
    problem: str = ""  # why all or part of it was skipped
    guessed_encoding: str = ""
    made_by: str = ""  # the versions of the reader and of the indexing


@dataclass(frozen=True, eq=False)
class Index:
    entries: list[Entry] = field(default_factory=list)  # by path; their blocks are numbered in this order
    blocks: np.ndarray = field(default_factory=lambda: np.empty(0, BLOCK))
    postings: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))

    @classmethod
    def load(cls, file: Path) -> "Index":
        """An empty index if the file is missing or damaged: the archive's checksums notice any change."""
        try:
            with file.open("rb") as stream, np.load(stream) as saved:
                entries = [Entry(*entry) for entry in json.loads(saved["entries"].tobytes())]
                index = cls(entries, saved["blocks"], saved["postings"])
        except Exception:  # zipfile and numpy raise many kinds, and the cure for each is to rebuild
            return cls()
        intact = index.blocks.dtype == BLOCK and index.postings.dtype == np.uint64
        return index if intact and len(index.blocks) == index.firsts[-1] else cls()

    def save(self, file: Path) -> None:
        """Readers see the old file or the new one, whole. The caller holds the lock."""
        entries = np.frombuffer(json.dumps(self.entries).encode(), np.uint8)
        with replacing(file) as stream:
            np.savez(stream, entries=entries, blocks=self.blocks, postings=self.postings)

    @cached_property
    def firsts(self) -> np.ndarray:
        """The number of each entry's first block, and then the count of blocks."""
        return np.cumsum([0, *(entry.blocks for entry in self.entries)])

    @cached_property
    def owners(self) -> np.ndarray:
        """The position in `entries` of each block's file."""
        return np.repeat(np.arange(len(self.entries)), np.diff(self.firsts))

    @cached_property
    def digests(self) -> dict[str, str]:
        return {entry.path: entry.digest for entry in self.entries if entry.digest}

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self.digests).encode()).hexdigest()[:16]

    @cached_property
    def languages(self) -> list[str]:
        """The commonest first."""
        counts: Counter[str] = Counter()
        for entry in self.entries:
            counts[entry.language] += entry.blocks
        return [language for language, blocks in counts.most_common() if blocks]

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each block's length, as a multiple of the average."""
        terms = self.blocks["terms"].astype(np.float32)
        return terms / max(float(terms.mean()), 1.0)

    def locate(self, number: int) -> tuple[Entry, Block]:
        return self.entries[self.owners[number]], Block(*self.blocks["place"][number].tolist())

    def find(self, terms: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the blocks that hold any of the terms, and the greatest weight in each."""
        bounds = [term << TERM_SHIFT | low for term in terms for low in (0, 0xFFFFFFFF)]
        spans = self.postings.searchsorted(np.array(bounds, np.uint64)).reshape(-1, 2).tolist()
        found = np.concatenate([self.postings[start:stop] for start, stop in spans]).astype(np.uint32)
        if sum(start < stop for start, stop in spans) > 1:
            found.sort()
            found = found[np.append(np.diff(found >> BLOCK_SHIFT) > 0, True)]
        return (found >> BLOCK_SHIFT).astype(np.intp), (found & MAX_WEIGHT).astype(np.float32)
