"""Bringing an index up to date: only files whose stamp changed are read."""

import os
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from ... import defaults
from ...errors import InputError, Unreadable
from ...text.language import identify
from ..access import reason_for
from ..document import Document
from ..extracts import awaits_ocr
from ..folder import Folder, stamp_of
from ..formats import reader_of
from .index import BLOCK, BLOCK_SHIFT, MAX_BLOCKS, Entry, Index
from .postings import Postings
from .terms import Terms, stemmer_for

VERSION = 5  # Raise it when blocks or terms come out differently, and every file is indexed again.
Progress = Callable[[int, int], None]  # done, total
Listing = dict[str, os.stat_result]
_CHUNK = 1 << 20
_SAMPLE = 60  # A file's language is told from this many characters of up to five of its blocks.


def is_current(index: Index, files: Listing) -> bool:
    return len(index.entries) == len(files) and all(
        entry.path == path and entry.stamp and entry.stamp == stamp_of(status) and not is_outdated(entry)
        for entry, (path, status) in zip(index.entries, files.items(), strict=True)
    )


def is_outdated(entry: Entry) -> bool:
    """Whether the same bytes would now be read or indexed differently."""
    return entry.made_by != _made_by(entry.path) or awaits_ocr(entry.problem)


def _made_by(path: str) -> str:
    reader = reader_of(path)
    return f"{VERSION} {reader.name} {reader.version}"


def updated(old: Index, folder: Folder, files: Listing, progress: Progress) -> Index:
    """The index of these files. It is `old` itself if nothing differs."""
    known = {entry.path: (entry, int(first)) for entry, first in zip(old.entries, old.firsts, strict=False)}
    renumbered = np.full(len(old.blocks), -1, np.int64)
    terms_in = cache(Terms)
    entries: list[Entry] = []
    blocks, postings = [np.empty(0, BLOCK)], Postings()
    count = 0
    for path, status in files.items():
        entry, first = known.get(path, (Entry(path, ""), 0))
        entry, document = _examine(entry, folder, status)
        if count + entry.blocks > MAX_BLOCKS:
            raise InputError(f"{folder.root} holds more text than one index can; narrow it with --include.")
        if document:
            blocks.append(postings.add(document, terms_in(stemmer_for(entry.language)), count))
        else:
            blocks.append(old.blocks[first : first + entry.blocks])
            renumbered[first : first + entry.blocks] = np.arange(count, count + entry.blocks)
        entries.append(entry)
        count += entry.blocks
        progress(len(entries), len(files))
    if entries == old.entries:
        return old
    merged = np.concatenate([*postings.arrays(), *_carried_over(old.postings, renumbered)])
    merged.sort()
    return Index(entries, np.concatenate(blocks, dtype=BLOCK), merged)


def _examine(entry: Entry, folder: Folder, status: os.stat_result) -> tuple[Entry, Document | None]:
    """The file's entry as it should be, and its document if that has to be analysed."""
    stamp, made_by = stamp_of(status), _made_by(entry.path)
    if is_outdated(entry):
        entry = Entry(entry.path, "")
    if stamp and stamp == entry.stamp:
        return entry, None
    try:
        document = folder.listed(entry.path, status)
    except Unreadable as error:
        return Entry(entry.path, stamp, problem=error.reason, made_by=made_by), None
    except OSError as error:  # may pass by itself, so it is tried again each time
        return Entry(entry.path, "", problem=reason_for(error), made_by=made_by), None
    if document.digest == entry.digest:
        return entry._replace(stamp=stamp), None
    blocks = document.blocks
    sample = "\n".join(document.text(block)[:_SAMPLE] for block in blocks[:: len(blocks) // 5 + 1])
    language = identify(sample) or defaults.LANGUAGE
    entry = Entry(entry.path, stamp, document.digest, len(blocks), language, document.title, document.gap)
    return entry._replace(guessed_encoding=document.guessed_encoding, made_by=made_by), document


def _carried_over(postings: np.ndarray, renumbered: np.ndarray) -> Iterator[np.ndarray]:
    for start in range(0, len(postings), _CHUNK):
        chunk = postings[start : start + _CHUNK]
        numbers = renumbered[(chunk >> BLOCK_SHIFT & MAX_BLOCKS).astype(np.intp)]
        kept = numbers >= 0
        yield (
            chunk[kept] & ~np.uint64(MAX_BLOCKS << BLOCK_SHIFT)
            | numbers[kept].astype(np.uint64) << BLOCK_SHIFT
        )
