"""Scoring blocks against a query: BM25, joined with the similarity of embeddings when there are any."""

import math
from typing import NamedTuple

import numpy as np

from .index import IN_TEXT, Index
from .terms import FEW_WORDS, Query

_K1, _B = 1.2, 0.75
# These are the embeddings' share of a score. It is lower for keywords, which give an embedder little to use.
_MEANING_IN_SENTENCES, _MEANING_IN_KEYWORDS = 0.7, 0.4
_ALL_WORDS = 1.25  # favours a block that holds all of a few keywords
_NAMED = 0.25  # A word in the file's path earns this bonus, which BM25's cap on repeats does not limit.
# Coverage is the share of the query that a block holds, each word counted by its rarity.
_ENOUGH_ALONE = 0.5  # With this coverage a block is close, whatever the embeddings say.
_ENOUGH_IN_ONE_WORD, _ENOUGH_IN_SEVERAL = 0.35, 0.18  # Without embeddings, this coverage is enough.
_RARE_WORDS = 1.25  # Several words are also enough if their rarity equals this many of the rarest words.
# If the embedder has no measured threshold, a close block is this far from an ordinary similarity towards 1.
_STANDS_OUT = 0.25


class Similarity(NamedTuple):
    values: np.ndarray  # for each block; NaN where the embedder does not know the language
    close: float | None


class Ranked(NamedTuple):
    block: int
    score: float
    close: bool


def rank(
    index: Index, query: Query, similarity: Similarity | None, k: int, allowed: np.ndarray | None = None
) -> tuple[list[Ranked], bool]:
    """The best of the allowed blocks, and whether any of those holds all the query's content words."""
    total = len(index.blocks)
    scores, coverage = np.zeros((2, total), np.float32)
    held = np.zeros(total, np.uint16)
    whole = 0.0
    holders = []  # for each content word, the blocks that hold it
    for word in query.words:
        blocks, weights = index.find(word.terms)
        rarity = word.weight * math.log(1 + (total - len(blocks) + 0.5) / (len(blocks) + 0.5))
        if allowed is not None:
            blocks, weights = blocks[allowed[blocks]], weights[allowed[blocks]]
        frequency = weights / (weights + IN_TEXT * _K1 * (1 - _B + _B * index.lengths[blocks]))
        scores[blocks] += rarity * (frequency + _NAMED * (weights % IN_TEXT))
        coverage[blocks] += rarity
        whole += rarity
        if word.required:
            holders.append(blocks[weights >= IN_TEXT])
            held[holders[-1]] += 1
    required = len(holders)
    threshold = math.inf
    if required <= FEW_WORDS:
        scores[held == required] *= _ALL_WORDS
    scores /= scores.max() or 1
    if similarity:
        mix = _MEANING_IN_KEYWORDS if required <= FEW_WORDS else _MEANING_IN_SENTENCES
        scores, threshold = _joined(scores, similarity, mix)
    if allowed is not None:
        scores[~allowed] = 0

    def is_close(block: int) -> bool:
        share = coverage[block] / whole
        if held[block] == required or share >= _ENOUGH_ALONE:
            return True
        if similarity and not np.isnan(similarity.values[block]):
            return bool(similarity.values[block] >= threshold)
        if held[block] < 2:
            return bool(share >= _ENOUGH_IN_ONE_WORD)
        return bool(share >= _ENOUGH_IN_SEVERAL or coverage[block] >= _RARE_WORDS * math.log(2 * total + 2))

    best = _best(scores, k)
    if required <= min(FEW_WORDS, k - 1):
        best = _with_each_word(best, holders, scores)
    ranked = [Ranked(block, round(float(scores[block]), 4), is_close(block)) for block in best]
    return ranked, bool(held.max() == required)


def _joined(keywords: np.ndarray, similarity: Similarity, mix: float) -> tuple[np.ndarray, float]:
    """Both scores on one scale, where the best block has 1; and the similarity that counts as close."""
    known = similarity.values[~np.isnan(similarity.values)]
    # In a small folder every block may be relevant, so the median would be too high a baseline.
    ordinary = float(np.median(known) if len(known) > 50 else min(known.min(), 0))
    meaning = np.maximum(similarity.values - ordinary, 0) / max(known.max() - ordinary, 1e-6)
    scores = np.where(np.isnan(meaning), keywords, mix * meaning + (1 - mix) * keywords)
    return scores, similarity.close or ordinary + _STANDS_OUT * (1 - ordinary)


def _with_each_word(best: list[int], holders: list[np.ndarray], scores: np.ndarray) -> list[int]:
    """Give the last places to keywords that no hit holds, or the rarest would crowd the others out."""
    unseen = [blocks for blocks in holders if len(blocks) and not np.isin(best, blocks).any()]
    added = {int(blocks[scores[blocks].argmax()]) for blocks in unseen}
    return best[: len(best) - len(added)] + sorted(added, key=lambda block: (-scores[block], block))


def _best(scores: np.ndarray, k: int) -> list[int]:
    """Ties go to the earlier file and line."""
    found = (scores > 0).nonzero()[0]
    if len(found) > k > 0:
        values = scores[found]
        found = found[values >= np.partition(values, -k)[-k]]
    return found[np.argsort(-scores[found], kind="stable")][: max(k, 0)].tolist()
