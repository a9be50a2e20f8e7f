"""`chapterverse table`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import InputError
from . import flags


def command(
    docs: flags.Docs = None,
    column: Annotated[
        list[str] | None,
        Option(
            "--column",
            metavar="'NAME: QUESTION'",
            help="A column. 'NAME (money): …' gives its type. Repeatable.",
        ),
    ] = None,
    columns: Annotated[
        Path | None,
        Option("--columns", metavar="FILE", help="Columns as JSON, as CSV, or a question a line."),
    ] = None,
    thread: Annotated[
        str | None,
        Option(
            "--thread", metavar="ID", help="Extend this table, paying only for new columns and documents."
        ),
    ] = None,
    yes: flags.YesToEstimate = False,
    plan: Annotated[
        bool | None,
        Option("--plan/--no-plan", help="Have the model choose types and searches, as by default."),
    ] = None,
    review: flags.Review = None,
    language: flags.Language = None,
    include: flags.Include = None,
    exclude: flags.Exclude = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    max_tokens: flags.MaxTokens = None,
    max_calls: flags.MaxCalls = None,
    max_steps: flags.MaxSteps = None,
    max_parallel: flags.MaxParallel = None,
    max_revisions: flags.MaxRevisions = None,
    context_tokens: flags.ContextTokens = None,
    server: flags.Server = None,
    output: flags.Output = None,
    as_json: flags.Json = False,
) -> None:
    """Ask every document the same questions: a row for each document, and a column for each question."""
    given = dict(locals())
    from ..forms.columns import checked, parse_column, read_columns
    from .running import drive, options_from

    asked = [*(read_columns(columns) if columns else []), *map(parse_column, column or [])]
    if not asked and thread is None:
        raise InputError("There are no columns. Give --column 'NAME: QUESTION', or --columns FILE.")
    if columns and any(path.exists() and path.samefile(columns) for path in output or []):
        raise InputError(f"Will not overwrite {columns}: it holds the columns.")
    asked, options = asked and checked(asked), options_from(given)
    drive(given, lambda threads, watch: threads.ask(asked, docs, options, thread, watch))
