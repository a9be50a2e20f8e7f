from pathlib import Path

import pytest
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from chapterverse.errors import InputError
from chapterverse.forms.columns import read_columns
from chapterverse.forms.questionnaire import read_questionnaire

EXAMPLES = Path(__file__).parents[2] / "examples"
MFA, LOGS = "Do you use MFA?", "Are logs kept, and for how long?"
HEADER = ["ID", "Question", "Answer"]
FORM = [HEADER, ["1.1", MFA], ["1.10", LOGS]]


def asked(form):
    return [(each.row, each.text) for each in form.questions]


def test_the_examples():
    form = read_questionnaire(EXAMPLES / "questionnaire.xlsx")
    assert form.found == (
        'Sheet "Questions", header in row 3: questions in column B ("Question"), ids in A ("No."), '
        'answers in C ("Answer"), comments in D ("Comments"). '
        "12 questions: 11 to answer (5 with a drop-down), 1 answered already."
    )
    assert form.notices == []
    home = form.questions[3]
    assert (home.row, home.section, home.answer) == ("1.4", "Working conditions", "Yes")
    assert home.options == ["Yes", "No", "Partly"]
    types = [each.type for each in read_columns(EXAMPLES / "contract-columns.csv")]
    assert types == ["date", "yes_no", "number", "money", "choice"]


@pytest.mark.parametrize(
    "text",
    [
        f'ID,Question,Answer\n1.1,{MFA},\n1.10,"{LOGS}",\n',
        f'ID, Question, Answer\n1.1, {MFA}, \n1.10, "{LOGS}", \n',
        f"Vendor questions\r\nNeed help? Write to us.\r\n\r\nid;QUESTION;answer\r\n"
        f"1.1;{MFA}\r\n;;\r\n1.10;{LOGS};\r\n",
        f"Nr.\tFrage\tAntwort\r1.1\t{MFA}\t\r1.10\t{LOGS}\t\r",
        f"sep=;\nquestion_id;question_text;vendorResponse\n1.1;{MFA};\n1.10;{LOGS};\n",
        f"编号;问题;回答\n1.1;{MFA};\n1.10;{LOGS};\n",
        f"Sıra;Soru;Cevap\n1.1;{MFA};\n1.10;{LOGS};\n",
        f"Ref;Topic / question;Compliant?\n1.1;{MFA};\n1.10;{LOGS};\n",
        f"#;Question;Yes/No;Response\n1.1;{MFA};;\n1.10;{LOGS};;\n",
        f"ID;Question;Response;Expected answer;Guidance\n"
        f"1.1;{MFA};;Yes;Who? When?\n1.10;{LOGS};;Yes;Why so?\n",
        f"ID;Question\n1.1;{MFA}\n1.10;{LOGS}\n",
        f"1.1;{MFA}\n1.10;{LOGS}\n",
        f"ID;Question;Answer\n1.1;{MFA};\nID;Question;Answer\n1.10;{LOGS};\n",
    ],
)
def test_a_csv_file_as_people_save_it(saved, text):
    form = read_questionnaire(saved(text))
    assert asked(form) == [("1.1", MFA), ("1.10", LOGS)]
    assert form.layout.answer == 2
    assert [each.answer for each in form.questions] == ["", ""]


@pytest.mark.parametrize("top", ["", "Questions\n"])
@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_a_plain_list_is_not_cut_at_its_commas(saved, top, space):
    lines = [line.replace(" ", space) for line in (LOGS, "If so, where?", "Describe your backups.")]
    form = read_questionnaire(saved(top + "\n".join(lines)))
    assert asked(form) == [(str(at), line) for at, line in enumerate(lines, 2 if top else 1)]


@pytest.mark.parametrize("top", [[], [["No.", "Requirement", "Response"]], [["Sıra", "Şart", "Cevap"]]])
def test_statements_are_asked_too(saved, top):
    rows = [["1", "The supplier has an incident response plan"], ["2", "All data is encrypted at rest."]]
    cover = [["Please read this first."], ["Return it to the buyer by the end of May."]]
    form = read_questionnaire(saved({"Form": top + rows} | ({"Cover": cover} if top else {})))
    assert asked(form) == [tuple(row) for row in rows]
    assert form.layout.answer == 2


def test_ids_and_wording_are_as_the_sheet_shows_them(saved):
    def formats(book):
        book["Form"]["A2"].number_format, book["Form"]["A3"].number_format = "0.00", "000"

    rows = [
        HEADER,
        [1.1, "Which of these?\na) this\nb) that"],
        [7, MFA],
        ["4", LOGS],
        ["4", MFA],
        [None, LOGS],
    ]
    form = read_questionnaire(saved({"Form": [*rows, ["6", MFA], [None, MFA]]}, formats))
    assert [each.row for each in form.questions] == [
        "1.10",
        "007",
        "4 (row 4)",
        "4 (row 5)",
        "row 6",
        "6",
        "8",
    ]
    assert form.questions[0].text == rows[1][1]


@pytest.mark.parametrize(
    "heading", [["Incident response"], [None, "Incident response"], ["2", "Incident response"]]
)
def test_a_section_row_is_not_asked(saved, heading):
    form = read_questionnaire(
        saved({"Form": [HEADER, ["1.1", MFA], [], heading, ["2.1", LOGS], ["2.2", "Owner"]]})
    )
    assert [(each.row, each.section.removeprefix("2 ")) for each in form.questions] == [
        ("1.1", ""),
        ("2.1", "Incident response"),
        ("2.2", "Incident response"),
    ]
    said = ['Not asked, taken for section headings: row 4 ("Incident response").']
    assert form.notices == (said if heading[1:] else [])


def test_without_ids_bold_marks_a_section_and_fields_are_asked(saved):
    def bold(book):
        book["Form"]["A2"].font = Font(bold=True)

    rows = [["Question", "Answer"], ["About you"], ["Company name"], [MFA], [LOGS]]
    form = read_questionnaire(saved({"Form": rows}, bold))
    assert [(each.text, each.section) for each in form.questions] == [
        (row[0], "About you") for row in rows[2:]
    ]


def test_merged_cells(saved):
    def merge(book):
        for area in ("A2:A3", "B1:C1", "B2:C2", "B3:C3", "B4:D4", "D5:D6"):
            book["Form"].merge_cells(area)

    rows = [["Domain", "Question", None, "Answer"], ["Access", MFA], [None, LOGS], [None, "Backups"]]
    form = read_questionnaire(
        saved({"Form": [*rows, [None, "Is there one?"], [None, "Is it tested?"]]}, merge)
    )
    assert [(each.row, each.section) for each in form.questions] == [
        ("2", "Access"),
        ("3", "Access"),
        ("5", "Backups"),
    ]
    assert form.notices == ['Not asked, without an answer cell of their own: row 6 ("Is it tested?").']


def test_a_header_for_each_section_and_questions_above_the_first(saved):
    rows = [["GEN-1", "Company name"], ["Required questions", None, "Answer", "Notes"], ["ACC-1", MFA]]
    form = read_questionnaire(saved({"Form": [*rows, ["Logging", None, "Answer", "Notes"], ["LOG-1", LOGS]]}))
    sections = {each.row: each.section for each in form.questions}
    assert sections == {"GEN-1": "", "ACC-1": "Required questions", "LOG-1": "Logging"}


def test_a_second_table_with_other_columns_is_not_misread(saved):
    form = read_questionnaire(
        saved({"Form": [*FORM, ["ID", "Area", "Question", "Answer"], ["2", "Logs", MFA]]})
    )
    assert asked(form) == [("1.1", MFA), ("1.10", LOGS)]
    assert form.notices == ['Not asked, in a second table with other columns: rows 4 ("Area"), 5 ("Logs").']


def test_a_line_above_a_list_does_not_make_its_ids_the_answers(saved):
    form = read_questionnaire(saved(f"Response due;Friday\n1;{MFA}\n2;{LOGS}\n"))
    assert [(each.row, each.answer) for each in form.questions] == [("1", ""), ("2", "")]


def test_a_flag_may_name_a_header_that_is_a_letter(saved):
    layout = read_questionnaire(saved(f"Q,N,A\n{MFA},,\n"), None, "Q", "A").layout
    assert (layout.question, layout.answer) == (0, 2)


def test_what_is_passed_over_is_said(saved):
    def hide(book):
        book["Old"].sheet_state, book["Form"].row_dimensions[3].hidden = "hidden", True

    rows = [*FORM, ["Is this one misplaced?"], ["2", "Is it chosen?", "Select..."]]
    sheets = {"Cover": [["Field", "Response"], ["Company name"]], "Old": FORM, "Form": rows}
    form = read_questionnaire(file := saved(sheets | {"FAQ": [HEADER, ["1", "Why ask?", "To know."]]}, hide))
    assert [each.row for each in form.questions] == ["1.1", "2"]
    for words in (
        '"FAQ" (1)',
        'for questions: "Old"',
        "hidden: row 3",
        "column: row 4",
        'row 5 ("Select...")',
    ):
        assert words in " ".join(form.notices)
    assert len(read_questionnaire(file, sheet="old").questions) == 2


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ('"Yes, No,N/A"', ["Yes", "No", "N/A"]),
        ("'Our lists'!$A$2:$A$9", ["Full", "None"]),
        ("Levels", ["Full", "None"]),
        ("'Our lists'!$A:$A", ["Level", "Full", "None"]),
        ('INDIRECT("Scale[Level]")', ["Full", "None"]),
        ("'Our lists'!$A2", ["None"]),
        ("OFFSET(A1,0,0,2)", []),
    ],
)
def test_drop_downs(saved, source, options):
    def add(book):
        book["Form"].add_data_validation(DataValidation("list", formula1=source, sqref="C2:C3"))
        book.defined_names["levels"] = DefinedName("levels", attr_text="'Our lists'!$A$2:$A$3")
        book["Our lists"].add_table(Table(displayName="Scale", ref="A1:A3"))

    form = read_questionnaire(saved({"Form": FORM, "Our lists": [["Level"], ["Full"], ["None"]]}, add))
    assert form.questions[1].options == options
    assert any("could not be read" in notice for notice in form.notices) == (not options)


@pytest.mark.parametrize(
    ("sheets", "cause", "flags", "columns"),
    [
        ({"A": FORM, "B": FORM}, r'"A" \(2\), "B" \(2\). Choose with --sheet', {"sheet": "b"}, (1, 2)),
        (
            {"A": [["Question", "Frage"], [MFA, LOGS]]},
            "--question-column",
            {"question_column": "frage"},
            (1, 2),
        ),
        (
            {"A": [["Question", "Text"], ["Logs", LOGS]]},
            "--question-column",
            {"question_column": "B"},
            (1, 2),
        ),
        (
            {"A": [["Question", "Answer 1", "Answer 2"], [MFA]]},
            "--answer-column",
            {"answer_column": "c"},
            (0, 2),
        ),
        ({"A": [["Question", "Acme"], [MFA]]}, "C would be a new", {"answer_column": "Acme"}, (0, 1)),
        ({"A": [["Soru", "Cevap", "Açıklama"], [MFA]]}, "--answer-column", {"answer_column": "D"}, (0, 3)),
        ({"A": [[MFA, "See the policy"], [LOGS]]}, "--answer-column", {"answer_column": "B"}, (0, 1)),
    ],
)
def test_an_ambiguity_names_the_flag_that_settles_it(saved, sheets, cause, flags, columns):
    with pytest.raises(InputError, match=cause):
        read_questionnaire(file := saved(sheets))
    layout = read_questionnaire(file, **flags).layout
    assert (layout.question, layout.answer) == columns


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        ({"Form": FORM}, {"sheet": "Other"}, 'names no sheet. The sheets are "Form"'),
        ({"Cover": [["Hello"]], "Form": FORM}, {"question_column": "Item"}, r'The columns are A \("ID"\), B'),
        ({"Form": FORM}, {"answer_column": "B"}, "cannot take the answers"),
        ({"A": [[1]], "B": []}, {}, "No visible sheet has questions"),
        (f"Question\n{MFA}", {"sheet": "A"}, "has no sheets"),
        ("ID,Question,Answer\n", {}, "No questions were found"),
        (f"ID,Question,Answer\n1,{MFA},\n2,{LOGS}\n", {}, 'Row 3 seems to be cut at a ","'),
        (f'ID,Question,Answer\n1,"{MFA},\n2,Why?,\n', {}, "row 2 has a quotation mark"),
        ("", {}, "it is empty"),
        (b"PK\x03\x04 cut short", {}, "the workbook is corrupt"),
        (b"%PDF-1.7", {}, "only XLSX and CSV"),
        ((Path(__file__).parents[1] / "corpus/saved/seeds.xls").read_bytes(), {}, "save it as XLSX"),
        ((Path(__file__).parents[1] / "corpus/saved/seeds.ods").read_bytes(), {}, "save it as XLSX"),
        ((EXAMPLES / "contracts/kiln-maintenance.docx").read_bytes(), {}, "only XLSX and CSV"),
        (f"{MFA}\n" * 2001, {}, "2,001 questions, over the limit of 2,000"),
        (f"{MFA}\n" * 20_001, {}, "20,001 rows"),
        (MFA + "\n" * 1_100_000, {}, "more lines than a sheet"),
        ("a" * 20_000_001, {}, "over the limit of 20 MB"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(saved, content, flags, cause):
    with pytest.raises(InputError, match=cause) as error:
        read_questionnaire(saved(content), **flags)
    assert "\n" not in str(error.value)
