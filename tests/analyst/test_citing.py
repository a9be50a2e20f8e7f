"""A citation is the fewest whole lines that back a claim, with the exact words."""

from itertools import pairwise

import pytest
from documents import names, texts
from hypothesis import given, settings
from hypothesis import strategies as st
from player import lines

from chapterverse import Options, ask
from chapterverse.analyst.citing import Citer
from chapterverse.corpus.corpus import Corpus
from chapterverse.corpus.document import still_holds
from chapterverse.corpus.folder import Folder
from chapterverse.models.exhibits import Exhibits, lines_of

RULES = """# Dome rules

The dome opens at dusk. The dome closes at dawn.
The dome holds 45 visitors.

The dome is run by Vega Optics.
The dome is white.
"""
DOME = "What are the dome rules?"


def places(claim):
    return [(cited.start, cited.end, *cited.highlights) for cited in claim.citations]


@pytest.mark.parametrize(
    ("mark", "expected"),
    [
        ("dawn", [(3, 3, "The dome closes at dawn.")]),
        ("dawn|dusk|dawn", [(3, 3, "The dome opens at dusk.", "The dome closes at dawn.")]),
        ("dusk|45", [(3, 4, "The dome opens at dusk.", "The dome holds 45 visitors.")]),
        ("45|Vega", [(4, 6, "The dome holds 45 visitors.", "The dome is run by Vega Optics.")]),
        ("white|dusk", [(3, 3, "The dome opens at dusk."), (7, 7, "The dome is white.")]),
    ],
)
def test_only_the_marked_lines_are_cited_and_those_that_touch_are_merged(answered, mark, expected):
    [only] = answered(DOME, f"There are rules {{@{mark}}}.", {"a.md": RULES}).claims
    assert (places(only), only.citations[0].heading) == (expected, "Dome rules")


def test_a_figure_from_the_sentence_beside_the_marked_one_widens_the_citation(answered):
    [only] = answered(DOME, "It opens at dusk for 45 visitors {@dusk}.", {"a.md": RULES}).claims
    assert (only.review, places(only)) == (
        "passed",
        [(3, 4, "The dome opens at dusk.", "The dome holds 45 visitors.")],
    )


def test_a_file_is_named_by_the_shortest_end_of_its_path_that_is_unique(answered):
    paths = ["x/north/rules.md", "x/south/rules.md", "x/north/dome.md", "top.md"]
    files = {path: f"The dome rule number {n} holds.\n" for n, path in enumerate(paths)}
    [only] = answered(DOME, "Rules hold {@number 0|number 1|number 2|number 3}.", files).claims
    assert [(cited.path, cited.name) for cited in only.citations] == [
        *zip(paths, ["north/rules.md", "south/rules.md", "dome.md", ""], strict=True)
    ]


def test_a_table_row_is_cited_alone_and_judged_with_its_header(answered, shown):
    [only] = answered("What is paid for a hotel?", "Visiting researchers get €110 {@€110}.").claims
    assert (only.review, places(only)) == ("passed", [(9, 9, "| Hotel, a night | €140 | €110 |")])
    assert "| Expense | Staff | Visiting researchers |" in shown("review").text


def test_a_sentence_in_a_very_long_line_is_cited_by_columns(answered):
    line = " ".join(f"Rule {n} is about {'zebras' if n == 150 else 'nothing'}." for n in range(200))
    [only] = answered("Zebras?", "One rule is about zebras {@zebras}.", {"a.txt": line}).claims
    [cited] = only.citations
    assert still_holds([line], cited) and cited.highlights == ("Rule 150 is about zebras.",)


def test_a_citation_that_moves_keeps_its_highlights(answered, tmp_path):
    def edit(request):
        (tmp_path / "files/a.md").write_text(f"A new line.\n\n{RULES}")

    [only] = answered(DOME, "It closes at dawn {@dawn}.", {"a.md": RULES}, review=edit).claims
    assert (only.review, places(only)) == ("passed", [(5, 5, "The dome closes at dawn.")])


def test_the_reviewer_is_not_sent_the_rest_of_a_cited_passage(answered, shown):
    files = {"a.md": f"{RULES}Lunch is served at noon in the lodge.\n"}
    answered(DOME, "It closes at dawn {@dawn}.", files)
    assert "Lunch" in shown("execute").text and "Lunch" not in shown("review").text
    assert "The dome closes at dawn." in lines(shown("review")).values()


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (
            "When do I need a doctor's note?",
            (17, 17, "From the fourth day in a row you need a doctor's note."),
        ),
        ("How do I return to the previous version?", (8, 11, "To return to the previous version, run:")),
    ],
)
def test_quote_mode_cites_the_lines_that_bear_on_the_question(docs, question, expected):
    first = ask(question, docs, options=Options(approve=False)).claims[0]
    [cited] = first.citations
    assert places(first) == [expected]
    assert first.text == cited.quote and still_holds((docs / cited.path).read_text().split("\n"), cited)


@settings(max_examples=300)
@given(texts, names, st.randoms(use_true_random=False))
def test_a_quote_is_exactly_its_lines_and_holds_its_highlights(tmp_path_factory, text, name, dice):
    root = tmp_path_factory.mktemp("cited")
    (root / name).write_text(f"{text}\nThe end.\n", encoding="utf-8")
    corpus = Corpus(Folder(root), root / ".index")
    document = corpus.folder.document(name)
    chosen = [line for line in Exhibits(document.passages).lines.values() if dice.random() < 0.5]
    cited = Citer(corpus).cite(chosen)
    assert all(still_holds(document.lines, one) for one in cited)
    assert all(words in one.quote for one in cited for words in one.highlights)
    assert all(above.end < below.start - 1 for above, below in pairwise(cited))
    assert {line.text for one in cited for line in lines_of(one)} == {line.text for line in chosen}
