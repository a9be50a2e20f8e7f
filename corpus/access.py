"""Which files of a folder may be read. The listing and a request for one path apply the same rules."""

import os
import re
import stat
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from ..errors import Unreadable
from ..text.decoding import decode
from ..text.lines import split_lines
from ..text.safe import printable
from .names import Globs, composed

# Each .gitignore in force: how much of a path to drop and what to put before it, to make it relative.
_Ignores = tuple[tuple[int, str, GitIgnoreSpec], ...]
_NEVER_DOCUMENTS = ("node_modules", "__pycache__")
_OUTSIDE = "it is outside the folder"
_IN_ICLOUD = "it is only in iCloud; download it in Finder first"
# Newer systems keep such a file's name, and mark it. Opening it would download it.
_DATALESS, _RECALLED_ON_ACCESS = 0x4000_0000, 0x40_0000  # on macOS, and on Windows


class Access:
    def __init__(self, root: Path, include: Iterable[str], exclude: Iterable[str]) -> None:
        self._root = str(root)
        self._prefix = self._root.rstrip(os.sep) + os.sep
        self._include = Globs(include)
        self._exclude = Globs(exclude)
        self._repository = next((folder for folder in (root, *root.parents) if _is_repository(folder)), root)
        self._above = [folder for folder in root.parents if folder.is_relative_to(self._repository)][::-1]

    def walk(self) -> tuple[dict[str, os.stat_result], dict[str, str]]:
        """The files that may be read, and why others cannot be. Files that a rule hides are in neither."""
        files: dict[str, os.stat_result] = {}
        refused: dict[str, str] = {}
        pending = [("", self._outer_ignores())]
        while pending:
            folder, ignores = pending.pop()
            try:
                entries = list(os.scandir(self._prefix + folder))
            except OSError as error:
                refused[printable(folder) or "."] = reason_for(error)
                continue
            if any(entry.name == ".gitignore" for entry in entries):
                ignores += self._ignores_in(folder)
            for entry in entries:
                path = folder + entry.name
                is_folder = entry.is_dir(follow_symlinks=False)
                if evicted := self._evicted(folder, entry.name, ignores):
                    refused[printable(evicted)] = _IN_ICLOUD
                if self._rule_against(path, entry.name, is_folder, ignores):
                    continue
                if is_folder:
                    pending.append((path + "/", ignores))
                elif self._included(path):
                    try:
                        if not path.isascii() and printable(path) != path:
                            raise Unreadable("its name is not valid UTF-8")
                        status = os.lstat(self._follow(path)) if entry.is_symlink() else entry.stat()
                        if not stat.S_ISDIR(status.st_mode):  # a linked folder is listed under its own name
                            files[path] = _regular(status)
                    except (Unreadable, OSError) as error:
                        refused[printable(path)] = reason_for(error)
        return dict(sorted(files.items())), refused

    def locate(self, path: str) -> tuple[str, os.stat_result]:
        """Where a file really is. Raises Unreadable or OSError if it may not or cannot be read."""
        parts = path.split("/")
        if not parts[0] or ".." in parts or os.path.splitdrive(path)[0] or (os.sep != "/" and os.sep in path):
            raise Unreadable(_OUTSIDE)
        if "\0" in path or printable(path) != path:
            raise Unreadable("there is no such file")
        self._check(path)
        location = self._follow(path)
        folder, name = os.path.split(location)
        if not os.path.lexists(location) and os.path.lexists(f"{folder}/.{name}.icloud"):
            raise Unreadable(_IN_ICLOUD)
        status = _regular(os.lstat(location))
        if not self._included(path):
            raise Unreadable("it is not among the included files")
        return location, status

    def may_enter(self, folder: str) -> bool:
        """Whether the rules let this subfolder's files be read."""
        try:
            self._check(folder, is_folder=True)
        except Unreadable:
            return False
        return True

    def _evicted(self, folder: str, name: str, ignores: _Ignores) -> str | None:
        """The path of the document that this name stands for, if it is iCloud's placeholder of one."""
        if not (name.endswith(".icloud") and name.startswith(".")):
            return None
        name = name[1:].removesuffix(".icloud")
        path = folder + name
        is_wanted = self._included(path) and not self._rule_against(path, name, False, ignores)
        return path if is_wanted and not os.path.lexists(self._prefix + path) else None

    def _follow(self, path: str) -> str:
        """Resolve links. What they lead to must be readable under its own name too."""
        location = os.path.realpath(self._prefix + path)
        if not (location + os.sep).startswith(self._prefix):
            raise Unreadable("it is a link that leaves the folder")
        target = location[len(self._prefix) :].replace(os.sep, "/")
        if target != path:
            try:
                self._check(target)
            except Unreadable:
                raise Unreadable("it is a link to a hidden or ignored file") from None
        return location

    def _check(self, path: str, is_folder: bool = False) -> None:
        folder, ignores = "", self._outer_ignores()
        for name in path.split("/"):
            ignores += self._ignores_in(folder)
            if reason := self._rule_against(folder + name, name, is_folder or folder + name != path, ignores):
                raise Unreadable(reason)
            folder += name + "/"

    def _rule_against(self, path: str, name: str, is_folder: bool, ignores: _Ignores) -> str | None:
        if name.startswith((".", "~$")):  # Word keeps a hidden ~$ file beside an open document
            return "it is hidden"
        if name in _NEVER_DOCUMENTS:
            return f"{name} is never read"
        path += "/" * is_folder
        if self._exclude.match(path):
            return "it is excluded"
        return "it is ignored by .gitignore" if ignores and _is_ignored(path, ignores) else None

    def _included(self, path: str) -> bool:
        return not self._include.patterns or self._include.match(path)

    def _ignores_in(self, folder: str) -> _Ignores:
        rules = _gitignore(self._prefix + folder)
        return ((len(folder), "", rules),) if rules else ()

    def _outer_ignores(self) -> _Ignores:
        """The rules of the repository around the folder, unless they ignore the folder itself."""
        ignores = tuple(
            (0, Path(self._root).relative_to(folder).as_posix() + "/", rules)
            for folder in self._above
            if (rules := _gitignore(f"{folder}{os.sep}"))
        )
        return () if _is_ignored("", ignores) else ignores


def reason_for(error: Unreadable | OSError) -> str:
    if isinstance(error, Unreadable):
        return error.reason
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return "there is no such file"
    return (error.strerror or "it cannot be opened").lower()


def _regular(status: os.stat_result) -> os.stat_result:
    if stat.S_ISLNK(status.st_mode):  # still a link after resolving
        raise Unreadable("it is a link that loops")
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("it is a folder" if stat.S_ISDIR(status.st_mode) else "it is not a regular file")
    if (
        getattr(status, "st_flags", 0) & _DATALESS
        or getattr(status, "st_file_attributes", 0) & _RECALLED_ON_ACCESS
    ):
        raise Unreadable("it is only in the cloud; download it first")
    return status


def _is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    for drop, prefix, rules in reversed(ignores):  # the nearest file that has an opinion wins
        verdict = rules.check_file(composed(prefix + path[drop:])).include
        if verdict is not None:
            return verdict
    return False


def _gitignore(folder: str) -> GitIgnoreSpec | None:
    location = folder + ".gitignore"
    try:
        if stat.S_ISREG(os.lstat(location).st_mode):  # like git, follow no link here
            return _parse_gitignore(Path(location).read_bytes())
    except (OSError, Unreadable):
        pass
    return None


@lru_cache(maxsize=256)
def _parse_gitignore(data: bytes) -> GitIgnoreSpec:
    lines = split_lines(composed(decode(data).text))
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines), backend="simple")


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, and so do we."""
    try:
        GitIgnoreSpec.from_lines([line], backend="simple")
    except (ValueError, re.error):
        return False
    return True
