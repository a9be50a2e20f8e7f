"""The local page in a real browser, on the real server and graph."""

import csv
import json
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pytest
from player import HANDBOOK, Player, last_line, role, todo, todos_of, tool_replies
from playwright.sync_api import expect
from scripted import call, refusal

from chapterverse import Options, ask

pytestmark = pytest.mark.xdist_group("ui")
CARRY = "Can unused days carry into next year?"
SHOP = Path(__file__).parents[1] / "tools" / "shop_server.py"


def rows_of(file):
    return list(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))


def make_table(user):
    user.click("Make a table")
    user.fill("Name", "Fee")
    user.fill("Question", "What is the yearly fee?")
    user.page.get_by_role("combobox", name="Answer").first.select_option("Money")
    user.click("Prepare the table")


def test_a_question_with_an_edited_plan_and_a_follow_up(endpoint, docs, serve, visit, cli):
    (docs / "photos.zip").write_bytes(b"\0\1" * 50)
    endpoint.script = Player(todo("t1", "Find the hotel limit"), todo("t2", "Find the sick leave"))
    user = visit(serve(docs).link)
    user.sees("7 files read, 1 skipped")
    user.finds_no_barrier()
    user.click("See files")
    user.sees("It is a binary file.")
    user.finds_no_barrier()
    user.click("Close")
    user.ask("What about <img src=x> leave?")
    user.click("Remove step 1")
    user.fill("Step 1", "Find how many unused days carry into the next year")
    user.page.reload()  # The edit is kept.
    user.sees("What about <img src=x> leave?")
    user.finds_no_barrier()
    user.click("Run my plan")
    user.reads("You may carry up to 5 unused days")
    user.finds_no_barrier()
    worked_on = [list(todos_of(one).values()) for one in endpoint.requests if role(one) == "execute"]
    assert worked_on == [["Find how many unused days carry into the next year"]]
    assert "leave.md:12" in user.download(".md").read_text(encoding="utf-8")

    endpoint.script = Player(todo("t1", "Find the parental leave"), execute="It is 20 weeks {@20 weeks}.")
    user.fill("Ask a follow-up", "How many weeks of parental leave are paid?")
    user.click("Ask", "Approve and run")
    user.reads("20 weeks")
    expect(user.page.get_by_label("Ask a follow-up")).to_have_value("")
    [entry] = cli("threads", "--json").json["threads"]
    assert (entry["status"], entry["question"]) == ("done", "How many weeks of parental leave are paid?")
    user.click("Delete this thread", "Delete")
    user.sees("Ask your documents")
    assert cli("threads", "--json").json["threads"] == []


def test_an_action_runs_only_as_it_was_approved(endpoint, docs, serve, visit, tmp_path):
    config = tmp_path / "mcp.json"
    config.write_text(json.dumps({"mcpServers": {"shop": {"command": sys.executable, "args": [str(SHOP)]}}}))
    endpoint.script = Player(
        execute=lambda request: last_line(request) if tool_replies(request) else call("book", item="flight")
    )
    user = visit(serve(docs, mcp_config=config).link)
    user.ask("Book my trip.")
    user.click("Approve and run")
    user.sees("May it take this action?")
    user.finds_no_barrier()
    assert not (tmp_path / "ledger.txt").exists()
    user.fill("item", "train")
    user.click("Run with my changes")
    user.reads("Booked one train")
    assert (tmp_path / "ledger.txt").read_text() == "train\n"


def test_a_table_with_a_corrected_cell_and_its_export(play, contracts, serve, visit, shown):
    user = visit(serve(contracts).link)
    user.click("Make a table", "Prepare the table")
    user.sees("Write a question for at least one.")
    user.finds_no_barrier()
    make_table(user)
    user.sees("To do: 3 documents, about")
    user.finds_no_barrier()
    user.click("Approve and run")
    user.viewer.get_by_role("gridcell", name="800").click()
    user.control("Correct", user.viewer).click()
    user.page.keyboard.press("ControlOrMeta+A")
    user.page.keyboard.type("EUR 850\n")
    user.viewer.get_by_role("gridcell", name="850").wait_for()
    user.viewer.get_by_role("gridcell", name="1,200").click()
    user.control("Accept", user.viewer).click()
    user.reads("1 corrected by a person, 1 accepted by a person")
    user.viewer.get_by_role("gridcell", name="5,000").click()
    expect(user.page).to_have_url(re.compile("cedar"))
    user.page.reload()
    user.reads("The yearly fee is USD 5,000.")

    user.click("Add columns")
    user.fill("Name", "Renews")
    user.fill("Question", "Does it renew?")
    user.click("Prepare the table", "Approve and run")
    user.viewer.get_by_role("columnheader", name="Renews").wait_for()
    sheet = openpyxl.load_workbook(user.download(".xlsx")).worksheets[0]
    assert [row[1] for row in sheet.iter_rows(min_row=2, values_only=True)] == [1200, 850, 5000]
    fees = [
        one for one in json.loads(user.download(".json").read_bytes())["claims"] if one["column"] == "Fee"
    ]
    assert [one["person"] for one in fees] == ["accepted", "corrected", None]


def test_a_trial_a_reload_in_the_middle_a_stop_and_going_on(play, many, serve, visit, gate, endpoint):
    play(cells=lambda request: gate.wait() and None if int(request.text.split("EUR 1")[1][:2]) > 3 else None)
    user = visit(serve(many).link)
    make_table(user)
    user.click("Try three rows")
    user.sees("The rows so far are below")
    user.reads("102 EUR")
    user.click("Approve and run")
    user.sees("4 of 12")
    user.page.reload()
    user.sees("4 of 12")
    expect(user.page.get_by_role("row", name="c03.md 103 EUR")).to_be_visible()
    expect(user.page.get_by_role("row", name="c04.md To do")).to_be_visible()
    user.finds_no_barrier()
    user.click("Stop")
    user.sees("Stopping")
    gate.set()
    user.sees("You stopped it.")
    user.finds_no_barrier()
    user.click("Go on")
    user.reads("12 of 12 documents")
    assert [role(one) for one in endpoint.requests].count("cells") == 12


@contextmanager
def command(*arguments):
    started = [sys.executable, "-m", "chapterverse.main", "ui", "--no-browser", "--port", "0", *arguments]
    with subprocess.Popen(started, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def test_an_ambiguous_questionnaire_outlasts_a_killed_server(endpoint, serve, visit, gate, tmp_path):
    form = tmp_path / "Vendor form.csv"
    form.write_text(f"Question,Answer,Response\n{CARRY},,\nWhen must receipts be submitted?,,\n")
    endpoint.script = Player(cells=lambda request: gate.wait() and None)
    with command("--docs", HANDBOOK) as link:
        user = visit(link)
        user.click("Fill a questionnaire")
        user.upload(form)
        user.sees('may belong in column B ("Answer") or C ("Response"). Choose under “Answer column”')
        user.finds_no_barrier()
        user.fill("Answer column", "C")
        user.sees("2 questions")
        user.click("Prepare the answers", "Approve and run")
        user.sees("0 of 2")
    user.sees("Chapterverse is not running.")
    form.unlink()
    gate.set()

    user = visit(serve(HANDBOOK).link)
    user.page.get_by_role("link", name="Interrupted").click()
    user.click("Go on")
    user.reads("2 of 2 questions")
    copy = user.download(".csv")
    assert copy.name == "Vendor form (filled).csv"
    assert rows_of(copy)[1][:3] == [CARRY, "", "You may carry up to 5 unused days into the next year."]


def test_a_report_is_checked_and_a_question_is_quoted_with_no_model(docs, serve, visit, tmp_path):
    report = tmp_path / "notes.md"
    report.write_text(
        "You may carry 9 unused days (leave.md:12).\n\nReceipts must be submitted within 30 days.\n"
    )
    user = visit(serve(docs).link)
    user.page.set_viewport_size({"width": 375, "height": 667})
    user.click("Change")
    user.page.get_by_role("button", name="people 3 files").click()
    user.control("Use people").wait_for()
    user.finds_no_barrier()
    user.click("Use people", "Check a report")
    user.sees("3 files read")
    user.upload(report)
    user.sees("notes.md")
    user.click("Check the report")
    user.reads("it has 5 unused days")
    expect(user.viewer.locator("body")).not_to_contain_text("--uncited")
    user.click("Search the documents")
    user.reads("closest passage")
    assert [one["review"] for one in json.loads(user.download(".json").read_bytes())["claims"]] == ["failed"]

    user.click("Threads", "New thread", "Set a model")
    user.sees("OPENAI_API_KEY=your key")
    user.click("Close")
    user.ask(CARRY)
    user.click("Approve and run")
    user.reads("You may carry up to 5 unused days")
    assert user.page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_spent_budget_and_a_failing_model_each_have_a_way_on(endpoint, docs, serve, visit):
    spent = ask(CARRY, docs, options=Options(approve=False, max_calls=1))
    user = visit(f"{serve(docs).link}#/thread/{spent.thread}")
    user.sees("The model call budget is spent.")
    endpoint.script = lambda request: refusal(401, "No such key.")
    user.click("Raise the budget and go on")
    user.sees("refused the key")
    endpoint.script = Player()
    user.click("Try again")
    user.reads("You may carry up to 5 unused days")


def test_with_no_folder_it_says_so_and_earlier_threads_can_be_found_and_read(docs, serve, visit):
    for question in (CARRY, "How long is parental leave?"):
        ask(question, docs, options=Options(approve=False))
    user = visit(serve().link)
    user.sees("No folder has been allowed yet")
    user.page.get_by_label("Find a thread").press_sequentially("UNUSED")
    user.page.locator("#threads a").click()  # This fails if there are two.
    user.sees("This thread can only be read.")
    user.reads("You may carry up to 5 unused days")
    expect(user.page.get_by_label("Ask a follow-up")).to_have_count(0)
