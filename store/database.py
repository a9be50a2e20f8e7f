"""Where threads are kept: one SQLite file, with a catalogue that can be read without LangGraph."""

import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from filelock import FileLock, Timeout

from ..errors import InputError, ThreadError

FORMAT = 1
FINISHED = ("done", "rejected")
BUSY_SECONDS = 60
# Listing threads tries their locks for an instant, which must not look like another run.
LOCK_SECONDS = 0.2
CATALOGUE = """
CREATE TABLE IF NOT EXISTS threads (
    thread TEXT PRIMARY KEY, question TEXT NOT NULL, status TEXT NOT NULL, updated REAL NOT NULL,
    setup TEXT NOT NULL, keeps_history INTEGER NOT NULL
)"""


class Entry(NamedTuple):
    thread: str
    status: str
    question: str
    updated: float


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "threads.sqlite"
        self._verified = False
        self._copy: TemporaryDirectory[str] | None = None
        with self._in_plain_words(OSError):
            # SQLite writes beside a database even to read it, so a read-only store is read from a copy.
            if self.path.exists() and not (os.access(folder, os.W_OK) and os.access(self.path, os.W_OK)):
                self._copy = TemporaryDirectory()
                for file in folder.glob(f"{self.path.name}*"):
                    shutil.copyfile(file, Path(self._copy.name, file.name))
                folder = Path(self._copy.name)
            self._file, self._locks = folder / self.path.name, folder / "locks"
            self._locks.mkdir(mode=0o700, exist_ok=True)

    @contextmanager
    def connect(self) -> Iterator[sqlite3.Connection]:
        with self._in_plain_words(OSError), suppress(FileExistsError):
            self._file.touch(mode=0o600, exist_ok=False)  # SQLite gives its journal the same mode
        with (
            self._in_plain_words(sqlite3.DatabaseError),
            closing(sqlite3.connect(self._file, timeout=BUSY_SECONDS, check_same_thread=False)) as connection,
        ):
            with self._in_plain_words(OSError), self.setting_up():
                self._prepare(connection)
            connection.execute("PRAGMA secure_delete=ON")  # Pruned checkpoints must be overwritten too.
            yield connection

    @contextmanager
    def _in_plain_words(self, kind: type[Exception]) -> Iterator[None]:
        try:
            yield
        except kind as error:
            if type(error) is sqlite3.DatabaseError:
                raise self.damaged(str(error)) from None
            why = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot use the thread store {self.path}: {why}.") from None

    def verify(self) -> None:
        """Check the whole store before a write, as SQLite notices only the damage that it happens to read."""
        if self._copy:
            raise InputError(f"Cannot use the thread store {self.path}: it is read-only.")
        if not self._verified:
            with self.connect() as connection:
                if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise self.damaged("it fails SQLite's integrity check")
            self._verified = True

    def setting_up(self) -> FileLock:
        """A lock for creating tables and switching to WAL, where SQLite does not wait for other processes."""
        return FileLock(self._locks / "setup.lock")

    def damaged(self, how: str) -> InputError:
        return InputError(f"The thread store {self.path} is damaged ({how}); restore it, or move it away.")

    def damaged_thread(self, thread: str) -> InputError:
        return ThreadError(f"Thread {thread} in {self.path} is damaged.", "delete", thread)

    def _prepare(self, connection: sqlite3.Connection) -> None:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise InputError(
                f"{self.path} has format {version}, from a newer Chapterverse; upgrade to open it."
            )
        if version == FORMAT:
            return
        if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise self.damaged("it has no format version")
        connection.executescript(
            f"PRAGMA auto_vacuum=FULL; BEGIN; {CATALOGUE}; PRAGMA user_version={FORMAT}; COMMIT"
        )

    def lock(self, thread: str) -> FileLock:
        return FileLock(self._locks / f"{sha256(thread.encode()).hexdigest()[:32]}.lock", thread_local=False)

    @contextmanager
    def holding(self, thread: str) -> Iterator[None]:
        """Only the holder may run or delete a thread. The system frees the lock if its process dies."""
        with self._in_plain_words(OSError):
            try:
                held = self.lock(thread).acquire(LOCK_SECONDS)
            except Timeout:
                raise InputError(f"Thread {thread} is already running.") from None
        with held:
            yield

    def is_running(self, thread: str) -> bool:
        try:
            with self.lock(thread).acquire(blocking=False):
                return False
        except Timeout:
            return True

    def entries(self) -> list[Entry]:
        """Newest first."""
        with self.connect() as connection:
            rows = connection.execute("SELECT thread, status, question, updated FROM threads").fetchall()
        entries = sorted((Entry(*row) for row in rows), key=lambda entry: -entry.updated)
        died = {each for each in entries if each.status == "running" and not self.is_running(each.thread)}
        return [each._replace(status="interrupted") if each in died else each for each in entries]

    def find(self, prefix: str | None) -> str:
        with self.connect() as connection:
            known = [row[0] for row in connection.execute("SELECT thread FROM threads ORDER BY updated DESC")]
        return pick_thread(prefix, known)

    def setup_of(self, thread: str) -> str:
        with self.connect() as connection:
            row = connection.execute("SELECT setup FROM threads WHERE thread = ?", [thread]).fetchone()
        return row[0] if row else "{}"

    def delete(self, thread: str) -> None:
        self.verify()
        with self.holding(thread), self.connect() as connection, connection:
            for table in ("checkpoints", "writes"):
                connection.execute(f"DELETE FROM {table} WHERE thread_id = ?", [thread])
            connection.execute("DELETE FROM threads WHERE thread = ?", [thread])


def latest_unfinished(entries: Iterable[Entry]) -> str | None:
    """One that waits to be resumed comes before one that is running."""
    unfinished = [entry for entry in entries if entry.status not in FINISHED]
    unfinished.sort(key=lambda entry: entry.status == "running")
    return unfinished[0].thread if unfinished else None


def pick_thread(prefix: str | None, known: list[str]) -> str:
    """The thread that a unique prefix names; with none, the first, which is the latest."""
    if prefix is None and not known:
        raise ThreadError("There are no threads yet.", "ask")
    if prefix is None or prefix in known:
        return prefix or known[0]
    matches = [thread for thread in known if prefix and thread.startswith(prefix.lower())]
    if len(matches) > 1:
        raise InputError(f"{len(matches)} threads start with {prefix!r}; give more of the id.")
    if not matches:
        raise ThreadError(f"There is no thread {prefix!r}.", "list")
    return matches[0]
