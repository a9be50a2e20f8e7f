"""Counting what is spent, and refusing a call that the budget cannot pay for."""

import json
import sys
from collections.abc import Callable, Sequence
from typing import Any, Literal

from langchain_core.messages import AIMessage, BaseMessage

from ..state import Allowance, Cost, Stop
from .reasoning import OPAQUE, THOUGHTS

REPLY_TOKENS = 300  # set aside for the reply when deciding whether a call is affordable
UNLIMITED = Allowance(tokens=sys.maxsize, calls=sys.maxsize)
# It needs more than any budget, so that no conversation goes on before a resume.
HALTED = Stop(status="partial", reason="You stopped it.", needs=sys.maxsize)


class ModelStop(Exception):
    """No usable reply will come. Nodes catch this and hand on its `stop`."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.reason)
        self.stop = stop


class ModelFailure(ModelStop):
    def __init__(self, reason: str) -> None:
        super().__init__(Stop(status="failed", reason=reason, cause="model"))


class OutOfBudget(ModelStop):
    def __init__(self, cause: Literal["tokens", "calls"], needs: int) -> None:
        reason = f"The {'token' if cause == 'tokens' else 'model call'} budget is spent."
        super().__init__(Stop(status="partial", reason=reason, cause=cause, needs=needs))


def text_tokens(text: str) -> int:
    """A cautious guess that needs no tokenizer: 3.5 ASCII characters a token, other characters one each."""
    ascii_length = len(text.encode("ascii", "ignore"))
    return round(ascii_length / 3.5) + len(text) - ascii_length


def prompt_tokens(messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]] = ()) -> int:
    extras = [message.tool_calls for message in messages if isinstance(message, AIMessage)]
    unseen = json.dumps([*tools, *extras], separators=(",", ":"), ensure_ascii=False, default=str)
    return sum(text_tokens(message.text) + 4 for message in messages) + text_tokens(unseen)


def reasoning_tokens(messages: Sequence[BaseMessage]) -> int:
    """Reasoning is paid for, but it cannot be cut, so it is not allowed to crowd evidence out of a prompt."""
    kept = [message.additional_kwargs.get(name) for message in messages for name in (OPAQUE, THOUGHTS)]
    return sum(text_tokens(str(one)) for one in kept if one)


class Meter:
    """One step's spending, held within its allowance."""

    def __init__(
        self,
        allowance: Allowance = UNLIMITED,
        tell: Callable[[str], None] = lambda _: None,
        count_down: Callable[[float], None] = lambda _: None,
        is_halted: Callable[[], bool] = lambda: False,
    ) -> None:
        self.is_halted = is_halted  # whether a person has asked the run to stop
        self.allowance = allowance
        self.tell = tell  # for showing a brief notice, such as a retry
        self.count_down = count_down  # for showing the seconds that a rate limit will last
        self.cost = Cost()

    def admit(self, prompt: int) -> int:
        """Check a call before it is made. Returns the tokens left for its reply."""
        if self.is_halted():
            raise ModelStop(HALTED)
        if self.cost.model_calls >= self.allowance.calls:
            raise OutOfBudget("calls", prompt + REPLY_TOKENS)
        left = self.allowance.tokens - self.cost.tokens - prompt
        if left < REPLY_TOKENS:
            raise OutOfBudget("tokens", prompt + REPLY_TOKENS)
        return left

    def add(self, **counts: int) -> None:
        self.cost = self.cost.plus(Cost.model_validate(counts))

    def add_reply(self, reply: AIMessage, prompt: int) -> int:
        """Returns the reply's tokens. With no usage from the server we estimate, or no budget would hold."""
        usage = reply.usage_metadata
        if usage and usage["input_tokens"] > 0 and usage["output_tokens"] >= 0:
            prompt = int(usage["input_tokens"])
            # Some servers count hidden thinking only in the total.
            written = int(max(usage["output_tokens"], usage["total_tokens"] - prompt))
            cached = usage.get("input_token_details", {}).get("cache_read") or 0
            self.add(cached_tokens=min(max(int(cached), 0), prompt))
        else:
            written = prompt_tokens([reply]) + reasoning_tokens([reply])
        self.add(input_tokens=prompt, output_tokens=written)
        return written
