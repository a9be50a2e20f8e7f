"""The SQLite checkpointer that the CLI and Studio share. It keeps the catalogue of threads up to date."""

import asyncio
import sqlite3
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata, CheckpointTuple
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from .. import state
from ..runtime.private import BEFORE_INTAKE, INTERRUPT, RESUME
from .database import Store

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
# An interrupt counts if it belongs to a current step, and its task has neither finished nor passed it on
# from a subgraph, where the interrupt has its own row.
RESTATE = f"""
UPDATE threads SET status = iif(EXISTS (
    SELECT 1 FROM writes AS asked WHERE thread_id = :thread AND channel = '{INTERRUPT}'
    AND NOT EXISTS (
        SELECT 1 FROM checkpoints WHERE thread_id = :thread AND (
            checkpoint_ns LIKE '%:' || asked.task_id
            OR checkpoint_ns IN ('', asked.checkpoint_ns) AND checkpoint_id > asked.checkpoint_id))
    AND NOT EXISTS (
        SELECT 1 FROM writes WHERE thread_id = :thread AND task_id = asked.task_id AND idx >= 0)
), 'paused', 'running') WHERE thread = :thread
"""
STEPS_OF_RUN = """
SELECT thread_id, checkpoint_id FROM checkpoints
WHERE checkpoint_ns = '' AND json_extract(CAST(metadata AS TEXT), '$.run_id') = ?
"""
DELETE_STEP = """
DELETE FROM checkpoints
WHERE thread_id = ?1 AND ?2 IN (checkpoint_id, json_extract(CAST(metadata AS TEXT), '$.parents.""'))
"""
# The writes of the deleted steps go, and so does the decision on a plan that is now the latest step again.
ROLL_BACK = (
    """DELETE FROM writes WHERE thread_id = :thread
    AND checkpoint_id NOT IN (SELECT checkpoint_id FROM checkpoints WHERE thread_id = :thread)""",
    f"""DELETE FROM writes WHERE thread_id = :thread AND channel != '{INTERRUPT}' AND checkpoint_id = (
        SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = :thread
    ) AND checkpoint_ns = ''""",
)


class Checkpoints(SqliteSaver):
    """Each checkpoint holds the whole state, so keeping them all grows with the square of the work.

    Only threads that a server starts keep theirs, for Studio's time travel.
    """

    def __init__(
        self, connection: sqlite3.Connection, setup: str, keeps_history: bool, on_save: Callable[[], None]
    ) -> None:
        super().__init__(connection, serde=JsonPlusSerializer(allowed_msgpack_modules=STORED_TYPES))
        self.lock = threading.RLock()  # pyright: ignore[reportAttributeAccessIssue]
        self._on_save = on_save
        self._new_thread = {"setup": setup, "keeps_history": keeps_history}
        self._unsaved: set[str] = set()

    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        """Nested uses share one transaction, so no crash can part a checkpoint from its catalogue row."""
        with self.lock, closing(self.conn.cursor()) as cursor:
            if self.conn.in_transaction:
                yield cursor
                return
            with self.conn:
                cursor.execute("BEGIN IMMEDIATE" if transaction else "BEGIN")
                yield cursor

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        values, where = checkpoint["channel_values"], _where(config)
        is_root = not where["namespace"]
        # Nothing is saved until intake puts the options in the state, or a resumed run would lose its budget.
        if is_root and values.keys() & BEFORE_INTAKE and not self._new_thread["keeps_history"]:
            self._unsaved.add(checkpoint["id"])
            return {"configurable": {**config.get("configurable", {}), "checkpoint_id": checkpoint["id"]}}
        with self.cursor() as cursor:
            saved = super().put(config, checkpoint, metadata, new_versions)
            if is_root and "brief" in values:
                self._list(cursor, where["thread"], values)
            for table in ("checkpoints", "writes"):
                cursor.execute(PRUNE.format(table=table), {**where, "id": checkpoint["id"]})
        self._on_save()
        return saved

    def _list(self, cursor: sqlite3.Cursor, thread: str, values: dict[str, Any]) -> None:
        status = values["status"] if values.get("answer") else "running"
        summary = {"question": values["brief"].question, "status": status, "now": time.time()}
        cursor.execute(UPSERT, {"thread": thread, **summary, **self._new_thread})
        if not values.get("answer"):  # A server may store a step's interrupt before the step itself.
            cursor.execute(RESTATE, {"thread": thread})

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        if config.get("configurable", {}).get("checkpoint_id") in self._unsaved:
            return
        with self.cursor() as cursor:
            super().put_writes(config, writes, task_id, task_path)
            if {channel for channel, _ in writes} & {INTERRUPT, RESUME}:
                cursor.execute(RESTATE, _where(config))

    def delete_thread(self, thread_id: str) -> None:
        with self.cursor() as cursor:
            super().delete_thread(thread_id)
            cursor.execute("DELETE FROM threads WHERE thread = ?", [str(thread_id)])

    def delete_for_runs(self, run_ids: Sequence[str]) -> None:
        """Roll runs back. The remaining step keeps its subgraphs' work, as an action cannot be undone."""
        with self.cursor() as cursor:
            for run in run_ids:
                steps = cursor.execute(STEPS_OF_RUN, [str(run)]).fetchall()
                cursor.executemany(DELETE_STEP, steps)
                for thread in {thread for thread, _ in steps}:
                    for statement in ROLL_BACK:
                        cursor.execute(statement, {"thread": thread})
                    latest = self.get_tuple({"configurable": {"thread_id": thread}})
                    if latest and "brief" in (values := latest.checkpoint["channel_values"]):
                        self._list(cursor, thread, values)
                    else:
                        cursor.execute("DELETE FROM threads WHERE thread = ?", [thread])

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

    async def adelete_for_runs(self, run_ids: Sequence[str]) -> None:
        await asyncio.to_thread(self.delete_for_runs, run_ids)


def _where(config: RunnableConfig) -> dict[str, str]:
    configurable = config.get("configurable", {})
    return {"thread": str(configurable["thread_id"]), "namespace": configurable.get("checkpoint_ns", "")}


@contextmanager
def open_checkpoints(
    store: Store, setup: str = "{}", keeps_history: bool = False, on_save: Callable[[], None] = lambda: None
) -> Iterator[Checkpoints]:
    with store.connect() as connection:
        checkpoints = Checkpoints(connection, setup, keeps_history, on_save)
        with store.setting_up():
            checkpoints.setup()
        yield checkpoints
