"""The Python API, with a chat model that is not OpenAI's."""

import asyncio
import json
import re
import shutil
import time
from pathlib import Path

import pytest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command
from player import (
    Player,
    last_line,
    todo,
    todos_of,
    tool_replies,
)
from scripted import Request, call

import chapterverse
from chapterverse import InputError, Options, Result, ask, build_graph, resume

PROJECT = Path(__file__).parent.parent
YES = Options(approve=False)
THREAD = {"configurable": {"thread_id": "one"}}
HAT = {"messages": [("user", "Get me a hat.")]}


class OwnModel(BaseChatModel):
    """It reports no usage, and calls the tool that its todo names."""

    todos: list = [todo("t1", "price", queries=[]), todo("t2", "book", "t1", queries=[])]

    @property
    def _llm_type(self):
        return "own"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **_):
        request = Request({"messages": convert_to_openai_messages(messages)}, {})
        reply = Player(*self.todos, execute=self._execute)(request)
        reply = json.dumps(reply) if isinstance(reply, dict) else reply
        message = AIMessage(reply) if isinstance(reply, str) else reply
        return ChatResult(generations=[ChatGeneration(message=message)])

    def _execute(self, request):
        [(name, tool)] = todos_of(request).items()
        if tool not in ("price", "book"):
            return None
        if not tool_replies(request):
            return AIMessage("", tool_calls=[{"name": tool, "args": {"item": "hat"}, "id": name}])
        return last_line(request)


class Crash(BaseException):
    """Nothing catches it, like a kill."""


class Shop:
    """`price` is async only, and `book` sync only."""

    def __init__(self):
        self.booked, self.loops, self.crashes = [], [], 0
        self.tools = [
            StructuredTool.from_function(coroutine=self.price, metadata={"read_only": True}),
            StructuredTool.from_function(self.book),
        ]

    async def price(self, item: str) -> str:
        """What an item costs."""
        self.loops.append(asyncio.get_running_loop())
        return f"One {item} costs $400."

    def book(self, item: str) -> str:
        """Book an item."""
        self.booked.append(item)
        if len(self.booked) <= self.crashes:
            raise Crash
        return f"Booked one {item} for $400."


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture(params=["sync", "async"])
def invoke(request):
    def run(graph, given, **more):
        if request.param == "sync":
            return graph.invoke(given, THREAD, **more)
        return asyncio.run(graph.ainvoke(given, THREAD, **more))

    return run


def waiting(output):
    [request] = output["__interrupt__"]
    return request.value


def as_subgraph(graph, checkpointer):
    return StateGraph(MessagesState).add_node("shop", graph).add_edge(START, "shop").compile(checkpointer)


@pytest.fixture(params=["alone", "subgraph"])
def graph(request, shop):
    if request.param == "alone":
        return build_graph(model=OwnModel(), tools=shop.tools, checkpointer=InMemorySaver())
    return as_subgraph(build_graph(model=OwnModel(), tools=shop.tools), InMemorySaver())


def test_a_plan_and_an_action_are_approved_in_turn(graph, shop, invoke):
    assert waiting(invoke(graph, HAT))["kind"] == "plan"
    request = waiting(invoke(graph, Command(resume=True)))
    assert (request["kind"], request["tool"], request["args"]) == ("action", "book", {"item": "hat"})
    unclear = waiting(invoke(graph, Command(resume={"type": "perhaps"})))
    assert "not understood" in unclear["action_requests"][0]["description"] and shop.booked == []
    output = invoke(graph, Command(resume={"decisions": [{"type": "approve"}]}))
    assert shop.booked == ["hat"] and [message.type for message in output["messages"]] == ["human", "ai"]
    assert "Booked one hat" in output["messages"][-1].text


@pytest.mark.parametrize("durability", ["sync", "async", "exit"])
def test_an_old_approval_does_not_answer_the_question_after_a_crash(graph, shop, invoke, durability):
    shop.crashes = 1
    invoke(graph, HAT, durability=durability)
    invoke(graph, Command(resume=True), durability=durability)
    with pytest.raises(Crash):
        invoke(graph, Command(resume=True), durability=durability)
    assert waiting(invoke(graph, None, durability=durability))["outcome_unknown"]
    assert shop.booked == ["hat"]


class KilledSaver(InMemorySaver):
    """It is slow to write, and once `dead` it writes nothing, like a killed process."""

    dead = False

    def put(self, config, checkpoint, *rest):
        time.sleep(0.02)
        return (InMemorySaver() if self.dead else super()).put(config, checkpoint, *rest)

    def put_writes(self, *arguments):
        (InMemorySaver() if self.dead else super()).put_writes(*arguments)


@pytest.mark.parametrize("durability", ["sync", "async", "exit"])
def test_an_action_is_on_record_before_it_starts_whatever_the_callers_durability(shop, invoke, durability):
    saver = KilledSaver()

    def book(item: str) -> str:
        """Book an item."""
        saver.dead = True
        shop.booked.append(item)
        raise Crash

    graph = build_graph(model=OwnModel(), tools=[shop.tools[0], book], checkpointer=saver)
    invoke(graph, HAT, context=YES, durability=durability)
    with pytest.raises(Crash):
        invoke(graph, Command(resume=True), durability=durability)
    saver.dead = False
    assert (waiting(invoke(graph, None))["outcome_unknown"], shop.booked) == (True, ["hat"])


def test_a_bare_yes_is_not_kept_for_a_later_action(shop, invoke):
    todos = [
        todo("t1", "book", queries=[]),
        *(todo(f"t{n}", "book", f"t{n - 1}", queries=[]) for n in (2, 3)),
    ]
    graph = as_subgraph(build_graph(model=OwnModel(todos=todos), tools=shop.tools), InMemorySaver())
    invoke(graph, HAT)
    [first] = invoke(graph, Command(resume=True))["__interrupt__"]
    assert (waiting(invoke(graph, None))["tool"], shop.booked) == ("book", [])
    invoke(graph, Command(resume={first.id: True}))
    assert shop.booked == ["hat"]
    invoke(graph, Command(resume=True))
    assert (waiting(invoke(graph, None))["tool"], shop.booked) == ("book", ["hat", "hat"])


def test_without_a_checkpointer_only_allowed_actions_run(shop, invoke):
    output = invoke(build_graph(model=OwnModel(), tools=shop.tools), HAT, context=YES)
    assert (waiting(output)["tool"], shop.booked) == ("book", [])
    output = invoke(build_graph(model=OwnModel(), tools=shop.tools, allow=["book"]), HAT, context=YES)
    result = Result.model_validate(output["answer"])
    assert (result.status, shop.booked, result.markdown) == ("done", ["hat"], output["messages"][-1].text)
    assert [c.calls[0].tool for c in result.claims[1:]] == ["price", "book"] and result.usage.tokens > 0


def test_an_async_tool_runs_on_the_callers_loop_and_sync_calls_work_inside_a_loop(shop):
    graph = build_graph(model=OwnModel(), tools=shop.tools)

    async def notebook():
        await graph.ainvoke(HAT, context=YES)
        graph.invoke(HAT, context=YES)
        assert [loop is asyncio.get_running_loop() for loop in shop.loops] == [True, False]

    asyncio.run(notebook())


def test_todos_stream_as_plain_dicts_through_each_status(shop):
    graph = build_graph(model=OwnModel(), tools=shop.tools, allow=["book"])
    lists = [state.get("todos") for state in graph.stream(HAT, context=YES, stream_mode="values")]
    statuses = [tuple(one["status"] for one in todos) for todos in lists if todos]
    assert list(dict.fromkeys(statuses)) == [
        ("pending", "pending"),
        ("in_progress", "pending"),
        ("completed", "pending"),
        ("completed", "in_progress"),
        ("completed", "completed"),
    ]
    assert [(type(one), one["content"]) for one in lists[-1]] == [(dict, "price"), (dict, "book")]


def test_a_chat_client_is_streamed_the_answer_and_no_working(shop):
    graph = build_graph(model=OwnModel(), tools=shop.tools, allow=["book"])
    streamed = graph.stream(HAT, context=YES, stream_mode="messages", subgraphs=True)
    [answer] = [message.text for _, (message, _) in streamed]
    assert "Booked one hat" in answer


def test_a_graph_built_on_a_folder_answers_from_it_and_from_no_other(docs, tmp_path):
    graph = build_graph(model=OwnModel(todos=[todo("t1", "unused days carried over")]), docs=docs)
    asked = {"messages": [("user", "How much leave carries over?")]}
    assert "leave.md:12" in graph.invoke(asked, context={"approve": False})["messages"][-1].text
    with pytest.raises(InputError, match="outside"):
        graph.invoke(asked | {"docs": str(tmp_path)})


def test_ask_and_resume_need_the_same_model_and_tools_again(shop):
    given = {"model": OwnModel(), "tools": shop.tools}
    paused = ask("Get me a hat.", options=YES, **given)
    with pytest.raises(InputError, match="tools given in Python"):
        resume(paused.thread, True, model=OwnModel())
    with pytest.raises(InputError, match="model given in Python"):
        resume(paused.thread, True, tools=shop.tools)
    result = resume(paused.thread, True, action=paused.pending[0].id, **given)
    assert (type(result), result.status, shop.booked) == (Result, "done", ["hat"])


def test_plain_functions_are_actions(shop):
    result = ask("Get me a hat.", model=OwnModel(), tools=[shop.price, shop.book], allow="price", options=YES)
    assert ([one.tool for one in result.pending], len(shop.loops), shop.booked) == (["book"], 1, [])


def test_tools_need_a_model_and_names_of_their_own(shop):
    with pytest.raises(InputError, match="Tools need a model"):
        build_graph(tools=shop.tools)
    with pytest.raises(InputError, match="Two tools are named 'book'"):
        build_graph(model=OwnModel(), tools=[*shop.tools, shop.tools[1]])


def test_the_manual_lists_the_whole_api():
    named = set(re.findall(r"`(\w+)`", (PROJECT / "docs" / "python.md").read_text()))
    assert {*chapterverse.__all__, *Options.model_fields, *Result.model_fields} <= named


@pytest.mark.parametrize(
    ("number", "printed"),
    [*enumerate(["5 unused days", "cloud-hosting.md", "5 unused days", "releases.md", "'in_progress'"])],
)
def test_the_manuals_examples_run_with_no_key(number, printed, monkeypatch, capsys):
    shutil.copytree(PROJECT / "examples", "examples")  # One of them saves a file.
    monkeypatch.setenv("CHAPTERVERSE_MODEL", "none")
    exec(examples("python.md")[number], {})
    assert printed in capsys.readouterr().out


def test_the_manuals_example_of_tools_runs(endpoint, monkeypatch, capsys):
    def execute(request):
        if tool_replies(request):
            return "The flight is booked {1}."
        return call("book", item="flight")

    endpoint.script = Player(execute=execute)
    monkeypatch.setattr("builtins.input", lambda _: "yes")
    exec(examples("tools.md")[0], {})
    assert "Booked one flight." in endpoint.requests[-1].text and "is booked" in capsys.readouterr().out


def examples(page):
    return re.findall(r"```python\n(.*?)```", (PROJECT / "docs" / page).read_text(), re.DOTALL)
