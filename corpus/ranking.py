"""Scoring blocks against a query: BM25, joined with the similarity of embeddings when there are any."""

import math
from typing import NamedTuple

import numpy as np

from .index import IN_TEXT, Index
from .words import Query

_K1, _B = 1.2, 0.75
_MEANING_SHARE = 0.7


class Ranked(NamedTuple):
    block: int
    score: float
    close: bool


def rank(index: Index, query: Query, similarity: np.ndarray | None, k: int) -> tuple[list[Ranked], bool]:
    """The best blocks, and whether any block holds all the query's content words."""
    total = len(index.blocks)
    scores = np.zeros(total, np.float32)
    held = np.zeros(total, np.uint16)
    for word in query.words:
        blocks, weights = index.find(word.terms)
        rarity = math.log(1 + (total - len(blocks) + 0.5) / (len(blocks) + 0.5))
        scores[blocks] += rarity * weights / (weights + IN_TEXT * _K1 * (1 - _B + _B * index.lengths[blocks]))
        if word.required:
            held[blocks[weights >= IN_TEXT]] += 1
    complete = bool(held.max() == sum(word.required for word in query.words))
    best = np.argsort(-scores, kind="stable")[:k]
    return [Ranked(int(n), float(scores[n]), True) for n in best if scores[n] > 0], complete
