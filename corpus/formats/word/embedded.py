"""Web pages that Word opens as a document, or that a document embeds."""

import re

from ....text.decoding import decode
from .. import hypertext, mail
from ..flow import Item

_ARCHIVE = re.compile(rb"^MIME-Version:", re.IGNORECASE | re.MULTILINE)


def web_page(data: bytes, is_named_so: bool = False) -> list[Item] | None:
    """The items of an HTML page or of a web archive (MHT). None if the bytes are neither."""
    if not hypertext.is_html(data) and _ARCHIVE.search(data[:1000]):
        return mail.body_of(mail.parse(data))
    if is_named_so or hypertext.is_html(data):
        return hypertext.items_of(hypertext.parse(decode(data).text))
    return None
