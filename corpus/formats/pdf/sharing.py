"""Reading a long PDF on several cores.

PDFium cannot run in two threads, so helpers are processes. They are plain commands: `multiprocessing` would
run a caller's script again, or fork a process that has threads.
"""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pypdfium2 as pdfium

from .pages import opened, read_page
from .parts import Page

_PAGES_EACH = 24  # Fewer do not repay the start of a process.
_HEAD_START = 16  # pages that are read here while the helpers start
_MAX_PROCESSES = 8
_MAX_COPIED_BYTES = 1_000_000_000  # Each helper holds the whole file.


def read_pages(pdf: pdfium.PdfDocument, data: bytes, count: int) -> list[Page]:
    processes = min(os.cpu_count() or 1, _MAX_PROCESSES, count // _PAGES_EACH, _MAX_COPIED_BYTES // len(data))
    shares = [range(_HEAD_START + n, count, processes) for n in range(1, processes)]
    pages: dict[int, Page] = {}
    with ThreadPoolExecutor(_MAX_PROCESSES) as threads:
        helpers = [threads.submit(_ask_helper, data, share) for share in shares]
        for index in range(count):
            if not any(index in share for share in shares):
                pages[index] = read_page(pdf, index)
        for helper in helpers:
            pages |= helper.result()
    return [pages.get(index) or read_page(pdf, index) for index in range(count)]


def _ask_helper(data: bytes, share: range) -> dict[int, Page]:
    """Nothing if it fails, as it does where Python is embedded in another program."""
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "OPENBLAS_NUM_THREADS": "1",
    }
    try:
        done = subprocess.run(
            command, input=pickle.dumps((data, share)), capture_output=True, env=environment, check=True
        )
        return pickle.loads(done.stdout)
    except (OSError, subprocess.CalledProcessError, pickle.UnpicklingError, EOFError):
        return {}


def serve() -> None:
    data, share = pickle.load(sys.stdin.buffer)
    with opened(data) as pdf:
        pickle.dump({index: read_page(pdf, index) for index in share}, sys.stdout.buffer)
