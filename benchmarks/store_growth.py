"""How the thread store grows with the todos, and how `chapterverse threads` slows with the threads.

    python benchmarks/store_growth.py

The model is the tests' scripted endpoint. The times are those of the whole command, the best of five.
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from player import HANDBOOK, Player, todo
from scripted import ScriptedEndpoint

TOPICS = ["annual leave", "sick leave", "receipts", "rollback", "backups"]
COPIES = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 999)"


def run(home: Path, *arguments: str) -> float:
    settings = {"CHAPTERVERSE_HOME": str(home), "CHAPTERVERSE_EMBEDDINGS": "none", "OPENAI_API_KEY": "none"}
    command = [str(Path(sys.executable).with_name("chapterverse")), *arguments]
    started = time.perf_counter()
    subprocess.run(command, env=os.environ | settings, cwd=home.parent, capture_output=True, check=True)
    return time.perf_counter() - started


def stored(home: Path, todos: int) -> Path:
    with ScriptedEndpoint(Player(*(todo(f"t{n}", TOPICS[n % 5]) for n in range(todos)))) as endpoint:
        run(
            home,
            "ask",
            "Sum it up.",
            "--docs",
            str(HANDBOOK),
            "-y",
            "--base-url",
            endpoint.url,
            "--model",
            "m",
        )
    return home / "threads/threads.sqlite"


def multiply(file: Path) -> None:
    """Make a thousand threads of the one in the store."""
    with closing(sqlite3.connect(file)) as connection, connection:
        for table in ("threads", "checkpoints", "writes"):
            thread, *others = (row[1] for row in connection.execute(f"PRAGMA table_info({table})"))
            copied = f"{thread} || i, {', '.join(others)}"
            connection.execute(f"{COPIES} INSERT INTO {table} SELECT {copied} FROM n, {table}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        few, many = Path(folder, "few"), Path(folder, "many")
        file = stored(few, 5)
        small, large = file.stat().st_size, stored(many, 50).stat().st_size
        print(f"5 todos: {small:,} bytes; 50 todos: {large:,} bytes; {large / small:.1f} times")
        multiply(file)
        times = [(run(many, "threads"), run(few, "threads")) for _ in range(5)]
        one, thousand = map(min, zip(*times, strict=True))
        print(f"listing 1 thread: {one:.2f} s; 1,000 threads: {thousand:.2f} s; {thousand / one:.2f} times")


if __name__ == "__main__":
    main()
