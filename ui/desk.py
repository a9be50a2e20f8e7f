"""What the page can do, in terms of threads, folders and uploads. Nothing here knows HTTP."""

import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from ..answer.grid import ENDED
from ..answer.result import Result
from ..errors import InputError
from ..settings import Settings
from ..state import Column, Form, Options
from ..store.database import Entry, Store
from ..store.setup import Flags
from ..tables.requests import columns_from, table_of, title_of
from ..threads.local import Threads
from ..threads.marking import Mark
from ..threads.requests import raised_budget
from .checks import Checked, run_check, stored_checks
from .folders import Folders, named
from .progress import Progress
from .requests import Check, Resume, Start
from .runs import Run, Runs
from .screens import check_screen, screen_of
from .sentences import sentence_of
from .uploads import Uploads, copies_of

READ_ONLY = "This thread's folder is not among those that Chapterverse was started with."


class Desk:
    def __init__(self, settings: Settings, roots: Sequence[Path], flags: Flags) -> None:
        self.settings, self.folders = settings, Folders(roots, settings)
        self.endpoint = settings.endpoint(flags.model, flags.base_url, flags.timeout)
        self.uploads = Uploads(settings.threads_folder())
        self._runs = Runs()
        self._threads = Threads(settings, flags, notify=self._runs.notify)
        self._last: tuple[Entry, Result] | None = None
        self._marking = defaultdict[str, threading.RLock](
            threading.RLock
        )  # Each is held while marks are stored.

    def entries(self) -> list[dict[str, Any]]:
        """Threads and checks, newest first."""
        checks = [Entry(one.id, one.status, one.title, one.updated) for one in stored_checks(self.uploads)]
        running = [Entry(at, "running", run.title, run.started) for at, run in self._runs.under_way().items()]
        latest = {one.thread: one for one in [*self._threads.entries(), *checks, *running]}
        return [one._asdict() for one in sorted(latest.values(), key=lambda one: -one.updated)]

    def screen(self, name: str) -> dict[str, Any]:
        """`stored` tells the page that it need no longer keep what was typed."""
        run, check = self._runs.get(name), self.check(name)
        has_ended, problem = not run or run.has_ended, run and run.problem
        name = (run and run.thread) or name
        shown = {"id": name, "problem": problem, "stored": not run or run.is_stored}
        if run and not (has_ended and (run.thread or check)):
            shown |= {"title": run.title, "folder": run.folder and named(Path(run.folder))}
            return shown | ({"status": "refused"} if has_ended else {"status": "running", "run": run.shown()})
        if check:
            return shown | check_screen(check, self.folders.allows(check.folder)) | {"stored": True}
        result = self._with_its_marks(name)
        brief = None if result.table and result.claims else self._threads.brief(result.thread)
        visible = self._visible(result)
        where = {"id": result.thread, "outside": visible.docs != result.docs}
        return shown | screen_of(visible.but(docs=result.docs), brief) | where

    def result(self, thread: str) -> Result:
        return self._visible(self._stored(thread))

    def check(self, name: str) -> Checked | None:
        return next((one for one in stored_checks(self.uploads) if one.id == name), None)

    def start(self, asked: Start) -> str:
        follows = asked.follows and self._usable(asked.follows)
        folder = follows.docs if follows else str(self.folders.allowed(asked.folder))
        request, file = self._request(asked), asked.form and self.uploads.file(asked.form.upload)
        title = (
            request if isinstance(request, str) else title_of(table_of(request, [])) if request else "Table"
        )
        thread = follows.thread if follows else None
        run = Run(title, folder, thread, self._threads.stop)

        def work() -> None:
            digests = run.wait_for(self.folders.reading(folder, again=True)) if folder else {}
            options = Options(approve=True)  # even in a thread that began with --yes
            if file:
                options = options.but(exclude=copies_of(file, digests))
                self.uploads.keep(file)
            self._threads.ask(request, Path(folder) if folder else None, options, thread, run)

        return self._runs.begin(thread or str(uuid.uuid4()), run, work)

    def start_check(self, asked: Check) -> str:
        file, folder = self.uploads.file(asked.upload), str(self.folders.allowed(asked.folder))
        check = Checked(file=file, folder=folder, uncited=asked.uncited, updated=time.time())
        run = Run(check.title, folder, stage="Checking each claim against the documents")

        def work() -> None:
            with check.under_way():
                digests = run.wait_for(self.folders.reading(folder, again=True))
                run_check(check, copies_of(file, digests), self.settings, self.endpoint)

        return self._runs.begin(check.id, run, work)

    def resume(self, name: str, asked: Resume) -> str:
        """Going on after a budget has run out raises it, as the page's button says."""
        if check := self.check(name):
            return self.start_check(Check(folder=check.folder, upload=check.id, uncited=check.uncited))
        result = self._usable(name)
        if asked.pending and asked.pending not in [one.id for one in result.pending]:
            raise InputError("That has been decided already. Reload the page to see where the thread stands.")
        thread, run, actions = result.thread, self._going_on(result), [asked.pending] if asked.pending else []
        budget = Options.model_validate(raised_budget(result))
        return self._runs.begin(
            thread, run, lambda: self._threads.resume(thread, asked.decision, actions, budget, run)
        )

    def mark(self, name: str, marks: list[Mark]) -> tuple[list[str], tuple[Result, Result] | None]:
        """Why each was refused, if it was, and the result before and after the last that were stored."""
        refused: dict[int, str] = {}
        change = None
        with self._marking[name]:
            for is_again, group in groupby(marks, lambda mark: mark.action == "again"):
                for some in ([mark] for mark in group) if is_again else [list(group)]:
                    try:
                        change = self._mark(name, some, refused) or change
                    except InputError as error:
                        refused |= dict.fromkeys(map(id, some), sentence_of(error))
        return [refused.get(id(mark), "") for mark in marks], change

    def _mark(self, name: str, marks: list[Mark], refused: dict[int, str]) -> tuple[Result, Result] | None:
        if (earlier := self._runs.get(name)) and earlier.cell:  # People go on while a cell is asked again.
            earlier.ended.wait()
        self._runs.refuse_if_busy(name)
        before = self._usable(name)
        thread, (row, column, action, _, note) = before.thread, marks[0]
        if action == "again":
            run = self._going_on(before)
            run.cell = f"{row}, {column}"
            self._runs.begin(thread, run, lambda: self._threads.ask_again(thread, row, column, note, run))
            return None
        after = self._threads.mark_all(thread, marks, lambda mark, why: refused.update({id(mark): str(why)}))
        self._runs.forget(thread)
        self._keep(self._entry(thread), after)
        return self._visible(before), self._visible(after)

    def stop(self, name: str) -> None:
        if run := self._runs.get(name):
            run.stop()

    def delete(self, name: str) -> None:
        self._runs.refuse_if_busy(name)
        self._runs.forget(name)
        if check := self.check(name):
            self.uploads.remove(check.file)
            return
        store, source = Store(self.settings.threads_folder()), None
        with suppress(InputError):  # A damaged thread can be deleted too.
            source = (table := self._stored(name).table) and table.source
        store.delete(store.find(name))
        if source and self.uploads.holds(source.file):
            self.uploads.remove(Path(source.file))

    def _request(self, asked: Start) -> str | list[Column] | Form:
        if asked.form:
            return self.uploads.form(asked.form)
        if asked.columns is None:
            return asked.question
        # After a table, no columns ask for it to be brought up to date.
        return columns_from(asked.columns) if asked.columns or not asked.follows else []

    def _going_on(self, result: Result) -> Run:
        return Run(result.question, result.docs, result.thread, self._threads.stop, Progress(result))

    def _stored(self, thread: str) -> Result:
        """A large table takes seconds to read, and its screen, its viewer and each picture all need it."""
        entry, last = self._entry(thread), self._last
        if entry and last and last[0] == entry:
            return last[1]
        return self._keep(entry, self._threads.result(thread))

    def _entry(self, thread: str) -> Entry | None:
        return next((one for one in self._threads.entries() if one.thread == thread), None)

    def _keep(self, entry: Entry | None, result: Result) -> Result:
        self._last = (entry, result) if entry and result.status in ENDED else None
        return result

    def _with_its_marks(self, thread: str) -> Result:
        """A page that was reloaded cannot know that they are still being stored."""
        with self._marking[thread]:
            return self._stored(thread)

    def _usable(self, thread: str) -> Result:
        result = self._with_its_marks(thread)
        if result.docs and not self.folders.allows(result.docs):
            raise InputError(READ_ONLY)
        return result

    def _visible(self, result: Result) -> Result:
        """Without the paths that a renderer would open, where those lie outside the allowed folders."""
        if result.docs and not self.folders.allows(result.docs):
            result = result.but(docs=None)
        table = result.table
        file = table and table.source and table.source.file
        if table and file and not (self.uploads.holds(file) or self.folders.allows(file)):
            result = result.but(table=table.but(source=None))
        return result
