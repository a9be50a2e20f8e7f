import json
import os
import shutil
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings
from player import HANDBOOK, Player, role, todo
from scripted import ScriptedEndpoint

from chapterverse import Options, ask
from chapterverse.cli.app import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's settings, home, `.env` or a real provider."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "CHAPTERVERSE_", "LANGSMITH_", "LANGCHAIN_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CHAPTERVERSE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CHAPTERVERSE_EMBEDDINGS", "none")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def endpoint(monkeypatch):
    """A scripted model on loopback, configured as the user's model."""
    with ScriptedEndpoint(Player()) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("CHAPTERVERSE_MODEL", "scripted")
        yield server


@pytest.fixture
def docs(tmp_path):
    """A copy of the sample handbook that a test may edit."""
    return shutil.copytree(HANDBOOK, tmp_path / "handbook")


@pytest.fixture
def folder_of(tmp_path):
    """Write {path: text} as a folder of documents."""

    def write(files):
        for path, text in files.items():
            (tmp_path / "files" / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "files" / path).write_text(text, encoding="utf-8")
        return tmp_path / "files"

    return write


@pytest.fixture
def answered(endpoint, folder_of):
    """The result when the model writes `draft`. Review passes all, and only a given `revise` revises."""

    def run(question, draft, files=None, queries=None, options=None, **roles):
        endpoint.script = Player(todo("t1", question, queries=queries), execute=draft, **roles)
        options = {"approve": False, **({} if "revise" in roles else {"max_revisions": 0}), **(options or {})}
        result = ask(question, folder_of(files) if files else HANDBOOK, options=Options(**options))
        assert result.status == "done", result.stopped
        return result

    return run


@pytest.fixture
def shown(endpoint):
    """The last request, or the nth, that a role got."""
    return lambda name, nth=-1: [request for request in endpoint.requests if role(request) == name][nth]


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process, with no terminal."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["chapterverse", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit_:
            main()
        return Ran(exit_.value.code or 0, *capsys.readouterr())

    return run


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)
