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
from .faults import Fault, diagnose
from .meter import Meter, ModelFailure, OutOfBudget, prompt_tokens
from .replies import BadReply, repair_turn, without_echoes

ATTEMPTS = 4
FIRST_WAIT = 0.5  # seconds; it doubles
LONGEST_WAIT = 60.0
# Servers reject a reply limit above their own, so one is sent only when the budget is nearly spent.
# What counts as nearly falls a step each time that the server rejects one.
LARGEST_REPLY_LIMITS = (16_384, 4_096, 0)
# A long-lived process must not keep its prompts small for ever because of one overflow.
OVERFLOW_MEMORY = 600  # seconds
LONGEST_REASON = 300  # characters
SHORTEST_KEY = 12  # anything shorter is a placeholder, and may be an ordinary word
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
        self._model = model
        self._endpoint = endpoint
        self._key = key
        self._takes_tools = True
        self._largest_limit = LARGEST_REPLY_LIMITS[0] if endpoint else 0
        self._overflow = (sys.maxsize, 0.0)  # the smallest prompt that the server refused, and when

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
        attempt = 0
        while True:
            attempt += 1
            offered = tools if self._takes_tools else ()
            prompt = prompt_tokens(messages, offered)
            left = meter.admit(prompt)
            limit = left if left <= self._largest_limit else 0
            meter.add(model_calls=1)
            try:
                reply = self._invoke(messages, offered, limit)
            except Exception as error:
                fault = diagnose(error, had_tools=bool(offered), had_limit=bool(limit))
                if fault.remedy == "drop_limit":
                    self._largest_limit = max(size for size in LARGEST_REPLY_LIMITS if size < limit)
                    continue
                self._recover(fault, attempt, meter, prompt_tokens(messages, tools))
                continue
            written = meter.add_reply(reply, prompt)
            # A reply that is cut off well before our limit met one of the server's.
            if 0 < limit < 2 * written and reply.response_metadata.get("finish_reason") == "length":
                raise OutOfBudget("token", prompt + 2 * limit)
            return reply

    def _recover(self, fault: Fault, attempt: int, meter: Meter, prompt: int) -> None:
        """Return when the call is worth another attempt."""
        what = self._without_key(f"{self._endpoint.host if self._endpoint else self.name} {fault.what}")
        what = what[:LONGEST_REASON].encode(errors="replace").decode()
        wait = fault.wait or FIRST_WAIT * 2 ** (attempt - 1) * random.uniform(0.75, 1.25)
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
                if wait > LONGEST_WAIT:
                    raise ModelFailure(f"{what}, and asks for a wait of {wait:.0f} s.") from None
                meter.tell(f"{what}. Trying again in {wait:.1f} s.")
                time.sleep(wait)
            case _:
                raise ModelFailure(f"{what}.") from None

    def _invoke(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]], limit: int
    ) -> AIMessage:
        model = self._model.bind_tools(list(tools)) if tools else self._model
        limits: dict[str, Any] = {"max_tokens": limit} if limit else {}

        def invoke() -> AIMessage:
            # "nostream" keeps the working JSON out of chat clients.
            return model.invoke(list(messages), {"tags": ["nostream"]}, **limits)

        return self._storable(_within(self._endpoint.timeout, invoke) if self._endpoint else invoke())

    def _storable(self, reply: AIMessage) -> AIMessage:
        """No checkpoint may hold the key, and none can hold half an emoji or an integer beyond 64 bits."""
        text = json.dumps(reply.model_dump(), ensure_ascii=False, default=str)
        clean = json.loads(
            self._without_key(text).encode(errors="replace"),
            parse_int=lambda digits: int(digits) if len(digits) < 19 else digits,
        )
        return reply if clean == json.loads(text) else AIMessage(**clean)

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key and len(self._key) >= SHORTEST_KEY else text


def _within(seconds: float, call: Callable[[], T]) -> T:
    """An HTTP time-out restarts with each byte, so a server that trickles would hold a run for ever."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return outcome.result(seconds)
