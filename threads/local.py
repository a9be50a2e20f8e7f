"""Starting, resuming and reading threads in this process."""

import threading
import uuid
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NoReturn, Self

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool
from langgraph.types import Command, StateSnapshot
from pydantic import ValidationError

from ..answer.result import Result
from ..approval.decisions import read_decision
from ..errors import Crash, InputError
from ..graph.clients import Graph
from ..graph.wiring import concurrency_for, wire
from ..nodes.intake import new_brief
from ..runtime.snapshots import is_past_its_last_check, result_from
from ..runtime.workspace import Workspace
from ..settings import Settings
from ..state import Brief, Column, Form, Options, merge_options
from ..store.checkpoints import open_checkpoints
from ..store.database import Entry, Store, latest_unfinished
from ..store.setup import Flags, Setup, announcement, open_workspace
from ..tables.marks import Action
from ..tables.requests import table_of
from .marking import Mark, Refuse, after_marking
from .requests import answers_for, input_for, refuse_if_unfinished
from .updates import Announcement, Follower, Stored, Watch, ignore


@dataclass
class Threads:
    """Several threads may run through it at once. The index and the tool servers stay open until it exits."""

    settings: Settings
    flags: Flags = field(default_factory=Flags)
    model: BaseChatModel | None = None
    tools: Sequence[BaseTool] = ()
    notify: Callable[[str], None] = ignore  # for news of the index, which the threads share

    def __post_init__(self) -> None:
        self._store = Store(self.settings.threads_folder())
        self._prices = self.settings.prices  # a bad value is refused before anything is spent
        self._open = ExitStack()
        self._workspaces: dict[str, Workspace] = {}
        self._opening = threading.Lock()
        self._halted: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._open.close()

    def entries(self) -> list[Entry]:
        return self._store.entries()

    def result(self, prefix: str | None) -> Result:
        thread = self._store.find(prefix)
        return self._result(thread, _read_snapshot(self._store, thread), self._store.is_running(thread))

    def brief(self, thread: str) -> Brief:
        return _read_snapshot(self._store, thread).values["brief"]

    def ask(
        self,
        request: str | list[Column] | Form,
        docs: Path | None,
        options: Options,
        follows: str | None = None,
        watch: Watch = ignore,
    ) -> Result:
        """Ask a question, make a table of these columns, or fill in a questionnaire.

        `options` counts for the fields that were set on it; the others are the thread's own.
        """
        thread = str(uuid.uuid4()) if follows is None else self._store.find(follows)
        self._store.verify()
        with self._store.holding(thread):
            previous: Brief | None = None
            known: list[Column] = []
            if follows is not None:
                snapshot = _read_snapshot(self._store, thread)
                refuse_if_unfinished(self._result(thread, snapshot))
                previous, known = snapshot.values["brief"], snapshot.values.get("known_columns", [])
            setup, workspace = self._prepare(thread if previous else None, watch)
            merged = merge_options(previous.options if previous else Options(), options)
            # Bad input is refused here, before there is a thread to store.
            question, table = (request, None) if isinstance(request, str) else ("", table_of(request, known))
            brief = new_brief(question, docs and str(docs), previous, merged, workspace, table)
            workspace.corpus(brief)
            asked = {**input_for(request if table else brief.question), "docs": brief.docs}
            return self._run(thread, setup, workspace, asked, brief.options, Follower(watch, []))

    def resume(
        self,
        prefix: str | None,
        decision: Any = None,
        actions: Sequence[str] = (),
        options: Options | None = None,
        watch: Watch = ignore,
        docs: Path | None = None,
    ) -> Result:
        """With no `prefix` it takes the latest unfinished thread. `docs` is where its folder has moved to."""
        prefix = latest_unfinished(self.entries()) if prefix is None else prefix
        thread = self._store.find(prefix)
        self._store.verify()
        with self._store.holding(thread):
            snapshot = _read_snapshot(self._store, thread)
            result, brief = self._result(thread, snapshot), snapshot.values["brief"]
            merged = merge_options(brief.options, options or Options())
            answers = answers_for(result, decision, actions, merged)
            if result.pending and not answers:
                return result
            setup, workspace = self._prepare(thread, watch)
            if docs:
                workspace = replace(workspace, moved_to=str(docs.expanduser().absolute()))
            if not _only_rejects(result, decision):
                _refuse_to_go_on(result, workspace.located(brief), workspace)
            watch(Stored(thread))
            watch([] if result.table else result.todos)
            going_on = Command(resume=answers) if answers else None if snapshot.tasks else {"messages": []}
            return self._run(thread, setup, workspace, going_on, merged, Follower(watch, result.todos))

    def stop(self, thread: str) -> None:
        """Its run here ends as partial once the calls in flight are back, so nothing is paid twice."""
        if self._store.is_running(thread):
            self._halted.add(thread)

    def mark(
        self, prefix: str, row: str, column: str, action: Action, value: str = "", note: str = ""
    ) -> Result:
        """Store what a person did with a cell. No model is called."""
        return self.mark_all(prefix, [Mark(row, column, action, value, note)])

    def mark_all(self, prefix: str, marks: Sequence[Mark], refuse: Refuse | None = None) -> Result:
        """Several marks, in one write. `refuse` hears of each bad one, and the others are stored."""
        thread = self._store.find(prefix)
        self._store.verify()
        with self._store.holding(thread):
            snapshot = _read_snapshot(self._store, thread)
            update, result = after_marking(snapshot, thread, marks, refuse)
            with open_checkpoints(self._store, self._store.setup_of(thread)) as checkpoints:
                _idle_graph().copy({"checkpointer": checkpoints}).update_state(
                    _config_of(thread), update, "finish"
                )
            return self._priced(result)

    def ask_again(self, prefix: str, row: str, column: str, hint: str = "", watch: Watch = ignore) -> Result:
        return self.resume(self.mark(prefix, row, column, "again", note=hint).thread, watch=watch)

    def _run(
        self, thread: str, setup: Setup, workspace: Workspace, given: Any, options: Options, follow: Follower
    ) -> Result:
        config: RunnableConfig = {**_config_of(thread), "max_concurrency": concurrency_for(options)}
        is_stored = not (isinstance(given, dict) and "docs" in given)  # A new question is not, as yet.

        def saved() -> None:
            nonlocal is_stored
            is_stored = True
            follow.watch(Stored(thread))

        try:
            with open_checkpoints(self._store, setup.model_dump_json(), on_save=saved) as checkpoints:
                graph = wire(lambda: workspace, checkpoints)
                if given is None and is_past_its_last_check(graph.get_state(config)):
                    graph.update_state(config, {}, "compose")  # Reflect must see the files as they are now.
                for _, chunk in graph.stream(
                    given, config, context=options, stream_mode="custom", subgraphs=True, durability="sync"
                ):
                    follow(chunk)
                return self._result(thread, graph.get_state(config, subgraphs=True))
        except Exception as error:
            raise Crash(thread if is_stored else None, error) from error
        finally:
            self._halted.discard(thread)

    def _prepare(self, thread: str | None, watch: Watch) -> tuple[Setup, Workspace]:
        setup = self._setup(thread)
        watch(Announcement(announcement(setup)))
        key = setup.model_dump_json()
        with self._opening:
            if key not in self._workspaces:
                opening = open_workspace(
                    setup, Settings.load(setup.dotenv), self.model, self.tools, self.notify
                )
                self._workspaces[key] = self._open.enter_context(opening)
                self._workspaces[key].halted = self._halted
            return setup, self._workspaces[key]

    def _setup(self, thread: str | None) -> Setup:
        flags = self.flags.but(model="none") if self.model else self.flags
        names = [tool.name for tool in self.tools]
        if thread is None:
            setup = Setup.new(flags, self.settings)
        else:
            try:
                stored = Setup.model_validate_json(self._store.setup_of(thread))
            except ValidationError:
                raise self._store.damaged_thread(thread) from None
            if missing := sorted(set(stored.python_tools) - set(names)):
                raise InputError(
                    f"This thread uses tools given in Python ({', '.join(missing)}); pass them again."
                )
            setup = stored.again(flags, self.settings)
            if stored.python_model and not (self.model or setup.endpoint):
                raise InputError("This thread uses a model given in Python; pass it again, or name one.")
        model = self.flags.model if self.model else setup.model
        return setup.but(model=model, python_model=self.model is not None, python_tools=names)

    def _result(self, thread: str, snapshot: StateSnapshot, running: bool = False) -> Result:
        return self._priced(result_from(snapshot, thread, running))

    def _priced(self, result: Result) -> Result:
        return result.but(money=self._prices.of(result.usage)) if self._prices else result


def _config_of(thread: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread}}


def _read_snapshot(store: Store, thread: str) -> StateSnapshot:
    with open_checkpoints(store) as checkpoints:
        try:
            reader = _idle_graph().copy({"checkpointer": checkpoints})
            snapshot = reader.get_state(_config_of(thread), subgraphs=True)
        except (ValueError, TypeError, KeyError, NotImplementedError):
            raise store.damaged_thread(thread) from None
    if not isinstance(snapshot.values.get("brief"), Brief):
        store.find(thread)  # another process may have just deleted it
        raise store.damaged_thread(thread)
    return snapshot


@cache
def _idle_graph() -> Graph:
    def never() -> NoReturn:
        raise AssertionError("reading a thread runs no node")

    return wire(never)


def _refuse_to_go_on(result: Result, brief: Brief, workspace: Workspace) -> None:
    """Raise now what would otherwise stop the run halfway."""
    # Quotes need no review, so a model's claims must never end up among them.
    if (result.model is None) != (workspace.analyst.model is None):
        began = f"with {result.model}" if result.model else "in quote mode"
        raise InputError(f"This question began {began}; to change that, ask it again.")
    if brief.docs and not Path(brief.docs).is_dir():
        raise InputError(f"{brief.docs} is gone; put it back, or name its place with --docs.")
    workspace.corpus(brief)


def _only_rejects(result: Result, decision: Any) -> bool:
    """A plan can be rejected even when its folder is gone."""
    return read_decision(decision).kind == "reject" and all(one.kind == "plan" for one in result.pending)
