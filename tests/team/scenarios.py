"""Two servers on one PostgreSQL and one Redis. `.ci/cluster` runs these; a plain `pytest` does not."""

import json
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from player import HANDBOOK, Player, role, todo, tool_replies
from scripted import Message, Raw, ScriptedEndpoint
from team.cluster import LOOPBACK, PATIENCE, SERVE, Cluster, free_port, wait_for

from chapterverse import InputError, Options

YES = Options(approve=False)
CARRY = "How many unused days of leave may I carry over?"
TWO = [todo("t1", "unused days carried over"), todo("t2", "pay for a week on call")]
LOCKERS = range(100, 150)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = shutil.copytree(HANDBOOK, tmp_path_factory.mktemp("shared") / "handbook")
    for number in LOCKERS:
        (folder / f"locker{number}.md").write_text(f"The code of locker{number} is {number * 7}.\n")
    return folder


@pytest.fixture(scope="module")
def _endpoint():
    with ScriptedEndpoint() as endpoint:
        yield endpoint


@pytest.fixture(autouse=True)
def model(_endpoint):
    _endpoint.script = Player(*TWO)
    _endpoint.requests.clear()
    return _endpoint


@pytest.fixture(scope="module")
def cluster(shared, _endpoint):
    with Cluster(shared, _endpoint.url) as cluster:
        cluster.a, cluster.b = cluster.serve("a"), cluster.serve("b")  # together, on an empty database
        assert cluster.a.url != cluster.b.url
        yield cluster


@pytest.fixture
def user(request):
    """A new one for each test, so that each starts with no threads."""
    return re.sub(r"\W", "_", request.node.name)[:100]


@pytest.fixture
def on(cluster, cli, user, monkeypatch):
    def run(server, *arguments, user=user):
        monkeypatch.setenv("CHAPTERVERSE_TOKEN", cluster.token(user))
        return cli(*arguments, "--server", server.url)

    return run


@pytest.fixture
def http(cluster, user):
    def request(method, path, body=None, user=user, headers=()):
        token = {"Authorization": f"Bearer {cluster.token(user)}"} if user else {}
        url, headers = cluster.b.url + path, token | dict(headers)
        return httpx.request(method, url, json=body, headers=headers, timeout=PATIENCE, trust_env=False)

    return request


def roles(model):
    return [role(request) for request in model.requests]


def server_of(request):
    return request.headers["authorization"].removeprefix("Bearer ")


def refusal(ran):
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1), ran
    return ran.err


class Hold:
    """Keeps the model's reply back until it is released."""

    def __init__(self):
        self.reached, self.released = threading.Event(), threading.Event()

    def __call__(self, request):
        self.reached.set()
        assert self.released.wait(PATIENCE)


def test_a_plan_paused_on_one_server_is_approved_on_the_other(cluster, on, model):
    paused = on(cluster.a, "ask", "Leave and pay?", "--json")
    thread = paused.json["thread"]
    assert (paused.status, paused.json["pending"][0]["kind"], roles(model)) == (3, "plan", ["plan"])
    assert f"chapterverse resume {thread} --server {cluster.a.url} --approve" in paused.err
    assert on(cluster.b, "threads", "--json").json["threads"] == [
        {"thread": thread, "status": "paused", "question": "Leave and pay?"}
    ]
    done = on(cluster.b, "resume", thread[:8], "--approve", "--json")
    assert (done.status, done.json["status"], roles(model)) == (0, "done", ["plan", "execute", "review"])
    assert on(cluster.a, "show", "--json").json == done.json
    assert all(any((cluster.folder / name / "indexes").iterdir()) for name in "ab"), "each has its own index"


def test_output_and_exit_statuses_are_those_of_a_local_run(cluster, on, cli, model, shared, monkeypatch):
    def story(run):
        model.script = Player(*TWO, review=[Raw(401, {"error": {"message": "No such key."}})])
        steps = [
            run("ask", "Leave and pay?", "--docs", shared, "--max-calls", 3),
            run("ask", "And sick leave?", "--thread", run("show", "--json").json["thread"]),
            run("resume"),
            run("resume", "--feedback", "Also look at backups"),
            run("resume", "--approve"),
            run("resume", "--max-calls", 20),
            run("resume"),
            run("resume"),
            run("show"),
            run("ask", "And sick leave?", "--thread", run("show", "--json").json["thread"]),
            run("resume", "--reject"),
        ]
        return [(ran.status, re.sub(r"\S+-\S+-\S+-\S+-\w+|[\d.]+ s\b", "", ran.out)) for ran in steps]

    remote = story(lambda *arguments: on(cluster.a, *arguments))
    for name in ("OPENAI_BASE_URL", "CHAPTERVERSE_MODEL"):
        monkeypatch.setenv(name, cluster.environment[name])
    assert remote == story(cli)
    assert [status for status, _ in remote] == [3, 2, 3, 3, 1, 4, 0, 2, 0, 3, 0]


def test_progress_is_streamed_while_the_run_goes_on(cluster, user, model):
    hold, seen = Hold(), []
    model.script = Player(*TWO, execute=hold)

    def watch(update):
        if getattr(update, "kind", None) == "search":  # it comes from a subgraph
            seen.append(update)
            hold.released.set()

    assert cluster.client(user, cluster.a).ask(CARRY, None, YES, watch=watch).status == "done" and seen


def test_bad_input_gets_one_line_and_leaves_no_thread(cluster, on, cli, shared, tmp_path, monkeypatch):
    assert "outside the folders" in refusal(on(cluster.a, "ask", CARRY, "--docs", tmp_path))
    assert "outside the folders" in refusal(on(cluster.a, "ask", CARRY, "--docs", shared / ".."))
    assert "nowhere" in refusal(on(cluster.a, "ask", CARRY, "--docs", shared / "nowhere"))
    assert "--context-tokens" in refusal(on(cluster.a, "ask", "why " * 20_000))
    assert "no thread 'a/b?c'" in refusal(on(cluster.a, "resume", "a/b?c", "--approve"))
    assert f"chapterverse ask --server {cluster.a.url}" in refusal(on(cluster.a, "show"))
    assert on(cluster.a, "threads", "--json").json == {"threads": []}
    monkeypatch.setenv("CHAPTERVERSE_TOKEN", "cv_mistyped")
    assert "refused the token" in refusal(cli("ask", CARRY, "--server", cluster.a.url))
    monkeypatch.delenv("CHAPTERVERSE_TOKEN")
    assert "needs a token" in refusal(cli("threads", "--server", cluster.a.url))


def test_a_refused_follow_up_leaves_the_thread_as_it_was(cluster, on, shared, tmp_path):
    first = on(cluster.a, "ask", CARRY, "--yes", "--docs", shared / "people", "--json").json
    refusal(on(cluster.a, "ask", "And pay?", "--thread", first["thread"], "--docs", tmp_path))
    assert on(cluster.b, "show", "--json").json == first
    second = on(cluster.b, "ask", "And pay\udcff?", "--thread", first["thread"], "--yes", "--json")
    assert (second.status, second.json["docs"]) == (0, str(shared / "people"))
    assert on(cluster.a, "threads", "--delete", first["thread"][:8], "--json").json == {"threads": []}


def test_one_user_is_refused_anothers_thread(cluster, on, http, model):
    thread = on(cluster.a, "ask", CARRY, "--json").json["thread"]
    for command in (
        ["show", thread],
        ["resume", thread, "--approve"],
        ["ask", "And pay?", "--thread", thread],
        ["threads", "--delete", thread],
    ):
        assert "There is no thread" in refusal(on(cluster.b, *command, user="other"))
    assert on(cluster.b, "threads", "--json", user="other").json == {"threads": []}
    assert (on(cluster.b, "show", "--json").json["status"], roles(model)) == ("paused", ["plan"])


def test_every_route_needs_a_token_and_keeps_to_its_user(cluster, on, http, model):
    thread = on(cluster.a, "ask", CARRY, "--json").json["thread"]
    before = http("GET", f"/threads/{thread}/state").json()
    run, checkpoint = http("GET", f"/threads/{thread}/runs").json()[0]["run_id"], before["checkpoint_id"]
    names = {"thread_id": thread, "run_id": run, "checkpoint_id": checkpoint, "cron_id": run}
    names["assistant_id"] = http("POST", "/assistants/search", {}).json()[0]["assistant_id"]
    # Enough to pass each route's validation, so that the refusal is about whose thread it is.
    body = {"assistant_id": "agent", "command": {"resume": True}, "values": {"approved": True}}
    body |= {"metadata": {"a": 1}, "checkpoint": {"checkpoint_id": checkpoint}, "channels": ["values"]}
    body |= {"run_id": run, "status": "interrupted", "schedule": "0 0 * * *", "graph_id": "agent"}
    body |= {"version": 1, "name": "mine", "config": {}}
    body |= {"namespace": ["a"], "namespace_prefix": ["a"], "key": "k", "value": {}, "input": {}}
    body |= {"id": 1, "method": "run.start", "params": {"assistant_id": "agent", "input": {}}}
    cron = {"input": {"messages": []}, "command": None}
    public = {"/", "/info", "/health", "/ready", "/live"}
    routes = [
        (method.upper(), template)
        for template, methods in http("GET", "/openapi.json").json()["paths"].items()
        for method in methods
        if template not in public
    ]
    assert len(routes) > 40
    answers = {}
    for method, template in routes:
        path = template.format(**names) + "?key=k&version=1"
        assert http(method, path, body, user=None).status_code == 401, (method, template)
        if "{thread_id}" in template and method == "GET":
            assert http(method, path).is_success, f"{template} is open to the owner"
        if "{thread_id}" in template or re.search("crons|store", template):
            answer = http(method, path, body | (cron if "crons" in path else {}), user="other")
            if answer.status_code not in (403, 404) and answer.text != "[]":
                answers[method, template] = answer.status_code, answer.text
    assert answers == {}

    assistant = f"/assistants/{names['assistant_id']}"
    changes = [("POST", "/assistants"), ("PATCH", assistant), ("DELETE", assistant)]
    changes += [("POST", f"{assistant}/latest?version=1")]
    assert [http(*change, body, user="other").status_code for change in changes] == [403] * 4
    assert http("POST", "/threads/search", {}, user="other").json() == []
    assert http("GET", "/threads", user="other").json()["threads"] == []
    assert http("POST", "/runs/cancel", {"thread_id": thread, "run_ids": [run]}, "other").status_code == 404
    same_id = {"thread_id": thread, "if_exists": "do_nothing"}
    assert http("POST", "/threads", same_id, "other").status_code == 409
    configured = {"assistant_id": "agent", "input": {}, "config": {"configurable": {"thread_id": thread}}}
    assert http("POST", "/runs/wait", configured, "other").status_code == 403
    assert http("GET", f"/threads/{thread}/state").json() == before and roles(model) == ["plan"]


def test_no_web_page_may_read_an_answer(http):
    asking = {"Origin": "https://example.com", "Access-Control-Request-Method": "POST"}
    for answer in (http("OPTIONS", "/threads", headers=asking), http("GET", "/threads", headers=asking)):
        assert "access-control-allow-origin" not in answer.headers


def test_a_folder_written_into_the_state_is_not_read(cluster, on, http, model, tmp_path):
    (tmp_path / "private.md").write_text("Unused days carried over: swordfish.")
    thread = on(cluster.a, "ask", CARRY, "--json").json["thread"]
    path = f"/threads/{thread}/state"
    brief = http("GET", path).json()["values"]["brief"] | {"docs": str(tmp_path)}
    assert http("POST", path, {"values": {"brief": brief}, "as_node": "intake"}).is_success
    assert on(cluster.a, "resume").status == 3  # The written state is still paused, so it asks again.
    ran = on(cluster.a, "resume", "--approve")
    assert ran.status in (2, 4) and "swordfish" not in ran.out + http("GET", path).text
    assert roles(model) == ["plan"]

    assert not http("POST", path, {"values": {"brief": {"options": 1}}, "as_node": "finish"}).is_success
    assert http("POST", path, {"values": {"brief": "nonsense"}, "as_node": "finish"}).is_success
    assert "damaged" in refusal(on(cluster.a, "show"))
    assert on(cluster.a, "threads", "--json").json["threads"][0]["question"] == "(damaged)"


@pytest.mark.parametrize("attempt", range(3))
def test_of_six_simultaneous_resumes_only_one_runs(cluster, user, model, attempt):
    clients = [cluster.client(user, server) for server in (cluster.a, cluster.b) * 3]
    hold, refused, together = Hold(), [], threading.Barrier(len(clients), timeout=PATIENCE)
    model.script = Player(*TWO, execute=hold)
    thread = clients[0].ask(CARRY, None, Options()).thread

    def approve(client):
        meeting = [together.wait]  # `watch` is first called when the client has seen the thread paused
        try:
            client.resume(thread, True, watch=lambda _: meeting and meeting.pop()())
        except InputError as error:
            refused.append(str(error))
            if len(refused) == len(clients) - 1:
                hold.released.set()

    with ThreadPoolExecutor(len(clients)) as pool:
        list(pool.map(approve, clients))
    assert ["already running" in line for line in refused] == [True] * 5
    assert roles(model) == ["plan", "execute", "review"]


def test_a_cancelled_run_goes_on_from_its_last_step(cluster, on, http, model):
    hold = Hold()
    model.script = Player(*TWO, execute=[hold])
    thread = on(cluster.a, "ask", CARRY, "--json").json["thread"]
    runs = f"/threads/{thread}/runs"
    run = http("POST", runs, {"assistant_id": "agent", "command": {"resume": True}}).json()["run_id"]
    assert hold.reached.wait(PATIENCE)
    assert "already running" in refusal(on(cluster.a, "threads", "--delete", thread))
    assert "is running" in refusal(on(cluster.a, "ask", "And pay?", "--thread", thread))
    http("POST", f"{runs}/{run}/cancel")
    wait_for(lambda: on(cluster.a, "show", "--json").json["status"] == "interrupted")
    hold.released.set()
    assert on(cluster.b, "resume").status == 0 and roles(model).count("plan") == 1


def test_a_plan_can_be_approved_after_a_run_left_it_waiting(cluster, on, http):
    thread = on(cluster.a, "ask", CARRY, "--json").json["thread"]
    badly_set = {"assistant_id": "agent", "command": {"resume": True}, "context": {"max_calls": "many"}}
    http("POST", f"/threads/{thread}/runs/wait", badly_set)
    assert http("GET", f"/threads/{thread}").json()["status"] == "error"
    assert on(cluster.a, "resume", "--approve", "--json").json["status"] == "done"


def test_a_server_without_users_serves_its_machine_and_refuses_actions(cluster, cli, model, tmp_path):
    travel = {"command": sys.executable, "args": [str(HANDBOOK.parent / "travel" / "server.py")]}
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"travel": travel}}))
    own_queue = {"WORKER_QUEUE_KEY": "tools", "CHAPTERVERSE_MCP_CONFIG": str(tmp_path / "mcp.json")}
    server = cluster.serve("tools", CHAPTERVERSE_USERS="", **own_queue)
    calls = [("book_flight", {"flight": "NH1", "date": "2030-01-01"}), ("search_hotels", {"city": "Tokyo"})]
    model.script = Player(execute=[Message(calls=tuple(calls))])
    ran = cli("ask", CARRY, "--yes", "--json", "--server", server.url)
    assert (ran.json["status"], ran.json["pending"]) == ("done", [])
    booked, searched = tool_replies(model.requests[2])
    assert "no tool 'book_flight'" in booked and "Error" not in searched
    assert server.says("could repeat an approved action.*: book_flight, book_hotel")
    from_a_page = httpx.post(f"{server.url}/threads", json={}, headers={"Origin": "null"}, trust_env=False)
    assert from_a_page.status_code == 401
    assert server.stop() == 130 and "Traceback" not in server.log.read_text()


def test_fifty_threads_at_once_are_neither_lost_nor_mixed_up(cluster, model):
    # No model call returns until all fifty have reached it.
    together = threading.Barrier(len(LOCKERS), timeout=PATIENCE)

    def meet(request):
        together.wait()

    model.script = Player(plan=meet, execute=meet)
    servers = (cluster.a, cluster.b)
    clients = {n: [cluster.client(f"user{n % 10}", server) for server in servers] for n in LOCKERS}

    def work(number):
        paused = clients[number][number % 2].ask(f"locker{number}?", None, Options())
        return clients[number][1 - number % 2].resume(paused.thread, True)

    with ThreadPoolExecutor(len(LOCKERS)) as pool:
        results = dict(zip(LOCKERS, pool.map(work, LOCKERS), strict=True))
    for number, result in results.items():
        [claim] = result.claims
        assert (result.status, claim.review) == ("done", "passed")
        assert claim.text == claim.citations[0].quote == f"The code of locker{number} is {number * 7}."
        assert set(re.findall(r"locker\d+", result.model_dump_json())) == {f"locker{number}"}
    assert Counter(roles(model)) == {"plan": 50, "execute": 50, "review": 50}
    for first in LOCKERS[:10]:
        listed = {(entry.thread, entry.status) for entry in clients[first][0].entries()}
        assert listed == {(results[number].thread, "done") for number in range(first, LOCKERS.stop, 10)}
    servers_of = {number: set() for number in LOCKERS}
    for request in model.requests:
        servers_of[int(re.search(r"locker(\d+)", request.text)[1])].add(server_of(request))
    assert {"a", "b"} in servers_of.values(), "some were planned by one server and answered by the other"


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("DATABASE_URL", "postgresql://team:hunter2@{nowhere}/x", "Cannot use PostgreSQL"),
        ("DATABASE_URL", "hunter2", "DATABASE_URL is not"),
        ("REDIS_URL", "redis://:hunter2@{nowhere}", "Cannot use Redis"),
        ("REDIS_URL", "hunter2", "REDIS_URL is not"),
    ],
)
def test_a_service_that_cannot_be_used_gets_one_line(cluster, name, value, expected):
    settings = cluster.environment | {name: value.format(nowhere=f"{LOOPBACK}:{free_port()}")}
    ran = subprocess.run([*SERVE, "--port", "0"], env=settings, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1) and expected in ran.stderr
    assert "hunter2" not in ran.stdout + ran.stderr


def test_a_run_finishes_after_its_server_is_killed(cluster, on, user, model):
    cluster.b.stop(signal.SIGTERM)  # so that the run lands on the other
    first, second, times = Hold(), Hold(), {}
    model.script = Player(*TWO, review=[first, lambda r: times.update(again=time.monotonic()) or second(r)])

    def kill():
        assert first.reached.wait(PATIENCE)
        cluster.b = cluster.serve("b")
        assert cluster.b.url
        cluster.a.stop(signal.SIGKILL)
        times["killed"] = time.monotonic()
        first.released.set()

    with ThreadPoolExecutor(1) as pool:
        killing, url = pool.submit(kill), cluster.a.url
        lost = on(cluster.a, "ask", "Leave and pay?", "--yes", "--json")
        killing.result()
    assert lost.status == 4 and f"Lost {url}" in lost.err
    assert on(cluster.b, "show", "--json").json["status"] == "running"

    result = cluster.client(user, cluster.b).resume(None, watch=lambda _: second.released.set())
    assert (result.thread, result.status) == (lost.json["thread"], "done")
    assert {claim.review for claim in result.claims} == {"passed"}
    assert [(role(request), server_of(request)) for request in model.requests] == [
        ("plan", "a"),
        ("execute", "a"),
        ("review", "a"),
        ("review", "b"),
    ], "only the call in flight is made again"
    cluster.a = cluster.serve("a")
    print(f"The other server took over {times['again'] - times['killed']:.0f} s after the kill.")


def test_a_table_is_tried_on_one_server_and_finished_on_the_other(cluster, on, shared, tmp_path):
    asked = ("table", "--docs", shared, "--column", "Code: What is the code?", "--max-calls", 20, "--json")
    thread = on(cluster.a, *asked).json["thread"]
    assert len(on(cluster.a, "resume", thread, "--try", "--json").json["claims"]) == 3
    ran = on(cluster.b, "resume", thread, "--approve", "--json", "-o", tmp_path / "codes.csv")
    assert (ran.status, ran.json["coverage"]["left"]) == (0, [])
    assert "locker149.md" in (tmp_path / "codes.csv").read_text(encoding="utf-8")
    again = on(cluster.a, "table", "--thread", thread, "--yes", "--json").json
    assert (again["usage"]["model_calls"], again["claims"]) == (0, ran.json["claims"])


def test_a_questionnaire_is_read_and_filled_on_the_clients_machine(cluster, on, shared, tmp_path):
    (tmp_path / "form.csv").write_text("Question,Answer\nCan unused days carry into next year?,\n")
    ran = on(cluster.a, "fill", tmp_path / "form.csv", "--docs", shared, "--yes", "-o", tmp_path / "out.csv")
    assert ran.status == 0 and "5 unused days" in (tmp_path / "out.csv").read_text(encoding="utf-8")
