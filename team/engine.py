"""Aegra's own app, with the few changes that this graph needs. Only this file needs the `team` extra."""
# pyright: reportMissingImports=false

import asyncio
import os
import socket
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import psycopg
import redis
import uvicorn
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from ..errors import InputError
from ..state import Options
from ..store.checkpoints import STORED_TYPES

CONNECT_SECONDS = 10
START_LOCK = 0x63686170  # any number that other programs are unlikely to lock
# Aegra starts both of two simultaneous runs of a thread. With this index PostgreSQL admits only one.
ONE_RUN = "chapterverse_one_run_a_thread"
CREATE_ONE_RUN = f"""
CREATE UNIQUE INDEX IF NOT EXISTS {ONE_RUN} ON runs (thread_id) WHERE status IN ('pending', 'running')
"""


def check_services() -> None:
    """A URL that cannot be parsed is not repeated, as it may hold a password."""
    from aegra_api.settings import settings

    try:
        psycopg.connect(settings.db.database_url_sync, connect_timeout=CONNECT_SECONDS).close()
    except psycopg.OperationalError as error:
        raise InputError(f"Cannot use PostgreSQL (DATABASE_URL): {str(error).splitlines()[0]}") from None
    except psycopg.Error:
        raise InputError("DATABASE_URL is not a valid PostgreSQL URL.") from None
    try:
        with redis.from_url(os.environ["REDIS_URL"], socket_timeout=CONNECT_SECONDS) as client:
            client.ping()
    except redis.RedisError as error:
        raise InputError(f"Cannot use Redis (REDIS_URL): {error}") from None
    except ValueError:
        raise InputError("REDIS_URL is not a valid Redis URL.") from None


def run(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    from aegra_api.utils.setup_logging import setup_logging

    setup_logging()  # importing the app logs before it does this
    from aegra_api.core.auth_middleware import get_auth_instance
    from aegra_api.core.database import db_manager
    from aegra_api.main import app, general_exception_handler
    from aegra_api.settings import settings
    from fastapi.responses import JSONResponse
    from sqlalchemy.exc import IntegrityError

    from .auth import auth

    if get_auth_instance() is not auth:  # Aegra would carry on, and let everyone in
        raise InputError("Aegra did not load the auth hook; reinstall 'chapterverse[team]'.")
    start_aegra = app.router.lifespan_context

    @asynccontextmanager
    async def lifespan(app: Any) -> AsyncIterator[None]:
        # Nodes wait for the model in this pool. By default it has the number of cores plus four threads.
        runs = settings.worker.WORKER_COUNT * settings.worker.N_JOBS_PER_WORKER
        threads = ThreadPoolExecutor((runs + 1) * Options().max_parallel)
        asyncio.get_running_loop().set_default_executor(threads)
        async with AsyncExitStack() as running:
            async with _starting_alone(settings.db.database_url_sync) as database:
                await running.enter_async_context(start_aegra(app))
                db_manager.get_checkpointer().serde = JsonPlusSerializer(allowed_msgpack_modules=STORED_TYPES)
                await database.execute(CREATE_ONE_RUN)
            listener.listen()
            on_ready()
            yield

    async def already_running(request: Any, error: Exception) -> Any:
        if ONE_RUN not in str(error):
            return await general_exception_handler(request, error)
        return JSONResponse({"error": "conflict", "message": "The thread is already running."}, 409)

    app.router.lifespan_context = lifespan
    app.add_exception_handler(IntegrityError, already_running)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=5))
    server.run([listener])
    if not server.started:
        raise InputError("Aegra could not start; its log, above, says why.")


@asynccontextmanager
async def _starting_alone(url: str) -> AsyncIterator[Any]:
    """Hold a lock during start-up, or servers that start together would all create the tables."""
    async with await psycopg.AsyncConnection.connect(url, autocommit=True) as database:
        # The lock is polled, as a query waiting for it would block the holder's CREATE INDEX CONCURRENTLY.
        taking = "SELECT pg_try_advisory_lock(%s)"
        while await (await database.execute(taking, [START_LOCK])).fetchone() != (True,):
            await asyncio.sleep(0.2)
        yield database
