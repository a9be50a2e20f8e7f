"""Checking an uploaded report. A check is no thread, so its outcome is kept beside the upload."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..check.audit import audit
from ..check.marked import render_marked
from ..check.outcome import as_data
from ..check.sources import searcher
from ..errors import InputError
from ..models.chat import Chat
from ..runtime.folders import open_corpus
from ..settings import Endpoint, Settings
from ..state import Record
from ..text.safe import visible_json
from ..threads.saving import write
from .sentences import for_the_page
from .uploads import Uploads

_RECORD = ".check"
_HINT = "; --uncited searches for them"  # The page has a button for that.


class Checked(Record):
    file: Path
    folder: str
    uncited: bool
    updated: float
    status: str = "interrupted"  # until it has ended
    stopped: str = ""
    unsearched: int = 0  # sentences that cite nothing, and were not searched for

    @property
    def id(self) -> str:
        return self.file.parent.name

    @property
    def title(self) -> str:
        return f"Check {self.file.name}"

    def outcome(self, suffix: str) -> Path:
        return self.file.with_name(f".outcome{suffix}")

    def store(self) -> None:
        write(self.model_dump_json(), self.file.with_name(_RECORD))

    @contextmanager
    def under_way(self) -> Iterator[None]:
        """It is stored first, so that a restart finds it. One that is refused leaves no entry."""
        self.store()
        try:
            yield
        except InputError:
            if not self.outcome(".html").exists():
                self.file.with_name(_RECORD).unlink()
            raise


def stored_checks(uploads: Uploads) -> Iterator[Checked]:
    for record in uploads.folder.glob(f"*/{_RECORD}"):
        with suppress(OSError, ValueError):  # It has just been deleted, or is damaged.
            known = Checked.model_validate_json(record.read_bytes())
            yield known.but(file=record.with_name(known.file.name))


def run_check(check: Checked, exclude: list[str], settings: Settings, endpoint: Endpoint | None) -> None:
    corpus, chat = open_corpus(Path(check.folder), settings, exclude=exclude), endpoint and Chat.at(endpoint)
    found = audit(check.file, corpus.folder, chat, searcher(lambda: corpus), uncited=check.uncited)
    audits = {check.file.name: found.but(notice=for_the_page(found.notice))}
    page = render_marked(audits, corpus.folder.root, endpoint and endpoint.model)
    write(page.replace(_HINT, "", 1), check.outcome(".html"))
    write(visible_json(json.dumps(as_data(audits), ensure_ascii=False, indent=2)), check.outcome(".json"))
    stopped = found.failure and for_the_page(f"The model's review did not finish: {found.failure}")
    unsearched = sum(one.verdict == "not_searched" for one in found.uncited)
    check.but(status="partial" if stopped else "done", stopped=stopped or "", unsearched=unsearched).store()
