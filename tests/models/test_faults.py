"""Errors, rate limits and usage, in the shapes that providers are reported to send."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langchain_openai import ChatOpenAI
from player import Player
from scripted import Raw, refusal

from chapterverse.cli.progress import Progress
from chapterverse.models import chat as chat_module
from chapterverse.models import compatible
from chapterverse.models.chat import Chat
from chapterverse.models.meter import Meter, ModelFailure, OutOfBudget
from chapterverse.settings import DEFAULT_MODEL, Endpoint
from chapterverse.state import Allowance

KEY = "AIzaQw81ErTy72UiOp63AsDf54"
HELLO = [HumanMessage("Hello.")]


def called(endpoint, *replies, meter=None, messages=HELLO):
    """The last reply is repeated."""
    waiting = list(replies)
    endpoint.script = lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]
    return Chat.at(Endpoint("scripted", endpoint.url)).call(messages, meter or Meter()).text


def failure(endpoint, reply):
    with pytest.raises(ModelFailure) as failed:
        called(endpoint, reply)
    return str(failed.value)


def coded(status, code, message):
    return Raw(status, {"error": {"message": message, "code": code}})


def test_the_default_model_is_current():
    profile = ChatOpenAI(model=DEFAULT_MODEL, api_key="none").profile or {}
    assert profile.get("tool_calling") and profile.get("status") != "deprecated"


@pytest.mark.parametrize(
    "body",
    [
        [{"error": {"code": 400, "message": "Too\nspicy", "status": "INVALID_ARGUMENT"}}],
        {"error": {"message": "Provider returned error", "metadata": {"raw": '{"message": "Too spicy"}'}}},
        {"error": {"message": '{"error": {"message": "Too spicy"}}'}},
        {"object": "error", "message": "Too spicy"},
        {"error": "Too spicy"},
        {"detail": "Too spicy"},
        "Too spicy",
    ],
)
def test_the_servers_reason_is_unwrapped(endpoint, body):
    assert failure(endpoint, Raw(400, body)).endswith("refused the request (400: Too spicy).")


@pytest.mark.parametrize(
    ("status", "code", "said", "named"),
    [
        (404, "model_not_found", "`gpt-5-mini` has been shut down.", "does not offer the model"),
        (404, 404, "This model models/x is no longer available.", "does not offer the model"),
        (400, "model_decommissioned", "The model `x` has been decommissioned.", "does not offer the model"),
        (404, "DeploymentNotFound", "The API deployment does not exist.", "does not offer the model"),
        (403, "model_not_found", "Project `p` does not have access to model `x`", "denies access"),
        (401, None, "You have insufficient permissions. Missing scopes: model.request", "denies access"),
        (200, 402, "Insufficient credits", "out of credit"),
    ],
)
def test_a_retired_model_or_missing_access_blames_neither_url_nor_key(endpoint, status, code, said, named):
    line = failure(endpoint, coded(status, code, said))
    assert named in line and said in line and "BASE_URL" not in line and "the key" not in line


@pytest.mark.parametrize("status", [400, 401])
@pytest.mark.parametrize(
    "echo", [KEY, "AIzaQw****Df54", "****Df54", "AIza...Df54", "...Df54", "AIzaQw…", "AIzaxxxxDf54", KEY[:14]]
)
def test_a_key_is_blanked_however_it_is_masked(endpoint, monkeypatch, status, echo):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    line = failure(endpoint, refusal(status, f"Incorrect API key: {echo}. See your account."))
    assert "refused the key" in line and "Incorrect API key: [key]. See your account." in line


@pytest.mark.parametrize(
    "limit",
    [
        refusal(429, "Slow down", **{"Retry-After": 61}),
        refusal(429, "Slow down", **{"Retry-After-Ms": 61_000}),
        refusal(429, "Rate limit reached. Please try again in 1m1s."),
        refusal(429, "Please retry after 61 seconds."),
        Raw(429, [{"error": {"message": "You exceeded your quota.", "details": [{"retryDelay": "61s"}]}}]),
        coded(200, 429, "Please retry in 61.0s."),
    ],
)
def test_a_rate_limit_is_waited_out_and_costs_no_call(endpoint, waits, limit):
    counted = []
    meter = Meter(Allowance(tokens=1_000, calls=1), count_down=counted.append)
    assert (called(endpoint, limit, "Hi.", meter=meter), meter.cost.model_calls) == ("Hi.", 1)
    assert waits == counted == [61]


@pytest.mark.parametrize("headers", [{}, {"Retry-After": "0.001"}])
def test_a_rate_limit_that_lasts_is_given_two_minutes_and_few_requests(endpoint, waits, headers):
    assert "still after" in failure(endpoint, refusal(429, "Slow down", **headers))
    assert 120 <= sum(waits) <= 150 and len(endpoint.requests) <= 12


def test_one_rate_limit_holds_back_the_other_branches(endpoint, waits, monkeypatch):
    asleep, both_asleep, sent = threading.Event(), threading.Barrier(2, lambda: waits.append(40)), []

    def sleep(_):
        asleep.set()
        both_asleep.wait(20)

    def script(_):
        sent.append(sum(waits))
        return "Hi." if waits else refusal(429, "Slow down", **{"Retry-After": 40})

    monkeypatch.setattr(chat_module.time, "sleep", sleep)
    endpoint.script, chat = script, Chat.at(Endpoint("scripted", endpoint.url))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(chat.call, HELLO, Meter())
        asleep.wait(20)
        assert chat.call(HELLO, Meter()).text == first.result().text == "Hi."
    assert sent == [0, 40, 40]


def test_a_wait_reaches_the_display_and_is_one_plain_line(endpoint, docs, cli, monkeypatch):
    updates, show = [], Progress.__call__
    monkeypatch.setattr(Progress, "__call__", lambda self, one: (updates.append(one), show(self, one)))
    endpoint.script = Player(plan=[refusal(429, "Slow down", **{"Retry-After": 45})])
    ran = cli("ask", "How long is parental leave?", "--docs", docs, "--yes")
    [line] = [line for line in ran.err.splitlines() if "429" in line]
    assert ran.status == 0 and line.endswith("Trying again in 45.0 s.") and timedelta(seconds=45) in updates


@pytest.mark.parametrize("responses_api", [False, True])
@pytest.mark.parametrize(
    ("counts", "charged"),
    [
        ((10, 5, 115), (10, 105)),
        ((10.2, 4.5, 14.7), (11, 5)),
        ((-900, 5, -895), None),
        ((10, -900, -890), None),
        ((10**30, 5, 5), None),
        (("many", float("nan"), 5), None),
    ],
)
def test_hidden_thinking_is_charged_and_odd_usage_is_harmless(
    endpoint, monkeypatch, responses_api, counts, charged
):
    names = ("prompt_tokens", "completion_tokens", "total_tokens")
    body = {"choices": [{"message": {"content": "Hi."}}]}
    if responses_api:
        monkeypatch.setattr(compatible, "OPENAI_URL", endpoint.url)
        names = ("input_tokens", "output_tokens", "total_tokens")
        body = {"output": [{"type": "message", "content": [{"type": "output_text", "text": "Hi."}]}]}
    meter, estimate = Meter(), Meter()
    called(endpoint, Raw(200, body), meter=estimate)
    called(endpoint, Raw(200, body | {"usage": dict(zip(names, counts, strict=True))}), meter=meter)
    expected = charged or (estimate.cost.input_tokens, estimate.cost.output_tokens)
    assert (meter.cost.input_tokens, meter.cost.output_tokens) == expected and min(expected) > 0


def test_thinking_that_uses_up_the_reply_limit_is_a_spent_budget(endpoint, monkeypatch):
    monkeypatch.setattr(compatible, "OPENAI_URL", endpoint.url)
    body = {"output": [], "incomplete_details": {"reason": "max_output_tokens"}}
    cut_off = Raw(200, body | {"usage": {"input_tokens": 9, "output_tokens": 990}})
    with pytest.raises(OutOfBudget):
        called(endpoint, cut_off, meter=Meter(Allowance(tokens=1_000, calls=9)))
    assert 900 < endpoint.requests[0].body["max_output_tokens"] < 1_000


def test_reasoning_as_the_first_release_stored_it_still_goes_back(endpoint):
    thought = AIMessage("One.", additional_kwargs={"reasoning_content": "Hm."})
    called(endpoint, "Three.", messages=[*HELLO, thought, *HELLO, AIMessage("Two."), *HELLO])
    sent = [turn.get("reasoning_content") for turn in endpoint.requests[0].messages]
    assert sent == [None, "Hm.", None, "", None]
