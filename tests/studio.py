"""The real `langgraph dev`, on a copy of the sample handbook and a scripted model."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_sync_client
from player import HANDBOOK
from scripted import ScriptedEndpoint

PROJECT = Path(__file__).parents[1]
KEY = "sk-studio-test-key"
QUESTION = {"messages": [{"role": "user", "content": "Leave and pay?"}]}


class Studio:
    def __init__(self, folder, endpoint, **settings):
        pytest.importorskip(
            "langgraph_api", reason="Studio's server has no wheels for this Python or platform"
        )
        self.settings = settings
        self.folder, self.endpoint, self.home = folder, endpoint, folder / "home"
        shutil.copy(PROJECT / "langgraph.json", folder)
        shutil.copytree(HANDBOOK, folder / "docs")

    def start(self):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("OPENAI_", "CHAPTERVERSE_", "LANG"))
        }
        settings = {
            "CHAPTERVERSE_HOME": str(self.home),
            "CHAPTERVERSE_DOCS": str(self.folder / "docs"),
            "CHAPTERVERSE_EMBEDDINGS": "none",
            "CHAPTERVERSE_MODEL": "scripted",
            "OPENAI_BASE_URL": self.endpoint.url,
            "OPENAI_API_KEY": KEY,
            "LANGGRAPH_CLI_NO_ANALYTICS": "1",
            "LANGGRAPH_NO_VERSION_CHECK": "true",
            "LANGSMITH_TRACING": "false",
            **self.settings,
        }
        command = [
            Path(sys.executable).with_name("langgraph"),
            "dev",
            "--no-browser",
            "--no-reload",
            "--port",
            str(port),
        ]
        log = self.folder / "server.log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=inherited | settings, stdout=output, stderr=output
            )
        self.client = get_sync_client(url=self.url, api_key=None)
        for _ in range(1200):
            assert self.process.poll() is None, log.read_text()
            try:
                if self.client.assistants.search():
                    return
            except httpx.TransportError:
                pass
            time.sleep(0.1)
        pytest.fail(log.read_text())

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def paused(self, **run):
        thread = self.client.threads.create()["thread_id"]
        return thread, self.client.runs.wait(thread, "agent", input=QUESTION, **run)

    def resume(self, thread, value):
        return self.client.runs.wait(thread, "agent", command={"resume": value})


@contextmanager
def running_studio(folder, **settings):
    with ScriptedEndpoint() as endpoint:
        studio = Studio(folder, endpoint, **settings)
        try:
            studio.start()
            yield studio
        finally:
            studio.stop()
