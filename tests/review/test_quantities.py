"""A quantity is a value with its scale, currency and unit."""

import random

import pytest

from chapterverse.review.rules import check_claim
from chapterverse.state import Passage

# A source, the claims that it backs, and those that it does not. A source's first line may be its header.
CASES = [
    (
        "Revenue was $21.4M.",
        [
            "Revenue was USD 21,400,000.",
            "It was 21.4 million US dollars.",
            "It was $21M.",
            "It was $0.0214bn.",
        ],
        ["It was $77M.", "It was $21.4B.", "It was €21.4M.", "It was $21.4.", "It was GBP 21.4 million."],
    ),
    (
        "Der Umsatz lag bei 21,4 Mio. €.",
        [
            "Sales were €21.4 million.",
            "Ce sont 21,4 millions d'euros.",
            "Ce sont 21,4 M€.",
            "收入为2140万欧元。",
        ],
        ["Sales were €21.4 billion.", "Sales were CHF 21.4 million.", "Es sind 21,4 Mrd. Euro."],
    ),
    (
        "Give thirty (30) days of notice.",
        ["Give 30 days.", "Give a month.", "Give one month.", "There is a 30-day notice."],
        ["Give 30 months.", "Give 60 days.", "The total notice is 60 days.", "Give thirty (30) weeks."],
    ),
    (
        "Pay in 45 (forty-five) consecutive calendar days.",
        ["Pay in 45 days."],
        ["Pay in 45 weeks.", "Pay in 1 month."],
    ),
    ("Up to 20 users may try it for 30 days.", ["It is for 20 people."], ["The trial lasts 20 days."]),
    ("It costs $5 to 10 million.", ["It costs at least $5 million."], ["It costs up to $10 billion."]),
    ("Allow 15-20 days.", ["Allow 15 days or more."], ["Allow 15 months."]),
    ("目标一秒后才渲染。", ["两者在同一周期内渲染。"], ["目标两秒后才渲染。"]),
    (
        "It fails from Python 3.14.",
        ["Stay on Python 3.13, since it fails from Python 3.14."],
        ["It fails from Python 3.13.", "Stay on Python 3.11, since it fails from Python 3.14."],
    ),
    ("A page costs $0.50.", ["A page costs 50 cents."], ["A page costs 5 cents."]),
    ("The rate rose by 0.5%.", ["It rose by 50 basis points."], ["It rose by 5 per cent."]),
    ("It ends on its third anniversary.", ["It lasts 3 years."], ["It costs $3."]),
    ("Half is refunded, and there is no fee.", ["50% is refunded.", "The fee is $0."], ["The fee is $50."]),
    ("The limit is 5, or it returns 404.", [], ["The limit is 10.", "It gives HTTP 403."]),
    ("You may carry over 5 days.", [], ["You may carry over 6 days."]),
    # Headers and captions
    (
        "USD thousands | 2022 | 2021\nRevenue | 21,412 | 19,003",
        ["Revenue was $21.4 million in 2022.", "It was $21,412,000.", "It was $21,412 thousand.", "$21.4M"],
        ["It was $21.4 billion.", "It was €21.4 million.", "It was $21.5 million.", "It was $24.1 million."],
    ),
    (
        "| £m | 2022 |\n| Sales | 840.2 |",
        ["Sales were £840.2 million."],
        ["They were £840.2k.", "They were $840.2m."],
    ),
    ("Item | €'000\nRent | 1,200", ["Rent was €1.2 million."], ["Rent was €1.2 billion."]),
    (
        "(in millions, except per share) | 2022\nProfit | $412 | a share | $3.15",
        ["Profit was $412 million, or $3.15 a share."],
        ["Profit was $412 thousand."],
    ),
    (
        "Log | Kept (days)\nAudit | 90",
        ["It is kept 90 days.", "It is kept 3 months."],
        ["It is kept 90 months."],
    ),
    (
        "Revenue 21,412 19,003",
        ["Revenue was $21.4 million.", "It was €21.4 billion."],
        ["It was $22.4 million."],
    ),
    ("The cap is $50,000 a claim.", ["The cap is $50k."], ["The cap is $50 million.", "The cap is $54,000."]),
    # Rounding
    (
        "It has 4,187 staff, of whom 23.6% are abroad.",
        ["It has about 4,200 staff.", "It has over 4,000 staff.", "24% are abroad.", "About 25% are abroad."],
        ["It has about 4,500 staff.", "It has 4,178 staff.", "23.9% are abroad.", "It has over 5,000 staff."],
    ),
    ("Uptime is 99.95%.", ["It is up 99.95 percent of the time."], ["Uptime is 99.9%.", "Uptime is 99.99%."]),
    # Versions
    ("It needs TLS 1.2.", ["It needs TLS v1.2."], ["It needs TLS 1.3.", "It needs TLSv1.3."]),
    ("It needs Python 3.12.", ["It needs Python 3."], ["It needs Python 3.1.", "It needs Python 2."]),
    (
        "Data is sealed with AES-256.",
        ["It uses 256-bit AES.", "It uses AES-256 and HTTP/2."],
        ["It uses AES-128."],
    ),
    ("Use API v2.", ["Use version 2."], ["Use API v3."]),
    ("We hold ISO 27001.", ["It holds ISO 27001, says its Form 10-K."], ["It holds ISO 9001."]),
    # Dates
    ("It was founded in 1998.", ["It dates from 1998."], ["It dates from 1989.", "It was founded in 1999."]),
    ("It ends on March 31, 2026.", ["2026-03-31", "It ends on 31 March."], ["It ends on 30 March."]),
    ("Es endet am 05.03.2026.", ["It ends on 5 March 2026."], []),
    ("Sales were $5m, up on 2021.", ["In the year to December 31, 2022, sales were $5m."], []),
    # Sums
    (
        "Liability is capped at $50,000.",
        ["Half of the cap is $25,000."],
        ["Total liability is capped at $9,000,000.", "That leaves $20,000.", "The policies say $70,000."],
    ),
    (
        "The fee is $500 a month, and set-up costs $1,200.",
        ["The fee is $6,000 a year.", "Set-up costs $700 more.", "3 fees are $1,500."],
        ["The fee is $5,000 a year.", "Together they cost $1,900.", "Set-up costs $900 more."],
    ),
    (
        "USD thousands | 2022 | 2021\nRevenue | 21,412 | 19,003",
        ["Revenue rose by $2.4 million.", "Revenue grew 12.7%.", "Los ingresos crecieron un 12,7 %."],
        ["Revenue rose by $3.4 million.", "Revenue grew 17.2%."],
    ),
    (
        "It costs $80, less 15% for members.",
        ["Members save $12.", "After 15%, it is $68."],
        ["Members save $18."],
    ),
    (
        "Notice is 30 days, and the cure period is 60 days.",
        ["That is 90 days in all."],
        ["Notice is 90 days."],
    ),
]


def faults(claim, source):
    header, _, rows = source.partition("\n")
    passage = Passage(path="a.pdf", start=2, end=2, quote=rows or header, header=header if rows else "")
    return {issue.kind for issue in check_claim(claim, "stated", [passage])}


@pytest.mark.parametrize(("source", "claim"), [(source, one) for source, true, _ in CASES for one in true])
def test_a_true_claim_passes(source, claim):
    assert faults(claim, source) == set()


@pytest.mark.parametrize(("source", "claim"), [(source, one) for source, _, false in CASES for one in false])
def test_a_false_claim_fails(source, claim):
    assert faults(claim, source) == {"number"}


def test_a_long_table_excuses_only_a_sum_of_its_rows():
    rows = "Item | Cost\n" + "\n".join(f"Part | ${1000 + 10 * n}" for n in range(90))
    rows += "\nRent | $7,003\nFuel | $2,001"
    assert faults("Rent and fuel total $9,004.", rows) == set()
    assert faults("Rent and fuel total $9,407.", rows) == {"number"}


def test_any_jumble_of_figures_backs_itself_and_breaks_no_rule():
    pieces = [*"017²五万٣,.-−()|$€%Mk", "12", "2020", "1.2.3", "0^2", "10⁹⁹⁹", "e99", "9" * 34 + "5"]
    pieces += [" ", " ", " days ", " about ", " total ", " million ", " to ", " a month ", " Python ", "v"]
    chance = random.Random(0)
    for _ in range(400):
        one, other = ("".join(chance.choices(pieces, k=8)) for _ in range(2))
        assert faults(one, one) == set(), one
        assert faults(one, other) <= {"number", "identifier"}
