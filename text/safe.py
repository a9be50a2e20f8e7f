"""Make text from a document, a file name or a model safe to show."""

import json
import re
from typing import Any

import regex
from rich.cells import cell_len

from .sentences import split_sentences

_SEQUENCE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"  # colours and cursor moves
    r"|(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90\x98\x9c-\x9f\n]*(?:\x07|\x1b\\|\x9c)"  # titles
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_ODD_BREAK = re.compile(r"[\r\x0b\x0c\u2028\u2029]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")  # what undecodable bytes in a file name become
_INVISIBLE = regex.compile(r"(?!\n)[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")  # Excel for East Asia takes the wide forms too.
_NUMBER = re.compile(r"-\d+([.,]\d+)?")
_WORD = regex.compile(r"\p{Han}|[^\W\p{Han}]+")


def plain(text: str) -> str:
    """The text without terminal escapes, control characters or bidi overrides. Tabs and newlines stay."""
    text = _CONTROL.sub("", _SEQUENCE.sub("", text)).replace("\r\n", "\n")
    return _SURROGATE.sub("\ufffd", _ODD_BREAK.sub(" ", text))


def printable(text: str) -> str:
    """The text with "?" for each lone surrogate, which no encoding can hold."""
    return text.encode(errors="replace").decode()


def one_line(text: str, limit: int | None = None) -> str:
    line = re.sub(r"[ \t\n]+", " ", plain(text)).strip()
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def gist(quote: str, claim: str, room: int) -> str:
    """The quote on one line. If it exceeds `room`, it starts at the sentence most like the claim."""
    if cell_len(whole := one_line(quote)) <= room:
        return whole
    wanted = set(_WORD.findall(claim.casefold()))
    parts = split_sentences(quote)
    likeness = [sum(map(len, wanted.intersection(_WORD.findall(one.casefold())))) for one in parts]
    first = likeness.index(max(likeness))
    return one_line(("… " if first else "") + " ".join(parts[first:]), 2 * room)


def visible_json(encoded: str) -> str:
    """The same JSON value, with its invisible characters written as escapes rather than removed."""
    return _INVISIBLE.sub(lambda match: json.dumps(match[0])[1:-1], encoded)


def exact(value: Any, indent: int | None = None) -> str:
    """A tool's arguments with nothing hidden, so that what is approved is what runs."""
    return visible_json(json.dumps(value, ensure_ascii=False, indent=indent, default=str))


def csv_cell(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would run it as a formula. A negative number stays."""
    text = plain(text)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
