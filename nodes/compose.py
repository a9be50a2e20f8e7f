"""Put a headline over the claims. A model is called only if no conversation has written one already."""

from ..runtime.step import Step, Update
from ..state import State


def compose(state: State, step: Step) -> Update:
    return step.workspace.analyst.compose(state, step)
