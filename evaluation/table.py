"""An evaluation as a table: a row for each measure, a column for each strategy."""

from typing import NamedTuple

from rich import box
from rich.console import Group
from rich.table import Column, Table
from rich.text import Text

from ..text.safe import one_line
from .summary import Evaluation, Spread, Strategy


class Measure(NamedTuple):
    label: str
    style: str  # a format specification


QUALITY = {
    "facts_covered": Measure("Facts covered", ".0%"),
    "right_citations": Measure("Right citations", ".0%"),
    "right_abstentions": Measure("Right abstentions", ".0%"),
    "overclaims": Measure("Overclaims", ".0%"),
}
MEASURES = {
    "model_calls": Measure("Model calls", ".1f"),
    "rounds": Measure("Rounds in sequence", ".1f"),
    "tool_calls": Measure("Tool calls", ".1f"),
    "tokens": Measure("Tokens", ",.0f"),
    "seconds": Measure("Seconds", ".2f"),
    "money": Measure("Money", ".5f"),
    **QUALITY,
    "claims_flagged": Measure("Claims flagged", ".2f"),
    "claims_revised": Measure("Claims revised", ".2f"),
    "claims_failed": Measure("Claims left failed", ".2f"),
}
QUOTE_MODE = (
    "No model was used, so this measures the search alone: a fact is covered when a quoted passage holds "
    "it. Abstentions and overclaims are not scored. Configure a model to measure planning and review."
)
IN_QUOTE_MODE = ("tool_calls", "seconds", *QUALITY)  # the others are always 0


def rows(evaluation: Evaluation) -> list[list[str]]:
    """The first is the header. A measure that applies to no strategy is left out."""
    strategies = evaluation.strategies
    return [
        ["", *(strategy.name for strategy in strategies)],
        ["Runs answered", *map(_answered, strategies)],
        *(
            [measure.label, *(_cell(strategy.measures.get(name), measure) for strategy in strategies)]
            for name, measure in MEASURES.items()
            if any(name in strategy.measures for strategy in strategies)
            and (evaluation.model or name in IN_QUOTE_MODE)
        ),
    ]


def caption(evaluation: Evaluation) -> str:
    questions = f"{evaluation.questions} question{'s' * (evaluation.questions > 1)}"
    times = f"{evaluation.repeats} repeats" if evaluation.repeats > 1 else "asked once"
    return f"{one_line(evaluation.model or 'Quote mode')}: {questions}, {times}"


def notes(evaluation: Evaluation) -> list[str]:
    strategies = evaluation.strategies
    spread = (
        "Brackets give the lowest and the highest repeat, where they differ."
        if evaluation.repeats > 1
        else "--repeat N shows the spread."
    )
    lines = [f"Counts are means for one question. {spread}"]
    if not evaluation.model:
        lines.append(QUOTE_MODE)
    if not any(QUALITY.keys() & strategy.measures for strategy in strategies):
        lines.append('Quality was not scored: that needs "facts" with the questions.')
    if any(strategy.partial for strategy in strategies):
        lines.append("A partial run spent its budget, and is scored on what it had by then.")
    if any(strategy.failed for strategy in strategies):
        lines.append("Failed runs count in no figure, so the columns may cover different questions.")
    return lines


def render_markdown(evaluation: Evaluation) -> str:
    header, *body = table = rows(evaluation)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = [
        "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
        for row in [header, ["-" * width for width in widths], *body]
    ]
    return "\n\n".join([caption(evaluation), "\n".join(lines), *notes(evaluation)]) + "\n"


def render_terminal(evaluation: Evaluation, width: int) -> Group:
    """A spread goes under its mean. Strategies that do not fit side by side go on in a second table."""
    labels, *columns = (
        [cell.replace(" (", "\n(") for cell in one] for one in zip(*rows(evaluation), strict=True)
    )
    groups: list[list[list[str]]] = [[]]
    for column in columns:
        if groups[-1] and sum(map(_width, [labels, *groups[-1], column])) > width:
            groups.append([])
        groups[-1].append(column)
    tables = [_table([labels, *group]) for group in groups]
    return Group(Text(caption(evaluation), "bold"), *tables, *map(Text, notes(evaluation)))


def _width(column: list[str]) -> int:
    return max(len(line) for cell in column for line in cell.split("\n")) + 3  # with its padding and rule


def _table(columns: list[list[str]]) -> Table:
    (_, *names), *body = zip(*columns, strict=True)
    headers = [Column(name, justify="right", overflow="fold") for name in names]
    table = Table(Column(overflow="fold"), *headers, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in body:
        table.add_row(*row)
    return table


def _answered(strategy: Strategy) -> str:
    partial = f" ({strategy.partial} partial)" if strategy.partial else ""
    return f"{strategy.runs - strategy.failed}/{strategy.runs}{partial}"


def _cell(spread: Spread | None, measure: Measure) -> str:
    if spread is None:
        return "–"
    mean, low, high = (format(value, measure.style) for value in (spread.mean, spread.min, spread.max))
    return mean if low == high else f"{mean} ({low.rstrip('%')}–{high})"
