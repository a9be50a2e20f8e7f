"""The reference task, against endpoints that answer and refuse as the hosted providers are reported to."""

import json
import os
import re
from uuid import uuid4

import pytest
from player import (
    HANDBOOK,
    OPENING,
    Player,
    copied_claim,
    role,
    todo,
    todos_of,
    tool_replies,
)
from scripted import Message, Raw, Request, ScriptedEndpoint, call, refusal

from chapterverse import Options, ask, resume
from chapterverse.models import compatible

HTTPX = os.getenv("HTTPX_DOCS")  # a copy of httpx's manual, which this repository does not hold
REFERENCE = (
    "Compare whether httpx's Client and AsyncClient are configured the same way for three things: timeout, "
    "proxy, HTTP/2. Present the result as a table, giving in each cell the source in the documentation "
    "(file name and line number)."
)
TASKS = {
    "handbook": (
        HANDBOOK,
        "Compare leave, expenses and on call, as a table.",
        ["leave", "receipts", "on call"],
    ),
    "httpx": (HTTPX, REFERENCE, ["timeout", "proxy", "HTTP/2"]),
}
CARRY = "How many unused days of leave may I carry over?"
BARE = Options(plan=False, review=False)
THINKING = 50  # tokens in each reply


class Provider:
    """It signs a script's replies, and refuses a request in which a signed part is lost or changed."""

    fields = frozenset({"role", "content", "tool_calls", "tool_call_id"})

    def __init__(self, script):
        self.script, self.issued, self.refused, self.returned = script, [], [], 0

    def __call__(self, request):
        if problem := self.problem(request):
            self.refused.append(problem)
            return self.refusal(problem)
        reply = self.script(self.as_chat(request))
        if isinstance(reply, Raw):
            return reply
        if not isinstance(reply, Message):
            reply = Message(reply if isinstance(reply, str) else json.dumps(reply))
        calls = [
            {
                "id": uuid4().hex[:9],
                "name": name,
                "arguments": args if isinstance(args, str) else json.dumps(args),
            }
            for name, args in reply.calls
        ]
        return Raw(200, self.body(reply.content, calls, uuid4().hex))

    def refusal(self, problem):
        return refusal(400, problem)

    def as_chat(self, request):
        turns = [turn | {"content": ""} if turn["role"] == "assistant" else turn for turn in request.messages]
        return Request(request.body | {"messages": turns}, request.headers)

    def problem(self, request):
        if request.path != "/v1/chat/completions" or request.body.keys() & {"response_format", "tool_choice"}:
            return "Unavailable"
        calls = [one["id"] for turn in request.messages for one in turn.get("tool_calls", [])]
        if sorted(calls) != sorted(
            turn["tool_call_id"] for turn in request.messages if turn["role"] == "tool"
        ):
            return "Each tool call needs its tool message"
        for turn in request.messages:
            if extra := turn.keys() - self.fields:
                return f"Extra inputs are not permitted: {extra}"
            if turn["role"] == "assistant" and (problem := self.problem_in(turn)):
                return problem
        return None

    def problem_in(self, turn):
        self.returned += 1
        return None if self.signature(turn) in self.issued else self.unsigned

    def body(self, text, calls, secret):
        message = {"role": "assistant", "content": text}
        if calls:
            message["tool_calls"] = [
                {"id": one.pop("id"), "type": "function", "index": index, "function": one}
                for index, one in enumerate(calls)
            ]
        self.sign(message, secret)
        self.issued.append(self.signature(message))
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
        return {"object": "chat.completion", "choices": [choice], "usage": self.usage()}

    def usage(self):
        return {"prompt_tokens": 100, "completion_tokens": 10 + THINKING, "total_tokens": 110 + THINKING}


class DeepSeek(Provider):
    fields = Provider.fields | {"reasoning_content"}
    unsigned = "The `reasoning_content` in the thinking mode must be passed back to the API."

    def sign(self, message, secret):
        message["reasoning_content"] = secret

    def signature(self, turn):
        return turn.get("reasoning_content")


class OpenRouter(Provider):
    fields = Provider.fields | {"reasoning", "reasoning_details"}
    unsigned = "Reasoning details must be preserved in each request."

    def sign(self, message, secret):
        details = [{"type": "reasoning.encrypted", "data": secret, "id": None, "index": 0}]
        message.update(reasoning="Hm.", reasoning_details=details, refusal=None)

    def signature(self, turn):
        return turn.get("reasoning_details")


class Gemini(Provider):
    fields = Provider.fields | {"extra_content"}
    unsigned = "Function call is missing a thought_signature in functionCall parts."

    def sign(self, message, secret):
        message.get("tool_calls", [message])[0]["extra_content"] = {"google": {"thought_signature": secret}}

    def signature(self, turn):
        return turn.get("tool_calls", [turn])[0].get("extra_content")

    def refusal(self, problem):
        return Raw(400, [{"error": {"code": 400, "message": problem, "status": "INVALID_ARGUMENT"}}])

    def usage(self):
        return super().usage() | {"completion_tokens": 10}


class Mistral(Provider):
    unsigned = "The thinking chunk is missing."

    def sign(self, message, secret):
        text = [{"type": "text", "text": message["content"]}] if message["content"] else []
        message["content"] = [{"type": "thinking", "thinking": [{"type": "text", "text": secret}]}, *text]

    def signature(self, turn):
        return isinstance(turn["content"], list) and turn["content"][0]

    def problem(self, request):
        order = " ".join(turn["role"] for turn in request.messages)
        if found := re.search("(tool|user) user", order):
            return f"Unexpected role 'user' after role '{found[1]}'"
        return "Extra inputs" if "max_completion_tokens" in request.body else super().problem(request)

    def refusal(self, problem):
        return Raw(400, {"object": "error", "message": problem, "type": "invalid_request_message_order"})


class OpenAI(Provider):
    USE_RESPONSES = (
        "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. "
        "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
    )

    def problem(self, request):
        if request.path != "/v1/responses":
            return self.USE_RESPONSES
        body, items = request.body, request.body["input"]
        if (body.get("store"), body.get("include")) != (False, ["reasoning.encrypted_content"]):
            return "This would be stored."
        if body.keys() & {"messages", "max_tokens"} or any(
            "name" not in one for one in body.get("tools", [])
        ):
            return "Unknown parameter."
        asked, answered = (
            sorted(item["call_id"] for item in items if item["type"] == kind)
            for kind in ("function_call", "function_call_output")
        )
        if asked != answered:
            return "No tool output found for function call."
        for before, item in zip([{}, *items], [*items, {}], strict=True):
            if before.get("type") == "reasoning":
                self.returned += 1
                if (before, item.get("id")) not in self.issued:
                    return "Item of type 'reasoning' was changed, or lacks its required following item."
            elif item.get("id", "").startswith(("msg", "fc0")):
                return "An item was provided without its required 'reasoning' item."
        return None

    def as_chat(self, request):
        turns = [
            {"role": item.get("role", "tool"), "content": item.get("output", item.get("content"))}
            for item in request.body["input"]
            if item["type"] in ("message", "function_call_output")
        ]
        return super().as_chat(Request({"messages": turns}, request.headers))

    def body(self, text, calls, secret):
        thought = {"type": "reasoning", "id": f"rs_{secret}", "summary": [], "encrypted_content": secret}
        said = {"type": "message", "id": f"msg_{secret}", "role": "assistant", "status": "completed"}
        content = [{"type": "output_text", "text": text, "annotations": []}]
        output = [said | {"content": content, "phase": "final_answer"}] if text else []
        output += [
            one | {"type": "function_call", "id": f"fc{index}_{secret}", "call_id": one["id"]}
            for index, one in enumerate(calls)
        ]
        self.issued += [(thought, item["id"]) for item in output[:1]]
        usage = {"input_tokens": 100, "output_tokens": 10 + THINKING, "total_tokens": 110 + THINKING}
        return {"object": "response", "status": "completed", "output": [thought, *output], "usage": usage}


@pytest.fixture(params=[OpenAI, Gemini, DeepSeek, Mistral, OpenRouter])
def provider(request, endpoint, monkeypatch):
    if request.param is OpenAI:
        monkeypatch.setattr(compatible, "OPENAI_URL", endpoint.url)
    endpoint.script = request.param(Player())
    return endpoint.script


@pytest.mark.parametrize("task", TASKS)
def test_the_reference_task_ends_in_a_reviewed_table(provider, endpoint, task):
    folder, question, rows = TASKS[task]
    if not folder:
        pytest.skip("HTTPX_DOCS names no folder")

    def execute(request):
        if not tool_replies(request):
            return call("search", query=f"{next(iter(todos_of(request).values()))} default")
        if "That reply is unusable" not in request.text:
            return "I have found it all."
        cells = [f"| {topic} | {copied_claim(request, topic).replace('|', '')} |" for topic in rows]
        return "\n".join([OPENING, "", "| Topic | Documented |", "|---|---|", *cells])

    todos = [todo(f"t{number}", row) for number, row in enumerate(rows, 1)]
    plan = {"todos": todos}
    provider.script = Player(plan=["Let me think.", plan], execute=execute)
    result = ask(question, folder, options=Options(approve=False))

    assert (result.status, provider.refused) == ("done", [])
    assert {(one.row, one.review) for one in result.claims if one.row} == {(row, "passed") for row in rows}
    assert re.search(rf"^\| {rows[0]} \|.*\.md:\d+", result.markdown, re.MULTILINE)
    assert "review" in {role(provider.as_chat(request)) for request in endpoint.requests}
    assert provider.returned >= 4  # The plan's repair returns one, a tool's result one, and its repair two.
    assert result.usage.tokens == len(endpoint.requests) * (110 + THINKING)


def test_reasoning_goes_back_after_a_resume(provider, docs):
    provider.script = Player(execute=[call("search", query="rollback"), "No JSON.", refusal(400, "Down")])
    stopped = ask(CARRY, docs, options=BARE)
    provider.returned = 0
    assert (stopped.status, resume(stopped.thread).status) == ("failed", "done")
    assert (provider.returned, provider.refused) == (2, [])


def test_a_thread_goes_on_at_another_server_without_the_first_ones_reasoning(provider, docs, monkeypatch):
    provider.script = Player(execute=[call("search", query="rollback"), refusal(400, "Down")])
    stopped = ask(CARRY, docs, options=BARE)
    with ScriptedEndpoint(Player()) as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        assert resume(stopped.thread).status == "done"
    turn = other.requests[0].messages[2]
    assert (turn.keys(), turn["content"]) == ({"role", "content", "tool_calls"}, None)
    assert turn["tool_calls"][0].keys() == {"id", "type", "function"}


@pytest.mark.parametrize("steps", [1, 2])
def test_the_last_step_is_announced_in_an_order_that_all_accept(provider, endpoint, docs, steps):
    provider.script = Player(execute=[call("search", query="rollback")] * (steps - 1))
    assert (ask(CARRY, docs, options=BARE.but(max_steps=steps)).status, provider.refused) == ("done", [])
    assert "No more tool calls" in provider.as_chat(endpoint.requests[-1]).messages[-1]["content"]


@pytest.mark.parametrize(
    "odd",
    [
        Message(calls=(("search", '{"query": "lea'), ("search", {"query": "rollback"}))),
        Message(calls=(("search", '["leave"]'),)),
        Message("word " * 2_000),
        Message(None),
    ],
    ids=["a broken call before a good one", "no object", "long prose", "only thinking"],
)
def test_an_odd_turn_goes_back_in_a_form_that_is_accepted(provider, docs, odd):
    provider.script = Player(execute=[odd])
    assert (ask(CARRY, docs, options=BARE).status, provider.refused) == ("done", [])


def test_another_server_gets_the_responses_api_when_it_asks(endpoint, docs):
    endpoint.script = provider = OpenAI(Player(execute=[call("search", query="rollback")]))
    assert ask(CARRY, docs, options=Options(approve=False)).status == "done"
    assert (provider.refused, provider.returned) == ([OpenAI.USE_RESPONSES], 1)


def test_a_model_without_reasoning_falls_back_to_chat_completions(endpoint, docs, monkeypatch):
    monkeypatch.setattr(compatible, "OPENAI_URL", endpoint.url)
    plain = refusal(400, "Encrypted content is not supported with this model.")
    endpoint.script = lambda request: plain if "input" in request.body else Player()(request)
    assert ask(CARRY, docs, options=BARE).status == "done"
    assert [request.path for request in endpoint.requests] == ["/v1/responses", "/v1/chat/completions"]


def test_a_server_that_refuses_both_apis_is_asked_once_on_each(endpoint, docs):
    endpoint.script = lambda _: refusal(400, OpenAI.USE_RESPONSES)
    assert (ask(CARRY, docs, options=BARE).status, len(endpoint.requests)) == ("failed", 2)


def test_long_reasoning_does_not_crowd_out_the_evidence(endpoint, docs):
    thinking = Message(
        calls=(("search", {"query": "rollback"}),), extra={"reasoning_content": "Hm. " * 20_000}
    )
    endpoint.script = Player(execute=[thinking])
    result = ask(CARRY, docs, options=BARE)
    assert (result.status, "5 unused days" in result.markdown) == ("done", True)
    assert endpoint.requests[1].messages[1] == endpoint.requests[0].messages[1]
