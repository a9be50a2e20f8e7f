import threading
from contextlib import ExitStack

import pytest
from report.conftest import browser  # noqa: F401
from tables.conftest import contracts, many, play  # noqa: F401
from ui.using import PATIENCE, Client, User

from chapterverse.settings import Settings
from chapterverse.ui import runs
from chapterverse.ui.server import Server


@pytest.fixture
def serve(monkeypatch):
    """Starts the real server in this process, on a free port, and gives a client for it."""
    monkeypatch.setattr(runs, "REFUSAL_SECONDS", None)  # However slow the machine, a refusal is the answer.
    with ExitStack() as started:

        def start(*roots, **flags):
            server = Server(Settings.load(), roots, flags, 0)
            running = threading.Thread(target=server.run, daemon=True)
            running.start()
            started.callback(running.join)
            started.callback(server.stop)
            return started.enter_context(Client(server.link))

        yield start


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a link. A load from elsewhere, or an error of a script or a policy, fails the test."""
    context, faults, origins = browser.new_context(viewport={"width": 1280, "height": 800}), [], []
    context.set_default_timeout(PATIENCE)
    context.on("request", lambda sent: any(one in sent.url for one in origins) or faults.append(sent.url))
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda said: "Failed to load resource" in said.text or faults.append(said.text))

    def open_link(link):
        origins.append(link.partition("?")[0])
        page = context.new_page()
        page.goto(link)
        return User(page)

    yield open_link
    context.close()
    assert faults == []


@pytest.fixture
def gate():
    """A script that waits for it holds a run in the middle."""
    event = threading.Event()
    yield event
    event.set()
