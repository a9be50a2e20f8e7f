"""Struck text, signs, units, raised digits and the marks of notes."""

import pytest

from chapterverse.review.rules import check_claim
from chapterverse.state import Passage

# A source, the claims that it backs, and those that it does not.
CASES = [
    (
        "Tenants give ~~14~~ 28 days of notice.",
        [
            "Tenants give 28 days of notice.",
            "It says “give 28 days of notice”.",
            "It says “give ~~14~~ 28 days of notice”.",
            "Notice went from 14 to 28 days.",
            "Notice is 28 days, not 14 days.",
            "The figure of 14 days is struck out.",
        ],
        ["Tenants give 14 days of notice.", "Notice is two weeks.", "It says “Tenants give 14 28 days”."],
    ),
    ("Study leave is ~~un~~paid.", ["Study leave is paid."], ["Study leave is unpaid."]),
    ("Bring ~~2~~ 3 towels.", ["Bring 3 towels."], ["Bring 2 towels."]),
    ("<p>The fee is <del>$40</del> $55.</p>", ["The fee is $55."], ["The fee is $40."]),
    (
        "Kites are ~~not~~ allowed.",
        ["Kites are allowed.", "Kites are allowed, not banned.", "It says “Kites are allowed”."],
        ["Kites are not allowed.", "Kites aren't permitted.", "You are not allowed a kite."],
    ),
    ("Send it to ~~Marta~~ Idris.", ["Idris gets it.", "Send it to Idris, not Marta."], ["Marta gets it."]),
    (
        "~~The old sauna is free for members.~~ The pool opens at noon.",
        ["The pool opens at noon.", "The line “The old sauna is free for members” was crossed out."],
        ["Members use the old sauna for free."],
    ),
    (
        "~~Guests sign the book at the gate. Swans get bread daily~~\n~~from the keeper.~~ The pond is deep.",
        ["The pond is deep."],
        ["Swans eat bread."],
    ),
    (
        "<p>The ferry leaves at <del>six</del> seven.</p>",
        ["“The ferry leaves at <del>six</del> seven.”"],
        ["“The ferry leaves at six.”"],
    ),
    ("Shelf 20 is kept at −20 °C.", ["Use shelf 20."], ["It is kept at 20 °C."]),
    ("Use `~~x~~` to strike 3 words.\n\nTitle\n~~~~~", ["Write `~~x~~` for 3 words."], []),
    (
        "Keep the vials at −70 °C.",
        ["Keep them at -70°C.", "Keep them at minus 70 degrees Celsius.", "Keep them at 70 °C below zero."],
        ["Keep them at 70 °C.", "Keep them at −70 °F.", "It says “Keep the vials at 70 °C”."],
    ),
    ("Store it below &minus;5&nbsp;&deg;C.", ["Store it below −5 °C."], ["Store it below 5 °C."]),
    ("Serve at 16 °C.", ["Serve at +16 °C."], ["Serve at −16 °C."]),
    ("Sales | -4.5%", ["Sales fell by 4.5%.", "Sales changed by −4.5%."], ["Sales grew by 4.5%."]),
    ("Balance | -$320", ["The balance is $-320.", "It is $320 overdrawn."], ["The balance is $320."]),
    ("Net result | (320)", ["The net result is −320."], []),
    ("Allow 15-20 days, or 25 -30 abroad.", ["It takes up to 20 days, or 30 abroad."], []),
    ("Stop it with kill -15 first.", ["Send signal 15 first."], []),
    (
        "Each tablet has 75 µg of iodine.",
        ["It has 75 μg.", "It has 75 mcg.", "It has 75 micrograms.", "It has 0.075 mg."],
        ["It has 75 g.", "It has 75mg.", "It has 75 ml.", "It says “has 75 g of iodine”."],
    ),
    ("The plant gives 40 MW.", ["It gives 40 megawatts."], ["It gives 40 mW.", "It gives 40 MWh."]),
    ("The shed is 24 m².", ["It is 24 square metres.", "It is 24 m2."], ["It is 24 m.", "It is 24 m³."]),
    ("A pass costs €35.", ["It costs 35 euros."], ["It costs $35."]),
    ("timeout: 5m", ["It waits 300 seconds.", "It waits 5 minutes."], []),
    ("Revenue was $5m.", ["Revenue was $5 million."], ["Revenue was $6m."]),
    (
        "The latch lasts 10⁶ cycles.",
        ["It lasts 1,000,000 cycles.", "It lasts 10^6 cycles.", "It says “latch lasts 10^6 cycles”."],
        [
            "It lasts 106 cycles.",
            "It lasts 10 cycles.",
            "It lasts 10⁴ cycles.",
            "“The latch lasts 106 cycles.”",
        ],
    ),
    ("It lasts 10<sup>6</sup> cycles.", ["It lasts 10⁶ cycles."], ["It lasts 10 cycles."]),
    (
        "The rate is 2.5 × 10⁻³ per hour.",
        ["The rate is 0.0025 per hour.", "The rate is 2.5e-3 per hour."],
        ["The rate is 2.5 × 10³ per hour.", "The rate is 2.5 per hour."],
    ),
    (
        "The deposit is $480² for each room.",
        ["The deposit is $480.", "It says “deposit is $480 for each room”."],
        ["The deposit is $4802.", "It says “deposit is $4802 for each room”."],
    ),
    (
        "Claims close after 90[^14] days in each case.",
        ["They close after 90 days.", "It says “close after 90 days in each case”."],
        ["They close after 14 days."],
    ),
]


def faults(claim, source):
    return check_claim(claim, "stated", [Passage(path="a.docx", start=1, end=1, quote=source)])


@pytest.mark.parametrize(("source", "claim"), [(source, one) for source, true, _ in CASES for one in true])
def test_a_true_claim_passes(source, claim):
    assert not faults(claim, source)


@pytest.mark.parametrize(("source", "claim"), [(source, one) for source, _, false in CASES for one in false])
def test_a_false_claim_fails(source, claim):
    assert faults(claim, source)
