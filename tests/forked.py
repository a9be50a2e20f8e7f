"""The command line in a forked process: it can really be killed, and costs no imports."""

import json
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
import warnings
from pathlib import Path

from langgraph.config import get_config

import chapterverse.cli.running  # noqa: F401 - imported here once, not in every child
from chapterverse.cli.app import main
from chapterverse.models.compatible import chat_model
from chapterverse.runtime.step import Step
from chapterverse.settings import Endpoint
from chapterverse.store.checkpoints import Checkpoints

HUNG = 120  # seconds
chat_model(Endpoint("unused", "http://127.0.0.1:1"), None)  # the first client imports a great deal


class Forked:
    """`prepare` runs first in the child. After `wait`, a negative status is the signal that ended it."""

    def __init__(self, *arguments, prepare=lambda: None):
        self._folder = tempfile.TemporaryDirectory()
        self._paths = [Path(self._folder.name, name) for name in ("out", "err")]
        with warnings.catch_warnings(action="ignore"):  # the parent's only other threads serve the endpoint
            self.pid = os.fork()
        if self.pid == 0:
            self._run(arguments, prepare)

    def _run(self, arguments, prepare):
        status = 70
        try:
            sys.stdin = Path(os.devnull).open()  # noqa: SIM115
            sys.stdout, sys.stderr = (path.open("w", buffering=1) for path in self._paths)
            os.dup2(sys.stderr.fileno(), 2)
            sys.argv = ["chapterverse", *map(str, arguments)]
            signal.alarm(HUNG)
            prepare()
            main()
        except SystemExit as exit_:
            status = exit_.code or 0
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(status)

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)

    def has_ended(self):
        return os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None

    def wait(self):
        self.status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        with self._folder:
            self.out, self.err = (path.read_text() for path in self._paths)
        return self

    @property
    def json(self):
        return json.loads(self.out)


def _die(how):
    # Python puts off a signal that lands just as the main thread begins to wait, so press Ctrl-C again.
    while True:
        os.kill(os.getpid(), how)
        time.sleep(1)


def dying_in(node, how=signal.SIGKILL):
    """Die at the end of the node's first run that is not just a search: its call is paid, and not stored."""

    def prepare():
        usage = Step.usage

        def usage_or_death(step):
            is_there = get_config()["metadata"]["langgraph_node"] == node
            if is_there and (node != "think" or step.meter.cost.model_calls):
                _die(how)
            return usage(step)

        Step.usage = usage_or_death

    return prepare


def dying_at_statement(number, how=signal.SIGKILL):
    """Die before the run's nth SQL statement, which is most often in the middle of a transaction."""

    def prepare():
        start, left, lock = Checkpoints.__init__, [number], threading.Lock()

        def count(_statement):
            with lock:
                left[0] -= 1
                if left[0] == 0:
                    os.kill(os.getpid(), how)

        def traced(self, connection, *arguments):
            connection.set_trace_callback(count)
            start(self, connection, *arguments)

        Checkpoints.__init__ = traced

    return prepare
