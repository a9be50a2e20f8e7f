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
from ..approval.tables import read_edit
from ..errors import InputError
from ..forms.columns import columns_text
from ..report.terminal import render_terminal
from ..text.decoding import read_file
from ..text.safe import printable
from .output import console, say

CHOICES = "[a]pprove, [e]dit, [f]eedback or [r]eject? "
TABLE_CHOICES = "[a]pprove, [t]ry three rows, [e]dit the columns, [f]eedback or [r]eject? "
FORM_CHOICES = "[a]pprove, [t]ry three questions, [f]eedback on how to answer, or [r]eject? "
COLUMNS_HELP = """\
# One column a line, as "NAME (TYPE): QUESTION". Add, reword or delete lines.
# The types are text, yes_no, number, money, date, list and "choice: a | b".
"""
PLAN_HELP = """\
# One todo a line. Add, reword or delete lines; "(after t1, t2)" makes one wait.
# The plan runs as you save it.
"""


def ask(result: Result, pending: Pending) -> Any:
    """The decision, or None if the input ended; then the thread stays paused."""
    screen = console(sys.stderr)
    screen.print(render_terminal(result.but(pending=[pending]), screen.width), crop=False)
    choices = CHOICES
    if table := result.table:
        is_form, choices = (
            table.kind == "questions",
            FORM_CHOICES if table.kind == "questions" else TABLE_CHOICES,
        )
        text = f"{COLUMNS_HELP}{columns_text(table.columns)}\n"
        draft = Draft(text, ".txt", lambda edited: read_edit(edited, is_form, len(table.rows)))
    elif pending.kind == "plan":
        text = f"{PLAN_HELP}{plan_text(result.todos)}\n"
        draft = Draft(text, ".md", lambda edited: read_plan(edited, result.todos, sys.maxsize))
    else:
        text = json.dumps(pending.args or {}, indent=2, ensure_ascii=False)
        draft = Draft(text, ".json", lambda edited: read_arguments(edited, pending.args or {}))
    while (said := _read(choices)) is not None:
        choice, typed = said.lower(), read_decision(said)
        if choice in ("a", "r") or typed.kind in ("approve", "reject"):
            return choice == "a" or typed.kind == "approve"
        if table and (choice == "t" or typed.kind == "try"):
            return {"type": "try"}
        if choice in ("e", "edit") and choices != FORM_CHOICES and draft.edit():
            return {"type": "edit", "edit": draft.text}
        if choice in ("f", "feedback") and (said := _read("Feedback: ")):
            return {"type": "feedback", "feedback": said}
        is_sentence = len(said or "") > len("approved")  # Anything shorter may be a mistyped choice.
        if typed.kind == "feedback" and is_sentence:
            return {"type": "feedback", "feedback": said}
    return None


def _read(prompt: str) -> str | None:
    print(prompt, end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    return printable(line).strip() if line else None


class Draft:
    """Text for the user's editor. After a mistake it opens again as they left it."""

    def __init__(self, text: str, suffix: str, check: Callable[[str], object]) -> None:
        self.text, self._suffix, self._check = text, suffix, check

    def edit(self) -> bool:
        editor = os.getenv("VISUAL") or os.getenv("EDITOR") or ("notepad" if os.name == "nt" else "vi")
        try:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / f"chapterverse{self._suffix}"
                path.write_text(self.text, encoding="utf-8")
                status = _run_editor([*shlex.split(editor, posix=os.name != "nt"), str(path)])
                before, self.text = self.text, read_file(path)[1].text
            if status or self.text == before:
                say(f"The editor exited with {status}; nothing runs." if status else "Nothing was changed.")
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
