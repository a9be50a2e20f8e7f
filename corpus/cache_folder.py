"""Where a folder's index, embeddings and extracted text are kept."""

import contextlib
import hashlib
import json
from pathlib import Path

from .folder import Folder

# Release 0.1.0 put its readers in the name too, so these stay as they were then.
_FIRST_READERS = {
    "markdown": "md mdx markdown mdown mkd qmd rmd",
    "html": "html htm xhtml",
    "notebook": "ipynb",
    "csv": "csv tsv",
    "ini": "ini toml cfg conf",
    "yaml": "yaml yml",
    "source": "py pyi js jsx mjs ts tsx go rs java kt scala swift cs rb php c h cc cpp hpp lua",
    "pdf": "pdf",
    "word": "docx",
}


def cache_folder(indexes: Path, folder: Folder) -> Path:
    """Its name holds no version, so embeddings outlast an upgrade. One with the old name is taken over."""
    identity = [str(folder.root), folder.include, folder.exclude]
    readers = {each: (name, 1) for name, extensions in _FIRST_READERS.items() for each in extensions.split()}
    cache, old = (indexes / _digest(each) for each in (identity, [2, readers, *identity]))
    with contextlib.suppress(OSError):  # There is none, or the new one is already in use.
        old.rename(cache)
    return cache


def _digest(identity: object) -> str:
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
