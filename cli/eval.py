"""`chapterverse eval`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from ..errors import InputError
from ..settings import Settings
from ..text.safe import visible_json
from ..threads.saving import write
from . import flags
from .ctrl_c import leaving_on_ctrl_c
from .output import console, pipe, say

if TYPE_CHECKING:
    from ..evaluation.runs import Answer, Job, Journal
    from ..evaluation.summary import Evaluation

FILES = JOURNAL, TABLE, JSON, PLOT = "runs.jsonl", "table.md", "results.json", "plot.svg"
GO_ON = "Run the same command to go on."
MODEL_FAILED = 4


def command(
    file: Annotated[Path, Argument(metavar="QUESTIONS.jsonl", help='One {"question": "…"} a line.')],
    docs: flags.Docs = None,
    strategy: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="direct, plan, review or plan-review. Repeatable. Default: all four."),
    ] = None,
    repeat: Annotated[int, Option(metavar="N", min=1, max=1000, help="Ask each question N times.")] = 1,
    blind_review: Annotated[
        bool, Option("--blind-review", help="Also review without the source text, to show what it is worth.")
    ] = False,
    include: flags.Include = None,
    exclude: flags.Exclude = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    max_tokens: flags.MaxTokens = None,
    max_parallel: flags.MaxParallel = None,
    context_tokens: flags.ContextTokens = None,
    output: Annotated[
        Path, Option("-o", "--output", metavar="DIR", help="Where the results go, and are resumed from.")
    ] = Path("eval-results"),
    as_json: flags.Json = False,
) -> None:
    """Measure on your own questions what planning and review cost, and what they are worth."""
    given = dict(locals())
    from ..evaluation.questions import read_questions

    if output.suffix.lower() in (".md", ".json", ".html", ".svg"):  # as the other commands' -o would take
        raise InputError(f"Here -o names a folder, which gets {TABLE}, {JSON} and {PLOT}.")
    questions, settings = read_questions(file), Settings.load()
    folder = Path(os.path.realpath(flags.required_docs(docs, settings.docs).expanduser()))

    from ..evaluation.runs import Journal
    from ..evaluation.strategies import Answerer, choose
    from ..evaluation.summary import summarise
    from ..store.setup import Flags, Setup, announcement, open_workspace
    from .running import options_from

    # With no tools, a run cannot pause for an approval, or act many times over.
    setup = Setup.new(Flags(model=model, base_url=base_url, timeout=timeout), settings).but(mcp_config=None)
    hidden = _globs_for([file, *(output / name for name in FILES)], folder)
    options = options_from(given | {"exclude": [*(exclude or []), *hidden]})
    strategies, prices = choose(strategy or [], blind_review, options, bool(setup.endpoint)), settings.prices
    with open_workspace(setup, settings, notify=say) as workspace:
        answerer = Answerer(workspace, folder, strategies)
        answerer.check(questions, file)
        jobs, journal = answerer.jobs(questions, repeat, setup.endpoint), Journal(output / JOURNAL)
        say(announcement(setup))
        _work_through(jobs, journal, answerer)
    evaluation = summarise(jobs, journal.answers, workspace.analyst.model, str(folder), prices)
    _report(evaluation, output, as_json)


def _globs_for(files: list[Path], folder: Path) -> list[str]:
    """The right answers, and earlier ones, must not be found among the documents."""
    from ..corpus.names import exact_glob

    real = [Path(os.path.realpath(file)) for file in files]
    inside = [file.relative_to(folder).as_posix() for file in real if folder in file.parents]
    return [exact_glob(path) for path in inside]


def _work_through(jobs: list["Job"], journal: "Journal", answer_to: Callable[["Job"], "Answer"]) -> None:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from ..evaluation.runs import DeadEndpoint

    done = len(jobs) - len(journal.left(jobs))
    if done:
        say(f"Reusing {done} of {len(jobs)} runs from {journal.file}; delete it to start afresh.")
    columns = BarColumn(), MofNCompleteColumn(), "runs", TimeRemainingColumn(), "{task.description}"
    live = sys.stderr.isatty()
    bar = Progress(*columns, console=console(sys.stderr), transient=True, disable=not live)
    task, tokens = bar.add_task("", total=len(jobs), completed=done), 0
    try:
        with leaving_on_ctrl_c(lambda: bar.stop() if live else None, lambda: GO_ON), bar:
            for number, (job, answer) in enumerate(journal.run(jobs, answer_to), done + 1):
                tokens += answer.usage.tokens
                bar.update(task, completed=number, description=f"{tokens:,} tokens so far")
                if not live:
                    say(f"{number}/{len(jobs)} {job.strategy}, {job.question.id}: {answer.status}")
    except DeadEndpoint as dead:
        say(f"chapterverse: {dead} {GO_ON}")
        raise Exit(MODEL_FAILED) from None


def _report(evaluation: "Evaluation", output: Path, as_json: bool) -> None:
    from ..evaluation.plot import render_plot
    from ..evaluation.table import render_markdown, render_terminal

    as_text = {TABLE: render_markdown(evaluation), PLOT: render_plot(evaluation)}
    as_text[JSON] = visible_json(evaluation.model_dump_json(indent=2)) + "\n"
    for name, text in as_text.items():
        write(text, output / name)
    if as_json or not sys.stdout.isatty():
        pipe(as_text[JSON if as_json else TABLE])
    else:
        screen = console(sys.stdout)
        screen.print(render_terminal(evaluation, screen.width))
    say(f"Wrote {TABLE}, {JSON} and {PLOT} in {output}.")
    if failed := [run for run in evaluation.runs if run.status == "failed"]:
        count = f"{len(failed)} of {len(evaluation.runs)} runs failed"
        say(f"{count}, first {failed[0].question}: {failed[0].stopped} {GO_ON}")
        raise Exit(MODEL_FAILED)
