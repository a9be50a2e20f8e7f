import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from chapterverse.corpus.folder import Folder
from chapterverse.review.relocate import relocate
from chapterverse.state import Passage

CITED = ["Leave is booked two weeks ahead.", "", "A manager answers within three days."]
PASSAGE = Passage(path="a.md", start=11, end=13, quote="\n".join(CITED))
BEFORE, AFTER = ([f"{word} {n}" for n in range(10)] for word in ("before", "after"))
line = st.text(st.characters(exclude_categories=["Cc", "Cs", "Cf"]), max_size=20) | st.sampled_from(CITED[:2])
edits = st.lists(st.tuples(st.integers(0, 30), st.none() | line), max_size=12)


def edited(lines, changes):
    lines = list(lines)
    for at, inserted in changes:
        at %= len(lines) + 1
        lines[at : at + (inserted is None)] = [] if inserted is None else [inserted]
    return lines


def look(files, passage=PASSAGE, newline="\n"):
    with tempfile.TemporaryDirectory() as root:
        for name, lines in files.items():
            Path(root, name).write_text("\n".join(lines) + "\n", encoding="utf-8", newline=newline)
        return relocate(passage, Folder(Path(root)))


@given(edits, edits, st.sampled_from(["\n", "\r\n"]))
def test_edits_around_a_passage_never_lose_it(above, below, newline):
    before = edited(BEFORE, above)
    found = look({"a.md": before + CITED + edited(AFTER, below)}, newline=newline)
    assert found.state == ("unchanged" if len(before) == 10 else "moved")
    assert (found.passage.start, found.passage.quote) == (len(before) + 1, PASSAGE.quote)


@given(st.integers(0, len(PASSAGE.quote) - 1), st.integers(0, 5), st.text("ab 5\n.", max_size=5), edits)
def test_an_edit_inside_a_passage_is_never_unchanged(at, removed, inserted, above):
    quote = PASSAGE.quote[:at] + inserted + PASSAGE.quote[at + removed :]
    found = look({"a.md": [*edited(BEFORE, above), quote, *AFTER]})
    if f"\n{PASSAGE.quote}\n" not in f"\n{quote}\n" and CITED[0] not in [text for _, text in above]:
        assert found.state == "changed"
        assert found.diff


def test_a_change_comes_with_its_place_and_difference():
    found = look(
        {"a.md": ["new", *BEFORE, CITED[0], "Or later.", "", CITED[2].replace("three", "six"), *AFTER]}
    )
    assert (found.state, found.passage.start, found.passage.end) == ("changed", 12, 15)
    assert "-A manager answers within three days.\n+A manager answers within six days." in found.diff


def test_deleted_text_is_gone():
    assert look({"a.md": BEFORE + AFTER}).state == "gone"
    assert look({"b.md": BEFORE}).state == "gone"


def test_a_renamed_file_is_followed():
    found = look({"b.md": CITED})
    assert (found.state, found.passage.path, found.passage.start) == ("moved", "b.md", 1)


def test_repeated_text_says_how_often():
    found = look({"a.md": CITED + BEFORE + CITED})
    assert (found.state, found.places, found.passage.start) == ("moved", 2, 14)


def test_part_of_a_long_line():
    part = Passage(path="a.md", start=1, end=1, quote="the limit is nine days", columns=(5, 26))
    assert look({"a.md": ["So, the limit is nine days here"]}, part).state == "unchanged"
    moved = look({"a.md": ["", "And so, the limit is nine days here"]}, part)
    assert (moved.state, moved.passage.start, moved.passage.columns) == ("moved", 2, (9, 30))
    assert look({"a.md": ["So, the limit is five days here"]}, part).state == "changed"
