"""The command to type next. Errors from below say only what went wrong."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError, ThreadError

REMEDIES = {
    "ask": ("To start one", "ask"),
    "list": ("To list them", "threads"),
    "resume": ("To go on with it", "resume {}"),
    "show": ("To see it", "show {}"),
    "delete": ("To remove it", "threads --delete {}"),
}


def command(words: str, server: str | None, docs: Path | None = None) -> str:
    given = {"--server": server, "--docs": docs}
    flags = [f"{name} {shlex.quote(str(value))}" for name, value in given.items() if value]
    return " ".join(["chapterverse", words, *flags])


@contextmanager
def adding_commands(server: str | None) -> Iterator[None]:
    try:
        yield
    except ThreadError as error:
        purpose, words = REMEDIES[error.remedy]
        raise InputError(f"{error} {purpose}: {command(words.format(error.thread), server)}") from None
