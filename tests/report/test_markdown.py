import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from report.writing import cite, compose, say

from chapterverse.answer.result import CitedClaim, Pending, Result
from chapterverse.report.markdown import escape, render_draft, render_history, render_markdown
from chapterverse.state import Event, Issue, Layout, Run, Skipped, ToolResult
from chapterverse.text.safe import one_line, plain

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|~#&!-+=.:$ \na1é年", "```", "<b>", "&amp;", "1. ", "---", "\x1b[2J", "\u3000", "<!--"]
A, B = cite("a.md", 3), cite("b.md", 4)
markup = st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join).filter(one_line)


def claim(text, support="stated", review="passed", **more):
    return CitedClaim(text=text, support=support, review=review, **more)


def markdown(*claims, **more):
    return render_markdown(Result(**{"status": "done", "model": "m", "claims": list(claims), **more}))


def structure(text):
    return [
        (token.type, [c.type for c in token.children or [] if c.type != "text"])
        for token in GITHUB.parse(text)
    ]


def body(*blocks, **more):
    """A written answer without its footer."""
    return render_markdown(compose(*blocks, **more)).rpartition("\n\n")[0]


def test_a_written_answer(written):
    assert render_markdown(written) == (
        """## Your leave

**Leave:** you get `25` days (leave.md:20). Five carry over (inferred from leave.md:21).

To book it (leave.md:20-21):

1. Count your days.

   ```sh
   book --days 25

     --carry 5
   ```

2. Wait for pay (leave.md:50).
   - [ ] Check the slip

| Who | Pay |
| --- | --- |
| Staff | Paid weekly (leave.md:50). **[✗ failed review: It says monthly.]** |

The documents do not cover interns (searched 12 files for “annual leave”; could not read scan.png).

*Citations checked by code; 8 of 9 claims judged supported by a model; 1 failed review.*
"""
    )


def test_a_comparison_stored_without_spots(answer):
    assert render_markdown(answer).split("\n\n")[:-1] == [
        "Only staff are covered (inferred).",
        "|  | Staff | Interns |\n| --- | --- | --- |\n"
        "| Leave | 25 days (leave.md:20-21). | Not given. |\n"
        "| Pay | Paid weekly (leave.md:50). **[✗ failed review: It says monthly.]** | Not answered. |",
        "Searched the documents for “annual leave”; could not read scan.png.",
        "> Plan changed: Added t2.",
    ]


def test_claims_without_spots_come_first():
    result = compose([say("New.")])
    assert render_markdown(result.but(claims=[*result.claims, claim("Old.")])).startswith("Old.\n\nNew.")


def test_a_draft_has_no_verdicts(written):
    draft = render_draft(written.but(status="running"))
    assert draft.startswith("> **Draft, not yet checked**\n\n## Your leave")
    assert "(leave.md:50). |\n\nThe documents do not cover interns" in draft and "checked by" not in draft


@pytest.mark.parametrize(
    ("citations", "shown"),
    [
        ([cite("a.md", 10), B, A, cite("a.md", 9), cite("a.md", 9, 10)], "a.md:3, 9-10; b.md:4"),
        ([cite("x/y/a.md", 1, name="y/a.md")], "y/a.md:1"),
        ([cite("a.txt", 1, columns=(5, 9))], "a.txt:1 (columns 5-9)"),
        ([cite("r.pdf", n, page=page) for n, page in [(1, 2), (5, 2), (6, 3)]], "r.pdf p. 2, p. 3"),
        ([cite("r.pdf", 1, page=4, page_label="iv", ocr=True)], "r.pdf p. iv (PDF p. 4) (OCR)"),
        ([cite("r.pdf", 1, page=4, page_label="4")], "r.pdf p. 4"),
        ([cite("c.docx", 1, clause="8.1"), cite("c.docx", 2, heading="A > Fees")], "c.docx §8.1, § “Fees”"),
        (
            [cite("b.xlsx", n, sheet="Q1 costs", cells=f"A{n}:C{n}") for n in (4, 5)],
            "b.xlsx 'Q1 costs'!A4:C5",
        ),
        ([cite("c.docx", 1), cite("c.docx", 9)], "c.docx:1, c.docx:9"),
        ([cite("d.pptx", 7, slide=3)], "d.pptx slide 3"),
    ],
)
def test_citations(citations, shown):
    assert body([say("So.", *citations)]) == f"So ({shown})."


@pytest.mark.parametrize(
    ("claims", "shown"),
    [
        ([say("One.", A), say("Two.", A), say("Three:", B)], "One. Two (a.md:3). Three (b.md:4):"),
        ([say("One", A), say(", two.", A, support="inferred")], "One (a.md:3), two (inferred from a.md:3)."),
        ([say("Both.", A, B, support="conflicting")], "Both (conflicting: a.md:3; b.md:4)."),
        ([say("Yes.", A, support="inferred", rests_on=["c"]), say("So.", A)], "Yes. So (a.md:3)."),
        ([say("One.", A), say("Yes.", A, rests_on=["c"])], "One (a.md:3). Yes."),
        ([say("One.", A, review="rules_only"), say("Two.", A)], "One (a.md:3; not reviewed). Two (a.md:3)."),
        (
            [say("One.", A, review="failed"), say("Two.", A)],
            "One (a.md:3). **[✗ failed review]** Two (a.md:3).",
        ),
        ([say("At 9 a.m.", A)], "At 9 a.m. (a.md:3)."),
        ([say([Run(text="Yes.", bold=True)], A)], "**Yes** (a.md:3)."),
        ([say([Run(text="cd .", code=True)], A)], "`cd .` (a.md:3)"),
    ],
)
def test_where_citations_stand(claims, shown):
    assert body(claims) == shown


def test_chinese_has_no_spaces_and_its_bold_closes():
    first = say([Run(text="注意：", bold=True), Run(text="五天。")], A)
    text = body([first, say("可以顺延。", B, support="inferred")], language="zh")
    assert text == "**注意**：五天（a.md:3）。可以顺延（推断自 b.md:4）。"


@pytest.mark.parametrize(
    ("lead_in", "cited"),
    [({}, False), ({"support": "inferred"}, True), ({"rests_on": ["c"]}, True), ({"review": "failed"}, True)],
)
@pytest.mark.parametrize("spot", [{"kind": "bullet", "depth": 1}, {"kind": "code"}])
def test_only_a_lead_in_that_shows_the_same_support_speaks_for_what_follows(lead_in, cited, spot):
    if (lead_in, spot) == ({"support": "inferred"}, {"kind": "code"}):
        cited = False  # A citation alone under a snippet would only repeat these lines.
    assert ("(a.md:3)" in body([say("So:", cite("a.md", 1, 5), **lead_in)], [say("x", A, **spot)])) == cited


def test_a_cell_is_always_cited_and_so_is_an_item_under_a_sentence_that_leads_into_nothing():
    wide = cite("a.md", 1, 5)
    assert "x (a.md:3)" in body([say("So:", wide)], [say("x", A, kind="cell")])
    assert "x (a.md:3)" in body([say("So.", wide)], [say("x", A, kind="bullet", depth=1)])


def test_steps_keep_their_numbers_around_a_snippet():
    step = {"kind": "step", "depth": 1}
    blocks = [say("A", number=1, **step)], [say("x", A, kind="code")], [say("B", number=2, **step)]
    assert body(*blocks, [say("C", number=2, **step)]) == "1. A\n\n```\nx\n```\n\n(a.md:3)\n\n2. B\n3. C"


def test_a_gap_is_named_under_the_answer():
    gap = say("Hidden.", support="not_found", review="failed", issues=[Issue(kind="gap", reason="the fee")])
    text = render_markdown(compose([gap, say("So.", A)], files=3))
    assert text.startswith("So (a.md:3).\n\nNot answered: the fee\n\n*") and "; 1 not answered.*" in text


def test_a_failed_title_shows_in_its_place():
    failed = say("Ten days", title=True, kind="heading", depth=2, review="failed")
    assert body([failed], [say("So.", A)]) == "## Ten days **[✗ failed review]**\n\nSo (a.md:3)."


def test_only_searches_are_named_as_searched():
    history = [Event(kind="search", text=text) for text in ["pay", "Pay", "list of days"]]
    history.append(Event(kind="tool", text='grep({"pattern":"fee"})'))
    text = body([say("No.", support="not_found")], history=history, files=1)
    assert text == "No (searched 1 file for “Pay”, “list of days”)."


def test_only_a_web_address_in_a_sound_claim_is_a_link():
    runs = [Run(text="See!"), Run(text="a]", link="https://a.test/(1)"), Run(text=" b", link="javascript:b")]
    assert body([say(runs)]) == r"See\![a\]](https://a.test/%281%29) b"
    issues = [Issue(kind="link", reason="No www.b.test.")]
    failed = say([*runs, Run(text=" at https://b.test/a_.")], review="failed", issues=issues)
    assert body([failed]) == "See!a] b at `https://b.test/a_`. **[✗ failed review: No `www.b.test`.]**"


@pytest.mark.parametrize(
    ("place", "link"),
    [
        ({"path": "a b (1)#.md"}, r"[a b (1)#.md:3-4](a%20b%20%281%29%23.md?plain=1#L3-L4)"),
        ({"path": "src/年.py", "name": "年.py"}, "[年.py:3-4](src/%E5%B9%B4.py#L3-L4)"),
        ({"path": "javascript:a.txt"}, "(javascript%3Aa.txt#L3-L4)"),
        ({"path": "a.pdf", "page": 2}, "[a.pdf p. 2](a.pdf#page=2)"),
        (
            {"path": "a.eml", "page": 2, "heading": "Hello > Attachment b.pdf > Fees"},
            "[a.eml § “Attachment b.pdf” p. 2](a.eml)",
        ),
        ({"path": "a.docx", "heading": "Leave > Sick"}, "[a.docx § “Sick”](a.docx)"),
    ],
)
def test_links(place, link, tmp_path):
    assert link in render_markdown(compose([say("x", cite(start=3, end=4, **place))]), tmp_path)


def test_links_start_from_the_saved_file(answer, tmp_path):
    assert "[leave.md:50](../docs/leave.md?plain=1#L50)" in render_markdown(answer, tmp_path / "out")


@pytest.mark.parametrize(("form", "second"), [("list", "\n- B"), ("steps", "\n2. B"), ("paragraph", "\n\nB")])
def test_forms(form, second):
    assert second in markdown(claim("A"), claim("B"), layout=Layout(form=form))


def test_a_lone_claim_is_the_answer():
    assert markdown(claim("Five seconds.")).startswith("Five seconds.\n")


def test_sections_have_their_own_tables_and_a_cell_keeps_all_its_claims():
    cells = [("One", "r1", "A"), ("One", "r1", "B"), ("Two", "r2", "C")]
    claims = [claim(text, section=title, row=row, column="c") for title, row, text in cells]
    one, two = markdown(*claims, layout=Layout(rows=["r2", "r1"])).split("### Two")
    assert "| r1 | A B |" in one
    assert "r2" not in one and "r1" not in two


def test_a_claim_with_half_a_cell_keeps_its_label():
    text = markdown(claim("25 days.", row="Staff"), claim("Interns get none.", column="Interns"))
    assert text.startswith("- Staff: 25 days.\n- Interns get none.")


def test_an_unreviewed_claim_never_looks_reviewed():
    assert "B (not reviewed)" in markdown(claim("A"), claim("B", review="rules_only"))
    assert "0 of 2 claims judged" in markdown(claim("A", review="failed"), claim("B", review="rules_only"))
    assert markdown(claim("B", review="rules_only")) == "B\n\n*No model judged the claims.*\n"


def test_quote_mode():
    passage = "Run:\n```sh\nmake *\n```"
    quoted = claim(passage, "quoted", "rules_only", section="How to build?")
    nothing = claim("Nothing close found.", "not_found", "rules_only", section="Who pays?")
    text = markdown(quoted, nothing, model=None)
    assert [token.content for token in GITHUB.parse(text) if token.type == "fence"] == [passage + "\n"]
    assert "### Who pays?\n\nNothing close found." in text
    assert "no model read them" in text and "OPENAI_API_KEY" in text


def test_tool_results_are_evidence():
    call = ToolResult(tool="fares", args={"to": "NRT"}, quote="sold out", error=True)
    assert 'fares(to="NRT") → error: sold out' in markdown(claim("No seats.", calls=[call]))


def test_a_partial_answer_names_the_cause_and_what_is_left(answer):
    todos = [answer.todos[0], {**answer.todos[1], "status": "pending"}]
    text = render_markdown(answer.but(status="partial", stopped="Out of tokens.", todos=todos))
    assert text.startswith("**Partial answer**: Out of tokens.")
    assert "### Not done\n\n- [ ] t2: Find the pay *(after t1)*\n\n" in text


def test_a_paused_action_shows_its_exact_arguments():
    action = Pending(id="a1", kind="action", tool="book", args={"to": "NRT\u200b"}, outcome_unknown=True)
    text = markdown(status="paused", pending=[action])
    assert '"to": "NRT\\u200b"' in text and "outcome is unknown" in text


def test_skipped_files_are_bounded_and_only_shown_when_something_was_not_found():
    skipped = [Skipped(path=f"{number}.png", reason="binary") for number in range(500)]
    assert "2.png, and 497 more" in markdown(claim("No.", "not_found"), skipped=skipped)
    assert "png" not in markdown(claim("Yes."), skipped=skipped)


@given(markup)
@example("1. one")
@example("a\\|b")
@example("__init__ and snake_case")
def test_escaped_text_reads_back_as_written(text):
    opening, inline, _ = GITHUB.parse(escape(text))
    assert opening.type == "paragraph_open"
    assert [(child.type, child.content) for child in inline.children] == [("text", one_line(text))]


def test_ordinary_text_is_left_alone():
    text = "Set max_keepalive (C# or R&D) in C:\\Users if a[0] * 2 <3 > ~0: it costs $5."
    assert escape(text) == text


@given(markup)
def test_no_text_changes_the_structure(saying, text):
    assert structure(render_markdown(saying(text))) == structure(render_markdown(saying("word")))
    line = text.replace("\n", " ")
    assert structure(render_history(saying(line))) == structure(render_history(saying("word")))


styled = st.builds(
    Run,
    text=st.lists(st.sampled_from([*PIECES, "www.a.b", "。"]), min_size=1, max_size=4).map("".join),
    bold=st.booleans(),
    italic=st.booleans(),
    code=st.booleans(),
    link=st.sampled_from(["", "", "https://a.test/"]),
)


@given(st.lists(styled, min_size=1, max_size=5), st.sampled_from(["paragraph", "cell", "bullet", "heading"]))
def test_styled_text_reads_back_as_written(runs, kind):
    tokens = GITHUB.parse(body([say(runs, kind=kind, depth=1)]))
    inline = [child for token in tokens for child in token.children or []]
    shown = "".join(child.content for child in inline)
    assert "".join(shown.split()) == "".join("".join(plain(run.text) for run in runs).split())
    assert not {child.type for child in inline} & {"image", "html_inline"}
    assert {child.attrs["href"] for child in inline if child.type == "link_open"} <= {"https://a.test/"}
