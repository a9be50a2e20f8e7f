"""Starting, resuming and reading threads in this process."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NoReturn, Self

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool
from langgraph.types import Command, StateSnapshot
from pydantic import ValidationError

from ..answer.result import Result
from ..approval.decisions import read_decision
from ..errors import InputError
from ..graph.clients import Graph
from ..graph.wiring import concurrency_for, wire
from ..nodes.intake import new_brief
from ..runtime.snapshots import is_past_its_last_check, result_from
from ..runtime.step import Workspace
from ..settings import Settings
from ..state import Brief, Options, merge_options
from ..store.checkpoints import open_checkpoints
from ..store.database import Entry, Store, latest_unfinished
from ..store.setup import Flags, Setup, announcement, open_workspace
from .runs import Follower, Watch, answers_for, refuse_if_unfinished


class Crash(RuntimeError):
    """A run met an error that it cannot handle, such as a full disk. Its finished steps are stored."""

    def __init__(self, thread: str | None, cause: Exception) -> None:
        said = str(cause) if isinstance(cause, InputError) else f"{type(cause).__name__}: {cause}"
        way_on = f"To go on: chapterverse resume {thread}" if thread else "Nothing was stored or spent."
        super().__init__(f"The run stopped. {' '.join(said.split())[:400].rstrip('.')}. {way_on}")
        self.thread = thread


@dataclass
class Threads:
    """As a context manager, it keeps the index and the tool servers open from one approval to the next."""

    settings: Settings
    flags: Flags = field(default_factory=Flags)
    model: BaseChatModel | None = None
    tools: Sequence[BaseTool] = ()
    notify: Callable[[str], None] = lambda _: None
    current: str | None = field(default=None, init=False)  # the stored thread being run, for Ctrl-C

    def __post_init__(self) -> None:
        self._store = Store(self.settings.threads_folder())
        self._prices = self.settings.prices  # a bad value is refused before anything is spent
        self._open = ExitStack()
        self._workspaces: dict[str, Workspace] = {}
        self._announced = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._open.close()

    def entries(self) -> list[Entry]:
        return self._store.entries()

    def result(self, prefix: str | None) -> Result:
        thread = self._store.find(prefix)
        return self._result(thread, read_snapshot(self._store, thread), self._store.is_running(thread))

    def ask(
        self,
        question: str,
        docs: Path | None,
        options: Options,
        follows: str | None = None,
        watch: Watch | None = None,
    ) -> Result:
        """`options` counts for the fields that were set on it; the others are the thread's own."""
        thread = str(uuid.uuid4()) if follows is None else self._store.find(follows)
        self._store.verify()
        with self._store.holding(thread):
            previous: Brief | None = None
            if follows is not None:
                snapshot = read_snapshot(self._store, thread)
                refuse_if_unfinished(self._result(thread, snapshot))
                previous = snapshot.values["brief"]
            self.current = None
            setup = self._setup(thread if previous else None)
            workspace = self._workspace(setup)
            merged = merge_options(previous.options if previous else Options(), options)
            # Bad input is refused here, before there is a thread to store.
            brief = new_brief(question, docs and str(docs), previous, merged, workspace)
            with self._announcing(setup, workspace):
                workspace.corpus(brief)
            asked = {"messages": [HumanMessage(brief.question)], "docs": brief.docs}
            return self._run(
                thread, setup, workspace, asked, options, brief.options, Follower(watch or _ignore, [])
            )

    def resume(
        self,
        prefix: str | None,
        decision: Any = None,
        actions: Sequence[str] = (),
        options: Options | None = None,
        watch: Watch | None = None,
        docs: Path | None = None,
    ) -> Result:
        """With no `prefix` it takes the latest unfinished thread. `docs` is where its folder has moved to."""
        prefix = latest_unfinished(self.entries()) if prefix is None else prefix
        thread, options = self._store.find(prefix), options or Options()
        self._store.verify()
        with self._store.holding(thread):
            snapshot = read_snapshot(self._store, thread)
            result, brief = self._result(thread, snapshot), snapshot.values["brief"]
            merged = merge_options(brief.options, options)
            answers = answers_for(result, decision, actions, merged)
            if result.pending and not answers:
                return result
            setup = self._setup(thread)
            workspace = self._workspace(setup)
            if docs:
                workspace = replace(workspace, moved_to=str(docs.expanduser().absolute()))
                brief = workspace.located(brief)
            with self._announcing(setup, workspace):
                if not _only_rejects(result, decision):
                    _refuse_change_of_mode(result, workspace)
                    if brief.docs and not Path(brief.docs).is_dir():
                        raise InputError(f"{brief.docs} is gone; put it back, or name its place with --docs.")
                    workspace.corpus(brief)
            self.current = thread
            if watch:
                watch(result.todos)
            going_on = Command(resume=answers) if answers else None if snapshot.tasks else {"messages": []}
            follower = Follower(watch or _ignore, result.todos)
            return self._run(thread, setup, workspace, going_on, options, merged, follower)

    def _run(
        self,
        thread: str,
        setup: Setup,
        workspace: Workspace,
        given: Any,
        context: Options,
        options: Options,
        follow: Follower,
    ) -> Result:
        config: RunnableConfig = {**config_of(thread), "max_concurrency": concurrency_for(options)}

        def stored() -> None:
            self.current = thread

        try:
            with open_checkpoints(self._store, setup.model_dump_json(), on_save=stored) as checkpoints:
                graph = wire(lambda: workspace, checkpoints)
                if given is None and is_past_its_last_check(graph.get_state(config)):
                    graph.update_state(
                        config, {}, as_node="compose"
                    )  # so reflect sees the files as they are now
                for _, chunk in graph.stream(
                    given, config, context=context, stream_mode="custom", subgraphs=True, durability="sync"
                ):
                    follow(chunk)
                return self._result(thread, graph.get_state(config, subgraphs=True))
        except Exception as error:
            raise Crash(self.current, error) from error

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

    def _workspace(self, setup: Setup) -> Workspace:
        key = setup.model_dump_json()
        if key not in self._workspaces:
            opening = open_workspace(setup, Settings.load(setup.dotenv), self.model, self.tools, self.notify)
            self._workspaces[key] = self._open.enter_context(opening)
        return self._workspaces[key]

    @contextmanager
    def _announcing(self, setup: Setup, workspace: Workspace) -> Iterator[None]:
        """Name the model before any other progress line, but not before a refusal."""
        unsaid = [] if self._announced else [announcement(setup)]
        self._announced = True

        def notify(text: str) -> None:
            for line in filter(None, [*unsaid, text]):
                self.notify(line)
            unsaid.clear()

        workspace.notify = notify
        yield
        notify("")

    def _result(self, thread: str, snapshot: StateSnapshot, running: bool = False) -> Result:
        result = result_from(snapshot, thread, running)
        return result.but(money=self._prices.of(result.usage)) if self._prices else result


def config_of(thread: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread}}


def read_snapshot(store: Store, thread: str) -> StateSnapshot:
    with open_checkpoints(store) as checkpoints:
        try:
            reader = _idle_graph().copy({"checkpointer": checkpoints})
            snapshot = reader.get_state(config_of(thread), subgraphs=True)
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


def _refuse_change_of_mode(result: Result, workspace: Workspace) -> None:
    """Quotes need no review, so a model's claims must never end up among them."""
    if (result.model is None) != (workspace.analyst.model is None):
        began = f"with {result.model}" if result.model else "in quote mode"
        raise InputError(f"This question began {began}; to change that, ask it again.")


def _only_rejects(result: Result, decision: Any) -> bool:
    """A plan can be rejected even when its folder is gone."""
    return read_decision(decision).kind == "reject" and all(one.kind == "plan" for one in result.pending)


def _ignore(_: object) -> None:
    pass
