"""Asking at the terminal whether a plan or an action may run."""

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..answer.result import Pending, Result
from ..approval.decisions import read_decision
from ..approval.edits import plan_text, read_arguments, read_plan
from ..errors import InputError
from ..report.terminal import render_terminal
from ..text.decoding import decode
from .output import console, say

CHOICES = "[a]pprove, [e]dit, [f]eedback or [r]eject? "
PLAN_HELP = """\
# One todo a line. Add, reword or delete lines; "(after t1, t2)" makes one wait.
# The plan runs as you save it.
"""


def ask(result: Result, pending: Pending) -> Any:
    """The decision, or None if the input ended; then the thread stays paused."""
    screen = console(sys.stderr)
    screen.print(render_terminal(result.but(pending=[pending]), screen.width), crop=False)
    if pending.kind == "plan":
        draft = Draft(
            f"{PLAN_HELP}{plan_text(result.todos)}\n",
            ".md",
            lambda text: read_plan(text, result.todos, sys.maxsize),
        )
    else:
        arguments = pending.args or {}
        draft = Draft(
            json.dumps(arguments, indent=2, ensure_ascii=False),
            ".json",
            lambda text: read_arguments(text, arguments),
        )
    while (said := _read(CHOICES)) is not None:
        choice, typed = said.lower(), read_decision(said)
        if choice in ("a", "r") or typed.kind in ("approve", "reject"):
            return choice == "a" or typed.kind == "approve"
        if choice in ("e", "edit") and draft.edit():
            return {"type": "edit", "edit": draft.text}
        if choice in ("f", "feedback") and (said := _read("Feedback: ")):
            return {"type": "feedback", "feedback": said}
        if typed.kind == "feedback" and len(said or "") > len(
            "approved"
        ):  # a sentence, not a mistyped choice
            return {"type": "feedback", "feedback": said}
    return None


def _read(prompt: str) -> str | None:
    print(prompt, end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    return line.encode(errors="replace").decode().strip() if line else None


class Draft:
    """Text for the user's editor. After a mistake it opens again as they left it."""

    def __init__(self, text: str, suffix: str, check: Callable[[str], object]) -> None:
        self.text, self._suffix, self._check = text, suffix, check

    def edit(self) -> bool:
        editor = (
            os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
        )
        try:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / f"chapterverse{self._suffix}"
                path.write_text(self.text, encoding="utf-8")
                status = _run_editor([*shlex.split(editor, posix=os.name != "nt"), str(path)])
                before, self.text = self.text, read_edit(path)
            if status or self.text == before:
                say(
                    "Nothing was changed."
                    if not status
                    else f"The editor exited with {status}; nothing runs."
                )
                return False
            self._check(self.text)
        except InputError as mistake:
            say(f"{mistake} Your text is kept: choose edit again.")
            return False
        except (OSError, ValueError):
            say(f"Cannot start the editor {editor!r}; set EDITOR.")
            return False
        return True


def _run_editor(command: list[str]) -> int:
    before = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the editor's key while it is open
    try:
        return subprocess.call(command, stdout=sys.stderr)
    finally:
        signal.signal(signal.SIGINT, before)


def read_edit(path: Path) -> str:
    try:
        return decode(path.read_bytes()).text
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
