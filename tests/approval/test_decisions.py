import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chapterverse.approval.decisions import Decision, read_decision

PLAN = {"todos": "t1: other"}


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        *((yes, "approve") for yes in (True, "yes", " Yes! ", "OK.", "oui", "好的", {"approved": True})),
        ({"type": "approve", "feedback": "", "edit": ""}, "approve"),
        ({"decisions": [{"type": "approve"}]}, "approve"),
        ([{"type": "accept", "args": {"action": "plan", "args": PLAN}}], "approve"),
        *(
            (no, "reject")
            for no in (False, "no", "Non.", {"approve": False}, [{"type": "ignore", "args": None}])
        ),
        ({"decisions": [{"type": "reject", "message": "No."}]}, "reject"),
        *(
            (odd, "unclear")
            for odd in (None, 1, "", " ", "?", [], {}, {"type": "maybe"}, {"type": "edit"}, "edit")
        ),
        ({"decisions": [{"type": "approve"}, {"type": "reject"}]}, "unclear"),
        ({"type": "approve", "feedback": "but add SSL"}, "unclear"),
        ('{"type": "approve"', "unclear"),
    ],
)
def test_an_answer_means_the_same_as_a_value_and_as_json_text(value, kind):
    assert (read_decision(value).kind, read_decision(json.dumps(value)).kind) == (kind, kind)


@pytest.mark.parametrize("text", ["No, also check SSL", "yes but add SSL", "ok, and proxies too"])
def test_anything_beyond_yes_or_no_is_feedback(text):
    shapes = [
        text,
        {"feedback": text},
        {"approved": False, "feedback": text},
        [{"type": "response", "args": text}],
        {"decisions": [{"type": "reject", "message": text}]},
    ]
    assert [read_decision(shape) for shape in shapes] == [Decision("feedback", text)] * 5


@pytest.mark.parametrize(
    "value",
    [
        {"decisions": [{"type": "edit", "edited_action": {"name": "plan", "args": PLAN}}]},
        [{"type": "edit", "args": {"action": "plan", "args": PLAN}}],
        {"type": "edit", "args": PLAN},
        {"edit": PLAN},
    ],
)
def test_edits_are_unwrapped(value):
    assert read_decision(value) == Decision("edit", PLAN)


KEYS = st.sampled_from(["type", "decisions", "args", "edit", "todos", "feedback", "content", "edited_action"])
ANYTHING = st.recursive(
    st.none() | st.integers() | st.text('{}[]"xz ,:'),
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)


@given(ANYTHING)
def test_nonsense_never_raises_and_never_approves(value):
    assert read_decision(value).kind != "approve"
