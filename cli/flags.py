"""Flags that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option
from typer.core import TyperCommand

from .. import defaults
from ..errors import NO_DOCS, InputError

# No flag has a space in its name, or a question mark at the end of one. `-o` may have its file attached.
PROSE = re.compile(r"-(?!o.*\.(?:md|html|docx|xlsx|csv|json)$)(?:[^=]*(?:\s|[?？]$)|.*\s.*[?？]$)", re.DOTALL)


class TakesProse(TyperCommand):
    """A command whose argument may start with a dash, as "--force or --yes?" does."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        take_values = {name for one in self.params if not getattr(one, "is_flag", True) for name in one.opts}
        for at, word in enumerate([] if "--" in args else args):
            if PROSE.match(word) and not (at and args[at - 1] in take_values):
                return super().parse_args(ctx, [*args[:at], *args[at + 1 :], "--", word])
        return super().parse_args(ctx, args)


def folder(name: str) -> Path:
    """`Path("")` is the current directory, so `--docs "$UNSET"` would show all of that to a model."""
    if not str(name).strip():
        raise BadParameter("the name is empty.")
    return Path(name)


Docs = Annotated[
    Path | None,
    Option(
        "--docs", metavar="DIR", parser=folder, help="The folder of documents. Default: CHAPTERVERSE_DOCS."
    ),
]
Include = Annotated[
    list[str] | None, Option("--include", metavar="GLOB", help="Read only matching files. Repeatable.")
]
Exclude = Annotated[
    list[str] | None, Option("--exclude", metavar="GLOB", help="Skip matching files. Repeatable.")
]
Model = Annotated[
    str | None, Option("--model", metavar="NAME", help="The model, or 'none'. Default: CHAPTERVERSE_MODEL.")
]
BaseUrl = Annotated[
    str | None,
    Option("--base-url", metavar="URL", help="An OpenAI-compatible endpoint. Default: OPENAI_BASE_URL."),
]
Timeout = Annotated[
    float | None, Option("--timeout", metavar="SECONDS", min=0.01, help="How long one model call may take.")
]
Output = Annotated[
    list[Path] | None,
    Option(
        "-o",
        "--output",
        metavar="FILE",
        help="Also save as .md, .html, .docx, .xlsx, .csv or .json. Repeatable.",
    ),
]
Review = Annotated[
    bool | None, Option("--review/--no-review", help="Have the model review and revise, as by default.")
]
Language = Annotated[
    str | None, Option("--language", metavar="L", help="The answer's language. Default: the question's.")
]
YesToEstimate = Annotated[
    bool, Option("--yes", "-y", help="Run without asking, but only as far as the budget goes.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Server = Annotated[
    str | None,
    Option("--server", metavar="URL", help="Use a team server. Your token is CHAPTERVERSE_TOKEN."),
]
Thread = Annotated[
    str | None,
    Argument(metavar="[THREAD]", help="A thread's id, or its first characters. Default: the latest."),
]
UnfinishedThread = Annotated[
    str | None,
    Argument(
        metavar="[THREAD]", help="An id, or its first characters. Default: the latest unfinished thread."
    ),
]
McpConfig = Annotated[
    Path | None,
    Option(
        "--mcp-config",
        metavar="FILE",
        help="Tools: an mcpServers JSON file. Default: CHAPTERVERSE_MCP_CONFIG.",
    ),
]
Allow = Annotated[
    list[str] | None, Option("--allow", metavar="TOOL", help="Run this action without asking. Repeatable.")
]


def _limit(name: str, text: str, least: int = 1) -> Any:
    default = getattr(defaults, name.upper().replace("-", "_"))
    return Option(f"--{name}", metavar="N", min=least, help=f"{text} Default: {default}.")


MaxTokens = Annotated[int | None, _limit("max-tokens", "Tokens for the question.")]
MaxCalls = Annotated[int | None, _limit("max-calls", "Model calls for the question.")]
MaxTodos = Annotated[int | None, _limit("max-todos", "Todos in the plan.")]
MaxSteps = Annotated[int | None, _limit("max-steps", "Model calls in one conversation.")]
MaxParallel = Annotated[int | None, _limit("max-parallel", "Model calls at the same time.")]
MaxRevisions = Annotated[int | None, _limit("max-revisions", "Rounds of revision.", 0)]
ContextTokens = Annotated[
    int | None, _limit("context-tokens", "The largest prompt.", defaults.LEAST_CONTEXT_TOKENS)
]


def required_docs(flag: Path | None, setting: Path | None) -> Path:
    named = flag or setting
    if named is None:
        raise InputError(NO_DOCS)
    return named
