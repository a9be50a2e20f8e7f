"""`chapterverse index`"""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..settings import Settings
from ..text.safe import one_line
from . import flags
from .ctrl_c import INTERRUPTED
from .flags import Exclude, Include, Json
from .output import console, pipe, say

_LISTED = 20  # skipped files named on the screen


def command(
    folder: Annotated[Path, Argument(metavar="DIR", parser=flags.folder, help="The folder of documents.")],
    keywords_only: Annotated[bool, Option("--keywords-only", help="Do not compute embeddings.")] = False,
    include: Include = None,
    exclude: Exclude = None,
    as_json: Json = False,
) -> None:
    """Index a folder, with embeddings however long they take. Resumes after Ctrl-C."""
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    from ..runtime.folders import open_corpus

    screen = console(sys.stderr)

    def tell(text: str) -> None:  # above the progress bar
        screen.print(one_line(text), soft_wrap=True)

    corpus = open_corpus(folder, Settings.load(), include or (), exclude or (), tell)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    try:
        with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
            task = bar.add_task("Reading files", total=None)

            def advance(done: int, total: int) -> None:
                bar.update(task, completed=done, total=total)

            scans = bar.add_task("", visible=False)

            def scanning(path: str, done: int, total: int) -> None:
                name = escape(one_line(path)[-30:])
                bar.update(
                    scans, description=f"OCR of {name}", completed=done, total=total, visible=done < total
                )
                if not screen.is_terminal and not done:
                    tell(f"Reading {path} by OCR: {total:,} page{'s' * (total > 1)}.")

            survey = corpus.index_keywords(advance, scanning)
            bar.remove_task(scans)
            bar.remove_task(task)
            task = bar.add_task("Embedding passages", total=None)
            embedded = not keywords_only and corpus.embed(progress=advance)
    except KeyboardInterrupt:
        say("Interrupted. Run the same command to go on from here.")
        raise Exit(INTERRUPTED) from None
    if survey.notice:
        say(survey.notice)
    if corpus.semantic and corpus.semantic.unsuited:
        say(
            "The built-in embedding model knows only English, and most of these documents are not in it. "
            "For a model that knows their language, set CHAPTERVERSE_EMBEDDINGS."
        )
    if as_json:
        skipped = [each.model_dump() for each in survey.skipped]
        pipe(json.dumps({"files": survey.files, "changed": survey.changed, "skipped": skipped}) + "\n")
        return
    files = f"{survey.files:,} file{'s' * (survey.files != 1)}"
    lines = [f"Indexed {files} ({survey.changed:,} changed) by keywords{' and meaning' * embedded}."]
    lines += [f"Skipped {each.path}: {each.reason}." for each in survey.skipped[:_LISTED]]
    if more := survey.skipped[_LISTED:]:
        lines.append(f"Skipped {len(more):,} more; --json lists them all.")
    console(sys.stdout).print("\n".join(map(one_line, lines)), soft_wrap=True)
