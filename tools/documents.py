"""Search, grep, read and list. Each class's docstring and fields are what the model is told."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby, zip_longest

from pydantic.json_schema import SkipJsonSchema

from ..corpus.corpus import Corpus, Found
from ..corpus.names import composed
from ..errors import InputError
from ..models.exhibits import Exhibits, lines_of
from ..models.replies import Reply
from ..state import Absence, Evidence, Passage, ToolResult
from .tool import Outcome

HITS = 4
MATCHES = 4
MATCHES_COUNTED = 200
FILES_COUNTED = 10
READ_CHARACTERS, AROUND_A_LINE = 6_000, 2_500
SECTIONS_NAMED = 12
LISTED = 60
# A longer query is a sentence. Passages seldom hold all its words, so that is no evidence of absence.
TELLING_WORDS, TELLING_BYTES = 6, 60

Shown = Sequence[Evidence | None]


def search(
    corpus: Corpus, query: str, hits: int, seen: Shown = (), within: str = ""
) -> tuple[list[Passage], list[Absence]]:
    """The best passages that are not among those seen, and the fact of absence if there is one."""
    found = corpus.search(query, hits + min(len(seen), 4 * hits), within)
    unseen = [hit.passage for hit in found.hits if not _is_shown(hit.passage, seen)]
    return unseen[:hits], absence(query, found, within)


def _is_shown(passage: Passage, shown: Shown) -> bool:
    places = {line.place for item in shown if item for line in lines_of(item)}
    return places.issuperset(line.place for line in lines_of(passage))


def absence(query: str, found: Found, within: str = "") -> list[Absence]:
    telling = not found.hits or (len(query.split()) <= TELLING_WORDS and len(query.encode()) <= TELLING_BYTES)
    return [Absence(tool="search", query=query, within=within)] if telling and not found.complete else []


class Search(Reply):
    """Find passages by keywords."""

    query: str
    path: str = ""

    def run(self, corpus: Corpus, shown: Shown) -> Outcome:
        passages, absent = search(corpus, self.query, HITS, shown, self.path)
        return Outcome([*passages, *absent], "" if passages else "Nothing new.")


class Grep(Reply):
    """Find passages by regex."""

    pattern: str
    path: str = ""

    def run(self, corpus: Corpus, shown: Shown) -> Outcome:
        matches = corpus.grep(self.pattern, self.path, MATCHES_COUNTED)
        if not matches.passages:
            return Outcome([Absence(tool="grep", query=self.pattern, within=self.path)])
        if matches.total <= MATCHES:
            return Outcome([*matches.passages])
        # One busy file must not hide the others, and where the matches are not is worth knowing too.
        by_file = {path: list(found) for path, found in groupby(matches.passages, lambda one: one.path)}
        files = sorted(by_file, key=lambda path: -len(by_file[path]))
        spread = chain(*zip_longest(*(by_file[path] for path in files)))
        counts = ", ".join(f"{path} {len(by_file[path])}" for path in files[:FILES_COUNTED])
        whole = matches.total == len(matches.passages) and len(files) <= FILES_COUNTED
        note = f"{matches.total} passages match: {counts}{'' if whole else ', …'}. Narrow it to see others."
        return Outcome([*sorted(filter(None, spread), key=lambda one: _is_shown(one, shown))[:MATCHES]], note)


class Read(Reply):
    """Read around a line's number, or a file or folder by path."""

    source: str
    line: SkipJsonSchema[int] = 1  # A model would take this for one of the numbers that it was shown.

    def run(self, corpus: Corpus, shown: Shown) -> Outcome:
        around = self._named_passage(shown)
        if not around and (self.source.endswith("/") or self.source in ("", ".")):
            return List(path=self.source).run(corpus, shown)
        place = re.fullmatch(r"(.+):(\d{1,9})", self.source)
        path, line = (place[1], int(place[2])) if place else (self.source, self.line)
        path, line = (around.path, around.start) if around else (path, line)
        passages = corpus.folder.document(path).passages
        first = next((index for index, passage in enumerate(passages) if passage.end >= line), len(passages))
        if around:
            first = max(0, (passages.index(around) if around in passages else first) - 1)
        read: list[Evidence] = []
        room = AROUND_A_LINE if around else READ_CHARACTERS
        for index, passage in enumerate(passages[first:], first):
            if room <= 0:
                return Outcome(read, f"To go on, read {path}{_sections(passages[index:])}.")
            read.append(passage)
            room -= 0 if _is_shown(passage, shown) else len(passage.quote)
        return Outcome(read, "End of file.")

    def _named_passage(self, shown: Shown) -> Passage | None:
        if not (number := re.fullmatch(r"(e?)(\d{1,6})", self.source)):
            return None
        line = Exhibits(shown).lines.get(int(number[2]))
        # A call that format 1 first stored names a whole passage, as "e3".
        named = dict(enumerate(shown, 1)).get(int(number[2])) if number[1] else line and line.source
        if not isinstance(named, Passage):
            raise InputError(f"{self.source} is no line of a document that you were shown.")
        return named.but(start=line.place[1]) if line and not number[1] and not named.columns else named


def _sections(passages: Sequence[Passage]) -> str:
    starts = [next(group) for _, group in groupby(passages, lambda passage: passage.heading)]
    named = [f":{one.start} {one.heading.rpartition(' > ')[2]}".strip() for one in starts[:SECTIONS_NAMED]]
    return "; ".join([*named, *["…"] * (len(starts) > SECTIONS_NAMED)])


class List(Reply):
    """List files."""

    path: str = ""

    def run(self, corpus: Corpus, shown: Shown) -> Outcome:
        prefix = (
            "" if self.path in ("", ".", "/") else composed(self.path).removeprefix("./").rstrip("/") + "/"
        )
        paths = [path for path in map(composed, corpus.folder.paths()) if path.startswith(prefix)]
        if not paths:
            raise InputError(f"There is no folder {self.path!r} among the documents.")
        if len(paths) > LISTED:
            below = Counter(prefix + "".join(path.removeprefix(prefix).partition("/")[:2]) for path in paths)
            paths = [
                f"{name} ({count} files)" if name.endswith("/") else name for name, count in below.items()
            ]
        more = [f"…and {len(paths) - LISTED} more; search instead."] if len(paths) > LISTED else []
        return Outcome(
            [ToolResult(tool="list", args={"path": self.path}, quote="\n".join([*paths[:LISTED], *more]))]
        )


DocumentTool = Search | Grep | Read | List
DOCUMENT_TOOLS: dict[str, type[DocumentTool]] = {"search": Search, "grep": Grep, "read": Read, "list": List}
