"""`chapterverse show`."""

from typing import Annotated

from typer import Option

from . import flags


def command(
    thread: flags.Thread = None,
    history: Annotated[bool, Option("--history", help="Tell the run's story instead of its answer.")] = False,
    output: flags.Output = None,
    as_json: flags.Json = False,
) -> None:
    """Show a thread's answer, or where it stands."""
    from ..graph.threads import Threads
    from ..settings import Settings
    from .output import print_history, print_result, save

    result = Threads(Settings.load()).result(thread)
    if output:
        save(result, output)
    if history and not as_json:
        print_history(result)
    else:
        print_result(result, as_json)
