"""The travel example, from the CLI with its MCP server and from Python. The model's replies are scripted."""

import os
import runpy
import sys
from pathlib import Path

import pytest
from player import (
    Player,
    last_line,
    todo,
    todos_of,
    tool_replies,
)
from scripted import call

TRAVEL = Path(__file__).parents[2] / "examples" / "travel"
DAY = "12 April"
CALLS = {
    "Check visa rules": call("visa_rules", passport="Singapore", destination="Japan"),
    "Find flights": call("search_flights", origin="Singapore", destination="Tokyo", date=DAY),
    "Find hotels": call("search_hotels", city="Tokyo"),
    "Check the weather": call("weather", city="Tokyo", date=DAY),
    "Book the cheapest flight": call("book_flight", flight="SIM101", date=DAY),
    "Book the cheapest hotel": call("book_hotel", hotel="Paper Crane Inn", check_in=DAY, nights=3),
    "Book SIM202 instead": call("book_flight", flight="SIM202", date=DAY),
    "Book the hotel a day later": call("book_hotel", hotel="Paper Crane Inn", check_in="13 April", nights=3),
}


def traveller(request):
    [content] = todos_of(request).values()
    replies = tool_replies(request)
    if not replies:
        return CALLS[content]
    if "sold out" in replies[-1]:
        other = {"id": "other", "content": "Book SIM202 instead", "depends_on": ["t2"]}
        later = {"id": "t6", "content": "Book the hotel a day later", "depends_on": ["t3", "other"]}
        return call("write_todos", todos=[other, later])
    return last_line(request)


@pytest.fixture(autouse=True)
def script(endpoint):
    waits = {5: ["t1", "t2"], 6: ["t3", "t5"]}
    todos = [todo(f"t{n}", text, *waits.get(n, []), queries=[]) for n, text in enumerate([*CALLS][:6], 1)]
    endpoint.script = Player(*todos, execute=traveller)


def test_the_plan_changes_when_the_flight_is_sold_out(cli, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    config = TRAVEL / "mcp.json"
    ran = cli("ask", "Plan my trip.", "--mcp-config", config, "--yes", "--allow", "book_flight", "--json")
    assert [one["args"]["check_in"] for one in ran.json["pending"]] == ["13 April"]
    assert [(one["id"], one["status"]) for one in ran.json["todos"][4:]] == [
        ("t5", "completed"),
        ("t6", "in_progress"),
        ("t5.1", "completed"),
    ]
    ran = cli("resume", "--approve", "--json")
    assert (ran.status, {c["review"] for c in ran.json["claims"]}) == (0, {"passed"})
    assert all("Simulated" in one["quote"] for c in ran.json["claims"] for one in c["calls"])
    for words in ("is sold out", "Added t5.1", "Booked SIM202", "Booked Paper Crane Inn from 13 April"):
        assert words in ran.json["markdown"]


def test_the_script_shows_the_todos_and_asks_before_each_booking(monkeypatch, capsys):
    answers = ["yes", "yes", "yes", "no"]  # the plan, two flights and the hotel
    monkeypatch.setattr("builtins.input", lambda _: answers.pop(0))
    monkeypatch.syspath_prepend(TRAVEL)
    runpy.run_path(str(TRAVEL / "trip.py"), run_name="__main__")
    out = capsys.readouterr().out
    places = [out.index(f"[{mark}] Book SIM202 instead") for mark in " ~x"]
    assert places == sorted(places) and not answers
    assert "Booked SIM202" in out and "Booked Paper Crane" not in out
