"""What a table will cost, from its documents' sizes, and the budget that approving it grants."""

from math import ceil

from ..models.meter import text_tokens
from ..settings import Prices
from ..state import Allowance, Cost, Estimate, Options, Table, Usage
from .rows import Job

# Sizes are in tokens, and come from the runs that docs/tables.md describes.
INSTRUCTIONS = 250
OF_A_DOCUMENT = 0.8  # `text_tokens` guesses high, by more than the lines' numbers add
EXCERPTS = 1_000  # of a long document, for one column
FOUND_FOR_A_QUESTION = 650  # of a questionnaire
CELL, ANSWER = 30, 70  # written
REVIEW_OF_A_CELL, REVIEW_OF_AN_ANSWER = 125, 280
AGAIN = 1.05  # for reading on and revising
HEADROOM = 2  # A grant is this many times the estimate.
TOKENS_FOR_AN_ASK = 1_300  # of a prompt made of excerpts


def fits_whole(job: Job, room: int) -> bool:
    """A quarter is kept for the lines' numbers, and for a repair turn."""
    questions = sum(text_tokens(ask.column.question) + 10 for ask in job.asks)
    return bool(job.path) and INSTRUCTIONS + questions + job.rows[0].tokens <= room * 3 // 4


def asks_in_a_call(room: int) -> int:
    return max(1, room // TOKENS_FOR_AN_ASK)


def cost_of(job: Job, options: Options) -> Cost:
    cells = {row.name: row.cells for row in job.rows}
    new = [ask for ask in job.asks if ask.column.key not in cells[ask.row]]
    unreviewed = [one for ask in job.asks if (one := cells[ask.row].get(ask.column.key))]
    judged = (len(new) + sum(one.review != "passed" for one in unreviewed)) * options.review
    questions = sum(text_tokens(ask.column.question) for ask in new)
    if fits_whole(job, options.context_tokens):
        calls, text = 1, job.rows[0].tokens * OF_A_DOCUMENT
    else:
        calls = ceil(len(new) / asks_in_a_call(options.context_tokens)) + (not job.path)
        text = len(new) * (EXCERPTS if job.path else FOUND_FOR_A_QUESTION)
    calls = calls * bool(new) + bool(judged)
    sent = calls * INSTRUCTIONS + text * bool(new) + questions * (1 + options.review + (not job.path))
    sent += judged * (REVIEW_OF_A_CELL if job.path else REVIEW_OF_AN_ANSWER)
    written = len(new) * (CELL if job.path else ANSWER)
    return Cost(model_calls=calls, input_tokens=round(sent * AGAIN), output_tokens=round(written * AGAIN))


def estimate_of(
    jobs: list[Job], table: Table, options: Options, spent: Usage, prices: Prices | None
) -> Estimate:
    costs = [cost_of(job, options) for job in jobs]
    total = Cost(
        model_calls=round(sum(cost.model_calls for cost in costs) * AGAIN),
        input_tokens=round(sum(cost.input_tokens for cost in costs) * table.scale),
        output_tokens=round(sum(cost.output_tokens for cost in costs) * table.scale),
    )
    budget = budget_of(table, options)
    wanted = Allowance(
        tokens=max(budget.tokens, _rounded(spent.tokens + HEADROOM * total.tokens)),
        calls=max(budget.calls, spent.model_calls + HEADROOM * total.model_calls),
    )
    return Estimate(
        rows=sum(len(job.rows) for job in jobs),
        tokens=_rounded(total.tokens),
        calls=total.model_calls,
        output_tokens=total.output_tokens,
        money=prices.of(total) if prices else None,
        grants=None if wanted == budget else wanted,
    )


def _rounded(tokens: int) -> int:
    return round(tokens, -2 if tokens < 10_000 else -3)


def budget_of(table: Table, options: Options) -> Allowance:
    """A limit that the person sets after approving an estimate counts over the grant."""
    granted, over = table.granted, table.granted_over
    return Allowance(
        tokens=granted.tokens
        if granted and over and over.tokens == options.max_tokens
        else options.max_tokens,
        calls=granted.calls if granted and over and over.calls == options.max_calls else options.max_calls,
    )


def exceeds(estimate: Estimate, budget: Allowance, spent: Usage) -> bool:
    return spent.tokens + estimate.tokens > budget.tokens or spent.model_calls + estimate.calls > budget.calls


def regranted(table: Table, options: Options) -> Table:
    """With the budget that it has now, and the limits that a further grant would be made over."""
    over = Allowance(tokens=options.max_tokens, calls=options.max_calls)
    return table.but(granted=budget_of(table, options), granted_over=over)
