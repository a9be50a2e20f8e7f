import pytest

from chapterverse.analyst.typed_citations import without_citations


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Use port 3128 (see a.md:3).", "Use port 3128."),
        ("Use port 3128 (a.md:3, 5; `docs/b.rst#L2-L4`) [e1, e2].", "Use port 3128."),
        ("端口是 3128（a.md:3）。", "端口是 3128。"),
        ("According to a.md, lines 3-4, use it.", "According to a.md, use it."),
        ("According to nope.md:999, use it.", "According to …, use it."),
        ("The proxy is proxy.corp.net:3128.", None),
        ("It fails at app.py:12 (app.py:12).", None),
        ("Call f(e) at 10:30 (about 5).", None),
    ],
)
def test_typed_citations_go_and_content_stays(text, kept):
    assert without_citations(text, "Traceback: app.py:12", ["guide/a.md"]) == (kept or text)
