"""Comparing file names. A Mac saves "é" as two characters and others as one, so all are composed first."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from pathspec import GitIgnoreSpec

from ..errors import InputError


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


class Globs:
    """Patterns in .gitignore's syntax, which match in any letter case."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = [composed(pattern.removeprefix("./").lower()) for pattern in patterns]
        try:
            self._spec = GitIgnoreSpec.from_lines(self.patterns, backend="simple")
        except (ValueError, re.error):
            raise InputError(f"Not a valid glob: {', '.join(self.patterns)}.") from None

    def match(self, path: str) -> bool:
        return bool(self.patterns) and self._spec.match_file(composed(path.lower()))


def paths_within(paths: Collection[str], within: str) -> list[str]:
    """The paths that `within` names, as a file, as a folder or else as a glob. An empty name means all."""
    name = composed(within.strip().removeprefix("./").rstrip("/"))
    if name in ("", "."):
        return list(paths)
    named = [path for path in paths if composed(f"{path}/").startswith(f"{name}/")]
    return named or list(filter(Globs([name]).match, paths))


def exact_glob(path: str) -> str:
    """The glob that matches this path from the folder's top, whatever characters it holds."""
    return re.sub(r"[][*?\\]", r"\\\g<0>", f"/{path}")


def short_name(path: str, paths: Iterable[str]) -> str:
    """The shortest end of the path that names no other file."""
    parts = path.split("/")
    namesakes = [f"/{other}" for other in paths if other != path and other.endswith(parts[-1])]
    ends = ("/".join(parts[-count:]) for count in range(1, len(parts)))
    return next((end for end in ends if not any(other.endswith(f"/{end}") for other in namesakes)), path)
