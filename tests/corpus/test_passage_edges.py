"""No passage ends on a lead-in, and none is only front matter."""

import pytest

FILLER = "Some words fill the page. "


@pytest.mark.parametrize(
    ("name", "lead_in", "follows"),
    [
        ("a.md", "To do so, run:", "```sh\n" + "make target\n" * 12 + "```"),
        ("a.md", "**You need:**", "- one more item\n" * 12),
        ("a.md", "You need:", "- one more item\n" * 120),
        ("a.md", "请准备：", "- 一份证明材料\n" * 12),
        ("a.md", "The rates are:", "| a | b |\n|---|---|\n" + "| hotel | 140 |\n" * 12),
        ("a.rst", "Write this:\n\n.. code-block:: python", "    make(target)\n" * 12),
        ("a.rst", ".. versionchanged:: 0.5", "    It was otherwise then.\n" * 12),
        ("a.txt", "You need:", "one more item\n" * 12),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_lead_in_stays_with_what_it_introduces(read, name, lead_in, follows, gap):
    for length in range(0, 60, 2):
        before = f"{FILLER.strip()}\n" * length
        document = read(f"{length}{name}", f"{before}\n{lead_in}{gap}{follows}")
        ends = {passage.quote.split("\n")[-1] for passage in document.passages}
        assert ends.isdisjoint(filter(None, lead_in.split("\n"))), length


@pytest.mark.parametrize("front", ["---\ntitle: Leave\n\ntags: [pay]\n---", '+++\ntitle = "Leave"\n+++'])
@pytest.mark.parametrize(
    "body", [f"# Leave\n\n{FILLER}", FILLER * 40, f"# Leave\n\n## Pay\n\n{FILLER * 30}"], ids=range(3)
)
def test_front_matter_joins_the_first_text(read, front, body):
    first = read("a.md", f"{front}\n\n{body}\n").passages[0]
    assert first.quote.startswith(front) and FILLER.strip() in first.quote
