"""What the local server refuses, and what it says instead."""

import json
import os
import socket
import time

import httpx
import openpyxl
import pytest
from pdfs import lines, pdf
from player import Player, role

from chapterverse import Options, ask, fill
from chapterverse.threads.saving import SUFFIXES
from chapterverse.ui import uploads
from chapterverse.ui.folders import OUTSIDE
from chapterverse.ui.runs import BUSY

CARRY = "Can unused days carry into next year?"
YES = Options(approve=False)
FEE = {"name": "Fee", "question": "What is the yearly fee?", "type": "money"}


def test_it_answers_only_its_own_link_host_and_origin(docs, serve):
    client = serve(docs)
    port, wrong = httpx.URL(client.link).port, client.token[::-1]
    page = client.get(client.link)
    assert (page.status_code, client.origin) == (200, f"http://127.0.0.1:{port}")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    paths = ["/", f"/?token={wrong}", "/?token=é", "/threads", "/static/app.js", f"/{wrong}/threads"]
    assert {client.get(client.origin + path).status_code for path in paths} == {403}
    foreign = [{"Host": f"example.test:{port}"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}]
    assert {client.get("threads", headers=one).status_code for one in foreign} == {403}
    assert client.get("threads", headers={"Host": f"localhost:{port}"}).json() == []
    assert client.get("static/%2e%2e/server.py").status_code == 404
    assert serve(docs).token != client.token


def test_only_folders_that_the_roots_rules_allow_can_be_chosen(docs, serve, tmp_path):
    for folder in (docs / ".private", docs / "drafts", tmp_path / "elsewhere"):
        folder.mkdir()
        (folder / "note.md").write_text("A note.")
    (docs / ".gitignore").write_text("drafts/\n")
    (docs / "link").symlink_to(tmp_path / "elsewhere")
    client = serve(docs)
    listed = client.send_json("folders", folder=str(docs))["folders"]
    assert [one["name"] for one in listed] == ["engineering", "people"]
    for folder in ["", "\0", *(f"{docs}/{name}" for name in ("..", ".private", "drafts", "link"))]:
        for path in ("folders", "reading", "threads"):
            assert client.refusal(path, folder=folder, question=CARRY) == OUTSIDE


def test_a_thread_from_another_folder_is_read_without_opening_its_files(endpoint, docs, serve, tmp_path):
    thread, beside = ask(CARRY, docs, options=YES).thread, "Carrying days over"
    (docs / "people" / "leave.md").write_text(
        (docs / "people" / "leave.md").read_text().replace(beside, "Beside")
    )
    (tmp_path / "form.csv").write_text(f"Question,Answer,Owner\n{CARRY},,Beside\n")
    form = fill(tmp_path / "form.csv", docs, options=YES).thread
    inside, outside = serve(tmp_path), serve(docs / "engineering")
    for path in (f"{thread}/view", f"{thread}/file/html", f"{form}/file/csv"):
        texts = [client.get(f"threads/{path}").text for client in (inside, outside)]
        assert [("5 unused days" in text, "Beside" in text) for text in texts] == [
            (True, True),
            (True, False),
        ]
    assert outside.settled(thread)["outside"]
    assert "not among those" in outside.refusal("threads", follows=thread, question="And sick leave?")
    assert "not among those" in outside.mark(form, {"action": "again", "row": "2", "column": "Answer"})[0]


def test_a_pdf_page_is_served_only_for_a_citation_whose_file_is_still_allowed(serve, folder_of):
    folder = folder_of({"other.md": "Nothing."})
    (folder / "terms.pdf").write_bytes(pdf(lines(72, 700, "The yearly fee is EUR 800.")))
    result = ask("What is the yearly fee?", folder, options=YES)
    client, digest = serve(folder), result.claims[0].citations[0].digest()
    assert f"picture?of={digest}" in client.get(f"threads/{result.thread}/view").text
    picture = f"threads/{result.thread}/picture?of="
    assert client.get(picture + digest).headers["Content-Type"].startswith("image/")
    assert client.get(picture + "terms.pdf").status_code == 404
    assert serve().get(picture + digest).status_code == 404
    (folder / ".gitignore").write_text("*.pdf\n")
    assert client.get(picture + digest).status_code == 404


def test_every_format_downloads_and_a_cell_is_asked_again(play, contracts, serve, endpoint):
    client = serve(contracts)
    table = client.approved(folder=str(contracts), columns=[FEE])["id"]
    answer = client.approved(folder=str(contracts), question="When are deliveries?")["id"]
    files = [client.get(f"threads/{one}/file/{kind[1:]}") for one in (table, answer) for kind in SUFFIXES]
    assert all(file.status_code == 200 and len(file.content) > 50 for file in files)
    cell = {"row": "birch.md", "column": "Fee"}
    assert "does not fit" in client.mark(table, cell | {"action": "correct", "value": "lots"})[0]
    play()
    again, accept = cell | {"action": "again", "note": "See the annex."}, cell | {"action": "accept"}
    assert client.mark(table, again, accept) == ["", ""]  # The second waits for the new answer.
    assert client.get(f"threads/{table}/file/json").json()["claims"][1]["person"] == "accepted"
    assert ["See the annex." in one.text for one in endpoint.requests if role(one) == "cells"] == [True]


def test_a_table_comes_back_with_its_correction_after_a_follow_up(play, contracts, serve, endpoint):
    client = serve(contracts)
    thread = client.approved(folder=str(contracts), columns=[FEE])["id"]
    client.mark(thread, {"action": "correct", "row": "birch.md", "column": "Fee", "value": "EUR 850"})
    answered = client.approved(follows=thread, question="When are deliveries?")
    assert (answered["kind"], answered["had_table"]) == ("question", True)
    client.settled(client.send_json("threads", follows=thread, question="And the notice?"))
    rejected = client.settled(client.send_json(f"threads/{thread}/resume", decision=False))
    assert rejected["has_view"] and "Mondays" in client.get(f"threads/{thread}/view").text
    play()
    assert client.approved(follows=thread, columns=[])["kind"] == "table"
    assert "850" in client.get(f"threads/{thread}/file/csv").text and endpoint.requests == []


def test_a_question_that_is_stopped_while_it_runs_goes_on(endpoint, docs, serve, gate):
    endpoint.script = Player(execute=lambda request: gate.wait() and None)
    client = serve(docs)
    thread = client.settled(client.send_json("threads", folder=str(docs), question=CARRY))["id"]
    client.send_json(f"threads/{thread}/resume", decision=True)
    assert client.delete(f"threads/{thread}").json() == {"problem": BUSY}
    client.send_json(f"threads/{thread}/stop")
    gate.set()
    assert client.settled(thread)["stopped"] == "You stopped it."
    assert client.settled(client.send_json(f"threads/{thread}/resume"))["status"] == "done"
    assert [role(one) for one in endpoint.requests] == ["plan", "execute", "review"]


def test_a_bad_or_stale_decision_leaves_the_thread_waiting(endpoint, docs, serve):
    client = serve(docs)
    waiting = client.settled(client.send_json("threads", folder=str(docs), question=CARRY))
    path, pending = f"threads/{waiting['id']}/resume", waiting["approval"]["id"]
    assert client.refusal(path, decision={"edit": []}, pending=pending) == "The edited plan has no todos."
    client.send_json(path, decision={"feedback": "Look at sick leave too"}, pending=pending)
    assert client.settled(waiting["id"])["status"] == "paused"
    assert "decided already" in client.refusal(path, decision=True, pending=pending)
    assert [role(one) for one in endpoint.requests] == ["plan", "plan"]


def test_an_uploaded_questionnaire_is_no_evidence_for_itself(docs, serve):
    (docs / "form.csv").write_text(f"Question,Answer\n{CARRY},\n")
    client = serve(docs)
    upload = client.upload("mine.csv", (docs / "form.csv").read_bytes())
    thread = client.approved(folder=str(docs), form={"upload": upload})["id"]
    [claim] = client.get(f"threads/{thread}/file/json").json()["claims"]
    assert [one["path"] for one in claim["citations"]] == ["people/leave.md"]
    client.delete(f"threads/{thread}")
    assert client.refusal("form", upload=upload) == uploads.GONE


def test_uploads_are_limited_named_safely_and_dropped_if_unused(docs, serve, home):
    client = serve(docs)
    over = client.post("uploads?name=a.csv", content=iter([b"x" * uploads.MAX_BYTES, b"x"]))
    assert over.json() == {"problem": "That is over the limit of 20 MB."}
    upload = client.upload("../../.check", b"\0\1\2" * 50)
    [file] = (home / "threads" / "uploads").glob("*/*")
    assert (file.parent.name, file.name) == (upload, "_.._.check")
    assert client.send_json("form", upload=upload)["problem"].startswith("Cannot read _.._.check: ")
    assert client.refusal("form", upload="../locks") == uploads.GONE
    os.utime(file.parent, (0, time.time() - uploads.UNUSED_SECONDS - 1))
    client.upload("b.csv", b"Is it?")
    assert not file.exists()


def test_no_sentence_about_a_questionnaire_names_a_flag(docs, serve, tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("More")):
        for row in (["Question", "Answer"], [CARRY], ["Is there sick leave?"]):
            sheet.append(row)
    book.save(tmp_path / "form.xlsx")
    client = serve(docs)
    upload = client.upload("form.xlsx", (tmp_path / "form.xlsx").read_bytes())
    given = [{}, {"sheet": "None"}, {"sheet": "More", "question_column": "Topic"}, {"sheet": "More"}]
    *refused, read = [client.send_json("form", upload=upload, **one) for one in given]
    assert [(one["ambiguous"], one["sheets"]) for one in refused] == [(True, ["Sheet", "More"])] * 3
    assert "2 questions" in read["found"] and "under “Sheet”" in read["notices"][0]
    assert "--" not in json.dumps([refused, read])


@pytest.mark.parametrize("flag", ["--docs", "--port"])
def test_the_command_refuses_a_missing_folder_and_a_port_in_use(cli, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        value = taken.getsockname()[1]
        ran = cli("ui", "--no-browser", flag, value)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1) and str(value) in ran.err
