"""Working through a grid more quickly than its marks are stored."""

import json
import re

import pytest
from playwright.sync_api import expect

from chapterverse import InputError, Options, table
from chapterverse.settings import Settings
from chapterverse.threads.local import Threads
from chapterverse.threads.marking import Mark

pytestmark = pytest.mark.xdist_group("ui")


@pytest.fixture
def thread(play, many):
    return table(["Fee (money): What is the fee?"], many, options=Options(approve=False)).thread


@pytest.fixture
def user(thread, many, serve, visit):
    opened = visit(f"{serve(many).link}#/thread/{thread}")
    opened.viewer.locator("body.interactive").evaluate("(body) => body.classList.add('first-load')")
    return opened


@pytest.fixture
def writes(monkeypatch, gate):
    """The rows of each write, which waits for the gate."""
    store, seen = Threads.mark_all, []

    def slowly(threads, prefix, marks, refuse=None):
        seen.append([mark.row for mark in marks])
        gate.wait()
        return store(threads, prefix, marks, refuse)

    monkeypatch.setattr(Threads, "mark_all", slowly)
    return seen


def cell(user, number):
    return user.viewer.locator("tbody td").nth(number)


def mark(user, number, action, value=None):
    cell(user, number).click()
    user.control(action, user.viewer).click()
    if value is not None:
        user.viewer.locator("form:visible input").first.fill(value)
        user.page.keyboard.press("Enter")


def go_on_to(user, number):
    """The page hears of this after every mark before it."""
    cell(user, number).click()
    expect(user.page).to_have_url(re.compile(f"c{number:02}.md"))


def persons(user):
    return [one["person"] for one in json.loads(user.download(".json").read_bytes())["claims"]]


def test_marks_show_at_once_and_are_stored_in_order_without_a_reload(user, writes, gate):
    mark(user, 0, "Accept")
    expect(cell(user, 0)).to_have_text("100 EUR accepted by a person…")
    user.sees("Saving…")
    mark(user, 1, "Correct", "EUR 7")
    mark(user, 2, "Correct", "1.2.3.4")
    mark(user, 0, "Undo")
    mark(user, 3, "Accept")
    go_on_to(user, 4)
    user.control("Correct", user.viewer).click()
    user.page.keyboard.type(" half typed")
    gate.set()
    user.reads("Cells: 1 corrected by a person, 1 accepted by a person.")
    user.sees("Not saved: c02.md, Fee. “1.2.3.4” does not fit this column")
    texts = ["100 EUR", "7 EUR (corrected by a person)", "102 EUR", "103 EUR (accepted by a person)"]
    assert [cell(user, number).inner_text() for number in range(4)] == texts
    assert writes == [["c00.md"], ["c01.md", "c02.md", "c00.md", "c03.md"]]
    assert "half typed" in user.viewer.locator("input:focus").input_value()
    user.finds_no_barrier()
    user.viewer.locator("#doubt").select_option(label="1 corrected by a person")
    user.reads("it was EUR 101")
    assert persons(user)[:4] == [None, "corrected", None, "accepted"]
    expect(user.viewer.locator("body.first-load")).to_have_count(1)


def test_a_reload_loses_no_mark_that_was_waiting(user, writes, gate):
    for number in range(3):
        mark(user, number, "Accept")
    go_on_to(user, 3)
    user.page.reload()
    gate.set()
    user.reads("Cells: 3 accepted by a person.")


def test_a_mark_that_cannot_be_stored_is_taken_back_and_said(user, monkeypatch):
    def full(*given):
        raise InputError("Cannot use the thread store: the disk is full.")

    monkeypatch.setattr(Threads, "mark_all", full)
    mark(user, 0, "Accept")
    user.sees("Not saved: c00.md, Fee. Cannot use the thread store")
    expect(cell(user, 0)).to_have_text("100 EUR")
    expect(user.control("Accept", user.viewer)).to_be_enabled()
    user.click("Dismiss")
    expect(user.page.get_by_text("Not saved")).to_have_count(0)
    user.page.route("**/marks", lambda route: route.abort())
    mark(user, 1, "Correct", "EUR 7")
    user.sees("Do this again once you have opened its new link. You wrote “EUR 7”.")


def test_marks_wait_for_a_cell_that_is_asked_again(user, play, gate):
    play(cells=lambda request: gate.wait() and None)
    mark(user, 0, "Ask again", "Look again")
    user.sees("Asking again: c00.md, Fee")
    mark(user, 1, "Accept")
    user.sees("Saving…")
    gate.set()
    user.reads("Cells: 1 accepted by a person.")
    assert persons(user)[:2] == [None, "accepted"]


def test_a_mark_from_elsewhere_is_shown_in_a_thread_that_was_opened_from_the_list(user, thread):
    user.click("Threads", "New thread")
    user.sees("Ask your documents")
    user.page.locator("#threads a").click()
    user.reads("12 of 12 documents")
    with Threads(Settings.load()) as threads:
        result = threads.mark_all(thread, [Mark("c05.md", "Fee", "accept"), Mark("c06.md", "Fee", "correct")])
        assert result == threads.result(thread)  # It is not read back, so it must be what is stored.
    expect(cell(user, 5)).to_contain_text("accepted")
