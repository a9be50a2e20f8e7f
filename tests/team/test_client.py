"""`--server` where there is no working server. The scenarios cover a real one."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from pydantic_core import to_jsonable_python
from team.cluster import free_port

from chapterverse import InputError, Options, build_graph
from chapterverse.store.checkpoints import STORED_TYPES
from chapterverse.team.snapshots import Snapshot

COMMANDS = [["ask", "Why?"], ["resume"], ["show", "1234"], ["threads"], ["threads", "--delete", "1234"]]


@pytest.fixture
def stranger():
    """It gives every request the same `reply`, and keeps the headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.seen.append({name.lower(): value for name, value in self.headers.items()})
            status, body = server.reply
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body.encode())

        do_GET = do_POST

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.seen, server.reply = f"http://127.0.0.1:{server.server_port}", [], (200, "[]")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def refusal(ran):
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1), ran
    return ran.err


@pytest.mark.parametrize("command", COMMANDS)
def test_a_dead_server_gets_one_line(cli, command):
    url = f"http://127.0.0.1:{free_port()}"
    assert f"Cannot reach {url}" in refusal(cli(*command, "--server", url))


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((401, '{"message": "No."}'), "needs a token: set CHAPTERVERSE_TOKEN"),
        ((502, "<html>\nBad gateway"), "answered 502"),
        ((200, "<html>"), "does not answer as a Chapterverse server"),
        ((200, '{"hello": 1}'), "does not answer as a Chapterverse server"),
        ((307, ""), "does not answer as a Chapterverse server"),
    ],
)
def test_a_server_of_another_kind_gets_one_line(cli, stranger, reply, said):
    stranger.reply = reply
    for command in COMMANDS:
        assert said in refusal(cli(*command, "--server", stranger.url))


@pytest.mark.parametrize(
    "url", ["", "localhost:2026", "ftp://127.0.0.1", "http://", "http://[", "http://a:b"]
)
def test_a_bad_url_is_refused(cli, url):
    assert "write it like" in refusal(cli("threads", "--server", url))


def test_a_secret_in_the_url_is_refused_and_not_repeated(cli, stranger):
    for url in (stranger.url.replace("//", "//ann:hunter2@"), f"{stranger.url}?token=hunter2"):
        assert "hunter2" not in refusal(cli("threads", "--server", url))
    assert stranger.seen == []


@pytest.mark.parametrize("flag", ["--model", "--base-url", "--timeout", "--mcp-config", "--allow"])
def test_the_operators_flags_are_refused(cli, stranger, flag):
    for command in COMMANDS[:2]:
        assert f"{flag} does not go with" in refusal(cli(*command, flag, "1", "--server", stranger.url))
    assert stranger.seen == []


def test_an_empty_question_is_not_sent(cli, stranger):
    assert "empty" in refusal(cli("ask", " ", "--server", stranger.url)) and stranger.seen == []


def test_the_token_is_the_only_secret_sent_and_only_a_flag_says_where(cli, stranger, monkeypatch):
    for name in ("CHAPTERVERSE_TOKEN", "OPENAI_API_KEY", "LANGSMITH_API_KEY"):
        monkeypatch.setenv(name, f"secret-{name}")
    names = ("CHAPTERVERSE_SERVER", "HTTP_PROXY", "CHAPTERVERSE_TOKEN")
    Path(".env").write_text("".join(f"{name}={stranger.url}\n" for name in names))
    assert cli("threads").status == 0 and stranger.seen == []
    assert cli("threads", "--json", "--server", stranger.url).json == {"threads": []}
    [headers] = stranger.seen
    assert [value for value in headers.values() if "secret" in value] == ["Bearer secret-CHAPTERVERSE_TOKEN"]


def test_a_state_gives_the_same_answer_after_travelling_as_json(endpoint, docs):
    saver = InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=STORED_TYPES))
    graph, config = build_graph(docs=docs, checkpointer=saver), {"configurable": {"thread_id": "t"}}
    asked = {"messages": ["How many unused days of leave may I carry over?"]}
    answer = graph.invoke(asked, config, context=Options(approve=False))["answer"]
    values = json.loads(json.dumps(to_jsonable_python(graph.get_state(config).values)))
    thread = {"thread_id": "t", "status": "idle"}

    result = Snapshot(thread, {"values": values | {"from_a_newer_server": 1}, "tasks": []}).result()
    assert result.claims[0].citations[0].path == "people/leave.md"
    assert result.model_dump(mode="json")["claims"] == answer["claims"]
    assert result.markdown == answer["markdown"]
    with pytest.raises(InputError, match="damaged"):
        Snapshot(thread, {"values": values | {"evidence": {}}, "tasks": []}).result()
