from types import SimpleNamespace

import pytest

from chapterverse.models import chat


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that retries would have slept. Only they move the clock."""
    slept = []
    monkeypatch.setattr(
        chat, "time", SimpleNamespace(sleep=slept.append, monotonic=lambda: float(sum(slept)))
    )
    return slept
