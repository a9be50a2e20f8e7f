"""A cell that a person accepted or corrected is theirs in every format, and no longer a doubt."""

import io

import docx
import openpyxl
import pytest
from rich.console import Console

from chapterverse.report.grid.comma_separated import render_csv
from chapterverse.report.grid.workbook import render_workbook
from chapterverse.report.markdown import render_markdown
from chapterverse.report.terminal import render_terminal
from chapterverse.report.word import render_word
from report import tables

COUNTS = "Cells: 6 not read, 1 inferred, 2 corrected by a person, 2 accepted by a person, 2 not found."


def in_a_terminal(result):
    console = Console(file=io.StringIO(), width=300)
    console.print(render_terminal(result, 300))
    return console.file.getvalue()


def in_word(result):
    return "\n".join(
        "".join(one.xpath(".//w:t/text()"))
        for one in docx.Document(io.BytesIO(render_word(result))).element.xpath("//w:p")
    )


@pytest.mark.parametrize("render", [render_markdown, in_a_terminal, in_word])
def test_in_running_text(render):
    text = render(tables.worked_through())
    for expected in (
        COUNTS,
        "60 (corrected by a person)",
        "$900 (accepted by a person)",
        "See the side letter.",
        "corrected by a person; it was 90",
        "corrected by a person; it was England",
    ):
        assert expected in text
    assert "failed review" not in text


def test_in_a_csv_file():
    text = render_csv(tables.worked_through()).decode()
    assert "Notice: corrected by a person (See the side letter. it was 90)" in text
    assert "Fee: accepted by a person" in text and "failed" not in text and "monthly" not in text


def test_in_a_workbook_whose_evidence_keeps_what_review_found():
    grid, evidence, summary = openpyxl.load_workbook(io.BytesIO(render_workbook(tables.worked_through())))
    assert [grid[name].value for name in ("C2", "F2", "G3")] == [60, "not found", "conflicting"]
    assert grid["D3"].comment.text.startswith("accepted by a person")
    reviews = [cell.value for cell in evidence["F"]]
    assert "accepted by a person (failed review: The fee is monthly.)" in reviews
    assert "corrected by a person; it was 90" in reviews
    assert "2 corrected by a person" in [cell.value for cell in summary["A"]]


def test_on_the_page(show):
    page = show(tables.worked_through())
    assert COUNTS in page.inner_text("header")
    page.select_option("#doubt", "corrected")
    evidence = page.inner_text("#evidence")
    assert "corrected by a person; it was 90" in evidence and "passed review" not in evidence
