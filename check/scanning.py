"""Finding whatever looks like a citation, in the styles that people and other tools use."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import regex

from ..corpus.formats import reader_of
from ..review.quotes import CODE_SPAN
from .citations import LINK, Citation, Mention, decoded, line_mentions
from .landmarks import STARTS, Landmark, landmarks_at
from .naming import URL, WEB, Names, file_names

SOURCE = r"(?i:sources?|src|refs?|references?|citations?|cited?|evidence|quellen?|fuentes?|来源|出处)"
_CUE = rf"(?:[*_]*{SOURCE}(?: \w+)?[*_]*\s?[:：][*_]*|(?i:see(?: also)?|cf\.?|per|from|also|and|voir|e\.g\.,?)(?=\s))"
_CUES = regex.compile(rf"[\s*_]*(?:(?<cue>{_CUE})\s*)*")
_BRACKET = regex.compile(
    r"\[\[(?<in>[^\[\]\n]{1,300})\]\]|\^?\[(?<in>[^\[\]]{1,500})\]|【(?<in>[^【】]{1,500})】"
    r"|[(（](?<in>(?:[^()（）]|\([^()]{0,80}\)){1,500}+)[)）]"
)
_FULL_STOP = r"(?<=[\w)`*]{3})(?<!(?i:sec|art|fig|inc|ltd|para))\. \p{Lu}"
_SOURCE_LINE = regex.compile(
    rf"(?<=^|[.!?>|—–-]|\n)[\s*_]*(?<in>{SOURCE}[*_]*\s?[:：][*_]*[ \t]*[^\s*_](?:(?!{_FULL_STOP})[^\n])*)"
)
_PART = regex.compile(r"(?:[^;；()“\"]|\([^()]*\)|“[^“”]*”|\"[^\"]*\"|[()“\"])+")
_TOOL_PREFIX = regex.compile(r"[\d:]+†|F:|@")
# What a chat tool leaves in text that is copied from it. It points at something that only that tool knows.
_TOOL_MARK = regex.compile(
    r"\ue200[^\ue201]{0,200}\ue201|\b(?:file)?cite(?:turn\d+[a-z]+\d+)+|:contentReference\[[^\]]*\](?:\{[^}]*\})?"
    r"|\\cite\w*(?:\[[^\]]*\])*\{[^}]*\}|\[cite_start\]|【[^【】.]*†[^【】.]*】"
)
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
_TITLE = r"[*_“\"]?\p{Lu}[\w'’&-]*(?: (?:(?:of|and|&) )?[\p{Lu}\d][\w'’&-]*){0,7}[*_”\"]?"
_OF_WORK = regex.compile(rf"\s(?:of|in)\s(?:the\s)?(?<title>{_TITLE})?")
_TITLE_BEFORE = regex.compile(rf"(?r)(?<!\w)(?<title>{_TITLE}),? ")
_ACCORDING = regex.compile(
    rf"\b(?i:according to|as (?:stated|set out|reported|noted) in|per)\s(?:the\s)?(?<title>{_TITLE})"
)
_ATTRIBUTES = regex.compile(
    r"(?ri)\b(?:according to|per|(?:stated|out|reported|noted) in|selon|laut)(?: the)? $"
)
_SAYS = regex.compile(
    r",? (?:also )?(?:say|state|show|report|note|confirm|require|provide|specifie|list|give|put|set)s\b"
)
_OWN_PART = regex.compile(r",? (?:above|below|of this)\b")
_SQUARED = regex.compile(
    r"\[\p{Lu}[^\[\]]{2,}\](?=[.,;\[]|\s*$|\s*\|)", regex.MULTILINE
)  # not "[Customer] shall"
_PLACED_WORK = regex.compile(r"(?<![\w'’])(?=\S)")
NO_FILE = "It names a place, but no file."
_PAGED = ("pdf", "image", "mail", "slides")


class Scanner:
    """It reads one report in order, since "ibid." means the work that was cited last."""

    def __init__(self, names: Names) -> None:
        self.names, self.places = names, names.places
        self.cited: list[Citation] = []  # the latest last
        # The citations behind a mark such as `[1]`, or None if it is no such mark.
        self.keyed: Callable[[str, int], list[Citation] | None] = lambda *_: None

    def mentions(self, text: str, start: int, end: int, bare: bool = False) -> list[Mention]:
        """Those of `text[start:end]`, in order. `bare` says that it is meant to hold nothing else."""
        code = {at for span in CODE_SPAN.finditer(text, start, end) for at in range(*span.span())}
        finders: list[tuple[int, int, Callable[[], list[Mention]]]] = []

        def each(
            pattern: regex.Pattern[str], rank: int, read: Callable[[regex.Match[str]], list[Mention]]
        ) -> None:
            matches = (one for one in pattern.finditer(text, start, end) if one.start() not in code)
            finders.extend((one.start(), rank, lambda one=one: read(one)) for one in matches)

        exact = line_mentions(text, start, end, self.places)
        taken = {at for one in exact for at in range(one.start, one.end)}
        finders += [(one.start, 0, lambda one=one: [one]) for one in exact]
        finders += [(start, 1, lambda: self._listed(text, start, end, True, taken))] * bare
        each(_TOOL_MARK, 1, lambda mark: [_tool_mark(mark)])
        each(LINK, 2, lambda link: self._link(text, link, end))
        each(_SOURCE_LINE, 3, lambda line: self._listed(text, *line.span("in"), True, taken))
        each(_BRACKET, 3, lambda bracket: self._bracket(text, bracket, start, taken))
        each(URL, 4, lambda url: [Mention(*url.span(), (Citation(url[0], problem=WEB),), url[0], True)])
        each(STARTS, 6, lambda place: self._place_first(text, place.start(), start, end))
        each(_ACCORDING, 7, lambda named: self._attributed(text, named, end))
        for name in file_names(text, start, end, self.places):
            if name.start not in code or text[name.start] == "`":
                finders.append((name.start, 5, lambda name=name: self._in_prose(text, *name, end)))
        found: list[Mention] = []
        held: set[int] = set()
        for at, _, read in sorted(finders, key=lambda finder: finder[:2]):
            for mention in () if at in held else read():
                if held.isdisjoint(span := range(mention.start, mention.end)):
                    held.update(span)
                    found.append(mention)
                    self.cited += [one for one in mention.citations[-1:] if one.paths or not mention.passing]
        return sorted(found, key=lambda mention: mention.start)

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
            sure = sure or bool(cues and any(regex.search("[:：]", cue) for cue in cues.captures("cue")))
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
            if not (sure or leading or len(before.split()) < 3 or before.rstrip()[-1] in ",:(—–"):
                return  # a remark in brackets, which is read as prose is
            landmarks, stop = landmarks_at(
                text, file.end + (text[file.end : end][:1] == ")" and "(" in before), following, True
            )
            stop = end if following == end and not regex.search(r"\w", text[stop:end]) and sure else stop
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
        landmarks, stop = landmarks_at(text, split, end, True)
        name = text[start:split].strip(" \n,:(>—–-")
        pinned = any(name or each.kind != "exhibit" for each in landmarks)
        if not name and (named := _OF_WORK.match(text, stop, end)) and named["title"]:
            name, stop = named["title"], named.end()
        if not name:
            if _OWN_PART.match(text, stop) or not (pinned or follows or sure) or not landmarks:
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
            return Mention(start, end if sure else stop, placed(shorter, captions or landmarks))
        if work.problem and not certain:
            return None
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

    def _in_prose(self, text: str, start: int, stop: int, written: str, end: int) -> list[Mention]:
        landmarks, stop = landmarks_at(text, stop, end, False)
        cited = (
            landmarks or _ATTRIBUTES.search(text, max(0, start - 30), start) or _SAYS.match(text, stop, end)
        )
        work = self.names.file(written)
        if not (cited or work.paths or reader_of(written).extracts):  # such as a program's own config.yaml
            return []
        return [Mention(start, stop, placed(work, landmarks), passing=not cited)]

    def _place_first(self, text: str, at: int, floor: int, end: int) -> list[Mention]:
        """In prose: "page 3 of a.pdf", "the Lease, clause 4", or only "Section 8.1"."""
        landmarks, stop = landmarks_at(text, at, end, False)
        if not landmarks or _OWN_PART.match(text, stop, end):
            return []
        if named := _OF_WORK.match(text, stop, end):
            after = named.start("title") if named["title"] else named.end()
            file = next(file_names(text, after, min(end, after + 300), self.places), None)
            if file and file.start == after:
                return [Mention(at, file.end, placed(self.names.file(file.written), landmarks))]
            if named["title"]:
                return [
                    Mention(
                        at, named.end(), placed(self.names.work(named["title"]), landmarks), named["title"]
                    )
                ]
        before = _TITLE_BEFORE.match(text, max(floor, at - 100), at)
        title = before["title"].split() if before else []
        for name in (" ".join(title[first:]) for first in range(min(len(title), 2))):
            if (work := self.names.work(name, by_title=False)).paths:
                return [Mention(at, stop, placed(work, landmarks))]
        return [Mention(at, stop, self._unnamed(landmarks), text[at:stop], passing=True)]

    def _attributed(self, text: str, named: regex.Match[str], end: int) -> list[Mention]:
        at, stop = named.span("title")
        landmarks, stop = landmarks_at(text, stop, end, False)
        file = next(file_names(text, at, min(end, stop + 100), self.places), None)
        if STARTS.search(text, at, named.end() + 2) or (file and file.start <= named.end() + 2):
            return []
        work = self.names.work(named["title"])
        if work.problem and named[0][0] in "pP":  # "per Order Form"
            return []
        return [Mention(at, stop, placed(work, landmarks), named["title"], passing=not landmarks)]

    def _link(self, text: str, link: regex.Match[str], end: int) -> list[Mention]:
        label, (path, mark, fragment) = link["label"], link["target"].partition("#")
        if not path or text[link.start() - 1 : link.start()] == "!" or path.startswith("mailto:"):
            keyed = self.keyed(label.strip("\\[]"), link.start()) if not path else None
            return [Mention(*link.span(), tuple(keyed))] if keyed else []
        shown = [
            each for one in self._listed(text, *link.span("label"), False, set()) for each in one.citations
        ]
        if URL.match(path):
            work = next(
                (each for each in shown if each.paths and not each.guessed),
                Citation(link["target"], problem=WEB),
            )
        else:
            work = self.names.file(decoded(regex.sub(r"^sandbox:|\?.*", "", path)), link=True)
        aimed, _ = landmarks_at(mark + fragment, 0, len(fragment) + 1, False)
        after, stop = landmarks_at(text, link.end(), end, False) if work.paths else ([], link.end())
        said = [each.landmark for each in shown if each.landmark]
        cited = (
            placed(work, list(dict.fromkeys([*(said or aimed), *after])))
            if work.paths or not URL.match(path)
            else (work,)
        )
        apart = regex.compile(r"(?r)(?:[(\[:;.]|\)\s?,)\s*$").search(
            text, max(0, link.start() - 5), link.start()
        )
        if (
            shown
            or regex.fullmatch(rf"\W*(?:\d+|{SOURCE}|link|here)\W*", label)
            or (apart and regex.match(r"\s*(?:[)\];,.]|$)", text, pos=stop, endpos=end))
        ):
            return [Mention(link.start(), stop, cited)]
        return [
            Mention(link.start(), stop, cited, label, passing=not any(each.kind != "title" for each in aimed))
        ]


def placed(work: Citation, landmarks: list[Landmark]) -> tuple[Citation, ...]:
    """A citation for each place. In "p. 3, Table 2" or "§8.1 (Caps)", the second only describes the first."""
    path = work.paths[0] if work.paths else work.written
    reader = reader_of(path)
    kinds = [("page", "leaf")] if reader.name in _PAGED or work.guessed else []
    kinds += [("slide",), ("cells",)] if reader.extracts or reader.name == "csv" else [("lines",)]
    exact = [one for each in kinds for one in landmarks if one.kind in each]
    named = [one for one in landmarks if one.kind in ("clause", "title", "sheet") and not one.loose]
    captions = [one for one in landmarks if one.kind == "title"][-1:]
    chosen = exact + named * (reader.name == "mail") or named or captions or landmarks[:1]
    whole = Citation(work.written, work.paths, guessed=work.guessed, problem=work.problem)
    if chosen and work.problem.startswith("No such file"):  # So exact a citation was meant to be followed.
        whole = replace(whole, problem="")
    return tuple(replace(whole, landmark=one) for one in chosen) or (work,)


def _tool_mark(mark: regex.Match[str]) -> Mention:
    problem = "It is another tool's mark, which names no file."
    written = regex.sub(r"[\ue200-\ue202]", " ", mark[0]).strip()
    return Mention(
        *mark.span(), (Citation(written, problem=problem),) * (mark[0] != "[cite_start]"), aside=True
    )
