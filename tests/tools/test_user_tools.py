import json

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.tools import StructuredTool

from chapterverse.state import Call
from chapterverse.tools import user_tools as own


def outcome_of(returned, purpose="", is_action=False):
    def tool():
        """A tool."""
        if isinstance(returned, Exception):
            raise returned
        return returned

    call = Call(id="1", name="tool", args={}, is_action=is_action)
    return own.run(StructuredTool.from_function(tool), call, purpose)


@pytest.mark.parametrize(
    ("metadata", "acts"),
    [
        (None, True),
        ({"read_only": "no"}, True),
        ({"read_only": True}, False),
        ({"readOnlyHint": True}, False),
    ],
)
def test_a_tool_is_an_action_unless_it_says_otherwise(metadata, acts):
    assert own.is_action(StructuredTool.from_function(lambda: 0, description="-", metadata=metadata)) is acts


@pytest.mark.parametrize(
    ("returned", "quote"),
    [
        ({"city": "東京"}, '{"city": "東京"}'),
        (["40", "0"], "40\n0"),
        (
            [{"type": "text", "text": "A map."}, {"type": "image", "base64": "AA"}],
            "A map.\n(image, not shown)",
        ),
        (0, "0"),
        (" \n", "(The tool returned nothing.)"),
        ("half \ud83d", "half ?"),
    ],
)
def test_what_a_tool_returns_becomes_text(returned, quote):
    assert [(item.quote, item.error) for item in outcome_of(returned).evidence] == [(quote, False)]


@given(st.lists(st.tuples(st.text("ab ,.}\n。", max_size=9), st.integers(1, 400)), max_size=12))
def test_parts_are_bounded_and_verbatim_and_nothing_is_lost_unsaid(runs):
    text = "x" + "".join(piece * times for piece, times in runs)
    outcome = outcome_of(text)
    quotes = [item.quote for item in outcome.evidence]
    assert len(quotes) <= own.PARTS and all(q in text and len(q) <= own.PART_CHARACTERS for q in quotes)
    assert ("".join("".join(quotes).split()) != "".join(text.split())) == bool(outcome.note)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_record_is_not_parted_from_its_price(indent):
    records = [{"flight": f"F{n}", "note": "Direct. " * (n % 5), "price": 900 + n} for n in range(40)]
    quotes = [item.quote for item in outcome_of(json.dumps(records, indent=indent)).evidence]
    assert len(quotes) > 2 and all(quote.count("{") == quote.count("}") for quote in quotes)


@pytest.mark.parametrize(
    ("purpose", "line"), [("the price of the zither", "Zither: 7."), ("古筝多少钱", "古筝七元")]
)
def test_rare_words_choose_the_parts_of_a_long_result(purpose, line):
    filler = "The price of the thing is low.\n" * 900
    assert any(line in item.quote for item in outcome_of(f"{filler}{line}\n{filler}", purpose).evidence)


def test_a_long_error_is_bounded():
    [item] = outcome_of(ValueError("no " * 9_000), is_action=True).evidence
    assert item.error and item.quote.startswith("ValueError: no") and len(item.quote) <= own.PART_CHARACTERS


@pytest.mark.parametrize("error", [TimeoutError(), ConnectionResetError(), httpx.ReadTimeout("late")])
def test_silence_is_a_lookups_failure_but_leaves_an_action_in_doubt(error):
    assert outcome_of(error).evidence[0].error
    with pytest.raises(own.OutcomeUnknown):
        outcome_of(error, is_action=True)
