import os

import pytest
from hypothesis import settings
from scripted import ScriptedEndpoint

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
    with ScriptedEndpoint() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("CHAPTERVERSE_MODEL", "scripted")
        yield server
