import io
import json
import re
import sys
from pathlib import Path

import docx
import pytest

from chapterverse.answer.result import Citation, CitedClaim, Result
from chapterverse.cli.output import print_cost, print_result, say
from chapterverse.corpus.folder import Folder
from chapterverse.errors import InputError
from chapterverse.report.markdown import render_markdown
from chapterverse.state import Usage
from chapterverse.threads.saving import check_writable, save

CITATION = Citation(path="a.md", start=1, end=1, quote="五\x9b\u202e")
RESULT = Result(
    status="done",
    docs="docs",
    claims=[CitedClaim(text="五天。", support="stated", review="passed", citations=[CITATION])],
    usage=Usage(
        model_calls=1, tool_calls=3, input_tokens=1200, output_tokens=34, cached_tokens=1000, seconds=2
    ),
)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.txt", ".md, .html, .docx, .xlsx, .csv or .json"),
        ("no/a.md", "no folder"),
        ("d.md", "not a file"),
        ("a" * 300 + ".md", "long"),
    ],
)
def test_a_file_that_cannot_be_saved_is_refused_early(name, cause):
    Path("d.md").mkdir()
    with pytest.raises(InputError, match=cause):
        check_writable(Path(name))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.md", "(../docs/a.md?plain=1#L1)"), ("a.HTML", "<!doctype html>"), ("a.json", '"format": 1')],
)
def test_the_name_picks_the_format(name, content):
    Path("out").mkdir()
    save(RESULT, Path("out", name))
    assert content in Path("out", name).read_text(encoding="utf-8")
    assert [file.name for file in Path("out").iterdir()] == [name]


def test_a_saved_word_file_is_no_document_and_may_be_replaced():
    Path("docs").mkdir()
    for _ in range(2):
        save(RESULT, Path("docs/answer.docx"))
    with pytest.raises(InputError, match="an answer that Chapterverse saved"):
        Folder(Path("docs")).document("answer.docx")
    docx.Document().save("docs/theirs.docx")
    with pytest.raises(InputError, match="one of the documents"):
        save(RESULT, Path("docs/theirs.docx"))


def test_a_failed_save_keeps_the_old_file(monkeypatch, tmp_path):
    def disk_fills(handle):
        raise OSError(28, "No space left on device")

    Path("a.md").write_text("old")
    monkeypatch.setattr("os.fsync", disk_fills)
    with pytest.raises(InputError, match="No space left"):
        save(RESULT, Path("a.md"))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_saving_over_a_private_file_keeps_it_private():
    Path("a.md").touch(mode=0o600)
    save(RESULT, Path("a.md"))
    assert Path("a.md").stat().st_mode & 0o777 == 0o600


def test_json_is_exact_yet_holds_no_raw_control_character(capsys):
    print_result(RESULT, as_json=True)
    printed = capsys.readouterr().out
    assert json.loads(printed) == json.loads(RESULT.model_dump_json())
    assert "\x9b" not in printed


def test_a_pipe_gets_markdown_in_utf8_whatever_the_locale(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", pipe)
    print_result(RESULT, as_json=False)
    assert pipe.buffer.getvalue().decode() == render_markdown(RESULT)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color(monkeypatch, no_color, coloured):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setattr(sys, "stdout", Terminal())
    print_result(RESULT, as_json=False)
    assert "a.md:1" in sys.stdout.getvalue()
    assert bool(re.search(r"\x1b\[(\d+;)*3\dm", sys.stdout.getvalue())) == coloured


def test_cost_and_remarks_are_single_lines_on_stderr(capsys):
    print_cost(RESULT.but(money=0.0123))
    say("two\nlines\x1b[2J")
    cost = "1 model call · 3 tool calls · 1,234 tokens (1,000 cached) · 2.0 s · cost 0.0123"
    assert capsys.readouterr() == ("", f"{cost}\ntwo lines\n")
