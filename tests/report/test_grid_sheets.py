"""A table as a workbook and as a CSV file, read back by other libraries."""

import csv
import io
from datetime import datetime

import openpyxl
import pytest
from report.writing import compose, say

from chapterverse.corpus.folder import Folder
from chapterverse.corpus.own_output import SAVED_ANSWER, is_saved_answer
from chapterverse.errors import InputError, Unreadable
from chapterverse.report.grid import excel
from chapterverse.report.grid.comma_separated import render_csv
from chapterverse.report.grid.workbook import render_workbook
from chapterverse.state import Issue, Money
from chapterverse.threads.saving import save
from report import tables


def sheets(result):
    return openpyxl.load_workbook(io.BytesIO(render_workbook(result))).worksheets


def lines(result):
    data = render_csv(result)
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def with_value(column, value):
    result = tables.with_columns(tables.contracts(), column)
    return result.but(claims=[result.claims[0].but(value=value), *result.claims[1:]])


def test_the_first_sheet_is_a_typed_grid_and_nothing_else():
    grid = sheets(tables.contracts())[0]
    notes = "Fee: ✗ failed review (The fee is monthly.)\nLaw: inferred\nServices: conflicting"
    assert list(grid.values) == [
        ("Document", "Renews", "Notice", "Fee", "Start", "Law", "Services", "Notes (2 of 3 documents)"),
        ("acme.md", "Yes", 90, 12500.5, datetime(2026, 3, 1), "England", "hosting; support", None),
        ("old/birch.md", "No", "not found", 900, "2025-05", "France", "conflicting", notes),
        ("scan.pdf", *["not read"] * 6, "not read: it has no text"),
    ]
    assert (grid["D2"].number_format, grid["D3"].number_format) == ('#,##0.00" EUR"', '"$"#,##0')
    assert (grid.freeze_panes, grid.auto_filter.ref) == ("B2", "A1:H4")
    assert len({grid[name].fill.fgColor.rgb for name in ("D2", "D3", "F3", "G3", "D4")}) == 5
    assert "The fee is monthly." in grid["D3"].comment.text and grid["D2"].comment is None


def test_each_cell_leads_to_its_evidence():
    grid, evidence, summary = sheets(tables.contracts(copies=2))
    linked = [cell for row in grid.iter_rows(min_col=2) for cell in row if cell.hyperlink]
    assert len(linked) == 24
    for cell in linked:
        target = evidence[int(cell.hyperlink.location.removeprefix("'Evidence'!A"))]
        expected = [grid.cell(cell.row, 1).value, grid.cell(1, cell.column).value, cell.value]
        assert [each.value for each in target[:3]] == expected
    assert [cell.value for cell in evidence[10]][3:] == [
        "The yearly fee is $900.",
        "stated",
        "failed review: The fee is monthly.",
        "The fee is $900 a month.",
        "old/birch.md:3",
    ]
    assert [cell.value for cell in evidence[26]][4:6] == [None, "not read: it has no text"]
    assert ("Not done", "scan.pdf: it has no text") in summary.values


@pytest.mark.parametrize(
    ("column", "value", "in_workbook", "in_csv"),
    [
        ("Notice", -5, -5, "-5"),
        ("Notice", 0, 0, "0"),
        ("Notice", -1e-7, -1e-7, "-0.0000001"),
        ("Notice", 10**15 + 1, "1,000,000,000,000,001", "1000000000000001"),
        ("Fee", Money(amount=-2.5, currency="EUR"), -2.5, "-2.5"),
        ("Fee", Money(amount=2, currency='a"b'), '2 a"b', "2"),
        ("Start", "1850-01-02", "1850-01-02", "1850-01-02"),
        ("Start", "2026-02-30", "2026-02-30", "2026-02-30"),
        ("Law", "2026-03-01", "2026-03-01", "2026-03-01"),
        ("Law", "<r>a & b</r>", "<r>a & b</r> ", "<r>a & b</r>"),
        ("Law", 'a,"b"\nc', 'a,"b"\nc', 'a,"b"\nc'),
    ],
)
def test_a_value_is_typed_only_where_that_keeps_it_exact(column, value, in_workbook, in_csv):
    result = with_value(column, value)
    assert (sheets(result)[0]["B2"].value, lines(result)[1][1]) == (in_workbook, in_csv)


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "{=1+1}", "\t=1+1"])
def test_text_is_never_a_formula(text):
    result = tables.saying(text)
    cells = [cell for sheet in sheets(result) for row in sheet.iter_rows() for cell in row]
    assert "f" not in {cell.data_type for cell in cells} and text.strip() in [cell.value for cell in cells]
    risky = [cell for line in lines(result) for cell in line if cell.lstrip().startswith(tuple("=+-@"))]
    assert risky == ["-5"]


def test_excels_limits_are_kept(monkeypatch):
    text = sheets(with_value("Law", "😀" * 20_000))[0]["B2"].value
    assert text.endswith("😀…") and len(text.encode("utf-16-le")) <= 2 * 32_767
    monkeypatch.setattr(excel, "MOST_LINKS", 3)
    grid = sheets(tables.contracts())[0]
    assert sum(bool(cell.hyperlink) for row in grid.iter_rows() for cell in row) == 3
    assert grid["B3"].value == "No"


def test_a_text_that_must_wrap_is_no_link_and_its_row_has_one():
    grid = sheets(with_value("Law", "a long answer " * 20))[0]
    assert (grid["B2"].hyperlink, grid["A2"].hyperlink.location) == (None, "'Evidence'!A2")


def test_a_csv_file_has_plain_values_and_doubt_in_words():
    header, acme, birch, scan = lines(tables.with_columns(tables.contracts(), "Renews", "Notice", "Fee"))
    assert header[3:] == [
        "Fee",
        "Fee (currency)",
        "Sources",
        "Notes (2 of 3 documents; Saved by Chapterverse)",
    ]
    assert acme[:5] == ["acme.md", "Yes", "90", "12500.5", "EUR"]
    assert birch[1:] == [
        "No",
        "not found",
        "900",
        "$",
        "Renews: old/birch.md:1 | Fee: old/birch.md:3",
        "Fee: ✗ failed review (The fee is monthly.)",
    ]
    assert scan == ["scan.pdf", *["not read"] * 3, "", "", "not read: it has no text"]


def test_an_unfinished_table_does_not_look_finished():
    header, *rows = sheets(tables.paused(tables.contracts(), tried=1))[0].values
    assert header[-1] == "Notes (1 of 3 documents; Waiting for approval)"
    assert [row[1] for row in rows] == ["Yes", "not read yet", "not read yet"]


def test_matching_rows_come_first_with_their_path_unchanged():
    assert lines(tables.asked())[1] == ["old/birch.md", "No", "old/birch.md:1", "matches the question"]


def test_a_questionnaire_keeps_its_ids_and_explains_an_option():
    assert [(row[0], *row[2:]) for row in sheets(tables.questionnaire())[0].values][1:] == [
        ("1.1", "Yes", "The agreement renews each year."),
        ("1.2", "The law of England governs it.", "answered in part (left open: which courts)"),
        ("1.10", "not found", None),
        ("2", "Acme Ltd", "already answered"),
    ]


def test_a_table_that_a_model_wrote_is_the_grid(written):
    grid, evidence, _ = sheets(written)
    failed = "Pay: ✗ failed review (It says monthly.)"
    assert list(grid.values) == [("Who", "Pay", "Notes"), ("Staff", "Paid weekly.", failed)]
    assert "Five carry over." in [row[3] for row in evidence.values]
    assert lines(written)[1] == ["Staff", "Paid weekly.", "Pay: leave.md:50", failed]


def test_two_written_tables_share_the_columns_that_they_have_in_common():
    def table(*rows):
        return [
            say(text, kind="cell", cell=(down, across), title=not down)
            for down, row in enumerate(rows)
            for across, text in enumerate(row)
        ]

    result = compose(table(["Who", "Days"], ["Staff", "25"]), table(["Who", "Version"], ["Interns", "3.10"]))
    assert [row[:3] for row in sheets(result)[0].values] == [
        ("Who", "Days", "Version"),
        ("Staff", 25, None),
        ("Interns", None, "3.10"),
    ]


def test_an_answer_without_a_table_has_a_row_for_each_claim_and_for_what_was_left(answer):
    gap = say("Pay", review="failed", issues=[Issue(kind="gap", reason="The pay of interns.")])
    result = compose(
        [say("25 days.", *answer.claims[2].citations), say("Perhaps.", support="inferred")], [gap]
    )
    assert lines(result)[1:] == [
        ["1", "25 days.", "leave.md:20-21", ""],
        ["2", "Perhaps.", "", "inferred"],
        ["", "", "", "Not answered: The pay of interns."],
    ]
    assert len(list(sheets(result)[0].values)) == 4


@pytest.mark.parametrize("name", ["table.xlsx", "table.CSV", "table.html"])
@pytest.mark.parametrize("language", ["en", "fr", "zh"])
def test_a_saved_table_is_no_document_and_may_be_saved_over(tmp_path, name, language):
    for _ in range(2):
        save(tables.contracts(tmp_path, language=language), tmp_path / name)
    with pytest.raises(Unreadable, match=SAVED_ANSWER):
        Folder(tmp_path).document(name)


def test_a_users_own_csv_file_is_a_document(tmp_path):
    (file := tmp_path / "fees.csv").write_text("Name,Notes\nAcme,(Saved by Chapterverse)\n")
    with pytest.raises(InputError, match="it is one of the documents"):
        save(tables.contracts(tmp_path), file)
    assert is_saved_answer(b'Document;Fee;"Notes (2 of 3 documents; Saved by Chapterverse)";Mine\r\n')
