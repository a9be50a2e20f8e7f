import pytest

from chapterverse.text.numerals import figures


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("vierzehn Tage", {"vierzehn Tage": 14}),
        ("zweihundertfünfzig Seiten", {"zweihundertfünfzig": 250}),
        ("quince o treinta y dos", {"quince": 15, "treinta y dos": 32}),
        ("quatre-vingt-dix, vingt et un", {"quatre-vingt-dix": 90, "vingt et un": 21}),
        ("Two hundred and five", {"Two hundred and five": 205}),
        ("three and four", {"three": 3, "four": 4}),
        ("two dozen eggs", {"two dozen": 24}),
        ("тридцать", {"тридцать": 30}),
        ("5 million, or 五千三百", {"5 million": 5_000_000, "五千三百": 5_300}),
        ("someone often attends", {}),
    ],
)
def test_number_words_are_read(text, read):
    assert {each.text: max(each.values) for each in figures(text)} == read
