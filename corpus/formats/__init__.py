"""The registry of file formats. A file's extension picks its reader, and the default is plain text."""

from collections.abc import Callable
from importlib import import_module

from ...errors import Unreadable
from ...text.decoding import BINARY, decode
from ...text.lines import split_lines
from . import code, delimited, encoded, markdown, markup, rst
from .structure import Reader, Structure

MAX_TEXT_BYTES = 100_000_000
MAX_EXTRACTED_BYTES = 500_000_000


def _text_reader(
    name: str, read_lines: Callable[[list[str]], Structure], split: Callable[[str], list[str]] = split_lines
) -> Reader:
    def read(data: bytes) -> Structure:
        decoded = decode(data)
        found = read_lines(split(decoded.text))
        encoded.mask(found, data)
        found.guessed_encoding = decoded.guess
        return found

    return Reader(name, read)


def _extracting_reader(module: str, version: int) -> Reader:
    """The module's library is slow to import, so it is loaded for the first file that needs it."""
    return Reader(module, lambda data: import_module(f".{module}", __package__).read(data), True, version)


PLAIN_TEXT = _text_reader("text", rst.read)
READERS: dict[str, Reader] = {
    extension: reader
    for reader, extensions in {
        _text_reader("markdown", markdown.read): "md mdx markdown mdown mkd qmd rmd",
        _text_reader("html", markup.read_html): "html htm xhtml",
        _text_reader("notebook", markup.read_notebook): "ipynb",
        _text_reader("csv", delimited.read, delimited.lines_of): "csv tsv",
        _text_reader("ini", code.read_ini): "ini toml cfg conf",
        _text_reader("yaml", code.read_yaml): "yaml yml",
        _text_reader("source", code.read_source): (
            "py pyi js jsx mjs ts tsx go rs java kt scala swift cs rb php c h cc cpp hpp lua"
        ),
        _extracting_reader("pdf", version=3): "pdf",
        _extracting_reader("image", version=1): "png jpg jpeg tif tiff webp bmp",
        _extracting_reader("word", version=3): "docx docm dotx doc",
        _extracting_reader("sheets", version=2): "xlsx xlsm xltx xls ods",
        _extracting_reader("slides", version=2): "pptx pptm ppsx",
        _extracting_reader("opendocument", version=2): "odt odp",
        _extracting_reader("epub", version=2): "epub",
        _extracting_reader("mail", version=2): "eml",
    }.items()
    for extension in extensions.split()
}
_UNSUPPORTED = {"ppt": "PPTX", "xlsb": "XLSX", "pages": "DOCX", "numbers": "XLSX", "msg": "EML"}
_MEDIA = ("gif", "ico", "mp3", "mp4", "mov", "zip", "gz", "iso")
_RENDERED = "md markdown mdown mkd mkdn mdx rmd qmd rst adoc asciidoc org textile csv tsv"


def reader_of(path: str) -> Reader:
    return READERS.get(_extension(path), PLAIN_TEXT)


def read(path: str, data: bytes) -> Structure:
    return reader_of(path).read(data)


def text_layer_of(path: str, data: bytes) -> list[list[str]]:
    return import_module(".text_layer", __package__).read(data) if reader_of(path).name == "pdf" else []


def is_rendered_by_code_hosts(path: str) -> bool:
    """Whether GitHub and its like show the file as a page, on which a link to a line leads nowhere."""
    return _extension(path) in _RENDERED.split()


def refuse_unread(path: str, size: int) -> None:
    """Raise Unreadable if the file's name or size rules it out, so that it need not be opened."""
    extension = _extension(path)
    limit = MAX_EXTRACTED_BYTES if reader_of(path).extracts else MAX_TEXT_BYTES
    if extension in _MEDIA:
        raise Unreadable(BINARY)
    if extension == "svg":
        raise Unreadable("it is a drawing")
    if extension in _UNSUPPORTED:
        raise Unreadable(f".{extension} files are not supported; save it as {_UNSUPPORTED[extension]}")
    if size > limit:
        raise Unreadable(f"it is too large: {size / 1e6:,.0f} MB, over the limit of {limit / 1e6:.0f} MB")


def _extension(path: str) -> str:
    _, dot, extension = path.rpartition(".")
    return extension.lower() if dot else ""
