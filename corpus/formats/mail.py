"""A saved e-mail: who wrote it and when, its text, and its attachments, each under its own heading."""

import email
import email.policy
import mimetypes
from collections.abc import Iterator
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import Message
from functools import cache
from typing import Any, cast

from ...errors import Unreadable
from ...text.decoding import Decoded, decode
from ...text.safe import one_line
from .. import formats
from . import hypertext
from .container import reading
from .flow import Item, Paragraph, paragraphs_in, tidy
from .layout import Layout
from .limits import MAX_ATTACHMENTS, MAX_NESTING, TOO_NESTED
from .structure import ATTACHMENT, Position, Structure

_HEADERS = ("Subject", "From", "To", "Cc", "Date")
_LEVELS = 100  # of headings, for each level of attachments
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read(data: bytes) -> Structure:
    layout = Layout()
    with reading("e-mail"):
        _Mail(layout).add(parse(data), 0)
    return layout.finish("the e-mail has no text")


def parse(data: bytes) -> Message:
    return email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=_policy())


@cache
def _policy() -> Any:
    """Addresses and dates are taken as they are written, since the library raises on some odd ones."""
    kinds = HeaderRegistry()
    for name in _HEADERS:
        kinds.map_to_type(name, cast(Any, UnstructuredHeader))
    return email.policy.EmailPolicy(header_factory=kinds)


def body_of(message: Message) -> list[Item]:
    return [item for part in _leaves(message) if _is_body(part) for item in _items(part)]


class _Mail:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._attachments = 0

    def add(self, message: Message, depth: int) -> None:
        if depth > MAX_NESTING:
            raise Unreadable(TOO_NESTED)
        layout = self._layout
        layout.head(one_line(str(message.get("Subject", ""))), depth * _LEVELS)
        headers = (f"{name}: {one_line(str(message[name]))}" for name in _HEADERS if name in message)
        layout.add([Paragraph("\n".join(headers)), *body_of(message)])
        for part in _leaves(message):
            kind = part.get_content_type()
            if _is_body(part):
                layout.found.guessed_encoding = layout.found.guessed_encoding or _decoded(part).guess
            elif kind in _ENCRYPTED:
                layout.miss("a part that is encrypted or sealed")
            elif not _is_decoration(part):
                name = (
                    one_line(part.get_filename() or "") or f"unnamed{mimetypes.guess_extension(kind) or ''}"
                )
                try:
                    self._attach(part, name, depth)
                except Unreadable as error:
                    layout.miss(f"the attachment {name} ({error.reason})")

    def _attach(self, part: Message, name: str, depth: int) -> None:
        layout, level = self._layout, depth * _LEVELS + _LEVELS // 2
        self._attachments += 1
        if self._attachments > MAX_ATTACHMENTS:
            layout.miss(f"the attachments over the limit of {MAX_ATTACHMENTS}")
            return
        layout.place = Position(0)
        layout.head(ATTACHMENT + name, level)
        layout.add([Paragraph(f"Attachment: {name}")])
        if part.is_multipart():
            self.add(_inner(part)[0], depth + 1)
            return
        data = _bytes(part)
        if "." not in name:
            name += mimetypes.guess_extension(part.get_content_type()) or ""
        formats.refuse_unread(name, len(data))
        match formats.reader_of(name).name:
            case "mail":
                self.add(parse(data), depth + 1)
            case "html":
                page = hypertext.items_of(hypertext.parse(_decoded(part).text))
                self._include(_laid_out(page), name, level)
            case _:
                if part.get_content_charset() and not formats.reader_of(name).extracts:
                    data = _decoded(part).text.encode("utf-8-sig")
                self._include(formats.read(name, data), name, level)

    def _include(self, found: Structure, name: str, level: int) -> None:
        layout, whole = self._layout, self._layout.found
        top = len(whole.lines)
        places = {each.line: each._replace(box=None) for each in found.positions}
        for number, line in enumerate(found.visible):
            layout.place = places.get(number, layout.place)
            layout.write(line if found.masked is None else tidy(found.unescape(line)).replace("\n", " "))
        layout.write("")
        whole.headings += [
            each._replace(line=each.line + top, level=level + 1 + min(each.level, 20))
            for each in found.headings
        ]
        whole.tables += [each._replace(first=each.first + top, last=each.last + top) for each in found.tables]
        whole.fences += [(first + top, last + top) for first, last in found.fences]
        whole.records += [(first + top, last + top) for first, last in found.records]
        whole.guessed_encoding = whole.guessed_encoding or found.guessed_encoding
        if found.gap:
            layout.miss(f"some of the attachment {name} ({found.gap})")


def _laid_out(items: list[Item]) -> Structure:
    layout = Layout()
    layout.add(items)
    return layout.finish("it has no text")


def _leaves(part: Message) -> Iterator[Message]:
    """The parts that a mail program shows. Of alternatives, that is the last one with any text."""
    if (
        part.get_content_maintype() != "multipart"
        or not part.is_multipart()
        or part.get_content_type() in _ENCRYPTED
    ):
        yield part
    elif part.get_content_subtype() == "alternative":
        choices = [list(_leaves(each)) for each in reversed(_inner(part))]
        chosen = next((choice for choice in choices if any(map(_has_text, choice))), [])
        yield from (leaf for choice in choices for leaf in choice if choice is chosen or not _is_body(leaf))
    else:
        yield from (leaf for each in _inner(part) for leaf in _leaves(each))


def _inner(part: Message) -> list[Message]:
    return [each for each in part.get_payload() if isinstance(each, Message)]


def _is_body(part: Message) -> bool:
    kind = part.get_content_type()
    is_text = kind in ("text/plain", "text/html") or (
        kind.startswith("multipart/") and not part.is_multipart()
    )
    return is_text and part.get_content_disposition() != "attachment" and not part.get_filename()


def _is_decoration(part: Message) -> bool:
    """A signature, or a picture within the text, which is no more read here than in a Word file."""
    is_within = part.get_content_disposition() != "attachment" and "Content-ID" in part
    return part.get_content_type().endswith("-signature") or (
        is_within and part.get_content_maintype() == "image"
    )


def _has_text(part: Message) -> bool:
    return _is_body(part) and any(paragraph.text for paragraph in paragraphs_in(_items(part)))


def _items(part: Message) -> list[Item]:
    text = _decoded(part).text.replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        return hypertext.items_of(hypertext.parse(text))
    if str(part.get_param("format")).lower() == "flowed":  # A line that ends in a space goes on in the next.
        text = text.replace(" \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return [Paragraph(tidy(each)) for each in text.split("\n\n")]


def _decoded(part: Message) -> Decoded:
    """In the character set that the part states. Many state none, or a wrong one."""
    charset = part.get_content_charset("ascii")
    try:
        return Decoded(_bytes(part).decode("cp1252" if charset == "iso-8859-1" else charset), charset)
    except (LookupError, ValueError):
        return decode(_bytes(part))


def _bytes(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""
