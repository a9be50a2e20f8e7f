"""How many wrong claims `check` catches, and how many right ones it fails.

    python benchmarks/review_accuracy.py DATA [--model NAME] [--base-url URL] [--verbose]
    python benchmarks/review_accuracy.py CLAIMS.jsonl --docs DIR

A line of a claims file has the `claim`, its `path`, `start` and `end`, a `quote` or null, and a `label`,
which is "ok" or the name of its fault. DATA holds several sets. Each set is written out as a Markdown list
and audited by the rules alone, then again with the configured model if there is one.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chapterverse.check.audit import audit
from chapterverse.corpus.folder import Folder
from chapterverse.models.chat import Chat
from chapterverse.settings import Settings

Row = dict[str, Any]


def rows_of(file: Path) -> list[Row]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line]


def as_item(row: Row) -> str:
    quote = f' "{row["quote"]}"' if row.get("quote") else ""
    return " ".join(f"- {row['claim']}{quote} ({row['path']}:{row['start']}-{row['end']})".split())


def sets(data: Path) -> Iterator[tuple[str, Path, list[Row]]]:
    for file in sorted(data.glob("claims/*.jsonl")):
        yield f"{file.stem} claims", data / "corpora" / file.stem, rows_of(file)
    for file in sorted(data.glob("public/*/dev/claims.jsonl")):
        yield file.parts[-3], file.parent / "docs", rows_of(file)
    for file in sorted(data.glob("questions/*.jsonl")):  # their stated facts are right claims
        facts = [fact for row in rows_of(file) for fact in row["facts"] if fact["support"] == "stated"]
        right = [
            {"claim": fact["fact"], "label": "ok", **source} for fact in facts for source in fact["sources"]
        ]
        yield f"{file.stem} facts", data / "corpora" / file.stem, right


def measure(name: str, docs: Path, rows: list[Row], chat: Chat | None, verbose: bool) -> None:
    result = audit("\n".join(map(as_item, rows)), Folder(docs), chat)
    if result.failure:
        raise SystemExit(f"The model failed: {result.failure}")
    reasons = {claim.line: claim.issues[0].reason for claim in result.claims if claim.issues}
    total = Counter(row["label"] for row in rows)
    failed = Counter(row["label"] for line, row in enumerate(rows, 1) if line in reasons)
    right, alarms = total.pop("ok", 0), failed.pop("ok", 0)
    report = f"{name}: {alarms} false alarms in {right}"
    if total and right:
        balanced = (failed.total() / total.total() + 1 - alarms / right) / 2
        report += (
            f", {failed.total()} of {total.total()} wrong claims caught, balanced accuracy {balanced:.3f}"
        )
    print(report + (f", {result.usage.tokens:,} tokens" if chat else ""))
    if len(total) > 1:
        print("   ", ", ".join(f"{label} {failed[label]}/{total[label]}" for label in sorted(total)))
    for line, row in enumerate(rows, 1):
        if verbose and (row["label"] == "ok") == (line in reasons) and row["label"] != "unsupported":
            print(f"    {row['label']} {as_item(row)} {reasons.get(line, '')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--docs", type=Path, help="the folder that one claims file cites")
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--verbose", action="store_true", help="list the misses and false alarms")
    arguments = parser.parse_args()
    data: Path = arguments.data
    if data.is_file() != bool(arguments.docs):
        parser.error("give a claims file with --docs, or a folder of sets without it")
    chosen = [(data.stem, arguments.docs, rows_of(data))] if arguments.docs else list(sets(data))
    if not chosen:
        parser.error(f"{data} holds no set of claims")
    endpoint = Settings.load().endpoint(arguments.model, arguments.base_url)
    for chat in [None, Chat.at(endpoint)] if endpoint else [None]:
        print(f"Rules, then {endpoint.model}" if chat and endpoint else "Rules alone")
        for name, docs, rows in chosen:
            measure(name, docs, rows, chat, arguments.verbose)


if __name__ == "__main__":
    main()
