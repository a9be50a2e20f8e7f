"""Cost against quality, as an SVG with one panel for each measure of quality."""

from math import ceil, floor, log10

from ..report.viewer import templates_in
from .summary import Evaluation
from .table import QUALITY, caption

MOST_STEPS = 5


def render_plot(evaluation: Evaluation) -> str:
    scored = [name for name in QUALITY if any(name in one.measures for one in evaluation.strategies)]
    cost = "tokens" if evaluation.model else "seconds"
    answered = [strategy for strategy in evaluation.strategies if cost in strategy.measures]
    template = templates_in("chapterverse.evaluation").get_template("plot.svg.jinja")
    return template.render(
        caption=caption(evaluation),
        panels={name: QUALITY[name].label for name in scored},
        strategies=answered,
        cost=cost,
        ticks=_ticks(max((strategy.measures[cost].max for strategy in answered), default=0) or 1),
    )


def _ticks(largest: float) -> list[float]:
    """Round numbers from 0 to at least `largest`."""
    unit = 10 ** floor(log10(largest / MOST_STEPS))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor * MOST_STEPS >= largest)
    return [round(step * number, 9) for number in range(ceil(largest / step) + 1)]
