"""A piece of a passage as a model reads it: its words, without the markup that only costs tokens."""

import html
import re

from ..text.notation import as_read, with_struck
from .formats import reader_of
from .formats.encoded import without_base64
from .pieces import unwrapped

_LOCAL_LINK = re.compile(r"(?<![\w\]])!?\[([^\[\]]+)\]\((?!https?:|mailto:)[^()\s]*\)")
_NEXT_CELL = re.compile(r"<t[dh]\b[^<>]*>", re.IGNORECASE)
_WEB_LINK = re.compile(
    r"""<a\s[^<>]*?href=["']((?:https?|mailto):[^"'<>]*)[^<>]*>([^<>]*)</a>""", re.IGNORECASE
)
_BREAK = re.compile(r"</?(?:br|p|div|li|d[dt]|h\d|title)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)


def shown(text: str, path: str) -> str:
    """Struck words are named as such, so that no prompt need explain their marks."""
    reader = reader_of(path).name
    text = without_base64(text)
    if reader != "source":
        text = with_struck(text, lambda struck: f"[struck out: {struck}]")
    text = unwrapped(_from_html(text) if reader == "html" else text)
    return re.sub(r"(?<=\S) {2,}(?=\|)", " ", _LOCAL_LINK.sub(r"\1", text))


def _from_html(markup: str) -> str:
    """A row has a bar between its cells, so that an empty one keeps its place."""
    markup = re.sub(r"<sup>.*?</sup>", lambda raised: as_read(raised[0]), _WEB_LINK.sub(r"[\2](\1)", markup))
    before, *cells = (html.unescape(_TAG.sub("", _BREAK.sub(" ", part))) for part in _NEXT_CELL.split(markup))
    return " ".join(f"{before} {' | '.join(cells)}".split()) if cells else before.strip() or markup
