"""Work that goes on in the background, whether or not a page is open."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError
from ..state import Event
from ..threads.updates import News, Stored
from .folders import Reading
from .progress import Progress
from .sentences import sentence_of

REFUSAL_SECONDS = 2.0
BUSY = "This thread is still running. Wait for it, or stop it."


@dataclass
class Run:
    """Call it with each piece of news."""

    title: str
    folder: str | None
    thread: str | None = None
    halt: Callable[[str], None] | None = None  # None if it cannot be stopped
    progress: Progress = field(default_factory=Progress)
    stage: str = "Getting the documents ready"  # until there is news
    cell: str = ""  # the one that is asked again
    started: float = field(default_factory=time.time)
    reading: Reading | None = None
    problem: str = ""
    is_stopping: bool = False
    is_stored: bool = False
    ended: threading.Event = field(default_factory=threading.Event)
    settled: threading.Event = field(default_factory=threading.Event)  # It is stored, or has ended.

    @property
    def has_ended(self) -> bool:
        return self.ended.is_set()

    def __call__(self, news: News) -> None:
        if isinstance(news, Stored):
            self.thread, self.is_stored = news.thread, True
            self.settled.set()
            if self.is_stopping:  # That may have been asked before there was a run to stop.
                self.stop()
        self.progress(news)

    def stop(self) -> None:
        self.is_stopping = self.halt is not None
        if self.halt and self.thread:
            self.halt(self.thread)

    def wait_for(self, reading: Reading) -> dict[str, str]:
        """The digests of the folder's documents. Indexing it first gives the page a count to show."""
        self.reading = reading
        while not reading.indexed.wait(0.2):
            if self.is_stopping:
                raise InputError("You stopped it before anything was asked.")
        self.reading = None
        return reading.digests

    def shown(self) -> dict[str, Any]:
        shown, reading = self.progress.shown(), self.reading
        if not self.is_stored:
            shown["progress"] = reading.progress if reading else {"stage": self.stage}
        return shown | {"cell": self.cell, "stopping": self.is_stopping, "can_stop": self.halt is not None}


class Runs:
    """The latest run of each thread. A new thread's run has a name of its own, as its id is not known yet."""

    def __init__(self) -> None:
        self._runs: dict[str, Run] = {}
        self._lock, self._own = threading.Lock(), threading.local()

    def get(self, name: str) -> Run | None:
        return next((run for key, run in self._runs.items() if name in (key, run.thread)), None)

    def under_way(self) -> dict[str, Run]:
        return {run.thread or name: run for name, run in self._runs.items() if not run.has_ended}

    def refuse_if_busy(self, name: str) -> None:
        if (run := self.get(name)) and not run.has_ended:
            raise InputError(BUSY)

    def begin(self, name: str, run: Run, work: Callable[[], object]) -> str:
        """Returns the name to follow it by, after a moment in which it may still be refused."""
        with self._lock:
            self.refuse_if_busy(name)
            self._runs = self._without(name) | {name: run}
        threading.Thread(target=self._do, args=[run, work], daemon=True).start()
        if run.settled.wait(REFUSAL_SECONDS) and run.problem and not run.is_stored:
            self.forget(name)
            raise InputError(run.problem)
        return run.thread or name

    def forget(self, name: str) -> None:
        with self._lock:
            self._runs = self._without(name)

    def notify(self, text: str) -> None:
        """News of the index names no thread, so it goes to the run that caused it."""
        if run := getattr(self._own, "run", None):
            run(Event(kind="notice", text=text))

    def _without(self, name: str) -> dict[str, Run]:
        """A copy, so that readers need no lock."""
        return {key: run for key, run in self._runs.items() if name not in (key, run.thread)}

    def _do(self, run: Run, work: Callable[[], object]) -> None:
        self._own.run = run
        try:
            work()
        except Exception as error:
            run.problem = sentence_of(error)
        finally:
            run.ended.set()
            run.reading, run.progress = None, Progress()
            run.settled.set()
