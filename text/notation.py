"""What marks in a document's text mean: struck words, raised digits and the marks of notes."""

import html
import re
from collections.abc import Callable

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NOTE_MARK = r"\[\^[\w*†‡§-]{1,40}\]"
_CODE = r"(?s:```.*?```)|`[^`\n]*`"
_INSIDE = r"(?:(?!\n\s*\n|~~|<(?:del|s|strike)>)[\s\S]){1,5000}?"  # within a paragraph, up to the next mark
_STRUCK = re.compile(
    rf"{_CODE}|(?<!~)~~(?![~\s])(?P<marked>{_INSIDE})(?<![~\s])~~(?!~)"
    rf"|<(?P<tag>del|s|strike)(?:\s[^<>]*)?>(?P<tagged>{_INSIDE})</(?P=tag)>",
    re.IGNORECASE,
)
_WRITTEN = re.compile(rf"{_CODE}|(?P<note>{NOTE_MARK})|<sup>(?P<raised>[-−]?\d+)</sup>|(?P<entity>&#?\w+;)")
_RAISE = str.maketrans("0123456789-−", f"{RAISED}⁻⁻")


def struck_spans(text: str) -> list[tuple[int, int]]:
    """Where text is struck out, by `~~` or by HTML's tags, with those marks. In code they strike nothing."""
    if "~~" not in text and "</" not in text:
        return []
    return [found.span() for found in _STRUCK.finditer(text) if found.lastgroup]


def with_struck(text: str, written: Callable[[str], str]) -> str:
    """`text` with each struck part as `written` gives it."""
    if not struck_spans(text):
        return text
    return _STRUCK.sub(lambda found: written(found[found.lastgroup]) if found.lastgroup else found[0], text)


def standing(text: str) -> str:
    """`text` without what is struck out. It keeps its line breaks."""
    return with_struck(text, lambda struck: "\n" * struck.count("\n"))


def as_read(text: str) -> str:
    """`text` without the marks of notes, and with HTML's entities and raised digits as characters."""

    def read(found: re.Match[str]) -> str:
        if found["raised"]:
            return found["raised"].translate(_RAISE)
        return "" if found["note"] else html.unescape(found[0]) if found["entity"] else found[0]

    return _WRITTEN.sub(read, text)
