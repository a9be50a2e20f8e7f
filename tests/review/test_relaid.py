"""Citations that version 0.1 saved. Each `RELEASED` list is what its reader made of the file beside it."""

import io

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from office import NAMESPACES, cell, numbered, paragraph, root, run, table

from chapterverse.corpus.folder import Folder
from chapterverse.review.relocate import relocate
from chapterverse.state import Passage

MARK = '<w:r><w:footnoteReference w:id="{}"/></w:r>'.format
RAISED = '<w:vertAlign w:val="superscript"/>'
BODY = (
    numbered(run("Lockers cost 12.50 a month.") + MARK(1), series=5)
    + numbered(run("Each has 2 m") + run("2", RAISED) + run(" of floor.") + MARK(2), series=5)
    + table(["Size", "Day", "Week"], ["Small", cell("free", '<w:gridSpan w:val="2"/>')], ["Large", "4", ""])
    + paragraph("A key costs 25", run("1", RAISED))
    + paragraph("Bikes are ", run("not ", "<w:strike/>"), "allowed.")
)
NOTES = ["Paid ahead.", "Or nearly."]
RELEASED_WORD = [
    "Lockers cost 12.50 a month.",
    "",
    "Each has 2 m2 of floor.",
    "",
    "Size | Day | Week",
    "Small | free",
    "Large | 4 | ",
    "",
    "A key costs 251",
    "",
    "Bikes are not allowed.",
    "",
    "Paid ahead.",
    "",
    "Or nearly.",
    "",
]
PAGES = [
    [
        ("Harbour Club Rules", 760),
        (f"Berths in row {row} are let", 600),
        ("by the season, for 300 crowns.", 586),
        (f"{n}", 40),
    ]
    for n, row in enumerate("ABC", 1)
]
RELEASED_PDF = [
    "Harbour Club Rules",
    "Berths in row A are let",
    "by the season, for 300 crowns.",
    "1",
    "Harbour Club Rules",
    "Berths in row B are let",
    "by the season, for 300 crowns.",
    "2",
    "Harbour Club Rules",
    "Berths in row C are let",
    "by the season, for 300 crowns.",
    "3",
]


def word(body=BODY):
    document = docx.Document()
    document.element.body[:] = list(parse_xml(root("w:body", body)))
    notes = "".join(
        f'<w:footnote w:id="{n}">{paragraph(text)}</w:footnote>' for n, text in enumerate(NOTES, 1)
    )
    part = Part(PackURI("/word/footnotes.xml"), "text/xml", root("w:footnotes", notes).encode())
    document.part.relate_to(part, f"{NAMESPACES['r']}/footnotes")
    document.save(data := io.BytesIO())
    return data.getvalue()


def pdf(pages=PAGES):
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>")
    for n, lines in enumerate(pages):
        stream = "\n".join(f"BT /F 12 Tf 72 {height} Td ({text}) Tj ET" for text, height in lines)
        page = f"/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {5 + 2 * n} 0 R/Resources<</Font<</F 3 0 R>>>>"
        objects += [f"<</Type/Page{page}>>", f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream"]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


@pytest.fixture
def look(tmp_path):
    def look(name, data, start, end, **more):
        (tmp_path / name).write_bytes(data)
        quote = "\n".join((RELEASED_PDF if name == "a.pdf" else RELEASED_WORD)[start - 1 : end])
        return relocate(Passage(path=name, start=start, end=end, quote=quote).but(**more), Folder(tmp_path))

    return look


@pytest.mark.parametrize(
    ("start", "end", "first", "last"),
    [
        (3, 3, "2. Each has 2 m² of floor.[^2]", "2. Each has 2 m² of floor.[^2]"),
        (1, 7, "1. Lockers cost 12.50 a month.[^1]", "Large | 4 | "),
        (13, 15, "[^1]: Paid ahead.", "[^2]: Or nearly."),
    ],
)
def test_a_word_quote_is_found_among_what_the_reader_now_adds(look, start, end, first, last):
    found = look("a.docx", word(), start, end)
    lines = found.passage.quote.split("\n")
    assert (found.state, found.places, lines[0], lines[-1]) == ("moved", 1, first, last)


def test_a_citation_whose_line_numbers_were_fixed_is_unchanged(look):
    assert look("a.docx", word(), 4, 4, quote=RELEASED_WORD[2]).state == "unchanged"


@pytest.mark.parametrize("line", [9, 11])
def test_a_misread_quote_is_changed(look, line):
    assert look("a.docx", word(), line, line).state == "changed"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("12.50", "1250"),
        ("12.50", "-12.50"),
        ("Lockers", "3 Lockers"),
        ("Lockers cost", "Lockers never cost"),
        (" a month.", "."),
        ("floor.", "floor. Except in winter."),
        (cell("4") + cell(""), cell("") + cell("4")),
    ],
    ids=range(7),
)
def test_an_edit_to_a_word_file_is_changed(look, old, new):
    assert look("a.docx", word(BODY.replace(old, new)), 1, 7).state == "changed"


def test_a_clause_that_was_renumbered_is_changed(look):
    assert look("a.docx", word(), 1, 1, quote="3. Lockers cost 12.50 a month.[^1]").state == "changed"


def test_a_pdf_quote_is_found_without_its_running_lines(look):
    found = look("a.pdf", pdf(), 5, 8, page=2)
    assert (found.state in ("moved", "unchanged"), found.passage.page) == (True, 2)
    assert "row B are let by the season, for 300 crowns." in " ".join(found.passage.quote.split())


@pytest.mark.parametrize(("old", "new"), [(b"300", b"800"), (b"are let", b"not let")])
def test_an_edit_to_a_pdf_is_changed(look, old, new):
    assert look("a.pdf", pdf().replace(old, new), 5, 8, page=2).state == "changed"
