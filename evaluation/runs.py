"""Working through a question set, and keeping each answer on disk as soon as it is paid for."""

import contextlib
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from ..answer.result import CitedClaim
from ..errors import trying_to
from ..state import Event, Record, Status, Usage
from .questions import Question

# The endpoint counts as dead after this many runs in a row get no reply. It may just refuse one question.
SILENT_RUNS = 2


class Answer(Record):
    status: Status
    stopped: str | None = None
    usage: Usage
    markdown: str = ""
    claims: list[CitedClaim] = []
    review: list[Event] | None = None  # issues and revisions; None for prose, which has no claims to flag


class Entry(Record):
    key: str
    answer: Answer


@dataclass(frozen=True)
class Job:
    question: Question
    strategy: str
    repeat: int
    key: str  # a digest of everything that the answer depends on, which excludes the expected facts


class DeadEndpoint(Exception):
    """The model sends no reply at all, so further runs would only fail too."""


def jobs_for(questions: Sequence[Question], strategies: Mapping[str, object], repeats: int) -> list[Job]:
    """`strategies` maps each name to the conditions of its runs, as JSON values."""
    jobs: dict[str, Job] = {}
    for repeat in range(1, repeats + 1):
        for name, conditions in strategies.items():
            for question in questions:
                key = _digest([question.question, name, repeat, conditions])
                while key in jobs:  # a question that is listed twice is asked twice
                    key = _digest(key)
                jobs[key] = Job(question, name, repeat, key)
    return list(jobs.values())


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


class Journal:
    """An append-only file of answers. The last one under a key counts."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.answers: dict[str, Answer] = {}
        with trying_to(f"write {file}"):
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("ab+") as lines:
                lines.seek(0)
                for line in lines:
                    with contextlib.suppress(ValidationError):  # cut short by a crash; that run is done again
                        entry = Entry.model_validate_json(line)
                        self.answers[entry.key] = entry.answer
                    if not line.endswith(b"\n"):
                        lines.write(b"\n")
                        break

    def left(self, jobs: Sequence[Job]) -> list[Job]:
        """Runs that failed before go last, so that they cannot keep the others from their turn."""
        known = self.answers
        new = [job for job in jobs if job.key not in known]
        return new + [job for job in jobs if job.key in known and known[job.key].status == "failed"]

    def run(self, jobs: Sequence[Job], answer_to: Callable[[Job], Answer]) -> Iterator[tuple[Job, Answer]]:
        """Answer the jobs that are left, one at a time, so that none slows another."""
        silent = 0
        for job in self.left(jobs):
            answer = answer_to(job)
            self._add(Entry(key=job.key, answer=answer))
            silent = silent + 1 if answer.status == "failed" and not answer.usage.tokens else 0
            if silent >= min(SILENT_RUNS, len(jobs)):
                all_tried = all(one.key in self.answers for one in jobs)
                if all_tried and len(self.left(jobs)) < len(jobs):
                    return  # there are results to show, however often the same runs fail
                raise DeadEndpoint(answer.stopped)
            yield job, answer

    def _add(self, entry: Entry) -> None:
        with trying_to(f"write {self.file}"), self.file.open("ab") as lines:
            lines.write(entry.model_dump_json().encode() + b"\n")
        self.answers[entry.key] = entry.answer
