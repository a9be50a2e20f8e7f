import csv
import io
import zipfile
from xml.etree.ElementTree import canonicalize

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from office import zipped
from PIL import Image

from chapterverse.errors import InputError
from chapterverse.forms.filling import losses
from chapterverse.forms.questionnaire import read_questionnaire
from chapterverse.text.safe import plain

MFA, LOGS = "Do you use MFA?", "Are logs kept?"
FORM = [["ID", "Question", "Answer"], ["1.10", MFA], ["007", LOGS]]
OURS = ["Support", "Quote", "Source"]
EVIDENCE = ["stated", "We do.", "a.md:3"]
SHEET = "xl/worksheets/sheet2.xml"
EXTENSION = (
    '<extLst><ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}" '
    'xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main">'
    '<x14:dataValidations xmlns:xm="http://schemas.microsoft.com/office/excel/2006/main">'
    '<x14:dataValidation type="list"><x14:formula1><xm:f>Lists!$A$1:$A$2</xm:f></x14:formula1>'
    "<xm:sqref>C4</xm:sqref></x14:dataValidation></x14:dataValidations></ext></extLst>"
)


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def values(sheet):
    return [["" if value is None else value for value in row] for row in sheet.values]


@pytest.fixture
def rich(saved):
    """A form with all that a workbook library is apt to drop."""
    Image.new("RGB", (20, 20)).save(logo := io.BytesIO(), "PNG")
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        lists, sheet = book.add_worksheet("Lists"), book.add_worksheet("Form")
        lists.write_column(0, 0, [1, 2])
        sheet.merge_range("A1:D1", "Review", book.add_format())
        head = book.add_format({"bold": True, "bg_color": "#112233"})
        names = [{"header": name, "header_format": head} for name in ("ID", "Question", "Answer", "Comments")]
        rows = [["1", MFA], ["2", LOGS, None, "Ours"], ["3", "Is it done?", "No"], ["4", "Is it derived?"]]
        sheet.add_table("A2:D6", {"columns": names, "data": rows})
        sheet.write_blank("C3", None, book.add_format({"bg_color": "#ABCDEF"}))
        sheet.write_formula("C6", '=IF(C5="Yes","Yes","")', None, "")
        sheet.write_formula("C8", "=COUNTA(C3:C6)", None, 2)
        sheet.set_column("B:D", 31)
        sheet.set_column("E:XFD", None, None, {"hidden": True})
        sheet.data_validation("C3", {"validate": "list", "source": ["Yes", "No"]})
        sheet.conditional_format("C3:C6", {"type": "no_blanks", "format": head})
        sheet.insert_image("A10", "logo.png", {"image_data": logo})
        sheet.write_comment("B3", "A note")
    content = parts(out.getvalue())
    content[SHEET] = content[SHEET].replace(b"</worksheet>", f"{EXTENSION}</worksheet>".encode())
    return saved(zipped(content))


@pytest.mark.filterwarnings("ignore:Data Validation extension")
def test_the_copy_keeps_all_that_the_form_has(rich, fill, opened):
    before = rich.read_bytes()
    form = read_questionnaire(rich)
    assert [(each.options, each.answer) for each in form.questions] == [
        (["Yes", "No"], ""),
        (["1", "2"], ""),
        ([], "No"),
        ([], "(a formula)"),
    ]
    copy = fill(rich, detail="Since May.", rows={"2": {"answer": "2", "doubt": True}})
    assert rich.read_bytes() == before and losses(form, ".xlsx") == []
    old, new = parts(before), parts(copy)
    assert list(old) == list(new)
    assert {name for name in old if old[name] != new[name]} <= {SHEET, "xl/styles.xml", "xl/workbook.xml"}
    rules = [canonicalize(each[SHEET].decode()).partition("</sheetData>")[2] for each in (old, new)]
    assert rules[0] == rules[1] and "Lists!$A$1" in rules[1]
    sheet = opened(copy)["Form"]
    assert values(sheet)[1:6] == [
        ["ID", "Question", "Answer", "Comments", "Detail", *OURS],
        ["1", MFA, "Yes", "Since May.", "", *EVIDENCE],
        ["2", LOGS, 2, "Ours", "Since May.", *EVIDENCE],
        ["3", "Is it done?", "No", *[""] * 5],
        ["4", "Is it derived?", '=IF(C5="Yes","Yes","")', *[""] * 5],
    ]
    assert opened(copy, data_only=True)["Form"]["C8"].value == 2
    colours = [sheet[name].fill.fgColor.rgb for name in ("C3", "F2", "F3", "F4")]
    assert colours == ["FFABCDEF", "FF112233", "00000000", "FFFFE699"]
    assert sheet["F2"].font.b and sheet["G3"].alignment.wrap_text
    columns = [(name, round(each.width), each.hidden) for name, each in sheet.column_dimensions.items()]
    assert columns[:4] == [("B", 32, False), ("E", 50, False), ("F", 22, False), ("G", 60, False)]
    assert columns[-1][::2] == ("I", True)


def test_what_a_csv_copy_loses_is_named(rich, fill):
    assert losses(read_questionnaire(rich), ".csv") == [
        'A CSV copy loses the other sheet ("Lists"), formulas (their values stay), merged cells, drop-downs, '
        "pictures and charts, notes on cells, all formatting."
    ]
    rows = fill(rich, ".csv", rows={"2": {"answer": "1"}}).decode("utf-8-sig").splitlines()
    assert (rows[2], rows[7]) == (f"1,{MFA},Yes,,stated,We do.,a.md:3", ",,2,,,,")
    with pytest.raises(InputError, match=r"\.xlsx or \.csv"):
        losses(read_questionnaire(rich), ".pdf")


def test_macros_are_named_and_left_out(saved, fill):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["Question", MFA])
        book.add_vba_project(io.BytesIO(b"macros"), is_stream=True)
    file = saved(out.getvalue(), name="form.xlsm")
    assert losses(read_questionnaire(file), ".xlsx") == ["The copy has no macros."]
    copy = parts(fill(file))
    assert [name for name, data in copy.items() if b"vbaProject" in name.encode() + data] == []
    assert b"spreadsheetml.sheet.main+xml" in copy["[Content_Types].xml"]


def test_saved_results_are_worked_out_again_on_opening(saved, fill, opened):
    def unset(book):
        book.calculation = None

    copy = fill(saved({"Form": FORM, "Score": [["=COUNTA(Form!C2:C3)"]]}, unset))
    assert b'<calcPr fullCalcOnLoad="1"/>' in parts(copy)["xl/workbook.xml"]
    assert opened(copy)["Score"]["A1"].value == "=COUNTA(Form!C2:C3)"


def test_an_answer_outside_the_drop_down_is_left_for_a_person(rich, fill):
    rows = fill(rich, ".csv", answer="Mostly", rows={"1": {"answer": "yes "}}).decode().splitlines()
    assert rows[2].startswith(f"1,{MFA},Yes,")
    assert rows[3].startswith(f"2,{LOGS},,Ours,Mostly,stated; no option fits: for a person,")


def test_columns_for_yes_and_no_get_a_tick(saved, fill, opened):
    top = [["Question", "Answers", None, None, "Notes"], [None, "Yes", "No", "N/A"]]
    file = saved({"Form": [*top, [MFA], [LOGS, None, None, "x"]]})
    assert [(each.options, each.answer) for each in read_questionnaire(file).questions] == [
        (["Yes", "No", "N/A"], ""),
        (["Yes", "No", "N/A"], "N/A"),
    ]
    rows = values(opened(fill(file, answer="No", detail="Not yet.")).active)
    assert rows[2:] == [[MFA, "", "X", "", "Not yet.", *EVIDENCE], [LOGS, "", "", "x", *[""] * 4]]


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
@pytest.mark.parametrize(
    "header", [["ID", "Question"], ["ID", "Question", "Answer"], ["Sıra", "Soru", "Cevap"]]
)
def test_filling_again_reuses_the_new_columns(saved, fill, opened, suffix, header):
    missing = {"answer": "", "support": "not found", "quote": "Is it this?", "doubt": True}
    first = fill(saved({"Form": [header, *FORM[1:]]}), suffix, rows={"007": missing})
    sheet = opened(fill(saved(first), answer="No", quote="")).active
    assert values(sheet) == [
        [*header, "Answer"][:3] + OURS,
        ["1.10", MFA, "Yes", *EVIDENCE],
        ["007", LOGS, "No", "stated", "", "a.md:3"],
    ]
    assert sheet["D3"].fill.patternType is None


def test_a_forms_own_source_column_is_not_taken_for_ours(saved, fill):
    copy = fill(saved(f"Question,Source,Answer\n{MFA},ISO 27001,\n"), ".csv")
    assert (
        copy.decode()
        == f"Question,Source,Answer,Support,Quote,Source\n{MFA},ISO 27001,Yes,stated,We do.,a.md:3\n"
    )


def test_a_bare_form_becomes_readable(saved, fill, opened):
    sheet = opened(fill(saved({"Form": FORM}), answer="word " * 40)).active
    assert [sheet.column_dimensions[name].width for name in "BC"] == [55, 55]
    assert sheet["C2"].alignment.wrap_text and sheet.row_dimensions[2].height >= 60


@pytest.mark.parametrize(
    ("encoding", "answer", "written"),
    [
        ("cp1252", "Sí", "cp1252"),
        ("cp1252", "是", "utf-8-sig"),
        ("utf-8", "是", "utf-8"),
        ("utf-16", "是", "utf-16"),
    ],
)
def test_a_csv_copy_keeps_its_manner(saved, fill, encoding, answer, written):
    question = "Les données sont-elles chiffrées à côté du système ?"
    file = saved(
        f'sep=;\r\nN°;Question;Réponse\r\n\r\n1;{question};\r\n2;"Où ?\nQuand ?";=A1\r\n'.encode(encoding)
    )
    assert fill(file, ".csv", answer=answer, quote="a;\nb") == (
        "sep=;\r\nN°;Question;Réponse;Support;Quote;Source\r\n\r\n"
        f'1;{question};{answer};stated;"a;\nb";a.md:3\r\n2;"Où ?\nQuand ?";=A1;;;\r\n'
    ).encode(written)
    assert bool(losses(read_questionnaire(file), ".csv")) == (encoding == "cp1252")


@pytest.mark.parametrize("text", ["=1+1", "+A1", "- a point", "@SUM(A1)"])
def test_our_text_is_never_a_formula(saved, fill, opened, text):
    file = saved({"Form": FORM})
    sheet = opened(fill(file, answer=text, quote=text)).active
    assert [(sheet[name].value, sheet[name].data_type) for name in ("C2", "E2")] == [(text, "s")] * 2
    row = list(csv.reader(fill(file, ".csv", answer=text, quote=text).decode().splitlines()))[1]
    assert row[2] == row[4] == f"'{text}"


def test_a_long_text_is_cut_to_what_excel_takes(saved, fill, opened):
    quote = opened(fill(saved({"Form": FORM}), quote="a" + "😀" * 20_000)).active["E2"].value
    assert 32_700 < len(quote.encode("utf-16-le")) / 2 <= 32_767 and quote.endswith("😀 … (cut)")


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["a", "<&", '"', "\x00", "\x1b[31m", "\ud800", "_x0041_", "年"]), max_size=6))
def test_any_text_is_read_back(saved, fill, pieces):
    answer = f"A{''.join(pieces)}"
    copy = saved(fill(saved("Question,Answer\nIs it so?,\n"), answer=answer + "\uffff"))
    assert read_questionnaire(copy).questions[0].answer == plain(answer)
