"""How cost grows with the plan, the folder and the model's latency, and how quickly `--help` starts.

    python benchmarks/growth.py DOCS

The model is the tests' scripted one, so this measures what Chapterverse sends, not what a model writes.
Todos are headings of the documents, drawn with a fixed seed. It exits with 1 if a target is missed.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from player import Player, todo
from scripted import Request, ScriptedEndpoint

from chapterverse import Options, ask
from chapterverse.answer.result import Result
from chapterverse.corpus.folder import Folder

FEW, MANY = 4, 40
COPIES = 100
SMALL_CONTEXT = 2_000
Row = tuple[str, str, float, float]  # what is measured, its figures, the value and its target


@dataclass
class Ran:
    result: Result
    largest_prompt: int
    seconds: float


def run(docs: Path, topics: list[str], latency: float = 0, chained: bool = False, **options: int) -> Ran:
    """Plan, execute and review, through a stored thread as the command line does."""
    plan = [todo(f"t{n}", topic, *[f"t{n - 1}"] * (chained and n > 1)) for n, topic in enumerate(topics, 1)]
    player = Player(*plan)

    def script(request: Request) -> object:
        time.sleep(latency)
        return player(request)

    with ScriptedEndpoint(script) as endpoint:
        os.environ["OPENAI_BASE_URL"] = endpoint.url
        started = time.perf_counter()
        result = ask("Sum up these topics.", docs, options=Options(approve=False, **options))
        seconds = time.perf_counter() - started
    if result.status != "done" or len(result.claims) < len(plan):
        raise SystemExit(f"A run of {len(topics)} todos was not finished: {result.stopped}")
    return Ran(result, max(request.size for request in endpoint.requests), seconds)


def headings(docs: Path) -> list[str]:
    """MANY of them; those of a small folder repeat."""
    folder = Folder(docs)
    passages = [passage for path in folder.paths() for passage in folder.document(path).passages]
    found = sorted({passage.heading.rpartition(" > ")[2] for passage in passages} - {""})
    if not found:
        raise SystemExit(f"{docs} has no headings to make todos of.")
    random.Random(0).shuffle(found)
    return (found * MANY)[:MANY]


def in_small_plans(docs: Path, topics: list[str], **settings: int) -> float:
    """The mean tokens of the same todos, FEW at a time."""
    plans = [topics[at : at + FEW] for at in range(0, len(topics), FEW)]
    return fmean(run(docs, plan, **settings).result.usage.tokens for plan in plans)


def more_todos(docs: Path, topics: list[str]) -> Iterator[Row]:
    for limit, chained in [(Options().context_tokens, False), (SMALL_CONTEXT, False), (SMALL_CONTEXT, True)]:
        few = in_small_plans(docs, topics, chained=chained, context_tokens=limit)
        many = run(docs, topics, chained=chained, context_tokens=limit)
        case = f"{'chained' if chained else 'independent'} todos, context {limit:,}"
        tokens = many.result.usage.tokens
        yield f"Tokens, {MANY} / {FEW} {case}", f"{tokens:,} / {few:,.0f}", tokens / few, 12
        largest = many.largest_prompt
        yield f"Largest prompt / limit, {MANY} {case}", f"{largest:,} / {limit:,}", largest / limit, 1


def larger_folder(docs: Path, topics: list[str], scratch: Path) -> Iterator[Row]:
    """Copies whose prose is shuffled within each line: they compete in search, and are no duplicates."""
    folder, shuffle = Folder(docs), random.Random(0)

    def shuffled(line: str) -> str:
        words = line.split(" ")
        prose = line[:1].isalpha() and len(words) > 2
        return " ".join([*shuffle.sample(words[:-1], len(words) - 1), words[-1]]) if prose else line

    for path in folder.paths():
        lines = folder.document(path).lines
        for copy in range(COPIES):
            file = scratch / f"part-{copy:02}" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("\n".join(map(shuffled, lines) if copy else lines), encoding="utf-8")
    small, large = in_small_plans(docs, topics), in_small_plans(scratch, topics)
    yield f"Tokens, folder ×{COPIES} / ×1", f"{large:,.0f} / {small:,.0f}", large / small, 1.3


def slow_model(docs: Path, topics: list[str]) -> Iterator[Row]:
    for count in (FEW, 12, MANY):
        ran = min((run(docs, topics[:count], latency=1) for _ in range(3)), key=lambda ran: ran.seconds)
        usage = ran.result.usage
        figures = f"{ran.seconds:.2f} s, {usage.rounds} rounds, {usage.model_calls} calls"
        yield (
            f"Seconds beyond the rounds at 1 s a call, {count} todos",
            figures,
            ran.seconds - usage.rounds,
            1,
        )


def quick_help() -> Iterator[Row]:
    def seconds(*command: str | Path) -> float:
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - started

    ours = Path(sys.executable).with_name("chapterverse"), "--help"
    theirs = sys.executable, "-c", "import langgraph.graph, langchain_openai"
    helping, importing = map(min, zip(*[(seconds(*ours), seconds(*theirs)) for _ in range(5)], strict=True))
    yield (
        "`--help` / importing the libraries",
        f"{helping:.2f} / {importing:.2f} s",
        helping / importing,
        0.25,
    )


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    docs, missed = Path(sys.argv[1]).resolve(), False
    topics = headings(docs)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)  # away from any .env
        for name in [name for name in os.environ if name.startswith(("OPENAI_", "CHAPTERVERSE_"))]:
            del os.environ[name]
        os.environ.update(CHAPTERVERSE_MODEL="scripted", CHAPTERVERSE_EMBEDDINGS="none")
        os.environ.update(CHAPTERVERSE_HOME=f"{scratch}/home", LANGSMITH_TRACING="false")
        print("| Measure | Figures | Value | At most |\n| --- | --- | --- | --- |")
        larger = larger_folder(docs, topics, Path(scratch, "larger"))
        for rows in (more_todos(docs, topics), larger, slow_model(docs, topics), quick_help()):
            for measure, figures, value, target in rows:
                missed |= value > target
                verdict = " (missed)" * (value > target)
                print(f"| {measure} | {figures} | {value:.2f}{verdict} | {target} |", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
