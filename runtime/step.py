"""What a node is handed besides the state. It records the node's cost and events, and streams them."""

import time
from collections.abc import Sequence
from typing import Any

from langgraph.runtime import get_runtime
from langgraph.types import Overwrite

from ..models.meter import Meter
from ..state import Allowance, Claim, Event, Issue, Options, Usage, add_usage
from .workspace import Workspace

Update = dict[str, Any]


class Step:
    """One run of one node. `name` is what its cost is counted under, and `rounds` is the count so far."""

    def __init__(
        self,
        name: str,
        workspace: Workspace,
        options: Options,
        allowance: Allowance,
        rounds: int,
        todos: Sequence[str] = (),
    ) -> None:
        runtime = get_runtime()
        self.workspace, self.options = workspace, options
        self.thread = str((runtime.execution_info and runtime.execution_info.thread_id) or "")
        self.events: list[Event] = []
        self.meter = Meter(
            allowance,
            tell=lambda text: self.stream({"event": Event(kind="notice", text=text).model_dump(mode="json")}),
            count_down=lambda seconds: self.stream({"wait": seconds}),
            is_halted=lambda: self.thread in workspace.halted,
        )
        self._name, self._rounds, self._todos = name, rounds, todos
        self.stream, self.started = runtime.stream_writer, time.time()

    def log(self, kind: str, text: str, **details: Any) -> None:
        event = Event.model_validate({"kind": kind, "text": text, "todos": self._todos, **details})
        self.events.append(event)
        self.stream({"event": event.model_dump(mode="json")})

    def fail(self, claim: Claim, issues: list[Issue]) -> Claim:
        for issue in issues:
            self.log("issue", issue.reason, claim=claim.id, before=claim.text)
        return claim.but(review="failed", issues=issues)

    def usage(self) -> Usage:
        now = time.time()
        cost = self.meter.cost.but(seconds=now - self.started, until=now)
        usage = Usage(**dict(cost), rounds=self._rounds + cost.model_calls, by_node={self._name: cost})
        self.stream({"usage": usage.model_dump(mode="json")})
        return usage

    def close(self, update: Update, events: Sequence[Event] = (), usage: Usage | None = None) -> Update:
        """The node's update, with this step's events and usage after the earlier ones that are given."""
        if (todos := update.get("todos")) is not None:
            replaces = isinstance(todos, Overwrite)
            self.stream({"todos": todos.value if replaces else todos, "replace": replaces})
        return {
            "events": [*events, *self.events],
            "usage": add_usage(usage or Usage(), self.usage()),
            **update,
        }
