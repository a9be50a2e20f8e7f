"""Opening a folder for search: the one place that joins it to its cache and its embedder."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..corpus.corpus import Corpus
from ..corpus.folder import Folder
from ..corpus.names import exact_glob
from ..models.embedders import choose_embedder
from ..settings import Settings

Notify = Callable[[str], None]


def open_corpus(
    root: Path,
    settings: Settings,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    notify: Notify = lambda text: None,
) -> Corpus:
    """Ready to search: indexed, and embedded if that is quick."""
    corpus = unindexed_corpus(root, settings, include, exclude, notify)
    corpus.refresh()
    return corpus


def unindexed_corpus(
    root: Path, settings: Settings, include: Iterable[str], exclude: Iterable[str], notify: Notify
) -> Corpus:
    folder = Folder(root, include, exclude)
    indexes = settings.index_folder()
    # A home inside the folder must not be read as documents: the index would chase its own changes.
    own = [path.relative_to(folder.root) for path in _own_folders(indexes) if folder.root in path.parents]
    if own:
        escaped = [exact_glob(f"{path.as_posix()}/") for path in own]
        folder = Folder(root, folder.include, dict.fromkeys([*folder.exclude, *escaped]))
    return Corpus(folder, indexes, choose_embedder(settings, notify), notify)


def _own_folders(indexes: Path) -> list[Path]:
    return [indexes.resolve(), indexes.resolve().with_name("threads")]
