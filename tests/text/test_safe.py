import json
import unicodedata
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chapterverse.report.labels import labels
from chapterverse.text.safe import csv_cell, exact, gist, one_line, plain


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[31mred\x1b[0m", "red"),
        ("\x1b]0;title\x07a", "a"),
        ("\x1b]8;;file:///a\x1b\\link\x1b]8;;\x1b\\", "link"),
        ("\x1b]never ends", "]never ends"),
        ("\x9b2Ja\x08", "a"),
        ("a\u202egnp.exe", "agnp.exe"),
        ("one\rtwo\r\n\tthree", "one two\n\tthree"),
        ("caf\udce9", "caf\ufffd"),
        ("年假 👩\u200d🔬 é", "年假 👩\u200d🔬 é"),
    ],
)
def test_plain(text, shown):
    assert plain(text) == shown


@given(st.text(st.characters(max_codepoint=0xA0)))
def test_one_line_holds_no_control_character(text):
    assert not [c for c in one_line(text) if unicodedata.category(c) == "Cc"]


@pytest.mark.parametrize("text", ["=1+1", "+44 20", "-1+A1", "- a point", "@name", " \t=A1", "＝A1"])
def test_a_csv_cell_is_never_a_formula(text):
    assert csv_cell(text) == f"'{text}"
    assert csv_cell(f"\x00{text}") == f"'{text}"


@pytest.mark.parametrize("text", ["", "a = b", "-12.5", "2026-01-31"])
def test_other_csv_cells_stay(text):
    assert csv_cell(text) == text


def test_the_gist_of_a_long_quote_starts_where_the_claim_is_borne_out():
    table = "| Oslo | 190 |\n| Lisbon | 140 |\n| Tokyo | 210 |"
    assert gist(table, "Lisbon hotels may cost 140.", room=30) == "… | Lisbon | 140 | | Tokyo | 210 |"
    assert gist(table, "Lisbon hotels may cost 140.", room=80).startswith("| Oslo")


def test_exact_arguments_show_what_is_invisible():
    arguments = {"to": "东京\u202e\u200b\x9b\U000e0041"}
    assert exact(arguments) == '{"to": "东京\\u202e\\u200b\\u009b\\udb40\\udc41"}'
    assert json.loads(exact(arguments)) == arguments


@pytest.mark.parametrize("language", ["fr", "zh-CN", "FR_ca", "de", "es-MX"])
def test_translations_have_the_same_keys_and_placeholders(language):
    def shape(value):
        if isinstance(value, str):
            return {name for _, name, _, _ in Formatter().parse(value) if name}
        return {key: shape(one) for key, one in value.items()} if isinstance(value, dict) else len(value)

    assert labels(language).nothing_found != labels("en").nothing_found
    given = labels(language).model_dump(exclude_unset=True)
    english = labels("en").model_dump(include=set(given) if language[:2] in ("de", "es") else None)
    assert shape(given) == shape(english)


def test_other_languages_get_english_labels():
    assert labels("fi").nothing_found == "The documents do not say."
