"""Where a cited passage is now that the documents may have changed."""

import difflib
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from rapidfuzz import fuzz

from ..corpus.document import Document, still_holds
from ..corpus.folder import Folder
from ..corpus.formats import reader_of
from ..errors import Unreadable
from ..state import Passage
from .quotes import words
from .relaid import same_drawing, same_words

_DISTINCTIVE = 30  # characters; shorter text that turns up in another file may be there by chance
_SIMILAR = 55  # percent of words in common, in order, for text to be an edit of the passage

State = Literal["unchanged", "moved", "changed", "gone"]


@dataclass(frozen=True)
class Relocation:
    state: State
    passage: Passage | None  # its place and text now
    diff: str = ""
    places: int = 1  # how many places hold the moved text; `passage` is the likeliest


def relocate(passage: Passage, folder: Folder) -> Relocation:
    """Look at its own lines, then in its file, then in other files. Only the same text counts as moved."""
    document = _readable(folder, passage.path)
    if document:
        if still_holds(document.lines, passage):
            return Relocation("unchanged", _at(document, passage.start, passage.end, passage))
        if (
            found := _moved(passage, [document])
            or _relaid(passage, document, folder)
            or _changed(passage, document)
        ):
            return found
    others = [path for path in folder.paths() if path != passage.path]
    name = PurePosixPath(passage.path).name
    namesakes = [path for path in others if PurePosixPath(path).name == name and not document]
    for paths in (namesakes, others if len(passage.quote.strip()) >= _DISTINCTIVE else []):
        if found := _moved(passage, [each for path in paths if (each := _readable(folder, path))]):
            return found
    renamed = _readable(folder, namesakes[0]) if len(namesakes) == 1 else None
    return (renamed and _changed(passage, renamed)) or Relocation("gone", None)


def _readable(folder: Folder, path: str) -> Document | None:
    try:
        return folder.document(path)
    except Unreadable:
        return None


def _at(document: Document, start: int, end: int, old: Passage, column: int | None = None) -> Passage:
    """The passage at these lines; for part of a long line, as many columns as `old` had."""
    now = document.passage(start, end)
    if not old.columns:
        return now
    first = old.columns[0] - 1 if column is None else column
    quote = document.lines[start - 1][first : first + len(old.quote)]
    return now.but(quote=quote, columns=(first + 1, first + len(quote)))


def _moved(passage: Passage, documents: list[Document]) -> Relocation | None:
    if not passage.quote.strip():
        return None
    wanted = passage.quote.split("\n")
    places = []
    for document in documents:
        for index, line in enumerate(document.lines):
            if passage.columns:
                column = line.find(passage.quote)
                while column >= 0:
                    places.append(_at(document, index + 1, index + 1, passage, column))
                    column = line.find(passage.quote, column + len(passage.quote))
            elif line == wanted[0] and list(document.lines[index : index + len(wanted)]) == wanted:
                places.append(_at(document, index + 1, index + len(wanted), passage))
    return _likeliest(passage, places)


def _relaid(passage: Passage, document: Document, folder: Folder) -> Relocation | None:
    """An extracted document's lines are our own making, and another version of its reader makes others."""
    if not reader_of(passage.path).extracts or not passage.quote.strip():
        return None
    ranges = same_words(passage, document) or same_drawing(passage, document, folder.text_layer(document))
    if (passage.start, passage.end) in ranges:
        return Relocation("unchanged", document.passage(passage.start, passage.end))
    return _likeliest(passage, [document.passage(*lines) for lines in ranges])


def _likeliest(passage: Passage, places: list[Passage]) -> Relocation | None:
    if not places:
        return None
    best = min(
        places,
        key=lambda place: (
            place.page != passage.page,
            place.heading != passage.heading,
            abs(place.start - passage.start),
        ),
    )
    return Relocation("moved", best, places=len(places))


def _changed(passage: Passage, document: Document) -> Relocation | None:
    text = "\n".join(document.lines)
    match = fuzz.partial_ratio_alignment(passage.quote, text)
    if not match or not passage.quote.strip() or not text.strip():
        return None
    first = text.count("\n", 0, match.dest_start) + 1
    if passage.columns:
        now = _at(
            document, first, first, passage, match.dest_start - text.rfind("\n", 0, match.dest_start) - 1
        )
    else:
        last = text.count("\n", 0, max(match.dest_start, match.dest_end - 1)) + 1
        now = document.passage(*_best_fit(passage.quote, document, first, last))
    if _likeness(passage.quote, now.quote) < _SIMILAR:
        return None
    lines = difflib.unified_diff(passage.quote.split("\n"), now.quote.split("\n"), lineterm="", n=1)
    return Relocation(
        "changed", now, "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))
    )


def _best_fit(quote: str, document: Document, first: int, last: int) -> tuple[int, int]:
    """Move each end a few lines to where it fits best, since an edit may have added or removed lines."""

    def fit(start: int, end: int) -> tuple[float, int]:
        return _likeness(quote, "\n".join(document.lines[start - 1 : end])), start - end

    last = max(
        range(max(first, last - 8), min(len(document.lines), last + 8) + 1), key=lambda n: fit(first, n)
    )
    first = max(range(max(1, first - 8), min(last, first + 8) + 1), key=lambda n: fit(n, last))
    return first, last


def _likeness(old: str, new: str) -> float:
    before, after = words(old), words(new)
    return fuzz.ratio(before, after) if before else fuzz.ratio(old, new)
