"""A grid in a frame of the local page, which this file stands in for."""

from unittest.mock import ANY

import pytest

from chapterverse.report.html import render_html
from chapterverse.tables.values import read_value
from report import tables

PARENT = """<body style="margin: 0"><iframe src="/view" style="width: 100%; height: 95vh"></iframe>
<script>heard = []; addEventListener("message", (event) => heard.push(event.data))</script>"""


class Host:
    def __init__(self, browser, result):
        self.result, self.asked, self.errors = result, [], []
        self.page = browser.new_page(viewport={"width": 1280, "height": 800})
        self.page.on("pageerror", self.errors.append)
        self.page.route("**", lambda route: self.serve(route))
        self.page.goto("http://localhost/")
        self.frame = self.page.frames[1]

    def serve(self, route):
        self.asked.append(path := route.request.url.removeprefix("http://localhost"))
        if path == "/view":
            html = render_html(self.result, live=True, picture_url=lambda one: f"/picture/{one.path}")
            route.fulfill(body=html, content_type="text/html")
        else:
            route.fulfill(body=PARENT, content_type="text/html", status=200 if path == "/" else 404)

    def cell(self, row, column):
        return self.frame.locator(f"tbody tr:has(th:text-is('{row}')) td").nth(column)

    def press(self, name):
        self.frame.get_by_role("button", name=name, exact=True).click()

    def last(self, action):
        found = f"heard.findLast((one) => one.chapterverse === '{action}')"
        return self.page.wait_for_function(found).json_value()

    def settle(self, result, mark):
        """Answers as the local page does once it has stored the mark."""
        page, self.result = render_html(result, live=True, since=self.result), result
        message = {"chapterverse": "settled", "ids": [mark["id"]], "page": page}
        self.page.evaluate("(message) => frames[0].postMessage(message)", message)
        self.frame.wait_for_selector("[aria-busy]", state="detached")

    def drawn(self):
        """The page places a row two frames after it is shown."""
        for _ in range(4):
            self.frame.evaluate("new Promise(requestAnimationFrame)")


@pytest.fixture
def host(browser):
    hosts = []
    yield lambda result: hosts.append(Host(browser, result)) or hosts[-1]
    for one in hosts:
        one.page.close()
        assert one.errors == []


def test_the_buttons_only_tell_the_parent(host):
    local = host(tables.worked_through())
    place = {"row": "old/birch.md", "column": "Law", "value": "", "note": "", "id": ANY}
    local.cell("old/birch.md", 4).click()
    assert local.last("chosen")["hash"] == "#cell/old%2Fbirch.md/Law"
    assert local.frame.is_disabled("[name=undo]")
    local.press("Accept")
    assert local.last("accept") == {"chapterverse": "accept", **place}
    local.press("Ask again")
    local.page.keyboard.type("See clause 9\n")
    assert local.last("again") == {"chapterverse": "again", **place, "note": "See clause 9"}
    local.cell("old/birch.md", 2).click()
    assert local.frame.is_disabled("[name=accept]")
    local.press("Undo")
    assert local.last("undo") == {"chapterverse": "undo", **place, "column": "Fee"}
    assert local.asked == ["/", "/view"]


def test_a_correction_starts_from_the_value_in_a_form_that_reads_back(host):
    local = host(tables.contracts())
    for at, column in enumerate(tables.COLUMNS):
        local.page.evaluate("heard = []")
        local.cell("acme.md", at).click()
        local.press("Correct")
        local.press("Save")
        assert read_value(local.last("correct")["value"], column) == local.result.claims[at].value


def test_a_correction_fits_its_column_or_is_empty(host):
    local = host(tables.contracts())
    local.cell("acme.md", 3).click()
    local.press("Correct")
    local.frame.fill("#correct [name=value]", "next May")
    local.press("Save")
    local.cell("acme.md", 4).click()
    local.press("Correct")
    local.frame.select_option("#correct [name=value]", label="The document does not say.")
    local.frame.fill("#correct [name=note]", "It is a draft")
    local.press("Save")
    assert local.last("correct")["note"] == "It is a draft"
    sent = local.page.evaluate("heard.filter((one) => one.chapterverse === 'correct')")
    assert [(one["column"], one["value"]) for one in sent] == [("Law", "")]


def test_a_question_with_a_drop_down_is_corrected_from_its_options(host):
    local = host(tables.questionnaire())
    local.frame.locator("tbody td", has_text="Yes").first.click()
    local.press("Correct")
    local.frame.select_option("#correct [name=value]", "N/A")
    local.press("Save")
    assert local.last("correct")["value"] == "N/A"


@pytest.mark.parametrize("reloads", [False, True])
def test_a_person_can_go_down_a_column(host, reloads):
    local = host(tables.contracts(copies=60))
    local.frame.select_option("#doubt", "failed")
    local.frame.get_by_label("Filter: Document").fill("-")
    for _ in range(2):
        local.press("Document")
    local.cell("old/birch-30.md", 2).click()
    for row in ("old/birch-30.md", "old/birch-29.md"):
        local.drawn()
        before = local.cell(row, 2).bounding_box()
        local.page.evaluate("heard = []")
        for _ in range(2):
            local.page.keyboard.press("Enter")
        assert local.last("accept")["row"] == row
        claims = [
            one.but(person="accepted") if one.id == f"{row}/Fee" else one for one in local.result.claims
        ]
        local.settle(local.result.but(claims=claims), local.last("accept"))
        if reloads:
            with local.frame.expect_navigation():
                local.frame.evaluate("location.reload()")
        local.drawn()
        assert "accepted by a person" in local.frame.inner_text("[aria-selected]")
        assert local.cell(row, 2).bounding_box()["y"] == pytest.approx(before["y"], abs=3)
        local.page.keyboard.press("ArrowDown")
    assert local.frame.inner_text("#shown") == f"{57 if reloads else 59} of 121 rows shown"


def test_a_page_that_took_a_change_in_is_the_page_that_a_reload_gives(host):
    local, parts = host(tables.contracts()), ".screen > :is(header, p), #doubt, #grid thead, tbody tr, #about"
    local.press("Accept")
    local.settle(tables.worked_through(), local.last("accept"))
    fresh = host(tables.worked_through())
    assert local.frame.locator(parts).all_inner_texts() == fresh.frame.locator(parts).all_inner_texts()
    assert 'role="gridcell"' not in render_html(local.result, live=True, since=local.result)


def test_a_picture_is_asked_for_when_it_is_shown_and_its_loss_is_said(host):
    result = tables.contracts()
    paged = [one.but(citations=[each.but(page=1) for each in one.citations]) for one in result.claims]
    local = host(result.but(claims=paged))
    local.frame.get_by_text("The page itself cannot be shown").wait_for()
    assert local.asked == ["/", "/view", "/picture/acme.md"]
    assert local.frame.inner_text("mark:visible") == "This agreement renews each year."


@pytest.mark.parametrize("width", [375, 1030])
def test_a_questionnaires_answers_are_in_sight(host, width):
    local = host(tables.questionnaire())
    local.page.set_viewport_size({"width": width, "height": 800})
    local.frame.wait_for_function(f"() => innerWidth <= {width}")
    assert local.frame.evaluate("scroller.scrollWidth - scroller.clientWidth") == 0


def test_a_saved_grid_has_no_buttons():
    assert 'id="actions"' not in render_html(tables.contracts())
