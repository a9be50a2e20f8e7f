"""One model call against a server that misbehaves."""

import socket
import time
from email.utils import formatdate

import pytest
from langchain_core.messages import HumanMessage
from scripted import Message, Raw, refusal

from chapterverse.models import chat as chat_module
from chapterverse.models.chat import ATTEMPTS, Chat, Overflow
from chapterverse.models.meter import Meter, ModelFailure, OutOfBudget
from chapterverse.models.replies import Reply, parse_reply
from chapterverse.settings import Endpoint
from chapterverse.state import Allowance

GOOD = {"answer": "yes"}


class Answer(Reply):
    answer: str


def asked(endpoint, *replies, meter=None, timeout=30.0):
    """The last reply is repeated."""
    waiting = list(replies)
    endpoint.script = lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]
    return ask(Chat.at(Endpoint("scripted", endpoint.url, timeout=timeout)), meter)


def ask(chat, meter=None, prompt=lambda room: [HumanMessage("Well?")]):
    return chat.ask(prompt, lambda reply: parse_reply(reply, Answer), meter or Meter(), 16_000).answer


@pytest.mark.parametrize(
    "fault",
    [
        Raw(400, {"error": {"message": "Failed to call a function.", "code": "tool_use_failed"}}),
        refusal(500, "Oops"),
        Raw(502, "<html>\nBad gateway</html>", {"Content-Type": "text/html"}),
        Raw(0),
        Raw(200, '{"choices": [', {"Content-Length": 999}),
        Raw(200, "<html>Sign in</html>", {"Content-Type": "text/html"}),
        Raw(200, {"choices": None}),
        Raw(200, {"choices": [{"message": None}]}),
        Raw(200, {"error": {"message": "Upstream failed"}}),
    ],
)
def test_a_passing_fault_is_retried_within_a_bound_and_counted(endpoint, waits, fault):
    meter = Meter()
    assert (asked(endpoint, fault, GOOD, meter=meter), meter.cost.model_calls) == ("yes", 2)
    waits.clear()
    with pytest.raises(ModelFailure, match=r"^127\.0\.0\.1:\d+ [^\n]+\Z"):
        asked(endpoint, fault, meter=meter)
    assert meter.cost.model_calls == len(endpoint.requests) == 2 + ATTEMPTS
    assert len(waits) == ATTEMPTS - 1 and waits == sorted(waits)


def test_retry_after_is_honoured_unless_it_is_too_long(endpoint, waits):
    def limited(value):
        return refusal(429, "Slow down", **{"Retry-After": value})

    asked(endpoint, limited("7"), limited(formatdate(time.time() + 50, usegmt=True)), limited("soon"), GOOD)
    assert waits[0] == 7 and 20 < waits[1] <= 50 and waits[2] < 3
    with pytest.raises(ModelFailure, match="a wait of 3600 s"):
        asked(endpoint, limited("3600"))
    assert len(waits) == 3


def test_a_server_that_is_silent_or_trickles_for_ever_is_given_up_on(endpoint):
    with pytest.raises(ModelFailure, match="raise --timeout"):
        asked(endpoint, Raw(200, " " * 100_000, pause=0.01), timeout=0.1)
    endpoint.script = lambda _: endpoint.closed.wait() and Raw(0)
    with pytest.raises(ModelFailure, match="raise --timeout"):
        ask(Chat.at(Endpoint("scripted", endpoint.url, timeout=0.05)))


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        (refusal(401, "Incorrect API key provided: sk-ab***yz"), "OPENAI_API_KEY"),
        (refusal(402, "Insufficient Balance"), "out of credit"),
        (Raw(429, {"error": {"message": "Quota", "code": "insufficient_quota"}}), "out of credit"),
        (refusal(404, "The model `x` does not exist or you do not have access to it."), "CHAPTERVERSE_MODEL"),
        (refusal(404, 'model "x" not found, try pulling it first'), "CHAPTERVERSE_MODEL"),
        (refusal(400, "Model Not Exist"), "CHAPTERVERSE_MODEL"),
        (Raw(404, "404 page not found"), "OPENAI_BASE_URL"),
        (refusal(400, "Content policy"), "Content policy"),
    ],
)
def test_a_lasting_fault_fails_at_once_and_names_its_cause(endpoint, fault, named):
    with pytest.raises(ModelFailure, match=named) as failure:
        asked(endpoint, fault)
    assert len(endpoint.requests) == 1 and "sk-ab" not in str(failure.value)


def test_a_refused_connection_fails_at_once(waits):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and never listens
        with pytest.raises(ModelFailure, match=r"cannot be reached.*OPENAI_BASE_URL"):
            ask(Chat.at(Endpoint("scripted", f"http://127.0.0.1:{ours.getsockname()[1]}/v1")))
    assert waits == []


@pytest.mark.parametrize(
    "reply",
    [
        '```json\n{"answer": "yes"}\n```',
        'Sure {thing}! {"answer": "yes"} Anything else?',
        '<think>Perhaps {"answer": "no"}</think>\n{"answer": "yes"}',
        'Perhaps {"answer": "no"}</think>{"answer": "yes", "more": null}',
    ],
)
def test_json_in_wrapping_costs_no_second_call(endpoint, reply):
    assert (asked(endpoint, reply), len(endpoint.requests)) == ("yes", 1)


@pytest.mark.parametrize(
    "bad",
    [
        Message(None),
        "null",
        "I cannot help with that.",
        Message('{"answer": "ye', finish="length"),
        '<think>Surely {"answer": "no"}',
        '{"answer": null}',
        '{"answer": ["no"]}',
        '{"answer": "\\ud83d"}',
        pytest.param('{"answer": ' + "9" * 5_000 + "}", id="digits"),
        pytest.param('{"answer":' * 5_000, id="depth"),
        Message(calls=(("search", {}),)),
    ],
)
def test_an_unusable_reply_gets_one_repair_turn_and_then_a_clear_failure(endpoint, bad):
    assert asked(endpoint, bad, GOOD) == "yes"
    assert "That reply is unusable" in endpoint.requests[1].messages[-1]["content"]
    meter = Meter()
    with pytest.raises(ModelFailure, match="scripted gave no usable reply"):
        asked(endpoint, bad, meter=meter)
    assert meter.cost.model_calls == 2
    assert meter.cost.tokens == sum(request.tokens for request in endpoint.requests[2:])


@pytest.mark.parametrize(
    "overflow",
    [
        Raw(400, {"error": {"message": "Too long.", "code": "context_length_exceeded"}}),
        refusal(400, "This model's maximum context length is 1000 tokens."),
        refusal(500, "the request exceeds the available context size, try increasing it"),
        Raw(413, "Request Entity Too Large"),
        Raw(200, {"error": {"message": "prompt is too long"}}),
    ],
)
def test_an_overflow_shrinks_the_prompt_and_is_remembered_for_a_while(endpoint, monkeypatch, overflow):
    def filling(room):
        return [HumanMessage("abc" * min(room, 4_000))]

    endpoint.script = lambda request: overflow if request.size > 1_000 else GOOD
    chat = Chat.at(Endpoint("scripted", endpoint.url))
    assert ask(chat, prompt=filling) == "yes"
    endpoint.requests.clear()
    assert (ask(chat, prompt=filling), len(endpoint.requests)) == ("yes", 1)
    with pytest.raises(Overflow, match="--context-tokens"):
        ask(chat, prompt=lambda room: filling(4_000))
    assert len(endpoint.requests) == 1
    monkeypatch.setattr(chat_module, "OVERFLOW_MEMORY", 0)
    assert chat.room(16_000) == 16_000


def test_a_nearly_spent_budget_limits_the_reply_under_the_name_that_all_servers_know(endpoint):
    asked(endpoint, GOOD)
    with pytest.raises(OutOfBudget):
        asked(endpoint, Message("word" * 990, finish="length"), meter=Meter(Allowance(tokens=1_000, calls=9)))
    free, limited = (request.body for request in endpoint.requests)
    assert not any("max_" in name for name in free) and 900 < limited["max_tokens"] < 1_000


def test_a_reply_that_the_server_cuts_off_is_not_blamed_on_the_budget(endpoint):
    meter = Meter(Allowance(tokens=9_000, calls=9))
    assert asked(endpoint, Message("word" * 200, finish="length"), GOOD, meter=meter) == "yes"


def test_a_server_that_refuses_a_large_limit_still_gets_small_ones(endpoint):
    too_large = refusal(400, "Invalid max_tokens value, the valid range is [1, 8192]")
    endpoint.script = lambda request: too_large if request.body.get("max_tokens", 0) > 8_192 else GOOD
    chat = Chat.at(Endpoint("scripted", endpoint.url))
    for tokens in (12_000, 11_000, 3_000):
        ask(chat, Meter(Allowance(tokens=tokens, calls=9)))
    assert ["max_tokens" in request.body for request in endpoint.requests] == [True, False, False, True]


@pytest.mark.parametrize(
    "said",
    [
        "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
        "This model's maximum context length is 900 tokens (9 in the messages, 991 in the completion).",
    ],
)
def test_a_server_that_refuses_the_limit_is_asked_without_it(endpoint, said):
    assert asked(endpoint, refusal(400, said), GOOD, meter=Meter(Allowance(tokens=1_000, calls=9))) == "yes"
    assert ["max_tokens" in request.body for request in endpoint.requests] == [True, False]


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": None}, {"prompt_tokens": 0}])
def test_a_server_that_reports_no_usage_is_charged_an_estimate(endpoint, usage):
    choice = {"message": {"role": "assistant", "content": '{"answer": "yes"}'}}
    meter = Meter()
    assert asked(endpoint, Raw(200, {"choices": [choice], "usage": usage}), meter=meter) == "yes"
    assert meter.cost.input_tokens > 0 and meter.cost.output_tokens > 0
