"""Does search find the passage that states a fact, and does it know when it has found only noise?

Usage: python benchmarks/search_recall.py DATA [NAME...]
DATA holds corpora/NAME with questions/NAME.jsonl, and public/NAME/dev with docs/ and questions.jsonl.
With names, those sets alone are measured, as one.
"""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from search_baseline import Fts5

from chapterverse.corpus.corpus import Corpus
from chapterverse.corpus.folder import Folder
from chapterverse.models.embedders import LocalEmbedder

K = 5
SETS = [("httpx", "flask"), ("clapnq",), ("xquad-zh",), ("vue-zh",), ("fastapi-fr",)]
OFF_TOPIC = {
    "httpx": "clapnq",
    "flask": "clapnq",
    "clapnq": "httpx",
    "vue-zh": "xquad-zh",
    "xquad-zh": "vue-zh",
}
Question = dict[str, Any]


def locate(data: Path, name: str) -> tuple[Path, list[Question]]:
    public = data / "public" / name / "dev"
    docs, file = public / "docs", public / "questions.jsonl"
    if not public.is_dir():
        docs, file = data / "corpora" / name, data / "questions" / f"{name}.jsonl"
    return docs, [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def facts_found(question: Question, passages: Sequence[Any]) -> list[bool]:
    """For each stated fact, whether a passage overlaps one of its sources."""
    return [
        any(
            passage.path == source["path"]
            and passage.start <= source["end"]
            and source["start"] <= passage.end
            for source in fact["sources"]
            for passage in passages
        )
        for fact in question["facts"]
        if fact["support"] == "stated"
    ]


def measure(data: Path, names: Sequence[str], method: str, scratch: Path) -> list[str]:
    found, sizes, kept, unanswerable, off_topic = [], [], [], [], []
    for name in names:
        docs, questions = locate(data, name)
        if method == "FTS5":
            baseline = Fts5(docs, scratch / f"{name}.sqlite")
            results = [baseline.search(question["question"], K) for question in questions]
        else:
            corpus = Corpus(
                Folder(docs), scratch, LocalEmbedder(print) if method == "default" else None, print
            )
            corpus.index_keywords()
            corpus.embed()
            hits = [corpus.search(question["question"], K).hits for question in questions]
            results = [[hit.passage for hit in each] for each in hits]
            for question, each in zip(questions, hits, strict=True):
                close = [hit.passage for hit in each if hit.close]
                kept += facts_found(question, close)
                unanswerable += [not close] * (question["kind"] == "unanswerable")
            for question in locate(data, OFF_TOPIC[name])[1] if name in OFF_TOPIC else []:
                off_topic.append(not any(hit.close for hit in corpus.search(question["question"], K).hits))
        for question, passages in zip(questions, results, strict=True):
            found += facts_found(question, passages)
            sizes += [len(passage.quote) for passage in passages]
    return [share(found), f"{mean(sizes or [0]):.0f}", share(kept), share(unanswerable), share(off_topic)]


def share(outcomes: list[bool]) -> str:
    return f"{mean(outcomes):.2f} ({sum(outcomes)}/{len(outcomes)})" if outcomes else ""


def main(data: Path, named: Sequence[str]) -> None:
    print("| Set | Search | Recall | Size | Recall, close hits | Unanswerable refused | Off-topic refused |")
    print("| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for names in [named] if named else SETS:
            for method in ("FTS5", "keywords", "default"):
                cells = [" + ".join(names), method, *measure(data, names, method, Path(scratch))]
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
