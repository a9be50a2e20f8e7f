"""Plan a trip with simulated tools, showing the todo list as it changes. It needs a real model."""

import sys

from agency import BOOKINGS, LOOKUPS
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from chapterverse import InputError, build_graph

TRIP = (
    "Plan my trip from Singapore to Tokyo, leaving on 12 April, for 3 nights. I have a Singapore passport. "
    "Check visa rules, flights, hotels and the weather, then book the cheapest flight and hotel."
)
TOOLS = [
    *(StructuredTool.from_function(lookup, metadata={"read_only": True}) for lookup in LOOKUPS),
    *(StructuredTool.from_function(booking) for booking in BOOKINGS),
]
MARKS = {"pending": " ", "in_progress": "~", "completed": "x", "failed": "!", "dropped": "-"}


def main() -> None:
    graph = build_graph(tools=TOOLS, checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "trip"}}
    given, shown = {"messages": [("user", TRIP)]}, []
    while True:
        for state in graph.stream(given, config, stream_mode="values"):
            if state.get("todos", shown) != shown:
                shown = state["todos"]
                print("", *(f"[{MARKS[todo['status']]}] {todo['content']}" for todo in shown), sep="\n")
        paused = graph.get_state(config)
        if not paused.interrupts:
            print(f"\n{paused.values['messages'][-1].text}")
            return
        request = paused.interrupts[0]
        about = request.value["action_requests"][0]["description"]
        given = Command(resume={request.id: input(f"\n{about}\nYes, no, or what to do instead? ")})


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
