# /// script
# requires-python = ">=3.11"
# dependencies = ["chapterverse", "deepagents>=0.7.32,<0.8", "langchain>=1.7,<2"]
# [tool.uv.sources]
# chapterverse = { path = "..", editable = true }
# ///
"""What other agents cost and get right, on the same endpoint, questions and scoring as `chapterverse eval`.

    uv run --script benchmarks/baselines.py QUESTIONS.jsonl --docs DIR [--baseline NAME] [--id ID]

Their citations are read out of their prose as `chapterverse check` reads them.
"""

import argparse
import shutil
import sys
import tempfile
import threading
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import UUID

from baseline_agents import AGENTS, PROMPT
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import LLMResult
from langgraph.errors import GraphRecursionError

from chapterverse.answer.result import CitedClaim
from chapterverse.check.audit import audit
from chapterverse.corpus.folder import Folder
from chapterverse.errors import InputError
from chapterverse.evaluation.questions import read_questions
from chapterverse.evaluation.runs import Answer, DeadEndpoint, Job, Journal, jobs_for
from chapterverse.evaluation.summary import summarise
from chapterverse.evaluation.table import render_markdown
from chapterverse.models.compatible import chat_model
from chapterverse.models.meter import Meter, prompt_tokens
from chapterverse.settings import Endpoint, Settings
from chapterverse.state import Usage

STEPS = 240  # graph steps: about the 120 model calls that Chapterverse allows itself


class Counter(BaseCallbackHandler):
    """Counts every call, those of sub-agents too. A call's round follows the last one that had ended."""

    def __init__(self) -> None:
        self.meter, self.rounds = Meter(), 0
        self._started: dict[UUID, tuple[int, int]] = {}
        self._lock = threading.Lock()

    def on_chat_model_start(self, _: Any, messages: list[list[BaseMessage]], run_id: UUID, **__: Any) -> None:
        with self._lock:
            self._started[run_id] = self.rounds + 1, prompt_tokens(messages[0])
            self.meter.add(model_calls=1)

    def on_llm_end(self, response: LLMResult, run_id: UUID, **_: Any) -> None:
        reply: AIMessage = response.generations[0][0].message
        with self._lock:
            number, prompt = self._started.pop(run_id)
            self.rounds = max(self.rounds, number)
            self.meter.add_reply(reply, prompt)
            self.meter.add(tool_calls=len(reply.tool_calls))


def answer(job: Job, endpoint: Endpoint, folder: Folder) -> Answer:
    counter, model = Counter(), chat_model(endpoint, endpoint.key())
    text, status, stopped = "", "done", None
    with tempfile.TemporaryDirectory() as scratch:
        for path in folder.paths():  # a copy, so that no agent can change the documents
            Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder.root / path, Path(scratch, path))
        config = {"callbacks": [counter], "recursion_limit": STEPS}
        started = time.perf_counter()
        try:
            text = AGENTS[job.strategy](model, Folder(Path(scratch)), job.question.question, config)[-1].text
        except GraphRecursionError:
            status, stopped = "partial", f"No answer after {STEPS} steps."
        except Exception as error:
            status, stopped = "failed", f"{type(error).__name__}: {error}"[:300]
        seconds = time.perf_counter() - started
    usage = Usage(**dict(counter.meter.cost.but(seconds=seconds)), rounds=counter.rounds)
    claims = [CitedClaim.model_validate(found.model_dump()) for found in audit(text, folder).claims]
    return Answer(status=status, stopped=stopped, usage=usage, markdown=text, claims=claims)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--docs", type=Path, required=True)
    parser.add_argument("--baseline", action="append", choices=AGENTS, help="repeatable; default: all")
    parser.add_argument("--id", action="append", help="only this question; repeatable")
    parser.add_argument("--repeat", type=int, default=1)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for one call; default: 600")
    parser.add_argument("-o", "--output", type=Path, default=Path("eval-results/baselines"))
    return parser.parse_args()


def main() -> None:
    given, settings = arguments(), Settings.load()
    endpoint = settings.endpoint(given.model, given.base_url, given.timeout)
    if endpoint is None:
        raise InputError("The baselines need a model: pass --model and --base-url, or set OPENAI_API_KEY.")
    questions = [one for one in read_questions(given.questions) if not given.id or one.id in given.id]
    if unknown := set(given.id or ()) - {question.id for question in questions}:
        raise InputError(f"{given.questions} has no question {min(unknown)!r}.")
    folder = Folder(given.docs)
    files = [(path, status.st_size, status.st_mtime_ns) for path, status in folder.access.walk()[0].items()]
    libraries = [version("langchain"), version("deepagents")]
    conditions = [endpoint.model, endpoint.base_url, str(folder.root), files, libraries, PROMPT]
    jobs = jobs_for(questions, dict.fromkeys(given.baseline or AGENTS, conditions), max(1, given.repeat))
    journal = Journal(given.output / "runs.jsonl")
    for job, ran in journal.run(jobs, lambda job: answer(job, endpoint, folder)):
        print(f"{job.strategy} {job.question.id}: {ran.stopped or ran.status}", file=sys.stderr)
    evaluation = summarise(jobs, journal.answers, endpoint.model, str(folder.root), settings.prices)
    (given.output / "results.json").write_text(evaluation.model_dump_json(indent=2), encoding="utf-8")
    print(render_markdown(evaluation), end="")


if __name__ == "__main__":
    try:
        main()
    except (InputError, DeadEndpoint) as error:
        sys.exit(str(error))
