# /// script
# requires-python = ">=3.11"
# dependencies = ["chapterverse", "deepagents>=0.7.32,<0.8", "langchain>=1.7,<2"]
# [tool.uv.sources]
# chapterverse = { path = "..", editable = true }
# ///
"""Which of two agents' answers would the asker rather have? A model judges shuffled pairs.

    uv run --script benchmarks/pairwise.py answer QUESTIONS.jsonl CORPORA OURS.jsonl
    uv run --script benchmarks/pairwise.py answer QUESTIONS.jsonl CORPORA LOOP.jsonl --baseline loop
    uv run --script benchmarks/pairwise.py judge QUESTIONS.jsonl CORPORA OURS.jsonl LOOP.jsonl VERDICTS.jsonl

A question's `corpus` names its folder under CORPORA. What a file already holds is not paid for again.
"""

import argparse
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from statistics import mean, median
from typing import Any, Literal

from langchain_core.messages import HumanMessage, SystemMessage

from chapterverse.check.audit import audit
from chapterverse.corpus.folder import Folder
from chapterverse.corpus.names import short_name
from chapterverse.evaluation.questions import Question
from chapterverse.evaluation.runs import Job
from chapterverse.models.chat import Chat
from chapterverse.models.meter import Meter
from chapterverse.models.replies import Reply, parse_reply
from chapterverse.settings import Endpoint, Settings

Json = dict[str, Any]
JUDGE = """Two assistants answered a person's question from a folder of documents. You get the reference
facts, both answers, and the lines that each cites. Read the cited lines.

For each answer count the reference facts that it lacks, its wrong statements, and its citations that do not
support their sentence. Then say which answer the asker would rather have received: correctness first, then
completeness, ease of acting on it, and ease of verifying it. Length earns nothing. Reply with JSON only:
{"a":{"facts_lost":0,"wrong":0,"unsupported":0},"b":{…},"reason":"a sentence or two","better":"a, b or tie"}
"""


class Faults(Reply):
    facts_lost: int
    wrong: int
    unsupported: int


class Verdict(Reply):
    better: Literal["a", "b", "tie"]
    a: Faults
    b: Faults
    reason: str


def rows_of(file: Path) -> dict[str, Json]:
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    return {row["id"]: row for row in map(json.loads, filter(None, lines))}


def fill(file: Path, questions: dict[str, Json], make: Callable[[Json], Json], parallel: int) -> list[Json]:
    done = rows_of(file)
    with ThreadPoolExecutor(parallel) as pool, file.open("a", encoding="utf-8") as lines:
        running = {pool.submit(make, one): name for name, one in questions.items() if name not in done}
        for future in as_completed(running):
            if error := future.exception():  # The others are kept, and a second run tries this one again.
                print(f"{running[future]}: {error}", file=sys.stderr)
            else:
                print(json.dumps({"id": running[future], **future.result()}), file=lines, flush=True)
    return [row for name, row in rows_of(file).items() if name in questions]


def answer(question: Json, given: argparse.Namespace, endpoint: Endpoint) -> Json:
    docs = given.corpora / question["corpus"]
    if given.baseline:
        from baselines import answer as by_baseline

        job = Job(Question.model_validate(question), given.baseline, 1, "")
        return by_baseline(job, endpoint, Folder(docs)).model_dump(mode="json")
    command = [given.program, "ask", question["question"], "--docs", docs, "--yes", "--json"]
    command += ["--model", endpoint.model, "--timeout", str(given.timeout)]
    command += ["--base-url", given.base_url] if given.base_url else []
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    return json.loads(ran.stdout or sys.exit(ran.stderr))


def cited_lines(markdown: str, folder: Folder) -> dict[str, str]:
    """As a reader would find them, from the answer's text alone, and under the names that it uses."""
    cited = [one for claim in audit(markdown, folder).claims for one in claim.citations]
    names = {
        one.path: one.path if one.path in markdown else short_name(one.path, folder.paths()) for one in cited
    }
    return {f"{names[one.path]}:{one.start}-{one.end}": one.quote for one in cited}


def judge(question: Json, answers: list[Json], docs: Path, chat: Chat) -> Json:
    sides = random.Random(question["question"]).sample("ab", 2)
    shown, lines = {}, {}
    for side, one in zip(sides, answers, strict=True):
        shown[side] = f"=== Answer {side}\n{one['markdown'].strip()}"
        cited = cited_lines(one["markdown"], Folder(docs))
        lines[side] = [f"=== The lines that {side} cites", *(f"[{at}]\n{text}" for at, text in cited.items())]
    facts = [f"- ({fact['support']}) {fact['fact']}" for fact in question["facts"]]
    parts = [
        f"Question: {question['question']}",
        "\n".join(["Reference facts:", *facts]),
        shown["a"],
        shown["b"],
    ]
    parts += [*lines["a"], *lines["b"]]
    prompt = [SystemMessage(JUDGE), HumanMessage("\n\n".join(parts))]
    verdict = chat.ask(lambda _: prompt, lambda reply: parse_reply(reply, Verdict), Meter(), 100_000)
    names = dict(zip(sides, ("first", "second"), strict=True))
    faults = {name: getattr(verdict, side).model_dump() for side, name in names.items()}
    return {
        "better": names.get(verdict.better, "tie"),
        **faults,
        "reason": verdict.reason,
        "first_was": sides[0],
    }


def costs(answers: list[Json]) -> str:
    usages = [one["usage"] for one in answers]
    spans = [
        end - start + 1
        for one in answers
        for _, start, end in {
            (c["path"], c["start"], c["end"]) for claim in one["claims"] for c in claim["citations"]
        }
    ]
    tokens = mean(one["input_tokens"] + one["output_tokens"] for one in usages)
    rounds = dict(sorted(Counter(one["rounds"] for one in usages).items()))
    return (
        f"mean tokens {tokens:,.0f}; answers by rounds {rounds}; median citation {median(spans or [0])} lines"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("verb", choices=["answer", "judge"])
    parser.add_argument("questions", type=Path)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--baseline", help="an agent of baselines.py, in place of Chapterverse")
    parser.add_argument("--program", default="chapterverse", help="such as another release's")
    parser.add_argument("--parallel", type=int, default=4)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--timeout", type=float, default=1800, help="seconds for one call")
    given = parser.parse_args()
    endpoint = Settings.load().endpoint(given.model, given.base_url, given.timeout)
    if endpoint is None or len(given.files) != (1 if given.verb == "answer" else 3):
        parser.error("give a model, and one file for `answer` or three for `judge`")
    questions = rows_of(given.questions)
    if given.verb == "answer":
        print(
            costs(fill(given.files[0], questions, lambda one: answer(one, given, endpoint), given.parallel))
        )
        return
    both, chat = [rows_of(file) for file in given.files[:2]], Chat.at(endpoint)

    def judged(question: Json) -> Json:
        return judge(
            question, [rows[question["id"]] for rows in both], given.corpora / question["corpus"], chat
        )

    verdicts = fill(given.files[2], questions, judged, given.parallel)
    print(f"Preferred: {dict(Counter(one['better'] for one in verdicts))}")
    for name, rows in zip(("first", "second"), both, strict=True):
        faults = {fault: sum(one[name][fault] for one in verdicts) for fault in Faults.model_fields}
        print(f"{name}: {faults}; {costs([rows[one] for one in questions])}")


if __name__ == "__main__":
    main()
