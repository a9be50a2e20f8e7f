"""Opening the report to be checked. Whatever its format, it is read as Markdown."""

import csv
import html
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

from ..corpus import formats
from ..corpus.formats.structure import Structure
from ..corpus.own_output import is_saved_answer, signed
from ..errors import InputError, Unreadable, trying_to
from ..text.decoding import Decoded, read_file

MAX_CHARACTERS = 1_000_000
MAX_BYTES = 50_000_000
_LOOKS_SAVED = re.compile(r'\s*\{\s*"')
_LOOKS_HTML = re.compile(r"(?i)\s*<(?:!doctype html|html)")
_FAILURE = re.compile(r"\[✗ .*?\](?=$|[\s|])")
_ENDED = re.compile(r"[.!?:。][)\]”\"¹²³⁰-⁹]*$")
_OPENS = re.compile(r"\[\^?\w+\]|\d{1,3}[.)]? [A-Z]|[⁰¹²³⁴-⁹]|Sources?:")


class Report(NamedTuple):
    text: str
    original: tuple[bytes, Decoded] | None = None  # if the text is the file's own, and so can be fixed
    places: list[tuple[int, int | None]] | None = None  # otherwise, each line's extracted line and page
    is_json: bool = False
    is_own: bool = False
    guess: str = ""
    gap: str = ""


def load(source: Path | str) -> Report:
    name = str(source) if isinstance(source, Path) else "the text"
    try:
        report = (
            _opened(source)
            if isinstance(source, Path)
            else _from_text("", b"", Decoded(source.removeprefix("\ufeff"), "utf-8"))
        )
    except Unreadable as error:
        raise InputError(f"Cannot check {name}: {error.reason}.") from None
    if len(report.text) > MAX_CHARACTERS and not report.is_json:
        raise InputError(
            f"Cannot check {name}: it has {len(report.text):,} characters, over the limit of {MAX_CHARACTERS:,}; check it in parts."
        )
    return report


def _opened(file: Path) -> Report:
    with trying_to(f"read {file}"):
        size = file.stat().st_size
    if size > MAX_BYTES:
        raise Unreadable(f"it has {size / 1e6:,.0f} MB, over the limit of {MAX_BYTES // 10**6} MB")
    formats.refuse_unread(file.name, size)
    if not formats.reader_of(file.name).extracts:
        return _from_text(file.name, *read_file(file))
    with trying_to(f"read {file}"):
        data = file.read_bytes()
    report = _from_structure(formats.read(file.name, data), formats.reader_of(file.name).name == "pdf")
    if not is_saved_answer(data):
        return report
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        title = re.search(r"<dc:title>(.*?)</", archive.read("docProps/core.xml").decode(errors="replace"))
    return _as_own(report, html.unescape(title[1]) if title else "")


def _from_text(name: str, data: bytes, decoded: Decoded) -> Report:
    text, reader = decoded.text, formats.reader_of(name).name
    if reader == "html" or (not name and _LOOKS_HTML.match(text)):
        report = _from_html(text)
    elif reader == "notebook":
        found = formats.read(name, data)
        lines = [found.unescape(line.strip()).rstrip("\n").replace("\n", " ") for line in found.visible]
        report = Report("\n".join(lines))
    elif reader == "csv":
        report = _from_records(text)
    else:
        report = Report(
            text, (data, decoded), is_json=bool(_LOOKS_SAVED.match(text)) or name.lower().endswith(".json")
        )
    return report._replace(guess=decoded.guess)


def _from_html(markup: str) -> Report:
    from ..corpus.formats.hypertext import items_of, parse
    from ..corpus.formats.layout import Layout

    root, is_own = parse(markup), is_saved_answer(markup[:300].encode(errors="replace"))
    question = root.xpath("string(//h1)")
    if is_own:
        if not (answer := root.xpath("//*[@id='answer']")):
            raise Unreadable("it is the result of a check; check the report itself")
        root = answer[0]
        for number in root.xpath(".//a[@class='number']"):
            number.clear(keep_tail=True)
        for quoted in root.xpath(".//div/blockquote"):  # In our Markdown, a passage follows its citation.
            holder = quoted.getparent()
            holder.text, quoted.tail, quoted.tag = quoted.tail, None, "pre"
            holder.append(quoted)
    for element in root.xpath(
        ".//pre | .//code[not(ancestor::pre)] | .//a[@href][not(starts-with(@href, '#'))]"
    ):
        said = "".join(element.itertext())
        if element.tag == "a":
            said = said if is_own else f"[{' '.join(said.split())}](<{element.get('href')}>)"
        else:
            said = f"```\n{said}\n```" if element.tag == "pre" else f"`{said}`"
        element.clear(keep_tail=True)
        element.text = said
    layout = Layout()
    layout.add(items_of(root))
    report = _from_structure(layout.finish("it has no text"), False)
    return _as_own(report, question) if is_own else report


def _as_own(report: Report, question: str) -> Report:
    """An answer that we saved, with what its Markdown would have had."""
    return report._replace(text=signed(_FAILURE.sub(r"**\g<0>**", report.text), question), is_own=True)


def _from_records(text: str) -> Report:
    separator = max(",;\t", key=text.partition("\n")[0].count)
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except csv.Error as error:
        raise Unreadable(str(error)) from None
    cells = ([" ".join(cell.replace("|", "\\|").split()) for cell in row] for row in rows)
    return _from_structure(Structure([" | ".join(row) for row in cells]), False)


def _from_structure(found: Structure, is_wrapped: bool) -> Report:
    pages = {position.line: position.page for position in found.positions}
    lines, places, page = [], [], None
    for number, line in _markdown(found, is_wrapped):
        page = pages.get(number, page)
        lines.append(line)
        places.append((number + 1, page))
    return Report("\n".join(lines), places=places, gap=found.gap)


def _markdown(found: Structure, is_wrapped: bool) -> Iterator[tuple[int, str]]:
    """Lines of Markdown, each with the index of the extracted line that it comes from."""
    levels = {
        one.line: one.level
        for one in found.headings
        if one.title and _is_title(found.lines, one.line, one.title)
    }
    widths = [len(line) for line in found.lines if line]
    margin = 0.8 * quantiles(widths, n=10)[-1] if is_wrapped and len(widths) > 1 else 0
    above, columns, fenced = "", 0, False
    for number, line in enumerate(found.lines):
        fenced ^= line == "```"
        is_row = " | " in f" {line} " and not fenced
        if fenced or line == "```":
            yield number, line
        elif is_row and columns:
            yield number, f"| {line} |"
        elif is_row:
            columns = max(each.count("|") for each in found.lines[number : number + 5]) + 1
            titles = [line, *[""] * (columns - 1 - line.count("|"))]
            # A row that cites is no header.
            header = (
                [""] * columns
                if re.search(r"\.\w{2,4}\b|\[\^?\d", line) and not _is_header(found, number)
                else titles
            )
            yield from ((number, each) for each in ("", f"| {' | '.join(header)} |", "|-" * columns + "|"))
            yield from [(number, f"| {line} |")] * (header is not titles)
        else:
            # A PDF's lines are wrapped, and only a short one ends a paragraph.
            ends = len(above) < margin and (_ENDED.search(above) or line[:1].isupper())
            if columns or (
                above
                and not line.startswith("•")
                and (not is_wrapped or ends or (_OPENS.match(line) and _ENDED.search(above)))
            ):
                yield number, ""
            title = "#" * min(max(levels[number], 1), 6) + " " if number in levels else ""
            yield number, title + re.sub(r"^[•●▪◦■] ?", "- ", line)
        above, columns = line, columns if is_row else 0


def _is_title(lines: list[str], number: int, title: str) -> bool:
    """A heading may also be a sheet's name, or a numbered paragraph that has a heading's style."""
    line = lines[number] if number < len(lines) else ""
    return title[:20] in line and len(line) < 120 and not line.endswith(".")


def _is_header(found: Structure, number: int) -> bool:
    return any(table.first == number for table in found.tables)
