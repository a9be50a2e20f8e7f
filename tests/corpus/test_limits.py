from email.message import EmailMessage

import pytest
from office import cell, opendocument, paragraph, table, word, zipped

from chapterverse.corpus import formats
from chapterverse.corpus.formats import container, layout
from chapterverse.errors import Unreadable

CONTAINERS = ["a.docx", "a.xlsx", "a.pptx", "a.odt", "a.ods", "a.epub"]


@pytest.mark.parametrize("name", CONTAINERS)
@pytest.mark.parametrize(
    ("limit", "parts", "reason"),
    [
        ("MAX_XML_BYTES", {"a.xml": " " * 101}, "too large when unpacked"),
        ("MAX_UNPACKED_BYTES", {"a.png": " " * 101}, "too large when unpacked"),
        ("MAX_PARTS", dict.fromkeys(map(str, range(101)), ""), "101 parts"),
    ],
    ids=["markup", "all", "parts"],
)
def test_a_container_is_refused_by_its_directory_alone(monkeypatch, name, limit, parts, reason):
    monkeypatch.setattr(container, limit, 100)
    with pytest.raises(Unreadable, match=reason):
        formats.read(name, zipped(parts))


@pytest.mark.parametrize("name", [*CONTAINERS, "a.doc", "a.xls"])
@pytest.mark.parametrize(
    "data", [b"PK\3\4", b"\xd0\xcf\x11\xe0\xa1\xb1", zipped({"other": "x"})], ids=["zip", "ole", "other"]
)
def test_a_damaged_container_gets_one_line(name, data):
    with pytest.raises(Unreadable, match="is corrupt"):
        formats.read(name, data)


def test_a_part_counts_each_time_it_is_used(monkeypatch):
    monkeypatch.setattr(container, "MAX_XML_BYTES", 50_000)
    with pytest.raises(Unreadable, match="too large when unpacked"):
        formats.read(
            "a.docx", word('<w:altChunk r:id="a.txt"/>' * 10, [("aFChunk", "a.txt", "word " * 2000)])
        )


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.docx", word("<w:sdt>" * 300 + paragraph("x") + "</w:sdt>" * 300)),
        ("a.eml", b"Content-Type: text/html\n\n" + b"<div>" * 300 + b"x"),
    ],
    ids=["xml", "html"],
)
def test_deep_markup_is_refused(name, data):
    with pytest.raises(Unreadable, match="nested too deeply"):
        formats.read(name, data)


def test_files_within_files_end_somewhere():
    data, mail = word(paragraph("x")), EmailMessage()
    for _ in range(6):
        data = word('<w:altChunk r:id="in.docx"/>', [("aFChunk", "in.docx", data)])
        inner, mail = mail, EmailMessage()
        mail.add_attachment(inner.as_bytes(), "application", "octet-stream", filename="in.eml")
    with pytest.raises(Unreadable, match="limit of 5 levels"):
        formats.read("a.docx", data)
    assert "limit of 5 levels" in formats.read("a.eml", mail.as_bytes()).gap


@pytest.mark.parametrize(("name", "kind"), [("a.ods", "spreadsheet"), ("a.odt", "text")])
def test_repeated_cells_are_counted_before_they_are_made(name, kind):
    cells = '<table:table-cell table:number-columns-repeated="1000"><text:p>x</text:p></table:table-cell>'
    rows = (
        f'<table:table><table:table-row table:number-rows-repeated="1000000">{cells}</table:table-row>'
        "</table:table>"
    )
    with pytest.raises(Unreadable, match="10 million cells"):
        formats.read(name, opendocument(f"<office:{kind}>{rows}</office:{kind}>"))


def test_the_text_that_merged_cells_make_is_limited(monkeypatch):
    monkeypatch.setattr(layout, "MAX_TEXT", 1000)
    with pytest.raises(Unreadable, match="million characters"):
        formats.read(
            "a.docx", word(table(["a", "b", "c"], ["a", cell("x" * 90, '<w:gridSpan w:val="60"/>')]))
        )
