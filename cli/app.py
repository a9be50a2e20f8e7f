"""The command table. Commands import their machinery when they run, which keeps `--help` quick."""

import importlib.util
import sys
from typing import Annotated

import typer

from ..errors import InputError

app = typer.Typer(
    help="Ask a folder of documents a question; every claim in the answer is cited and checked.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name in ("ask", "resume", "threads", "show", "index", "search", "check", "eval", "mcp", "serve"):
    if importlib.util.find_spec(f"{__package__}.{name}"):
        app.command(name)(importlib.import_module(f"{__package__}.{name}").command)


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
    try:
        app(prog_name="chapterverse")
    except InputError as error:
        from .output import say

        say(f"chapterverse: {error}")
        sys.exit(2)
