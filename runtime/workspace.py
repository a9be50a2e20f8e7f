"""What no checkpoint holds: the analyst, the tools and the open folders."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpus.corpus import Corpus
from ..errors import InputError
from ..settings import Settings
from ..state import Brief
from ..tools.toolbox import Toolbox
from .folders import open_corpus

if TYPE_CHECKING:
    from .analyst_interface import Analyst

OPEN_FOLDERS = 8


@dataclass
class Workspace:
    """Fixed by whoever builds the graph. No input, context or state can change it."""

    analyst: "Analyst"
    toolbox: Toolbox
    settings: Settings
    docs: Path | None = None
    roots: Sequence[Path] | None = None  # None lets callers name any folder
    notify: Callable[[str], None] = lambda _: None
    pauses_singly: bool = False  # a chat client's decision does not say which action it is about
    moved_to: str | None = None  # where the folder of the thread being resumed is now
    halted: set[str] = field(default_factory=set)  # the threads that should make no further call
    _corpora: dict[tuple[object, ...], Corpus] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def located(self, brief: Brief) -> Brief:
        return brief.but(docs=self.moved_to) if self.moved_to else brief

    def refuse_if_outside(self, path: Path) -> Path:
        """Returns where it really is."""
        real = path.resolve()
        if self.roots is not None and not any(_is_within(real, root.resolve()) for root in self.roots):
            raise InputError(f"{path} is outside the folders that CHAPTERVERSE_DOCS or _ROOTS allow.")
        return real

    def documents(self, brief: Brief) -> Corpus:
        """The corpus of a run that cannot be without one."""
        corpus = self.corpus(brief)
        assert corpus, "intake refuses a table, or a question in quote mode, that has no documents"
        return corpus

    def corpus(self, brief: Brief) -> Corpus | None:
        brief = self.located(brief)
        if brief.docs is None:
            return None
        # Checked at every use: a server's caller can write to the state directly.
        folder, options = self.refuse_if_outside(Path(brief.docs)), brief.options
        exclude = [*options.exclude, *brief.withheld]
        key = (folder, tuple(options.include), tuple(exclude))
        with self._lock:
            if key not in self._corpora:
                if len(self._corpora) >= OPEN_FOLDERS:
                    del self._corpora[next(iter(self._corpora))]
                corpus = open_corpus(folder, self.settings, options.include, exclude, self.notify)
                corpus.refresh()  # A folder with nothing to read is refused here.
                self._corpora[key] = corpus
            return self._corpora[key]


def _is_within(folder: Path, root: Path) -> bool:
    """A root's hidden folders are not among its documents."""
    return folder.is_relative_to(root) and not any(
        part.startswith(".") for part in folder.relative_to(root).parts
    )
