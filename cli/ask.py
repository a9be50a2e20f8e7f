"""`chapterverse ask`."""

import os
from typing import Annotated

from typer import Argument, Option

from . import flags
from .output import read_stdin, say


def command(
    question: Annotated[str, Argument(metavar="QUESTION", help="What you want to know. '-' reads stdin.")],
    docs: flags.Docs = None,
    yes: Annotated[
        bool, Option("--yes", "-y", help="Approve the plan in advance. Actions still ask.")
    ] = False,
    plan: Annotated[bool | None, Option("--plan/--no-plan", help="Plan first, as by default.")] = None,
    review: flags.Review = None,
    thread: Annotated[
        str | None, Option("--thread", metavar="ID", help="Ask a follow-up in this thread.")
    ] = None,
    language: flags.Language = None,
    include: flags.Include = None,
    exclude: flags.Exclude = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    mcp_config: flags.McpConfig = None,
    allow: flags.Allow = None,
    max_tokens: flags.MaxTokens = None,
    max_calls: flags.MaxCalls = None,
    max_todos: flags.MaxTodos = None,
    max_steps: flags.MaxSteps = None,
    max_parallel: flags.MaxParallel = None,
    max_revisions: flags.MaxRevisions = None,
    context_tokens: flags.ContextTokens = None,
    server: flags.Server = None,
    output: flags.Output = None,
    as_json: flags.Json = False,
) -> None:
    """Ask a question. You approve the plan, and every claim comes back cited and checked."""
    given = dict(locals())
    from .running import drive, options_from

    if question == "-":
        question = read_stdin()
    elif os.path.isfile(question) or (docs and os.path.isfile(docs / question)):  # noqa: PTH113 - never raises
        say(
            f"The question is only a file's name, {question}. To ask about that file, write a question and "
            "add --include; to ask the question that it holds, use `ask - < FILE`."
        )
    options = options_from(given)
    drive(given, lambda threads, watch: threads.ask(question, docs, options, thread, watch))
