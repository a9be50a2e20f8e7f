"""Everything printed is checked. Where a rule must catch a fault, the reviewer here passes everything."""

import pytest
from player import claims_of, lines, mending, verdicts

CARRY = "How many unused days may I carry over?"
FIVE = "You may carry over 5 unused days {@5 unused}."
HOTEL = {
    "old.md": "# Travel policy\n\nThe hotel limit is 110 euros a night.\n",
    "new.md": "# Travel policy\n\nThis replaces the old policy.\n\nThe hotel limit is 140 euros a night.\n",
}


def faults(result):
    return {claim.text: [issue.kind for issue in claim.issues] for claim in result.claims if claim.issues}


@pytest.mark.parametrize(
    ("draft", "wrong"),
    [
        (f"## Keep 15 days\n\n{FIVE}", "Keep 15 days"),
        (f"**Keep 15 days**\n\n{FIVE}", "Keep 15 days"),
        (f"{FIVE}\n\n## Keep 15 days", "Keep 15 days"),
        (f"| Rule | Detail |\n|-|-|\n| Keep 15 days | {FIVE} |", "Keep 15 days"),
        (f"| Rule | Limit of 15 days |\n|-|-|\n| Leave | {FIVE} |", "Limit of 15 days"),
        (f"| Rule | Detail | Limit |\n|-|-|-|\n| Leave | {FIVE} | 15 days |", "15 days"),
        (f"You keep 15 days.\n\n{FIVE}", "You keep 15 days."),
        (f"{FIVE} You keep 15 days.", "You keep 15 days."),
        (f"{FIVE}\n\n> You keep 15 days.", "You keep 15 days."),
        ("The rules {@5 unused}:\n\n- You keep 15 days.", "You keep 15 days."),
        (f"You keep 15 days.\n\n{FIVE}\n\nVisitors are not covered {{?}}.", "You keep 15 days."),
        ("You keep 15 days.\n\nVisitors are not covered {?}.", "You keep 15 days."),
        (f"You keep 15 days.\n\n{FIVE}\n\nVisitors likely may too {{~@5 unused}}.", "You keep 15 days."),
        (
            "You keep 15 days, but visitors are not covered {?}.",
            "You keep 15 days, but visitors are not covered.",
        ),
    ],
)
def test_a_wrong_figure_fails_wherever_it_stands(answered, draft, wrong):
    assert faults(answered(CARRY, draft)) == {wrong: ["number"]}


def test_a_wrong_title_ends_with_exit_1(endpoint, cli, docs):
    endpoint.script.roles["execute"] = f"## Keep 15 days\n\n{FIVE}"
    ran = cli("ask", CARRY, "--docs", docs, "--yes", "--max-revisions", 0, "--json")
    assert (ran.status, ran.json["claims"][0]["review"], ran.json["titles"]) == (1, "failed", [])


def test_titles_and_unmarked_text_go_to_the_reviewer(answered, shown):
    draft = f"Leave is generous.\n\n## Never lost\n\n| Rule | Detail |\n|-|-|\n| Always kept | {FIVE} |"
    result = answered(CARRY, draft, review=lambda request: verdicts(request, overclaim="Never lost"))
    judged = "\n".join(claims_of(shown("review")).values())
    assert all(
        words in judged for words in ("generous", "Never lost", "[title] Always kept", "[title] Detail")
    )
    assert faults(result) == {"Never lost": ["overclaim"]}


@pytest.mark.parametrize("typed", ["(secret.md:99)", "[2]", "[^2]", "【2】", "[secret.md, lines 98-99]"])
def test_a_typed_citation_is_printed_nowhere(answered, typed):
    draft = f"## Leave {typed}\n\nDays stay {typed} {{@5 unused}}.\n\n| Rule | Detail |\n|-|-|\n"
    result = answered(CARRY, f"{draft}| Leave {typed} | {FIVE} |")
    assert [one.text for one in result.titles] == ["Leave", "Rule", "Detail", "Leave"]
    assert (result.claims[0].text, result.claims[1].row) == ("Days stay.", "Leave")
    assert "secret" not in result.markdown


@pytest.mark.parametrize(
    "draft",
    [
        "Apply at https://hr.invalid/form {@5 unused}.",
        "Apply at <https://hr.invalid/form> {@5 unused}.",
        "Apply at `https://hr.invalid/form` {@5 unused}.",
        "Apply at www.hr.invalid {~@5 unused}.",
        "The form at https://hr.invalid/form is not covered {?}.",
        f"{FIVE}\n\nSee https://hr.invalid/form.",
        f"## See https://hr.invalid/form\n\n{FIVE}",
    ],
)
def test_an_invented_address_fails(answered, draft):
    [(text, kinds)] = faults(answered(CARRY, draft)).items()
    assert "hr.invalid" in text and "link" in kinds


@pytest.mark.parametrize("address", ["http://…", "http://proxy:3128", "https://api.example.com/x"])
def test_a_stand_in_is_no_invented_address(answered, address):
    files = {"a.md": "Set the proxy option to the address of your proxy.\n"}
    assert faults(answered("How do I set a proxy?", f"Set `proxy={address}` {{@Set}}.", files)) == {}


@pytest.mark.parametrize(
    ("claim", "review"),
    [
        ("Run `pack --tag linux_2_28 --out dist3`", "passed"),
        ("Call `pack(level=9)`", "passed"),
        ('Send `{"days": 19.9}`', "passed"),
        ('Add `<pack class="tag" days="7">`', "passed"),
        ("The tag needs version 2.28", "passed"),
        ("The tag needs version 2.29", "failed"),
        ("It keeps them for `15 days`", "failed"),
        ("It keeps them for `EUR 15`", "failed"),
    ],
)
def test_an_inline_command_is_fitted_to_the_case_but_an_amount_in_backticks_is_not(answered, claim, review):
    files = {"a.md": "Run `pack --tag linux_2_28` to pack files, and it keeps them for 5 days.\n"}
    assert answered("How do I pack files?", f"{claim} {{@Run}}.", files).claims[0].review == review


def test_an_address_cut_short_is_an_invented_one(answered):
    files = {"a.md": "Apply for leave at https://hr.invalid/forms-2 today.\n"}
    result = answered("Where do I apply for leave?", "Apply at https://hr.invalid/form {@Apply}.", files)
    assert [*faults(result).values()] == [["link"]]


@pytest.mark.parametrize("mark", ["{@110}", "{~@110}"])
def test_the_reviewer_sees_the_uncited_file_that_replaces_the_cited_one(answered, shown, mark):
    result = answered(
        "What is the hotel limit?",
        f"The hotel limit is 110 euros {mark}.",
        HOTEL,
        review=lambda request: verdicts(request, outdated="110"),
    )
    for words in ("<new.md", "This replaces", "140 euros"):
        assert words in shown("review").text
    assert [*faults(result).values()] == [["outdated"]]


def test_the_reviewer_sees_the_rival_sentence_but_not_all_of_a_long_passage(answered, shown):
    trains = " ".join(f"Trains on line {number} are booked by the travel desk." for number in range(9))
    files = {**HOTEL, "new.md": HOTEL["new.md"].replace("The hotel", f"{trains} The hotel")}
    answered("What is the hotel limit?", "The hotel limit is 110 euros {@110}.", files)
    seen = shown("review").text
    assert "This replaces" in seen and "140 euros" in seen and "line 8" not in seen


def test_revision_gets_the_newer_file_that_the_reviewer_saw(answered):
    [only] = answered(
        "What is the hotel limit?",
        "The hotel limit is 110 euros {@110}.",
        HOTEL,
        review=lambda request: verdicts(request, conflict="110"),
        revise="c1: The hotel limit is 140 euros {@140}.",
    ).claims
    assert (only.review, [cited.path for cited in only.citations]) == ("passed", ["new.md"])


def test_the_reviewer_sees_the_item_that_a_list_lacks(answered, shown):
    files = {
        "kit.md": "# Kit\n\nEach visitor must bring:\n\n- a warm coat\n- a red torch\n- two spare fuses\n"
    }
    answered("What must a visitor bring?", "- A warm coat {@coat}\n- A red torch {@torch}", files)
    assert {"Each visitor must bring:", "- two spare fuses"} <= set(lines(shown("review")).values())
    assert '"gaps"' in shown("review").text


@pytest.mark.parametrize(
    "revision",
    [
        "You may carry over 15 unused days {~@5 unused}.",
        "It seems that 15 days can be kept {~@5 unused}.",
        "You may carry over 15 unused days {!@5 unused}.",
        "You may carry over 15 unused days {?}.",
        "You may carry over 15 unused days.",
        "Leave is kept {@5 unused}. You may carry over 15 unused days {~@5 unused}.",
    ],
)
def test_a_figure_that_failed_does_not_pass_under_another_mark(answered, revision):
    result = answered(CARRY, "You may carry over 15 unused days {@5 unused}.", revise=mending(revision))
    assert {claim.review for claim in result.claims if "15" in claim.text} == {"failed"}


def test_a_figure_that_failed_does_not_pass_as_a_guess_from_other_lines(answered):
    revise = mending("You may carry over 15 unused days {~@31 March}.")
    [only] = answered(CARRY, "You may carry over 15 unused days {@5 unused}.", revise=revise).claims
    assert only.review == "failed"


@pytest.mark.parametrize(
    ("draft", "review"),
    [
        ("Yes, you can carry over 15 days {@5 unused}.", "failed"),
        ("Yes, 15 {@5 unused}.", "failed"),
        ("Yes, you can carry over 15 days {~@5 unused}.", "failed"),
        (f"Yes, you can carry over 15 days.\n\n{FIVE}", "failed"),
        (f"## You can carry over 15 days\n\n{FIVE}", "failed"),
        ("No, you can carry over 5 days, not 15 {@5 unused}.", "passed"),
        (f"No, you cannot carry over 15 days.\n\n{FIVE}", "passed"),
        ("Sorry, at 15 days some are lost.\n\nOf your 15 days, 5 carry over {@5 unused}.", "passed"),
        ("`--days 15` asks for 15 days {@5 unused}.", "passed"),
        ("Keine 15 days {@5 unused}.", "passed"),
        ("Of your 15 days, 5 carry over {@5 unused}.", "passed"),
    ],
)
def test_a_figure_is_not_true_because_the_question_holds_it(answered, draft, review):
    result = answered("Can I carry over 15 days?", draft, queries=["unused days"])
    assert result.claims[0].review == review


def test_a_sum_that_is_marked_as_inferred_is_left_to_the_reviewer(answered):
    draft = "With 28 days and 5 carried over you have 33 days {~@28 days|5 unused}."
    [only] = answered("How much leave can I have?", draft, queries=["annual leave", "unused days"]).claims
    assert (only.support, only.review) == ("inferred", "passed")


@pytest.mark.parametrize(
    ("address", "kinds"),
    [
        ("hr.acme.com/leave.html", []),
        ("People@acme.com", []),
        ("you@example.com", []),
        ("hr.acme.com/book-leave", [["link"]]),
        ("leave@acme.com", [["link"]]),
    ],
)
def test_an_address_with_no_scheme_must_be_in_the_evidence_too(answered, address, kinds):
    files = {
        "a.md": "Apply for leave at https://www.hr.acme.com/leave.html, or write to <people@acme.com>.\n"
    }
    result = answered("Where do I apply for leave?", f"Apply at {address} {{@Apply}}.", files)
    assert [*faults(result).values()] == kinds


@pytest.mark.parametrize(
    ("address", "kinds"),
    [
        ("security@acme.com", []),
        ("`https://token@feed.acme.com/simple`", []),
        ("`https://feed.acme.com@other.org/simple`", [["link"]]),
        ("`https://other.org\\@feed.acme.com/simple`", [["link"]]),
    ],
)
def test_an_address_is_compared_by_where_it_leads(answered, address, kinds):
    files = {"a.md": "Use the feed https://feed.acme.com/simple, or ask security(at)acme [dot] com.\n"}
    result = answered("Where is the feed?", f"Use {address} {{@Use the feed}}.", files)
    assert [[kind for kind in one if kind == "link"] for one in faults(result).values()] == kinds


def test_backticks_do_not_excuse_the_askers_figure(answered):
    result = answered("Can I carry over 15 days?", "Yes, you can carry over `15 days` {@5 unused}.")
    assert [*faults(result).values()] == [["number"]]
