"""Finding whatever looks like a citation, in the styles that people and other tools use."""

from collections.abc import Callable

import regex

from ..corpus.formats import reader_of
from ..review.quotes import CODE_SPAN
from .bracketed import OF_WORK, OWN_PART, SOURCE, TITLE, Bracketed, placed
from .citations import LINK, Citation, Mention, decoded, line_mentions
from .landmarks import STARTS, landmarks_at
from .naming import URL, WEB, file_names

_BRACKET = regex.compile(
    r"\[\[(?<in>[^\[\]\n]{1,300})\]\]|\^?\[(?<in>[^\[\]]{1,500})\]|【(?<in>[^【】]{1,500})】"
    r"|[(（](?<in>(?:[^()（）]|\([^()]{0,80}\)){1,500}+)[)）]"
)
_FULL_STOP = r"(?<=[\w)`*]{3})(?<!(?i:sec|art|fig|inc|ltd|para))\. \p{Lu}"
_SOURCE_LINE = regex.compile(
    rf"(?<=^|[.!?>|—–-]|\n)[\s*_]*(?<in>{SOURCE}[*_]*\s?[:：][*_]*[ \t]*[^\s*_](?:(?!{_FULL_STOP})[^\n])*)"
)
# What a chat tool leaves in text that is copied from it. It points at something that only that tool knows.
_TOOL_MARK = regex.compile(
    r"\ue200[^\ue201]{0,200}\ue201|\b(?:file)?cite(?:turn\d+[a-z]+\d+)+|:contentReference\[[^\]]*\](?:\{[^}]*\})?"
    r"|\\cite\w*(?:\[[^\]]*\])*\{[^}]*\}|\[cite_start\]|【[^【】.]*†[^【】.]*】"
)
_TITLE_BEFORE = regex.compile(rf"(?r)(?<!\w)(?<title>{TITLE}),? ")
_ACCORDING = regex.compile(
    rf"\b(?i:according to|as (?:stated|set out|reported|noted) in|per)\s(?:the\s)?(?<title>{TITLE})"
)
_ATTRIBUTES = regex.compile(
    r"(?ri)\b(?:according to|per|(?:stated|out|reported|noted) in|selon|laut)(?: the)? $"
)
_SAYS = regex.compile(
    r",? (?:also )?(?:say|state|show|report|note|confirm|require|provide|specifie|list|give|put|set)s\b"
)


class Scanner(Bracketed):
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
        if not landmarks or OWN_PART.match(text, stop, end):
            return []
        if named := OF_WORK.match(text, stop, end):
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
            return (
                [Mention(*link.span(), tuple(keyed))]
                if keyed
                else [Mention(*link.span(), (), label, passing=True)]
            )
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
            said
            or any(file_names(text, *link.span("label"), self.places))
            or regex.fullmatch(r"(?i)\W*(?:\d+|source|link)\W*", label)
            or (apart and regex.match(r"\s*(?:[)\];,.]|$)", text, pos=stop, endpos=end))
        ):
            return [Mention(link.start(), stop, cited)]
        return [
            Mention(link.start(), stop, cited, label, passing=not any(each.kind != "title" for each in aimed))
        ]


def _tool_mark(mark: regex.Match[str]) -> Mention:
    problem = "It is another tool's mark, which names no file."
    written = regex.sub(r"[\ue200-\ue202]", " ", mark[0]).strip()
    return Mention(
        *mark.span(), (Citation(written, problem=problem),) * (mark[0] != "[cite_start]"), aside=True
    )
