"""The folders that the page may use, and reading one in the background."""

import os
import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..corpus.corpus import Corpus
from ..corpus.folder import Folder
from ..errors import InputError
from ..runtime.folders import open_corpus
from ..settings import Settings
from .sentences import for_the_page, sentence_of

OUTSIDE = "That folder is not among those that Chapterverse was started with."
FILES_LISTED = 2_000


class Reading:
    """One pass over a folder, which brings its index up to date."""

    def __init__(self, folder: Path, settings: Settings, by_meaning: bool) -> None:
        self.progress: dict[str, Any] = {"stage": "Reading the documents"}
        self.problem, self.notices, self.digests = "", list[str](), dict[str, str]()
        self.indexed, self.ended = threading.Event(), threading.Event()
        self._corpus = open_corpus(folder, settings, notify=self.notices.append)
        self._is_embedded = False
        threading.Thread(target=self._read, args=[self._corpus, by_meaning], daemon=True).start()

    def _read(self, corpus: Corpus, by_meaning: bool) -> None:
        def count(stage: str, done: int, total: int) -> None:
            self.progress = {"stage": stage, "done": done, "total": total}

        try:
            survey = corpus.index_keywords(
                lambda done, total: count("Reading the documents", done, total),
                lambda path, done, total: count(f"Reading the scanned pages of {path}", done, total),
            )
            self.notices[:], self.digests = filter(None, [survey.notice]), corpus.digests()
            self.indexed.set()
            if by_meaning:
                count("Preparing search by meaning", 0, 0)
                self._is_embedded = corpus.embed(None, lambda *at: count("Preparing search by meaning", *at))
                if corpus.semantic and corpus.semantic.unsuited:
                    self.notices.append("Search by meaning knows only English, so keywords are used here.")
        except Exception as error:
            self.problem = sentence_of(error)
        finally:
            self.indexed.set()
            self.ended.set()

    def shown(self) -> dict[str, Any]:
        if not self.ended.is_set():
            return {"progress": self.progress}
        skipped = self._corpus.survey.skipped
        return {
            "problem": self.problem,
            "notices": [for_the_page(notice) for notice in self.notices],
            "read": {"count": len(self.digests), "paths": list(self.digests)[:FILES_LISTED]},
            "skipped": {"count": len(skipped), "files": [dict(one) for one in skipped[:FILES_LISTED]]},
            "meaning": self._corpus.semantic and ("ready" if self._is_embedded else "possible"),
        }


class Folders:
    def __init__(self, roots: Sequence[Path], settings: Settings) -> None:
        self.roots = list(dict.fromkeys(root.resolve() for root in roots))
        self._settings = settings
        self._own = [settings.threads_folder().resolve(), settings.index_folder().resolve()]
        self._readings: dict[Path, Reading] = {}
        self._lock = threading.Lock()

    def allows(self, path: str | Path) -> bool:
        """A subfolder that its root's rules hide is outside too, as is a link that leads out."""
        with suppress(InputError, ValueError):  # A root has gone, or no file can have this name.
            real = Path(os.path.realpath(path))
            return not any(map(real.is_relative_to, self._own)) and any(
                real == root or Folder(root).access.may_enter(real.relative_to(root).as_posix())
                for root in self.roots
                if real.is_relative_to(root)
            )
        return False

    def allowed(self, path: str) -> Path:
        if not (path and self.allows(path)):
            raise InputError(OUTSIDE)
        return Folder(Path(path)).root

    def listing(self, path: str) -> dict[str, Any]:
        """The folder's way down from its root, and those of its subfolders that hold files."""
        folder = self.allowed(path)
        counts = Counter(name.partition("/")[0] for name in Folder(folder).paths() if "/" in name)
        root = next(root for root in self.roots if folder.is_relative_to(root))
        return {
            "trail": [named(one) for one in [*folder.parents[::-1], folder] if one.is_relative_to(root)],
            "folders": [
                named(folder / name) | {"files": counts[name]}
                for name in sorted(counts, key=str.casefold)
                if self.allows(folder / name)
            ],
        }

    def reading(self, path: str, again: bool = False, by_meaning: bool = False) -> Reading:
        """The latest pass. With `again` a new one starts, unless one is under way."""
        folder = self.allowed(path)
        with self._lock:
            known = self._readings.get(folder)
            if known is None or (again and known.ended.is_set()):
                # An index takes memory, so only those that are still being built are kept.
                self._readings = {at: one for at, one in self._readings.items() if not one.ended.is_set()}
                known = self._readings[folder] = Reading(folder, self._settings, by_meaning)
            return known


def named(folder: Path) -> dict[str, Any]:
    return {"name": folder.name or str(folder), "path": str(folder)}
