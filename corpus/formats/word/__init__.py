"""Word files: DOCX in its usual and Strict forms, and the DOC of Word 97 to 2003."""

from ....errors import Unreadable
from ..container import OLE, ZIP, Package, open_compound, reading
from ..layout import Layout
from ..structure import Structure
from . import binary, embedded
from .body import Body
from .parts import Parts


def read(data: bytes) -> Structure:
    """The bytes tell the kind, since Word opens each of them under either name."""
    layout = Layout()
    with reading("Word file"):
        if data.startswith((ZIP, OLE)):
            parts = (
                Parts.of(Package(data)) if data.startswith(ZIP) else binary.parts(open_compound(data), layout)
            )
            body = Body(parts, layout)
            layout.add(body.items())
            layout.add_margins(body.margins())
        elif (items := embedded.web_page(data)) is not None:
            layout.add(items)
        elif data.startswith(b"{\\rtf"):
            raise Unreadable("it is an RTF file under a Word file's name; save it as DOCX")
        else:
            raise Unreadable("the Word file is corrupt")
    return layout.finish("the Word file has no text; if it holds scanned pages, save them as a PDF")
