"""Reading a thread from the JSON that a server gives for it. Its owner may have written anything there."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from langgraph.constants import START

from ..answer.assembly import result_of
from ..answer.result import Pending, Result
from ..errors import InputError, ThreadError
from ..report.markdown import with_markdown
from ..runtime.snapshots import from_json
from ..state import Options, Status, merge_options
from ..store.database import Entry


@dataclass
class Snapshot:
    thread: Mapping[str, Any]
    state: Mapping[str, Any]

    @property
    def id(self) -> str:
        return self.thread["thread_id"]

    @property
    def is_running(self) -> bool:
        return self.thread["status"] == "busy"

    @property
    def has_question(self) -> bool:
        return "brief" in self.state["values"]

    @property
    def was_refused(self) -> bool:
        """Whether the last run ended on bad input."""
        return any("InputError" in str(task["error"]) for task in self.state["tasks"])

    @property
    def has_steps_left(self) -> bool:
        """Whether steps remain to be run. A follow-up that intake has not yet accepted does not count."""
        names = {task["name"] for task in self.state["tasks"]}
        return bool(names - {START, "intake"} if self.has_question else names)

    def options(self, given: Options) -> Options:
        own = Options.model_validate(self.state["values"].get("brief", {}).get("options", {}))
        return merge_options(own, given)

    def result(self) -> Result:
        if not self.has_question:  # its first run is still in the queue
            question = self.thread["metadata"].get("thread_name") or ""
            return Result(thread=self.id, status=self._status(), question=question)
        try:
            state: Any = from_json(self.state["values"])
            status = self._status()
            pending = self._waiting() if status == "paused" else []
            return with_markdown(result_of(state, self.id, status, pending))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ThreadError(f"Thread {self.id} is damaged.", "delete", self.id) from None

    def entry(self) -> Entry:
        try:
            result = self.result()
        except InputError:  # one damaged thread must not hide the others
            result = Result(status="failed", question="(damaged)")
        updated = datetime.fromisoformat(self.thread["updated_at"]).timestamp()
        return Entry(self.id, result.status, result.question, updated)

    def _waiting(self) -> list[Pending]:
        unfinished = [task for task in self.state["tasks"] if task["result"] is None]
        return [Pending(**one["value"], id=one["id"]) for task in unfinished for one in task["interrupts"]]

    def _status(self) -> Status:
        if self.is_running:
            return "running"
        if self.has_steps_left:
            return "paused" if self._waiting() else "interrupted"
        return self.state["values"].get("status", "interrupted")
