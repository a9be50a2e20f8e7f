"""`chapterverse fill`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import flags


def command(
    file: Annotated[
        Path, Argument(metavar="FILE", help="The questionnaire, as XLSX or CSV. It is not changed.")
    ],
    output: Annotated[
        list[Path],
        Option(
            "-o",
            "--output",
            metavar="FILE",
            help="The filled copy, as .xlsx or .csv; or a report, as .html, .md, .docx or .json. Repeatable.",
        ),
    ],
    docs: flags.Docs = None,
    sheet: Annotated[str | None, Option("--sheet", metavar="S", help="The sheet with the questions.")] = None,
    question_column: Annotated[
        str | None, Option("--question-column", metavar="C", help="Their column, by its letter or header.")
    ] = None,
    answer_column: Annotated[
        str | None,
        Option("--answer-column", metavar="C", help="The answers' column, by its letter or header."),
    ] = None,
    yes: flags.YesToEstimate = False,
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
    as_json: flags.Json = False,
) -> None:
    """Answer each question of a questionnaire from the documents, into a copy of its file."""
    given = dict(locals())
    from ..forms.filling import SUFFIXES
    from ..settings import Settings
    from ..state import FormSource
    from ..tables.copies import refuse_to_overwrite
    from ..tables.requests import read_form
    from ..threads.saving import check_writable
    from .running import drive, options_from

    source = FormSource(
        file=str(file),
        sheet=sheet,
        question_column=question_column,
        answer_column=answer_column,
        copies=[str(path.absolute()) for path in output],
    )
    form = read_form(source, [suffix for suffix in SUFFIXES if suffix in {p.suffix.lower() for p in output}])
    for path in output:
        refuse_to_overwrite(source, path)
        check_writable(path, docs or Settings.load().docs)
    options = options_from(given)
    drive(given, lambda threads, watch: threads.ask(form, docs, options, None, watch))
