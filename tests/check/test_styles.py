"""Citations as people and other tools write them, by the rules alone."""

import pytest
from pdfs import lines, pdf

from chapterverse.check.audit import audit
from chapterverse.check.locating import where

PLANT, NOTICE, PARENTS = (
    "The Leeds plant employs {} welders",
    "It may end with {} days notice",
    "Parents get {} weeks",
)
PAGE_3 = [
    " (annual-report.pdf, p. 3).",
    " (annual-report.pdf, p. 13).",
    " [annual-report.pdf, pages 2-3].",
    " (annual-report.pdf, pp. 1, 3).",
    " annual-report.pdf#page=3.",
    " ([source](papers/annual-report.pdf#page=3)).",
    " (annual-report.pdf).",
    ". Source: internal `/board/Annual_Report.pdf`",
    " (see p. 3 of annual-report.pdf).",
    " (Source: annual-report.pdf, Page 3, Table 2).",
    " [doc: annual-report.pdf | page: 3].",
    " (annual-report.pdf:3).",
    "【4:0†annual-report.pdf†L7-L9】.",
    " (Acme Annual Report 2025, p. 3).",
    " (Ames & Brook, 2025, p. 3).",
    " (p. 3).",
    " [AR:3].",
    " [1, p. 3].\n\n## References\n\n1. Ames, J. (2025). *Acme Annual Report 2025*. Leeds: Pump Press.",
    " [S1].\n\n| Tag | Document |\n|-|-|\n| S1 | annual-report.pdf, p. 3 |",
    ".[^b]\n\n[^a]: annual-report.pdf, p. 2.\n[^b]: Ibid., p. 3.",
    ".¹\n\n¹ annual-report.pdf at 3.",
    ".<sup>1</sup>\n\n**Sources**\n1. annual-report.pdf, p. 3",
    ".\n\n*Source: annual-report.pdf, p. 3*",
]
CLAUSE_2 = [
    " (Supply Agreement.docx, Section 2).",
    " (legal/Supply Agreement.docx §§ 1–2).",
    " (*Supply Agreement*, cl. 2(a)).",
    " under clause 2 of the Supply Agreement.",
    ' (Deal §2).\n\nWe call Supply Agreement.docx (the "Deal") that.',
    " (Supply Agreement.docx, p. 4).",
]
HEADING = [
    ' (leave.md, "Parental leave").',
    " (leave.md > Parental leave).",
    " [[leave]].",
    " (leave.md#parental-leave).",
]


@pytest.mark.parametrize(
    ("claim", "right", "citation", "place"),
    [(PLANT, "1,250", each, "annual-report.pdf p. 13 (PDF p. 3)") for each in PAGE_3]
    + [(NOTICE, "90", each, "legal/Supply Agreement.docx §2") for each in CLAUSE_2]
    + [(PARENTS, "20", each, "leave.md:9") for each in HEADING],
)
def test_each_style_leads_to_the_exact_place(papers, claim, right, citation, place):
    (sound,), (wrong,) = (audit(claim.format(n) + citation, papers).claims for n in (right, "77"))
    assert (sound.issues, where(sound.citations)) == ([], place)
    assert [issue.kind for issue in wrong.issues] == ["number"]


@pytest.mark.parametrize(
    ("citation", "kind", "says"),
    [
        ("(annual-report.pdf, p. 2)", "number", "It seems to be at annual-report.pdf p. 13"),
        ("(annual-report.pdf, p. 40)", "no_such_place", ""),
        ("(Supply Agreement.docx §9)", "no_such_place", ""),
        ('(leave.md, section "Pensions")', "no_such_place", ""),
        ("(anual-report.pdf, p. 3)", "no_such_file", "Did you mean annual-report.pdf?"),
        ('"It opened in 1998" (annual-report.pdf#page=1)', "wrong_place", "is at annual-report.pdf p. 13"),
    ],
)
def test_a_wrong_place(papers, citation, kind, says):
    (claim,) = audit(f"{PLANT.format('1,250')} {citation}.", papers).claims
    assert ([issue.kind for issue in claim.issues], says in claim.issues[0].reason) == ([kind], True)


@pytest.mark.parametrize(
    ("citation", "says"),
    [
        ("(https://a.test/b)", "web address"),
        ("([Reuters](https://a.test/b))", "web address"),
        ("(Gartner, 2024)", "No file"),
        ("(Gartner Annual Survey, p. 3)", "No file"),
        ("(Source: a call with the finance team)", "No file"),
        ("(audit.pdf)", "No such file"),
        ("[4]", "No note"),
        ("[cite: 4]", "No note"),
        ("[^x]", "No note"),
        ("【4:1†source】", "another tool"),
        ("\ue200filecite\ue202turn0file1\ue201", "another tool"),
        ("[1].\n\n[1] Doe, J. On Things. 2001", "No file"),
    ],
)
def test_what_cannot_be_followed_is_listed(papers, citation, says):
    result = audit(f"# Title\n\nThe market grew by 12% {citation}.", papers)
    assert (result.claims, result.uncited) == ([], [])
    assert [(one.line, says in one.reason) for one in result.unchecked] == [(3, True)]


def test_brackets_that_cite_nothing(papers):
    text = (
        "Sales (in euros) rose (by 5%) to 3 m² (March 2024), see Section 2 above, with `a[1]` and [x] done."
    )
    result = audit(text, papers)
    assert (result.claims, result.unchecked, len(result.uncited)) == ([], [], 1)


@pytest.mark.parametrize(
    "text",
    [
        "The rules are (leave.md):\n\n- Staff get 28 days\n- Parents get 77 weeks",
        "- Staff get 28 days\n- Parents get 77 weeks\n\nSource: leave.md",
        "- Staff get 28 days\n- Source: leave.md\n- Parents get 77 weeks\n- Source: leave.md",
        "## Notes\n\n1. All our staff get 28 days (leave.md).\n2. All new parents get 77 weeks (leave.md).",
        "Sources:\n\n- leave.md\n\nStaff get 28 days (leave.md). Parents get 77 weeks (leave.md).",
        "The rules are:[^1]\n\n[^1]: leave.md\n\n- Staff get 28 days\n- Parents get 77 weeks",
        "Parents get 77 weeks. Staff get 28 days (leave.md).",
        "| Who | Leave |\n|-|-|\n| Staff | 28 days |\n| Parents | 77 weeks |\n\nSource: leave.md",
        "| Who | Leave (leave.md) |\n|-|-|\n| Staff | 28 days |\n| Parents | 77 weeks |",
        "| Fact | File | Section |\n|-|-|-|\n"
        "| 28 days | leave.md | Annual leave |\n| 77 weeks | leave.md | Leave |",
    ],
)
def test_one_citation_covers_a_list_a_table_or_a_paragraph(papers, text):
    result = audit(text, papers)
    assert ["77" in claim.text for claim in result.claims if claim.issues] == [True]
    assert (any("28" in claim.text for claim in result.claims), result.uncited, result.unchecked) == (
        True,
        [],
        [],
    )


def test_the_rules_do_not_hold_a_neighbour_to_a_citation(papers):
    result = audit("Staff get 28 days (leave.md). At our old firm staff got 15 days.", papers)
    assert ([claim.issues for claim in result.claims], len(result.uncited)) == ([[]], 1)


def test_a_figure_is_sought_beyond_the_best_passages(papers):
    filler = "".join(f"## Part {n}\n\n{'The depot stores spare pumps. ' * 20}\n\n" for n in range(30))
    (papers.root / "depot.md").write_text(f"{filler}## Other\n\nIt holds seventy-seven.\n")
    (claim,) = audit("The depot stores 77 spare pumps (depot.md).", papers).claims
    assert (claim.issues, "seventy" in str(claim.cited.shown)) == ([], False)


def test_a_claim_may_rest_on_what_cannot_be_checked(papers):
    result = audit("Staff get 28 days, and rivals 33 days (leave.md; Gartner, 2024).", papers)
    assert (result.claims, [one.text for one in result.unchecked]) == ([], ["Gartner, 2024", "leave.md"])


def test_a_sentence_that_runs_over_a_page_is_on_both(papers):
    first = lines(
        72,
        600,
        "The board has agreed after a long debate that the new pumping station at Hull",
        "will be built by the firm for a sum of no more than",
    )
    (papers.root / "b.pdf").write_bytes(
        pdf(first, lines(72, 600, "35 million euros in total. Work starts soon."))
    )
    assert [
        audit(f"It costs 35 million euros (b.pdf, p. {n}).", papers).claims[0].issues for n in (1, 2)
    ] == [[], []]


def test_the_links_of_an_ordinary_page_fail_nothing(papers):
    text = "Staff get 30 days, as [the rules](leave.md#days) explain. See the [`Pay` page](/hr/pay#rates)."
    result = audit(text, papers)
    assert (result.claims, len(result.unchecked)) == ([], 2)
