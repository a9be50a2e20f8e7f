"""Bringing an index up to date: only files whose stamp changed are read."""

import hashlib
import os
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from ..errors import InputError
from .access import reason_for
from .blocks import Block
from .document import Document
from .folder import Folder, stamp_of
from .index import (
    BLOCK,
    BLOCK_SHIFT,
    IN_TEXT,
    MAX_BLOCKS,
    MAX_WEIGHT,
    TERM_SHIFT,
    Entry,
    Index,
    pack_block,
)
from .lines import Unreadable
from .words import Terms, language_of

Progress = Callable[[int, int], None]  # done, total
Listing = dict[str, os.stat_result]
_BATCH = 2000  # blocks analysed at once, which bounds the memory that one huge file takes
_CHUNK = 1 << 20


def is_current(index: Index, files: Listing) -> bool:
    return len(index.entries) == len(files) and all(
        entry.path == path and entry.stamp and entry.stamp == stamp_of(status)
        for entry, (path, status) in zip(index.entries, files.items(), strict=True)
    )


def updated(old: Index, folder: Folder, files: Listing, progress: Progress) -> Index:
    """The index of these files. It is `old` itself if nothing differs."""
    known = {entry.path: (entry, int(first)) for entry, first in zip(old.entries, old.firsts, strict=False)}
    renumbered = np.full(len(old.blocks), -1, np.int64)
    terms_in = cache(Terms)
    entries: list[Entry] = []
    blocks, postings = [np.empty(0, BLOCK)], [np.empty(0, np.uint64)]
    count = 0
    for path, status in files.items():
        entry, first = known.get(path, (Entry(path, ""), 0))
        entry, document = _examine(entry, folder, status)
        if count + entry.blocks > MAX_BLOCKS:
            raise InputError(f"{folder.root} holds more text than one index can; narrow it with --include.")
        if document:
            for described, posted in _analyse(document, terms_in(entry.language), count):
                blocks.append(described)
                postings.append(posted)
        else:
            blocks.append(old.blocks[first : first + entry.blocks])
            renumbered[first : first + entry.blocks] = np.arange(count, count + entry.blocks)
        entries.append(entry)
        count += entry.blocks
        progress(len(entries), len(files))
    if entries == old.entries:
        return old
    merged = np.concatenate([*postings, *_carried_over(old.postings, renumbered)])
    merged.sort()
    return Index(entries, np.concatenate(blocks, dtype=BLOCK), merged)


def embedded_text(document: Document, block: Block) -> str:
    return _in_context(document.heading(block) or document.path, document.header(block), document.text(block))


def _in_context(heading: str, header: str, text: str) -> str:
    """A block with the context that its meaning depends on."""
    return f"{heading}\n{header}\n{text}"


def _examine(entry: Entry, folder: Folder, status: os.stat_result) -> tuple[Entry, Document | None]:
    """The file's entry as it should be, and its document if that has to be analysed."""
    stamp = stamp_of(status)
    if stamp and stamp == entry.stamp:
        return entry, None
    try:
        document = folder.listed(entry.path, status)
    except Unreadable as error:
        return Entry(entry.path, stamp, problem=error.reason), None
    except OSError as error:  # may pass by itself, so it is tried again each time
        return Entry(entry.path, "", problem=reason_for(error)), None
    if document.digest == entry.digest:
        return entry._replace(stamp=stamp), None
    blocks = document.blocks
    language = language_of("\n".join(document.text(block)[:400] for block in blocks[:: len(blocks) // 6 + 1]))
    entry = Entry(entry.path, stamp, document.digest, len(blocks), language, document.title, document.gap)
    return entry, document


def _analyse(document: Document, terms: Terms, first: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows and postings of the document's blocks, which are numbered from `first`."""
    in_path = set(np.frombuffer(terms.of(document.path.rpartition(".")[0] or document.path), "<u4").tolist())
    path_terms = np.array([term << TERM_SHIFT | 1 for term in in_path], np.uint64)
    for start in range(0, len(document.blocks), _BATCH):
        rows, found = [], []
        last_heading, in_heading = "", b""
        for block in document.blocks[start : start + _BATCH]:
            heading, header, text = document.heading(block), document.header(block), document.text(block)
            if heading != last_heading:
                last_heading, in_heading = heading, terms.of(heading)
            in_text = terms.of(f"{header} {text}" if header else text)
            found.append(in_text + in_heading)
            meaning = _in_context(heading or document.path, header, text).encode()
            rows.append(pack_block(*block, len(in_text) // 4, len(meaning), hashlib.sha256(meaning).digest()))
        numbers = np.arange(first + start, first + start + len(rows), dtype=np.uint64) << BLOCK_SHIFT
        occurrences = np.frombuffer(b"".join(found), "<u4").astype(np.uint64) << TERM_SHIFT
        occurrences |= (numbers | IN_TEXT).repeat([len(each) // 4 for each in found])
        postings = _summed(np.concatenate([occurrences, (path_terms[:, None] | numbers).ravel()]))
        yield np.frombuffer(b"".join(rows), BLOCK), postings


def _summed(occurrences: np.ndarray) -> np.ndarray:
    """One posting for each term and block, with the sum of their weights."""
    if not len(occurrences):
        return occurrences
    occurrences.sort()
    pairs = occurrences >> BLOCK_SHIFT
    starts = np.concatenate([[True], pairs[1:] != pairs[:-1]]).nonzero()[0]
    weights = np.add.reduceat(occurrences & MAX_WEIGHT, starts)
    return pairs[starts] << BLOCK_SHIFT | np.minimum(weights, MAX_WEIGHT)


def _carried_over(postings: np.ndarray, renumbered: np.ndarray) -> Iterator[np.ndarray]:
    for start in range(0, len(postings), _CHUNK):
        chunk = postings[start : start + _CHUNK]
        numbers = renumbered[(chunk >> BLOCK_SHIFT & MAX_BLOCKS).astype(np.intp)]
        kept = numbers >= 0
        yield (
            chunk[kept] & ~np.uint64(MAX_BLOCKS << BLOCK_SHIFT)
            | numbers[kept].astype(np.uint64) << BLOCK_SHIFT
        )
