"""Whole runs against imitations of each provider's quirks, and against a model that misuses tools."""

import json

import pytest
from player import Player, todo, tool_replies
from scripted import Message, Raw, call, refusal

from chapterverse import Options, ask

YES = Options(approve=False)
BARE = Options(plan=False, review=False)
CARRY = "How many unused days of leave may I carry over?"


def strict(script):
    """Refuse what any of the providers refuses."""

    def answer(request):
        if request.body.keys() & {"response_format", "tool_choice"}:
            return refusal(400, "This type is unavailable now")
        calls = [one for message in request.messages for one in message.get("tool_calls", [])]
        answered = [message["tool_call_id"] for message in request.messages if message["role"] == "tool"]
        if sorted(one["id"] for one in calls) != sorted(answered) or not all(answered):
            return refusal(400, "Each tool call must be followed by its tool message")
        if not all(isinstance(json.loads(one["function"]["arguments"]), dict) for one in calls):
            return refusal(400, "Arguments must be an object")
        return script(request)

    return answer


def raw_call(**function):
    message = {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"type": "function", "function": function}],
    }
    return Raw(200, {"choices": [{"message": message, "finish_reason": "stop"}]})


def test_reasoning_goes_back_with_its_tool_call(endpoint, docs):
    thinking = Message(calls=(("search", {"query": "leave"}),), extra={"reasoning_content": "Hm."})
    endpoint.script = strict(Player(execute=[thinking]))
    assert ask(CARRY, docs, options=YES).status == "done"
    assert endpoint.requests[2].messages[2]["reasoning_content"] == "Hm."


@pytest.mark.parametrize(
    "odd",
    [
        raw_call(name="search", arguments={"query": "rollback"}),
        call("search", query="rollback \ud83d"),
        call("search", query="rollback", limit=10**30),
    ],
    ids=["unencoded and without an id", "half an emoji", "a huge integer"],
)
def test_an_odd_but_clear_tool_call_runs(endpoint, docs, odd):
    endpoint.script = strict(Player(execute=[odd]))
    assert ask(CARRY, docs, options=BARE).status == "done"
    assert "domectl" in tool_replies(endpoint.requests[1])[0]


@pytest.mark.parametrize(
    "bad",
    [
        call("browse", url="x"),
        call("search", words="leave"),
        Message(calls=(("search", '{"query": "lea'),), finish="length"),
        Message(calls=(("search", '["leave"]'),)),
        raw_call(name=None, arguments=None),
        Message(""),
    ],
    ids=["unknown tool", "bad arguments", "cut off", "no object", "no name", "empty"],
)
def test_a_bad_turn_is_repaired_once_and_then_fails_clearly(endpoint, docs, bad):
    endpoint.script = strict(Player(execute=[bad]))
    assert (ask(CARRY, docs, options=BARE).status, len(endpoint.requests)) == ("done", 2)
    endpoint.script = strict(lambda _: bad)
    result = ask(CARRY, docs, options=BARE)
    assert (result.status, result.usage.model_calls, result.claims) == ("failed", 2, [])
    assert "no usable reply" in result.stopped


@pytest.mark.parametrize(
    "fault",
    [
        refusal(400, "registry.ollama.ai/library/x does not support tools"),
        refusal(400, '"auto" tool choice requires --enable-auto-tool-choice'),
        refusal(404, "No endpoints found that support tool use."),
        refusal(500, "tools param requires --jinja flag"),
    ],
)
def test_a_server_without_tools_answers_from_the_first_searches(endpoint, docs, fault):
    endpoint.script = lambda request: fault if request.tools else Player()(request)
    assert (ask(CARRY, docs, options=BARE).status, len(endpoint.requests)) == ("done", 2)


def test_a_model_that_only_calls_tools_fails_in_planning(endpoint, docs, cli):
    endpoint.script = lambda _: call("search", query="leave")
    ran = cli("ask", CARRY, "--docs", docs, "--yes", "--json")
    assert (ran.status, ran.json["status"], len(endpoint.requests)) == (4, "failed", 2)
    assert "chapterverse resume" in ran.err


def test_a_server_that_goes_down_is_not_tried_for_every_todo(endpoint, docs):
    endpoint.script = Player(*(todo(f"t{n}", "leave") for n in range(40)), execute=refusal(400, "Down"))
    result = ask("Everything.", docs, options=Options(approve=False, max_parallel=2))
    assert (result.status, len(endpoint.requests)) == ("failed", 1 + 4)


@pytest.mark.parametrize(
    ("node", "ending_there"),
    [
        ("plan", {"approve": True}),
        ("execute", {"review": False}),
        ("compose", {"review": False}),
        ("review", {}),
    ],
)
def test_an_overflow_in_any_node_shrinks_the_prompt_once(endpoint, docs, node, ending_there):
    refused = []

    def too_long(request):
        if not refused or request.size >= refused[0]:
            refused.append(request.size)
            return refusal(400, "This model's maximum context length is exceeded.")
        return None

    todos = [todo(f"t{n}", topic) for n, topic in enumerate(["sick leave", "receipts", "rollback"] * 4)]
    endpoint.script = Player(*todos, **{node: too_long})
    result = ask(
        "Sum up the handbook.", docs, options=Options(approve=False, max_parallel=1).but(**ending_there)
    )
    assert (result.status, len(refused)) == ("paused" if node == "plan" else "done", 1)
    claims = {"plan": 0, "compose": 12}.get(node, 13)  # findings that do not fit stand with no opening
    assert (len(result.claims), any(claim.issues for claim in result.claims)) == (claims, False)


def test_a_context_that_nothing_fits_in_fails_clearly(endpoint, docs):
    endpoint.script = lambda _: refusal(400, "the request exceeds the available context size")
    result = ask(CARRY, docs, options=BARE)
    assert (result.status, "does not fit" in result.stopped, len(endpoint.requests) < 5) == (
        "failed",
        True,
        True,
    )


def test_resume_goes_on_once_the_key_or_the_model_is_put_right(endpoint, docs, cli, monkeypatch):
    def guarded(request):
        if request.headers["authorization"] != "Bearer right":
            return refusal(401, "Bad key")
        return Player()(request) if request.body["model"] == "good" else refusal(404, "model x not found")

    endpoint.script = guarded
    ran = cli("ask", CARRY, "--docs", docs, "--yes")
    assert (ran.status, "OPENAI_API_KEY" in ran.out + ran.err) == (4, True)
    monkeypatch.setenv("OPENAI_API_KEY", "right")
    ran = cli("resume")
    assert (ran.status, "CHAPTERVERSE_MODEL" in ran.out + ran.err) == (4, True)
    assert "began with scripted" in cli("resume", "--model", "none").err
    monkeypatch.setenv("CHAPTERVERSE_MODEL", "good")
    ran = cli("resume", "--json")
    assert (ran.status, ran.json["model"], ran.json["usage"]["model_calls"]) == (0, "good", 5)
