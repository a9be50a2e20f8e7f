from itertools import pairwise

import pytest
from documents import names, texts
from hypothesis import given, settings

from chapterverse.corpus.pieces import pieces_of, unwrapped
from chapterverse.state import Passage

WRAPPED = "A sentence that is long enough to be wrapped at the margin goes\non below."


def passage(quote, path="a.md", **more):
    return Passage(path=path, start=1, end=quote.count("\n") + 1, quote=quote, **more)


def cut(quote, *path, **more):
    return [quote[start:end] for start, end in pieces_of(passage(quote, *path, **more))]


@pytest.mark.parametrize(
    ("quote", "pieces"),
    [
        ("Leave is paid in full. It expires in March.", ["Leave is paid in full.", "It expires in March."]),
        ("Note. Leave expires in March.", ["Note. Leave expires in March."]),
        (f"{WRAPPED} The next is short.", [WRAPPED, "The next is short."]),
        ("Bring:\n- a coat\n- a torch", ["Bring:", "- a coat", "- a torch"]),
        (
            "| a | b |\n|---|---|\n| Pay is low. | It rises later. |",
            ["| a | b |", "| Pay is low. | It rises later. |"],
        ),
        (
            "Run:\n\n```sh\nmake it. Now\n\n  make all\n```\nDone.",
            ["Run:", "make it. Now\n\n  make all", "Done."],
        ),
        ("Run::\n\n    a = 1\n    b = 2", ["Run::", "    a = 1\n    b = 2"]),
        (
            "年假每年二十八天，法定假日另计。病假从第四天起需要医生证明。",
            ["年假每年二十八天，法定假日另计。", "病假从第四天起需要医生证明。"],
        ),
    ],
)
def test_a_passage_is_cut_into_sentences_items_rows_and_snippets(quote, pieces):
    assert cut(quote) == pieces


def test_a_long_snippet_is_parted_at_blank_lines_and_records_by_line():
    part = "\n".join(f"x{n} = {n}" for n in range(6))
    assert cut(f"```\n{part}\n\n{part}\n```") == [part, part]
    assert cut("a,Pay is low. It rises later.\nb,c", "a.csv") == ["a,Pay is low. It rises later.", "b,c"]


def test_a_title_is_left_to_the_heading_unless_it_is_all_there_is():
    assert cut("## Leave\n\nIt is paid.", heading="Rules > Leave") == ["It is paid."]
    assert cut("## Leave", heading="Leave") == ["## Leave"]


def test_highlights_are_the_pieces_of_a_citation():
    assert cut("Leave is paid. Pay is low. It rises.", highlights=("Pay is low.",)) == ["Pay is low."]


def test_only_wrapped_prose_is_unwrapped():
    assert unwrapped(WRAPPED) == WRAPPED.replace("\n", " ")
    for code in ("if ready:\n    go()", "try:\n    go()\nexcept Error:", "import x\nfor one in x.all():"):
        assert unwrapped(code) == code


@settings(max_examples=300)
@given(texts, names)
def test_pieces_are_in_order_and_hold_every_word_but_a_fences_language(text, name):
    pieces = pieces_of(passage(text, name))
    assert all(above.end <= below.start for above, below in pairwise(pieces))
    kept = {at for piece in pieces for at in range(*piece)}
    left = "".join(letter for at, letter in enumerate(text) if at not in kept).replace("```sh", "")
    assert not any(map(str.isalnum, left))
