"""What a model is shown of each format."""

import pytest
from office import paragraph, run, word

from chapterverse.corpus.pieces import pieces_of
from chapterverse.corpus.shown import shown


def seen(document):
    return [
        shown(passage.quote[start:end], passage.path)
        for passage in document.passages
        for start, end in pieces_of(passage)
    ]


def test_struck_text_is_named_and_never_cut(read):
    struck = run("Boots stay outside the hut. Coats hang by the stove. Hats go on the shelf.", "<w:strike/>")
    assert seen(read("a.docx", word(paragraph(struck, " Bring your own slippers.")))) == [
        "[struck out: Boots stay outside the hut. Coats hang by the stove. Hats go on the shelf.]",
        "Bring your own slippers.",
    ]


def test_a_note_stays_with_its_sentence(read):
    mark = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    note = f'<w:footnote w:id="2">{paragraph("Not in the summer months. " * 8)}</w:footnote>'
    body = paragraph("The hut sleeps twelve people. " * 38, "Bunks are free.", mark)
    *others, last = seen(read("a.docx", word(body, footnotes=note)))
    assert last.startswith("Bunks are free.[^1]") and last.count("summer") == 8
    assert set(others) == {"The hut sleeps twelve people."}


@pytest.mark.parametrize("between", ["", "\n"])
def test_an_html_row_is_whole_with_its_empty_cells(read, between):
    rows = [
        ["Hut", "Beds", "Note"],
        *([f"Hut {n}", "", "It is cold. Bring wood &amp; oil."] for n in range(60)),
    ]
    tags = [tag for row in rows for tag in ("<tr>", *(f"<td>{cell}</td>" for cell in row), "</tr>")]
    found = seen(read("a.html", between.join(["<table>", *tags, "</table>"])))
    assert [row for row in found if "cold" in row] == [
        f"Hut {n} | | It is cold. Bring wood & oil." for n in range(60)
    ]


def test_a_csv_record_keeps_its_key(read):
    record = 'H-2,"The roof leaks.\n\nThe ""big"" stove smokes.",9'
    assert seen(read("a.csv", f'Hut,Note,Beds\nH-1,6" pipe,4\n{record}\nH-3,fine,2\n'))[1:] == [
        'H-1,6" pipe,4',
        record,
        "H-3,fine,2",
    ]


@pytest.mark.parametrize(
    ("name", "picture"), [("a.html", '<img src="{}">'), ("a.md", "![]({})"), ("a.txt", "{}")]
)
def test_base64_is_not_shown(read, name, picture):
    address = "data:image/png;base64," + "iVBORw0KGgo9" * 30
    text = " ".join(seen(read(name, f"The path forks at the cairn {picture.format(address)} by the lake.")))
    assert "cairn" in text and "lake" in text and "iVBOR" not in text


def test_html_keeps_its_links_and_raised_digits():
    markup = (
        '<p>See <a class="x" href="https://example.org/a">the map</a> of 10<sup>3</sup> <s>old</s> huts.</p>'
    )
    assert shown(markup, "a.html") == "See [the map](https://example.org/a) of 10³ [struck out: old] huts."
