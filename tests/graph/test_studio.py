"""The real `langgraph dev`, driven through the API that Studio uses."""

import json
import threading

import httpx
import pytest
from player import Player, role, todo, todos_of
from scripted import ScriptedEndpoint
from studio import KEY, QUESTION, running_studio

TWO = [todo("t1", "unused days carried over"), todo("t2", "pay for a week on call")]
pytestmark = pytest.mark.xdist_group("studio")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_studio(tmp_path_factory.mktemp("studio")) as studio:
        yield studio


@pytest.fixture
def studio(server, monkeypatch):
    server.endpoint.script = Player(*TWO)
    server.endpoint.requests.clear()
    monkeypatch.setenv("CHAPTERVERSE_HOME", str(server.home))
    return server


def test_it_is_drawn_truly_and_described(studio):
    [assistant] = [found["assistant_id"] for found in studio.client.assistants.search()]
    edges = {
        (edge["source"], edge["target"]) for edge in studio.client.assistants.get_graph(assistant)["edges"]
    }
    assert {target for source, target in edges if source == "reflect"} == {"judge", "revise", "finish"}
    assert {("approve", "plan"), ("execute", "dispatch"), ("revise", "reflect")} < edges
    assert set(studio.client.assistants.get_subgraphs(assistant)) == {"execute", "revise"}
    schemas = studio.client.assistants.get_schemas(assistant)
    assert (set(schemas["input_schema"]["properties"]), schemas["input_schema"]["required"]) == (
        {"messages", "docs", "columns", "questionnaire"},
        ["messages"],
    )
    assert schemas["state_schema"] and schemas["output_schema"]
    assert all(setting["description"] for setting in schemas["context_schema"]["properties"].values())


def test_pause_a_bad_answer_an_edit_and_resume(studio):
    thread, values = studio.paused()
    [request] = values["__interrupt__"][0]["value"]["action_requests"]
    assert request["args"] == {"todos": "t1: unused days carried over\nt2: pay for a week on call"}
    for nonsense in (42, {"type": "edit", "args": {"todos": "t1: a (after t1)"}}):
        assert studio.resume(thread, nonsense)["__interrupt__"][0]["value"]["problem"]
    edit = {"type": "edit", "edited_action": {"name": "plan", "args": {"todos": "t1: sick leave note"}}}
    values = studio.resume(thread, {"decisions": [edit]})
    assert [todos_of(r) for r in studio.endpoint.requests if role(r) == "execute"] == [
        {"t1": "sick leave note"}
    ]
    assert "leave.md:18" in values["messages"][-1]["content"] and values["answer"]["status"] == "done"


def test_false_rejects(studio):
    assert studio.resume(studio.paused()[0], False)["answer"]["status"] == "rejected"


def test_chat_mode_takes_yes_as_a_message_and_shows_only_the_answer(studio):
    thread, _ = studio.paused()
    yes = {"messages": [{"role": "user", "content": "yes"}]}
    parts = studio.client.runs.stream(
        thread, "agent", input=yes, stream_mode="messages-tuple", stream_subgraphs=True
    )
    [said] = [part.data[0]["content"] for part in parts if part.event.startswith("messages")]
    assert "5 unused days" in said and [role(r) for r in studio.endpoint.requests].count("plan") == 1


def test_a_caller_sets_options_but_not_the_endpoint_or_any_folder(studio, tmp_path):
    with ScriptedEndpoint(Player()) as other:
        _, values = studio.paused(context={"plan": False, "base_url": other.url, "api_key": "x"})
    assert (values["answer"]["status"], other.requests) == ("done", [])
    first = studio.endpoint.requests[0]
    assert (role(first), first.headers["authorization"]) == ("execute", f"Bearer {KEY}")

    (tmp_path / "private.md").write_text("Leave and pay are private.")
    (studio.folder / "docs" / "out").symlink_to(tmp_path)
    thread = studio.client.threads.create()["thread_id"]
    for outside in (tmp_path, studio.folder / "docs" / "..", studio.folder / "docs" / "out"):
        with pytest.raises(Exception, match="outside the folders"):
            studio.client.runs.wait(thread, "agent", input={**QUESTION, "docs": str(outside)})
    assert "__interrupt__" in studio.client.runs.wait(thread, "agent", input=QUESTION), (
        "the refusals left no trace"
    )
    kept = [path for path in studio.folder.rglob("*") if path.is_file()]
    assert [path for path in kept if KEY.encode() in path.read_bytes()] == []


def test_cors_admits_studio_only(studio):
    def admitted(origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return httpx.options(f"{studio.url}/threads", headers=headers).headers.get(
            "access-control-allow-origin"
        )

    assert (admitted("https://smith.langchain.com"), admitted("https://other.test")) == (
        "https://smith.langchain.com",
        None,
    )


def test_the_cli_cannot_run_a_thread_that_the_server_is_running(studio, cli):
    thread, _ = studio.paused()
    working, release = threading.Event(), threading.Event()

    def hold(request):
        working.set()
        release.wait(60)

    studio.endpoint.script = Player(execute=hold)
    run = studio.client.runs.create(thread, "agent", command={"resume": True})
    try:
        assert working.wait(60)
        assert cli("show", thread, "--json").json["status"] == "running"
        assert "already running" in cli("resume", thread).err
    finally:
        release.set()
    assert studio.client.runs.join(thread, run["run_id"])["answer"]["status"] == "done"


def test_threads_survive_a_restart_and_the_cli_shares_them(studio, cli):
    (here, _), (there, _) = studio.paused(), studio.paused()
    studio.stop()
    studio.start()
    assert studio.resume(here, json.dumps([{"type": "accept", "args": None}]))["answer"]["status"] == "done"
    listed = {entry["thread"]: entry["status"] for entry in cli("threads", "--json").json["threads"]}
    assert (listed[here], listed[there]) == ("done", "paused")
    assert "5 unused days" in cli("show", here).out
    assert cli("resume", there, "--approve", "--json").json["claims"][1]["review"] == "passed"


def test_a_table_is_tried_edited_and_finished(studio):
    thread = studio.client.threads.create()["thread_id"]
    asked = {"messages": [], "columns": ["Days: How many days?"]}
    [request] = studio.client.runs.wait(thread, "agent", input=asked)["__interrupt__"][0]["value"][
        "action_requests"
    ]
    assert (
        request["args"] == {"columns": "Days (text): How many days?"}
        and "To do: 7 documents" in request["description"]
    )
    tried = studio.resume(thread, "try")["__interrupt__"][0]["value"]["action_requests"][0]
    assert "| README.md" in tried["description"]
    edit = {"name": "plan", "args": {"columns": "Days (text): How many days?\nPay: What is the pay?"}}
    values = studio.resume(thread, {"decisions": [{"type": "edit", "edited_action": edit}]})
    assert [claim["review"] for claim in values["answer"]["claims"]].count("passed") == 14
    assert "| Pay" in values["messages"][-1]["content"]


def test_a_questionnaire_is_read_only_from_the_allowed_folders(studio):
    for folder in (studio.folder, studio.folder / "docs"):
        (folder / "form.csv").write_text("Question,Answer\nHow many unused days carry over?,\n")

    def run(path):
        thread, asked = (
            studio.client.threads.create()["thread_id"],
            {"messages": [], "questionnaire": str(path)},
        )
        return studio.client.runs.wait(thread, "agent", input=asked, context={"approve": False})

    try:
        assert "5 unused days" in run(studio.folder / "docs/form.csv")["answer"]["claims"][0]["value"]
    finally:
        (studio.folder / "docs/form.csv").unlink()
    with pytest.raises(Exception, match="outside the folders"):
        run(studio.folder / "form.csv")


def test_a_cancelled_table_goes_on_from_the_rows_that_it_had(studio):
    reached, cancelled = threading.Event(), threading.Event()

    def cells(request):
        if "leave.md" in request.text and not reached.is_set():
            reached.set()
            cancelled.wait(60)

    studio.endpoint.script = Player(cells=cells)
    thread, asked = (
        studio.client.threads.create()["thread_id"],
        {"messages": [], "columns": ["Days: How many?"]},
    )
    run = studio.client.runs.create(
        thread, "agent", input=asked, context={"approve": False, "max_parallel": 1}
    )
    assert reached.wait(60)
    studio.client.runs.cancel(thread, run["run_id"], wait=True)
    cancelled.set()
    answer = studio.client.runs.wait(thread, "agent", input={"messages": []})["answer"]
    assert [claim["review"] for claim in answer["claims"]].count("passed") == 7
    assert [role(request) for request in studio.endpoint.requests].count("cells") == 8
