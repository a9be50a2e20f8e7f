"""Reading a citation that stands apart from its sentence: in brackets, after "Source:" or in a cell."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import regex

from ..corpus.formats import reader_of
from .citations import LINK, Citation, Mention
from .landmarks import Landmark, landmarks_at
from .naming import URL, WEB, Names, file_names

SOURCE = r"(?i:sources?|src|refs?|references?|citations?|cited?|evidence|quellen?|fuentes?|来源|出处)"
_CUE = (
    rf"(?:[*_]*{SOURCE}(?: \w+)?[*_]*\s?[:：][*_]*"
    r"|(?i:see(?: also)?|cf\.?|per(?: the)?|from|also|and|voir|e\.g\.,?)(?=\s))"
)
_SENTENCE = regex.compile(r"(?:\b\p{Ll}+,? ){3}|[“\"](?:[^\s”\"]+ ){5}|\d%|\p{Sc}\d")
_LAST_WORDS = regex.compile(r"[\s.,*_]*(?:\p{Ll}+ ?){0,3}")
_CUES = regex.compile(rf"[\s*_]*(?:(?<cue>{_CUE})\s*)*")
_PART = regex.compile(r"(?:[^;；()“\"]|\([^()]*\)|“[^“”]*”|\"[^\"]*\"|[()“\"])+")
_TOOL_PREFIX = regex.compile(r"[\d:]+†|F:|@")
_IBID = regex.compile(
    r"[*_]*(?i:ibid(?:em)?|id(?=\.)|idem|(?:op|loc)\. cit|same (?:source|file|document))\b\.?[*_]*"
)
_YEAR = r"(?:(?:19|20)\d\d[a-z]?\b|n\.d\.)"
_AUTHOR = r"\p{Lu}[\p{L}'’.&-]*(?:,? (?:\p{Lu}[\p{L}'’.&-]*|and|&|of|et al\.?)){0,6}"
_AUTHOR_YEAR = regex.compile(rf"{_AUTHOR},? {_YEAR}")
_DATE = regex.compile(
    r"(?i)(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ber|ch|il|ust)|[ety])?\b"
    r"|(?:fy|fiscal|year|since|in|as|from|until|spring|summer|autumn|fall|winter)\b"
)
_AUTHOR_BEFORE = regex.compile(r"(?r)(?<!\w)\p{Lu}[\p{L}'’-]+(?: et al\.?| (?:and|&) \p{Lu}[\p{L}'’-]+)? ")
TITLE = r"[*_“\"]?\p{Lu}[\w'’&-]*(?: (?:(?:of|and|&) )?[\p{Lu}\d][\w'’&-]*){0,7}[*_”\"]?"
OF_WORK = regex.compile(rf"\s(?:of|in)\s(?:the\s)?(?<title>{TITLE})?")
OWN_PART = regex.compile(r",? (?:above|below|of this)\b")
_SQUARED = regex.compile(
    r"\[\p{Lu}[^\[\]]{2,}\](?=[.,;\[]|\s*$|\s*\|)", regex.MULTILINE
)  # not "[Customer] shall"
_BEFORE_PAGE = regex.compile(r"\p{Lu}[\w-]+(?=:\d[\d–-]*$)")  # AR:12
_PLACED_WORK = regex.compile(r"(?<![\w'’])(?=\S)")
NO_FILE = "It names a place, but no file."
_UNPAGED = ("word", "sheets", "epub")


class Bracketed:
    """It reads one report in order, since "ibid." means the work that was cited last."""

    def __init__(self, names: Names) -> None:
        self.names, self.places = names, names.places
        self.cited: list[Citation] = []  # the latest last
        # The citations behind a mark such as `[1]`, or None if it is no such mark.
        self.keyed: Callable[[str, int], list[Citation] | None] = lambda *_: None

    def _bracket(self, text: str, bracket: regex.Match[str], floor: int, taken: set[int]) -> list[Mention]:
        start, end = bracket.span("in")
        if bracket[0][0] in "[【^" and (cited := self.keyed(bracket["in"], start)) is not None:
            return [Mention(*bracket.span(), tuple(cited), aside=True)] if cited else []
        year = regex.compile(_YEAR).match(text, start, end)
        author = year and _AUTHOR_BEFORE.match(text, max(floor, start - 80), start - 1)
        if year and author and not _DATE.match(author[0]):  # Smith et al. (2020, p. 3)
            landmarks, stop = landmarks_at(text, year.end(), end, True)
            work = self.names.work(f"{author[0]}{year[0]}")
            if stop == end and (work.paths or landmarks or " " in author[0].strip() or self.names.entries):
                return [Mention(*bracket.span(), placed(work, landmarks), aside=True)]
        found = self._listed(text, start, end, bracket[0][0] in "【^" or bracket[0][1] in "[@", taken)
        whole = len(found) == 1 and (found[0].start, found[0].end) == (start, end)
        return [replace(found[0], start=bracket.start(), end=bracket.end(), aside=True)] if whole else found

    def _listed(self, text: str, start: int, end: int, sure: bool, taken: set[int]) -> list[Mention]:
        """The citations between semicolons. With `sure`, a part that cannot be read is reported."""
        found: list[Mention] = []
        for part in _PART.finditer(text, start, end):
            cues = _CUES.match(text, *part.span())
            at, stop = cues.end() if cues else part.start(), part.start() + len(part[0].rstrip(" \t\r\n*_"))
            sure = sure or bool(
                cues and any(regex.search("[:：]|per the", cue) for cue in cues.captures("cue"))
            )
            top = part.end() - len(part[0].lstrip())
            if at < stop and taken.isdisjoint(range(at, stop)) and not LINK.search(text, at, stop):
                mentions = list(self._part(text, at, stop, sure, bool(found)))
                if mentions and mentions[0].start == at:
                    mentions[0] = replace(mentions[0], start=top)
                self.cited += [mention.citations[-1] for mention in mentions]
                found += mentions
        return found

    def _part(self, text: str, start: int, end: int, sure: bool, follows: bool) -> Iterator[Mention]:
        prefix = _TOOL_PREFIX.match(text, start, end)
        at = prefix.end() if prefix else start
        files = list(file_names(text, at, end, self.places))
        for file, following in zip(files, [*(each.start for each in files[1:]), end], strict=False):
            before = text[at : file.start] if file is files[0] else ""
            leading, _ = landmarks_at(text, at, file.start, False) if before else ([], at)
            is_title = sure or len(before.split()) < 3 or before.rstrip()[-1] in ",:(—–"
            if not (leading or (is_title and not _SENTENCE.search(before))):
                return  # a remark in brackets, which is read as prose is
            landmarks, stop = landmarks_at(
                text, file.end + (text[file.end : end][:1] == ")" and "(" in before), following, True
            )
            stop = end if following == end and _LAST_WORDS.fullmatch(text, stop, end) else stop
            yield Mention(
                start if file is files[0] else file.start,
                stop,
                placed(self.names.file(file.written), leading + landmarks),
            )
        if files:
            return
        if urls := list(URL.finditer(text, at, end)):
            if sure or urls[0].start() == at:
                yield Mention(start, urls[-1].end(), tuple(Citation(url[0], problem=WEB) for url in urls))
        elif _SENTENCE.search(text, at, end) and regex.search(r"[(\[][^()\[\]]*[)\]]\W*$", text[at:end]):
            return  # a sentence with a citation of its own, as after "Evidence:"
        elif mention := self._titled(text, at, end, sure, follows):
            yield replace(mention, start=start)

    def _titled(self, text: str, start: int, end: int, sure: bool, follows: bool) -> Mention | None:
        """A work that is named by anything but its file."""
        if again := _IBID.match(text, start, end):
            landmarks, stop = landmarks_at(text, again.end(), end, True)
            last = self.cited[-1] if self.cited else Citation(again[0], problem="Nothing is cited before it.")
            return Mention(start, stop, placed(last, landmarks) if landmarks else (last,))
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
                start, stop, placed(self.cited[-1], landmarks) if follows else self._unnamed(landmarks)
            )
        if (keyed := self.keyed(name, start)) and not name[0].isdecimal():
            return Mention(start, stop, placed(keyed[0], landmarks) if landmarks else tuple(keyed))
        dated = _AUTHOR_YEAR.fullmatch(name) and not _DATE.match(name)
        short = len(name.split()) <= 8 and not regex.match(r"[\d\p{Sc}~≈<>+-]+(?<!\b\d{4})(?!\d)", name)
        if not (sure or dated or (short and (pinned or name[0].isupper() or name[0] in '“"*'))):
            return None
        squared = _SQUARED.match(text, start - 1) if start else None
        certain = bool(sure or dated or pinned or squared)
        work = self.names.work(name, by_title=certain or " " in name)
        headed = regex.match(r"(.+?)(?:[,:]| [>—–-]) (?=\S)", text, pos=start, endpos=split)
        if work.problem and headed and (shorter := self.names.work(headed[1], by_title=certain)).paths:
            captions, stop = landmarks_at(text, headed.end(1), end, True)
            stop = end if sure or _LAST_WORDS.fullmatch(text, stop, end) else stop
            return Mention(start, stop, placed(shorter, captions or landmarks))
        if work.problem and not certain:
            return None
        work = work if certain or self.names.works.named(name) else replace(work, guessed=True)
        stop = end if _LAST_WORDS.fullmatch(text, stop, end) else stop
        cited = placed(work, landmarks) if landmarks else (work,)
        return Mention(
            start,
            end if sure and not regex.search(r"[“\"]", text[stop:end]) else stop,
            cited,
            passing=not certain and not self.names.works.named(name),
        )

    def _unnamed(self, landmarks: list[Landmark]) -> tuple[Citation, ...]:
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
        paths = tuple(
            dict.fromkeys([*(path for one in self.cited[:-30:-1] for path in one.paths), *self.names.files])
        )
        paths = paths or (tuple(self.places.paths.values()) if len(self.places.paths) <= 20 else ())
        return placed(Citation("", paths, guessed=True, problem="" if paths else NO_FILE), landmarks)


def placed(work: Citation, landmarks: list[Landmark]) -> tuple[Citation, ...]:
    """A citation for each place. In "p. 3, Table 2" or "§8.1 (Caps)", the second only describes the first."""
    path = work.paths[0] if work.paths else work.written
    reader = reader_of(path)
    kinds = [("page", "leaf")] if (reader.extracts and reader.name not in _UNPAGED) or work.guessed else []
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
