"""The evidence pane, its address and what stands around it, in Chromium."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from report.writing import cite, compose, say

from chapterverse.answer.result import Turn
from chapterverse.check.audit import audit
from chapterverse.check.marked import render_marked
from chapterverse.corpus.folder import Folder
from chapterverse.report.html import render_html
from chapterverse.state import Run
from report import tables

PHONE, DESK = (375, 553), (1280, 800)
# Whether the element is what one would touch at its own first corner: in the window, and under nothing.
IN_SIGHT = """element => {
  const { x, y } = element.getClientRects()[0];
  return element.contains(document.elementFromPoint(x + 3, y + 6));
}"""


def in_sight(page, selector):
    return page.locator(f"{selector}:visible").first.evaluate(IN_SIGHT)


@pytest.fixture
def long_answer(answer):
    """Its last claim is far down the page, and that claim's second citation far down a passage."""
    lines = (Path(answer.docs) / "leave.md").read_text().splitlines()
    text = "\n\n".join(lines)
    (Path(answer.docs) / "long.md").write_text(text)
    short, deep = answer.claims[2].citations[0], cite("long.md", 1, 119, quote=text, highlights=(lines[49],))
    blocks = [[say(f"Sentence {number}.", short)] for number in range(40)]
    return compose(
        *blocks,
        [say("Paid weekly.", short, deep, review="failed")],
        docs=answer.docs,
        question="A long question. " * 30,
    )


@pytest.mark.parametrize("size", [DESK, PHONE])
def test_a_received_link_has_the_claim_its_verdict_its_file_and_its_words_in_sight(show, long_answer, size):
    page = show(long_answer, *size, at="#evidence-41,2")
    assert page.locator("mark:visible").all_inner_texts() == ["Staff are paid monthly."]
    for selector in ("#claim-41", "#evidence .failed", "figcaption code", "mark"):
        assert in_sight(page, selector), selector
    assert page.inner_text("#which") == "2 of 2" and "✓" not in page.inner_text("#evidence")


def test_the_keys_reach_each_citation_and_the_address_follows(show, long_answer):
    page = show(long_answer, at="#evidence-40")
    assert not page.is_visible("#pager")
    seen = []
    for key in ("ArrowDown", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
        seen.append((page.url.partition("#")[2], page.inner_text("figure.chosen code")))
    assert seen == [
        ("evidence-41", "leave.md:20-21"),
        ("evidence-41,2", "long.md:1-119"),
        ("evidence-41", "leave.md:20-21"),
    ]


def test_the_address_catches_up_with_a_key_that_was_held(show, long_answer):
    page = show(long_answer, at="#evidence-1")
    for _ in range(5):
        page.keyboard.down("ArrowDown")
    assert page.url.endswith("#evidence-2")
    page.keyboard.up("ArrowDown")
    page.wait_for_url("**#evidence-6")


@pytest.mark.parametrize("at", ["", "#evidence-2"])
def test_on_a_phone_back_closes_the_sheet(show, answer, at):
    page = show(answer, *PHONE, at=at)
    for claim in ("#claim-2", "#claim-1"):
        page.dispatch_event(claim, "click")
    assert page.is_visible("#evidence")
    page.go_back()
    page.wait_for_selector("#evidence", state="hidden")
    assert page.url.endswith("report.html")


def test_the_switch_shows_the_raw_lines(show, answer):
    page = show(answer)
    assert not page.is_visible("figure.chosen .lines")
    page.get_by_role("button", name="Raw lines").click()
    assert page.locator("figure.chosen .cited > :first-child").all_inner_texts() == ["20", "21"]
    assert not page.is_visible("figure.chosen .text")


@pytest.mark.parametrize(
    ("width", "media"), [(1280, "screen"), (1024, "screen"), (375, "screen"), (680, "print")]
)
@pytest.mark.parametrize("columns", [3, 9])
def test_no_table_and_no_word_in_it_is_cut(show, width, media, columns):
    code = [Run(text="AsyncClient(timeout=10)", code=True)]
    cells = [
        say(code if row else f"Name {column}", title=not row, kind="cell", cell=(row, column))
        for row in (0, 1)
        for column in range(columns)
    ]
    page = show(compose(cells), width)
    page.emulate_media(media=media)
    answer = page.locator("#answer").bounding_box()
    boxes = page.locator("td code").evaluate_all(
        "all => all.flatMap(one => [...one.getClientRects()].map(box => box.right))"
    )
    assert len(boxes) == columns and max(boxes) <= answer["x"] + answer["width"] + 1
    if page.locator("table.stacked").count():
        assert page.locator("td").last.get_attribute("data-name") == f"Name {columns - 1}"


def test_code_keeps_its_lines_and_can_be_copied(show):
    code = "book " + "--day 1 " * 40 + "\n  --carry 5"
    page = show(compose([say(code, kind="code")]), permissions=["clipboard-read", "clipboard-write"])
    assert page.locator("#answer pre").bounding_box()["height"] < 70
    page.get_by_role("button", name="Copy").click()
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == code


@pytest.mark.parametrize("is_table", [False, True])
def test_the_date_and_the_earlier_turns(show, answer, is_table):
    turn = Turn(
        question="And <b>before</b>?", markdown="**Ten** days <img src=a.png> ![x](https://a.test/b.png)"
    )
    page = show((tables.contracts() if is_table else answer).but(date="2026-03-01", earlier=[turn]))
    page.click("#earlier summary")
    assert "2026-03-01" in page.inner_text(".origin")
    assert (page.inner_text("#earlier h2"), page.inner_text("#earlier strong")) == (turn.question, "Ten")
    assert page.locator("img, #earlier a").count() == 0


@pytest.mark.parametrize(("size", "scheme"), [(DESK, "light"), (DESK, "dark"), (PHONE, "light")])
def test_axe_finds_no_serious_fault(browser, written, size, scheme):
    text = "Staff get 30 days of leave (leave.md:20). Staff are paid monthly (leave.md:50). It is so."
    pages = {
        "answer": render_html(written),
        "grid": render_html(tables.worked_through(), live=True),
        "questionnaire": render_html(tables.questionnaire()),
        "check": render_marked({"a.md": audit(text, Folder(Path(written.docs)))}, Path(written.docs), None),
    }
    faults = []
    for name, html in pages.items():
        page = browser.new_page(
            viewport=dict(zip(("width", "height"), size, strict=True)), color_scheme=scheme
        )
        page.route("**", lambda route, _, html=html: route.fulfill(body=html, content_type="text/html"))
        page.goto("http://localhost/")
        page.locator(".claim, tbody td").first.click()
        found = Axe().run(page).response["violations"]
        faults += [
            (name, one["id"], one["nodes"][0]) for one in found if one["impact"] in ("serious", "critical")
        ]
        page.close()
    assert faults == []
