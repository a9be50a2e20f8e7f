"""Generated documents, for property tests."""

from hypothesis import strategies as st

LINES = [
    *["", "", "", "   ", "---", "=====", "```", "```sh", "~~~", "# Title", "## Other part", ".. note::"],
    *["Do this:", "- one item.", "- one item.", "  - a nested item", "1. First step. Then more.", "Yes."],
    *[
        "| a | b |",
        "|---|---|",
        "| hotel | 140 |",
        "    indented = code(1)",
        "\tkey: value  ",
        "注意。请先申请。",
    ],
    "The same sentence stands twice. The same sentence stands twice. No.",
    "A line of prose that is long enough to have been wrapped at the margin by an",
    "editor, e.g. by Dr. Smith. It then goes on, and it ends with a full stop too.",
    "A form\x0cfeed and a\u2028separator. Two\u00a0words.",
]
texts = st.lists(st.sampled_from(LINES), min_size=1, max_size=25).map("\n".join)
names = st.sampled_from(["a.md", "a.md", "a.txt", "a.rst", "a.py", "a.csv"])
