"""The command table. Commands import their machinery when they run, which keeps `--help` quick."""

import importlib.util
import sys

import typer

from ..errors import InputError

app = typer.Typer(
    help="Ask a folder of documents a question; every claim in the answer is cited and checked.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for name in ("ask", "resume", "threads", "show", "index", "search", "check", "eval", "mcp", "serve"):
    if importlib.util.find_spec(f"{__package__}.{name}"):
        app.command(name)(importlib.import_module(f"{__package__}.{name}").command)


@app.callback()
def _root() -> None:
    pass


def main() -> None:
    try:
        app(prog_name="chapterverse")
    except InputError as error:
        print(f"chapterverse: {error}", file=sys.stderr)
        sys.exit(2)
