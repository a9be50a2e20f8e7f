from pathlib import Path

import pytest
from report.writing import cite, compose, say

from chapterverse.answer.result import CitedClaim, Result
from chapterverse.report.excerpt import Excerpts, Line
from chapterverse.report.html import render_html
from chapterverse.state import Passage

LINES = ["Staff get 25 days of leave.", "Five carry over."]
LEAVE = [" ".join(LINES)]  # as Markdown reads


def highlighted(page):
    return page.locator("mark:visible").all_inner_texts()


def test_clicking_a_claim_shows_its_lines_in_context(show, answer):
    page = show(answer)
    assert highlighted(page) == LEAVE
    page.locator("#answer").get_by_text("Paid weekly").click()
    assert highlighted(page) == ["Staff are paid monthly."]
    evidence = page.inner_text("#evidence")
    for expected in ("leave.md:50", "Filler 49.", "Filler 51.", "failed review", "It says monthly."):
        assert expected in evidence
    assert "passed" not in evidence


def test_clicking_a_citation_brings_its_lines_into_view(show, answer):
    leave, pay = answer.claims[2].citations[0], answer.claims[1].citations[0]
    filler = [leave.but(start=n, end=n, quote=f"Filler {n}.") for n in (7, 12, 30)]
    page = show(answer.but(claims=[answer.claims[2].but(citations=[leave, *filler, pay])]))
    page.locator("#answer").get_by_text("50", exact=True).click()
    assert 0 < page.locator("mark:visible").bounding_box()["y"] < 780


def test_a_written_answer_has_real_blocks_and_marks_only_the_highlights(show, written):
    page = show(written)
    assert highlighted(page) == ["25 days"]
    assert page.text_content("#answer ol pre") == "book --days 25\n\n  --carry 5"
    assert page.locator("#answer p:has(strong) > span.claim").count() == 2
    assert page.locator("#answer th").all_inner_texts() == ["Who", "Pay"]
    page.click("#answer ol ul.task .claim")
    assert highlighted(page) == ["Staff are paid monthly."]


def test_a_highlight_far_down_a_long_passage_is_brought_into_view(show, answer):
    lines = (Path(answer.docs) / "leave.md").read_text().splitlines()
    cited = cite("leave.md", 1, 60, quote="\n".join(lines), highlights=("57.\nFiller",))
    page = show(compose([say("So.", cited)], docs=answer.docs))
    assert highlighted(page) == ["57. Filler"]
    assert 0 < page.locator("mark:visible").bounding_box()["y"] < 780


def test_keyboard(show, answer):
    page = show(answer)
    page.keyboard.press("Tab")
    assert "It rests on these claims" in page.inner_text("#evidence")
    page.keyboard.press("ArrowDown")
    assert highlighted(page) == LEAVE
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "evidence"
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    assert "intern leave" in page.inner_text("#evidence")


def test_phone(show, answer):
    page = show(answer.but(question="x" * 200), width=360, has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert highlighted(page) == []
    page.tap("#claim-2")
    assert highlighted(page) == LEAVE
    assert 0 < page.locator("mark:visible").first.bounding_box()["y"] < 780
    page.get_by_role("button", name="Close").tap()
    assert highlighted(page) == []


def test_paper_and_browsers_without_scripts_get_all_the_evidence(show, answer):
    paper = show(answer)
    paper.emulate_media(media="print")
    for page in (paper, show(answer, java_script_enabled=False)):
        assert highlighted(page) == [*LINES, "Staff are paid monthly."]


def test_the_story_of_the_run_is_below(show, answer):
    page = show(answer)
    assert "annual leave" in page.inner_text("#plan") and "after t1" in page.inner_text("#plan")
    assert (page.inner_text("del"), page.inner_text("ins")) == ("30", "25")
    assert "scan.png" in page.inner_text("#skipped")
    assert page.inner_text("#cost tbody").split()[:4] == ["plan", "2", "0", "1,200"]


def test_text_stays_text(show, saying):
    text = """"'></title></pre><img src=a.png><script>console.log(1)</script>{{ 7 * 7 }}"""
    page, harmless = show(saying(text + "\x1b[2J\u202e")), show(saying("word"))
    tags = "[...document.querySelectorAll('*')].map(element => element.tagName)"
    assert page.evaluate(tags) == harmless.evaluate(tags)
    assert page.inner_text("h1") == text


@pytest.mark.parametrize("change", [lambda file: file.write_text("New.\n" * 60), Path.unlink])
def test_a_changed_file_gives_the_stored_quote_alone(answer, change):
    change(Path(answer.docs) / "leave.md")
    html = render_html(answer)
    assert LINES[0] in html and "This is the stored quote" in html
    assert "New." not in html and "Code verified" not in html


def test_part_of_a_long_line(tmp_path):
    (tmp_path / "a.txt").write_text("x" * 1000 + "cited" + "y" * 9)
    passage = Passage(path="a.txt", start=1, end=1, quote="cited", columns=(1001, 1005))
    assert Excerpts(str(tmp_path)).of(passage).lines == [Line(1, "cited", "…" + "x" * 400, "y" * 9)]


def test_the_report_does_not_reveal_where_the_folder_is(answer, tmp_path):
    assert str(tmp_path) not in render_html(answer)


def test_a_check_has_no_plan_cost_or_support():
    claims = [CitedClaim(text=text, support=None, review="rules_only") for text in ("One.", "Two.")]
    html = render_html(Result(status="done", claims=claims))
    assert "Citation check" in html and 'id="evidence-2"' in html and "No model judged" in html
    assert 'id="plan"' not in html and 'id="cost"' not in html and "OPENAI" not in html
