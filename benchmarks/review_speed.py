"""How the time of `chapterverse check` grows from 100 citations to 1,000, by rules alone, and
how the time of one claim grows with the line that it cites.

    python benchmarks/review_speed.py DOCS

Each claim is a different line of the documents, with its figures and identifiers. A third also quote
it, and a tenth cite the wrong line. The times are those of the whole command, the best of five.
The long line is the documents run together, and the audit alone is timed, once.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from chapterverse.check.audit import audit
from chapterverse.corpus.folder import Folder


def claims(docs: Path) -> list[str]:
    folder = Folder(docs)
    lines = [
        (path, number, line.strip("-*#>| "))
        for path in folder.paths()
        for number, line in enumerate(folder.document(path).lines, 1)
        if len(line.split()) > 5 and '"' not in line
    ]
    random.Random(0).shuffle(lines)
    if len(lines) < 1000:
        raise SystemExit(f"{docs} has only {len(lines)} usable lines; 1,000 are needed.")
    items = []
    for index, (path, number, line) in enumerate(lines[:1000]):
        quote = f' "{" ".join(line.split()[:6])}"' if index % 3 == 0 else ""
        items.append(f"- {line}{quote} ({path}:{number + 7 * (index % 10 == 0)})")
    return items


def seconds(file: Path, docs: Path) -> float:
    command = [
        Path(sys.executable).with_name("chapterverse"),
        "check",
        file,
        "--docs",
        docs,
        "--model",
        "none",
    ]
    started = time.perf_counter()
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode > 1 or "claims:" not in finished.stderr:
        raise SystemExit(finished.stderr)
    return time.perf_counter() - started


def on_one_line(docs: Path, size: int) -> float:
    """The claim has a wrong figure, a wrong identifier and a swapped name, so no rule can stop early."""
    folder = Folder(docs)
    prose = " ".join(line for path in folder.paths() for line in folder.document(path).lines)
    claim = "It does not cost $7,319.55 to run `no_such_name` on Norvik for 3 weeks (long.txt:1)."
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "long.txt").write_text((prose * (size // len(prose) + 1))[:size], encoding="utf-8")
        started = time.process_time()
        [finding] = audit(claim, Folder(Path(scratch)), None).claims
        spent = time.process_time() - started
    if "number" not in {issue.kind for issue in finding.issues}:
        raise SystemExit(f"The rules did not read the line: {finding.issues}")
    return spent


def main() -> None:
    docs = Path(sys.argv[1])
    _, short, long = (on_one_line(docs, size) for size in (1_000, 500_000, 5_000_000))  # The first warms up.
    print(f"A line of 0.5 MB: {short:.2f} s; of 5 MB: {long:.2f} s; ratio {long / short:.1f}")
    items = claims(docs)
    with tempfile.TemporaryDirectory() as scratch:
        files = {count: Path(scratch, f"{count}.md") for count in (100, 1000)}
        for count, file in files.items():
            file.write_text("\n".join(items[:count]), encoding="utf-8")
        runs = [[seconds(file, docs) for file in files.values()] for _ in range(5)]
    few, many = map(min, zip(*runs, strict=True))
    print(f"100 citations: {few:.2f} s; 1,000: {many:.2f} s; ratio {many / few:.2f}")


if __name__ == "__main__":
    main()
