import cProfile
import pstats
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from chapterverse.analyst.drafts import read_draft
from chapterverse.analyst.reports import ClaimMaker
from chapterverse.answer.marks import MARK, Mark, written
from chapterverse.models.exhibits import Exhibits
from chapterverse.models.replies import BadReply
from chapterverse.state import Brief, Passage

PROSE = [
    "word",
    "word ",
    "word. ",
    " {1}",
    "{2}. ",
    "{~1-2}",
    "{?}",
    "**",
    "*",
    "`",
    "，",
    ": ",
    "\n",
    "\n\n",
]
PROSE += ["\n- ", "\n  - ", "\n1. ", "\n- [ ] ", "\n## ", "\n> ", "\n    ", "\n```\n", "<b>", "\\", "\n---\n"]
ODD = [
    *PROSE,
    "|",
    "\n|-|-|\n",
    "| word | {1} |\n",
    "[",
    "](",
    ")",
    "![",
    "{",
    "}",
    "{!9}",
    "&#0;",
    "\x00",
    "\r",
]
SOURCE = Passage(path="a.md", start=1, end=2, quote="The first word is here.\nThe second word is here.")


def drafts(parts):
    return st.lists(st.sampled_from(parts), max_size=30).map("".join)


def claims_in(markdown):
    return ClaimMaker(Exhibits([SOURCE]), Brief(question="Word?"), None).draft(markdown, "t1", [], "t1")


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("One {1}. Two {~2}. Three.", [("One.", "stated", 1), ("Two.", "inferred", 2), ("Three.",)]),
        ("One {1}, two {2} and three.", [("One, two and three.", "stated", 1, 2)]),
        ("One {1}, so two {~1}.", [("One,", "stated", 1), ("so two.", "inferred", 1)]),
        ("One {1}{!2-3}.", [("One.", "conflicting", 1, 2, 3)]),
        ("一天{1，2}。两天{?}。", [("一天。", "stated", 1, 2), ("两天。", "not_found")]),
        ("**注意：**一天{1}。", [("注意：一天。", "stated", 1)]),
        ("Est-ce vrai {1} ? Oui.", [("Est-ce vrai ?", "stated", 1), ("Oui.",)]),
        ("Use `a{2}` or {name} {1}.", [("Use a{2} or {name}.", "stated", 1)]),
        ("Use `rows[2]` {1}.", [("Use rows[2].", "stated", 1)]),
        ("It is {1} .5 mm.", [("It is .5 mm.", "stated", 1)]),
        ("One<br>two {1}", [("One; two", "stated", 1)]),
        ("One.<br>Two {1}", [("One. Two", "stated", 1)]),
        ("One [{1}]. Two {2~}.", [("One.", "stated", 1), ("Two.", "inferred", 2)]),
        ("One {1—3}. Two {4 and 6}.", [("One.", "stated", 1, 2, 3), ("Two.", "stated", 4, 6)]),
    ],
)
def test_marks_part_a_paragraph_into_sentences(markdown, expected):
    read = read_draft(markdown, "")
    assert [
        (s.text, *((s.mark.support, *sorted(set(s.mark.numbers))) if s.mark else ())) for s in read
    ] == expected


@given(
    st.sampled_from(["stated", "inferred", "conflicting", "not_found"]),
    st.sets(st.integers(1, 40), min_size=1),
)
def test_a_mark_reads_back_as_it_was_written(support, numbers):
    assert Mark.read(MARK.fullmatch(written(support, sorted(numbers)))[1]) == (
        support,
        tuple(sorted(numbers)),
    )


@settings(max_examples=400)
@given(drafts(PROSE))
def test_no_word_of_a_draft_is_lost(markdown):
    assert "".join(one.text for one in read_draft(markdown, "")).count("word") == markdown.count("word")


@settings(max_examples=400)
@given(drafts(ODD) | st.text())
@example(">" * 3_000 + " word {1}")
@example("- " * 3_000 + "word {1}")
@example("*a " * 2_000 + "word {1}" + " a*" * 2_000)
def test_any_markdown_gives_well_formed_claims_or_is_sent_back(markdown):
    with suppress(BadReply):
        claims = claims_in(f"{markdown}\n\nword {{1}}")
        by_id = {claim.id: claim for claim in claims}
        assert len(by_id) == len(claims)
        for claim in claims:
            assert claim.text.strip() and "".join(run.text for run in claim.runs) in ("", claim.text)
            assert not any(by_id[name].rests_on for name in claim.rests_on)


@pytest.mark.parametrize(
    ("start", "repeated"),
    [
        ("", "A word {1}. "),
        ("", "A word {1}.\n\nNo mark.\n\n"),
        ("All {1}:\n\n", "- a word\n"),
        ("| a | b | c |\n|-|-|-|\n", "| row | word {1} | yes |\n"),
        ("| a | b | c |\n|-|-|-|\n", "| row | word | {1} |\n"),
    ],
)
def test_the_work_of_reading_a_draft_grows_with_its_length(start, repeated):
    def calls(count):
        with cProfile.Profile() as profile:
            claims_in(start + repeated * count)
        return pstats.Stats(profile).total_calls

    assert calls(400) < 5 * calls(100)


def test_a_vast_range_is_unknown_evidence():
    [only] = claims_in("A word {1-999999}.")
    assert [issue.kind for issue in only.issues] == ["unknown_evidence"]
