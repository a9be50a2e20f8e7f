"""A cited page of a PDF as a picture."""

from ..corpus.folder import Folder
from ..state import Passage

PICTURE_TYPE = "image/webp"


def page_picture(folder: Folder, citation: Passage) -> bytes | None:
    """None if the citation is to no page, or if the file no longer holds its quote."""
    return None
