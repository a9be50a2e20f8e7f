"""What agent-chat-ui, Agent Inbox and Studio send, against the real `langgraph dev` with a shop's tools."""

import json
import sys
import threading
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from player import (
    Player,
    last_line,
    role,
    todo,
    todos_of,
    tool_replies,
)
from scripted import Message
from studio import QUESTION, running_studio

from chapterverse import InputError, Options, build_graph

SHOP = Path(__file__).parents[1] / "tools" / "shop_server.py"
TWO = [todo("t1", "unused days carried over"), todo("t2", "pay for a week on call")]
APPROVE = {"decisions": [{"type": "approve"}]}
pytestmark = pytest.mark.xdist_group("chat")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chat")
    config = folder / "mcp.json"
    config.write_text(json.dumps({"mcpServers": {"shop": {"command": sys.executable, "args": [str(SHOP)]}}}))
    with running_studio(folder, CHAPTERVERSE_MCP_CONFIG=str(config)) as studio:
        yield studio


@pytest.fixture
def studio(server, monkeypatch):
    server.endpoint.script = Player(*TWO)
    server.endpoint.requests.clear()
    (server.folder / "ledger.txt").write_text("")
    monkeypatch.setenv("CHAPTERVERSE_HOME", str(server.home))
    return server


def booking(*items):
    def execute(request):
        [item] = todos_of(request).values()
        if not tool_replies(request):
            return Message(calls=tuple(("book", {"item": one}) for one in item.split()))
        return last_line(request)

    return Player(*(todo(f"t{n}", item, queries=[]) for n, item in enumerate(items, 1)), execute=execute)


def booked(studio):
    return (studio.folder / "ledger.txt").read_text().split()


def say(studio, thread, text, **run):
    return studio.client.runs.wait(thread, "agent", input={"messages": [("user", text)]}, **run)


def waiting(values):
    [request] = values["__interrupt__"]
    return request["value"]


def speakers(studio, thread):
    return [message["type"] for message in studio.client.threads.get_state(thread)["values"]["messages"]]


def statuses(cli, thread):
    [listed] = [one["status"] for one in cli("threads", "--json").json["threads"] if one["thread"] == thread]
    return {listed, cli("show", thread, "--json").json["status"]}


def answered(studio):
    return studio.paused(context={"approve": False})[0]


def test_a_follow_ups_plan_stands_under_a_message_of_ours_until_the_answer_replaces_it(studio):
    thread = answered(studio)
    values = say(studio, thread, "And on call?", context={"approve": True})
    assert (waiting(values)["kind"], values["messages"][-1]["type"]) == ("plan", "ai")
    assert "pay for a week on call" in values["messages"][-1]["content"]
    assert waiting(say(studio, thread, "?"))["problem"] and speakers(studio, thread)[-2:] == ["human", "ai"]
    values = studio.resume(thread, APPROVE)
    assert speakers(studio, thread) == ["human", "ai", "human", "human", "ai"]
    assert values["answer"]["question"] == "And on call?" and "5 unused" in values["messages"][-1]["content"]


def test_a_reject_with_a_message_plans_again_and_one_that_says_no_rejects(studio):
    thread, _ = studio.paused()
    values = studio.resume(thread, {"decisions": [{"type": "reject", "message": "Add sick leave"}]})
    assert waiting(values)["kind"] == "plan" and "Add sick leave" in studio.endpoint.requests[1].text
    values = studio.resume(thread, {"decisions": [{"type": "reject", "message": "no"}]})
    assert values["answer"]["status"] == "rejected"


def test_two_actions_are_put_to_the_person_in_turn_and_no_call_is_paid_twice(studio):
    studio.endpoint.script = booking("hat", "yacht")
    thread, values = studio.paused(context={"approve": False, "review": False})
    assert (waiting(values)["args"], booked(studio)) == ({"item": "hat"}, [])
    assert (waiting(studio.resume(thread, APPROVE))["args"], booked(studio)) == ({"item": "yacht"}, ["hat"])
    assert (studio.resume(thread, APPROVE)["answer"]["status"], booked(studio)) == ("done", ["hat", "yacht"])
    assert [role(request) for request in studio.endpoint.requests].count("execute") == 4


def test_a_message_decides_the_waiting_action_and_no_later_one(studio):
    thread = answered(studio)
    studio.endpoint.script = booking("hat coat scarf yacht")
    values = say(studio, thread, "Dress me.")
    for decide, item, done in [
        (lambda: say(studio, thread, "yes"), "hat", []),
        (lambda: studio.resume(thread, APPROVE), "coat", ["hat"]),
        (lambda: say(studio, thread, "yes"), "scarf", ["hat", "coat"]),
        (lambda: studio.client.runs.wait(thread, "agent", input={"messages": []}), "yacht", None),
        (lambda: say(studio, thread, "Too dear."), "yacht", ["hat", "coat", "scarf"]),
    ]:
        assert (waiting(values)["args"]["item"], speakers(studio, thread)[-1]) == (item, "ai")
        assert done in (None, booked(studio))
        values = decide()
    assert (values["answer"]["question"], booked(studio)) == ("Dress me.", ["hat", "coat", "scarf"])
    assert [one["content"] for one in values["messages"][2:-1]] == ["Dress me.", "yes", "yes", "Too dear."]
    assert any("Too dear." in request.text for request in studio.endpoint.requests)


@pytest.mark.parametrize("pause", ["plan", "action"])
@pytest.mark.parametrize("client", ["inbox", "chat"])
def test_a_dismissed_thread_ends_and_takes_a_new_question(studio, cli, client, pause):
    studio.endpoint.script = booking("hat yacht")
    thread, _ = studio.paused(context={"approve": pause == "plan"})
    if pause == "action":
        studio.resume(thread, APPROVE)
    if client == "inbox":
        studio.client.threads.update_state(thread, None, as_node="__end__")
    else:
        studio.client.runs.wait(thread, "agent", input={}, command={"goto": "__end__"})
    state = studio.client.threads.get_state(thread)
    assert (state["next"], statuses(cli, thread)) == ([], {"rejected"})
    assert studio.client.threads.get(thread)["status"] == "idle"
    assert ("Ran book" in state["values"]["messages"][-1]["content"]) == (pause == "action")
    studio.endpoint.script = Player(*TWO)
    assert say(studio, thread, "Leave?", context={"approve": False})["answer"]["question"] == "Leave?"
    assert booked(studio) == ["hat"] * (pause == "action")


def test_a_chat_message_names_its_sources_without_linking_to_the_chat_app(studio):
    _, values = studio.paused(context={"approve": False})
    message = values["messages"][-1]["content"]
    assert "leave.md:12" in message and "](" not in message


def test_a_run_can_be_forked_from_each_nodes_recorded_output(studio):
    thread, values = studio.paused(context={"approve": False})
    forked = set()
    for step in studio.client.threads.get_history(thread, limit=50):
        for task in (task for task in step["tasks"] if task["name"] not in ("__start__", "finish")):
            fork = studio.client.threads.update_state(
                thread, task["result"], as_node=task["name"], checkpoint=step["checkpoint"]
            )
            again = studio.client.runs.wait(thread, "agent", checkpoint=fork["checkpoint"])
            assert again["answer"]["claims"] == values["answer"]["claims"], task["name"]
            forked.add(task["name"])
    assert forked == {"intake", "plan", "dispatch", "execute", "compose", "reflect", "judge"}


def cancelled(studio, thread, action, at, **run):
    """Start a run, and cancel it while the model works on the todo `at`."""
    working, release, script = threading.Event(), threading.Event(), studio.endpoint.script

    def hold(request):
        if at in todos_of(request):
            working.set()
            release.wait(60)

    script.roles["execute"] = hold
    run = studio.client.runs.create(thread, "agent", **run)["run_id"]
    try:
        assert working.wait(60)
        studio.client.runs.cancel(thread, run, action=action, wait=True)
    finally:
        release.set()


def test_a_cancel_with_rollback_leaves_the_thread_as_it_was(studio, cli):
    thread = answered(studio)
    before = studio.client.threads.get_state(thread)["values"]
    cancelled(studio, thread, "rollback", "t1", input={"messages": [("user", "And more?")]})
    assert (studio.client.threads.get_state(thread)["values"], statuses(cli, thread)) == (before, {"done"})

    thread, _ = studio.paused()
    cancelled(studio, thread, "rollback", "t1", command={"resume": True})
    assert statuses(cli, thread) == {"paused"}
    assert studio.resume(thread, False)["answer"]["status"] == "rejected"

    thread = studio.client.threads.create()["thread_id"]
    cancelled(studio, thread, "rollback", "t1", input=QUESTION, context={"approve": False})
    assert thread not in cli("threads").out


CHAIN = [todo(f"t{n}", "unused days", *[f"t{n - 1}"] * (n > 1)) for n in range(1, 11)]


def test_a_clients_step_limit_does_not_end_a_long_plan(studio):
    studio.endpoint.script = Player(*CHAIN)
    _, values = studio.paused(context={"approve": False}, config={"recursion_limit": 25})
    assert (values["answer"]["status"], len(values["answer"]["claims"])) == ("done", 11)


def test_no_message_goes_on_with_a_stopped_run_and_keeps_its_finished_todos(studio):
    studio.endpoint.script = Player(*CHAIN)
    thread, _ = studio.paused()
    cancelled(studio, thread, "interrupt", "t6", command={"resume": True})
    studio.endpoint.requests.clear()
    values = studio.client.runs.wait(thread, "agent", input={"messages": []})
    worked = [name for one in studio.endpoint.requests if role(one) == "execute" for name in todos_of(one)]
    assert (len(values["answer"]["claims"]), worked) == (11, ["t6", "t7", "t8", "t9", "t10"])


def test_a_built_graph_understands_the_same_and_does_not_guess_between_two_actions(endpoint):
    done, config = [], {"configurable": {"thread_id": "one"}, "recursion_limit": 2}

    def book(item: str) -> str:
        """Book an item."""
        done.append(item)
        return f"Booked {item}."

    graph = build_graph(tools=[book], checkpointer=InMemorySaver())
    endpoint.script = booking("hat")
    graph.invoke(QUESTION, config, context=Options(approve=False))
    assert (graph.invoke({"messages": ["yes"]}, config)["answer"]["status"], done) == ("done", ["hat"])

    endpoint.script = booking("coat", "yacht")
    assert [message for message, _ in graph.stream(QUESTION, config, stream_mode="messages")] == []
    with pytest.raises(InputError, match="2 actions are waiting"):
        graph.invoke({"messages": ["yes"]}, config)
    graph.update_state(config, None, as_node="__end__")
    assert (graph.get_state(config).values["status"], done) == ("rejected", ["hat"])
