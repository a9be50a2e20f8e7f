"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import InputError

Docs = Annotated[
    Path | None, Option("--docs", metavar="DIR", help="The folder of documents. Default: CHAPTERVERSE_DOCS.")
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
    Path | None, Option("-o", "--output", metavar="FILE", help="Also save as .md, .html or .json.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def required_docs(flag: Path | None, setting: Path | None) -> Path:
    folder = flag or setting
    if folder is None:
        raise InputError("Name a folder of documents with --docs or CHAPTERVERSE_DOCS.")
    return folder
