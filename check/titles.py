"""Reading a citation that names its work by a title, an author or "ibid.", or names only a place."""

from dataclasses import replace
from typing import Protocol

import regex

from ..corpus.formats import reader_of
from .citations import Citation, Mention
from .landmarks import Landmark, landmarks_at
from .naming import Names

SENTENCE = regex.compile(r"(?:\b\p{Ll}+,? ){3}|[“\"](?:[^\s”\"]+ ){5}|\d%|\p{Sc}\d")
LAST_WORDS = regex.compile(r"[\s.,*_]*\(?(?:\p{Ll}+ ?){0,3}\)?\.?")
_IBID = regex.compile(
    r"[*_]*(?i:ibid(?:em)?|id(?=\.)|idem|(?:op|loc)\. cit|same (?:source|file|document))\b\.?[*_]*"
)
_SUPRA = regex.compile(r"[^;]{0,80}?(?:(?:supra|above)[*_,]* (?:note|n\.?) ?(\d+)|\(n\.? ?(\d+)\))")
YEAR = r"(?:(?:19|20)\d\d[a-z]?\b|n\.d\.)"
_AUTHOR = r"\p{Lu}[\p{L}'’.&-]*(?:,? (?:\p{Lu}[\p{L}'’.&-]*|and|&|of|et al\.?)){0,6}"
_AUTHOR_YEAR = regex.compile(rf"{_AUTHOR},? {YEAR}")
DATE = regex.compile(
    r"(?i)(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ber|ch|il|ust)|[ety])?\b"
    r"|(?:fy|fiscal|year|since|in|as|from|until|spring|summer|autumn|fall|winter)\b"
)
TITLE = r"[*_“\"]?\p{Lu}[\w'’&-]*(?: (?:(?:of|and|&) )?[\p{Lu}\d][\w'’&-]*){0,7}[*_”\"]?"
TITLE_BEFORE = regex.compile(rf"(?r)(?<!\w)(?<title>{TITLE}),? [(\[]?")
OF_WORK = regex.compile(rf"\s(?:of|in)\s(?:the\s)?(?<title>{TITLE})?")
OWN_PART = regex.compile(r",? (?:above|below|of this)\b")
# Square brackets that end a clause, and so not "[Customer] shall".
_SQUARED = regex.compile(r"(?m)\[(?:\p{Lu}|(?<!\w\[)\p{L})[^\[\]]+\](?=[.,;\[]|\s*$|\s*\|)")
# Where a work's name may end, with a heading or a bare page number after it.
_AFTER_NAME = regex.compile(
    r"(?<=[^\s,:])(?:[,:#]|\s?[>›→—|]|\s[–/-]|(?=\s[“\"‘(§]|\s(?:at )?\d[\d–-]*\.?$))"
)
_SECTION = regex.compile(
    r"[\s,:#>›→—|–/-]*(?:(?<page>\d{1,3}(?:[–-]\d{1,3})?)\.?"
    r"|(?<written>(?:§|(?i:section|under|heading):?\s)?[\s*_(]*(?<quote>[“\"‘'])?(?<title>[^\n]+?)[”\"’'*_).]*))"
)
_PLACED_WORK = regex.compile(r"(?<![\w'’])(?=\S)")
_BEFORE_PAGE = regex.compile(r"\p{Lu}[\w-]+(?=:\d[\d–-]*$)")  # AR:12
_FIGURE = regex.compile(r"[\d\p{Sc}~≈<>+-]++(?<!\b\d{4})(?!(?<=-)\p{Lu})")  # not a year, nor "10-K"
_CAPITAL = regex.compile(r"(?:^(?:\d+-)?|^\S+(?: \S+)?[,:] )[\p{Lu}“\"*]")
_LONGEST_NAME = 14  # words
NO_FILE = "It names a place, but no file."
_UNPAGED = ("word", "sheets", "epub")


class Keyed(Protocol):
    def __call__(
        self, inside: str, at: int, raised: bool = ..., known: bool = ...
    ) -> list[Citation] | None: ...


class Titles:
    """It reads one report in order, since "ibid." means the work that was cited last."""

    def __init__(self, names: Names) -> None:
        self.names, self.places = names, names.places
        self.cited: list[Citation] = []  # the latest last
        # The citations behind a mark such as `[1]`, or None if it is no such mark.
        self.keyed: Keyed = lambda inside, at, raised=False, known=False: None

    def _titled(self, text: str, start: int, end: int, sure: bool, follows: bool) -> Mention | None:
        """A work that is named by anything but its file."""
        if again := _IBID.match(text, start, end) or _SUPRA.match(text, start, end):
            noted = again.lastindex and self.keyed(f"^{again[again.lastindex]}", 0)
            last = (noted or self.cited or [Citation(again[0], problem="Nothing is cited before it.")])[-1]
            landmarks, stop = landmarks_at(text, again.end(), end, True)
            return Mention(start, stop, placed(last, landmarks))
        starts = (word.start() for word in _PLACED_WORK.finditer(text, start, min(end, start + 250)))
        split = next((at for at in starts if landmarks_at(text, at, end, False)[0]), end)
        split = paged.end() if (paged := _BEFORE_PAGE.match(text, start, split)) else split
        landmarks, stop = landmarks_at(text, split, end, True)
        name = " ".join(text[start:split].split()).strip(" ,:(>—–-")
        pinned = any(name or each.kind != "exhibit" for each in landmarks)
        if not name and (named := OF_WORK.match(text, stop, end)) and named["title"]:
            name, stop = named["title"], named.end()
        if not name:
            if OWN_PART.match(text, stop) or not (pinned or follows or sure) or not landmarks:
                return None
            return Mention(
                start,
                stop,
                placed(self.cited[-1], landmarks) if follows else self._unnamed(landmarks, text, start),
            )
        is_short = len(name.split()) <= _LONGEST_NAME and not SENTENCE.search(name)
        dated = _AUTHOR_YEAR.fullmatch(name) and not DATE.match(name)
        squared = start and _SQUARED.match(text, start - 1)
        is_name = not _FIGURE.match(name) and (pinned or squared or _CAPITAL.search(name))
        if not (sure or dated or is_name):
            return None
        certain = bool(sure or dated or (is_short and (pinned or (squared and name[0].isupper()))))
        work = self.names.work(name, by_title=certain or (is_short and self._may_name(name)))
        cuts = [] if self.names.works.named(name) else _AFTER_NAME.finditer(text, start, end)
        for cut in [one.start() for one in cuts if one.start() < split][4::-1]:  # The rest may be a place.
            shorter = self.names.work(head := text[start:cut])
            places, last = self._places_in(shorter, text, cut, end, sure) if shorter.paths else ([], cut)
            exact = [one for one in places if one.kind != "title" or not one.loose]
            if not (certain or head.isupper() or self._may_name(head) or any(not x.loose for x in exact)):
                continue
            if exact or (work.problem and last > cut):
                work, landmarks, stop, certain = shorter, exact if sure else places, last, True
                break
            work = shorter if work.problem and shorter.paths and certain else work
        if work.problem and not certain:
            return None  # It stays in its sentence, and is listed if it looks like a source.
        # Two words may only be a company's name, and a small letter after a comma opens a remark.
        is_title = len(name.split()) > 2 and not regex.search(r", \p{Ll}", name)
        passing = not (certain or is_title or self.names.works.named(name))
        is_all = LAST_WORDS.fullmatch(text, stop, end) or (sure and not set('“"') & set(text[stop:end]))
        cited = placed(replace(work, guessed=True) if passing else work, landmarks)
        return Mention(start, end if is_all else stop, cited, passing=passing)

    def _may_name(self, name: str) -> bool:
        """One plain word is on the first page of many a file, so a file's name or an entry must have it."""
        is_listed = self.names.work(name, by_title=False).paths
        return bool(is_listed) or not name.isalpha() or self.names.works.is_in_a_name(name)

    def _places_in(
        self, work: Citation, text: str, at: int, end: int, sure: bool
    ) -> tuple[list[Landmark], int]:
        """The places after a work. Only its file can tell a long heading from a quotation or a remark."""
        landmarks, stop = landmarks_at(text, at, end, True)
        rest = _SECTION.fullmatch(text, at, end)
        if not rest or len(work.paths) != 1 or any(not one.loose for one in landmarks):
            return landmarks, stop
        if rest["title"] and self.names.works.is_title(work.paths[0], rest["title"]):
            return [], end
        if rest["page"]:
            return [Landmark(f"p. {rest['page']}", "page", rest["page"], loose=True)], end
        # Quoted words must be in the file, though a PDF may only draw them and a reference may give a title.
        is_quoted = rest["quote"] and text[at] == "," and (len(landmarks), stop) == (1, end)
        is_binding = is_quoted and not (sure or _has_pages(work.paths[0]))
        if is_binding or self.names.works.has_heading(work.paths[0], rest["title"]):
            return [Landmark(rest["written"].strip(), "title", rest["title"])], end
        return landmarks, stop

    def _unnamed(self, landmarks: list[Landmark], text: str, at: int) -> tuple[Citation, ...]:
        """A place with no file may be in any file that the report names, most likely the latest."""
        if self.cited and self.cited[-1].problem and self.cited[-1].landmark:
            return placed(self.cited[-1], landmarks)
        own = rf"(?m)^#+ [*_]*(?:Section )?{regex.escape(landmarks[0].value)}\b"
        cites_clauses = any(one.landmark and one.landmark.kind == "clause" for one in self.cited[-3:])
        if (
            landmarks[0].written[:3].lower() == "sec"
            and not cites_clauses
            and regex.search(own, self.names.text)
        ):
            return placed(Citation("", problem="It may be a section of the report itself."), landmarks)
        before = TITLE_BEFORE.match(text, max(0, at - 100), at)
        latest = [self.names.work(before["title"])] if before else []
        paths = (path for one in [*latest, *self.cited[:-200:-1]] for path in one.paths)
        paths = tuple(dict.fromkeys([*paths, *self.names.files]))
        paths = paths or (tuple(self.places.paths.values()) if len(self.places.paths) <= 20 else ())
        return placed(Citation("", paths, guessed=True, problem="" if paths else NO_FILE), landmarks)


def placed(work: Citation, landmarks: list[Landmark]) -> tuple[Citation, ...]:
    """A citation for each place. In "p. 3, Table 2" or "§8.1 (Caps)", the second only describes the first."""
    path = work.paths[0] if work.paths else work.written
    reader = reader_of(path)
    kinds = [("page", "leaf")] if _has_pages(path) or work.guessed else []
    kinds += [("slide",), ("cells",)] if reader.extracts or reader.name == "csv" else [("lines",)]
    exact = [one for each in kinds for one in landmarks if one.kind in each]
    named = [one for one in landmarks if one.kind in ("clause", "title", "sheet") and not one.loose]
    captions = [one for one in landmarks if one.kind == "title"][-1:]
    chosen = exact + named * (reader.name == "mail") or named or captions or landmarks[:1]
    whole = Citation(work.written, work.paths, guessed=work.guessed, problem=work.problem)
    if any(not one.loose for one in chosen) and work.problem.startswith(
        "No such file"
    ):  # So exact a citation was meant to be followed.
        whole = replace(whole, problem="")
    return tuple(replace(whole, landmark=one) for one in chosen) or (work,)


def _has_pages(path: str) -> bool:
    reader = reader_of(path)
    return reader.extracts and reader.name not in _UNPAGED
