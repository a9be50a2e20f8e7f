"""The graph and the checkpointer that `langgraph.json` names. The operator's settings rule them."""

import asyncio
import atexit
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler

from ..runtime.workspace import Workspace
from ..settings import Settings
from ..store.checkpoints import Checkpoints, open_checkpoints
from ..store.database import Store
from ..store.setup import Flags, Setup, announcement, open_workspace
from .wiring import wire

SAMPLE = Path("examples/handbook")  # so that a fresh clone has something to ask about
_loading = threading.Lock()


def served_workspace() -> Workspace:
    with _loading:
        return _workspace()


@cache
def _workspace() -> Workspace:
    settings, servers = Settings.load(), ExitStack()
    atexit.register(servers.close)
    setup = Setup.new(Flags(), settings)
    log = logging.getLogger("chapterverse")
    log.info(announcement(setup))
    workspace = servers.enter_context(open_workspace(setup, settings, notify=log.info))
    workspace.roots, workspace.pauses_singly = settings.roots, True
    if not workspace.roots and not workspace.toolbox.user_tools and SAMPLE.is_dir():
        workspace.docs, workspace.roots = SAMPLE, [SAMPLE]
    return workspace


class ThreadLocks(BaseCallbackHandler):
    """Holds a thread's lock while the server runs it, so that the CLI cannot run it too."""

    raise_error = True

    def __init__(self) -> None:
        self._held: dict[UUID, ExitStack] = {}

    def on_chain_start(self, *_: Any, run_id: UUID, parent_run_id: UUID | None = None, **more: Any) -> None:
        if parent_run_id is None and (thread := (more.get("metadata") or {}).get("thread_id")):
            held = ExitStack()
            held.enter_context(Store(Settings.load().threads_folder()).holding(str(thread)))
            self._held[run_id] = held

    def on_chain_end(self, *_: Any, run_id: UUID, **__: Any) -> None:
        if held := self._held.pop(run_id, None):
            held.close()

    def on_chain_error(self, *_: Any, run_id: UUID, **__: Any) -> None:
        self.on_chain_end(run_id=run_id)


graph = wire(served_workspace).with_config(callbacks=[ThreadLocks()])


@asynccontextmanager
async def checkpointer() -> AsyncIterator[Checkpoints]:
    def connect(stack: ExitStack) -> Checkpoints:
        settings = Settings.load()
        setup = Setup.new(Flags(), settings).model_dump_json()
        store = Store(settings.threads_folder())
        store.verify()
        return stack.enter_context(open_checkpoints(store, setup, keeps_history=True))

    with ExitStack() as stack:
        yield await asyncio.to_thread(connect, stack)
