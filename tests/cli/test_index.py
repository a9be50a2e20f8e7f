import json

import pytest
from scripted import Raw
from typer.testing import CliRunner

from chapterverse.cli.app import app


@pytest.fixture
def index(tmp_path):
    (tmp_path / "docs").mkdir()
    for name in ("a.md", "b.txt", "bad.pdf"):
        (tmp_path / "docs" / name).write_text("Some text.")
    return lambda *flags: CliRunner().invoke(app, ["index", "docs", *flags], catch_exceptions=False).stdout


def test_it_counts_changes_and_names_what_it_skipped(index):
    skipped = [{"path": "bad.pdf", "reason": "the PDF is corrupt"}]
    assert json.loads(index("--json")) == {"files": 2, "changed": 2, "skipped": skipped}
    assert index() == "Indexed 2 files (0 changed) by keywords.\nSkipped bad.pdf: the PDF is corrupt.\n"
    assert index("--include", "*.md") == "Indexed 1 file (1 changed) by keywords.\n"


def test_it_embeds_unless_told_not_to(index, endpoint, monkeypatch):
    monkeypatch.setenv("CHAPTERVERSE_EMBEDDINGS", "m")
    endpoint.script = lambda request: Raw(200, {"data": [{"index": n, "embedding": [1, n]} for n in (0, 1)]})
    assert "meaning" not in index("--keywords-only")
    assert endpoint.requests == []
    assert "by keywords and meaning" in index()
