"""File formats. A file's extension picks its reader; any other file that holds text is read as plain text."""

from collections.abc import Callable

from ...text.lines import BINARY, Unreadable, decode, split_lines
from . import code, markdown, markup, rst
from .structure import Structure

EXTRACTED = ("pdf", "docx")  # their lines are those of the extracted text
MAX_TEXT_BYTES = 100_000_000
MAX_EXTRACTED_BYTES = 500_000_000

_READERS: dict[str, Callable[[list[str]], Structure]] = {
    extension: reader
    for reader, extensions in {
        markdown.read: "md mdx markdown mdown mkd qmd rmd",
        markup.read_html: "html htm xhtml",
        markup.read_notebook: "ipynb",
        code.read_csv: "csv tsv",
        code.read_ini: "ini toml cfg conf",
        code.read_yaml: "yaml yml",
        code.read_source: "py pyi js jsx mjs ts tsx go rs java kt scala swift cs rb php c h cc cpp hpp lua",
    }.items()
    for extension in extensions.split()
}
_UNSUPPORTED = frozenset(("doc", "xls", "xlsx", "ppt", "pptx", "odt", "ods", "odp", "epub", "pages", "msg"))
_MEDIA = frozenset(("png", "jpg", "jpeg", "gif", "webp", "ico", "mp3", "mp4", "mov", "zip", "gz", "iso"))


def extension_of(path: str) -> str:
    _, dot, extension = path.rpartition(".")
    return extension.lower() if dot else ""


def refuse_unread(path: str, size: int) -> None:
    """Raise Unreadable if the name and size already tell."""
    extension = extension_of(path)
    limit = MAX_EXTRACTED_BYTES if extension in EXTRACTED else MAX_TEXT_BYTES
    if extension in _MEDIA:
        raise Unreadable(BINARY)
    if extension == "svg":
        raise Unreadable("it is a drawing")
    if extension in _UNSUPPORTED:
        raise Unreadable(f".{extension} files are not supported; save it as PDF, DOCX or CSV")
    if size > limit:
        raise Unreadable(f"it is too large: {size / 1e6:,.0f} MB, over the limit of {limit / 1e6:.0f} MB")


def read(path: str, data: bytes) -> Structure:
    extension = extension_of(path)
    if extension == "pdf":
        from . import pdf

        return pdf.read(data)
    if extension == "docx":
        from . import word

        return word.read(data)
    return _READERS.get(extension, rst.read)(split_lines(decode(data).text))
