"""Take a conversation one step further. With a model, `analyst/conversation.py` does the work."""

from ..runtime.step import Step
from ..state import Work


def think(work: Work, step: Step) -> Work:
    return step.workspace.analyst.advance(work, step)
