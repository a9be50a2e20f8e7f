"""The shapes that a model's Markdown may take, and what it may not bring into an output."""

import json
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from player import claims_of
from rich.console import Console

from chapterverse.report.html import render_html
from chapterverse.report.terminal import render_terminal

CARRY = "How many unused days may I carry over?"
FIVE = "You may carry over 5 days {@5 unused}."
SNIPPET = 'def retry(call):\n    for n in range(3):\n\n        print(f"{n}", {1}, [2])'
GUIDE = {
    "guide.md": f"""# Setup guide

To set up the client:

1. Install the package with `pip install dome`.
2. Copy your token from [the portal](https://portal.dome.invalid/keys).
3. Read [the limits](/docs/limits) before the first run.

To retry in the client, write:

```python
{SNIPPET}
```
"""
}
SETUP = "How do I set up the client?"


def links(result):
    return [run.link for claim in [*result.claims, *result.titles] for run in claim.runs if run.link]


def test_a_paragraph_is_split_at_its_marks_and_keeps_its_styles(answered):
    first, second = answered(CARRY, "**Yes**, up to `5` {@5 unused}. They *expire*. {@31 March}").claims
    assert (first.id, first.text, second.text) == ("headline", "Yes, up to 5.", "They expire.")
    assert first.spot.block == second.spot.block
    assert [(run.text, run.bold, run.code) for run in first.runs if run.bold or run.code] == [
        ("Yes", True, False),
        ("5", False, True),
    ]


@pytest.mark.parametrize(
    ("marker", "kind", "form"),
    [("-", "bullet", "list"), ("- [ ]", "task", "list"), ("1.", "step", "steps")],
)
def test_a_list_is_cited_on_its_lead_in_and_each_item_gets_its_own_line(answered, marker, kind, form):
    items = ["Install the package", "Copy your token", "Read the limits"]
    draft = "Do this {@Install|Copy|Read}:\n\n" + "\n".join(f"{marker} {item}" for item in items)
    result = answered(SETUP, draft, GUIDE)
    assert [(c.text, c.spot.kind, c.review) for c in result.claims[1:]] == [
        (x, kind, "passed") for x in items
    ]
    assert [[(at.start, at.end) for at in c.citations] for c in result.claims[1:]] == [
        [(n, n)] for n in (5, 6, 7)
    ]
    assert result.layout.form == form


def test_steps_keep_their_numbers_and_what_is_nested_in_them(answered):
    draft = "3. Install it {@Install}:\n   - Use `pip install dome`.\n4. Copy your token {@Copy}."
    result = answered(SETUP, draft, GUIDE)
    assert [(c.spot.kind, c.spot.number, c.spot.depth, c.citations[0].start) for c in result.claims] == [
        ("step", 3, 1, 5),
        ("bullet", 0, 2, 5),
        ("step", 4, 1, 6),
    ]


def test_a_snippet_keeps_its_lines_and_braces_for_the_reviewer_and_the_reader(answered, shown):
    result = answered(SETUP, f"Write {{@def retry}}:\n\n```python\n{SNIPPET}\n```", GUIDE, ["client retry"])
    code = result.claims[1]
    assert (code.text, code.spot.language, code.review) == (SNIPPET, "python", "passed")
    assert (code.citations[0].quote, code.citations[0].start) == (SNIPPET, 12)
    assert "|     for n in range(3):" in claims_of(shown("review"))["c2"] and SNIPPET in result.markdown


def test_a_verdict_cell_rests_on_its_own_row(answered):
    draft = """| Wish | Rule | Verdict |
|---|---|---|
| Keep days | Up to 5 {@5 unused} | Allowed |
| Sell days | Not covered {?} | Unknown |"""
    result = answered(CARRY, draft)
    assert [(c.row, c.column, c.support, len(c.rests_on), c.review) for c in result.claims] == [
        ("Keep days", "Rule", "stated", 0, "passed"),
        ("Keep days", "Verdict", "stated", 1, "passed"),
        ("Sell days", "Rule", "not_found", 0, "passed"),
        ("Sell days", "Verdict", "not_found", 1, "passed"),
    ]
    assert (result.layout.table, result.headline) == (True, None)


def test_a_column_of_marks_backs_its_rows_and_is_not_shown(answered):
    result = answered(CARRY, "| Rule | Days | Source |\n|-|-|-|\n| Limit | 5 | {@5 unused} |")
    assert {(c.review, c.citations[0].start) for c in result.claims} == {("passed", 12)}
    assert "Source" not in [title.text for title in result.titles]


def test_claims_name_their_sections(answered):
    result = answered(CARRY, f"# Brief\n\n## Limit\n\n{FIVE}\n\n## Expiry\n\nOn 31 March {{@31 March}}.")
    assert [claim.section for claim in result.claims] == ["Limit", "Expiry"]
    assert [(one.text, one.spot.depth) for one in result.titles] == [
        ("Brief", 1),
        ("Limit", 2),
        ("Expiry", 2),
    ]


def test_not_found_carries_the_searches_the_number_of_files_and_the_unreadable_ones(answered):
    files = {**GUIDE, "other.md": "Nothing here.\n", "scan.pdf": "not a PDF"}
    result = answered("Zebra client?", "Zebras are not covered {?}.", files, ["zebra client"])
    [only] = result.claims
    assert ([search.query for search in only.searches], only.citations) == (["zebra client"], [])
    assert (result.files, [one.path for one in result.skipped]) == (2, ["scan.pdf"])


@pytest.mark.parametrize(
    ("address", "stands"),
    [
        ("https://portal.dome.invalid/keys", True),
        ("https://portal.dome.invalid/key", False),
        ("https://portal.dome.invalid/keys?to=me", False),
        ("https://other.invalid/", False),
        ("/docs/limits", False),
        ("guide.md#L6", False),
    ],
)
def test_a_link_stands_only_if_the_evidence_holds_it(answered, address, stands):
    result = answered(SETUP, f"Open [the portal]({address}) {{@Copy}}.", GUIDE)
    assert (result.claims[0].text, links(result)) == ("Open the portal.", [address] * stands)
    assert (f"]({address})" in result.markdown) == stands


def test_a_site_relative_link_is_not_shown_to_the_model(answered, shown):
    answered(SETUP, "Read the limits {@Read the limits before}.", GUIDE)
    assert "/docs/limits" not in shown("execute").text and "dome.invalid/keys" in shown("execute").text


def test_no_html_image_or_script_reaches_an_output(endpoint, cli, docs):
    markup = "<script>alert()</script> <img src=x onerror=y> ![cat](//cat.invalid/c.png) [go](javascript:z)"
    blocks = [f"## {markup}", f"{markup} {FIVE}", f"- {markup}", f"|{markup}|b|\n|-|-|\n|c|{markup} {{1}}|"]
    blocks += ["<div>\n<iframe src=x>\n</div>", '```"><script>\n</code><script>alert()</script>\n```']
    endpoint.script.roles["execute"] = "\n\n".join([*blocks, "[a]: //cat.invalid/\n\n![a] &lt;script&gt;"])
    cli(
        "ask",
        CARRY,
        "--docs",
        docs,
        "--yes",
        "--max-revisions",
        0,
        "-o",
        "a.md",
        "-o",
        "a.html",
        "-o",
        "a.json",
    )
    markdown = json.loads(Path("a.json").read_text())["markdown"]
    pages = [MarkdownIt().enable("table").render(text) for text in (markdown, Path("a.md").read_text())]
    for page in [*pages, Path("a.html").read_text()]:
        assert "alert()" in page
        assert not re.search(r"<script>\s*alert|<img|<iframe|(?:href|src)=\"(?:javascript:z|//cat)", page)


@pytest.mark.parametrize(
    "draft",
    [
        "```markdown\nFive days stay {1}.\n```",
        "```\nFive days stay {1}.\n```",
        "<think>Is it {2}?</think>\nFive days stay {1}.",
        "Five days stay. {1}",
        "Five days stay.{ 1 }",
        "Five days stay {1}{1}.",
        "Five days stay {1}, {2}.",
        "Five days stay ({1}).",
        "Five days stay {{1}}.",
        "Five days stay {1,}.",
        "Five days stay `{1}`.",
        "Five days stay.\n\n{1}",
        "Five days\nstay {2-1}.",
    ],
)
def test_a_sloppy_draft_gives_a_clean_claim_with_no_second_call(answered, endpoint, draft):
    [only] = answered(CARRY, [draft], {"a.md": "Carry over 5 unused days. They expire in March.\n"}).claims
    assert (only.text, only.review, only.citations[0].start) == ("Five days stay.", "passed", 1)
    assert len(endpoint.requests) == 3


@pytest.mark.parametrize(
    "draft",
    ["", "{1}", "## Leave", "Five days stay [1].", '{"claims": [{"text": "Five.", "evidence": [1]}]}'],
)
def test_a_draft_with_no_marked_words_is_asked_for_again(answered, shown, draft):
    [only] = answered(CARRY, [draft, FIVE]).claims
    assert only.review == "passed" and "That reply is unusable" in shown("execute").text


ROOMS = {"rooms.md": "The attic sleeps 2 guests.\n\nThe attic costs $80.\n\nThe barn sleeps 6 guests.\n"}


def test_a_row_is_cited_once_in_a_column_of_sources_which_check_reads_back(answered, cli, tmp_path):
    draft = (
        "| Room | Guests | Price | |\n| - | - | - | - |\n| Attic | 2 | $80 | {@sleeps 2|$80} |\n"
        "| Barn | 6 | Probably more {~@$80} | {@sleeps 6} |"
    )
    result = answered("Compare the attic and the barn.", draft, ROOMS)
    assert result.markdown.splitlines()[:4] == [
        "| Room | Guests | Price | Sources |",
        "| --- | --- | --- | --- |",
        "| Attic | 2 | $80 | rooms.md:1-3 |",
        "| Barn | 6 | Probably more (inferred from rooms.md:3) | rooms.md:5 |",
    ]
    screen = Console(width=100, record=True)
    screen.print(render_terminal(result, 100))
    assert "rooms.md:1-3" in screen.export_text() and "rooms.md:1-3" in render_html(result)
    assert next(claim for claim in result.claims if claim.text == "6").citations[0].start == 5
    for text, status in ((result.markdown, 0), (result.markdown.replace("$80 |", "$95 |"), 1)):
        (tmp_path / "answer.md").write_text(text)
        assert cli("check", "answer.md", "--docs", result.docs, "--model", "none").status == status


def test_a_side_point_that_is_not_found_names_no_search_for_the_main_one(answered):
    draft = "The attic sleeps 2 {@sleeps 2}. The documents do not say whether a cot fits {?}."
    assert "a cot fits (searched 1 file)." in answered("How many sleep in the attic?", draft, ROOMS).markdown


def test_chinese_bold_may_open_on_a_comma(answered):
    result = answered("阁楼能住几人？", "阁楼可以住人**，最多 2 位**{@sleeps 2}。", ROOMS, ["attic"])
    assert [run.text for run in result.claims[0].runs if run.bold] == ["最多 2 位"]


def test_a_side_point_that_was_searched_for_names_that_search_alone(answered):
    draft = "The attic sleeps 2 {@sleeps 2}. The documents give no refund policy {?}."
    result = answered(
        "How many sleep there, and are there refunds?", draft, ROOMS, ["attic", "refund policy"]
    )
    assert "(searched 1 file for “refund policy”)." in result.markdown


def test_a_link_whose_text_is_partly_code_is_one_link(answered):
    files = {"a.md": "First install gh from https://gh.invalid/get to log in.\n"}
    result = answered("How do I log in?", "First [install `gh`](https://gh.invalid/get) {@First}.", files)
    assert "First [install `gh`](https://gh.invalid/get) (a.md:1)." in result.markdown
