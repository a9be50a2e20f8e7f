import io
import json

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chapterverse.corpus import formats
from chapterverse.corpus.document import Document
from chapterverse.errors import Unreadable

NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "metadata": {}, "source": ["# Refunds\n", "A\nwarranty for the café"]},
        {
            "cell_type": "code",
            "source": ["# no heading\n", "plot()"],
            "outputs": [{"data": {"image/png": "pixels", "text/plain": ["<Figure>"]}}],
        },
    ]
}
SAMPLES = {
    "a.md": "# Intro\n\nHello.\n\n# Refunds\n\nThe warranty for the café\n",
    "a.mdx": "---\ntitle: Refunds\n---\n\nThe warranty for the café\n",
    "a.rst": "Intro\n=====\n\nHello.\n\nRefunds\n=======\n\nThe warranty for the café\n",
    "a.txt": "Refunds\n-------\n\f\nThe warranty for the café\n",
    "a.py": "import os\n\nclass Refunds:\n    '''The warranty for the café'''\n",
    "a.toml": "[intro]\na = 1\n[Refunds]\nwarranty = 'The warranty for the café'\n",
    "a.yaml": "intro: 1\nRefunds:\n  warranty: café\n",
    "a.html": "<script>\nvar pixels\n</script>\n<h1>Refunds</h1>\n<p>The <b>warranty</b>, caf&eacute;</p>\n",
    "a.ipynb": json.dumps(NOTEBOOK, indent=1) + "\n",
}
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "no last newline": lambda text: text.removesuffix("\n").encode(),
}


def pdf(*pages, trailer=""):
    """A page is its text, or None for a scanned one."""
    image = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for n, text in enumerate(pages):
        stream = f"BT /F 12 Tf 72 700 Td ({text}) Tj ET" if text else image
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {5 + 2 * n} 0 R"
            " /Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF".encode()


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_gives_the_same_hit_however_it_is_saved(indexed, name):
    text = SAMPLES[name]
    copies = {f"{way} {name.upper()}": save(text) for way, save in SAVED.items()}
    corpus = indexed({name: text, **copies})
    found = corpus.search("warranty café", 20)
    [(start, end, quote, heading)] = {(p.start, p.end, p.quote, p.heading) for p, _, _ in found.hits}
    assert (found.complete, len(found.hits), heading) == (True, 1 + len(copies), "Refunds")
    assert quote == "\n".join(text.split("\n")[start - 1 : end])
    assert corpus.search("pixels", 5).hits == []


def test_a_hash_in_a_fence_is_no_heading(read):
    text = "# Top\n\n## C#\n\n````sh\n```\n# comment\n\nrun\n````\n\nAfter.\n\nNext {#next}\n---\nEnd.\n"
    passages = read("a.md", text).passages
    assert [(p.start, p.end, p.heading) for p in passages] == [
        (1, 12, "Top > C#"),
        (14, 16, "Top > Next"),
    ]


def test_a_lead_in_stays_with_its_code(read):
    document = read("a.md", "word " * 100 + "like so:\n\n```\n" + "call()\n" * 50 + "```\n")
    assert [(p.start, p.end) for p in document.passages] == [(1, 54)]


@pytest.mark.parametrize(
    ("name", "top", "row", "bottom", "header"),
    [
        ("a.md", "| Item | Price |\n|---|--:|\n", "| part{} | 3 |\n", "", "| Item | Price |"),
        ("a.csv", "Price list;;\n\nItem;Price;Tax\n", "part{};3;1\n", "", "Item;Price;Tax"),
        ("a.rst", "==== =====\nItem Price\n==== =====\n", "part{} 3\n", "==== =====\n", "Item Price"),
        ("a.rst", "+---+---+\n| I | P |\n+===+===+\n", "| part{} | 3 |\n+---+---+\n", "", "| I | P |"),
        (
            "a.html",
            "<table>\n<tr><th>I</th><th>P</th></tr>\n",
            "<tr><td>part{} </td></tr>\n",
            "</table>",
            "I | P",
        ),
    ],
)
def test_a_row_keeps_its_header(indexed, name, top, row, bottom, header):
    corpus = indexed({name: top + "".join(map(row.format, range(400))) + bottom})
    passage = corpus.search("part333", 1).hits[0].passage
    assert "part333" in passage.quote
    assert (passage.header, len(passage.quote) <= 1200) == (header, True)


def test_a_line_of_megabytes_is_cited_by_columns(indexed):
    line = "filler words. " * 80_000 + "the needle is here. " + "x" * 100_000
    corpus = indexed({"a.txt": f"first\n{line}"})
    for passage in (corpus.search("needle", 1).hits[0].passage, *corpus.grep("needle").passages):
        first, last = passage.columns
        assert (passage.start, passage.end, passage.quote) == (2, 2, line[first - 1 : last])
        assert "needle" in passage.quote
        assert len(passage.quote) < 1000


PIECES = [
    "\n",
    "\n",
    "\n\n",
    "# ",
    "```",
    "---",
    "===",
    "| a |",
    "word ",
    "字" * 300,
    "x " * 1100,
    ":",
    "def f",
    " ",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["md", "rst", "py", "csv", "html", "yml"])
)
def test_blocks_hold_all_the_text_once_and_in_order(pieces, extension):
    text = "".join(pieces)
    document = Document("a", "", formats.read(f"a.{extension}", text.encode()))
    assert "".join("".join(p.quote for p in document.passages).split()) == "".join(text.split())
    assert all(p.quote.strip() and len(p.quote) <= 2000 for p in document.passages)


def test_a_pdf_is_cited_by_page_also_from_the_cache(indexed, monkeypatch):
    monkeypatch.setattr("chapterverse.corpus.formats.ocr.is_installed", lambda: False)
    indexed({"a.PDF": pdf("Welcome", None, "The warranty lasts two years")})
    corpus = indexed()
    passage = corpus.search("warranty", 5).hits[0].passage
    assert (passage.page, passage.start, passage.quote) == (3, 2, "The warranty lasts two years")
    assert [each.reason for each in corpus.survey.skipped] == [
        "only partly read: no text layer on scanned page 2; to read that by OCR, install 'chapterverse[ocr]'"
    ]


def test_a_word_file_is_cited_by_heading(read):
    written = docx.Document()
    written.add_heading("Policy", 1)
    written.add_heading("Refunds", 2)
    written.add_paragraph("Within\t30 days.")
    table = written.add_table(2, 2)
    for cell, text in zip(
        [*table.rows[0].cells, *table.rows[1].cells], ["Item", "Fee", "Bike", "9"], strict=True
    ):
        cell.text = text
    written.save(data := io.BytesIO())
    document = read("a.docx", data.getvalue())
    assert document.passage(5, 5).quote == "Within 30 days."
    row = document.passage(8, 8)
    assert (row.quote, row.header, row.heading) == ("Bike | 9", "Item | Fee", "Policy > Refunds")


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >> /ID [<01> <01>]"


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("scan.pdf", pdf(None), "scanned"),
        ("locked.pdf", pdf("Secret", trailer=LOCK), "encrypted"),
        ("broken.pdf", b"%PDF-1.4 oops", "corrupt"),
        ("empty.pdf", b"", "corrupt"),
        ("broken.docx", b"PK\3\4", "corrupt"),
        ("broken.ipynb", b'{"cells": [', "corrupt"),
        ("slides.ppt", b"x", "not supported"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_document_says_why(read, name, data, reason):
    with pytest.raises(Unreadable) as refusal:
        read(name, data)
    assert reason in refusal.value.reason


def test_a_sphinx_entry_stays_with_its_own_description(read):
    text = "Settings\n========\n\nIntro.\n\n"
    text += ".. py:data:: SIZE\n\n    How large.\n\n.. option:: --fast\n\n    Hurry.\n"
    assert [(p.start, p.end, p.heading) for p in read("a.rst", text).passages] == [
        (1, 4, "Settings"),
        (6, 8, "Settings > SIZE"),
        (10, 12, "Settings > --fast"),
    ]
