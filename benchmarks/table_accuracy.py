"""How well does a table agree with ContractNLI's labels, beside the same model reading each contract whole?

    python benchmarks/table_accuracy.py DATA/public/contractnli/dev [--whole] [--contracts 16] [--skip 0]

The contracts are shuffled with a fixed seed. Tune on those after the first 16, with --skip 16.
"""

import argparse
import json
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from langchain_core.messages import HumanMessage, SystemMessage
from tokenizers import Tokenizer

from chapterverse import Options, Result
from chapterverse.corpus.names import exact_glob
from chapterverse.forms.columns import read_columns
from chapterverse.models.chat import Chat
from chapterverse.models.meter import Meter
from chapterverse.models.replies import Reply, parse_reply
from chapterverse.settings import Settings
from chapterverse.store.setup import Flags
from chapterverse.threads.local import Threads

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
TIMEOUT = 1800
WHOLE = """Read the contract and answer each question with "yes", "no", or "silent" if it does not say.
Reply with JSON only, in the questions' order: {"answers":["yes","silent"]}"""
Answers = dict[tuple[str, str], Any]


class Whole(Reply):
    answers: list[str]


def read_whole(folder: Path, paths: list[str]) -> Answers:
    columns, endpoint = read_columns(folder / "columns.json"), Settings.load().endpoint(None, None, TIMEOUT)
    assert endpoint, "it needs a model"
    chat, questions = Chat.at(endpoint), "\n".join(f"{n}. {one.question}" for n, one in enumerate(columns, 1))

    def read(path: str) -> list[str]:
        text = (folder / "docs" / path).read_text(encoding="utf-8")
        prompt = [SystemMessage(WHOLE), HumanMessage(f"{questions}\n\n{text}")]
        return chat.ask(lambda _: prompt, lambda reply: parse_reply(reply, Whole), Meter(), 100_000).answers

    with ThreadPoolExecutor(8) as pool:
        return {
            (path, column.name): {"yes": "yes", "no": "no"}.get(answer.lower())
            for path, answers in zip(paths, pool.map(read, paths), strict=True)
            for column, answer in zip(columns, answers, strict=True)
        }


def tabulate(folder: Path, paths: list[str]) -> Result:
    columns = [column.but(type="yes_no") for column in read_columns(folder / "columns.json")]
    options = Options(approve=False, include=list(map(exact_glob, paths)), max_parallel=8)
    with Threads(Settings.load(), Flags(timeout=TIMEOUT)) as threads:
        return threads.ask(columns, folder / "docs", options)


def report_on(result: Result, gold: dict[tuple[str, str], Any], folder: Path, paths: list[str]) -> None:
    labelled = [(one, spans) for one in result.claims if (spans := gold[one.row, one.column]["spans"])]
    citing = sum(
        any(
            cited.start <= span["end"] and span["start"] <= cited.end
            for cited in one.citations
            for span in spans
        )
        for one, spans in labelled
    )
    tokenizer = Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json")).compile()
    size = sum(
        len(tokenizer.encode((folder / "docs" / path).read_text(encoding="utf-8")).ids) for path in paths
    )
    estimate, usage = result.table.estimate, result.usage
    print(f"Thread {result.thread}: {result.status}, {result.coverage}")
    print(f"Of {len(labelled)} cells with labelled evidence, {citing} cite it.")
    print(f"{sum(one.review == 'failed' for one in result.claims)} cells failed review.")
    print(
        f"{usage.tokens:,} tokens in {usage.model_calls} calls: {usage.tokens / size:.2f} of the documents'."
    )
    print(
        f"The estimate was {estimate.tokens / max(usage.tokens, 1):.2f} of that, in {estimate.calls} calls."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--whole", action="store_true", help="one plain call for each contract, unreviewed")
    parser.add_argument("--contracts", type=int, default=16)
    parser.add_argument("--skip", type=int, default=0)
    given = parser.parse_args()
    lines = (given.folder / "gold.jsonl").read_text(encoding="utf-8").splitlines()
    gold = {(row["path"], row["column"]): row for row in map(json.loads, lines)}
    paths = sorted({path for path, _ in gold})
    random.Random(0).shuffle(paths)
    paths = paths[given.skip : given.skip + given.contracts]
    if given.whole:
        answers = read_whole(given.folder, paths)
    else:
        result = tabulate(given.folder, paths)
        answers = {(one.row, one.column): {True: "yes", False: "no"}.get(one.value) for one in result.claims}
        report_on(result, gold, given.folder, paths)
    agreeing = sum(gold[cell]["answer"] == answer for cell, answer in answers.items())
    as_yes = sum((gold[cell]["answer"] == "yes") == (answer == "yes") for cell, answer in answers.items())
    print(f"Of {len(answers)} cells, {agreeing} agree with the labels, and {as_yes} do as “yes or not”.")


if __name__ == "__main__":
    main()
