"""How a table's time, storage and memory grow, how busy it keeps the model, and what a kill costs.

    python benchmarks/table_growth.py

The model is the tests' scripted endpoint. Each figure is of the whole command, with a cold index.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from player import Player, lines, questions_of, role
from scripted import Request, ScriptedEndpoint

SUBJECTS = "fee notice cap deposit discount penalty warranty credit interest retainer".split()  # noqa: SIM905
PARALLEL = 8


def write_folder(folder: Path, count: int) -> None:
    """Contracts of about 8 KB. Each is silent on two of the ten subjects."""
    folder.mkdir()
    for number in range(count):
        clauses = [
            f"Under clause {n}, the supplier of order {number} shall keep its records open to the customer."
            for n in range(70)
        ]
        for at, subject in enumerate(SUBJECTS):
            if (at + number) % 5:
                clauses.insert(7 * at, f"The {subject} is {number + at + 1} points.")
        (folder / f"contract-{number:04}.md").write_text("\n\n".join(clauses))


def cells(request: Request) -> str:
    shown = {text.split()[1]: (number, text) for number, text in lines(request).items()}
    found = {
        name: shown.get(question.split()[-1][:-1]) for name, (_, question) in questions_of(request).items()
    }
    return "\n".join(
        f"{name}: {one[1].split()[3]} | {one[1]} {{{one[0]}}}" if one else f"{name}: {{?}}"
        for name, one in found.items()
    )


def start(home: Path, endpoint: ScriptedEndpoint, *arguments: object) -> subprocess.Popen[bytes]:
    settings = {"CHAPTERVERSE_HOME": str(home), "CHAPTERVERSE_EMBEDDINGS": "none", "OPENAI_API_KEY": "none"}
    command = [
        Path(sys.executable).with_name("chapterverse"),
        *arguments,
        "--base-url",
        endpoint.url,
        "--model",
        "m",
    ]
    command += [
        "--max-tokens",
        10**8,
        "--max-calls",
        10**5,
        "--max-parallel",
        PARALLEL,
        "-o",
        home.with_suffix(".json"),
    ]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(list(map(str, command)), env=os.environ | settings, stdout=quiet, stderr=quiet)


def measure(root: Path, count: int, delay: float = 0, kill_at: int = 0) -> dict[str, Any]:
    home, player = Path(tempfile.mkdtemp(dir=root)), Player(cells=cells)

    def script(request: Request) -> object:
        time.sleep(delay)
        if len(endpoint.requests) >= kill_at > 0:
            first.kill()
        return player(request)

    columns = [part for one in SUBJECTS for part in ("--column", f"{one} (number): What is the {one}?")]
    with ScriptedEndpoint(script) as endpoint:
        started = time.perf_counter()
        first = start(home, endpoint, "table", "--docs", root / str(count), "--yes", *columns)
        memory = os.wait4(first.pid, 0)[2].ru_maxrss / 1000
        if kill_at:
            kill_at = 0
            start(home, endpoint, "resume").wait()
        seconds = time.perf_counter() - started
    result = json.loads(home.with_suffix(".json").read_text())
    assert result["coverage"]["done"] == count and {one["review"] for one in result["claims"]} == {"passed"}
    stored = sum(file.stat().st_size for file in (home / "threads").glob("threads.sqlite*"))
    read = sum(role(request) == "cells" for request in endpoint.requests)
    return {
        "seconds": seconds,
        "stored": stored,
        "memory": memory,
        "calls": len(endpoint.requests),
        "read": read,
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for count in (100, 1000):
            write_folder(root / str(count), count)
        few, many = measure(root, 100), measure(root, 1000)
        for name in ("seconds", "stored", "memory"):
            print(f"{name}: {many[name]:,.0f} for 1,000 rows, {many[name] / few[name]:.1f} times that of 100")
        killed = measure(root, 100, delay=0.2, kill_at=100)
        print(f"After a kill with {PARALLEL} rows in flight, {killed['read'] - 100} were read again.")
        slow = measure(root, 1000, delay=1)
        ratio = slow["seconds"] / (slow["calls"] / PARALLEL)
        print(f"With 1 s a call, it takes {ratio:.2f} times the calls over --max-parallel.")


if __name__ == "__main__":
    main()
