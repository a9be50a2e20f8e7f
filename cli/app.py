"""The command table. Commands import their machinery when they run, which keeps `--help` quick."""

import os
import sys
from typing import Annotated

import typer

from ..errors import InputError
from . import ask, check, eval, fill, flags, index, mcp, resume, search, serve, show, table, threads, ui
from .ctrl_c import INTERRUPTED
from .output import say

app = typer.Typer(
    help="Ask a folder of documents a question; every claim in the answer is cited and checked.",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for module in (ask, table, fill, ui, resume, threads, show, index, search, check, eval, mcp, serve):
    kind = flags.TakesProse if module in (ask, search) else None
    app.command(module.__name__.rpartition(".")[2], cls=kind)(module.command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"chapterverse {version('chapterverse')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):  # one that the shell closed is None
        setattr(sys, name, getattr(sys, name) or open(os.devnull, mode))  # noqa: SIM115, PTH123
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="chapterverse", standalone_mode=False))
    except typer.Abort:
        sys.exit(INTERRUPTED)
    except (InputError, typer.TyperException) as error:
        say(f"chapterverse: {error if isinstance(error, InputError) else error.format_message()}")
        sys.exit(2)
