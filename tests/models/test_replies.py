import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage

from chapterverse.models.replies import BadReply, Reply, parse_reply


class Answer(Reply):
    answer: dict


@pytest.mark.parametrize("unit", ["{", '{"', '{"a":', '{"a":1,', '{"a":[', "{}", '{"a":"{', '{"\\"', "{ \n"])
def test_reading_a_reply_is_linear_in_its_length(monkeypatch, unit):
    """The decoder's work, that of its errors too, is bounded by the text that it is handed."""
    handed, decode = [], json.JSONDecoder.raw_decode
    monkeypatch.setattr(
        json.JSONDecoder,
        "raw_decode",
        lambda self, text, *at: handed.append(len(text)) or decode(self, text, *at),
    )
    with pytest.raises(BadReply):
        parse_reply(AIMessage(unit * (90_000 // len(unit))), Answer)
    assert sum(handed) <= 40 * 90_000


@given(st.integers(0, 300), st.text() | st.none() | st.booleans() | st.floats(allow_nan=False))
def test_an_object_is_read_wherever_a_window_cuts_it(padding, value):
    answer = {"pad": "x" * padding, "values": [value] * 30}
    text = f'{{"broken": ! {json.dumps({"answer": answer})} Done.'
    assert parse_reply(AIMessage(text), Answer).answer == answer
