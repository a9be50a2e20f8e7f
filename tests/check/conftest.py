import pytest
from office import level, numbered, numbering, word
from pdfs import lines, pdf

from chapterverse.corpus.folder import Folder

PAGES = [
    ["Acme Annual Report 2025", "Prepared by Ames and Brook"],
    ["Revenue from pumps reached 480 million euros.", "Exports made up a third."],
    ["The Leeds plant employs 1,250 welders and fitters.", "It opened in 1998."],
]
CLAUSES = ["Invoices are payable within 45 days.", "Either party may end this agreement with 90 days notice."]
LEAVE = (
    "# Leave\n\n## Annual leave\n\nStaff get 28 days a year.\n\n## Parental leave\n\nParents get 20 weeks.\n"
)


@pytest.fixture
def papers(tmp_path):
    """A PDF whose printed numbers start at 11, a Word file with clauses, and Markdown."""
    root = tmp_path / "papers"
    (root / "legal").mkdir(parents=True)
    labels = "/PageLabels << /Nums [0 << /S /D /St 11 >>] >>"
    (root / "annual-report.pdf").write_bytes(pdf(*(lines(72, 600, *page) for page in PAGES), catalog=labels))
    contract = word("".join(map(numbered, CLAUSES)), numbering=numbering(level(0, "%1.")))
    (root / "legal/Supply Agreement.docx").write_bytes(contract)
    (root / "leave.md").write_text(LEAVE)
    return Folder(root)
