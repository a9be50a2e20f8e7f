"""How fast is keyword search beside SQLite FTS5, and how does it grow?

Usage: python benchmarks/search_speed.py FOLDER
FOLDER is, for the published figures, html/_sources of Debian's linux-doc-6.1.
Times are CPU times without imports, and medians where the work is repeated. Each build has its own process.
"""

import multiprocessing
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from search_baseline import Fts5

from chapterverse.corpus.corpus import Corpus
from chapterverse.corpus.folder import Folder

ROUNDS = 3
QUERIES = [
    "How do I limit the memory that a group of processes may use?",
    "What happens when a spinlock is taken in interrupt context?",
    "Which option turns off address space randomization?",
    "How should a patch be formatted before it is sent to a maintainer?",
    "When does the kernel write dirty pages back to disk?",
    "What is the difference between a mutex and a semaphore?",
    "How can I trace the functions that a driver calls?",
    "transparent hugepage defrag",
    "tcp keepalive interval default",
    "ext4 journal checksum mount option",
    "rcu_read_lock grace period",
    "usb autosuspend delay",
]


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def query_times(search: Callable[[str, int], object]) -> dict[str, float]:
    """The first time, the files that hold the hits are read and parsed; later they are only checked."""
    first, *later = ([seconds(partial(search, query, 5)) for query in QUERIES] for _ in range(4))
    return {"first query": median(first), "warm query": median(time for each in later for time in each)}


def baseline(root: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        started = time.process_time()
        engine = Fts5(root, Path(scratch, "fts.sqlite"))
        return {"cold": time.process_time() - started, **query_times(engine.search)}


def ours(root: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Corpus(Folder(root), Path(scratch))
        times = {"cold": seconds(corpus.refresh)}
        times["megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        times["reopen"] = median(seconds(Corpus(Folder(root), Path(scratch)).refresh) for _ in range(3))
        return times | query_times(corpus.search)


def apart(work: Callable[[Path], dict[str, float]], root: Path) -> dict[str, float]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(work, (root,))


def main(root: Path) -> None:
    rounds = [(apart(baseline, root), apart(ours, root)) for _ in range(ROUNDS)]
    fts, our = (
        {name: median(run[name] for run in runs) for name in runs[0]} for runs in zip(*rounds, strict=True)
    )
    print(f"cold index: {our['cold']:.2f} s, FTS5 {fts['cold']:.2f} s: {our['cold'] / fts['cold']:.1f}x")
    for name in ("warm query", "first query"):
        ratio = fts[name] / our[name]
        print(f"{name}: {our[name] * 1000:.1f} ms, FTS5 {fts[name] * 1000:.1f} ms: {ratio:.1f}x faster")
    print(f"reopening: {our['reopen']:.3f} s: {our['reopen'] / our['cold']:.1%} of the cold time", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for copy in range(10):
            shutil.copytree(root, Path(scratch, f"copy{copy}"))
        large = apart(ours, Path(scratch))
    ratio = large["cold"] / our["cold"]
    print(
        f"ten copies: {large['cold']:.1f} s: {ratio:.1f}x the time, {large['megabytes']:.0f} MB at the peak"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
