"""Take a conversation one step further: search for its todos, or get the model's next reply."""

from ..runtime.step import Step
from ..state import Work


def think(work: Work, step: Step) -> Work:
    return step.workspace.analyst.advance(work, step)
