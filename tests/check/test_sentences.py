"""Whatever the style, each sentence is a claim of its own, with its own source and no trace of its mark."""

import docx
import pytest
from office import word
from pdfs import lines, pdf, runs

from chapterverse.check.audit import audit

PLANT, STAFF, WRONG = "The Leeds plant employs 1,250 welders", "Staff get 28 days", "Parents get 77 weeks"
FILES = "annual-report.pdf, p. 3", "leave.md"
NUMBERED = "\n\n## Works cited\n\n1. Ames, Acme Annual Report, {}\n2. Our Rules on Time Off, {}".format(
    *FILES
)
SQUARED = "\n\n**References**\n\n[1] {}\n\n[2] {}".format(*FILES)
TAKEDOWN = "What happens when we receive a complete request from a government?"


def notes(one, two):
    return f"\n\n{one} {FILES[0]}\n\n{two} {FILES[1]}"


def outline(result):
    claims = [(one.text.rstrip("."), one.citations[0].path, one.review) for one in result.claims]
    return claims, [one.text for one in result.unchecked], [one.text for one in result.uncited]


EXPECTED = (
    [
        (PLANT, "annual-report.pdf", "rules_only"),
        (STAFF, "leave.md", "rules_only"),
        (WRONG, "leave.md", "failed"),
    ],
    [],
    [],
)
STYLES = [
    # Raised numbers
    (".^([1])", ".^([2])", SQUARED),
    (".^(1,1)", ".^([2], [2])", SQUARED),
    (".^1", ".^2^", NUMBERED),
    (".^[1]^", ".$^{2}$", NUMBERED),
    (".<sup>[1]</sup>", ".<sup>[2][2]</sup>", NUMBERED),
    (".<sup>[[1]](#r1)</sup>", '.<sup><a href="#r2">2</a></sup>', NUMBERED),
    (".⁽¹⁾", ". ²", NUMBERED),
    ("¹.", "²⁻².", notes("¹", "²")),
    (".^(a)", ".^(b)", notes("^(a)", "^(b)")),
    (".<sup>1</sup>", ".<sup>2</sup>", notes("<sup>1</sup>", "<sup>2</sup>")),
    (".†", ".‡", notes("†", "‡")),
    (".<sup>[annual-report.pdf, p. 3]</sup>", ".^((leave.md))", ""),
    (".^[annual-report.pdf, p. 3]", ".^[See leave.md.]", ""),
    (".[^1]", ".[^i]", notes("[^1]:", "[^i]:")),
    # Gemini and NotebookLM
    (".1", ".2", NUMBERED),
    (" [cite: 1].", " [cite: 2, 2].", NUMBERED),
    (" [Source 1].", " (Source 2).", NUMBERED),
    (" (1).", " (2).", NUMBERED),
    (" ([1]).", " ([2], [2]).", SQUARED),
    (" ([1], p. 3).", " (see [2]).", SQUARED),
    # Perplexity and Copilot
    (".[1][1]", ".[file:2]", "\n\nCitations:\n[1] annual-report.pdf\n[2] leave.md"),
    (".[^1_1]", ".[^1_2]", notes("[^1_1]:", "[^1_2]:")),
    (
        ".[1]",
        ".[2]",
        "\n\nSources\n[1] annual-report.pdf https://a.test/9/annual-report.pdf\n[2] leave.md https://a.test/9/leave.md?k=1",
    ),
    (".[^1^]", ".[^2^]", notes("[^1^]:", "[^2^]:")),
    (" [doc1].", " [doc2].", notes("[doc1]:", "[doc2]:")),
    (
        ". [[annual-report | PDF]](https://a.test/annual-report.pdf)",
        ". [\\[leave\\]](https://a.test/leave.md?web=1)",
        "",
    ),
    (".[[1]](annual-report.pdf#page=3)", ".[[2]](leave.md)", ""),
    (" ([Acme][1]).", " ([Rules][2]).", '\n\n[1]: annual-report.pdf "Acme"\n[2]: leave.md'),
    # ChatGPT, and programs that answer from files
    (".【3†annual-report.pdf】", ". 【F:leave.md†L1-L9】", ""),
    (
        ". [oai_citation:0‡annual-report.pdf](file-service://file-1)",
        ". [oai_citation:1‡leave.md](sediment://f)",
        "",
    ),
    (" {annual-report.pdf, p. 3}.", " <leave.md>.", ""),
    (' <cite source="annual-report.pdf" page="3"/>.', " <cite>leave.md</cite>.", ""),
    (" [source=annual-report.pdf, page=3].", " (file: leave.md, chunk 2).", ""),
    (" — *annual-report.pdf*, p. 3.", " (📄 leave.md).", ""),
    (" [@ames2025, p. 3].", " [@leave].", ""),
    # Lawyers
    (
        ". *See* Ex. A at 3.",
        ". *See* Ex. B.",
        "\n\n| Exhibit | File |\n|-|-|\n| Ex. A | {} |\n| Ex. B | {} |".format(*FILES),
    ),
    (". Annual Report at 3.", ". *See also* Leave at 1.", ""),
    (". (Annual Report 3.)", ". (*See, e.g.*, leave.md (emphasis added).)", ""),
    (
        " (Ex. 1, at 3).",
        " (Exhibit 2).",
        "\n\n## Exhibits\n\n- Exhibit 1: {}\n- Exhibit 2: {}".format(*FILES),
    ),
    (
        ".[^3]",
        ".[^4]",
        "\n\n[^1]: annual-report.pdf\n[^2]: leave.md\n[^3]: Ames, *supra* note 1, at 3.\n[^4]: Rules (n 2).",
    ),
    # Analysts
    (
        " (Ames, 2025, p. 3).",
        " (HR, 2020).",
        "\n\n## References\n\nHR. (2020). leave.md\n\nAmes, Jo. (2025). *Acme Annual Report 2025*.",
    ),
    (" ⟦annual-report.pdf⟧.", " [[leave#Leave]].", ""),
    (" (Annual 3).", ' ("Leave").', ""),
    (" (acme docs, Annual Report).", " [leave].", ""),
    (" (Acme AR 2025, p. 3).", " (Leave, Annual leave and Parental leave sections).", ""),
    (" (Ames and Brook 2025: 3).", " (Leave policy).", ""),
    (
        " (Ames 3).",
        " [Leave].",
        "\n\n## Works Cited\n\nAmes, Jo. *Acme Annual Report 2025*. Pump Press, 2025.",
    ),
    (" (Acme, FY25 annual report, p. 3).", " (source: the leave file).", ""),
    (
        " (Ames, 2025, p. 3).",
        " (HR, n.d.).",
        "\n\n## References\n\nAmes, J. (2025). *Pumps* [annual-report.pdf].\n\nHR. (n.d.). *Rules*. leave.md",
    ),
    (" [AR p.3].", " [LP].", "\n\n**Source key**\n\n- AR = annual-report.pdf\n- LP = leave.md"),
]


@pytest.mark.parametrize(("first", "second", "end"), STYLES)
def test_each_sentence_keeps_its_own_source(papers, first, second, end):
    assert outline(audit(f"{PLANT}{first} {STAFF}{second} {WRONG}{second}{end}", papers)) == EXPECTED


@pytest.mark.parametrize("mark", ["{}", "[{}]", "({})", "{0}, {0}"])
def test_numbers_raised_by_hand_in_word(papers, tmp_path, mark):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for sentence, number in (PLANT, 1), (STAFF, 2), (WRONG, 2):
        paragraph.add_run(f" {sentence}.")
        paragraph.add_run(mark.format(number)).font.superscript = True
    for number, file in enumerate(FILES, 1):
        note = document.add_paragraph()
        note.add_run(mark.partition(",")[0].format(number)).font.superscript = True
        note.add_run(f" {file}")
    document.save(tmp_path / "a.docx")
    assert outline(audit(tmp_path / "a.docx", papers)) == EXPECTED


def test_a_power_is_no_note_and_a_year_may_have_one(papers):
    result = audit("It holds 10² pumps on 3 m² and 2^2 sites. It opened in 1998¹." + NUMBERED, papers)
    assert [one.text for one in result.claims] == ["It opened in 1998."]


@pytest.mark.parametrize(
    ("citation", "issues"),
    [
        (f'(Acme Government Takedown Policy, "{TAKEDOWN}")', []),
        (f"(Acme Government Takedown Policy, {TAKEDOWN})", []),
        (f'(removals.md, "{TAKEDOWN}")', []),
        ("(Takedown Policy — “What happens when we receive…”)", []),
        ('(Acme Government Takedown Policy, "1. How to send us a request")', ["number"]),
        ('(removals.md, "How to send us a request", "What happens")', []),
        ("[Removals: How to send us a request]", ["number"]),
        ('(Acme Government Takedown Policy, "Fees and charges")', ["no_such_place"]),
    ],
)
def test_a_title_with_a_section(papers, citation, issues):
    (papers.root / "removals.md").write_text(
        "---\ntitle: Acme Government Takedown Policy\n---\n\n## 1. How to send us a request\n\n"
        f"Write within 9 days.\n\n## {TAKEDOWN}\n\nWe block the page within 14 days.\n"
    )
    (claim,) = audit(f"A page is blocked within 14 days {citation}.", papers).claims
    assert (claim.text, [issue.kind for issue in claim.issues]) == (
        "A page is blocked within 14 days.",
        issues,
    )


@pytest.mark.parametrize(
    "source",
    [
        '(World Pump Council Code of Good Practice, "How to count the pumps that a member has sold")',
        "(Reuters)",
        "(company filings)",
        "(interview with the finance director, May 2024)",
        "(Smith v. Jones, 550 U.S. 544 (2007))",
        "(15 U.S.C. § 78j(b))",
        "[web:3]",
        "[attached_file:1]",
        "(pumpnews.com)",
        "<sup>x</sup>",
    ],
)
def test_what_may_be_a_source_is_listed_once(papers, source):
    result = audit(f"The market grew by 12% {source}. {STAFF} (leave.md).", papers)
    assert [one.claim.startswith("The market grew by 12%") for one in result.unchecked] == [True]
    assert ([one.text for one in result.claims], result.uncited) == ([f"{STAFF}."], [])


def test_raised_numbers_in_a_pdf(papers, tmp_path):
    def up(mark):
        return mark, 7, 4

    body = runs(72, 700, f"{PLANT}.", up("1"), f" {STAFF}.", up("(2)"), f" {WRONG}.", up("[2]"))
    feet = runs(72, 200, up("1"), f" {FILES[0]}.") + lines(72, 188, f"2 {FILES[1]}.")
    (tmp_path / "a.pdf").write_bytes(pdf(body + feet))
    assert outline(audit(tmp_path / "a.pdf", papers)) == EXPECTED


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_word_notes_in_a_table_and_a_name_that_one_defines(papers, tmp_path, kind):
    def row(label, value, note=""):
        mark = f'<w:r><w:{kind}Reference w:id="{note}"/></w:r>' * bool(note)
        cells = (f"<w:r><w:t>{label}</w:t></w:r>", f"<w:r><w:t>{value}</w:t></w:r>{mark}")
        return f"<w:tr>{''.join(f'<w:tc><w:p>{cell}</w:p></w:tc>' for cell in cells)}</w:tr>"

    texts = ["Ames, Acme Annual Report 2025 (“Pumps”), p. 2.", "Pumps, p. 3."]
    notes = "".join(
        f'<w:{kind} w:id="{n}"><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:{kind}>'
        for n, text in enumerate(texts, 1)
    )
    rows = row("Item", "In 2025") + row("Revenue", "480 million euros", 1) + row("Welders", "1,250", 2)
    (tmp_path / "a.docx").write_bytes(word(f"<w:tbl>{rows}</w:tbl>", **{f"{kind}s": notes}))
    result = audit(tmp_path / "a.docx", papers)
    assert [(one.row, one.column, one.citations[0].page, one.issues) for one in result.claims] == [
        ("Revenue", "In 2025", 2, []),
        ("Welders", "In 2025", 3, []),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"- {PLANT} — Acme Annual Report, p. 3",
        f"| Claim | Where |\n|-|-|\n| {PLANT} | Acme Annual Report, p. 3 |",
        f"| Claim | Doc | Page |\n|-|-|-|\n| {PLANT} | Acme Annual Report | 3 |",
    ],
)
def test_a_title_and_a_place_need_no_brackets(papers, text):
    assert outline(audit(text, papers)) == (EXPECTED[0][:1], [], [])
