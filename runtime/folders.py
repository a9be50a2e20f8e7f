"""Opening a folder for search: the one place that joins it to its cache and its embedder."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..corpus.corpus import Corpus
from ..corpus.folder import Folder
from ..corpus.names import exact_glob
from ..models.embedders import choose_embedder
from ..settings import Settings


def open_corpus(
    root: Path,
    settings: Settings,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    notify: Callable[[str], None] = lambda _: None,
) -> Corpus:
    """It is indexed when it is first searched or refreshed."""
    folder = Folder(root, include, exclude)
    indexes = settings.index_folder().resolve()
    # A home inside the folder must not be read as documents: the index would chase its own changes.
    own = [path for path in (indexes, indexes.with_name("threads")) if folder.root in path.parents]
    if escaped := [exact_glob(f"{path.relative_to(folder.root).as_posix()}/") for path in own]:
        folder = Folder(root, folder.include, dict.fromkeys([*folder.exclude, *escaped]))
    return Corpus(folder, indexes, choose_embedder(settings, notify), notify)
