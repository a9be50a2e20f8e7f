"""Cutting what is left of the budget into shares, before parallel branches start."""

from collections.abc import Sequence

from ..state import Allowance, Options, Usage

FIRST_CALL_TOKENS = 3_000  # what a conversation is expected to need for its first call


def left(options: Options, usage: Usage) -> Allowance:
    return Allowance(tokens=options.max_tokens - usage.tokens, calls=options.max_calls - usage.model_calls)


def left_for_todos(options: Options, usage: Usage) -> Allowance:
    """A reserve stays for composing and reviewing, so that a spent budget still gives a checked answer."""
    one_in = 4 if options.review else 10
    everything = left(options, usage)
    return Allowance(
        tokens=everything.tokens - options.max_tokens // one_in,
        calls=everything.calls - options.max_calls // one_in,
    )


def shares(available: Allowance, needs: Sequence[int], options: Options) -> list[Allowance]:
    """Shares for as many branches as can be paid for. The first always starts, to say what it needs."""
    count = max(1, min(len(needs), options.max_parallel, available.calls))
    while count > 1 and sum(needs[:count]) > available.tokens:
        count -= 1
    surplus = (available.tokens - sum(needs[:count])) // count
    return [Allowance(tokens=need + surplus, calls=available.calls // count) for need in needs[:count]]
