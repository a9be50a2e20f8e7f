import re
import runpy
import shlex
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", PROJECT / "CONTRIBUTING.md", *sorted(PROJECT.glob("docs/*.md"))]


def test_the_readmes_keyless_commands_work(cli, docs, tmp_path):
    (tmp_path / "examples").mkdir()
    docs.rename(tmp_path / "examples" / "handbook")
    readme = (PROJECT / "README.md").read_text(encoding="utf-8").partition("## Use a model")[0]
    commands = re.findall(r"^uv run chapterverse (.*)", readme.replace("\\\n", ""), re.MULTILINE)
    runs = [cli(*shlex.split(command, comments=True)) for command in commands]
    assert {run.status for run in runs} == {0}
    assert "5 unused days" in runs[0].out and "leave.md:12" in runs[0].out


def test_generated_parts_are_fresh():
    for page, text in runpy.run_path(str(PROJECT / "docs" / "refresh.py"))["refreshed"]().items():
        assert page.read_text(encoding="utf-8") == text, "run docs/refresh.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
