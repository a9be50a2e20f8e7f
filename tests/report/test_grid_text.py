"""A table as Markdown, in a terminal and in Word."""

import io

import docx
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len
from rich.console import Console

from chapterverse.answer.result import Left
from chapterverse.check.audit import audit
from chapterverse.corpus.folder import Folder
from chapterverse.report.grid import approval_text
from chapterverse.report.grid.labels import CHINESE, FRENCH, GridLabels
from chapterverse.report.grid.values import worded
from chapterverse.report.markdown import render_body, render_markdown, render_raw
from chapterverse.report.terminal import render_terminal
from chapterverse.report.word import render_word
from chapterverse.state import Money
from chapterverse.threads.saving import save
from report import tables

MARKUP = "<b>x</b> | *y* [a](http://example.com) \x1b[31m[red]z"


def grid_in(markdown):
    rows = [line.strip("|").split(" | ") for line in markdown.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in row] for row in [rows[0], *rows[2:]]]


def on_screen(result, width=120):
    screen = Console(file=io.StringIO(), width=width)
    screen.print(render_terminal(result, width), crop=False)
    return screen.file.getvalue()


def in_word(result):
    document = docx.Document(io.BytesIO(render_word(result)))
    return "\n".join(paragraph.text for paragraph in document.paragraphs)


FORMS = [render_raw, on_screen, in_word]


def test_no_silent_unread_and_failed_all_look_different():
    assert grid_in(render_raw(tables.contracts())) == [
        ["Document", "Renews", "Notice", "Fee", "Start", "Law", "Services"],
        ["acme.md", "Yes", "90", "12,500.50 EUR", "2026-03-01", "England", "hosting; support"],
        [
            "old/birch.md",
            "No",
            "*not found*",
            "$900 **(✗ failed review)**",
            "2025-05",
            "France (inferred)",
            "*conflicting*",
        ],
        ["scan.pdf", *["*not read*"] * 6],
    ]


@pytest.mark.parametrize("render", FORMS)
def test_every_form_says_what_was_covered_and_counts_doubt(render):
    text = render(tables.contracts(status="partial", stopped="The budget is spent."))
    for expected in (
        "The budget is spent.",
        "2 of 3 documents.",
        "1 failed review, 6 not read, 1 conflicting, 1 inferred, 1 not found.",
        "scan.pdf → it has no text",
        "The yearly fee is $900 (old/birch.md:3).",
        "failed review: The fee is monthly.",
        "11 of 12 claims judged supported by a model; 1 failed review.",
    ):
        assert expected in text
    assert "A todo" not in text


@pytest.mark.parametrize("render", [*FORMS, approval_text])
def test_the_approval_has_the_columns_the_rows_and_the_cost(render):
    text = render(tables.paused(tables.contracts()))
    for expected in (
        "Law [choice: England | France]: Which law governs it?",
        "3 documents.",
        "scan.pdf → it has no text",
        "To do: 2 documents, about 120,000 tokens, 80 model calls, a cost of about 0.43.",
        "Approving raises the budget to 300,000 tokens and 120 model calls.",
    ):
        assert expected in text
    assert "A todo" not in text and "0 of 3" not in text


def test_the_approval_of_quotes_names_no_cost_and_a_questionnaire_says_what_was_found():
    assert approval_text(tables.paused(tables.quoted())).endswith("To do: 2 documents.")
    assert approval_text(tables.paused(tables.questionnaire())).startswith(
        "Sheet Security: questions in column B, answers in column C.\n\n4 questions, 1 already answered."
    )


def test_a_trial_shows_only_the_rows_that_were_tried():
    text = render_raw(tables.paused(tables.contracts(), tried=1))
    assert [row[0] for row in grid_in(text)] == ["Document", "acme.md"]
    assert "1 of 3 documents." in text and "To do: 1 document," in text


def test_an_asked_question_is_answered_first_and_its_rows_lead():
    text = render_raw(tables.asked())
    assert text.startswith("1 of 3 documents does not renew: old/birch.md.\n")
    assert grid_in(text)[1:3] == [
        ["★ old/birch.md", "No", "It does not renew (old/birch.md:1)."],
        ["acme.md", "Yes", "It renews each year (acme.md:1)."],
    ]


def test_a_questionnaire_shows_options_open_parts_and_kept_answers():
    assert [row[2] for row in grid_in(render_raw(tables.questionnaire()))[1:]] == [
        "**Yes:** The agreement renews each year (acme.md:1).",
        "The law of England governs it (acme.md:5). [left open: which courts]",
        "**Not found:** The documents name no certificate.",
        "Acme Ltd (already answered)",
    ]


def test_a_chat_message_is_cut_and_says_so():
    result = tables.contracts(copies=30)
    text = render_markdown(result, max_rows=50)
    assert len(grid_in(text)) == 51 and "acme-25.md" not in text
    assert "the first 50 of 61 rows" in text and "60 of 61 documents" in text and "scan.pdf" in text
    assert len(grid_in(render_markdown(result))) == 62


@pytest.mark.parametrize("language", ["en", "fr", "zh"])
@pytest.mark.parametrize(
    ("build", "claims", "failed"),
    [(tables.contracts, 11, 1), (tables.asked, 2, 0), (tables.quoted, 11, 0), (tables.questionnaire, 2, 0)],
)
def test_check_reads_saved_markdown_back_without_a_false_alarm(tmp_path, build, claims, failed, language):
    result = build(docs := tmp_path / "docs").but(language=language)
    left = [Left(row="acme.md", reason="line 99 is too long")]
    save(result.but(coverage=result.coverage.but(left=left)), file := tmp_path / "table.md")
    found = audit(file, Folder(docs)).claims
    assert len(found) == claims
    assert [issue.kind for claim in found for issue in claim.issues] == ["failed_before"] * failed


@pytest.mark.parametrize("value", ["It failed at app.py:12", "See annex.pdf, pages 3-4", "terms.docx §8"])
def test_a_value_that_names_a_place_is_no_citation(tmp_path, value):
    result = tables.with_columns(tables.contracts(docs := tmp_path / "docs"), "Renews", "Law")
    save(
        result.but(claims=[claim.but(value=value) for claim in result.claims[:4]]), file := tmp_path / "a.md"
    )
    assert [claim.issues for claim in audit(file, Folder(docs)).claims] == [[]] * 4


def test_check_notices_a_document_that_changed(tmp_path):
    save(tables.contracts(docs := tmp_path / "docs"), file := tmp_path / "table.md")
    (docs / "acme.md").write_text((docs / "acme.md").read_text().replace("12,500.50", "13,000"))
    assert "number" in [issue.kind for claim in audit(file, Folder(docs)).claims for issue in claim.issues]


def test_the_body_that_check_rewrites_is_part_of_the_markdown():
    body = render_body(tables.contracts())
    assert "acme.md:6" in body and body in render_raw(tables.contracts())


def test_users_text_stays_text():
    html = MarkdownIt("commonmark").enable("table").render(render_markdown(tables.saying(MARKUP)))
    assert "<b>" not in html and "<a " not in html and "<em>y" not in html and html.count("<td>") == 3
    text = on_screen(tables.saying(MARKUP))
    assert "\x1b" not in text and "[red]z" in text


@pytest.mark.parametrize("width", [40, 80, 120])
@pytest.mark.parametrize("copies", [1, 5, 40])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_terminal_is_not_overrun(width, copies, language):
    lines = on_screen(tables.contracts(copies=copies, language=language), width).splitlines()
    assert max(cell_len(line) for line in lines if "chapterverse show" not in line) <= width
    assert len(lines) < 130


def test_a_terminal_shows_a_real_grid_when_it_fits():
    rows = [line.split("│") for line in on_screen(tables.contracts(copies=5)).splitlines() if "│" in line]
    assert len(rows) == 12 and [cell.strip() for cell in rows[2][:3]] == ["old/birch.md", "No", "not found"]


def test_a_long_table_is_counted_by_code_and_its_gravest_doubts_come_first():
    text = on_screen(tables.contracts(copies=40))
    for expected in (
        "Renews: Yes ×40, No ×40; 1 not read",
        "Fee: 40 answered, 12,500.50 EUR; 40 failed review, 1 not read",
        "Start: 80 answered, 2025-05 to 2026-03-01; 1 not read",
        "the first 10 of 81 rows",
        "To check\n- old/birch.md · Fee: The yearly fee is $900 (old/birch.md:3). [✗ failed review",
        "and 112 more",
        "chapterverse show 01234567 -o table.xlsx",
    ):
        assert expected in text


def test_word_has_a_real_table_under_the_coverage():
    document = docx.Document(io.BytesIO(render_word(tables.contracts())))
    parts = list(document.iter_inner_content())
    assert parts[0].text.startswith("2 of 3 documents.") and parts[-1].text.startswith("Citations checked")
    assert [cell.text for cell in parts[3].rows[2].cells][1:4] == [
        "No",
        "not found",
        "$900 (✗ failed review)",
    ]


@pytest.mark.parametrize(
    ("value", "english", "french"),
    [
        (False, "No", "Non"),
        (0, "0", "0"),
        (2026, "2026", "2026"),
        (-0.00001, "-0.00001", "-0,00001"),
        (1e16, "10,000,000,000,000,000", "10 000 000 000 000 000"),
        (Money(amount=-1200.5, currency="$"), "-$1,200.50", "-1 200,50 $"),
        (Money(amount=0.125), "0.125", "0,125"),
    ],
)
def test_values_in_words(value, english, french):
    assert (worded(value, GridLabels()), worded(value, FRENCH).replace("\u202f", " ")) == (english, french)


def test_every_label_is_translated():
    assert FRENCH.model_fields_set == set(GridLabels.model_fields)
    assert set(GridLabels.model_fields) - CHINESE.model_fields_set == {"thousands", "decimal"}
