import json
import shutil
from pathlib import Path

import pytest
from report.writing import compose, say

from chapterverse.answer.result import Citation
from chapterverse.check.audit import audit
from chapterverse.corpus.folder import Folder
from chapterverse.corpus.formats import READERS
from chapterverse.corpus.formats.structure import Heading, Position, Reader, Structure
from chapterverse.report.markdown import render_markdown, with_markdown
from chapterverse.state import Issue, Run, ToolResult
from chapterverse.threads.saving import save

RELEASED = Path(__file__).parents[1] / "fixtures/stopped-1"
LINES = [
    "Leave is 25 days.",
    "Up to 5 days carry over.",
    "",
    "Hotels cost up to 120 euros.",
    "Book in the app.",
]
POSITIONS = {  # of stand-in readers, by extension
    "pdf": [Position(0, page=1, page_label="iv"), Position(1, page=2, ocr=True), Position(2, page=3)],
    "docx": [Position(0, clause="8.1(a)"), Position(1, clause="Article 9"), Position(2)],
    "book": [Position(n, sheet="Q1's_ costs", cells=f"A{n + 1}:C{n + 1}") for n in range(5)],
    "deck": [Position(n, slide=n + 1) for n in range(5)],
}
BULLET = {"kind": "bullet", "depth": 1}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ["x/a/notes.md", "x/b/notes.md", "2024.md", *(f"my file.{kind}" for kind in POSITIONS)]:
        (tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "docs" / name).write_text("\n".join(LINES) + "\n")
    for kind, positions in POSITIONS.items():
        structure = Structure(LINES, [Heading(2, 1, "Trips (a.md:9) *abroad*")], positions=positions)
        monkeypatch.setitem(READERS, kind, Reader(kind, lambda _, found=structure: found, extracts=True))
    return Folder(tmp_path / "docs")


@pytest.fixture
def at(folder):
    def cited(line, path="x/b/notes.md", **more):
        name = "b/notes.md" if path == "x/b/notes.md" else ""
        return Citation(**dict(folder.document(path).passage(line, line).but(name=name, **more)))

    return cited


@pytest.fixture(params=["piped", "saved"])
def form(request, folder, tmp_path):
    def written(*blocks, **more):
        result = compose(*blocks, docs=str(folder.root), **more)
        if request.param == "piped":
            return render_markdown(result)
        save(result, tmp_path / "answer.md")
        return (tmp_path / "answer.md").read_text(encoding="utf-8")

    return written


def faults(text, folder):
    return [(claim.text, issue.kind) for claim in audit(text, folder).claims for issue in claim.issues]


@pytest.mark.parametrize("language", ["en", "fr", "zh", "de", "es"])
def test_a_sound_answer_reads_back(form, at, folder, language):
    call = ToolResult(tool="fare", args={"at": "a.md:99"}, quote="Full. " * 40 + "77 euros")
    text = form(
        [say("Over 3 years", title=True, kind="heading", depth=2)],
        [say("Yes, 90 euros is fine.", at(4), rests_on=["c"]), say("Your 90 euros are covered.", at(4))],
        [
            say([Run(text="Day 400:", bold=True)], title=True),
            say(
                [Run(text="Leave", code=True), Run(text=" is 25 days")], at(1), at(2), at(5), at(1, "2024.md")
            ),
            say(", so 30 days at most.", at(2), support="inferred"),
            say("They differ.", at(1), at(4), support="conflicting"),
        ],
        [
            say("Nothing gives 60 days.", at(1), support="not_found"),
            say("It is 77 euros.", at(4), calls=[call]),
        ],
        [say("The limits:", at(1), at(2))],
        [say("5 days carry over.", at(2), **BULLET)],
        [say("Nothing on max_days.", support="not_found", **BULLET)],
        [say('book --days 99 "for the whole year"', at(5), kind="code")],
        [say("book --again 98", at(4), kind="code")],
        [
            say("Hotel", title=True, kind="cell", cell=(1, 0)),
            say("120 euros", at(4), kind="cell", cell=(1, 1)),
        ],
        language=language,
        question="Is 90 euros fine? --> (a.md:99)",
    )
    claims = audit(text, folder).claims
    assert faults(text, folder) == []
    assert [(c.text, c.support, [(one.start, one.end) for one in c.citations]) for c in claims] == [
        ("Your 90 euros are covered.", "stated", [(4, 4)]),
        ("Leave is 25 days,", "stated", [(1, 2), (5, 5), (1, 1)]),
        ("so 30 days at most.", "inferred", [(2, 2)]),
        ("They differ.", "conflicting", [(1, 1), (4, 4)]),
        ("Nothing gives 60 days.", "not_found", [(1, 1)]),
        ("It is 77 euros.", "stated", [(4, 4)]),
        ("The limits:", "stated", [(1, 2)]),
        ("5 days carry over.", "stated", [(1, 2)]),
        ("b/notes.md:5", "stated", [(5, 5)]),
        ("b/notes.md:4", "stated", [(4, 4)]),
        ("120 euros", "stated", [(4, 4)]),
    ]
    assert (claims[0].citations[0].path, claims[-1].row) == ("x/b/notes.md", "Hotel")


def test_a_place_in_a_traceback_is_no_citation(form, at, folder):
    (folder.root / "2024.md").write_text("It fails at ssl.c:1091.")
    assert faults(form([say("It fails at ssl.c:1091.", at(1, "2024.md"))]), folder) == []


def test_wrong_figures_and_failures_are_found(form, at, folder):
    failed = {
        "review": "failed",
        "issues": [Issue(kind="other", reason="See a.md:99. It is “not so at all”.")],
    }
    text = form(
        [say("All is well.", at(1), rests_on=["c"], **failed), say("Hotels cost 150 euros.", at(4))],
        [say("The limits:", at(1), at(2))],
        [say("Leave is 28 days.", at(1), **BULLET)],
        [say("Book.", at(5), **BULLET, **failed)],
    )
    assert faults(f"Added: leave is 29 days, says 2024.md:1.\n\n{text}", folder) == [
        ("Added: leave is 29 days, says.", "number"),
        ("All is well.", "failed_before"),
        ("Hotels cost 150 euros.", "number"),
        ("Leave is 28 days.", "number"),
        ("Book.", "failed_before"),
    ]


def test_a_saved_sentence_that_shares_a_citation_has_its_figures_checked(at, folder, tmp_path):
    file = tmp_path / "answer.md"
    save(compose([say("Leave is 28 days.", at(1)), say("That is the leave.", at(1))]), file)
    assert faults(file, folder) == [("Leave is 28 days.", "number")]


@pytest.mark.parametrize("language", ["en", "fr", "zh", "de", "es"])
@pytest.mark.parametrize("kind", POSITIONS)
def test_pages_clauses_cells_and_slides(form, at, folder, kind, language):
    leave, carry, hotel = (at(line, f"my file.{kind}") for line in (1, 2, 4))
    text = form(
        [say("It is 25 days, 5 days and 120 euros.", leave, carry, hotel)],
        [say("Hotels cost 120 euros.", hotel)],
        [say("Leave is 25 days.", hotel)],
        language=language,
    )
    assert len(audit(text, folder).claims) == 3
    assert faults(text, folder) == [("Leave is 25 days.", "number")]


@pytest.mark.parametrize("place", ["pdf p. 9", "docx §8.2", "docx § “Pay”", "book Other!A1", "deck slide 9"])
def test_a_place_that_the_file_lacks(folder, place):
    assert faults(f"So (my file.{place}).", folder) == [("So.", "no_such_place")]


def test_a_text_file_has_no_pages_and_a_path_must_end_as_written(folder):
    (claim,) = audit("So (2024.md p. 3).", folder).claims
    assert claim.notes == ["“p. 3” could not be located in 2024.md, so the whole file was searched."]
    assert faults("So (c/notes.md:1).", folder) == [("So.", "no_such_file")]


def test_fix_corrects_a_later_range_in_both_halves_of_its_link(at, folder, tmp_path):
    file = tmp_path / "answer.md"
    claim = say("“Leave is 25 days” and “Book in the app”.", at(1), at(4))
    save(compose([claim], docs=str(folder.root)), file)
    assert [each.line for each in audit(file, folder, fix=True).fixed] == [1]
    assert ", [5](docs/x/b/notes.md?plain=1#L5))." in file.read_text(encoding="utf-8")


def test_the_released_forms_still_read(tmp_path):
    shutil.copytree(RELEASED, tmp_path / "old")
    for name in ("answer.md", "answer.json"):
        claims = audit(tmp_path / "old" / name, Folder(tmp_path / "old/manual")).claims
        assert claims and {(claim.support, claim.review) for claim in claims} == {("stated", "rules_only")}


def test_fix_renumbers_the_markdown_of_a_released_answer(at, folder, tmp_path):
    file, old = tmp_path / "answer.json", "So. *(stated)* [2024.md:1](2024.md?plain=1#L1)"
    save(compose([say("So.", at(1, "2024.md"))], markdown=old), file)
    (folder.root / "2024.md").write_text("\n".join(["New.", *LINES]))
    audit(file, folder, fix=True)
    assert json.loads(file.read_text())["markdown"] == "So. *(stated)* [2024.md:2](2024.md?plain=1#L2)"


def test_fix_parts_merged_ranges_and_keeps_names_and_highlights(at, folder, tmp_path):
    file = tmp_path / "answer.json"
    save(with_markdown(compose([say("So.", at(1, highlights=("25 days",)), at(2))])), file)
    (folder.root / "x/b/notes.md").write_text("\n".join(["New.", LINES[0], "New.", *LINES[1:]]))
    moved = audit(file, folder).claims[0].citations[0]
    assert (moved.state, moved.name, moved.highlights) == ("moved", "b/notes.md", ("25 days",))
    assert audit(file, folder, fix=True).claims[0].issues == []
    assert json.loads(file.read_text())["markdown"].startswith("So (b/notes.md:2, 4).")


def test_fix_follows_a_row_to_its_new_cells(at, folder, tmp_path):
    file, stale = tmp_path / "answer.json", at(2, "my file.book").but(quote=LINES[3])
    save(with_markdown(compose([say("So.", stale)])), file)
    audit(file, folder, fix=True)
    assert "!A4:C4)." in json.loads(file.read_text())["markdown"]


def test_saved_snippets_and_summaries_face_no_rule_but_a_cited_headline_does(at, folder):
    result = compose(
        [say("Leave is 28 days.", at(1), id="headline"), say("So 29 days.", at(1), rests_on=["headline"])],
        [say("book(max_days=30)", at(1), kind="code")],
    )
    assert faults(result.model_dump_json(), folder) == [("Leave is 28 days.", "number")]


@pytest.mark.parametrize("name", ["answer.html", "answer.docx"])
def test_an_answer_saved_as_a_page_or_for_word_reads_back(at, tmp_path, name, monkeypatch):
    failed = {"review": "failed", "issues": [Issue(kind="other", reason="See a.md:99.")]}
    result = compose(
        [say("Leave is 25 days.", at(1)), say("So 30 days at most.", at(2), support="inferred")],
        [say("For 3 nights, hotels cost 150 euros.", at(4)), say("Book.", at(5), **failed)],
        docs=str(tmp_path / "docs"),
        question="What about 3 nights?",
    )
    monkeypatch.undo()
    save(result, tmp_path / name)
    claims = audit(tmp_path / name, Folder(tmp_path / "docs")).claims
    assert [(c.support, c.citations[0].start, [issue.kind for issue in c.issues]) for c in claims] == [
        ("stated", 1, []),
        ("inferred", 2, []),
        ("stated", 4, ["number"]),
        ("stated", 5, ["failed_before"]),
    ]
