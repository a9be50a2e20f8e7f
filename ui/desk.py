"""What the page can do, in terms of threads, folders and uploads. Nothing here knows HTTP."""

import threading
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..answer.claims import UNREAD
from ..answer.result import Result
from ..errors import InputError
from ..settings import Settings
from ..state import Event, FormSource, Options
from ..store.database import Store
from ..store.setup import Flags
from ..tables.requests import columns_from, read_form
from ..threads.local import Threads
from ..threads.requests import raised_budget
from .checks import Checked, run_check, stored_checks
from .folders import Folders
from .requests import Check, Mark, Resume, Start
from .runs import Run
from .screens import screen_of
from .uploads import Uploads, copies_of

READ_ONLY = "This thread's folder is not among those that this page was started with, so it can only be read."
BUSY = "This thread is still running. Wait for it, or stop it."


class Desk:
    def __init__(self, settings: Settings, roots: Sequence[Path], flags: Flags) -> None:
        self.settings, self.folders = settings, Folders(roots, settings)
        self.endpoint = settings.endpoint(flags.model, flags.base_url, flags.timeout)
        self.uploads = Uploads(settings.threads_folder())
        self._threads = Threads(settings, flags, notify=self._tell_of_the_index)
        self._runs: dict[str, Run] = {}  # by thread; a new one has a name of its own until it is stored
        self._lock, self._own = threading.Lock(), threading.local()

    def entries(self) -> list[dict[str, Any]]:
        listed = {one.thread: (one.question, one.status, one.updated) for one in self._threads.entries()}
        listed |= {one.id: (one.title, one.status, one.updated) for one in self._checks().values()}
        for name, run in list(self._runs.items()):
            if not run.has_ended:
                listed[run.thread or name] = (
                    listed.get(run.thread or name, [run.title])[0],
                    "running",
                    run.started,
                )
        entries = [
            dict(zip(("id", "title", "status", "updated"), (name, *rest), strict=True))
            for name, rest in listed.items()
        ]
        return sorted(entries, key=lambda entry: entry["updated"], reverse=True)

    def screen(self, name: str) -> dict[str, Any]:
        run, check = self._run_of(name), self.check(name)
        if run and not run.has_ended:
            shown = {"status": "running", "title": run.title, "run": run.shown(), "can_stop": not check}
            return shown | {"id": run.thread or name, "stored": bool(run.thread or check)}
        if check:
            return self._check_screen(check) | {"id": name, "problem": run and run.problem, "stored": True}
        if run and not run.thread:
            return {"id": name, "status": "refused", "title": run.title, "problem": run.problem}
        result = self._threads.result(run.thread if run else name)
        brief, visible = None if result.table else self._threads.brief(result.thread), self._visible(result)
        return screen_of(visible.but(docs=result.docs), brief) | {
            "id": result.thread,
            "stored": True,
            "problem": run and run.problem,
            "outside": visible.docs != result.docs,
        }

    def _check_screen(self, check: Checked) -> dict[str, Any]:
        allowed = self.folders.allows(check.folder)
        shown = {"kind": "check", "title": check.title, "status": check.status, "stopped": check.stopped}
        has_view = allowed and check.outcome(".html").exists()
        folder = {"name": Path(check.folder).name, "path": check.folder}
        return shown | {
            "version": check.digest(),
            "has_view": has_view,
            "outside": not allowed,
            "folder": folder,
        }

    def result(self, thread: str) -> Result:
        return self._visible(self._threads.result(thread))

    def check(self, name: str) -> Checked | None:
        return self._checks().get(name)

    def start(self, asked: Start) -> str:
        """Returns the name that the run can be followed by."""
        folder = (
            self._usable(asked.follows).docs if asked.follows else str(self.folders.allowed(asked.folder))
        )
        file = asked.form and self.uploads.file(asked.form.upload)
        if asked.form and file:
            request = read_form(
                FormSource(file=str(file), **asked.form.model_dump(exclude={"upload"})), [".xlsx"]
            )
            title = f"Fill {file.name}"
        elif asked.columns is not None:
            request, title = asked.columns and columns_from(asked.columns), "Table"
            if not (request or asked.follows):
                raise InputError("Write a question for at least one column.")
        else:
            request = title = asked.question

        def work(run: Run) -> None:
            digests = self._read(run, folder) if folder else {}
            if run.is_stopping:
                raise InputError("You stopped it before anything was asked.")
            # Even in a thread that began with --yes, the page asks.
            options = Options(approve=True, **({"exclude": copies_of(file, digests)} if file else {}))
            if file:
                self.uploads.keep(file)
            self._threads.ask(request, Path(folder) if folder else None, options, asked.follows, run)

        return self._begin(
            asked.follows or str(uuid.uuid4()), Run(title, asked.follows, self._threads.stop), work
        )

    def start_check(self, asked: Check) -> str:
        file, folder = self.uploads.file(asked.upload), str(self.folders.allowed(asked.folder))
        check = Checked(file=file, folder=folder, uncited=asked.uncited, updated=time.time())

        def work(run: Run) -> None:
            check.store()
            run.stage = "Checking each claim against the documents"
            try:
                run_check(check, copies_of(file, self._read(run, folder)), self.settings, self.endpoint)
            except InputError:
                check.withdraw()
                raise

        return self._begin(check.id, Run(check.title), work)

    def resume(self, thread: str, asked: Resume) -> str:
        """Going on after a budget has run out raises it, as the page's button says."""
        if check := self.check(thread):
            return self.start_check(Check(folder=check.folder, upload=check.id, uncited=check.uncited))
        result = self._usable(thread)
        if asked.pending and asked.pending not in [one.id for one in result.pending]:
            raise InputError("That has been decided already. Reload the page to see where the thread stands.")
        run, named = self._going_on(result), [asked.pending] if asked.pending else []
        options = Options.model_validate(raised_budget(result))
        return self._begin(
            result.thread,
            run,
            lambda run: self._threads.resume(result.thread, asked.decision, named, options, run),
        )

    def mark(self, thread: str, mark: Mark) -> str:
        result = self._usable(thread)
        if mark.action != "again":
            self._threads.mark(result.thread, mark.row, mark.column, mark.action, mark.value, mark.note)
            return result.thread
        run = self._going_on(result)
        run.cell = f"{mark.row}, {mark.column}"
        return self._begin(
            result.thread,
            run,
            lambda run: self._threads.ask_again(result.thread, mark.row, mark.column, mark.note, run),
        )

    def stop(self, name: str) -> None:
        if run := self._run_of(name):
            run.stop()

    def delete(self, name: str) -> None:
        if (run := self._run_of(name)) and not run.has_ended:
            raise InputError(BUSY)
        if check := self.check(name):
            return self.uploads.remove(check.file)
        store, source = Store(self.settings.threads_folder()), None
        with suppress(InputError):  # A damaged thread can be deleted too.
            source = (table := self._threads.result(name).table) and table.source
        store.delete(store.find(name))
        if source and self.uploads.holds(source.file):
            self.uploads.remove(Path(source.file))

    def _checks(self) -> dict[str, Checked]:
        return stored_checks(self.uploads)

    def _run_of(self, name: str) -> Run | None:
        """The latest."""
        return next((run for key, run in list(self._runs.items())[::-1] if name in (key, run.thread)), None)

    def _begin(self, name: str, run: Run, work: Callable[[Run], object]) -> str:
        def noted(run: Run) -> None:
            self._own.run = run
            work(run)

        with self._lock:
            if (before := self._run_of(name)) and not before.has_ended:
                raise InputError(BUSY)
            self._runs = {key: one for key, one in self._runs.items() if name not in (key, one.thread)} | {
                name: run
            }
        run.start(noted)
        if run.problem and not run.is_stored:
            self._runs.pop(name, None)
            raise InputError(run.problem)
        return run.thread or name

    def _going_on(self, result: Result) -> Run:
        run = Run(result.question, result.thread, self._threads.stop)
        read = [one for one in result.claims if all(issue.kind != UNREAD for issue in one.issues)]
        run.begin_with(result.table, read if result.table else [], result.usage)
        return run

    def _read(self, run: Run, folder: str) -> dict[str, str]:
        """Indexing here first gives the page a count to show."""
        run.reading = reading = self.folders.reading(folder, again=True)
        while not (reading.ended.wait(0.2) or run.is_stopping):
            pass
        return reading.digests

    def _tell_of_the_index(self, text: str) -> None:
        if run := getattr(self._own, "run", None):
            run(Event(kind="notice", text=text))

    def _usable(self, thread: str) -> Result:
        result = self._threads.result(thread)
        if result.docs and not self.folders.allows(result.docs):
            raise InputError(READ_ONLY)
        return result

    def _visible(self, result: Result) -> Result:
        """Without the paths that a renderer would open, where those lie outside the allowed folders."""
        if result.docs and not self.folders.allows(result.docs):
            result = result.but(docs=None)
        table = result.table
        if table and table.source:
            file = table.source.file
            if not (self.uploads.holds(file) or self.folders.allows(file)):
                result = result.but(table=table.but(source=None))
        return result
