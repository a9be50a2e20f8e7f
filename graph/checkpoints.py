"""The SQLite checkpointer that the CLI and Studio share. It keeps the catalogue of threads up to date."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata, CheckpointTuple
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from .. import state
from .store import Store

STORED_TYPES = [
    kind for kind in vars(state).values() if isinstance(kind, type) and issubclass(kind, state.Record)
]
UPSERT = """
INSERT INTO threads VALUES (:thread, :question, :status, :now, :setup, :keeps_history)
ON CONFLICT (thread) DO UPDATE
SET question = :question, status = :status, updated = :now, setup = iif(:keeps_history, setup, :setup)
"""
# Ids are in time order. A step of the whole graph outdates its subgraphs' checkpoints too.
PRUNE = """
DELETE FROM {table} WHERE thread_id = :thread AND checkpoint_id < :id AND :namespace IN ('', checkpoint_ns)
AND NOT (SELECT keeps_history FROM threads WHERE thread = :thread)
"""


class Checkpoints(SqliteSaver):
    """Each checkpoint holds the whole state, so keeping them all grows with the square of the work.

    Only threads that a server starts keep theirs, for Studio's time travel.
    """

    def __init__(self, connection: sqlite3.Connection, setup: str, keeps_history: bool) -> None:
        super().__init__(connection, serde=JsonPlusSerializer(allowed_msgpack_modules=STORED_TYPES))
        self._new_thread = {"setup": setup, "keeps_history": keeps_history}

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        saved = super().put(config, checkpoint, metadata, new_versions)
        values, where = checkpoint["channel_values"], _where(config)
        with self.cursor() as cursor:
            # Until intake accepts a question, the thread is what it was before.
            if not where["namespace"] and "brief" in values:
                summary = {
                    "question": values["brief"].question,
                    "status": values["status"],
                    "now": time.time(),
                }
                cursor.execute(UPSERT, {**where, **summary, **self._new_thread})
            for table in ("checkpoints", "writes"):
                cursor.execute(PRUNE.format(table=table), {**where, "id": checkpoint["id"]})
        return saved

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        super().put_writes(config, writes, task_id, task_path)
        channels = {channel for channel, _ in writes}
        if channels & {"__interrupt__", "__resume__"}:  # an action's pause is in no root checkpoint
            status = "paused" if "__interrupt__" in channels else "running"
            with self.cursor() as cursor:
                cursor.execute(
                    "UPDATE threads SET status = ? WHERE thread = ?", [status, _where(config)["thread"]]
                )

    def delete_thread(self, thread_id: str) -> None:
        super().delete_thread(thread_id)
        with self.cursor() as cursor:
            cursor.execute("DELETE FROM threads WHERE thread = ?", [str(thread_id)])

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def alist(self, config: RunnableConfig | None, **criteria: Any) -> AsyncIterator[CheckpointTuple]:
        for found in await asyncio.to_thread(lambda: [*self.list(config, **criteria)]):
            yield found

    async def aput(self, *args: Any, **kwargs: Any) -> RunnableConfig:
        return await asyncio.to_thread(self.put, *args, **kwargs)

    async def aput_writes(self, *args: Any, **kwargs: Any) -> None:
        await asyncio.to_thread(self.put_writes, *args, **kwargs)

    async def adelete_thread(self, thread_id: str) -> None:
        await asyncio.to_thread(self.delete_thread, thread_id)


def _where(config: RunnableConfig) -> dict[str, str]:
    configurable = config.get("configurable", {})
    return {"thread": str(configurable["thread_id"]), "namespace": configurable.get("checkpoint_ns", "")}


@contextmanager
def open_checkpoints(store: Store, setup: str = "{}", keeps_history: bool = False) -> Iterator[Checkpoints]:
    with store.connect() as connection:
        checkpoints = Checkpoints(connection, setup, keeps_history)
        with store.setting_up():
            checkpoints.setup()
        yield checkpoints
