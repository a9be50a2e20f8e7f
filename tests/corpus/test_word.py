import io
import zipfile

import pytest
from office import (
    cell,
    level,
    lines_of,
    numbered,
    numbering,
    paragraph,
    passage_with,
    run,
    table,
    word,
    zipped,
)

from chapterverse.corpus.formats.counting import counted

CONTRACT = numbering(level(0, "%1."), level(1, "%1.%2"), level(2, "(%3)", "lowerLetter"))
RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'


def shown(body, **parts):
    return lines_of("a.docx", word(body, **parts))


def field(code, form="", result=""):
    def mark(kind, inner=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'

    code = code if code.startswith("<") else f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    stored = mark("separate") + run(result) if result else ""
    return mark("begin", f"<w:ffData>{form}</w:ffData>") + code + stored + mark("end")


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def test_a_citation_names_its_clause(read):
    depths = {"Fees": 0, "Rent": 1, "weekly": 2, "in cash": 2, "Deposit": 1, "once": 2, "Term": 0, "Start": 1}
    body = "".join(map(numbered, depths, depths.values())) + paragraph("Signed")
    document = read("a.docx", word(body, numbering=CONTRACT))
    labels = [line.split()[0] for line in document.lines if line]
    assert labels == ["1.", "1.1", "(a)", "(b)", "1.2", "(a)", "2.", "2.1", "Signed"]
    clauses = [passage_with(document, text).clause for text in ("in cash", "once", "Start", "Signed")]
    assert clauses == ["1.1(b)", "1.2(a)", "2.1", None]
    assert (document.passage(3, 7).clause, document.passage(3, 9).clause) == ("1.1", "1.1–1.2")


def test_numbers_come_through_styles_and_a_heading_holds_the_text_beneath(read):
    levels = numbering(
        level(0, "Article %1", "upperRoman"),
        level(1, "%1.%2", "decimalZero", '<w:isLgl/><w:pStyle w:val="S"/>'),
    )
    styles = (
        '<w:style w:styleId="A"><w:name w:val="heading 1"/><w:pPr>'
        '<w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="S"><w:name w:val="heading 2"/><w:pPr>'
        '<w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="Mine"><w:basedOn w:val="S"/></w:style>'
    )
    used = [("Aims", "A"), ("Care", "A"), ("Tools", "Mine"), ("Oil them.", "")]
    body = "".join(paragraph(text, look=f'<w:pStyle w:val="{style}"/>') for text, style in used)
    found = passage_with(read("a.docx", word(body, numbering=levels, styles=styles)), "Oil")
    assert (found.clause, found.heading) == ("2.01", "Article II Care > 2.01 Tools")


def test_a_list_continues_another_of_its_kind_unless_it_restarts():
    same = '<w:num w:numId="2"><w:abstractNumId w:val="0"/></w:num>'
    anew = same.replace('"2"', '"3"').replace(
        "</w:num>", '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
    )
    body = "".join(numbered("x", series=series) for series in (1, 2, 0, 3, 3))
    assert shown(body, numbering=numbering(level(0, "%1)"), more=same + anew)) == [
        "1) x",
        "2) x",
        "x",
        "7) x",
        "8) x",
    ]


def test_a_level_may_count_on_through_the_one_above():
    levels = numbering(level(0, "Part %1", "upperLetter"), level(1, "%2.", more='<w:lvlRestart w:val="0"/>'))
    body = "".join(numbered("x", depth) for depth in (0, 1, 0, 1))
    assert shown(body, numbering=levels) == ["Part A x", "1. x", "Part B x", "2. x"]


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (28, "lowerLetter", "bb"),
        (49, "upperRoman", "XLIX"),
        (112, "ordinal", "112th"),
        (20, "ordinalText", "Twentieth"),
        (21, "chineseCounting", "二十一"),
        (3, "hebrew1", "\ufffd3"),
    ],
)
def test_counting_styles(value, style, text):
    assert counted(value, style) == text


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["5 ", '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "m"], "5 µm"),
        ([run("£-", '<w:rFonts w:ascii="Symbol"/>'), "4"], "≤−4"),
        (['<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', " Paid"], "☑ Paid"),
        (["$90", run("1", RAISED), run("2", RAISED)], "$90¹²"),
        (["CO", run("2", LOWERED), " on the 3", run("rd", RAISED)], "CO₂ on the 3rd"),
        (["2", run("n+1", RAISED)], "2^(n+1)"),
        (["10", run("6", '<w:position w:val="8"/>')], "10⁶"),
        (["Cats are ", run("not ", "<w:dstrike/>"), "welcome"], "Cats are ~~not~~ welcome"),
        ([run("Live", '<w:strike w:val="0"/>'), run(" secret", "<w:vanish/>")], "Live"),
        (["Seen", run(" secret", '<w:rStyle w:val="Hidden"/>')], "Seen"),
        ([field("FORMCHECKBOX", '<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>')], "☒"),
        ([field("FORMCHECKBOX", '<w:checkBox><w:default w:val="0"/></w:checkBox>')], "☐"),
        (
            [
                field(
                    "FORMDROPDOWN",
                    '<w:ddList><w:listEntry w:val="Red"/><w:listEntry w:val="Tan"/></w:ddList>',
                )
            ],
            "Red",
        ),
        ([field(field("REF a", result="inner"), result="outer")], "outer"),
        ([field('SYMBOL 179 \\f "Symbol"'), "3"], "≥3"),
        (
            [f"<m:oMath>{math(1)}<m:f><m:num>{math(1)}</m:num><m:den>{math('a+b')}</m:den></m:f></m:oMath>"],
            "1(1/(a+b))",
        ),
        (
            [
                f"<m:oMath><m:rad><m:e><m:sSup><m:e>{math('r')}</m:e>"
                f"<m:sup>{math(3)}</m:sup></m:sSup></m:e></m:rad></m:oMath>"
            ],
            "√(r³)",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_text_is_read_as_it_is_shown(runs, text):
    hidden = '<w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>'
    assert shown(paragraph(*runs), styles=hidden) == [text]


def test_what_cannot_be_read_is_marked_and_named(read):
    unknown = '<w:r><w:sym w:font="Odd Signs" w:char="F041"/></w:r>'
    body = paragraph("5 ", unknown, "g") + '<w:altChunk r:id="old.rtf"/>'
    document = read("a.docx", word(body, [("aFChunk", "old.rtf", r"{\rtf1 text}")]))
    assert document.lines[0] == "5 \ufffdg"
    assert document.gap == "only partly read: left out the embedded file old.rtf; what is marked \ufffd"


def test_a_field_that_swallows_the_rest_is_named(read):
    body = paragraph("Start", '<w:r><w:fldChar w:fldCharType="begin"/></w:r>') + paragraph("Rest")
    assert "a field that is never closed" in read("a.docx", word(body)).gap


def test_a_note_follows_the_paragraph_that_marks_it():
    body = paragraph("Tea is free.", '<w:r><w:footnoteReference w:id="9"/></w:r>')
    body += paragraph(
        "So is cake.", '<w:r><w:endnoteReference w:id="2"/><w:commentReference w:id="0"/></w:r>'
    )
    assert shown(
        body,
        footnotes=f'<w:footnote w:id="9">{paragraph("Until noon.")}</w:footnote>',
        endnotes=f'<w:endnote w:id="2">{paragraph("One slice.")}</w:endnote>',
        comments=f'<w:comment w:id="0" w:author="Ida">{paragraph("Really?")}</w:comment>',
    ) == [
        "Tea is free.[^1]",
        "[^1]: Until noon.",
        "So is cake.[^i][^comment]",
        "[^i]: One slice.",
        "[^comment]: Comment by Ida: Really?",
    ]


def test_tracked_changes_are_accepted_and_said(read):
    deleted = "<w:del><w:r><w:delText>ten</w:delText></w:r></w:del>"
    gone = numbered(deleted).replace("</w:pPr>", "<w:rPr><w:del/></w:rPr></w:pPr>")
    body = gone + numbered(run("Wait ") + deleted + f"<w:ins>{run('six')}</w:ins>" + run(" days"))
    document = read("a.docx", word(body, numbering=CONTRACT))
    assert (document.lines[0], "tracked changes" in document.gap) == ("1. Wait six days", True)


def test_a_merged_cell_stands_in_each_of_its_places(read):
    down, covered = cell("North", '<w:vMerge w:val="restart"/>'), cell("", "<w:vMerge/>")
    wide = '<w:gridSpan w:val="2"/>'
    rows = [
        ["", cell("Fare", wide)],
        ["Zone", "Day", "Night"],
        [down, "2", "3"],
        [covered, cell("shut", wide)],
    ]
    found = passage_with(read("a.docx", word(table(*rows))), "shut")
    assert (found.quote, found.header) == ("North | shut | shut", "Zone | Fare Day | Fare Night")


def test_a_table_in_a_cell_keeps_its_rows_and_each_table_its_header(read):
    inner = table(["Size", "Cost"], ["S", ""], ["M", "4"])
    document = read(
        "a.docx", word(table(["Item", "Sizes", "Stock"], ["Hat", inner, "9"], ["Tie", "one", "2"]))
    )
    assert [line for line in document.lines if line][1:] == [
        "Hat | ",
        "Size | Cost",
        "S | ",
        "M | 4",
        " |  | 9",
        "Tie | one | 2",
    ]
    assert [passage_with(document, text).header for text in ("M |", "Tie")] == [
        "Size | Cost",
        "Item | Sizes | Stock",
    ]


def test_a_text_box_is_read_once_and_splits_no_word():
    box = f"<w:pict><w:txbxContent>{paragraph('Aside')}</w:txbxContent></w:pict>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    body = paragraph("Green", f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>", "house")
    assert shown(body) == ["Greenhouse", "Aside"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("part.html", "<p>Keys &amp; locks</p>"),
        (
            "part.mht",
            "MIME-Version: 1.0\nContent-Type: text/html\n"
            "Content-Transfer-Encoding: quoted-printable\n\nKeys =26 locks",
        ),
        ("part.txt", "Keys & locks"),
        ("part.docx", word(paragraph("Keys &amp; locks"))),
    ],
    ids=lambda value: value[:9] if isinstance(value, str) else "",
)
def test_an_embedded_file_is_read_in_its_place(name, content):
    body = paragraph("Before") + f'<w:altChunk r:id="{name}"/>' + paragraph("After")
    assert shown(body, linked=[("aFChunk", name, content)]) == ["Before", "Keys & locks", "After"]


def test_a_strict_file_with_a_dangling_link_opens():
    usual = zipfile.ZipFile(
        io.BytesIO(word(numbered("Yes"), [("image", "lost.png", None)], numbering=CONTRACT))
    )
    old, new = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    strict = {name: usual.read(name).replace(old, new).replace(b"/2006/", b"/") for name in usual.namelist()}
    assert lines_of("a.docx", zipped(strict)) == ["1. Yes"]


def test_a_page_footer_is_read_once_without_its_page_number(read):
    footer = word(paragraph("Draft, not agreed") + paragraph("Page ", field("PAGE", result="1")))
    footer = zipfile.ZipFile(io.BytesIO(footer)).read("main.xml")
    body = paragraph("Text") + '<w:sectPr><w:footerReference r:id="foot.xml"/></w:sectPr>' * 2
    last = read("a.docx", word(body, [("footer", "foot.xml", footer)])).passages[-1]
    assert (last.heading, last.quote) == ("Page headers and footers", "Draft, not agreed")
