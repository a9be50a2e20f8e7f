import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from chapterverse.errors import InputError
from chapterverse.forms.columns import checked, columns_text, parse_column, parse_columns, read_columns
from chapterverse.state import Column

RENEWS = Column(name="Renews", question="Does it renew, and when?", type="yes_no")
LAW = Column(name="Law", question="Which law governs?", type="choice", options=["Irish", "Dutch"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Term: How long?", ("Term", "How long?", None, [])),
        ("Term:How long: in months?", ("Term", "How long: in months?", None, [])),
        ("Cap (Currency): What is the cap?", ("Cap", "What is the cap?", "money", [])),
        ("Renews (Yes-No): Does it?", ("Renews", "Does it?", "yes_no", [])),
        ("Law (choice: a | b (c)): Which?", ("Law", "Which?", "choice", ["a", "b (c)"])),
        ("Term (months): How long?", ("Term (months)", "How long?", None, [])),
        ("Term (months) (number): How long?", ("Term (months)", "How long?", "number", [])),
        ("期限：多久？", ("期限", "多久？", None, [])),
        ("Who signs?", ("Who signs", "Who signs?", None, [])),
        ("Open at 9:30?", ("Open at 9:30", "Open at 9:30?", None, [])),
        ("Which is it: a or b?", ("Which is it: a or b", "Which is it: a or b?", None, [])),
        ("Who pays what: Who pays?", ("Who pays what", "Who pays?", None, [])),
    ],
)
def test_one_column(text, expected):
    column = parse_column(text)
    assert (column.name, column.question, column.type, column.options) == expected


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([RENEWS.model_dump(), LAW.model_dump()]),
        json.dumps({"columns": [RENEWS.model_dump(), LAW.model_dump()]}, indent=2),
        '[{"Name": "Renews", "Question": "Does it renew, and when?", "Type": "boolean"},'
        ' {"name": "Law", "question": "Which law governs?", "options": "Irish; Dutch"}]',
        'name,question,type,options\nRenews,"Does it renew, and when?",yes/no,\n'
        "Law,Which law governs?,,Irish|Dutch",
        'name, question, type, options\nRenews, "Does it renew, and when?", yes/no\n'
        "Law, Which law governs?, , Irish|Dutch",
        "Our columns\r\n\r\nTYPE;Notes;Question;Name;Options\r\nYes/No;x;Does it renew, and when?;Renews;\r\n"
        ";;;;\r\nChoice;;Which law governs?;Law;Irish, Dutch\r\n",
        "```text\n# Ours\n1. Renews (yes/no): Does it renew, and when?\n\n"
        "- Law (choice: Irish | Dutch): Which law governs?\n```\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_form_of_file_gives_the_same_columns(tmp_path, text, encoding):
    (file := tmp_path / "columns.txt").write_bytes(text.encode(encoding))
    assert read_columns(file) == [RENEWS, LAW]


def test_commas_in_a_list_of_questions_are_punctuation():
    lines = ["If it ends, who pays?", "Is the cap above 1,000?", '"Fees" means what, exactly?']
    assert [column.question for column in parse_columns("\n".join(lines))] == lines


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no columns"),
        ("A: One?\na: Two?", 'Two columns are named "A"'),
        ("A: One?\nB (choice): Two?", "Line 2: .*needs options"),
        ("A (mony): One?", 'unknown type "mony". The types are text, yes_no'),
        ("A (date: a | b): One?", "must be choice or list"),
        ("A:", "has no question"),
        ("\n".join(f"Question {n}?" for n in range(51)), "51 columns, over the limit of 50"),
        ('[{"name": "A", "question": "One?", "type": "colour"}]', 'Entry 1: .*unknown type "colour"'),
        ('[{"name": "A", "question": "One?", "typ": "date"}]', 'Did you mean "type"'),
        ('[{"name": "A", "question": ["One?"]}]', "Text was expected"),
        ('[{"name": "A",', "JSON is not valid"),
        ("A,One?,date\nB,Two?,text", "needs a header"),
        ("name,question\nA,If so, when?", "Row 2: It has more cells"),
        ('name,question\nA,"One?\nB,Two?', "row 2 has a quotation mark"),
    ],
)
def test_bad_columns_get_one_line(text, cause):
    with pytest.raises(InputError, match=cause) as error:
        parse_columns(text)
    assert "\n" not in str(error.value)


def test_a_file_is_named_and_limited(tmp_path):
    (file := tmp_path / "columns.json").write_text("Term: How long?")
    with pytest.raises(InputError, match=r"columns\.json: The JSON is not valid"):
        read_columns(file)
    file.write_text("a" * 1_000_001)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_columns(file)


def test_the_plan_shows_the_short_form():
    assert columns_text([RENEWS.but(queries=["renewal"]), LAW, parse_column("Who signs?")]).splitlines() == [
        "Renews (yes_no): Does it renew, and when?",
        "Law (choice: Irish | Dutch): Which law governs?",
        "Who signs?",
    ]


PIECES = [*'ab1:,;|()?"#{[- ', "question", "(date)", "1. ", "é"]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip)


@given(
    st.lists(
        st.builds(Column, name=TEXT, question=TEXT, type=st.none(), options=st.lists(TEXT, max_size=2)),
        min_size=1,
        max_size=3,
    )
)
def test_any_columns_are_read_back_exactly(columns):
    assume(len({" ".join(column.name.split()) for column in columns}) == len(columns))
    columns = checked(columns)
    assert parse_columns(columns_text(columns)) == columns
