"""Write the answer, as JSON and as the chat's last message."""

from langchain_core.messages import AIMessage

from ..answer.assembly import result_of, worst_stop
from ..report.markdown import CHAT_ROWS, render_markdown, with_markdown
from ..runtime.step import Step, Update
from ..state import State, Status


def finish(state: State, step: Step) -> Update:
    status: Status = "rejected" if state["status"] == "rejected" else "done"
    stop = worst_stop(state)
    return ending(state, step.thread, stop.status if stop else status)


def ending(state: State, thread: str, status: Status) -> Update:
    result = with_markdown(result_of(state, thread, status))
    answer = result.model_dump(mode="json", exclude={"history", "earlier"})
    return {
        "status": status,
        "answer": answer,
        "messages": [AIMessage(render_markdown(result, max_rows=CHAT_ROWS))],
    }
