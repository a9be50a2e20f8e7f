"""Opening a folder for search."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..corpus.corpus import Corpus
from ..corpus.folder import Folder
from ..settings import Settings


def open_corpus(
    root: Path,
    settings: Settings,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    notify: Callable[[str], None] = lambda text: None,
) -> Corpus:
    corpus = Corpus(Folder(root, include, exclude), settings.index_folder(), notify=notify)
    corpus.refresh()
    return corpus
