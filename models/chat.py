"""One model, called within a budget, with bounded retries."""

import contextvars
import json
import random
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage

from ..settings import Endpoint
from .faults import diagnose
from .meter import Meter, ModelFailure, OutOfBudget, prompt_tokens
from .replies import BadReply, repair_turn

ATTEMPTS = 4
FIRST_WAIT = 0.5  # seconds; it doubles
LONGEST_WAIT = 60.0
SHRINKS = 3
# Servers reject a reply limit above their own, so one is sent only when the budget is nearly spent.
LARGEST_REPLY_LIMIT = 4_096
LONGEST_REASON = 300  # characters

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

    @classmethod
    def at(cls, endpoint: Endpoint) -> "Chat":
        from .compatible import chat_model  # slow to import, and quote mode never needs it

        key = endpoint.key()
        return cls(chat_model(endpoint, key), endpoint, key)

    def ask(
        self,
        prompt: Callable[[int], list[BaseMessage]],
        read: Callable[[AIMessage], T],
        meter: Meter,
        room: int,
    ) -> T:
        """Get a typed reply, with one repair turn. `prompt` builds messages that fit in so many tokens."""
        repair: list[BaseMessage] = []
        shrinks = 0
        while True:
            messages = [*prompt(room - prompt_tokens(repair)), *repair]
            try:
                if prompt_tokens(messages) > room:
                    raise Overflow
                reply = self.call(messages, meter)
                return read(reply)
            except Overflow:
                shrinks, room = shrinks + 1, min(room, prompt_tokens(messages)) * 2 // 3
                if shrinks > SHRINKS:
                    raise
            except BadReply as problem:
                if repair:
                    raise self.unusable(problem) from None
                repair = repair_turn(reply, problem)  # pyright: ignore[reportPossiblyUnboundVariable]

    def unusable(self, problem: BadReply) -> ModelFailure:
        return ModelFailure(
            f"{self.name} gave no usable reply, even when asked again: {problem}."[:LONGEST_REASON]
        )

    def call(
        self, messages: Sequence[BaseMessage], meter: Meter, tools: Sequence[dict[str, Any]] = ()
    ) -> AIMessage:
        attempt = 0
        while True:
            offered = tools if self._takes_tools else ()
            prompt = prompt_tokens(messages, offered)
            left = meter.admit(prompt)
            limit = left if self._endpoint and left <= LARGEST_REPLY_LIMIT else None
            meter.add(model_calls=1)
            attempt += 1
            try:
                reply = self._invoke(messages, offered, limit)
            except Exception as error:
                self._recover(error, attempt, meter, had_tools=bool(offered))
                continue
            meter.add_reply(reply, prompt)
            if limit and reply.response_metadata.get("finish_reason") == "length":
                raise OutOfBudget("token", prompt + 2 * limit)
            return reply

    def _recover(self, error: Exception, attempt: int, meter: Meter, had_tools: bool) -> None:
        """Return when the call is worth another attempt."""
        fault = diagnose(error)
        what = f"{self._endpoint.host if self._endpoint else self.name} {fault.what}"
        what = (what.replace(self._key, "[key]") if self._key and len(self._key) > 7 else what)[
            :LONGEST_REASON
        ]
        wait = fault.wait or FIRST_WAIT * 2 ** (attempt - 1) * random.uniform(0.75, 1.25)
        if fault.remedy == "shrink":
            raise Overflow from None
        if fault.remedy == "drop_tools" and had_tools:
            self._takes_tools = False
            meter.tell(f"{what}; going on with the first searches only.")
        elif fault.remedy != "retry" or attempt >= ATTEMPTS:
            raise ModelFailure(f"{what}.") from None
        elif wait > LONGEST_WAIT:
            raise ModelFailure(f"{what}, and asks for a wait of {wait:.0f} s.") from None
        else:
            meter.tell(f"{what}. Trying again in {wait:.1f} s.")
            time.sleep(wait)

    def _invoke(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]], limit: int | None
    ) -> AIMessage:
        model = self._model.bind_tools(list(tools)) if tools else self._model
        limits: dict[str, Any] = {"max_tokens": limit} if limit else {}

        def invoke() -> AIMessage:
            # "nostream" keeps the working JSON out of chat clients.
            return model.invoke(list(messages), {"tags": ["nostream"]}, **limits)

        return _storable(_within(self._endpoint.timeout, invoke) if self._endpoint else invoke())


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


def _storable(reply: AIMessage) -> AIMessage:
    """Half an emoji is valid JSON but not valid UTF-8, and no checkpoint could hold it."""
    text = json.dumps(reply.model_dump(), ensure_ascii=False, default=str)
    clean = text.encode(errors="replace").decode()
    return reply if clean == text else AIMessage(**json.loads(clean))
