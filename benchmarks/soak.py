"""Seeded runs with random faults, kills and edits. Each thread must finish, and each citation be true.

    python benchmarks/soak.py [--runs 200] [--first-seed 0]

Every command is the real CLI in a forked process, on one shared store, against the tests' scripted
endpoint. After each, `threads` must agree with `show`. A run gets up to three troubled commands, and
then calm ones. A seed fixes the dice, but not the order in which parallel branches roll them.
"""

import argparse
import os
import random
import shutil
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from forked import Forked, dying_at_statement, dying_in
from player import HANDBOOK, Player, role, todo, tool_replies, verdicts
from scripted import Message, Raw, Request, ScriptedEndpoint, call, refusal

from chapterverse.models import chat
from chapterverse.settings import Settings
from chapterverse.threads.local import Threads

TOPICS = ["annual leave", "sick leave", "unused days", "receipts", "rollback", "backups", "on call", "zebra"]
NODES = ["intake", "plan", "approve", "dispatch", "think", "use_tool", "hand_in"]
NODES += ["compose", "reflect", "judge", "finish"]
FAULTS = [
    refusal(429, "Slow down", **{"Retry-After": "0.001"}),
    refusal(500, "Oops"),
    refusal(401, "Bad key"),
    refusal(400, "This model's maximum context length is exceeded."),
    Raw(0),
    Raw(200, "<html>"),
    Raw(200, {"choices": None}),
    Message(""),
    Message("<think>Hm"),
    Message("It is so {1}. And it", finish="length"),
    Message(calls=(("search", '{"que'),)),
    call("browse", url="x"),
]
EXIT_STATUS = {"done": (0, 1), "partial": (1,), "paused": (3,), "failed": (4,)}
AMPLE = "--max-tokens", 1_000_000, "--max-calls", 1_000


class Trial:
    """One seed: a question, sometimes a follow-up, and the trouble that they meet."""

    def __init__(self, seed: int, endpoint: ScriptedEndpoint, folder: Path, counts: Counter[str]) -> None:
        self.seed, self.counts, self.dice = seed, counts, random.Random(seed)
        self.docs = Path(shutil.copytree(HANDBOOK, folder / f"docs-{seed}"))
        self.model_dice, self.fault_rate = random.Random(f"model {seed}"), 0.0
        self.player = Player(
            *(self.todo(number) for number in range(self.dice.choice([1, 2, 3, 6, 12]))),
            review=lambda request: verdicts(request, overclaim="always"),
        )
        self.thread: str | None = None
        self.dying_call, self.process = 0, None
        endpoint.script = self.reply

    def todo(self, number: int) -> dict[str, Any]:
        after = [f"t{self.dice.randrange(number)}"] if number and self.dice.random() < 0.3 else []
        return todo(f"t{number}", self.dice.choice(TOPICS), *after)

    def reply(self, request: Request) -> object:
        dice = self.model_dice
        self.counts["model calls"] += 1
        self.dying_call -= 1
        if self.dying_call == 0 and self.process:
            self.process.kill()
        if dice.random() < self.fault_rate:
            self.counts["faults"] += 1
            return dice.choice(FAULTS)
        if request.tools and not tool_replies(request) and dice.random() < 0.4:
            if "write_todos" in request.tools and dice.random() < 0.3:
                return call("write_todos", todos=[{"content": dice.choice(TOPICS)}])
            return call("search", query=dice.choice(TOPICS))
        reply = self.player(request)
        if role(request) == "execute" and dice.random() < 0.3:
            mistakes = ["It always holds (nope.md:999) {1}.", "It is so {999}."]
            reply += f"\n\n{dice.choice(mistakes)}"
        return reply

    def run(self) -> None:
        self.question(f"Run {self.seed}: what does the handbook say?")
        if self.dice.random() < 0.2:
            self.question(f"Run {self.seed}: and what else?")

    def question(self, text: str) -> None:
        dice = self.dice
        asking = ["ask", text, "--docs", self.docs, *(["--thread", self.thread] if self.thread else [])]
        asking += ["--yes"] * dice.randint(0, 1) + ["--max-parallel", dice.choice([1, 2, 6])]
        asking += dice.choice([[], [], ["--max-tokens", dice.randint(500, 9_000)], ["--max-calls", 3]])
        status = None
        for number in range(6):
            troubled = number < 3
            if troubled and number and dice.random() < 0.3:
                self.edit()
            command = asking if status is None else ["resume", self.thread, "--approve", *AMPLE]
            if (status := self.command(command, text, troubled)) == "done":
                self.counts["questions finished"] += 1
                return
        raise AssertionError(f"still {status} after three calm commands")

    def edit(self) -> None:
        self.counts["documents changed"] += 1
        file = self.dice.choice(sorted(self.docs.glob("*/*")))
        match self.dice.randrange(4):
            case 0:
                file.write_text(f"A new line.\n\n{file.read_text()}")
            case 1:
                file.write_text(file.read_text().replace(" the ", " our "))
            case 2:
                file.rename(file.with_name(f"new-{file.name}"))
            case _:
                file.unlink()

    def death(self, troubled: bool) -> Callable[[], None]:
        dice, self.dying_call = self.dice, 0
        how = dice.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT])
        match dice.randrange(5) if troubled else None:
            case 0:
                return dying_in(dice.choice(NODES), how)
            case 1 | 2:
                return dying_at_statement(dice.randint(1, dice.choice([60, 400])), how)
            case 3:
                self.dying_call = dice.randint(1, 5)
        return lambda: None

    def command(self, arguments: list[Any], question: str, troubled: bool) -> str | None:
        """The question's status afterwards, or None if it was never stored."""
        self.fault_rate = self.dice.choice([0, 0.1, 0.4]) if troubled else 0
        dying = self.death(troubled)

        def prepare() -> None:
            chat.FIRST_WAIT = 0.001
            dying()

        self.process = Forked(*arguments, "--json", prepare=prepare)
        ran = self.process.wait()
        self.process = None
        killed = {-signal.SIGKILL: "kill -9", 130: "Ctrl-C"}.get(ran.status)
        assert "Traceback" not in ran.err and (killed or ran.out), ran.err[-2_000:]
        self.counts[f"commands ended: {killed or ran.json['status']}"] += 1

        threads = Threads(Settings.load())
        entry = next((entry for entry in threads.entries() if entry.question == question), None)
        if entry is None:
            assert killed
            self.counts["questions killed before they were stored"] += 1
            return None
        self.thread, result = entry.thread, threads.result(entry.thread)
        assert entry.status == result.status, f"listed as {entry.status}, shown as {result.status}"
        if not killed:
            assert ran.json["status"] == result.status and ran.status in EXIT_STATUS[result.status]
            self.check(ran.json)
        return result.status

    def check(self, result: dict[str, Any]) -> None:
        if result["status"] == "done":
            assert result["claims"] and all(one["status"] == "completed" for one in result["todos"])
            assert all(claim["review"] != "rules_only" for claim in result["claims"]), "a review was skipped"
        assert "nope.md" not in result["markdown"]
        for cited in (cited for claim in result["claims"] for cited in claim["citations"]):
            lines = (self.docs / cited["path"]).read_text().split("\n")
            assert cited["quote"] == "\n".join(lines[cited["start"] - 1 : cited["end"]]), "a false citation"
            self.counts["citations found true"] += 1


def soak(seeds: range, endpoint: ScriptedEndpoint, folder: Path) -> tuple[Counter[str], dict[int, str]]:
    """What happened, and what went wrong for each seed that failed."""
    counts: Counter[str] = Counter()
    failures = {}
    for seed in seeds:
        try:
            Trial(seed, endpoint, folder, counts).run()
        except (AssertionError, OSError, ValueError) as error:
            failures[seed] = repr(error)
            print(f"seed {seed}: {error!r}", file=sys.stderr)
        endpoint.requests.clear()
    return counts, failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ScriptedEndpoint() as endpoint:
        for name in [
            name
            for name in os.environ
            if name.startswith(("OPENAI_", "CHAPTERVERSE_", "LANGSMITH_", "LANGCHAIN_"))
        ]:
            del os.environ[name]
        os.environ.update(
            OPENAI_BASE_URL=endpoint.url,
            CHAPTERVERSE_MODEL="scripted",
            CHAPTERVERSE_HOME=f"{folder}/home",
            CHAPTERVERSE_EMBEDDINGS="none",
        )
        os.chdir(folder)
        counts, failures = soak(
            range(given.first_seed, given.first_seed + given.runs), endpoint, Path(folder)
        )
    for name, count in [*sorted(counts.items()), ("runs", given.runs), ("runs failed", len(failures))]:
        print(f"{count:>7}  {name}")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
