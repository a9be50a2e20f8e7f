"""Print and save results. Results go to stdout, and everything else to stderr."""

import contextlib
import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from ..corpus.own_output import WORD_SUFFIX, is_saved_answer, signed
from ..errors import InputError, trying_to
from ..text.safe import one_line, visible_json
from ..text.writing import replacing

if TYPE_CHECKING:  # commands import this module at start-up, so the renderers load only when used
    from rich.console import Console

    from ..answer.result import Result

WIDEST = 120  # longer lines are hard to read
SUFFIXES = (".md", ".html", WORD_SUFFIX, ".xlsx", ".csv", ".json")


def check_writable(path: Path, docs: str | Path | None = None) -> None:
    """Refuse a file that `save` could not or should not write, before any money is spent."""
    if path.suffix.lower() not in SUFFIXES:
        named = f"{', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}"
        raise InputError(f"Cannot tell the format of {path}: end its name with {named}.")
    with trying_to(f"write {path}"):
        folder = path.resolve().parent
        if not folder.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        with contextlib.suppress(FileNotFoundError):
            path.stat()  # From Python 3.14 on, `exists` hides a name that is too long.
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is not a file.")
        if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise InputError(f"Cannot write {path}: permission denied.")
        among_documents = docs and path.exists() and path.resolve().is_relative_to(Path(docs).resolve())
        if among_documents and (data := path.read_bytes()) and not is_saved_answer(data):
            raise InputError(f"Will not overwrite {path}: it is one of the documents.")


def save(result: "Result", path: Path) -> None:
    """Write the result in the format that the file's name ends with."""
    check_writable(path, result.docs)
    write(_file(result, path.suffix.lower(), path.resolve().parent), path)


def write(content: str | bytes, path: Path) -> None:
    """Write the file whole or not at all."""
    with trying_to(f"write {path}"), replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def print_result(result: "Result", as_json: bool = False) -> None:
    if as_json or not sys.stdout.isatty():
        pipe(_formatted(result, ".json" if as_json else ".md"))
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


def _file(result: "Result", suffix: str, folder: Path) -> str | bytes:
    if suffix == WORD_SUFFIX:
        from ..report.word import render_word

        return render_word(result)
    if suffix == ".xlsx":
        from ..report.grid.workbook import render_workbook

        return render_workbook(result)
    if suffix == ".csv":
        from ..report.grid.comma_separated import render_csv

        return render_csv(result)
    content = _formatted(result, suffix, folder)
    return signed(content, result.question) if suffix == ".md" else content


def _formatted(result: "Result", suffix: str, folder: Path | None = None) -> str:
    if suffix == ".json":
        return visible_json(result.model_dump_json(indent=2)) + "\n"
    if suffix == ".html":
        from ..report.html import render_html

        return render_html(result)
    from ..report.markdown import render_markdown, render_raw

    return render_markdown(result, folder) if folder else render_raw(result)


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
