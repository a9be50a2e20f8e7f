"""Slides, OpenDocument texts, books and e-mail."""

from email.message import EmailMessage

import pytest
from office import lines_of, links, opendocument, package, paragraph, passage_with, root, word, zipped

from chapterverse.errors import Unreadable


def shape(*paragraphs, role="", top=0, look=""):
    holder = f'<p:ph type="{role}"/>' if role else ""
    texts = "".join(f"<a:p>{look}<a:r><a:t>{text}</a:t></a:r></a:p>" for text in paragraphs)
    return (
        f"<p:sp><p:nvSpPr><p:nvPr>{holder}</p:nvPr></p:nvSpPr>"
        f'<p:spPr><a:xfrm><a:off x="0" y="{top}"/></a:xfrm></p:spPr>'
        f"<p:txBody>{texts}</p:txBody></p:sp>"
    )


def slide(*shapes, attributes=""):
    return root("p:sld", f"<p:cSld><p:spTree>{''.join(shapes)}</p:spTree></p:cSld>", attributes)


def deck(slides, others):
    listed = "".join(f'<p:sldId r:id="{name}"/>' for name in slides)
    linked = [("slide", name, slides[name]) for name in sorted(slides)]
    return zipped(package(root("p:presentation", f"<p:sldIdLst>{listed}</p:sldIdLst>"), linked) | others)


def book(*chapters, **others):
    items = "".join(f'<item id="c{n}" href="c%20{n}.xhtml"/>' for n in range(len(chapters)))
    order = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
            "book/all.opf": "<package><title>Ponds</title><manifest>"
            f"{items}</manifest><spine>{order}</spine></package>",
            **{f"book/c {n}.xhtml": text for n, text in enumerate(chapters) if text},
            **others,
        }
    )


def message(subject, text, **options):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = subject, "Zoë <zoe@example.org>"
    mail.set_content(text, **options)
    return mail


def test_slides_are_cited_by_their_number_with_their_notes(read):
    steps = shape("Sand", "Paint", top=9, look='<a:pPr><a:buAutoNum type="alphaLcParenR"/></a:pPr>')
    slides = {
        "z.xml": slide(shape("Welcome", role="title")),
        "y.xml": slide(shape("Draft"), attributes='show="0"'),
        "x.xml": slide(
            steps, shape("3", role="sldNum"), shape("In order", top=5), shape("Doors", role="title", top=7)
        ),
    }
    notes = {
        "_rels/x.xml.rels": links(("notesSlide", "n.xml")),
        "n.xml": slide(shape("Wear a mask", role="body")),
    }
    document = read("a.pptx", deck(slides, notes))
    assert [(each.slide, each.heading, each.quote.split("\n\n")) for each in document.passages] == [
        (1, "Welcome", ["Welcome"]),
        (3, "Doors", ["Doors", "In order", "a) Sand", "b) Paint", "Speaker notes: Wear a mask"]),
    ]
    assert document.gap == "only partly read: left out the hidden slide 2"


def test_a_chart_is_read_as_its_values():
    frame = (
        '<p:graphicFrame><a:graphic><a:graphicData uri="x/chart">'
        '<c:chart r:id="c.xml"/></a:graphicData></a:graphic></p:graphicFrame>'
    )
    series = (
        '<c:ser><c:tx><c:v>Share</c:v></c:tx><c:cat><c:pt idx="0"><c:v>May</c:v></c:pt></c:cat>'
        '<c:val><c:formatCode>0%</c:formatCode><c:pt idx="0"><c:v>0.4</c:v></c:pt></c:val></c:ser>'
    )
    chart = {"_rels/s.xml.rels": links(("chart", "c.xml")), "c.xml": root("c:chartSpace", series)}
    assert lines_of("a.pptx", deck({"s.xml": slide(frame)}, chart)) == ["Chart | Share", "May | 40%"]


def test_an_opendocument_text_is_read_as_it_is_shown(read):
    looks = {
        "up": 'style:text-position="super 58%"',
        "out": 'style:text-line-through-style="solid"',
        "no": 'text:display="none"',
    }
    styles = "".join(
        f'<style:style style:name="{name}" style:family="text"><style:text-properties {look}/></style:style>'
        for name, look in looks.items()
    )
    styles += (
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" '
        'style:num-format="1" style:num-suffix="."/>'
        '<text:list-level-style-number text:level="2" '
        'style:num-format="1" text:display-levels="2"/></text:list-style>'
    )
    span = '<text:span text:style-name="{}">{}</text:span>'.format
    item = "<text:list-item><text:p>{}</text:p>{}</text:list-item>".format
    note = (
        "<text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>Or so.</text:p></text:note-body></text:note>"
    )
    inner = item(f"10{span('up', 3)}<text:s/>{span('out', 'cows')} hens{span('no', ' secret')}{note}", "")
    body = (
        "<text:tracked-changes><text:changed-region><text:p>deleted</text:p>"
        "</text:changed-region></text:tracked-changes>"
        f'<text:list text:style-name="L">{item("Land", "")}</text:list><text:p>Aside</text:p>'
        '<text:list text:style-name="L" text:continue-numbering="true">'
        f"{item('Stock', f'<text:list>{inner}</text:list>')}</text:list>"
    )
    document = read("a.odt", opendocument(f"<office:text>{body}</office:text>", styles))
    assert [line for line in document.lines if line] == [
        "1. Land",
        "Aside",
        "2. Stock",
        "2.1 10³ ~~cows~~ hens[^1]",
        "[^1]: Or so.",
    ]
    assert (passage_with(document, "hens").clause, "tracked" in document.gap) == ("2.1", True)


def test_a_book_is_read_in_order_as_a_browser_shows_it(read):
    first = (
        '<html><head><title/><link rel="stylesheet" href="a.css"/></head><body><h1>Frogs</h1>'
        '<p>Up to 10<span class="up">4</span> <s>fish</s> e<b>gg</b>s<span hidden="">x</span></p>'
        '<ol type="a" start="2"><li>Look</li><li><p>Count</p></li></ol></body></html>'
    )
    second = (
        "<table><tr><td>Kind</td><td>Legs</td></tr><tr>"
        '<td rowspan="2">Newt</td><td>4</td></tr><tr><td>0</td></tr></table>'
    )
    document = read("a.epub", book(first, second, "", **{"book/a.css": "span.up { vertical-align: super }"}))
    assert [line for line in document.lines if line][1:] == [
        "Up to 10⁴ ~~fish~~ eggs",
        "b. Look",
        "c. Count",
        "Kind | Legs",
        "Newt | 4",
        "Newt | 0",
    ]
    assert passage_with(document, "eggs").heading == "Ponds > Frogs"
    assert "the missing chapter book/c 2.xhtml" in document.gap


def test_a_book_that_is_locked_says_so(read):
    locks = {"META-INF/encryption.xml": '<e><CipherReference URI="book/c%200.xhtml"/></e>'}
    with pytest.raises(Unreadable, match="encrypted"):
        read("a.epub", book("noise", **locks))


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-15"])
def test_an_e_mail_is_decoded(encoding, charset):
    data = message("Clé", "La clé coûte 5 €.", cte=encoding, charset=charset).as_bytes()
    assert lines_of("a.eml", data) == ["Subject: Clé", "From: Zoë <zoe@example.org>", "La clé coûte 5 €."]


def test_attachments_are_read_under_their_names_or_named_as_unread(read):
    mail = message("Visit", "Come at 9 10.")
    mail.add_alternative("<p>Come at <del>9</del> 10.</p>", subtype="html")
    for name, data in {
        "plan.docx": word(paragraph("Bring boots")),
        "all.zip": b"PK",
        "bad.xlsx": b"PK",
    }.items():
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    mail.add_attachment(message("Earlier", "The gate sticks."))
    document = read("a.eml", mail.as_bytes())
    assert [line for line in document.lines if "Come" in line] == ["Come at ~~9~~ 10."]
    assert passage_with(document, "boots").heading == "Visit > Attachment plan.docx"
    assert passage_with(document, "gate").heading.endswith("> Earlier")
    assert "all.zip (it is a binary file)" in document.gap
    assert "bad.xlsx (the workbook is corrupt)" in document.gap


@pytest.mark.parametrize(("width", "height", "is_named"), [(14, 7, True), (4, 4, False), (19, 2.5, False)])
def test_only_a_large_picture_gets_a_notice(read, width, height, is_named):
    extent = f'<a:ext cx="{int(width * 360_000)}" cy="{int(height * 360_000)}"/>'
    picture = f"<p:pic><p:spPr><a:xfrm>{extent}</a:xfrm></p:spPr></p:pic>"
    frame = f'<draw:frame draw:width="{width}cm" draw:height="{height}cm"><draw:image/></draw:frame>'
    files = {
        "a.docx": word(paragraph("Rota", f"<w:r><w:drawing>{picture}</w:drawing></w:r>")),
        "a.odt": opendocument(f"<office:text><text:p>Rota{frame}</text:p></office:text>"),
        "a.pptx": deck({"a.xml": slide(shape("Rota")), "b.xml": slide(picture)}, {}),
    }
    parts = ["1 large picture", "1 large picture", "large pictures on slide 2"]
    assert [read(*file).gap for file in files.items()] == [
        f"only partly read: left out any text in {part}" * is_named for part in parts
    ]


def test_small_text_that_an_offset_raises_is_raised():
    style = "<style>.up{font-size:.6em;position:relative;top:-0.4em}.down{font-size:.6em;top:.3em}</style>"
    chapter = f'{style}<p>10<span class="up">4</span> litres of H<span class="down">2</span>O</p>'
    assert lines_of("a.epub", book(chapter)) == ["10⁴ litres of H₂O"]
