"""A text and a workbook written for these tests, as LibreOffice 7.4 saved them in two formats each."""

from pathlib import Path

import pytest
from office import lines_of, passage_with

from chapterverse.errors import Unreadable

SAVED = Path(__file__).with_name("saved")


@pytest.mark.parametrize("name", ["plots.doc", "plots.odt"])
def test_a_text(read, name):
    document = read(name, (SAVED / name).read_bytes())
    assert [line for line in document.lines if line] == [
        "1. Plots",
        "1.1 Rent is £40² a ~~month~~ year.[^1]",
        "[^1]: Due in March.",
        "(a) Use 5 µl of feed 水 🌱",
        "Shed: ☒ Soil: Loam",
        "Bed | Spring | Autumn",
        "East | beans | beans",
        "East | peas | ",
        "Crop | Rows",
        "kale | 2",
        "End",
    ]
    assert (passage_with(document, "feed").clause, "tracked" in document.gap) == ("1.1(a)", True)


@pytest.mark.parametrize("name", ["seeds.xls", "seeds.ods"])
def test_a_workbook(read, name):
    document = read(name, (SAVED / name).read_bytes())
    assert document.lines[2:] == ["Leek | £1,250.50 | 85% | 1 Apr 2025", "Leek | ~~3~~ | 10³", ""]
    row = passage_with(document, "10³")
    assert (row.sheet, row.cells, row.header) == ("Seeds", "A5:D5", "Seed | Price | Sprouts | Sow by")
    assert document.gap == "only partly read: left out hidden rows of the sheet Seeds"


def test_the_bytes_tell_the_format_where_the_name_is_wrong():
    assert lines_of("a.docx", (SAVED / "plots.doc").read_bytes())[0] == "1. Plots"
    assert lines_of("a.xlsx", (SAVED / "seeds.xls").read_bytes())[0] == "Order"


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx", "a.pptx"])
def test_a_file_with_a_password_says_so(read, name):
    def entry(stream):
        return stream.encode("utf-16-le").ljust(64, b"\0") + bytes([2 * len(stream) + 2])

    locked = (SAVED / "plots.doc").read_bytes().replace(entry("WordDocument"), entry("EncryptedPackage"))
    with pytest.raises(Unreadable, match="encrypted"):
        read(name, locked)
