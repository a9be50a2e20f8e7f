import time
from types import SimpleNamespace

import pytest

from chapterverse.models import chat


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that retries would have slept."""
    slept = []
    monkeypatch.setattr(chat, "time", SimpleNamespace(sleep=slept.append, monotonic=time.monotonic))
    return slept
