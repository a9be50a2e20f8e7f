"""One model, called within a budget, with bounded retries."""

import contextvars
import json
import random
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage

from ..settings import NO_KEY, Endpoint
from ..text.safe import printable
from .faults import Fault, diagnose
from .meter import Meter, ModelFailure, OutOfBudget, prompt_tokens, reasoning_tokens
from .redaction import without_key, without_key_parts
from .replies import BadReply, repair_turn, without_echoes

ATTEMPTS = 4
FIRST_WAIT = 0.5  # seconds; it doubles
LONGEST_STEP = 30.0  # seconds, where the doubling ends
LONGEST_WAIT = 120.0  # seconds: for one wait that a server asks for, and for a rate limit to lift
# Servers reject a reply limit above their own, so one is sent only when the budget is nearly spent.
# That means at most this many tokens are left. Each rejection moves on to the next, lower figure.
LARGEST_REPLY_LIMITS = (16_384, 4_096, 0)
# A long-lived process must not keep its prompts small for ever because of one overflow.
OVERFLOW_MEMORY = 600  # seconds
LONGEST_REASON = 400  # characters
KEY_WITHHELD = "A URL from .env gets only the key in that file; pass --base-url to send it your own."

T = TypeVar("T")


class Overflow(ModelFailure):
    def __init__(self) -> None:
        super().__init__("The prompt does not fit the model's context; check --context-tokens and the model.")


class Chat:
    def __init__(
        self, model: BaseChatModel, endpoint: Endpoint | None = None, key: str | None = None
    ) -> None:
        self.name: str = getattr(model, "model_name", None) or getattr(model, "model", type(model).__name__)
        self._model = self._first_model = model
        self._endpoint = endpoint
        self._key = key
        self._takes_tools = True
        self._largest_limit = LARGEST_REPLY_LIMITS[0] if endpoint else 0
        self._overflow = (sys.maxsize, 0.0)  # the smallest prompt that the server refused, and when
        self._paused_until = 0.0  # Branches share this, so one rate limit holds them all.
        self._lock = threading.Lock()

    @classmethod
    def at(cls, endpoint: Endpoint) -> "Chat":
        from .compatible import chat_model  # slow to import, and quote mode never needs it

        key = endpoint.key()
        return cls(chat_model(endpoint, key), endpoint, key)

    def room(self, context_tokens: int) -> int:
        """The prompt size to aim for: well under any that the server has refused."""
        return min(context_tokens, self._too_long() * 2 // 3)

    def fits(self, prompt: int, context_tokens: int) -> bool:
        """Whether a prompt is worth sending. One that cannot shrink to `room` may still fit."""
        return prompt <= context_tokens and prompt < self._too_long()

    def _too_long(self) -> int:
        size, when = self._overflow
        return size if time.monotonic() - when < OVERFLOW_MEMORY else sys.maxsize

    def ask(
        self,
        prompt: Callable[[int], list[BaseMessage]],
        read: Callable[[AIMessage], T],
        meter: Meter,
        context_tokens: int,
    ) -> T:
        """Get a typed reply, with one repair turn. `prompt` builds messages that fit in so many tokens."""
        repair: list[BaseMessage] = []
        while True:
            room = self.room(context_tokens) - prompt_tokens(repair)
            drafts = ([*prompt(room // part), *repair] for part in (1, 2, 4))
            messages = next((one for one in drafts if self.fits(prompt_tokens(one), context_tokens)), None)
            if messages is None:
                raise Overflow
            try:
                reply = self.call(messages, meter)
            except Overflow:  # from now on only a smaller prompt fits, so this ends
                continue
            try:
                return read(without_echoes(reply, messages))
            except BadReply as problem:
                if repair:
                    raise self.unusable(problem) from None
                repair = repair_turn(reply, problem)

    def unusable(self, problem: BadReply) -> ModelFailure:
        reason = f"{self.name} gave no usable reply, even when asked again: {problem}"
        return ModelFailure(f"{' '.join(reason.split())[:LONGEST_REASON]}.")

    def call(
        self, messages: Sequence[BaseMessage], meter: Meter, tools: Sequence[dict[str, Any]] = ()
    ) -> AIMessage:
        attempt, limited = 0, []  # `limited` holds the times at which this call met a rate limit.
        while True:
            offered = tools if self._takes_tools else ()
            prompt = prompt_tokens(messages, offered) + reasoning_tokens(messages)
            left = meter.admit(prompt)
            limit = left if left <= self._largest_limit else 0
            while (pause := self._paused_until - time.monotonic()) > 0.001:
                meter.count_down(pause)
                time.sleep(pause)
            model = self._model
            try:
                reply = self._invoke(model, messages, offered, limit)
            except Exception as error:
                has_other_api = bool(self._endpoint) and model is self._first_model
                fault = diagnose(error, bool(offered), bool(limit), has_other_api)
                if fault.remedy == "pause":  # The model never saw this call, so it costs nothing.
                    limited.append(time.monotonic())
                    self._pause(fault, limited, meter)
                    continue
                meter.add(model_calls=1)
                if fault.remedy == "drop_limit":
                    self._largest_limit = max(size for size in LARGEST_REPLY_LIMITS if size < limit)
                elif fault.remedy == "other_api":
                    other = not getattr(model, "use_responses_api", False)
                    self._model = model.model_copy(update={"use_responses_api": other})
                else:
                    attempt += 1
                    self._recover(fault, attempt, meter, prompt_tokens(messages, tools))
                continue
            meter.add(model_calls=1)
            written = meter.add_reply(reply, prompt)
            # If a reply is cut off well before our limit, the server's own limit did it, not the budget.
            if 0 < limit < 2 * written and reply.response_metadata.get("finish_reason") == "length":
                raise OutOfBudget("tokens", prompt + 2 * limit)
            return reply

    def _pause(self, fault: Fault, limited: list[float], meter: Meter) -> None:
        """Hold back every branch's next call, unless the limit has lasted too long."""
        what, waited = self._described(fault), limited[-1] - limited[0]
        if waited >= LONGEST_WAIT:
            raise ModelFailure(f"{what}, still after {waited:.0f} s.") from None
        wait = _wait(fault, len(limited), what)
        with self._lock:
            is_news = self._paused_until <= limited[-1] or self._paused_until + 5 < limited[-1] + wait
            self._paused_until = max(self._paused_until, limited[-1] + wait)
        if is_news:
            meter.tell(f"{what}. Trying again in {wait:.1f} s.")

    def _described(self, fault: Fault) -> str:
        what = without_key_parts(fault.what[: 10 * LONGEST_REASON], self._key)
        what = f"{self._endpoint.host if self._endpoint else self.name} {what}"
        return printable(what[:LONGEST_REASON])

    def _recover(self, fault: Fault, attempt: int, meter: Meter, prompt: int) -> None:
        """Return when the call is worth another attempt."""
        what = self._described(fault)
        match fault.remedy:
            case "shrink":
                self._overflow = min(prompt, self._too_long()), time.monotonic()
                meter.tell(f"{what}; a lower --context-tokens would spare this call.")
                raise Overflow from None
            case "drop_tools":
                self._takes_tools = False
                meter.tell(f"{what}; going on with the first searches only.")
            case "new_key" if self._endpoint and self._endpoint.key_source == NO_KEY:
                raise ModelFailure(f"{what}. {KEY_WITHHELD}") from None
            case "retry" if attempt < ATTEMPTS:
                wait = _wait(fault, attempt, what)
                meter.tell(f"{what}. Trying again in {wait:.1f} s.")
                time.sleep(wait)
            case _:
                raise ModelFailure(f"{what}.") from None

    def _invoke(
        self, model: BaseChatModel, messages: Sequence[BaseMessage], tools: Sequence[dict], limit: int
    ) -> AIMessage:
        bound = model.bind_tools(list(tools)) if tools else model
        limits: dict[str, Any] = {"max_tokens": limit} if limit else {}

        def invoke() -> AIMessage:
            # "nostream" keeps the working JSON out of chat clients.
            return bound.invoke(list(messages), {"tags": ["nostream"]}, **limits)

        return self._storable(_within(self._endpoint.timeout, invoke) if self._endpoint else invoke())

    def _storable(self, reply: AIMessage) -> AIMessage:
        """No checkpoint may hold the key, and none can hold half an emoji or an integer beyond 64 bits."""
        text = json.dumps(reply.model_dump(), ensure_ascii=False, default=str)
        clean = json.loads(
            without_key(text, self._key).encode(errors="replace"),
            parse_int=lambda digits: int(digits) if len(digits) < 19 else digits,
        )
        return reply if clean == json.loads(text) else AIMessage(**clean)


def _wait(fault: Fault, attempt: int, what: str) -> float:
    """Under a rate limit the waits grow whatever the server asks, or it would be asked thousands of times."""
    if fault.wait and fault.wait > LONGEST_WAIT:
        raise ModelFailure(f"{what}, and asks for a wait of {fault.wait:.0f} s.") from None
    if fault.wait and fault.remedy == "retry":
        return max(fault.wait, 0)
    return max(
        fault.wait or 0, min(FIRST_WAIT * 2 ** (attempt - 1) * random.uniform(0.75, 1.25), LONGEST_STEP)
    )


def _within(seconds: float, call: Callable[[], T]) -> T:
    """Limit the whole call's time. An HTTP time-out restarts with each byte, so a trickle would evade it."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return outcome.result(seconds)
