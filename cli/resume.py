"""`chapterverse resume`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..errors import InputError
from . import flags


def command(
    thread: flags.UnfinishedThread = None,
    approve: Annotated[bool, Option("--approve", help="Run the plan, or the action.")] = False,
    reject: Annotated[bool, Option("--reject", help="Do not run it.")] = False,
    trial: Annotated[bool, Option("--try", help="Run a table's first three rows, and ask again.")] = False,
    feedback: Annotated[
        str | None, Option("--feedback", metavar="TEXT", help="Say what to do differently instead.")
    ] = None,
    edit: Annotated[
        Path | None,
        Option("--edit", metavar="FILE", help="Run this instead: a plan or columns, or arguments as JSON."),
    ] = None,
    action: Annotated[
        list[str] | None,
        Option("--action", metavar="ID", help="The waiting action that is meant. Repeatable."),
    ] = None,
    moved_to: Annotated[
        Path | None,
        Option("--docs", metavar="DIR", parser=flags.folder, help="Where the folder has moved to."),
    ] = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    mcp_config: flags.McpConfig = None,
    allow: flags.Allow = None,
    max_tokens: flags.MaxTokens = None,
    max_calls: flags.MaxCalls = None,
    max_steps: flags.MaxSteps = None,
    max_parallel: flags.MaxParallel = None,
    context_tokens: flags.ContextTokens = None,
    server: flags.Server = None,
    output: flags.Output = None,
    as_json: flags.Json = False,
) -> None:
    """Go on with a paused, partial, failed or interrupted thread. It remembers its folder and options."""
    given = dict(locals())
    from ..text.decoding import read_file
    from .running import drive, options_from

    if approve + reject + trial + (feedback is not None) + (edit is not None) > 1:
        raise InputError("Choose one of --approve, --reject, --try, --feedback and --edit.")
    decision: Any = approve if approve or reject else {"type": "try"} if trial else None
    if feedback is not None:
        if not feedback.strip():
            raise InputError("The feedback is empty.")
        decision = {"type": "feedback", "feedback": feedback}
    if edit is not None:
        decision = {"type": "edit", "edit": read_file(edit)[1].text}
    options = options_from(given)
    drive(
        given, lambda threads, watch: threads.resume(thread, decision, action or [], options, watch, moved_to)
    )
