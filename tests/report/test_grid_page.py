"""A table's page, in Chromium."""

import pytest

from chapterverse.report.excerpt import stored
from chapterverse.state import Passage
from report import tables


def names(page):
    return page.locator("tbody tr:not([hidden]) th").all_text_contents()


def cell(page, row, column):
    return page.locator("tbody tr").nth(row).locator("td").nth(column)


def test_a_chosen_cell_shows_its_claim_and_marks_the_exact_words(show):
    page = show(tables.contracts())
    assert "2 of 3 documents. Cells: 1 failed review, 6 not read" in page.inner_text("header")
    assert "scan.pdf → it has no text" in page.inner_text("#about")
    cell(page, 1, 2).click()
    assert page.locator("mark:visible").all_inner_texts() == ["The fee is $900 a month."]
    for expected in ("What is the yearly fee?", "The yearly fee is $900.", "monthly", "old/birch.md:3"):
        assert expected in page.inner_text("#evidence")
    cell(page, 2, 0).click()
    evidence = page.inner_text("#evidence")
    assert "not read" in evidence and "it has no text" in evidence and "failed" not in evidence


def test_a_column_sorts_by_value_with_empty_cells_last(show):
    result = tables.contracts(copies=2)
    result = result.but(
        claims=[one.but(value=100) if one.id == "acme.md/Notice" else one for one in result.claims]
    )
    page = show(result)
    before, button = names(page), page.get_by_role("button", name="Notice")
    for expected in (["acme-1.md", "acme.md"], ["acme.md", "acme-1.md"]):
        button.click()
        assert names(page) == [*expected, "old/birch.md", "old/birch-1.md", "scan.pdf ⚠"]
    button.click()
    assert names(page) == before


def test_filters_by_value_by_words_and_by_doubt_combine(show):
    page = show(tables.contracts(copies=2))
    page.get_by_label("Filter: Renews").select_option("No")
    assert names(page) == ["old/birch.md", "old/birch-1.md"]
    page.fill("#search", "BIRCH-1")
    assert (names(page), page.inner_text("#shown")) == (["old/birch-1.md"], "1 of 5 rows shown")
    page.get_by_label("Filter: Services").select_option("support")
    assert (names(page), page.inner_text("#chosen")) == ([], "")
    page = show(tables.contracts(copies=2))
    page.select_option("#doubt", "inferred")
    assert names(page) == ["old/birch.md", "old/birch-1.md"]
    assert "French law probably applies." in page.inner_text("#evidence")


def test_arrow_keys_skip_hidden_rows_and_keep_the_cell_clear_of_the_fixed_parts(show):
    page = show(tables.contracts(copies=60), width=1000)
    page.get_by_label("Filter: Renews").select_option("Yes")
    cell(page, 0, 0).click()
    for key in ("Control+End", *["PageUp"] * 5, *["ArrowLeft"] * 5, "ArrowUp", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    assert "acme-10.md:1" in page.inner_text("#evidence")
    chosen, corner = (page.locator(one).first.bounding_box() for one in ("[aria-selected]", "thead th"))
    assert corner["x"] > 0 and corner["y"] > 0
    assert (
        chosen["x"] >= corner["x"] + corner["width"] - 1 and chosen["y"] >= corner["y"] + corner["height"] - 1
    )


def test_on_a_phone_the_evidence_is_a_sheet_under_the_chosen_cell(show):
    page = show(tables.contracts(copies=20), width=390)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert not page.is_visible("#evidence")
    cell(page, 9, 0).click()
    chosen = cell(page, 9, 0).bounding_box()
    assert (
        chosen["y"] >= 0 and chosen["y"] + chosen["height"] <= page.locator("#evidence").bounding_box()["y"]
    )
    page.click("#close")
    assert not page.is_visible("#evidence")


def test_on_paper_every_cell_has_its_citation(show):
    page = show(tables.contracts(copies=30))
    page.emulate_media(media="print")
    assert cell(page, 59, 2).evaluate("cell => getComputedStyle(cell, '::after').content") == '"L3"'
    assert page.locator("#scroller").evaluate("box => box.scrollHeight <= box.clientHeight + 1")


def test_without_a_script_the_table_is_still_there(show):
    page = show(tables.contracts(), java_script_enabled=False)
    assert cell(page, 1, 2).inner_text() == "$900 (✗ failed review)"


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (tables.asked(), "★ old/birch.md"),
        (tables.quoted(), "no model read them"),
        (tables.questionnaire(), "Acme Ltd (already answered)"),
        (tables.paused(tables.contracts()), "about 120,000 tokens"),
        (tables.contracts(language="zh"), "已完成 2 / 3 份文档"),
    ],
)
def test_every_kind_of_table_opens(show, result, expected):
    page = show(result)
    for each in page.locator("tbody tr:last-child > *").all():
        each.click()
    assert expected in page.inner_text("main")


def test_users_text_stays_text(show):
    text = "</script><!--<script><i>x</i>\"'&amp;"
    page = show(tables.saying(text))
    assert page.locator("i").count() == 0
    assert page.inner_text("mark:visible") == page.inner_text("h1") == text


@pytest.mark.parametrize(
    ("highlights", "marked"),
    [
        ((), "a b c a"),
        (("c", "a"), "c|a"),
        (("a b", "b c"), "a b| c"),
        (("a b c", "b"), "a b c"),
        (("z",), "a b c a"),
    ],
)
def test_highlights_never_lose_or_repeat_a_word(highlights, marked):
    (line,) = stored(Passage(path="a", start=1, end=1, quote="a b c a", highlights=highlights)).lines
    assert "".join(text for text, _ in line.pieces) == "a b c a"
    assert "|".join(text for text, is_marked in line.pieces if is_marked) == marked
