import io

import pypdfium2 as pdfium
import pytest
from pdfs import lines, pdf, table
from PIL import Image

from chapterverse.corpus.corpus import Corpus
from chapterverse.corpus.folder import Folder
from chapterverse.corpus.formats import image, ocr
from chapterverse.errors import Unreadable
from chapterverse.text.decoding import BINARY

needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
NOTE = {"note.txt": "Keys are at the desk."}


def saved(*pictures, kind="PNG"):
    pictures[0].save(data := io.BytesIO(), kind, save_all=kind != "PNG", append_images=pictures[1:])
    return data.getvalue()


def photographed(content):
    return pdfium.PdfDocument(pdf(content))[0].render(scale=2, crop=(50, 540, 200, 50)).to_pil()


def grey(shade, size=(800, 600)):
    return Image.new("L", size, shade)


@pytest.fixture
def engine(monkeypatch):
    """A stand-in that reads a grey page as its shade, and lists the shades that it was shown."""
    shades = []

    def read(pixels):
        shades.append(shade := int(pixels[50, 50, 0]))
        words = f"The deposit for this room is {shade} euros." if shade < 250 else "Acme Ltd"
        return ocr.Reading([(words, 50, 600, 300, 30)], 0, shade == 0)

    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr(ocr, "_read", read)
    return shades


def test_what_was_skipped_is_read_once_the_extra_is_installed(indexed, engine, monkeypatch):
    mixed = pdfium.PdfDocument(pdf(lines(72, 600, "A typed cover.")))
    mixed.import_pages(pdfium.PdfDocument(saved(grey(64), kind="PDF")))
    mixed.save(data := io.BytesIO())
    files = {"mixed.pdf": data.getvalue(), "scan.pdf": saved(grey(128), kind="PDF"), "a.png": saved(grey(9))}
    with monkeypatch.context() as before:
        before.setattr(ocr, "is_installed", lambda: False)
        skipped = indexed(files).survey.skipped
    assert [each.path for each in skipped if "chapterverse[ocr]" in each.reason] == list(files)
    corpus = indexed()
    passages = [hit.passage for hit in corpus.search("deposit", 5).hits]
    assert {(each.path, each.page, each.ocr) for each in passages} == {
        ("mixed.pdf", 2, True),
        ("scan.pdf", 1, True),
        ("a.png", None, True),
    }
    assert not corpus.survey.skipped and not corpus.search("cover", 1).hits[0].passage.ocr


def test_ocr_reports_progress_resumes_and_forgets_a_deleted_file(docs, write, indexed, engine, tmp_path):
    write({"fax.tiff": saved(grey(10), grey(20), grey(30), kind="TIFF"), **NOTE})
    reports = []

    def scanning(*report):
        reports.append(report)
        if report[1] == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Corpus(Folder(docs), tmp_path / "cache").index_keywords(scanning=scanning)
    assert reports == [("fax.tiff", done, 3) for done in range(3)]
    assert indexed().search("30 euros", 1).hits[0].passage.page == 3
    assert engine == [10, 20, 30]
    (docs / "fax.tiff").unlink()
    assert not list(indexed().cache.glob("*.ocr"))


def test_icons_and_logos_are_not_documents(indexed, engine):
    files = {"icon.png": saved(grey(1, (64, 64))), "logo.png": saved(grey(255)), **NOTE}
    assert [each.reason for each in indexed(files).survey.skipped] == [BINARY, BINARY]
    assert engine == [255]


def test_a_page_that_ocr_doubts_is_named(read, engine):
    document = read("a.tif", saved(grey(5), grey(0), kind="TIFF"))
    assert document.gap == "only partly read: text that OCR could not make out on page 2"


def test_a_picture_that_is_too_large_or_cut_short_is_refused(read, engine, monkeypatch):
    with pytest.raises(Unreadable, match="corrupt"):
        read("a.png", saved(grey(5))[:-400])
    monkeypatch.setattr(image, "MAX_PIXELS", 1000)
    with pytest.raises(Unreadable, match="over the limit"):
        read("b.png", saved(grey(5)))


@needs_ocr
@pytest.mark.parametrize("angle", [1.5, 90, 180])
def test_a_crooked_or_turned_picture_of_a_table_is_read(read, angle):
    rows = [["Room", "Deposit", "Rent"], ["Attic", "", "410"], ["Garden flat", "950", "620"]]
    picture = photographed(table(700, rows, xs=(72, 200, 300), pitch=20))
    document = read("a.png", saved(picture.rotate(angle, Image.Resampling.BICUBIC, True, fillcolor="white")))
    assert document.lines == ["Room | Deposit | Rent", "Attic |  | 410", "Garden flat | 950 | 620"]
