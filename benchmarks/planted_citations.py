"""How many errors planted in whole reports `check` finds, and what it passes over.

    python benchmarks/planted_citations.py FOLDER [--model NAME] [--base-url URL]

FOLDER holds the reports, the `docs/` that they cite, and `key.jsonl`. A line of the key has a `report`,
some `words` of one sentence or cell, and a `label`: "sound", "error", "outside" if it cites something
that is not in the folder, or "uncited". `--model none` measures the rules alone.
"""

import argparse
import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from chapterverse.check.audit import audit
from chapterverse.check.findings import Audit
from chapterverse.check.sources import searcher
from chapterverse.corpus.folder import Folder
from chapterverse.models.chat import Chat
from chapterverse.runtime.folders import open_corpus
from chapterverse.settings import Settings

TIMEOUT = 1800  # seconds a call
EXPECTED = {
    "sound": {"accepted"},
    "error": {"failed"},
    "outside": {"unchecked"},
    "uncited": {"accepted", "unchecked", "absent"},
}


def outcome(words: str, result: Audit) -> tuple[str, str]:
    """What became of the sentence that has these words, and why."""

    def holds(text: str) -> bool:
        return re.sub(r"[\W_]", "", words).casefold() in re.sub(r"[\W_]", "", text).casefold()

    claims = [claim for claim in result.claims if holds(claim.text)]
    if reasons := [issue.reason for claim in claims for issue in claim.issues]:
        return "failed", reasons[0]
    if claims:
        return "accepted", claims[0].cites
    return next((("unchecked", one.reason) for one in result.unchecked if holds(one.claim)), ("absent", ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    if not (folder / "key.jsonl").is_file():
        parser.error(f"{folder} has no key.jsonl")
    key = [
        json.loads(line) for line in (folder / "key.jsonl").read_text(encoding="utf-8").split("\n") if line
    ]
    settings = Settings.load()
    endpoint = settings.endpoint(arguments.model, arguments.base_url, TIMEOUT)
    corpus = open_corpus(folder / "docs", settings)
    corpus.refresh()

    def checked(name: str) -> Audit:
        return audit(
            folder / name, Folder(folder / "docs"), endpoint and Chat.at(endpoint), searcher(lambda: corpus)
        )

    names = sorted({row["report"] for row in key})
    with ThreadPoolExecutor(len(names)) as pool:
        results = dict(zip(names, pool.map(checked, names), strict=True))
    if failure := next((one.failure for one in results.values() if one.failure), None):
        raise SystemExit(f"The model failed: {failure}")
    counts: Counter[tuple[str, str]] = Counter()
    for row in key:
        became, why = outcome(row["words"], results[row["report"]])
        counts[row["label"], became] += 1
        if became not in EXPECTED[row["label"]]:
            print(
                f"{row['report']}: {row['label']}, {became}: “{row['words']}” {row.get('kind') or ''} | {why}"
            )
    total = Counter(row["label"] for row in key)
    cited = ["sound", "error", "outside"]
    print(f"Rules, then {endpoint.model}" if endpoint else "Rules alone")
    print(f"Errors found: {counts['error', 'failed']} of {total['error']}")
    print(f"False alarms: {counts['sound', 'failed']} of {total['sound']}")
    print(f"Sound claims left unchecked: {counts['sound', 'unchecked']}")
    print(
        f"Citations that are neither a claim nor unchecked: {sum(counts[one, 'absent'] for one in cited)}"
        f" of {sum(total[one] for one in cited)}"
    )
    print("Tokens:", ", ".join(f"{name} {one.usage.tokens:,}" for name, one in results.items()))


if __name__ == "__main__":
    main()
