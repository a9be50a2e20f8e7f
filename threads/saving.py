"""Saving a result as a file, in the format that its name ends with."""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpus.own_output import WORD_SUFFIX, is_saved_answer, signed
from ..errors import InputError, trying_to
from ..text.safe import visible_json
from ..text.writing import replacing

if TYPE_CHECKING:  # Commands import this module at start-up, so the renderers load only when used.
    from ..answer.result import Result

SUFFIXES = (".md", ".html", WORD_SUFFIX, ".xlsx", ".csv", ".json")


def check_writable(path: Path, docs: str | Path | None = None) -> None:
    """Refuse a file that `save` could not or should not write, before any money is spent."""
    if path.suffix.lower() not in SUFFIXES:
        named = f"{', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}"
        raise InputError(f"Cannot tell the format of {path}: end its name with {named}.")
    with trying_to(f"write {path}"):
        folder = path.resolve().parent
        if not folder.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        with contextlib.suppress(FileNotFoundError):
            path.stat()  # From Python 3.14 on, `exists` hides a name that is too long.
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is not a file.")
        if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise InputError(f"Cannot write {path}: permission denied.")
        among_documents = docs and path.exists() and path.resolve().is_relative_to(Path(docs).resolve())
        if among_documents and (data := path.read_bytes()) and not is_saved_answer(data):
            raise InputError(f"Will not overwrite {path}: it is one of the documents.")


def save(result: "Result", path: Path) -> None:
    """Write the result in the format that the file's name ends with."""
    source = result.table.source if result.table else None
    # `fill` checked its copies before the run, so one that is among the documents now is its own.
    check_writable(path, None if source and str(path.absolute()) in source.copies else result.docs)
    if source:
        from ..tables.copies import refuse_to_overwrite

        refuse_to_overwrite(source, path)
    write(file_of(result, path.suffix.lower(), path.resolve().parent), path)


def write(content: str | bytes, path: Path) -> None:
    """Write the file whole or not at all."""
    with trying_to(f"write {path}"), replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def file_of(result: "Result", suffix: str, folder: Path | None = None) -> str | bytes:
    """What a file of that format holds. Markdown has links only if it is known which `folder` it is in."""
    if suffix == WORD_SUFFIX:
        from ..report.word import render_word

        return render_word(result)
    if suffix in (".xlsx", ".csv") and result.table and result.table.source:
        from ..tables.copies import copy_of

        return copy_of(result, suffix)
    if suffix == ".xlsx":
        from ..report.grid.workbook import render_workbook

        return render_workbook(result)
    if suffix == ".csv":
        from ..report.grid.comma_separated import render_csv

        return render_csv(result)
    content = formatted(result, suffix, folder)
    return signed(content, result.question) if suffix == ".md" else content


def formatted(result: "Result", suffix: str, folder: Path | None = None) -> str:
    if suffix == ".json":
        return visible_json(result.model_dump_json(indent=2)) + "\n"
    if suffix == ".html":
        from ..report.html import render_html

        return render_html(result)
    from ..report.markdown import render_markdown, render_raw

    return render_markdown(result, folder) if folder else render_raw(result)
