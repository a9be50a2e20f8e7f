"""A model's Markdown is read as it was meant, where CommonMark would read it otherwise."""

import pytest

FILES = {
    "billing.md": "Invoices are sent monthly.\n",
    "plans.md": "The Free plan has email support.\n\n# Paid\n\nThe Pro plan has phone support.\n",
    "vpn.md": "Use this configuration:\n\n```yaml\nport: 1194\n```\n\n# Time\n\nA session lasts 8 hours.\n",
    "api.md": "Put __init__.py in C:\\Users\\me\\_data.\n\nIt says Hello {0}, order {1} is sent.\n",
}
INVOICES = "Invoices are sent monthly {@Invoices}.\n\n"


@pytest.fixture
def written(answered):
    queries = ["invoices", "plan support", "configuration", "session", "Users Hello order"]
    return lambda draft: answered("How does it all work?", draft, FILES, queries)


def sources(result):
    """Of the claims that cite for themselves."""
    return {c.text: [(one.path, one.start) for one in c.citations] for c in result.claims if not c.rests_on}


@pytest.mark.parametrize(
    "table",
    [
        "| Plan | Support |\n|-|-|\n| Free | Email | {@email} |\n| Pro | Phone | {@phone} |",
        "| Plan | Support |\n|-|-|\n| Free | Email | {@email}\n| Pro | Phone | {@phone}",
        "| | Free {@email} | Pro {@phone} |\n|-|-|-|\n| Support | Email | Phone |",
    ],
)
def test_a_cell_is_cited_by_its_row_or_column_and_not_by_the_sentence_above(written, table):
    cited = sources(written(INVOICES + table))
    assert (cited["Email"], cited["Phone"]) == ([("plans.md", 1)], [("plans.md", 5)])


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_mark_under_a_table_backs_every_row(written, between):
    table = "| Plan | Support |\n|-|-|\n| Free | Email |\n| Pro | Phone |"
    cited = sources(written(f"{INVOICES}{table}{between}{{@email|phone}}"))
    assert cited["Email"] == cited["Phone"] == [("plans.md", 1), ("plans.md", 5)]


def test_only_a_sentence_that_leads_into_a_table_lends_it_its_citation(written):
    table = "| Plan | Support |\n|-|-|\n| Free | Email |"
    assert "Email" not in sources(written(INVOICES + table))
    assert sources(written(f"It is so {{@email}}:\n\n{table}"))["Email"] == [("plans.md", 1)]


def test_a_bar_in_code_does_not_part_its_cell(written):
    result = written("| Plan | Support |\n|-|-|\n| Free | `mail a | b` {@email} |")
    assert sources(result) == {"mail a | b": [("plans.md", 1)]}


@pytest.mark.parametrize("end", ["port: 1194\n``` {@port}", "port: 1194  # {@port}\n```"])
def test_a_mark_in_a_snippet_or_on_its_fence_backs_it_and_what_follows_is_checked(written, end):
    snippet, after = written(f"```yaml\n{end}\nA session lasts 45 hours {{@8 hours}}.").claims
    assert (snippet.text, snippet.citations[0].highlights) == ("port: 1194", ("port: 1194",))
    assert [issue.kind for issue in after.issues] == ["number"]


def test_a_snippet_cites_what_the_marked_lead_in_leads_into(written):
    snippet = written("Use this {@this configuration}:\n\n```yaml\nport: 1194\n```").claims[-1]
    assert "port: 1194" in snippet.citations[0].highlights
    assert written("Use this {@this configuration}:\n\n```\nvpn up\n```").markdown.count("vpn.md") == 1


def test_a_snippet_is_not_mended_as_prose_is(written):
    code = "• one\n| a |\n|-|\n| b | `c | d`\n__init__"
    assert written(f"Use this {{@port}}:\n\n```\n{code}\n```").claims[-1].text == code


def test_a_path_a_name_and_the_evidences_own_braces_stay_as_written(written):
    said = ["Put __init__.py in C:\\Users\\me\\_data.", "It says Hello {0}, order {1} is sent."]
    result = written(f"{said[0]} {{@Users}} {said[1]} {{@Hello}}")
    assert [(claim.text, claim.review) for claim in result.claims] == [(text, "passed") for text in said]


def test_a_notes_lines_stay_apart_and_wrapped_prose_is_joined(written):
    wrapped = (
        "Anyone who is on the plan that costs nothing, which is the plan named\nFree, gets\nemail support"
    )
    draft = (
        f"**To:** All\n**From:** Sales\n\n{wrapped} {{@email}}.\n• Pro has phones {{@phone}}\n\nBest,\nSales"
    )
    assert written(draft).markdown.split("\n\n")[:-1] == [
        "**To:** All",
        "**From:** Sales",
        f"{' '.join(wrapped.split())} (plans.md:1).",
        "- Pro has phones (plans.md:5)",
        "Best,",
        "Sales",
    ]


def test_a_ticked_box_is_not_emptied(written):
    assert written("- [x] Free has email {@email}").markdown.startswith("- ✓ Free has email (")
