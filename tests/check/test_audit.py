import codecs
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chapterverse.answer.result import Citation, CitedClaim, Result
from chapterverse.check.audit import audit
from chapterverse.check.marked import render_marked
from chapterverse.corpus.folder import Folder
from chapterverse.errors import InputError
from chapterverse.report.markdown import render_markdown
from chapterverse.state import Issue

LEAVE = "Annual leave is 25 days a year."
GUIDE = ["# Guide", "", LEAVE, "", "Refunds are paid by bank transfer", "within two weeks.", ""]
GUIDE += [f"Filler line {n}." for n in range(40)]
NAMES = [
    "a.md",
    "sub/deep.md",
    "sub/twin.md",
    "other/twin.md",
    "my notes/first day.md",
    "指南/入门.md",
    "x_y.md",
]


@pytest.fixture
def folder(tmp_path):
    for name in NAMES:
        (tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "docs" / name).write_text("\n".join(GUIDE) + "\n", encoding="utf-8")
    return Folder(tmp_path / "docs")


def read(text, folder):
    return [
        (claim.text, " ".join(f"{c.path}:{c.start}-{c.end}" for c in claim.citations))
        for claim in audit(text, folder).claims
    ]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("(a.md:12)", "a.md:12-12"),
        ("`a.md:12-20`", "a.md:12-20"),
        ("[a.md:12–20]", "a.md:12-20"),
        ("(a.md:12, 30)", "a.md:12-12 a.md:30-30"),
        ("(a.md:12-14,30-31; sub/deep.md:3)", "a.md:12-14 a.md:30-31 sub/deep.md:3-3"),
        ("a.md#L12-L20", "a.md:12-20"),
        ("(a.md:12:7)", "a.md:12-12"),
        ("(a.md, lines 12-20)", "a.md:12-20"),
        ("(see `a.md`, line 12)", "a.md:12-12"),
        ("a.md (lines 12 to 20)", "a.md:12-20"),
        ("(lines 12-20 of a.md)", "a.md:12-20"),
        ("(a.md, lignes 12 à 20)", "a.md:12-20"),
        ("（见指南/入门.md 第 12-20 行）", "指南/入门.md:12-20"),
        ("[source](a.md#L12-L20)", "a.md:12-20"),
        ("[a.md:12-20](../docs/a.md?plain=1#L12-L20)", "a.md:12-20"),
        ("[a.md:12](a.md#L30)", "a.md:12-12 a.md:30-30"),
        ("[a.md:12](https://example.com/a.md#L12)", "a.md:12-12"),
        ("([a.md](a.md), lines 12-20)", "a.md:12-20"),
        ("[lines 12-20](a.md)", "a.md:12-20"),
        ("[here](my%20notes/first%20day.md#L12)", "my notes/first day.md:12-12"),
        ("(my notes/first day.md:12)", "my notes/first day.md:12-12"),
        (r"(sub\deep.md:12)", "sub/deep.md:12-12"),
        (r"(x\_y.md:12)", "x_y.md:12-12"),
        ("(deep.md:12)", "sub/deep.md:12-12"),
        ("(./docs/a.md:12)", "a.md:12-12"),
        ("**a.md:12**", "a.md:12-12"),
        ("_(a.md:12)_", "a.md:12-12"),
    ],
)
def test_ways_to_cite(folder, written, meant):
    assert read(f"It is so {written}.", folder) == [("It is so.", meant)]
    assert read(f"First. It is so. {written} Then more.", folder) == [("It is so.", meant)]


def test_what_is_no_citation(folder):
    text = """At 12:30, see https://example.com/a.md:12, http://x.test/a.md#L3 or [it](https://x.test/a.md#L3).
Use host:8080, example.com:8080, 127.0.0.1:80, python:3.11, Node.js:18 and a 16:9 screen. In a.md: 5 rules.

```
a.md:12: an example
```"""
    assert read(text, folder) == []


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        (
            "No. One is so (a.md:3). Two, e.g. This,\nis too (a.md:5).",
            ["One is so.", "Two, e.g. This, is too."],
        ),
        ("Intro. a.md:3 says it is so.", ["[…] says it is so."]),
        ("Per a.md:3, 30 days pass.", ["Per […], 30 days pass."]),
        ("一是这样（a.md:3）。二也是。（a.md:5）三不是。", ["一是这样。", "二也是。"]),
        ("One is so (a.md:3)\nTwo is too (a.md:5)", ["One is so", "Two is too"]),
        ("- One. Two (a.md:3).\n- a.md:5: Three. Four.", ["One. Two.", "Three. Four."]),
        ('- One. (a.md:3) "Two. Three."', ['One. "Two. Three."']),
        ("1. One\n   - Source: a.md:3\n   - a.md:5", ["One"]),
        ("One is so (a.md:3):\n\n> Two\n> three.", ["One is so: “Two three.”"]),
        ("> Two three.\n> — a.md:3", ["“Two three.”"]),
        ("One (a.md:3).\n\n> **Note:** mine.", ["One."]),
        ("Like this (a.md:3):\n\n```\nmine()\n```", ["Like this:"]),
        ("One.[^1] Two [2].\n\n[^1]: a.md:3\n[2]: a.md#L5", ["One.", "Two."]),
        ("The [leave is long](a.md#L3).", ["The leave is long."]),
        ("| A | B |\n|-|-|\n| x | One (a.md:3) |\n| y | Two \\| too a.md:5 |", ["One", "Two | too"]),
        ("| # | Fact | Source |\n|-|-|-|\n| 14 | One | a.md:3 |", ["One"]),
        ("| Fact | File | Lines |\n|-|-|-|\n| One | a.md | 3-5 |", ["One"]),
        ("Sources:\n\n- a.md:3\n- a.md:5", ["a.md:3", "a.md:5"]),
    ],
)
def test_the_claim_is_what_holds_the_citation(folder, text, claims):
    assert [said for said, _ in read(text, folder)] == claims


@pytest.mark.parametrize(
    ("text", "kind", "says"),
    [
        ("So (wrong/a.md:3).", "no_such_file", "Did you mean a.md?"),
        ("So (../outside.md:1).", "no_such_file", ""),
        ("So (twin.md:3).", "ambiguous_file", "other/twin.md"),
        ("So (a.md:40-48).", "past_end", "ends at line 47"),
        ("So (a.md:0).", "bad_range", ""),
        ("So (a.md:5-3).", "bad_range", ""),
        ("So (a.md:2).", "wrong_lines", "no text"),
        ('It is "paid by bank transfer within" (a.md:3).', "wrong_lines", "a.md:5-6"),
        ('It is "paid in cash on the spot" (a.md:5).', "quote", "nowhere"),
        ("Leave is 30 days (a.md:3).", "number", "it has 25 days"),
        ("Refunds are paid by bank transfer (a.md:3).", "wrong_lines", "Did you mean a.md:"),
    ],
)
def test_faults(folder, tmp_path, text, kind, says):
    (tmp_path / "outside.md").write_text("secret")
    (claim,) = audit(f"# Title\n\n{text}", folder).claims
    assert (claim.line, claim.review, [issue.kind for issue in claim.issues]) == (3, "failed", [kind])
    assert says in claim.issues[0].reason


def test_citations_of_one_sentence_support_it_together(folder):
    (claim,) = audit("Leave is 25 days (a.md:3) and refunds take 14 days (a.md:5-6).", folder).claims
    assert (claim.review, claim.citations[0].quote) == ("rules_only", LEAVE)


def saved(folder, **more):
    cited = [Citation(**dict(folder.document("x_y.md").passage(3, 3)))]
    claims = [
        CitedClaim(text="Leave is 25 days.", support="stated", review="passed", citations=cited),
        CitedClaim(text="So a_b gets 50 days.", support="inferred", review="rules_only", citations=cited),
        CitedClaim(
            text="It is short.",
            support="stated",
            review="failed",
            issues=[Issue(kind="contradicted", reason="See a.md:99.")],
            citations=cited,
        ),
    ]
    claims = [claim.but(row="r", column="c") if more.get("table") else claim for claim in claims]
    result = Result(status="done", claims=claims, docs=str(folder.root), language=more.get("language", "en"))
    return result.but(markdown=render_markdown(result))


@pytest.mark.parametrize("table", [False, True])
@pytest.mark.parametrize("language", ["en", "fr", "zh"])
def test_our_own_markdown_reads_back(folder, tmp_path, language, table):
    result = saved(folder, language=language, table=table)
    (tmp_path / "answer.md").write_text(render_markdown(result, tmp_path), encoding="utf-8")
    claims = audit(tmp_path / "answer.md", folder).claims
    assert [(c.text, c.support, len(c.citations)) for c in claims] == [
        (c.text, c.support, 1) for c in result.claims
    ]
    assert [claim.review for claim in claims] == ["rules_only", "rules_only", "failed"]


def test_a_saved_answer_is_rechecked_and_fixed(folder, tmp_path):
    file, document = tmp_path / "answer.json", folder.root / "x_y.md"
    old = json.dumps(saved(folder, language="zh").model_dump(), indent=3)
    file.write_text(old)
    claim = audit(file, folder).claims[0]
    assert (claim.review, claim.citations[0].state) == ("rules_only", "unchanged")
    assert "Leave is 25" in old.split("\n")[claim.line - 1]

    document.write_text("new\n" + document.read_text())
    claim = audit(file, folder).claims[0]
    assert (claim.issues[0].reason, claim.citations[0].start) == ("x_y.md:3 moved to x_y.md:4.", 4)
    assert audit(file, folder, fix=True).claims[0].review == "rules_only"
    for place in ('"start": ', '"end": ', "y.md:", "#L"):
        old = old.replace(f"{place}3", f"{place}4")
    assert file.read_text() == old

    document.write_text(document.read_text().replace("25", "28"))
    changed = audit(file, folder, fix=True).claims[0].citations[0]
    assert (changed.state, file.read_text()) == ("changed", old)
    assert "+Annual leave is 28 days" in changed.diff


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('{"claims": [', "not valid JSON"),
        ('{"a": 1}', "not an answer"),
        ('{"claims": [{}]}', "claims.0.text"),
    ],
)
def test_broken_answers(folder, text, says):
    with pytest.raises(InputError, match=says):
        audit(text, folder)


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (b"", "cp1252")],
)
def test_fix_changes_line_numbers_and_nothing_else(folder, tmp_path, bom, encoding):
    template = (
        '- Congé:\t"Annual leave is 25 days" (a.md:{}).  \r\n'
        "- “bank transfer within two weeks” [a.md:{}](docs/a.md#L{})\n"
        '- "Refunds are paid by bank transfer within" (a.md, lines {})\r\n'
        '- Repeated: "Filler line" (a.md:3). Invented: "Leave has no limit" (a.md:9)'
    )
    file = tmp_path / "notes.md"
    file.write_bytes(bom + template.format(99, 1, 1, "10–11").encode(encoding))
    file.chmod(0o640)
    result = audit(file, folder, fix=True)
    assert file.read_bytes() == bom + template.format(3, "5-6", "5-L6", "5–6").encode(encoding)
    assert file.stat().st_mode & 0o777 == 0o640
    assert [claim.review for claim in result.claims] == ["rules_only"] * 3 + ["failed"] * 2
    assert [(each.line, each.new) for each in result.fixed] == [
        (1, "a.md:3"),
        (2, "a.md:5-6"),
        (3, "a.md:5-6"),
    ]


def test_a_failed_write_leaves_the_file_whole(folder, tmp_path, monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    file = tmp_path / "notes.md"
    file.write_text(text := f'"{LEAVE}" (a.md:9)')
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space"):
        audit(file, folder, fix=True)
    assert file.read_text() == text
    assert not list(tmp_path.glob(".chapterverse*"))


PIECES = [
    *"¹§【】†;",
    "Source: ",
    "[1]",
    "ibid.",
    "p. 3",
    "\n# Sources\n",
    "(Ames 2020)",
    "http://a.test",
    *'\n\n\n "“”`*|>-[]().,\\:#\r\ue000',
    "a.md:3",
    "a.md",
    "#L4",
    "1,000.5",
    "```",
    "|-|-|",
    "*(stated)*",
    "\n*Citations checked by code.*\n",
    "a.pdf p. 3",
    "not",
    "五",
]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_can_be_read(folder, text):
    result = audit(text, folder)
    assert all(claim.citations for claim in result.claims)
    for item in [*result.claims, *result.unchecked, *result.uncited]:
        assert 1 <= item.line <= text.count("\n") + 1
    marks = render_marked({"report": result}, folder.root, None)
    assert marks.count('<span class="claim ') == marks.count("<article ")


def test_quote_mode_markdown_follows_its_passages(folder, tmp_path):
    passage = folder.document("a.md").passage(3, 6)
    claim = CitedClaim(
        text=passage.quote, support="quoted", review="rules_only", citations=[Citation(**dict(passage))]
    )
    file = tmp_path / "answer.md"
    file.write_text(render_markdown(Result(status="done", claims=[claim], docs=str(folder.root)), tmp_path))
    assert [(c.support, c.review) for c in audit(file, folder).claims] == [("quoted", "rules_only")]
    (folder.root / "a.md").write_text("\n".join(["new", "new", *GUIDE]))
    assert [each.new for each in audit(file, folder, fix=True).fixed] == ["a.md:5-8"]
    assert "[a.md:5-8](docs/a.md?plain=1#L5-L8)" in file.read_text()


def test_a_damaged_word_file_is_named(tmp_path):
    (file := tmp_path / "answer.docx").write_bytes(b"PK")
    with pytest.raises(InputError, match=r"answer\.docx: the Word file is corrupt"):
        audit(file, Folder(tmp_path))
