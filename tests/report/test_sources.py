"""How each kind of document is shown: as text, as cells, or as its page."""

import io
import re

import numpy as np
import office
import openpyxl
import pdfs
import pytest
from PIL import Image
from report.writing import compose, say

from chapterverse.corpus import formats
from chapterverse.corpus.folder import Folder
from chapterverse.report import evidence
from chapterverse.report.evidence import Sources
from chapterverse.report.html import render_html
from chapterverse.report.labels import ENGLISH
from chapterverse.report.pictures import SCALE, page_picture
from chapterverse.runtime.folders import open_corpus
from chapterverse.settings import Settings
from report import tables

# A letter of this font is 6 points wide.
PAGE = pdfs.text(72, 500, "The fee is due by May, and the rest is due by June.", font="M")


@pytest.fixture
def cited(tmp_path):
    """Writes a file, and cites the line that has these words."""
    (docs := tmp_path / "docs").mkdir()

    def write(name, content, words):
        (docs / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return office.passage_with(Folder(docs).document(name), words).but(highlights=(words,))

    write.docs = docs
    write.text = lambda *given: str(Sources(str(docs), ENGLISH).of(write(*given)).text)
    return write


def test_markdown_is_read_as_text_with_the_words_marked_across_its_styles(cited):
    words = "Use **the [new](https://a.test/new) key**."
    assert cited.text("a.md", f"# Keys\n\nUse it. {words} Use the key.\n", words) == (
        '<p class="title">Keys</p><p>Use it. <mark>Use </mark><strong><mark>the </mark><u><mark>new</mark>'
        "</u><mark> key</mark></strong><mark>.</mark> Use the key.</p>\n"
    )


def test_code_stays_code_when_its_fence_is_out_of_sight(cited):
    text = cited.text("a.md", "```\n" + "# no title\n" * 9 + "__init__()\n```\n", "__init__()")
    assert text.startswith("<pre><code># no title") and "<mark>__init__()</mark>" in text


def test_a_table_above_the_words_stays_a_table(cited):
    text = cited.text(
        "a.md", "| Item | Fee |\n|-|-|\n" + "| Pass | 20 |\n" * 9 + "\nPay first.\n", "Pay first."
    )
    assert "<th>Fee</th>" in text and "|" not in text


def test_words_that_only_the_raw_lines_have_are_shown_there(cited):
    assert cited.text("a.md", "See [it](https://a.test/b).", "https://a.test/b") == "None"


def test_a_word_file_is_not_taken_for_markdown(cited):
    file = office.word(office.paragraph("1. Fees") + office.paragraph("Pay 2 * 3 * 4. Or &lt;b>not&lt;/b>."))
    assert cited.text("a.docx", file, "Pay 2 * 3 * 4.") == (
        "<p>1. Fees</p><p><mark>Pay 2 * 3 * 4.</mark> Or &lt;b&gt;not&lt;/b&gt;.</p>"
    )


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize("above", [0, 20])
@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.xlsx", workbook),
        ("a.csv", lambda rows: "\n".join(map(";".join, rows))),
        (
            "a.md",
            lambda rows: "\n".join(
                f"| {' | '.join(row)} |" for row in [rows[0], ["-", ":-:", "-"], *rows[1:]]
            ),
        ),
    ],
)
def test_cells_stand_under_their_header(cited, name, write, above):
    rows = [["Item", "Note", "Fee"], *[["Pass", "x", "20"]] * above, ["Visa", "", "80"]]
    text = cited.text(name, write(rows), "80").replace("\n", "")
    assert re.findall("<th>(.*?)</th>", text) == rows[0] and text.count("Item") == 1
    assert "<td>Visa</td><td></td><td><mark>80</mark></td>" in text


def test_a_document_never_becomes_live_markup(show, cited):
    words = "<img src=a.png> ![x](https://a.test/b.png) <script>console.log(1)</script> [y](javascript:z)"
    passage = cited("a.md", f"<iframe src=b></iframe>\n\n{words} <https://a.test>\n", words)
    page = show(compose([say("So.", passage)], docs=str(cited.docs)))
    assert page.locator("#evidence :is(img, a, script, iframe)").count() == 0
    assert "<script>console.log(1)</script>" in page.inner_text("figure .text")


def highlighted_size(picture):
    """In points."""
    pixels = np.asarray(Image.open(io.BytesIO(picture)).convert("RGB")).astype(int)
    downs, acrosses = np.nonzero(pixels[..., 0] - pixels[..., 2] > 80)
    return np.ptp(acrosses) / SCALE, np.ptp(downs) / SCALE


@pytest.mark.parametrize(("page", "size"), [("", (90, 11)), ("/Rotate 90", (11, 90))])
def test_a_picture_highlights_just_the_words(cited, page, size):
    passage = cited(
        "a.pdf", pdfs.pdf(pdfs.text(72, 700, "Another page."), PAGE, page=page), "the rest is due"
    )
    picture = page_picture(Folder(cited.docs), passage)
    assert highlighted_size(picture) == pytest.approx(size, abs=4)
    assert Image.open(io.BytesIO(picture)).height < (size[1] + 150) * SCALE


def test_a_changed_or_missing_pdf_gives_no_picture(cited):
    passage = cited("a.pdf", pdfs.pdf(PAGE), "by May")
    cited("a.pdf", pdfs.pdf(pdfs.text(72, 500, "Other words")), "Other")
    assert page_picture(Folder(cited.docs), passage) is None
    assert page_picture(Folder(cited.docs), passage.but(path="b.pdf")) is None


def in_a_cell(passage, docs):
    result = tables.with_columns(tables.contracts(), "Renews").but(docs=str(docs))
    return result.but(claims=[claim.but(citations=say("", passage).citations) for claim in result.claims])


def test_the_page_is_shown_beside_a_claim_and_beside_a_cell(show, cited):
    passage = cited("a.pdf", pdfs.pdf(PAGE), "by May")
    for result in (compose([say("So.", passage)], docs=str(cited.docs)), in_a_cell(passage, cited.docs)):
        assert (
            show(result)
            .locator("figure.chosen img")
            .evaluate("one => one.decode().then(() => one.naturalWidth)")
        )
    (cited.docs / "a.pdf").unlink()
    assert "The page itself cannot be shown" in show(in_a_cell(passage, cited.docs)).inner_text("#evidence")


def test_pictures_stop_at_the_limit_and_the_rest_say_so(cited, monkeypatch):
    passage = cited("a.pdf", pdfs.pdf(PAGE), "by May")
    monkeypatch.setattr(evidence, "PICTURE_BYTES", 4 * len(page_picture(Folder(cited.docs), passage)) - 99)
    html = render_html(compose(*[[say("So.", passage)]] * 5, docs=str(cited.docs)))
    assert (html.count("data:image/webp"), html.count("since a report holds at most")) == (2, 3)


def test_an_indexed_pdf_is_not_extracted_again(cited, monkeypatch):
    passage = cited("a.pdf", pdfs.pdf(PAGE), "by May")
    open_corpus(cited.docs, Settings.load()).refresh()
    monkeypatch.setitem(formats.READERS, "pdf", formats.READERS["pdf"]._replace(read=pytest.fail))
    assert page_picture(Folder(cited.docs), passage)
