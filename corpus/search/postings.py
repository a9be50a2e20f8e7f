"""Turning documents into an index's rows and postings."""

import hashlib

import numpy as np

from ..blocks import Block
from ..document import Document
from .index import BLOCK, BLOCK_SHIFT, IN_TEXT, MAX_WEIGHT, TERM_SHIFT, pack_block
from .terms import Terms

_BATCH = 500  # This many blocks are enough to repay numpy's overhead, and few enough for the CPU's cache.


def embedded_text(document: Document, block: Block) -> str:
    return _in_context(document.heading(block) or document.path, document.header(block), document.text(block))


class Postings:
    def __init__(self) -> None:
        self._done: list[np.ndarray] = [np.empty(0, np.uint64)]
        self._numbers: list[int] = []
        self._in_text: list[bytes] = []
        self._in_path: list[bytes] = []

    def add(self, document: Document, terms: Terms, first: int) -> np.ndarray:
        """Post the document's blocks, numbered from `first`, and return their rows."""
        named = terms.of(document.path.rpartition(".")[0] or document.path)
        in_path = b"".join({named[at : at + 4] for at in range(0, len(named), 4)})
        rows = []
        last_heading, in_heading = "", b""
        for number, block in enumerate(document.blocks, first):
            heading, header, text = document.heading(block), document.header(block), document.text(block)
            if heading != last_heading:
                last_heading, in_heading = heading, terms.of(heading)
            in_text = terms.of(f"{header} {text}" if header else text)
            meaning = _in_context(heading or document.path, header, text).encode()
            rows.append(pack_block(*block, len(in_text) // 4, len(meaning), hashlib.sha256(meaning).digest()))
            self._numbers.append(number)
            self._in_text.append(in_text + in_heading)
            self._in_path.append(in_path)
            if len(self._numbers) == _BATCH:
                self._flush()
        return np.frombuffer(b"".join(rows), BLOCK)

    def arrays(self) -> list[np.ndarray]:
        self._flush()
        return self._done

    def _flush(self) -> None:
        """Make one posting for each term and block, with the sum of the occurrences' weights."""
        numbers = np.array(self._numbers, np.uint64) << BLOCK_SHIFT
        found = np.concatenate(
            [_occurrences(self._in_text, numbers | IN_TEXT), _occurrences(self._in_path, numbers | 1)]
        )
        self._numbers, self._in_text, self._in_path = [], [], []
        if len(found):
            found.sort()
            pairs = found >> BLOCK_SHIFT
            lasts = np.append(pairs[1:] != pairs[:-1], True).nonzero()[0]
            weights = np.diff((found & MAX_WEIGHT).cumsum()[lasts], prepend=np.uint64(0))
            self._done.append(pairs[lasts] << BLOCK_SHIFT | np.minimum(weights, MAX_WEIGHT))


def _occurrences(terms: list[bytes], marks: np.ndarray) -> np.ndarray:
    hashes = np.frombuffer(b"".join(terms), "<u4").astype(np.uint64) << TERM_SHIFT
    return hashes | marks.repeat([len(each) // 4 for each in terms])


def _in_context(heading: str, header: str, text: str) -> str:
    """A block with the context that its meaning depends on."""
    return f"{heading}\n{header}\n{text}"
