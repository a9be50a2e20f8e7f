"""Opening the report to be checked. Whatever its format, it is read as Markdown."""

import csv
import html
import io
import re
import zipfile
from pathlib import Path
from typing import NamedTuple

from ..corpus import formats
from ..corpus.formats.structure import Structure
from ..corpus.own_output import WORD_SUFFIX, is_saved_answer, signed
from ..errors import InputError, Unreadable, trying_to
from ..text.decoding import Decoded, read_file
from .extracted import as_markdown

MAX_CHARACTERS = 1_000_000
MAX_BYTES = 50_000_000
_LOOKS_SAVED = re.compile(r'\s*\{\s*"')
_LOOKS_HTML = re.compile(r"(?i)\s*<(?:!doctype html|html)")
_FAILURE = re.compile(r"\[✗ .*?\](?=$|[\s|])")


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
            f"Cannot check {name}: it has {len(report.text):,} characters, "
            f"over the limit of {MAX_CHARACTERS:,}; check it in parts."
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
    found = formats.read(file.name, data)
    if not is_saved_answer(data):
        found = _with_links(found, data) if file.suffix.lower() == WORD_SUFFIX else found
        return _from_structure(found)
    report = _from_structure(found)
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
        if root.xpath("//*[@id='grid']"):
            raise Unreadable("it is a table's page; check the table as .md, .docx or .json")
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
    report = _from_structure(layout.finish("it has no text"))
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
    return _from_structure(Structure([" | ".join(row) for row in cells]))


def _from_structure(found: Structure) -> Report:
    pages = {position.line: position.page for position in found.positions}
    lines = list(as_markdown(found))
    places = [(number + 1, pages.get(number)) for number, _ in lines]
    return Report("\n".join(line for _, line in lines), places=places, gap=found.gap)


def _with_links(found: Structure, data: bytes) -> Structure:
    """A Word file's reader gives only the words of a link, and in a report its target is a citation."""
    import docx
    from docx.text.paragraph import Paragraph

    at = 0
    try:
        document = docx.Document(io.BytesIO(data))
        holders = document.element.xpath("//w:p[w:hyperlink[@r:id]]")
        for paragraph in (Paragraph(each, document) for each in holders):
            opening = " ".join(paragraph.text.partition("\n")[0].split())[:30]
            at = next((n for n in range(at, len(found.lines)) if opening in found.lines[n]), at)
            done = 0
            for link in (each for each in paragraph.hyperlinks if each.address and each.text.strip()):
                said, line = link.text.strip(), found.lines[at]
                if (start := line.find(said, done)) >= 0:
                    linked = f"[{said}](<{link.url}>)"
                    found.lines[at], done = (
                        line[:start] + linked + line[start + len(said) :],
                        start + len(linked),
                    )
    except Exception:  # That library opens fewer files than our reader, and fails in many ways.
        found.gap = "; ".join(filter(None, [found.gap, "the targets of its links"]))
    return found
