import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from chapterverse.answer.result import Citation, CitedClaim, Pending, Result
from chapterverse.report.markdown import escape, render_history, render_markdown
from chapterverse.state import Layout, Skipped, ToolResult
from chapterverse.text.safe import one_line

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|~#&!-+=.:$ \na1é年", "```", "<b>", "&amp;", "1. ", "---", "\x1b[2J", "\u3000", "<!--"]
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


def test_a_comparison(answer):
    assert render_markdown(answer).split("\n\n") == [
        "**Only staff are covered.** *(inferred)*",
        "|  | Staff | Interns |\n| --- | --- | --- |\n"
        "| Leave | 25 days. *(stated)* [leave.md:20-21](leave.md?plain=1#L20-L21) "
        "| Not given. *(not found)* no passage has all of “intern leave” |\n"
        "| Pay | Paid weekly. *(given as stated)* [leave.md:50](leave.md?plain=1#L50) "
        "**✗ failed review**: It says monthly. | Not answered. |",
        "> Plan changed: Added t2.",
        "> Files not read: scan.png (not text)",
        "*Code checked the citations against the files. Claims that a model judged supported: 3 of 4. "
        "Claims that failed review: 1 of 4.*\n",
    ]


@pytest.mark.parametrize(
    ("place", "link"),
    [
        ({"path": "a b (1)#.md"}, r"[a b (1)#.md:3-4](a%20b%20%281%29%23.md?plain=1#L3-L4)"),
        ({"path": "src/年.py"}, "[src/年.py:3-4](src/%E5%B9%B4.py#L3-L4)"),
        ({"path": "javascript:a.txt"}, "(javascript%3Aa.txt#L3-L4)"),
        ({"path": "a.pdf", "page": 2}, "[a.pdf:3-4](a.pdf#page=2) (page 2)"),
        ({"path": "a.docx", "heading": "Leave > Sick"}, "[a.docx:3-4](a.docx) (Leave > Sick)"),
    ],
)
def test_links(place, link):
    assert link in markdown(claim("x", citations=[Citation(start=3, end=4, quote="x", **place)]))


def test_links_start_from_the_saved_file(answer, tmp_path):
    assert "[leave.md:50](../docs/leave.md?plain=1#L50)" in render_markdown(answer, tmp_path / "out")


@pytest.mark.parametrize(("form", "second"), [("list", "\n- B"), ("steps", "\n2. B"), ("paragraph", "\n\nB")])
def test_forms(form, second):
    assert second in markdown(claim("A"), claim("B"), layout=Layout(form=form))


def test_a_lone_claim_is_the_answer():
    assert markdown(claim("Five seconds.")).startswith("Five seconds. *(stated)*\n")


def test_sections_have_their_own_tables_and_a_cell_keeps_all_its_claims():
    cells = [("One", "r1", "A"), ("One", "r1", "B"), ("Two", "r2", "C")]
    claims = [claim(text, section=title, row=row, column="c") for title, row, text in cells]
    one, two = markdown(*claims, layout=Layout(rows=["r2", "r1"])).split("### Two")
    assert "| r1 | A *(stated)*<br>B *(stated)* |" in one
    assert "r2" not in one and "r1" not in two


def test_a_claim_with_half_a_cell_keeps_its_label():
    text = markdown(claim("25 days.", row="Staff"), claim("Interns get none.", column="Interns"))
    assert text.startswith("- Staff: 25 days. *(stated)*\n- Interns get none.")


def test_an_unreviewed_claim_never_looks_reviewed():
    assert "B *(stated, not reviewed)*" in markdown(claim("A"), claim("B", review="rules_only"))
    assert "not reviewed" in markdown(claim("A", review="failed"), claim("B", review="rules_only"))
    assert "No model judged" in markdown(claim("B", review="rules_only"))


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
    assert "4.png (binary), and 495 more" in markdown(claim("No.", "not_found"), skipped=skipped)
    assert "png" not in markdown(claim("Yes."), skipped=skipped)


def test_labels_follow_the_language(answer):
    assert "*(推断)*" in render_markdown(answer.but(language="zh"))


@given(markup)
@example("1. one")
@example("a\\|b")
@example("__init__ and snake_case")
def test_escaped_text_reads_back_as_written(text):
    opening, inline, _ = GITHUB.parse(escape(text))
    assert opening.type == "paragraph_open"
    assert [(child.type, child.content) for child in inline.children] == [("text", one_line(text))]


def test_ordinary_text_is_left_alone():
    text = "Set max_keepalive (C# or R&D) if 1 < 2 > 0: it costs $5."
    assert escape(text) == text


@given(markup)
def test_no_text_changes_the_structure(saying, text):
    assert structure(render_markdown(saying(text))) == structure(render_markdown(saying("word")))
    line = text.replace("\n", " ")
    assert structure(render_history(saying(line))) == structure(render_history(saying("word")))
