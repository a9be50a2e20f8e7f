import pytest
from office import lines_of, links, opendocument, package, passage_with, root, zipped

from chapterverse.corpus.formats.number_formats import shown

STYLES = root(
    "styleSheet",
    '<numFmts><numFmt numFmtId="164" formatCode="[$€-407]#,##0.00"/>'
    "</numFmts><fonts><font/><font><strike/></font></fonts>"
    '<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="9"/><xf numFmtId="14"/><xf fontId="1"/></cellXfs>',
)


def cell(value):
    if isinstance(value, tuple):
        return f'<c s="{value[1]}"><v>{value[0]}</v></c>'
    if isinstance(value, str):
        return value if value.startswith("<") else f'<c t="inlineStr"><is><t>{value}</t></is></c>'
    return f"<c><v>{value}</v></c>"


def sheet(*rows, before="", after=""):
    data = "".join(row if isinstance(row, str) else f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    return root("worksheet", f"{before}<sheetData>{data}</sheetData>{after}")


def workbook(strings="", settings="", others=None, **sheets):
    entries = "".join(
        f'<sheet name="{name}" r:id="{name}.xml" state="{"hidden" if name == "Secret" else "visible"}"/>'
        for name in sheets
    )
    linked = [("styles", "styles.xml", STYLES), ("sharedStrings", "strings.xml", root("sst", strings))]
    linked += [("worksheet", f"{name}.xml", content) for name, content in sheets.items()]
    return zipped(package(root("workbook", f"{settings}<sheets>{entries}</sheets>"), linked) | (others or {}))


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4012888888881881, "0", "4012888888881880"),  # Excel keeps 15 digits.
        (2.675, "0.00", "2.68"),
        (0.075, "0.0%", "7.5%"),
        (-1234.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "($1,234.50)"),
        (-1234.5, "#,##0 [$€-40C]", "-1,235 €"),
        (0, '#,##0;-#,##0;"nil"', "nil"),
        (42, "00000", "00042"),
        (2_500_000, '[>=1000000]0.0,,"M";0', "2.5M"),
        (-3, "[>=1000]0,;0", "-3"),
        (5551234567, "(###) ###-####", "(555) 123-4567"),
        (9.9999, "0.00E+00", "1.00E+01"),
        (1.25, "# ?/?", "1 1/4"),
        (7, ";;;", ""),
        (45352.75, "ddd d mmmm yyyy h:mm AM/PM", "Fri 1 March 2024 6:00 PM"),
        (45352, "dd/mm/yy", "01/03/24"),
        (1.5, "[h]:mm", "36:00"),
        (1e9, "yyyy", "1000000000"),
    ],
)
def test_a_number_is_shown_in_its_format(value, code, text):
    assert shown(value, code) == text


def test_values_are_as_the_sheet_shows_them():
    raised = (
        '<si><r><t>80</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r><rPh><t>x</t></rPh></si>'
    )
    row = [7, (1999.5, 1), (0.2, 2), (45352, 3), (30, 4), '<c t="b"><v>1</v></c>', '<c t="s"><v>0</v></c>']
    assert lines_of("a.xlsx", workbook(raised, Data=sheet(row))) == [
        "7 | €1,999.50 | 20% | 2024-03-01 | ~~30~~ | TRUE | 80²"
    ]
    mac = workbook(settings='<workbookPr date1904="1"/>', Data=sheet([(1, 3)]))
    assert lines_of("a.xlsx", mac) == ["1904-01-02"]


@pytest.mark.parametrize("above", [[], [["Parts"], []], [[], ["Parts"], ["Checked", "May"], []]])
@pytest.mark.parametrize("between", [[], [[]]])
def test_a_row_is_cited_by_its_cells_with_the_header(indexed, above, between):
    rows = [row for n in range(200) for row in ([f"part{n}", n, "", "kept dry"], *between)]
    data = workbook(First=sheet(["x"]), Stock=sheet(*above, ["Item", "Count", "Bin", "Note"], *rows))
    corpus = indexed({"a.XLSX": data})
    hit = corpus.search("part150", 1).hits[0].passage
    row, number = (
        passage_with(corpus.folder.document("a.XLSX"), "part150"),
        len(above) + 2 + 150 * (1 + len(between)),
    )
    assert (hit.sheet, hit.header) == ("Stock", "Item | Count | Bin | Note")
    assert (row.quote, row.cells) == ("part150 | 150 |  | kept dry", f"A{number}:D{number}")


def test_each_table_on_a_sheet_has_its_own_header(read):
    left = [["Van", "Seats"], ["red", 3], ["tan", 5], [], ["Driver", "Age"], ["Al", 40], ["Bo", 50]]
    left[5] += ["", "Depot", "Bays"]
    left[6] += ["", "East", 2]
    document = read("a.xlsx", workbook(Fleet=sheet(*left)))
    found = [passage_with(document, text) for text in ("tan", "Bo", "East")]
    assert [(each.header, each.cells) for each in found] == [
        ("Van | Seats", "A3:B3"),
        ("Driver | Age", "A7:B7"),
        ("Depot | Bays", "D7:E7"),
    ]


def test_merged_cells_label_their_rows_and_a_comment_follows_its_own():
    merged = '<mergeCells><mergeCell ref="A1:B1"/><mergeCell ref="A2:A3"/></mergeCells>'
    others = {
        "_rels/Data.xml.rels": links(("comments", "notes.xml")),
        "notes.xml": root("comments", '<comment ref="B3"><text><t>A guess</t></text></comment>'),
    }
    data = workbook(others=others, Data=sheet(["Title"], ["West", 1], ["", 2], after=merged))
    assert lines_of("a.xlsx", data) == [
        "Title",
        "West | 1",
        "West | 2[^comment]",
        "[^comment]: Comment: A guess",
    ]


def test_what_is_hidden_or_never_computed_is_named(read):
    hidden = f'<row hidden="1">{cell("old")}</row>'
    rows = sheet(
        ["a", "cost", "<c><f>1+1</f><v/></c>"],
        hidden,
        before='<cols><col min="2" max="2" hidden="1"/></cols>',
    )
    document = read("a.xlsx", workbook(Data=rows, Secret=sheet(["pay"])))
    assert document.lines == ["a | \ufffd", ""]
    assert all(
        part in document.gap for part in ("no saved result", "hidden rows", "hidden columns", "sheet Secret")
    )


def test_an_opendocument_sheet_counts_its_repeats(read):
    def row(inner, times=1):
        return f'<table:table-row table:number-rows-repeated="{times}">{inner}</table:table-row>'

    empty = '<table:table-cell table:number-columns-repeated="{}"/>'.format
    twice = (
        '<table:table-cell table:number-columns-repeated="2" office:value="0.5">'
        "<text:p>50 %</text:p></table:table-cell>"
    )
    rows = row(empty(1024), 3) + row(empty(2) + twice + empty(1000)) + row(empty(1024), 1_000_000)
    data = opendocument(
        f'<office:spreadsheet><table:table table:name="Rates">{rows}</table:table></office:spreadsheet>'
    )
    [found] = read("a.ods", data).passages
    assert (found.quote, found.sheet, found.cells) == ("50 % | 50 %", "Rates", "C4:D4")


def test_a_web_page_under_a_workbooks_name_is_read():
    assert lines_of("a.xls", b"<table><tr><td>Nut<td>4<tr><td>Bolt<td>9</table>") == ["Nut | 4", "Bolt | 9"]
