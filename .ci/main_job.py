"""Run the main job with the installed `chapterverse`, in the current folder, against a scripted model."""

import json
import os
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from player import HANDBOOK, Player, todo
from scripted import ScriptedEndpoint

SETTINGS = {"CHAPTERVERSE_HOME": str(Path("home").absolute()), "CHAPTERVERSE_EMBEDDINGS": "none"}


def run(expected: int, *arguments: object) -> str:
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "CHAPTERVERSE_"))
    }
    command = [Path(sys.executable).with_name("chapterverse"), *map(str, arguments)]
    ran = subprocess.run(
        command, env=inherited | SETTINGS, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert ran.returncode == expected, ran.stderr
    return ran.stdout


with ScriptedEndpoint(Player(todo("t1", "unused days"), todo("t2", "weeks per parent", "t1"))) as endpoint:
    model = ("--model", "scripted", "--base-url", endpoint.url)
    run(3, "ask", "What leave is there?", "--docs", HANDBOOK, *model)
    answer = json.loads(run(0, "resume", "--approve", "--json", "-o", "answer.json"))
    examples = HANDBOOK.parent
    columns = ("--column", "Renews (yes_no): Does it renew?", "-o", "table.xlsx", "-o", "table.html")
    assert "6 of 6 documents" in run(0, "table", "--docs", examples / "contracts", *columns, "--yes", *model)
    run(
        0,
        "fill",
        examples / "questionnaire.xlsx",
        "--docs",
        HANDBOOK,
        "-o",
        "filled.xlsx",
        "--yes",
        "--model",
        "none",
    )
assert [claim["review"] for claim in answer["claims"]] == ["passed"] * 3, answer
run(0, "show", "-o", "report.html")
report = Path("report.html").read_text(encoding="utf-8")
assert "5 unused days" in report and "20 weeks" in report
run(0, "check", "answer.json", "--docs", HANDBOOK)
run(0, "eval", HANDBOOK.parent / "questions.jsonl", "--docs", HANDBOOK)
assert "20 weeks" in run(0, "ask", "How long is parental leave?", "--docs", HANDBOOK, "--yes")
print("The main job works from the wheel.")
