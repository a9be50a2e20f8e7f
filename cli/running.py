"""What `ask` and `resume` share: progress, approvals, Ctrl-C, and how a run ends."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from ..answer.result import Result
from ..errors import Crash, InputError
from ..settings import Settings
from ..state import Event, Options
from ..store.setup import Flags
from ..team.remote import RemoteThreads
from ..threads.local import Threads
from ..threads.requests import raised_budget
from ..threads.saving import check_writable, save
from ..threads.updates import Watch
from . import approval
from .ctrl_c import leaving_on_ctrl_c
from .hints import adding_commands, command
from .output import print_cost, print_result, say
from .progress import Progress

EXIT_STATUS = {"done": 0, "rejected": 0, "partial": 1, "paused": 3, "failed": 4}


def options_from(given: dict[str, Any]) -> Options:
    """Only the flags that were given, so that a thread keeps its other options."""
    # `resume --approve` is a decision, not the option of that name, which only --yes sets.
    given = given | {"approve": not given["yes"] if "yes" in given else None}
    return Options(**{name: given[name] for name in Options.model_fields if given.get(name) is not None})


def drive(given: dict[str, Any], start: Callable[[Threads | RemoteThreads, Watch], Result]) -> None:
    """Run to the end or to a pause. `given` holds the command's parameters by name."""
    for path in given["output"] or []:
        check_writable(path, given.get("docs") or given.get("moved_to"))
    options, progress = options_from(given), Progress()
    with (
        adding_commands(given["server"]),
        _ending_on_a_crash(given),
        _threads(given, lambda text: progress(Event(kind="notice", text=text))) as threads,
        leaving_on_ctrl_c(progress.close, lambda: _way_back(progress.thread, given)),
    ):
        with progress:
            result = start(threads, progress)
        while result.pending and sys.stdin.isatty() and sys.stderr.isatty():
            pending = result.pending[0]
            decision = approval.ask(result, pending)
            if decision is None:
                break
            try:
                with progress:
                    result = threads.resume(
                        result.thread, decision, [pending.id], options, progress, given.get("moved_to")
                    )
            except InputError as refusal:
                say(str(refusal))
                result = threads.result(result.thread)
    _end(result, given)


def _threads(given: dict[str, Any], notify: Callable[[str], None]) -> Threads | RemoteThreads:
    flags = Flags(**{name: given.get(name) for name in Flags.model_fields})
    if given["server"] is None:
        flags = flags.but(mcp_config=flags.mcp_config and flags.mcp_config.absolute())
        return Threads(Settings.load(), flags, notify=notify)
    if named := [name.replace("_", "-") for name, value in flags if value is not None]:
        raise InputError(f"--{named[0]} does not go with --server: the server's operator chooses that.")
    return RemoteThreads(given["server"], Settings.load())


def _resume_command(thread: str, given: dict[str, Any]) -> str:
    """With the files to save, which would otherwise stay unwritten or half done."""
    saving = [f"-o {shlex.quote(str(path))}" for path in given["output"] or []]
    return command(" ".join([f"resume {thread}", *saving]), given["server"], given.get("moved_to"))


def _way_back(thread: str | None, given: dict[str, Any]) -> str:
    return f"To go on: {_resume_command(thread, given)}" if thread else ""


def _end(result: Result, given: dict[str, Any]) -> None:
    try:
        print_result(result, given["as_json"])
        # On a screen the result has just said why it stopped.
        why = None if sys.stdout.isatty() and not given["as_json"] else result.stopped
        say(" ".join(filter(None, [why, _way_on(result, given)])))
        print_cost(result)
    finally:
        for path in _outputs(result, given):
            save(result, path)
    has_faults = any(claim.review == "failed" and not claim.person for claim in result.claims)
    is_flawed = result.status == "done" and (has_faults or (result.coverage and result.coverage.left))
    raise typer.Exit(1 if is_flawed else EXIT_STATUS.get(result.status, 4))


def _outputs(result: Result, given: dict[str, Any]) -> list[Path]:
    """A resumed questionnaire is saved where `fill` was told to. A server has no say in where we write."""
    source = result.table.source if result.table and given["server"] is None else None
    paths = given["output"] or [Path(copy) for copy in (source.copies if source else [])]
    has_no_cells = result.table and not result.claims and not result.coverage
    return [path for path in paths if not has_no_cells or path.suffix.lower() not in (".xlsx", ".csv")]


def _way_on(result: Result, given: dict[str, Any]) -> str:
    resume = _resume_command(result.thread, given)
    if result.pending:
        which = f" --action {result.pending[0].id[:8]}" if result.pending[0].kind == "action" else ""
        is_form = result.table and result.table.kind == "questions"
        others = " or --feedback TEXT" if is_form else ", --feedback TEXT or --edit FILE"
        choices = f"--approve, {'--try, ' * bool(result.table)}--reject{others}"
        return f"Waiting for {choices}: {resume}{which} --approve"
    if budget := raised_budget(result):
        flags = [f"--{name.replace('_', '-')} {limit}" for name, limit in budget.items()]
        return f"To go on: {resume} {' '.join(flags)}"
    return _way_back(result.thread, given) if result.stopped else f"Thread {result.thread}"


@contextmanager
def _ending_on_a_crash(given: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except Crash as crash:
        say(f"chapterverse: {crash} {_way_back(crash.thread, given)}")
        raise typer.Exit(EXIT_STATUS["failed"]) from None
