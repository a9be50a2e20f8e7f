"""A person works through a table's cells, or stops a run."""

import csv
from pathlib import Path

import pytest
from player import HANDBOOK, Player, questions_of, role, todo, verdicts

from chapterverse import InputError, Options, ask, fill, resume, save, table
from chapterverse.settings import Settings
from chapterverse.state import Money
from chapterverse.tables.requests import columns_from
from chapterverse.threads.local import Threads
from chapterverse.threads.updates import Rows, Stored

RENEWS, FEE = "Renews (yes_no): Does it renew?", "Fee (money): What is the fee?"
YES = Options(approve=False)


@pytest.fixture
def threads(endpoint):
    with Threads(Settings.load()) as opened:
        yield opened


def cell(result, row, column):
    return next(claim for claim in result.claims if (claim.row, claim.column) == (row, column))


def test_a_correction_is_stored_as_the_persons_and_can_be_undone(play, contracts, threads):
    thread = table([RENEWS, FEE], contracts, options=YES).thread
    threads.mark(thread, "alder.md", "Fee", "correct", "EUR 1,300")
    threads.mark(thread, "alder.md", "Fee", "correct", "EUR 1,350", "By the side letter")
    fee = cell(threads.result(thread), "alder.md", "Fee")
    assert (fee.value, fee.text) == (Money(amount=1350, currency="EUR"), "By the side letter")
    assert (fee.person, fee.replaced, fee.support, fee.citations) == ("corrected", "EUR 1,200", None, [])
    assert [entry.status for entry in threads.entries()] == ["done"]
    table(["Notice (number): What is the notice?"], thread=thread, options=YES)
    undone = cell(threads.mark(thread, "alder.md", "Fee", "undo"), "alder.md", "Fee")
    assert (undone.value.amount, undone.person, len(undone.citations)) == (1200, None, 1)


def test_a_later_run_keeps_a_correction_even_if_the_document_changed(play, contracts, threads):
    thread = table([RENEWS, FEE], contracts, options=YES).thread
    threads.mark(thread, "alder.md", "Renews", "correct", "no")
    threads.mark(thread, "alder.md", "Fee", "accept")
    (contracts / "alder.md").write_text("The agreement renews. The fee is EUR 9.\n")
    later = table([], thread=thread, options=YES)
    renews, fee = later.claims[:2]
    assert (renews.value, renews.text) == (False, "A person wrote this. The document has changed since.")
    assert (fee.value.amount, fee.person) == (9, None)


def test_a_value_that_does_not_fit_is_refused(play, contracts, threads):
    thread = table([FEE], contracts, options=YES).thread
    with pytest.raises(InputError, match="“lots” does not fit this column"):
        threads.mark(thread, "alder.md", "Fee", "correct", "lots")
    with pytest.raises(InputError, match="no cell in the row"):
        threads.mark(thread, "elm.md", "Fee", "accept")
    with pytest.raises(InputError, match="whose run has ended"):
        threads.mark(table([FEE], contracts).thread, "alder.md", "Fee", "accept")


def test_a_person_can_fill_in_a_row_that_cannot_be_read(play, contracts, threads):
    (contracts / "scan.pdf").write_bytes(b"%PDF-1.4 and then nothing")
    thread = table([RENEWS], contracts, options=YES).thread
    assert threads.mark(thread, "scan.pdf", "Renews", "correct", "yes").coverage.left == []
    assert cell(table([], thread=thread, options=YES), "scan.pdf", "Renews").value is True


def test_counts_follow_what_a_person_accepts_and_corrects(play, contracts, threads):
    column = {"name": "Renews", "question": "Does it renew?", "type": "yes_no"}
    planned = {"columns": [column], "counts": [{"where": [{"column": "Renews", "value": "yes"}]}]}
    play(
        plan={"table": True}, columns=planned, review=lambda request: verdicts(request, overclaim="each year")
    )
    thread = ask("Which contracts renew?", contracts, options=YES).thread
    assert threads.mark(thread, "alder.md", "Renews", "accept").headline.text.startswith("1 of 3")
    assert threads.mark(thread, "cedar.md", "Renews", "correct", "yes").headline.text.startswith("2 of 3")


def test_asking_again_pays_for_that_cell_alone_even_when_other_rows_are_left(play, endpoint, many, threads):
    thread = table([RENEWS, FEE], many, options=Options(approve=False, max_calls=9)).thread
    threads.mark(thread, "c00.md", "Fee", "again", note="Look at the last sentence.")
    play()
    result = threads.resume(thread, options=Options(max_calls=100))
    assert [role(one) for one in endpoint.requests] == ["cells", "review"]
    assert len(questions_of(endpoint.requests[0])) == 1 and "the last sentence" in endpoint.requests[0].text
    assert (result.status, result.coverage.done) == ("partial", 4)
    assert resume(thread).status == threads.ask_again(thread, "c01.md", "Fee").status == "done"


def test_a_questionnaires_copy_has_the_persons_answers(endpoint, threads):
    Path("form.csv").write_text("Question,Answer\nDo unused days carry over?,\nIs there a gym?,\n")
    endpoint.script = Player(review=lambda request: verdicts(request, overclaim="unused"))
    thread = fill("form.csv", HANDBOOK, options=Options(approve=False, max_revisions=0)).thread
    threads.mark(thread, "2", "Answer", "accept")
    save(threads.mark(thread, "3", "Answer", "correct", "=No, not yet."), "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as lines:
        accepted, corrected = csv.DictReader(lines)
    assert "5 unused days" in accepted["Answer"] and accepted["Support"].endswith("accepted by a person")
    assert (corrected["Answer"], corrected["Support"]) == ("'=No, not yet.", "A person wrote this.")


@pytest.mark.parametrize("is_table", [True, False])
def test_a_stopped_run_ends_as_partial_and_pays_for_nothing_twice(play, endpoint, many, threads, is_table):
    news = []

    def stop(_):
        if len(endpoint.requests) == 2:
            threads.stop(next(one.thread for one in news if isinstance(one, Stored)))

    play(cells=stop, execute=stop, plan={"todos": [todo("t1", "fee"), todo("t2", "renews", "t1")]})
    request = columns_from([RENEWS]) if is_table else "What is the fee, and does it renew?"
    stopped = threads.ask(request, many, YES.but(max_parallel=1), watch=news.append)
    assert (stopped.status, stopped.stopped, len(endpoint.requests)) == ("partial", "You stopped it.", 2)
    assert threads.resume(stopped.thread, watch=news.append).status == "done"
    assert len(endpoint.requests) == (25 if is_table else 5)
    assert len([cell for one in news if isinstance(one, Rows) for cell in one.cells]) == 12 * is_table
