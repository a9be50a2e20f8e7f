"""Finding whatever looks like a citation, in the styles that people and other tools use."""

from collections.abc import Callable

import regex

from ..corpus.formats import reader_of
from ..review.quotes import CODE_SPAN
from .bracketed import SOURCE, Bracketed
from .citations import LINK, Citation, Mention, decoded, line_mentions
from .landmarks import STARTS, landmarks_at
from .naming import URL, WEB, file_names
from .titles import OF_WORK, OWN_PART, TITLE, TITLE_BEFORE, placed

_BRACKET = regex.compile(
    r"\[\[(?<in>[^\[\]\n]{1,300})\]\]|\^?\[(?<in>[^\[\]]{1,500})\]|[【〔⟦](?<in>[^【】〕⟧]{1,500})[】〕⟧]"
    r"|(?<=\s)(?:\{(?<in>[^{}\n]{1,200}\.\p{L}[^{}\n]{1,200})\}|<(?<in>[^<>=\n]{1,200}\.\p{L}[^<>=\n]{1,200})>)"
    r"|[(（](?<in>(?:[^()（）]|\([^()]{0,80}\)){1,500}+)[)）]"
)
# Every way to raise a mark. Our readers write `^(…)` where Unicode has no raised characters.
RAISED = (
    r"(?:<sup\b[^<>]*>(?<in>.{1,300}?)</sup>|\$\^\{?(?<in>[^{}$]{1,40})\}?\$|\^\((?<in>(?:[^()]|\([^()]*\)){1,300}+)\)"
    r"|(?<!\[)\^(?:(?<in>\[?\d[\d,–-]*\]?)\^|(?<in>\d{1,3}(?:[,–-]\d{1,3})*)\b)"
    r"|(?<in>⁽?[⁰¹²³⁴-⁹]+(?:(?:[,˒⸴⁻]|⁾⁽) ?[⁰¹²³⁴-⁹]+)*⁾?|[†‡]+(?!\w)))"
)
# Copied text loses the raising, as in "it rose.2 Then".
_UNRAISED = r"(?<=(?:\p{L}{3}|[)%”\"]|\b\d{4})[.,;][”\"]?)(?<in>\d\d?(?:,\d\d?)*)(?=\s+\D|\s*$)"
_RAISED = regex.compile(rf"{RAISED}|(?<plain>{_UNRAISED})")
_POWER = regex.compile(
    r"(?<=(?<![\w.,])10)|(?<=(?<![\w'’.-])(?:[ckm]?m|ft|in|[A-Za-z\d]))(?:\^|<sup>)?[23²³]"
)
_BY_REFERENCE = regex.compile(r"\[(?<label>[^\[\]\n^]*\p{L}{2}[^\[\]\n]*)\]\[(?<key>[^\[\]\n]+)\]")
_TAG = regex.compile(
    r"<(cite|citation|source|ref)\b(?:>(?<in>[^<>]{1,300})</\1>|\s(?<in>[^<>]{1,300}?)\s?/>)"
)
_PIN = r"(?:at |§§? ?|¶¶? ?|pp?\. ?)\d[\w.()–-]*(?<!\.)"
# A lawyer's citation is a sentence of its own: "Id. at 4." or "See Lease § 2."
_CITING_SENTENCE = regex.compile(
    r"(?<=[\p{Ll}\d)%][.!?][”\"]? )(?<in>(?:[*_]*(?:See(?: also)?|Cf\.)[*_]* )?"
    rf"(?:(?:[*_]*I(?:bi)?d\.[*_]*|Ex(?:hibit|h?\.) \w{{1,3}})(?:,? {_PIN})?|{TITLE},? {_PIN}))"
    r"(?=\.?(?:\s+\P{Ll}|\s*$))(?:(?=\.)|(?<=\.[*_]*))"
)
# A cell, or the end of a line, that is nothing but a name and a place.
_CITING_END = regex.compile(
    rf"(?:\G|[—–|] )\s*(?<in>(?:{TITLE}|\S+\.\p{{L}}{{2,4}}`?),? (?:{_PIN}|(?<=, )[“\"][^“”\"]+[”\"]))\.?\s*$"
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
            # Brackets that turn out to be a remark may hold others that cite.
            matches = pattern.finditer(text, start, end, overlapped=pattern is _BRACKET)
            finders.extend((m.start(), rank, lambda m=m: read(m)) for m in matches if m.start() not in code)

        exact = line_mentions(text, start, end, self.places)
        taken = {at for one in exact for at in range(one.start, one.end)}
        finders += [(one.start, 0, lambda one=one: [one]) for one in exact]
        finders += [(start, 1, lambda: self._listed(text, start, end, True, taken))] * bare
        each(_TOOL_MARK, 1, lambda mark: [_tool_mark(mark)])
        each(_RAISED, 1, lambda mark: self._raised(text, mark))
        each(_TAG, 1, lambda tag: _joined(tag, self._listed(text, *tag.span("in"), True, taken)))
        each(_BY_REFERENCE, 2, self._by_reference)
        each(_CITING_SENTENCE, 2, lambda one: self._listed(text, *one.span("in"), True, taken))
        each(_CITING_END, 2, lambda one: _followed(self._listed(text, *one.span("in"), False, taken)))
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

    def _raised(self, text: str, mark: regex.Match[str]) -> list[Mention]:
        """A raised number may be a power, unless it has a note or follows punctuation."""
        at, (start, end) = mark.start(), mark.span("in")
        if _POWER.match(text, at) and "[" not in mark["in"]:
            return []
        is_mark = not mark["plain"] and (text[at - 1 : at] in tuple('.,;:!?”" ') or "[" in mark["in"])
        if not regex.search(r"\]\([^#]", mark["in"]) and (
            cited := self.keyed(mark["in"], at, True, not is_mark)
        ):
            return [Mention(*mark.span(), tuple(cited), aside=True)]
        if start == at or not regex.search(r"\p{L}", mark["in"]):
            return []
        return _joined(
            mark, self.mentions(text, start, end) or self._listed(text, start, end, is_mark, set())
        )

    def _by_reference(self, link: regex.Match[str]) -> list[Mention]:
        """A link such as `[words][1]`, which is not two marks."""
        if self.keyed(link["label"], link.start()) is not None:
            return []
        cited = self.keyed(link["key"], link.start(), known=True)
        return [Mention(*link.span(), tuple(cited), link["label"])] if cited else []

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
        before = TITLE_BEFORE.match(text, max(floor, at - 100), at)
        title = before["title"].split() if before else []
        for name in (" ".join(title[first:]) for first in range(min(len(title), 2))):
            if (work := self.names.work(name, by_title=False)).paths:
                return [Mention(at, stop, placed(work, landmarks), text[at:stop])]
        return [Mention(at, stop, self._unnamed(landmarks, text, at), text[at:stop], passing=True)]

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
            keyed = self.keyed(label, link.start()) if not path else None
            return (
                [Mention(*link.span(), tuple(keyed))]
                if keyed
                else [Mention(*link.span(), (), label, passing=True)]
            )
        shown = [
            each for one in self._listed(text, *link.span("label"), False, set()) for each in one.citations
        ]
        if is_remote := bool(URL.match(path) or regex.match(r"(?!file:|sandbox:)[\w-]+://", path)):
            # An upload has an address, so the link's words must name the file too.
            uploaded = self.names.work(regex.sub(r"[\\\[\]]|\|.*", "", label), by_title=False)
            shown += [uploaded] * any(one.rpartition("/")[2] in decoded(path) for one in uploaded.paths)
            named = (each for each in shown if each.paths and not each.guessed)
            work = next(named, Citation(link["target"], problem=WEB))
        else:
            work = self.names.file(decoded(regex.sub(r"^sandbox:|\?.*", "", path)), link=True)
        aimed, _ = landmarks_at(mark + fragment, 0, len(fragment) + 1, False)
        after, stop = landmarks_at(text, link.end(), end, False) if work.paths else ([], link.end())
        said = [each.landmark for each in shown if each.landmark]
        cited = (
            placed(work, list(dict.fromkeys([*(said or aimed), *after])))
            if work.paths or not is_remote
            else (work,)
        )
        apart = regex.compile(r"(?r)(?:[(\[:;.]|\)\s?,)\s*$").search(
            text, max(0, link.start() - 5), link.start()
        )
        if (
            said
            or label.lstrip("\\").startswith("[")
            or any(file_names(text, *link.span("label"), self.places))
            or regex.fullmatch(r"(?i)\W*(?:\d+|source|link)\W*", label)
            or (apart and regex.match(r"\s*(?:[)\];,.]|$)", text, pos=stop, endpos=end))
        ):
            return [Mention(link.start(), stop, cited)]
        return [
            Mention(link.start(), stop, cited, label, passing=not any(each.kind != "title" for each in aimed))
        ]


def _followed(found: list[Mention]) -> list[Mention]:
    return [one for one in found if all(each.paths and each.written for each in one.citations)]


def _joined(wrapper: regex.Match[str], found: list[Mention]) -> list[Mention]:
    """One mention, which takes in the markup around these."""
    cited = tuple(each for one in found for each in one.citations)
    return [Mention(*wrapper.span(), cited, aside=True)] if cited else []


def _tool_mark(mark: regex.Match[str]) -> Mention:
    problem = "It is another tool's mark, which names no file."
    written = regex.sub(r"[\ue200-\ue202]", " ", mark[0]).strip()
    return Mention(
        *mark.span(), (Citation(written, problem=problem),) * (mark[0] != "[cite_start]"), aside=True
    )
