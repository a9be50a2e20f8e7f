import io

import docx
from report.writing import compose, say

from chapterverse.report.word import render_word
from chapterverse.state import Run


def opened(result):
    return docx.Document(io.BytesIO(render_word(result)))


def test_a_written_answer_has_real_headings_lists_and_tables(written):
    document = opened(written)
    assert [(each.style.name, each.text) for each in document.paragraphs[:7]] == [
        ("Heading 1", "Your leave"),
        ("Normal", "Leave: you get 25 days (leave.md:20). Five carry over (inferred from leave.md:21)."),
        ("Normal", "To book it (leave.md:20-21):"),
        ("List Number", "Count your days."),
        ("Code", "book --days 25\n\n  --carry 5"),
        ("List Number", "Wait for pay (leave.md:50)."),
        ("List Bullet", "Check the slip"),
    ]
    assert document.styles["Code"].font.name == "Consolas"
    assert [[cell.text for cell in row.cells] for row in document.tables[0].rows] == [
        ["Who", "Pay"],
        ["Staff", "Paid weekly (leave.md:50). [✗ failed review: It says monthly.]"],
    ]
    assert document.paragraphs[-1].text.endswith("1 failed review.")


def test_each_list_starts_at_its_own_number():
    steps = [[say("Do.", kind="step", depth=1, number=number)] for number in (1, 4)]
    document = opened(compose(steps[0], [say("Then:")], steps[1]))
    numbering, starts = document.part.numbering_part.element, []
    for used in document.element.xpath("//w:numId/@w:val"):
        (name,) = numbering.xpath(f"w:num[@w:numId={used}]/w:abstractNumId/@w:val")
        starts += numbering.xpath(f"w:abstractNum[@w:abstractNumId={name}]//w:start/@w:val")
    assert starts == ["1", "4"]


def test_only_a_web_address_is_a_link():
    runs = [Run(text="a", link="https://a.test/"), Run(text="b", link="file:///b")]
    assert [link.url for link in opened(compose([say(runs)])).paragraphs[0].hyperlinks] == ["https://a.test/"]


def test_text_stays_text(saying):
    document, harmless = opened(saying("</w:t><w:p/>&\x00\x1b[2J\uffff")), opened(saying("word"))
    assert len(document.paragraphs) == len(harmless.paragraphs)
    assert document.paragraphs[0].text == "Partial answer: </w:t><w:p/>&"
