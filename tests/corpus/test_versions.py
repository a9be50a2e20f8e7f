import pytest

from chapterverse.corpus.versions import newest_edition, own_date


@pytest.mark.parametrize(
    ("line", "date"),
    [
        ("**Effective date:** 1 March 2024", "Effective date: 1 March 2024"),
        ('date: "2024-03-01"', "date: 2024-03-01"),
        ("Last updated on March 1st, 2024", "Last updated on March 1st, 2024"),
        ("Mise à jour : 01/03/2024", "Mise à jour : 01/03/2024"),
        ("生效日期：2024年3月1日", "生效日期：2024年3月1日"),
        ("The dome was built in March 1998.", ""),
        ("Update the 2000 records first.", ""),
    ],
)
def test_a_documents_own_date_is_kept_in_its_words(line, date):
    assert own_date(["# Policy", line, *["Text."] * 30]) == date


def test_a_date_in_the_body_is_not_the_documents():
    assert own_date([*["Text."] * 20, "Date: 2024-03-01", *["Text."] * 20]) == ""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("archive/policy.md", "policy.md"),
        ("old.md", "new.md"),
        ("policy-old.md", "policy.pdf"),
        ("report-2023.md", "report-2025.md"),
        ("2023/report.md", "2025/report.md"),
        ("guide-v9.md", "guide-v10.md"),
        ("archive/report-2025.md", "report-2024.md"),
    ],
)
def test_the_newest_edition_is_told_by_its_path(old, new):
    assert [newest_edition(path, lambda: [old, new, "other.md"]) for path in (old, new)] == [new, new]


def test_files_that_differ_by_more_than_an_edition_are_no_family():
    paths = ["gold.md", "g.md", "sales-2023.md", "costs-2025.md"]
    assert [newest_edition(path, lambda: paths) for path in paths] == paths
