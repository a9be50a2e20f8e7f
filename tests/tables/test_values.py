import pytest

from chapterverse.state import Column, Money
from chapterverse.tables.values import read_value, value_text


def column(kind):
    return Column(name="c", question="?", type=kind, options=["N/A", "In part"] * (kind == "choice"))


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("yes_no", "**No.**", False),
        ("number", "-1,250.50", -1250.5),
        ("number", "2.5 million", 2_500_000),
        ("number", "0", 0),
        ("money", "€1.1 Billion", Money(amount=1_100_000_000, currency="EUR")),
        ("money", "USD -21,412 thousand", Money(amount=-21_412_000, currency="USD")),
        ("money", "50 CHF", Money(amount=50, currency="CHF")),
        ("money", "$5", Money(amount=5, currency="$")),
        ("date", "2024-02", "2024-02"),
        ("date", "2024-02-29.", "2024-02-29"),
        ("money", "1\u00a0200 €.", Money(amount=1200, currency="EUR")),
        ("choice", "in PART", "In part"),
        ("list", "a, b; c;", ["a, b", "c"]),
    ],
)
def test_a_value_is_read_and_reads_back(kind, text, value):
    assert read_value(text, column(kind)) == value == read_value(value_text(value), column(kind))


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("yes_no", "partly"),
        ("number", "1,25"),
        ("number", "30-60"),
        ("number", "3 months"),
        ("money", "USD 5 or 6"),
        ("date", "01/02/2024"),
        ("date", "2023-02-30"),
        ("choice", "Yes"),
        ("text", " "),
    ],
)
def test_what_would_be_a_guess_is_refused(kind, text):
    with pytest.raises(ValueError):
        read_value(text, column(kind))


@pytest.mark.parametrize(
    ("question", "text", "value"),
    [
        ("How many days is the notice?", "1 day", 1),
        ("What is the term, in months?", "24 months", 24),
        ("Combien de jours dure le préavis ?", "1\u202f200 jours", 1200),
        ("通知期是多少天？", "30天", 30),
        ("How many days after the month ends?", "1 month", None),
        ("What is the notice in year 2?", "1 year", None),
    ],
)
def test_a_number_may_carry_only_the_unit_that_was_asked_for(question, text, value):
    asked = column("number").but(question=question)
    if value is None:
        with pytest.raises(ValueError):
            read_value(text, asked)
    else:
        assert read_value(text, asked) == value
