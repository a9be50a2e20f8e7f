"""Starting, resuming and reading threads on a team server, with the methods of `Threads`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import httpx
from langgraph_sdk.errors import BadRequestError, ConflictError, NotFoundError
from langgraph_sdk.schema import StreamPart

from ..answer.result import Result
from ..errors import InputError, ThreadError
from ..settings import Settings
from ..state import Column, Form, Options, Todo
from ..store.database import Entry, latest_unfinished, pick_thread
from ..threads.requests import answers_for, input_for, refuse_if_unfinished
from ..threads.updates import Announcement, Follower, Stored, Watch, ignore
from .connection import Connection
from .snapshots import Snapshot

GRAPH = "agent"
PAGE = 200
READERS = 8
FROM_THE_LAST_STEP = {"checkpoint": {"checkpoint_ns": ""}}  # how Aegra is told to run with no input


class RemoteThreads:
    def __init__(self, url: str, settings: Settings) -> None:
        self._connection = Connection(url, settings)
        self._client, self._prices = self._connection.client, settings.prices

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def find(self, prefix: str | None) -> str:
        with self._connection.explaining():
            return self._find(prefix)["thread_id"]

    def entries(self) -> list[Entry]:
        """Newest first. Aegra's list has neither the question nor the graph's status, so each is read."""
        with self._connection.explaining(), ThreadPoolExecutor(READERS) as readers:
            return [snapshot.entry() for snapshot in readers.map(self._snapshot, self._threads())]

    def delete(self, thread: str) -> None:
        with self._connection.explaining():
            if self._client.threads.get(thread)["status"] == "busy":
                raise _already_running(thread)
            self._client.threads.delete(thread)

    def result(self, prefix: str | None) -> Result:
        with self._connection.explaining():
            return self._priced(self._snapshot(self._find(prefix)))

    def ask(
        self,
        request: str | list[Column] | Form,
        docs: Path | None,
        options: Options,
        follows: str | None = None,
        watch: Watch = ignore,
    ) -> Result:
        """`docs` is a folder as the servers see it."""
        if isinstance(request, str) and not request.strip():
            raise InputError("The question is empty.")
        folder = "" if docs is None else (docs if docs.root else docs.absolute()).as_posix()
        asked = {"input": {**input_for(request), "docs": folder}}
        with self._connection.explaining():
            if follows is not None:
                snapshot = self._snapshot(self._find(follows))
                refuse_if_unfinished(snapshot.result())
                return self._run(snapshot.id, asked, options, watch, [])
            thread = self._client.threads.create()["thread_id"]
            try:
                return self._run(thread, asked, options, watch, [])
            except (InputError, httpx.HTTPStatusError):
                if not self._snapshot(self._client.threads.get(thread)).has_question:
                    self._client.threads.delete(thread)
                raise

    def resume(
        self,
        prefix: str | None,
        decision: Any = None,
        actions: Sequence[str] = (),
        options: Options | None = None,
        watch: Watch = ignore,
        docs: Path | None = None,
    ) -> Result:
        """A run outlives its client. Given no decision or options, this follows a run that is still going."""
        if docs:
            raise InputError("--docs does not go with --server here: a server's thread keeps its folder.")
        options = options or Options()
        prefix = latest_unfinished(self.entries()) if prefix is None else prefix
        with self._connection.explaining():
            snapshot = self._snapshot(self._find(prefix))
            thread, result = snapshot.id, self._priced(snapshot)
            if snapshot.is_running and (decision is not None or options.model_fields_set):
                raise _already_running(thread)
            answers = answers_for(result, decision, actions, snapshot.options(options))
            if result.pending and not answers:
                return result
            watch([] if result.table else result.todos)
            if snapshot.is_running:
                run = self._client.runs.list(thread, limit=1)[0]["run_id"]
                return self._follow(thread, self._client.runs.join_stream(thread, run), watch, result.todos)
            if answers and snapshot.thread["status"] != "interrupted":
                # After a cancelled run, Aegra takes no answer until it has seen the thread pause again.
                self._run(thread, FROM_THE_LAST_STEP, options, ignore, [])
            going_on = FROM_THE_LAST_STEP if snapshot.has_steps_left else {"input": {"messages": []}}
            request = {"command": {"resume": answers}} if answers else going_on
            return self._run(thread, request, options, watch, result.todos)

    def _run(
        self, thread: str, request: Mapping, options: Options, watch: Watch, todos: list[Todo]
    ) -> Result:
        sent = json.dumps({**request, "context": options.model_dump(exclude_unset=True)}, ensure_ascii=False)
        parts = self._client.runs.stream(
            thread,
            GRAPH,
            **json.loads(sent.encode(errors="replace")),  # a command line may hold bytes that are not text
            stream_mode="custom",
            stream_subgraphs=True,
            on_disconnect="continue",
        )
        try:
            return self._follow(thread, parts, watch, todos)
        except (ConflictError, BadRequestError):  # another client's run came first
            raise _already_running(thread) from None

    def _follow(self, thread: str, parts: Iterator[StreamPart], watch: Watch, todos: list[Todo]) -> Result:
        follower = Follower(watch, todos)
        watch(Stored(thread))
        try:
            for part in parts:
                if part.event.startswith("custom"):
                    watch(Announcement(self._connection.announcement))
                    follower(part.data)
            snapshot = self._snapshot(self._client.threads.get(thread))
        except httpx.TransportError:
            lost = f"Lost {self._connection.url}. The run goes on while any server is up."
            return Result(thread=thread, status="interrupted", todos=follower.todos, stopped=lost)
        if snapshot.is_running:
            return self._priced(snapshot).but(stopped="The server stopped reporting, but the run goes on.")
        if snapshot.thread["status"] != "error":
            return self._priced(snapshot)
        run: Any = self._client.runs.list(thread, limit=1)[0]
        if snapshot.was_refused or not snapshot.has_question:
            raise InputError(run["error_message"])
        return self._priced(snapshot).but(stopped=f"The server failed: {run['error_message']}")

    def _priced(self, snapshot: Snapshot) -> Result:
        result = snapshot.result()
        return result.but(money=self._prices.of(result.usage)) if self._prices else result

    def _snapshot(self, thread: Mapping[str, Any]) -> Snapshot:
        return Snapshot(thread, self._client.threads.get_state(thread["thread_id"]))

    def _find(self, prefix: str | None) -> Mapping[str, Any]:
        if prefix:
            with suppress(NotFoundError):
                return self._client.threads.get(prefix)
        threads = {thread["thread_id"]: thread for thread in self._threads()}
        return threads[pick_thread(prefix, list(threads))]

    def _threads(self) -> list[Mapping[str, Any]]:
        threads: list[Mapping[str, Any]] = []
        while True:
            page = self._client.threads.search(
                limit=PAGE, offset=len(threads), sort_by="updated_at", sort_order="desc"
            )
            threads += page
            if len(page) < PAGE:
                return threads


def _already_running(thread: str) -> InputError:
    return ThreadError(f"Thread {thread} is already running.", "resume", thread)
