"""The errors that users are meant to see. They name no command, as the caller may have no terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

Remedy = Literal["ask", "list", "resume", "show", "delete"]
NO_DOCS = "Name a folder of documents with --docs or CHAPTERVERSE_DOCS."


class InputError(ValueError):
    """Bad usage or input. Its message is one line that names the cause; the CLI exits with 2."""


class ThreadError(InputError):
    """A thread cannot be used as asked. Each way in puts the `remedy` into its own words."""

    def __init__(self, message: str, remedy: Remedy, thread: str = "") -> None:
        super().__init__(message)
        self.remedy: Remedy = remedy
        self.thread = thread


class Crash(RuntimeError):
    """A run met an error that it cannot handle, such as a full disk. If it has a `thread`, that can go on."""

    def __init__(self, thread: str | None, cause: Exception) -> None:
        said = str(cause) if isinstance(cause, InputError) else f"{type(cause).__name__}: {cause}"
        kept = "Its finished steps are stored." if thread else "Nothing was stored or spent."
        super().__init__(f"The run stopped. {' '.join(said.split())[:400].rstrip('.')}. {kept}")
        self.thread = thread


class Unreadable(InputError):
    """A file that cannot or may not be read. `reason` says why, without the path."""

    def __init__(self, reason: str, path: str = "") -> None:
        super().__init__(f"Cannot read {path or 'the file'}: {reason}.")
        self.reason = reason


@contextmanager
def trying_to(do: str) -> Iterator[None]:
    """Turn an error of the operating system into a line such as "Cannot write a.md: No space left"."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot {do}: {error.strerror}.") from None
