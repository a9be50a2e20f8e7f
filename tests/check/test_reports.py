"""Reports in other formats than Markdown, and the marked-up page."""

import io
import shutil

import docx
import pytest
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from pdfs import lines, pdf
from playwright.sync_api import sync_playwright

from chapterverse.check.audit import audit
from chapterverse.check.marked import render_marked
from chapterverse.check.reports import MAX_BYTES, MAX_CHARACTERS
from chapterverse.errors import InputError

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
RIGHT, WRONG = "Staff get 28 days", "The Leeds plant employs 7,777 welders"


def word_report():
    document = docx.Document()
    document.add_heading("Findings")
    paragraph = document.add_paragraph(f"{RIGHT} (")
    target = paragraph.part.relate_to("leave.md", docx.opc.constants.RELATIONSHIP_TYPE.HYPERLINK, True)
    link = OxmlElement("w:hyperlink", {qn("r:id"): target})
    link.append(paragraph.add_run("policy")._r)
    paragraph._p.append(link)
    paragraph.add_run(").")
    cells = document.add_table(2, 2)._cells
    for cell, text in zip(cells, ["Finding", "Source", WRONG, "annual-report.pdf, p. 3"], strict=True):
        cell.text = text
    document.save(stream := io.BytesIO())
    return stream.getvalue()


REPORTS = {
    "a.docx": word_report,
    "a.pdf": lambda: pdf(
        lines(72, 600, f"{RIGHT} (leave.md)."), lines(72, 600, f"{WRONG} (annual-", "report.pdf, p. 3).")
    ),
    "a.html": lambda: (
        f"<ul><li>{RIGHT}.<sup>1</sup><li>{WRONG} (<a href='annual-report.pdf#page=3'>x</a>)."
        "</ul><h2>Sources</h2><ol><li>leave.md</ol>"
    ).encode(),
    "a.csv": lambda: f"Finding;File;Page\n{RIGHT};leave.md;\n{WRONG};annual-report.pdf;3\n".encode(),
}


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_in_any_format(papers, tmp_path, name):
    (file := tmp_path / name).write_bytes(data := REPORTS[name]())
    result = audit(file, papers, fix=True)
    assert [(c.text.rstrip("."), c.review, c.citations[0].path) for c in result.claims] == [
        (RIGHT, "rules_only", "leave.md"),
        (WRONG, "failed", "annual-report.pdf"),
    ]
    assert (result.claims[1].page, result.unchecked) == (2 if name == "a.pdf" else None, [])
    assert file.read_bytes() == data


def test_a_report_over_a_limit_is_refused(papers, tmp_path):
    with pytest.raises(InputError, match="over the limit of 1,000,000; check it in parts"):
        audit("a" * (MAX_CHARACTERS + 1), papers)
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 50 MB"):
        audit(tmp_path / "a.pdf", papers)


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_the_page_shows_the_report_and_leads_with_its_failures(papers, tmp_path):
    text = (
        f"# Findings\n\n{RIGHT} (leave.md). We <img src=x> like ![it](https://a.test/b.png) a lot.\n\n"
        f"| Finding | Source |\n|-|-|\n| {WRONG} | annual-report.pdf, p. 3 |\n"
    )
    (file := tmp_path / "out.html").write_text(
        render_marked({"a.md": audit(text, papers)}, papers.root, None), encoding="utf-8"
    )
    with sync_playwright() as playwright:
        page, noise = playwright.chromium.launch(executable_path=CHROMIUM).new_page(), []
        page.on("console", noise.append)
        page.on("pageerror", noise.append)
        page.goto(file.as_uri())
        assert (page.inner_text("h1"), page.inner_text("#failures a")) == ("1 claim failed", "Line 7")
        assert "<img src=x>" in page.inner_text("#report") and not page.query_selector("#report img")
        assert "1,250 welders" in page.inner_text("article.chosen mark")
        assert "✓" not in page.inner_text("body")
        page.click(".claim.unjudged")
        assert page.inner_text("article.chosen mark") == "Staff get 28 days a year."
        page.click(".more")
        assert "✗ Failed" in page.inner_text("article.chosen")
        assert noise == []
