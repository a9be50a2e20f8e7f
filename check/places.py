"""From a path as somebody wrote it to a file of the folder."""

import os
import posixpath
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PurePosixPath

import regex
from rapidfuzz import fuzz, process

from ..corpus.folder import Folder
from ..corpus.names import composed


class Places:
    """The folder's files by name. `base` is where the citing file lies, which its links start from."""

    def __init__(self, folder: Folder, base: Path | None = None) -> None:
        self.root = Path(folder.root).resolve()
        self.base = base
        self.paths = {_canonical(path): path for path in folder.paths()}
        self.by_name: defaultdict[str, list[str]] = defaultdict(list)
        for canonical, path in self.paths.items():
            self.by_name[posixpath.basename(canonical)].append(path)
        self.suffixes = {PurePosixPath(name).suffix.lower() for name in self.by_name} - {""}
        # This is true if any path holds a space, or other punctuation that would usually end a path.
        self.spaced = any(regex.search(r"[^\w./-]", path) for path in self.paths)
        self._stems = {posixpath.splitext(path)[0] for path in self.paths}
        self._found: dict[tuple[str, bool], list[str]] = {}

    def has_name(self, written: str) -> bool:
        return posixpath.basename(_canonical(written)) in self.by_name

    def find(self, written: str, link: bool = False) -> list[str]:
        """The files that it may mean: one, none, or several for a path's end that is not unique."""
        if (written, link) not in self._found:
            self._found[written, link] = self._find(_canonical(written), link)
        return self._found[written, link]

    def find_loosely(self, written: str) -> list[str]:
        """The files of that name, whatever its case and folders. An upload loses those, or gains others."""
        return self._by_plain_name.get(_plain_name(written), [])

    @cached_property
    def _by_plain_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.paths.values():
            found.setdefault(_plain_name(path), []).append(path)
        return found

    def is_misspelt(self, written: str) -> bool:
        """Whether it is a file's path, folder and all, with the ending mistyped or left out."""
        path = _canonical(written)
        return "/" in path and posixpath.splitext(path)[0] in self._stems

    def nearest(self, written: str) -> str | None:
        """The file that a wrong path was probably meant to be."""
        path = _canonical(written).lower()
        name = posixpath.basename(path)
        names = process.extractOne(name, list(self.by_name), scorer=fuzz.ratio, processor=str.lower)
        if not names or names[1] < 80:
            return None
        return max(self.by_name[names[0]], key=lambda other: fuzz.ratio(path, other))

    def _find(self, path: str, link: bool) -> list[str]:
        if not self.has_name(path):
            return []
        beside = self._inside(self.base / path) if self.base else None
        parts = path.lstrip("/").split("/")
        # `docs/a.md` names `a.md` when the folder itself is called `docs`.
        trimmed = [
            "/".join(parts[n:]) for n in range(1, len(parts)) if self.root.parts[-n:] == tuple(parts[:n])
        ]
        tries = [beside if link else None, path, beside, self._inside(Path(path)), *trimmed, path.lstrip("/")]
        exact = next((self.paths[each] for each in tries if each in self.paths), None)
        namesakes = self.by_name[parts[-1]]
        return [exact] if exact else [one for one in namesakes if f"/{_canonical(one)}".endswith(f"/{path}")]

    def _inside(self, file: Path) -> str | None:
        try:
            return _canonical(
                Path(os.path.realpath(file.parent), file.name).relative_to(self.root).as_posix()
            )
        except ValueError:
            return None


def _canonical(path: str) -> str:
    return posixpath.normpath(composed(path).replace("\\", "/"))


def _plain_name(path: str) -> str:
    return regex.sub(r"[\s_-]", "", posixpath.basename(_canonical(path)).casefold())
