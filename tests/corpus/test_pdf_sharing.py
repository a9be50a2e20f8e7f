import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from pdfs import pdf, text

from chapterverse.corpus.formats.pdf import read, sharing

LINES = [f"Shelf {n * n} holds the maps." for n in range(60)]
LONG = pdf(*(text(72, 500, line) for line in LINES))


@pytest.fixture
def read_here(monkeypatch):
    """The pages that no helper read."""
    indexes, read_page = [], sharing.read_page
    monkeypatch.setattr(sharing.os, "cpu_count", lambda: 2)
    monkeypatch.setattr(sharing, "read_page", lambda pdf, n: indexes.append(n) or read_page(pdf, n))
    return indexes


def test_long_files_are_shared_with_helpers_from_several_threads(read_here):
    with ThreadPoolExecutor() as threads:
        assert [found.lines for found in threads.map(read, [LONG, LONG])] == [LINES, LINES]
    assert len(set(read_here)) < 45


def test_a_helper_that_cannot_start_loses_no_page(read_here, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    assert read(LONG).lines == LINES
    assert len(read_here) == 60


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "a.pdf").write_bytes(LONG)
    (tmp_path / "script.py").write_text(
        "from chapterverse.corpus.formats import read\n"
        "open('runs', 'a').write('x')\n"
        "print(read('a.pdf', open('a.pdf', 'rb').read()).lines[-1])\n"
    )
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr, (tmp_path / "runs").read_text()) == (LINES[-1] + "\n", "", "x")
