"""The yardstick, plain SQLite FTS5: Porter stems, an OR of the words, passages of up to 12 lines."""

import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

MAX_LINES = 12


class Row(NamedTuple):
    path: str
    start: int
    end: int
    quote: str


class Fts5:
    def __init__(self, root: Path, file: Path) -> None:
        self._database = sqlite3.connect(file)
        with self._database:
            self._database.execute(
                "CREATE VIRTUAL TABLE passages USING fts5"
                "(path UNINDEXED, first UNINDEXED, last UNINDEXED, quote, tokenize = porter)"
            )
            self._database.executemany("INSERT INTO passages VALUES (?, ?, ?, ?)", _passages(root))

    def search(self, query: str, k: int) -> list[Row]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        rows = self._database.execute("SELECT * FROM passages(?) ORDER BY rank LIMIT ?", (words, k))
        return [Row(*row) for row in rows]


def _passages(root: Path) -> Iterator[Row]:
    """Cut at the last blank line within reach, if there is one."""
    for file in sorted(path for path in root.rglob("*") if path.is_file()):
        name = file.relative_to(root).as_posix()
        lines = file.read_text(encoding="utf-8", errors="replace").split("\n")
        start = 0
        while start < len(lines):
            reach = min(start + MAX_LINES, len(lines))
            end = next((n for n in range(reach, start, -1) if n == len(lines) or not lines[n].strip()), reach)
            if quote := "\n".join(lines[start:end]).strip():
                yield Row(name, start + 1, end, quote)
            start = end + (end < len(lines) and not lines[end].strip())
