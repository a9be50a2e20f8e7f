"""CSV records, HTML tables, base64, codes, and files that are only in the cloud."""

import base64
import itertools
import random
import stat
import textwrap
from types import SimpleNamespace

import pytest

from chapterverse.corpus import access
from chapterverse.corpus.folder import Folder
from chapterverse.errors import Unreadable

NOISE = base64.b64encode(random.Random(1).randbytes(6000)).decode() + "/Z9/"


def best(corpus, query):
    return corpus.search(query, 1).hits[0].passage


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_record_of_several_lines_keeps_its_key_and_header(indexed, end, separator):
    story = "It rained, and we waited; then we went on.\n\n" * 30
    records = [["Trips"], ["Trip", '"What\nhappened"', "Cost"]]
    records += [[f"T-{n}", f'"{story}We saw ""bird{n}""."', "5"] for n in range(9)]
    found = best(indexed({"a.csv": end.join(map(separator.join, records))}), "bird6")
    assert (found.quote[:3], found.quote[-1]) == ("T-6", "5")
    assert found.header == separator.join(["Trip", '"What happened"', "Cost"])


def test_a_record_too_long_for_one_passage_has_its_key_as_heading(indexed):
    text = 'id,text\nK-1,"' + "A line of the text.\n" * 500 + 'needle"\nK-2,6" nail\nK-3,other\n'
    corpus = indexed({"a.csv": text})
    assert (best(corpus, "needle").heading, best(corpus, "other").heading) == ("K-1", "")


@pytest.mark.parametrize("end", ["\n", ""])
@pytest.mark.parametrize("row", ["<tr><td>{}</td><td><b>{}</b></td></tr>", "<TR><TD>{}<TD>{}"])
def test_an_html_row_keeps_the_header_of_its_own_table(indexed, end, row):
    def table(name):
        rows = ['<tr><td colspan="2">List</td></tr>', row.format(name, "Unit price")]
        return [
            "<table>",
            *rows,
            *(row.format(f"{name}{n} of steel", f"cost{n}") for n in range(200)),
            "</table>",
        ]

    corpus = indexed(
        {"a.html": end.join([*table("Nut"), *table("Pin"), "<p>Filler text.</p>" * 99, "<p>End</p>"])}
    )
    for name, number in itertools.product(("Nut", "Pin"), range(60, 140, 7)):
        found = best(corpus, f"{name}{number}")
        assert (found.header, f"cost{number}" in found.quote) == (f"{name} | Unit price", True)
    assert best(corpus, "End").header == ""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"Budget Z9 ![map](data:image/png;base64,{NOISE}) is final."),
        ("a.html", f'<p>Budget Z9 <img src="data:image/png;base64,{NOISE}"> is final.'),
        ("a.json", f'{{"title": "Budget Z9", "map": "{NOISE}"}}'),
        ("a.txt", "Budget Z9\n" + "\n".join(textwrap.wrap(NOISE, 76)) + "="),
    ],
    ids=["md", "html", "json", "txt"],
)
def test_base64_is_neither_searched_nor_quoted(indexed, name, text):
    [hit] = indexed({name: text}).search("Z9", 5).hits
    assert "Budget" in hit.passage.quote
    assert NOISE[:20] not in hit.passage.quote


def test_a_digest_is_still_found(indexed):
    digest = "0123456789abcdef" * 16
    assert digest in best(indexed({"a.txt": f"Sum: {digest}"}), digest).quote


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("{}.{}.{}", "{}.{}.{}"),
        ("v{}.{}.{}.", "{}.{}.{}"),
        ("lib-{}.{}.{}.zip", "V{}.{}.{}"),
        ("§{}-{}-{}", "{}-{}-{}"),
        ("A.{}.{}.{}b", "a.{}.{}.{}B"),
    ],
)
def test_a_code_is_found_as_a_whole(indexed, written, asked):
    codes = itertools.product(range(1, 5), repeat=3)
    corpus = indexed({"a.md": "".join(f"# Entry\n\nSee {written.format(*code)} here\n\n" for code in codes)})
    assert written.format(4, 2, 3) in best(corpus, f"what does {asked.format(4, 2, 3)} say").quote


def test_a_longer_number_answers_for_its_start_but_loose_digits_do_not(indexed):
    corpus = indexed({"a.md": "Use 3.11.2", "b.md": "Use 3.11", "c.md": "Use 11.3"})
    assert [hit.passage.path for hit in corpus.search("3.11", 2).hits] == ["b.md", "a.md"]
    assert not corpus.search("2.11.3", 2).complete


def test_a_raised_digit_is_no_part_of_the_number_before_it(indexed):
    corpus = indexed({"a.md": "It costs $740¹."})
    assert (corpus.search("740", 1).complete, corpus.search("7401", 1).hits) == (True, [])


def test_an_icloud_placeholder_is_named_by_its_document(docs, write):
    write(
        dict.fromkeys(
            ["a.md", ".a.md.icloud", "sub/.Deed.pdf.icloud", ".old.log.icloud", "..env.icloud"], "x"
        )
    )
    folder = Folder(docs, exclude=["*.log"])
    files, refused = folder.access.walk()
    assert (list(files), list(refused)) == (["a.md"], ["sub/Deed.pdf"])
    with pytest.raises(Unreadable, match="only in iCloud"):
        folder.document("sub/Deed.pdf")


@pytest.mark.parametrize("mark", [{"st_flags": 0x4000_0000}, {"st_file_attributes": 0x40_0000}])
def test_a_file_that_opening_would_download_is_refused(mark):
    with pytest.raises(Unreadable, match="only in the cloud"):
        access._regular(SimpleNamespace(st_mode=stat.S_IFREG, **mark))
