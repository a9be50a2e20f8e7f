import pytest

from chapterverse.review.rules import check_claim
from chapterverse.state import Passage


def reasons(claim, source, question=""):
    passage = Passage(path="terms.md", start=1, end=1, quote=source)
    return [issue.reason for issue in check_claim(claim, "stated", [passage], question)]


@pytest.mark.parametrize(
    ("claim", "source", "wrong", "right"),
    [
        ("It is MIT licensed.", "Released under the BSD licence.", "MIT", "BSD"),
        ("Its licence is LGPL.", "The code is under the GPL.", "LGPL", "GPL"),
        ("Cards are processed by Stripe.", "All payments are processed by Adyen.", "Stripe", "Adyen"),
        ("It is hosted on Azure.", "The service is hosted on AWS in two regions.", "Azure", "AWS"),
        ("The laws of Texas apply.", "It is governed by the laws of Delaware.", "Texas", "Delaware"),
        ("Orders are stored in MySQL.", "We keep them stored in PostgreSQL.", "MySQL", "PostgreSQL"),
        ("GitLab may suspend the account.", "GitHub may suspend an account at once.", "GitLab", "GitHub"),
        ("It ends on 31 May.", "Leave expires on 31 March.", "May", "March"),
    ],
)
def test_a_swapped_name_fails(claim, source, wrong, right):
    assert reasons(claim, source) == [f"The cited text does not have `{wrong}`; it has `{right}`."]


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("Notices are sent to Norvik.", "Notices are sent to us."),
        ("Notices are sent to Norvik.", "Notices are sent to the Company."),
        ("Copies are returned to Norvik.", "Copies shall be returned to the Disclosing Party."),
        ("NORVIK must return all copies.", "The Recipient must return all copies."),
        ("It gives access to Norvik.", "It gives access to the Platform."),
        ("It may not copy Confidential Information.", "It may not copy Proprietary Information."),
        ("Fees are paid to the Vendor.", "Fees are paid to Norvik."),
        ("It is hosted on AWS.", "It is hosted on Amazon Web Services."),
        ("It is hosted on Amazon Web Services.", "It is hosted on AWS."),
        ("It is under the GPL.", "It is under the GNU General Public License."),
        ("It is based in the US.", "It is based in the United States."),
        ("It is governed by German law.", "It is governed by Germany's law."),
        ("It closes on 3 December.", "It closes on 3 Dec."),
        ("Die Kosten trägt der Verein allein.", "Die Kosten trägt der Klub allein."),
        ("Das gilt nur für Beschäftigte mit Kindern.", "Das gilt nur für Angestellte mit Kindern."),
        ("Le siège est en Allemagne.", "The seat is in Germany."),
        ("Data is encrypted at rest.", "PHI is encrypted at rest."),
        ("In 2022, Norvik sales increased.", "Comparable Store sales increased."),
        ('See the clause "Limits on Use and Disclosure" for that.', "Use is limited."),
    ],
)
def test_a_name_that_may_be_the_same_thing_is_left_to_the_model(claim, source):
    assert reasons(claim, source) == []


def test_a_claim_may_apply_the_source_to_the_name_in_the_question():
    assert reasons("It runs on Debian.", "It runs on Linux.")
    assert reasons("It runs on Debian.", "It runs on Linux.", "Can I use Debian?") == []


def test_a_name_is_not_mistaken_for_its_common_ending():
    assert reasons("Compare it with activeId.", "Compare the key with `id`.", "I track activeId.") == []
