"""Telling a current document from an old one, by its own date and by its path."""

import re
from collections.abc import Callable, Iterable, Sequence

import regex

_EDGE_LINES = 15  # A document gives its own date within this many lines of its start, or at its very end.
_LONGEST_LINE = 100  # A date in a longer line is that of something else.
_YEAR = r"(?<!\d)(?:19|20)\d\d(?!\d)"
_DATE = (
    rf"(?:{_YEAR} ?[-/.年] ?\d\d?(?: ?[-/.月] ?\d\d?)?(?: ?[月日])?|\d\d?[-/.]\d\d?[-/.]{_YEAR}"
    rf"|(?:\d\d?\p{{L}}{{0,2}}\.? (?:of |de )?)?\p{{L}}{{3,10}}\.? (?:\d\d?\p{{L}}{{0,2}},? |de )?{_YEAR})"
)
_LABEL = (
    r"\b(?:last[ _]?)?(?:date[d]?|updated|last update|modified|revised|reviewed|effective|published|issued"
    r"|valid from|as of|mise? à jour|en vigueur|stand|datum|fecha)\b|(?:更新|生效|发布)?日期|更新于"
)
_OWN_DATE = regex.compile(
    rf"(?i)(?:{_LABEL})[\p{{L}} ]{{0,12}}?[\s:：=*_\"']*(?:\p{{L}}+, )?(?:{_DATE}|{_YEAR})"
)
_RETIRED = r"archived?s?|old|obsolete|superseded|deprecated|previous|legacy|ancien(?:ne)?s?|归档|旧版?"
_EDITION = re.compile(
    rf"(?<![a-z])(?:{_RETIRED}|new|current|latest|final|v\d+(?:\.\d+)*|(?:fy)?{_YEAR}(?:[-_]q?\d\d?){{0,2}})"
    r"(?![a-z])"
)


def own_date(lines: Sequence[str]) -> str:
    """The words in which a document dates itself, such as "Effective date: 1 March 2024"."""
    edges = [*lines[:_EDGE_LINES], *lines[-3:]]
    found = (_OWN_DATE.search(line) for line in edges if len(line) <= _LONGEST_LINE)
    return next((" ".join(re.sub(r"[*\"']", "", date[0]).split()) for date in found if date), "")


def is_retired(path: str) -> bool:
    return bool(re.search(rf"(?<![a-z])(?:{_RETIRED})(?![a-z])", path.lower()))


def newest_edition(path: str, paths: Callable[[], Iterable[str]]) -> str:
    """The newest of the files whose paths differ only by a year, a version or a word such as "archive"."""

    def family(other: str) -> list[str]:
        return re.findall(r"[^\W_]+", _EDITION.sub(" ", other.lower().rpartition(".")[0]))

    def age(other: str) -> tuple[bool, bool, list[int]]:
        numbers = [int(digits) for digits in re.findall(r"\d+", other)]
        return not is_retired(other), not numbers, numbers

    if not _EDITION.search(path.lower()):
        return path
    own = family(path)
    return max([path, *(other for other in paths() if family(other) == own)], key=age)
