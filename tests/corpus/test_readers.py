import pytest

from chapterverse.corpus import formats
from chapterverse.corpus.formats.structure import Position, Reader, Structure

BOX = (72.0, 700.0, 300.0, 712.0)


@pytest.fixture
def register(monkeypatch):
    """Add a format whose every file has these lines. Returns the bytes that it was asked to read."""

    def register(lines, positions=(), version=1):
        asked = []

        def read(data):
            asked.append(data)
            return Structure(list(lines), positions=list(positions))

        monkeypatch.setitem(formats.READERS, "new", Reader("new", read, extracts=True, version=version))
        return asked

    return register


def test_a_passage_stays_on_one_sheet_and_names_its_cells(register, indexed):
    rows = [("Fees", "A1:C1"), ("Fees", "A2:C2"), ("Staff", "B7")]
    positions = [Position(line, sheet=sheet, cells=cells) for line, (sheet, cells) in enumerate(rows)]
    register(["item | fee", "visa | 80", "Ann"], positions)
    passages = indexed({"a.NEW": "x"}).folder.document("a.NEW").passages
    assert [(p.start, p.end, p.sheet, p.cells) for p in passages] == [
        (1, 2, "Fees", "A1:C2"),
        (3, 3, "Staff", "B7"),
    ]


def test_positions_come_back_from_the_cache(register, indexed):
    positions = [Position(0, slide=1), Position(1, slide=2, box=BOX)]
    asked = register(["Welcome", "Refunds take a week"], positions)
    indexed({"a.new": "x"})
    corpus = indexed()
    document = corpus.folder.document("a.new")
    assert corpus.search("refunds", 1).hits[0].passage.slide == 2
    assert document.positions(document.blocks[1]) == positions[1:]
    assert asked == [b"x"]


def test_a_new_version_of_a_reader_reads_its_files_again(register, indexed):
    register(["50 g"])
    old = indexed({"a.new": "x"})
    register(["50 micrograms"], version=2)
    assert [hit.passage.quote for hit in indexed().search("micrograms", 1).hits] == ["50 micrograms"]
    digest = old.folder.document("a.new").digest
    assert old.folder.extracts.read("a.new", b"x", digest).lines == ["50 micrograms"]
