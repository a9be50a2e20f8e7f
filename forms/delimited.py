"""A CSV file as rows, with all that is needed to write it again in its own manner."""

import csv
import io
import re
from dataclasses import dataclass

from ..errors import Unreadable

_SEPARATORS = ",;\t|"
_NAMED = re.compile(r'"?sep=(.)"?[,;]*(?:\r\n?|\n)', re.IGNORECASE)  # a first line that Excel obeys
_QUOTED = re.compile(r'"[^"]*"')
_LINE_END = re.compile(r"\r\n?|\n")
_SPACE = re.compile(r"[^\S\t]")
_SAMPLE = 100_000  # characters


@dataclass(frozen=True)
class Delimited:
    rows: list[list[str]]
    separator: str = ""  # none in a file of one column
    line_end: str = "\r\n"
    preamble: str = ""
    encoding: str = "utf-8-sig"

    def encode(self, rows: list[list[str]]) -> bytes:
        """Excel takes a file for UTF-8 only if it has a byte-order mark, so a change of encoding adds one."""
        out = io.StringIO()
        # It puts only its own line ends in quotes, so it is given both, and the file's are put in after.
        writer = csv.writer(out, delimiter=self.separator or ",")
        lines = [self.preamble]
        for row in rows:
            writer.writerow(row)
            lines.append(out.getvalue().removesuffix("\r\n") + self.line_end)
            out.seek(0)
            out.truncate()
        try:
            return "".join(lines).encode(self.encoding)
        except UnicodeEncodeError:
            return "".join(lines).encode("utf-8-sig")


def split_rows(text: str, encoding: str = "utf-8") -> Delimited:
    named = _NAMED.match(text)
    body = text[named.end() :] if named else text
    outside = _QUOTED.sub('"', body[:_SAMPLE])
    lines = [_SPACE.sub(" ", line) for line in _LINE_END.split(outside) if line.strip()]
    separator = named[1] if named else _separator(lines)
    reader = csv.reader(
        io.StringIO(body, newline=""),
        delimiter=separator or "\0",
        skipinitialspace=bool(separator) and f'{separator} "' in outside,
        strict=True,
    )
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        if "limit" in str(error):
            raise Unreadable(
                f"row {len(rows) + 1} has an unclosed quotation mark or too long a cell"
            ) from None
        if separator:
            raise Unreadable(
                f"row {len(rows) + 1} has a quotation mark that is unclosed or out of place"
            ) from None
        rows = [[line] for line in _LINE_END.split(body)]
    line_end = _LINE_END.search(outside)
    return Delimited(
        rows, separator, line_end[0] if line_end else "\r\n", named[0] if named else "", encoding
    )


def _separator(lines: list[str]) -> str:
    """The mark that parts most lines. In a plain list of questions, commas are only punctuation."""

    def fit(mark: str) -> tuple[int, bool, int]:
        counts = [line.count(mark) for line in lines if mark in line]
        regular = max(map(counts.count, set(counts)), default=0)
        unlike_prose = re.compile(rf"{re.escape(mark)}(?! |(?<=\d,)\d{{3}}\b)")
        is_tight = any(map(unlike_prose.search, lines))
        # With a space after each mark, only a line of short names shows that they are no punctuation.
        names = (line for line in lines if mark in line and "?" not in line)
        has_names = any(line.count(" ") <= 2 * line.count(mark) for line in names)
        enough = len(counts) >= 0.3 * len(lines) if is_tight else has_names and len(counts) >= len(lines) / 2
        return (len(counts), is_tight, regular) if enough else (0, False, 0)

    best = max(_SEPARATORS, key=fit)
    return best if fit(best)[0] else ""
