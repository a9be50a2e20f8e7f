"""Print results. Results go to stdout, and everything else to stderr."""

import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

from ..errors import InputError
from ..text.safe import one_line
from ..threads.saving import formatted

if TYPE_CHECKING:  # commands import this module at start-up, so the renderers load only when used
    from rich.console import Console

    from ..answer.result import Result

WIDEST = 120  # longer lines are hard to read


def print_result(result: "Result", as_json: bool = False) -> None:
    if as_json or not sys.stdout.isatty():
        pipe(formatted(result, ".json" if as_json else ".md"))
        return
    from ..report.terminal import render_terminal

    screen = console(sys.stdout)
    screen.print(render_terminal(result, screen.width), crop=False)


def print_history(result: "Result") -> None:
    if not sys.stdout.isatty():
        from ..report.markdown import render_history as as_markdown

        pipe(as_markdown(result))
        return
    from ..report.terminal import render_history

    console(sys.stdout).print(render_history(result))


def print_cost(result: "Result") -> None:
    from ..report.wording import cost

    say(cost(result.usage, result.money))


def say(text: str) -> None:
    """One line on stderr, whatever the text holds."""
    try:
        print(one_line(text), file=sys.stderr, flush=True)
    except OSError:  # nobody reads the progress any more, which must not cost the answer
        _silence(sys.stderr)


def read_stdin() -> str:
    from ..text.decoding import decode

    return decode(sys.stdin.buffer.read()).text


def console(stream: TextIO) -> "Console":
    """A Rich console that interprets nothing in what it prints."""
    from rich.console import Console

    if isinstance(stream, io.TextIOWrapper) and stream.errors != "backslashreplace":
        stream.reconfigure(errors="replace")  # a terminal that lacks a character must not lose the answer
    screen = Console(file=stream, markup=False, emoji=False, highlight=False)
    if screen.width > WIDEST:
        screen.width = WIDEST
    return screen


def pipe(text: str) -> None:
    """Write text that is already safe to stdout, as it is."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as in a saved file
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        _silence(sys.stdout)
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` may leave early
            raise InputError(f"Cannot write to stdout: {error.strerror}.") from None


def _silence(stream: TextIO) -> None:
    """Without this, Python would fail on the closed stream again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
