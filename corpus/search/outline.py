"""A folder at a glance, in few characters."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from ...text.language import name_of
from .index import Entry

_MAX_TITLE = 40


def outline(entries: Sequence[Entry], language: str, max_chars: int) -> str:
    """List every path, with titles if there is room. If the paths do not fit, count the files by folder."""
    head = f"{len(entries)} file{'s' * (len(entries) != 1)}"
    head += f", mostly in {name_of(language)}" if language else ""
    if len(entries) < max_chars:
        titled = f"{head}\n{_listing(entries, titles=True)}"
        if len(titled) <= max_chars:
            return titled
        bare = f"{head}\n{_listing(entries, titles=False)}"
        if len(bare) <= max_chars * 0.9:
            return bare + _fitting("\nTitles: ", _titles(entries), max_chars - len(bare))
    folders = _folders(entries, max_chars // 2)
    text = head + _fitting("\n", folders, max_chars // 2)
    return (text + _fitting("\nTitles: ", _titles(entries), max_chars - len(text)))[:max_chars]


def _listing(entries: Sequence[Entry], titles: bool) -> str:
    lines = []
    for folder, inside in groupby(sorted(entries, key=_folder), key=_folder):
        names = (
            entry.path[len(folder) :] + (f" ({_title(entry)})" if titles and _adds_title(entry) else "")
            for entry in inside
        )
        lines.append((f"{folder}: " if folder else "") + ", ".join(names))
    return "\n".join(lines)


def _folders(entries: Sequence[Entry], room: int) -> list[str]:
    """Folders, largest first and as deep as fits, and then the files at the top."""
    listed: list[str] = []
    for depth in (1, 2, 3, 4):
        counts = Counter(
            "/".join(entry.path.split("/")[:-1][:depth]) for entry in entries if "/" in entry.path
        )
        deeper = [f"{folder}/ ({count})" for folder, count in counts.most_common()]
        if listed and len(", ".join(deeper)) > room:
            break
        listed = deeper
    return listed + [entry.path for entry in entries if "/" not in entry.path]


def _titles(entries: Sequence[Entry]) -> list[str]:
    """Front pages first, as they name the subject; then the longest documents."""

    def order(entry: Entry) -> tuple[bool, int]:
        return not entry.path.lower().startswith(("readme.", "index.")), -entry.blocks

    return list(dict.fromkeys(_title(entry) for entry in sorted(entries, key=order) if entry.title))


def _fitting(label: str, items: Sequence[str], room: int) -> str:
    text = ""
    for item in items:
        longer = f"{text}, {item}" if text else label + item
        if len(longer) + 3 > room:
            return text and text + ", …"
        text = longer
    return text


def _folder(entry: Entry) -> str:
    return entry.path[: entry.path.rfind("/") + 1]


def _title(entry: Entry) -> str:
    return entry.title if len(entry.title) <= _MAX_TITLE else entry.title[: _MAX_TITLE - 1] + "…"


def _adds_title(entry: Entry) -> bool:
    return any(word[:5] not in entry.path.lower() for word in re.findall(r"\w+", entry.title.lower()))
