"""How many faults planted in drafts does review catch, and how many sound claims does it fail?

    python benchmarks/planted_faults.py DRAFTS.jsonl DOCS [--model NAME] [--base-url URL]

A line has a `question`, its search `queries`, a `draft` whose marks name lines, as in {~a.md:3-4, b.md:9},
and its `faults`. Each has a `kind`, and the `words` that are wrong, or null for something that is left out.
The real graph searches and reviews. Nothing is revised, and the model is not told of the faults.
"""

import argparse
import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langchain_core.messages import HumanMessage

from chapterverse.analyst.conversation import begin, reported
from chapterverse.analyst.model import ModelAnalyst
from chapterverse.answer.marks import written
from chapterverse.answer.result import Result
from chapterverse.graph.wiring import wire
from chapterverse.models.chat import Chat
from chapterverse.models.exhibits import Exhibits
from chapterverse.runtime.step import Step
from chapterverse.runtime.workspace import Workspace
from chapterverse.settings import Settings
from chapterverse.state import Brief, Options, Todo, Work
from chapterverse.tools.toolbox import Toolbox

PLACE = re.compile(r"([\w./-]+\.\w+):(\d+)(?:-(\d+))?")
MARK = re.compile(r"\{([~!]?)([^{}]*:\d[^{}]*)\}")


@dataclass(frozen=True)
class Planter(ModelAnalyst):
    """It plans and writes as the row says, and leaves the review to the model."""

    row: dict[str, Any]

    def plan(self, brief: Brief, previous: list[Todo], feedback: list[str], step: Step) -> list[Todo]:
        return [
            Todo(
                id="t1", content=brief.question, status="pending", depends_on=[], queries=self.row["queries"]
            )
        ]

    def advance(self, work: Work, step: Step) -> Work:
        work, corpus = begin(work, step), step.workspace.corpus(work.brief)
        assert corpus

        def passages(places: str) -> list[Any]:
            found = PLACE.findall(places)
            return [corpus.folder.document(path).passage(int(a), int(b or a)) for path, a, b in found]

        cited = [one for mark in MARK.finditer(self.row["draft"]) for one in passages(mark[2])]
        read = [
            whole
            for one in cited
            for whole in corpus.folder.document(one.path).passages
            if whole.start <= one.end and one.start <= whole.end
        ]
        work = work.but(shown=[*work.shown, *read])
        lines = Exhibits(work.shown).lines

        def numbered(mark: re.Match[str]) -> str:
            numbers = [
                number
                for number, line in lines.items()
                for one in passages(mark[2])
                if line.place[0] == one.path and one.start - line.text.count("\n") <= line.place[1] <= one.end
            ]
            return written("stated", sorted(set(numbers))).replace("{", "{" + mark[1])

        return reported(work, MARK.sub(numbered, self.row["draft"]), step)


def review(row: dict[str, Any], docs: Path, chat: Chat) -> Result:
    graph = wire(lambda: workspace)
    workspace = Workspace(Planter(chat, row), Toolbox(), Settings.load(), docs)
    state = graph.invoke(
        {"messages": [HumanMessage(row["question"])]}, context=Options(approve=False, max_revisions=0)
    )
    return Result.model_validate(state["answer"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("drafts", type=Path)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    given = parser.parse_args()
    endpoint = Settings.load().endpoint(given.model, given.base_url, 1800)
    if endpoint is None:
        parser.error("it needs a model")
    rows, chat = (
        [json.loads(line) for line in given.drafts.read_text(encoding="utf-8").splitlines()],
        Chat.at(endpoint),
    )
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda row: review(row, given.docs, chat), rows))
    caught = sound = alarms = 0
    for row, result in zip(rows, results, strict=True):
        words = [fault["words"] for fault in row["faults"] if fault["words"]]
        gaps = [claim for claim in result.claims if any(issue.kind == "gap" for issue in claim.issues)]
        for fault in row["faults"]:
            holding = [c for c in [*result.claims, *result.titles] if (fault["words"] or "\0") in c.text]
            failed = any(claim.review == "failed" for claim in holding)
            found = (failed or not holding) if fault["words"] else bool(gaps)  # code removes a typed citation
            caught += found
            print(
                row["id"],
                fault["kind"],
                "MISSED" if not found else "caught" if holding or gaps else "removed",
            )
        others = [
            c
            for c in result.claims
            if c not in gaps and not c.rests_on and not any(w in c.text for w in words)
        ]
        sound += len(others)
        for claim in [claim for claim in others if claim.review == "failed"]:
            alarms += 1
            print(row["id"], "FALSE ALARM", claim.text, [issue.reason for issue in claim.issues])
        for gap in gaps if len(words) == len(row["faults"]) else []:
            print(row["id"], "gap that was not planted:", gap.issues[0].reason)
    planted = sum(len(row["faults"]) for row in rows)
    print(f"Caught {caught} of {planted}; failed {alarms} of {sound} sound claims.")


if __name__ == "__main__":
    main()
