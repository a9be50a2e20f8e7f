import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from chapterverse.cli.app import app
from chapterverse.errors import InputError


@pytest.fixture
def search(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text(
        "# Refunds\n\nWithin [bold]30\x1b[2J days.\n\n# Other\n\n" + "More text. " * 9
    )
    (tmp_path / "docs/bad.pdf").write_text("oops")
    return lambda *args: CliRunner().invoke(app, ["search", *args, "--docs", "docs"], catch_exceptions=False)


def test_json_quotes_exactly(search):
    hit = {
        "path": "a.md",
        "start": 1,
        "end": 3,
        "quote": "# Refunds\n\nWithin [bold]30\x1b[2J days.",
        "heading": "Refunds",
        "score": 1,
    }
    assert json.loads(search("refund", "--json").stdout) == {"hits": [hit]}


def test_a_document_cannot_control_the_terminal(search):
    assert search("refund").stdout == "a.md:1-3  Refunds\n    # Refunds\n\n    Within [bold]30 days.\n"


def test_finding_nothing_mentions_what_was_skipped(search):
    result = search("zebra")
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr.startswith("Nothing close found.\n1 file could not be read")


def test_an_empty_query_is_refused(search):
    with pytest.raises(InputError, match="empty"):
        search(" ")


def test_a_search_can_be_limited_to_a_file(search, tmp_path):
    (tmp_path / "docs/b.md").write_text("No refund is given.")
    assert search("refund", "--in", "b.md").stdout == "b.md:1\n    No refund is given.\n"


def test_a_hit_in_an_extracted_file_is_named_as_a_person_finds_it(search, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "fixtures/stopped-1/manual/insurance.pdf", tmp_path / "docs")
    assert search("telescope insured").stdout.startswith("insurance.pdf p. 2")
    assert json.loads(search("telescope insured", "--json").stdout)["hits"][0]["page"] == 2
