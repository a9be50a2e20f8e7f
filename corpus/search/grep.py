"""Finding a regular expression in documents, within a time limit."""

import math
import re
import time
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from ...errors import InputError
from ...state import Passage
from ..blocks import LONG_LINE, TARGET, Block
from ..document import Document

SECONDS = 2.0  # This is the time allowed for matching. Each file adds to it in proportion to its size.
_SECONDS_PER_LINE = 1e-5
_SECONDS_PER_CHARACTER = 1e-7
_MAX_PATTERN = 1000
_MAX_REPEATS = 100_000  # compiling unrolls counted repeats, and no timeout covers that
_COUNT = re.compile(r"\{\s*(\d+)")
_MAY_SEE_LINE_ENDS = re.compile(r"\\[^bwd.()]|\[[\^:]|\(\?|\{")


class Matches(NamedTuple):
    passages: list[Passage]
    total: int  # blocks that hold a match


def grep(pattern: str, documents: Iterable[Document], limit: int) -> Matches:
    compiled = _compile(pattern)
    passages: list[Passage] = []
    total = 0
    allowance = SECONDS
    for document in documents:
        allowance += _SECONDS_PER_LINE * len(document.lines) + _SECONDS_PER_CHARACTER * sum(
            map(len, document.lines)
        )
        started = time.monotonic()
        try:
            blocks = dict.fromkeys(_matching_blocks(compiled, document, started + allowance))
        except (TimeoutError, MemoryError):
            raise InputError("That pattern takes too long to match; use a simpler one.") from None
        allowance = min(SECONDS, allowance - (time.monotonic() - started))
        total += len(blocks)
        passages += map(document.cite, list(blocks)[: max(0, limit - len(passages))])
    return Matches(passages, total)


def _compile(pattern: str) -> regex.Pattern[str]:
    if not pattern:
        raise InputError("The pattern is empty.")
    if len(pattern) > _MAX_PATTERN or math.prod(int(n) + 1 for n in _COUNT.findall(pattern)) > _MAX_REPEATS:
        raise InputError("That pattern is too large; use a simpler one.")
    try:
        return regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE)
    except Exception:  # besides its own error, the parser lets ValueError, KeyError and RecursionError out
        return regex.compile(regex.escape(pattern), regex.IGNORECASE)


def _matching_blocks(pattern: regex.Pattern[str], document: Document, deadline: float) -> Iterator[Block]:
    # One pass over the joined lines rules out most files. A pattern that may match a line break skips it.
    if not _MAY_SEE_LINE_ENDS.search(pattern.pattern) and not _search(
        pattern, "\n".join(document.lines), 0, deadline
    ):
        return
    for number, line in enumerate(document.lines, 1):
        position = 0
        while line.strip() and (match := _search(pattern, line, position, deadline)):
            block = _block_at(document, number, min(match.start() + 1, len(line)))
            if block.first_column and block.last_column < match.end():  # the match must be in the quote
                block = block._replace(last_column=min(match.end(), block.last_column + TARGET))
            yield block
            if block.last_column in (0, len(line)):
                break
            position = max(block.last_column, position + 1)


def _search(pattern: regex.Pattern[str], text: str, start: int, deadline: float) -> regex.Match[str] | None:
    remaining = deadline - time.monotonic()
    if remaining <= 0:
        raise TimeoutError
    return pattern.search(text, start, timeout=remaining)


def _block_at(document: Document, line: int, column: int) -> Block:
    """The block that holds this place. Markup outside any block is cited by itself."""
    after = bisect_right(document.blocks, (line, column), key=lambda block: (block.start, block.first_column))
    block = document.blocks[after - 1] if after else Block(0, 0)
    if line <= block.end and (not block.first_column or column <= block.last_column):
        return block
    length = len(document.lines[line - 1])
    return (
        Block(line, line, column, min(column + TARGET, length)) if length > LONG_LINE else Block(line, line)
    )
