"""Reading a citation that stands apart from its sentence: in brackets, after "Source:" or in a cell."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from .citations import LINK, Citation, Mention
from .landmarks import landmarks_at
from .naming import URL, WEB, file_names
from .titles import DATE, LAST_WORDS, SENTENCE, YEAR, Titles, placed

SOURCE = r"(?i:sources?|src|refs?|references?|citations?|cited?|evidence|quellen?|fuentes?|来源|出处)"
_CUE = (
    rf"(?:[*_]*{SOURCE}(?: \w+)?[*_]*\s?[:：][*_]*"
    r"|(?i:see(?: also| generally)?|cf\.?|per(?: the)?|from|also|and|voir|e\.g\.)[*_,]*(?=\s))"
)
_CUES = regex.compile(rf"[\s*_]*(?:(?<cue>{_CUE})[\s*_]*)*")
_PART = regex.compile(r"(?:[^;；()“\"]|\([^()]*\)|“[^“”]*”|\"[^\"]*\"|[()“\"])+")
_LINKED = regex.compile(rf"{LINK.pattern}|\w\]\[\w")
_TOOL_PREFIX = regex.compile(r"(?:oai_citation)?[\d:]+[†‡]|F:|@")
_AUTHOR_BEFORE = regex.compile(r"(?r)(?<!\w)\p{Lu}[\p{L}'’-]+(?: et al\.?| (?:and|&) \p{Lu}[\p{L}'’-]+)? ")
_ENDS_CLAUSE = regex.compile(r"(?m)(?<=[\w%.] \([^()]*\))(?:[.,;]|$)")
# ("Deal") gives a short name, though at the end of a sentence it may cite a title.
DEFINES = regex.compile(
    r"\((?:\p{Ll}+,? )*[*_]*[“\"‘'][^“”\".]{1,30}[”\"’'][*_]*\)"
    r"(?:(?![.;])|(?<=(?:(?:\p{Lu}|\.\w)\S* \(|\(\p{Ll})[^(]*))"
)


class Bracketed(Titles):
    def _bracket(self, text: str, bracket: regex.Match[str], floor: int, taken: set[int]) -> list[Mention]:
        start, end = bracket.span("in")
        is_square = bracket[0][0] in "[【^"
        # In round brackets, a number is more often that of an item, or a loss.
        may_be_key = is_square or not bracket["in"][0].isdecimal() or _ENDS_CLAUSE.match(text, bracket.end())
        if may_be_key and (cited := self.keyed(bracket["in"], start, known=not is_square)) is not None:
            return [Mention(*bracket.span(), tuple(cited), aside=True)] if cited else []
        if not is_square and DEFINES.match(text, bracket.start()):
            return []
        year = regex.compile(YEAR).match(text, start, end)
        author = year and _AUTHOR_BEFORE.match(text, max(floor, start - 80), start - 1)
        if year and author and not DATE.match(author[0]):  # Smith et al. (2020, p. 3)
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
            if at < stop and taken.isdisjoint(range(at, stop)) and not _LINKED.search(text, at, stop):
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
            if not (leading or (is_title and not SENTENCE.search(before))):
                return  # a remark in brackets, which is read as prose is
            work = self.names.file(file.written)
            after = file.end + (text[file.end : end][:1] in tuple(")]") and bool(set(before) & set("([")))
            landmarks, stop = self._places_in(work, text, after, following, sure)
            stop = end if following == end and LAST_WORDS.fullmatch(text, stop, end) else stop
            yield Mention(start if file is files[0] else file.start, stop, placed(work, leading + landmarks))
        if files:
            return
        if urls := list(URL.finditer(text, at, end)):
            if sure or urls[0].start() == at:
                yield Mention(start, urls[-1].end(), tuple(Citation(url[0], problem=WEB) for url in urls))
        elif not text[at : at + 1].isdecimal() and (
            keyed := self.keyed(text[at:end], at, known=text[at : at + 1] != "[")
        ):
            yield Mention(start, end, tuple(keyed))
        elif SENTENCE.search(text, at, end) and regex.search(r"[(\[][^()\[\]]*[)\]]\W*$", text[at:end]):
            return  # a sentence with a citation of its own, as after "Evidence:"
        elif mention := self._titled(text, at, end, sure, follows):
            yield replace(mention, start=start)
