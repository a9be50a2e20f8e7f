"""How a long command ends on Ctrl-C."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

INTERRUPTED = 130


@contextmanager
def leaving_on_ctrl_c(tidy: Callable[[], None], way_on: Callable[[], str]) -> Iterator[None]:
    """All finished work is on disk, so leave at once instead of waiting for the calls in flight."""

    def leave(*_: object) -> None:
        tidy()
        os.write(2, f"\nInterrupted. {way_on()}".rstrip().encode() + b"\n")
        os._exit(INTERRUPTED)

    before = signal.signal(signal.SIGINT, leave)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
