"""A real, weak model. Opt in with WEAK_MODEL_URL; docs/reliability.md says how to serve one."""

import os
from urllib.parse import urlsplit

import pytest

URL = os.environ.get("WEAK_MODEL_URL", "")
pytestmark = pytest.mark.skipif(not URL, reason="WEAK_MODEL_URL names no model on loopback")


@pytest.mark.parametrize("strategy", ["--plan", "--no-plan"])
@pytest.mark.parametrize(
    "question",
    [
        "How many unused days of leave may I carry over?",
        "Compare annual, sick and parental leave in a table.",
        "Who feeds the zebra?",
    ],
)
def test_the_run_ends_cleanly_and_cites_nothing_false(docs, cli, question, strategy):
    assert urlsplit(URL).hostname in ("127.0.0.1", "localhost", "::1")
    model = "--base-url", URL, "--model", os.environ.get("WEAK_MODEL_NAME", "weak")
    limits = "--max-calls", 8, "--timeout", 600
    ran = cli("ask", question, "--docs", docs, "--yes", "--json", strategy, *model, *limits)
    result = ran.json
    print(
        result["status"], result["stopped"], [(claim["text"], claim["review"]) for claim in result["claims"]]
    )
    assert result["usage"]["output_tokens"] > 0, "the model never answered"
    assert (result["status"], ran.status) in {("done", 0), ("done", 1), ("partial", 1), ("failed", 4)}
    assert result["claims"] if result["status"] == "done" else "chapterverse resume" in ran.err
    for cited in (cited for claim in result["claims"] for cited in claim["citations"]):
        lines = (docs / cited["path"]).read_text().split("\n")
        assert cited["quote"] == "\n".join(lines[cited["start"] - 1 : cited["end"]])
