import pytest

from chapterverse.review.answer_rules import check_language, check_support, derived_support
from chapterverse.state import Absence, Claim, Passage

PASSAGE = Passage(path="a.md", start=1, end=1, quote="Text.")
NOTHING = Absence(tool="search", query="zebra")


@pytest.mark.parametrize(
    ("support", "evidence", "holds"),
    [
        ("stated", [PASSAGE], True),
        ("stated", [NOTHING], False),
        ("inferred", [NOTHING], True),
        ("inferred", [], False),
        ("conflicting", [PASSAGE], True),  # one passage may hold both sides; the model judges that
        ("conflicting", [NOTHING], False),
        ("not_found", [], True),
    ],
)
def test_what_each_support_must_cite(support, evidence, holds):
    assert (check_support(support, evidence) == []) == holds


@pytest.mark.parametrize(
    ("supports", "expected"),
    [
        ("stated stated", "stated"),
        ("stated inferred", "inferred"),
        ("stated not_found", "inferred"),
        ("not_found not_found", "not_found"),
        ("stated conflicting not_found", "conflicting"),
    ],
)
def test_unmarked_text_is_no_stronger_than_its_claims(supports, expected):
    assert derived_support([Claim(id="c", text="", support=one) for one in supports.split()]) == expected


@pytest.mark.parametrize(
    ("text", "language", "holds"),
    [
        ("One hat costs $400.", "en", True),
        ("The default is five seconds.", "fr", False),
        ("默认是五秒。", "en", False),
        ("Срокът за плащане е тридесет дни.", "bg", True),
        ("Срокът за плащане е тридесет дни.", "ru", False),
        ("Tu nombre y datos de contacto.", "es", True),
        ("Use 响应式 state.", "en", True),
        ("timeout=None", "zh", True),
        ("The default is five seconds.", "Klingon", True),
    ],
)
def test_a_claim_fails_for_its_language_only_when_that_is_sure(text, language, holds):
    assert (check_language(text, language) == []) == holds
