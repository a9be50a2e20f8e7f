"""Workbooks: XLSX, XLS and ODS. A row is a line, with its values as the sheet shows them."""

from ....errors import Unreadable
from ....text.decoding import decode
from .. import hypertext
from ..container import OLE, ZIP, Package, reading
from ..layout import Layout
from ..structure import Structure
from . import ods, xls, xlsx
from .sheet import add_sheet


def read(data: bytes) -> Structure:
    """The bytes tell the kind, since Excel opens each of them under any of its names."""
    layout = Layout()
    with reading("workbook"):
        if hypertext.is_html(data):  # Many web applications export a page, and call it .xls.
            layout.add(hypertext.items_of(hypertext.parse(decode(data).text)))
            sheets = ()
        elif data.startswith(ZIP):
            package = Package(data)
            sheets = ods.sheets(package, layout) if "content.xml" in package else xlsx.sheets(package, layout)
        elif data.startswith((OLE, b"\x09")):  # The oldest workbooks have no container.
            sheets = xls.sheets(data)
        else:
            raise Unreadable("the workbook is corrupt, or is a text file that should be named .csv")
        for sheet in sheets:
            add_sheet(layout, sheet)
    return layout.finish("the workbook is empty")
