"""What the model is shown before it writes: surroundings, dates and current editions."""

from datetime import date

import pytest
from player import Player, lines, role, todo, verdicts
from scripted import call

from chapterverse import Options, ask

REVENUE = {
    "archive/report-2023.md": "# Report\n\nDate: 2024-02-01\n\nAnnual revenue: the revenue was 3 million.\n",
    "report-2025.md": "# Report\n\nDate: 2026-02-01\n\nSales brought in 4 million of revenue.\n",
}
FILLER = "The committee met, talked at some length and then went home without any decision. " * 7
OTHER_SECTIONS = "".join(f"# Part {number}\n\n{FILLER[:80]}\n\n" for number in range(5))


def test_every_role_is_told_the_date(answered, endpoint):
    before = date.today()
    answered(
        "What is the revenue?", "It is 9 million {@4 million}.", REVENUE, revise="c1: 4 million {@4 mil}."
    )
    assert {role(request) for request in endpoint.requests} == {"plan", "execute", "revise", "review"}
    assert all(
        any(f"Today: {day}" in one.text for day in (before, date.today())) for one in endpoint.requests
    )


def test_an_archived_figure_comes_with_the_current_one_and_both_dates(answered, shown):
    [only] = answered(
        "What is our annual revenue?",
        "Annual revenue is 3 million {@3 million}.",
        REVENUE,
        ["annual revenue"],
        review=lambda request: verdicts(request, outdated="3 million"),
    ).claims
    for request in (shown("execute"), shown("review")):
        assert "<archive/report-2023.md | Date: 2024-02-01" in request.text
        assert "<report-2025.md | Date: 2026-02-01" in request.text and "4 million" in request.text
    assert (only.issues[0].kind, only.citations[0].date) == ("outdated", "Date: 2024-02-01")


def test_the_newest_edition_is_not_crowded_out_by_old_ones(answered, shown):
    files = {
        f"report-{year}.md": f"Annual revenue: the revenue was {year} euros.\n" for year in range(2010, 2020)
    }
    files["report-2025.md"] = f"{FILLER}\nSales brought in 4 million of revenue.\n"
    answered("What is our annual revenue?", None, files, ["annual revenue"])
    assert "4 million" in shown("execute").text


def test_a_question_about_the_past_finds_and_may_cite_the_old_file(answered):
    [only] = answered(
        "What was the revenue in 2023?", "In 2023 it was 3 million {@3 million}.", REVENUE
    ).claims
    assert (only.review, only.citations[0].path) == ("passed", "archive/report-2023.md")


def test_the_best_hit_comes_with_what_follows_in_its_section_only(answered, shown):
    section = f"{FILLER}The shutter jams in frost.\n\nThen warm the rail by hand. {FILLER[:320]}"
    text = f"# Dome\n\n{section}\n\n# Pay\n\nIt is low.\n"
    answered("When does the shutter jam?", None, {"a.md": text}, ["shutter frost"])
    assert (
        "Then warm the rail by hand." in lines(shown("execute")).values()
        and "It is low" not in shown("execute").text
    )


@pytest.mark.parametrize("source", ["1", "people/leave.md"])
def test_reading_on_adds_lines_under_new_numbers_and_repeats_none(answered, shown, source):
    files = {"people/leave.md": f"You keep 5 unused days.\n\n{OTHER_SECTIONS}Each parent gets 20 weeks.\n"}
    draft = [call("read", source=source), "Five days stay {1}. Parents get 20 weeks {@20 weeks}."]
    result = answered("Unused days?", draft, files, ["unused"])
    before, after = lines(shown("execute", 0)), lines(shown("execute", 1))
    assert before.items() < after.items() and shown("execute").text.count("5 unused days") == 1
    assert [(claim.review, claim.citations[0].start) for claim in result.claims] == [
        ("passed", 1),
        ("passed", 23),
    ]


def test_an_exception_near_the_best_hit_is_shown_though_no_query_has_its_words(answered, shown):
    exception = "However, nothing of the kind applies to public officials."
    text = f"# Meals\n\nA client dinner may cost $200.\n\n{OTHER_SECTIONS}# Who\n\n{exception}\n"
    answered("What may a client dinner cost?", "Up to $200 {@$200}.", {"gifts.md": text})
    assert exception in lines(shown("execute")).values() and "Part 4" not in shown("execute").text


def test_a_distant_sentence_of_the_best_file_is_shown_without_its_passage(answered, shown):
    far = f"{FILLER}Staff on the night shift earn extra pay."
    text = f"# Dome\n\nThe shutter jams in frost.\n\n{OTHER_SECTIONS * 3}# Pay\n\n{far}\n"
    answered("Does the shutter jam, and is there extra night pay?", None, {"a.md": text}, ["shutter frost"])
    seen = [*lines(shown("execute")).values()]
    assert "Staff on the night shift earn extra pay." in seen and len(seen) < 8


def test_a_passage_that_several_queries_find_beats_one_querys_second_hit(answered, shown):
    pad = FILLER + FILLER[:300]  # so that there is room for only one more
    files = {
        "shutter.md": f"The shutter motor. The shutter motor hums. {pad}",
        "heater.md": f"The rail heater. The rail heater glows. {pad}",
        "both.md": f"Run the rail heater before the shutter motor. {FILLER}",
        "other.md": f"A shutter motor was sold. {FILLER}",
    }
    answered("What comes first?", None, files, ["shutter motor", "rail heater"])
    assert "<both.md" in shown("execute").text and "<other.md" not in shown("execute").text


def test_a_nested_item_keeps_its_depth(answered, shown):
    files = {
        "a.md": "- Visitors must bring these things\n  - a warm coat for the night\n- Staff bring a badge\n"
    }
    answered("What must visitors bring?", None, files)
    assert "2|   - a warm coat for the night\n3| - Staff" in shown("execute").text


def test_grep_is_described_once_the_first_evidence_has_not_sufficed(answered, shown):
    answered("Unused days?", [call("search", query="parental leave"), "Five days stay {@5 unused}."])
    first, second = ({tool["function"]["name"] for tool in shown("execute", n).body["tools"]} for n in (0, 1))
    assert (first, second) == ({"search", "read"}, {"search", "read", "grep"})


def test_a_todo_with_many_hits_leaves_room_for_another(endpoint, folder_of, shown):
    files = {f"shutter-{n}.md": f"Shutter motor {n} hums. {FILLER}" for n in range(12)}
    files |= {f"heater-{n}.md": f"Rail heater {n} glows." for n in range(3)}
    endpoint.script = Player(todo("t1", "shutter motor"), todo("t2", "rail heater"))
    ask("What runs at night?", folder_of(files), options=Options(approve=False))
    seen = shown("execute").text
    assert seen.count("<heater-") == 3 and 3 <= seen.count("<shutter-") < 12


def test_a_hit_that_finds_no_room_gives_its_closest_sentence(answered, shown):
    files = {
        f"{n}.md": f"The shutter of dome number {n} jams in hard frost. {FILLER}{FILLER[:500]}"
        for n in range(3)
    }
    answered("When does a shutter jam?", None, files, ["shutter jams frost"])
    seen = shown("execute").text
    assert seen.count("jams in hard frost") == 3 and seen.endswith("jams in hard frost.")


def test_reading_round_a_line_brings_less_than_reading_a_file(answered, shown):
    parts = "".join(f"# Part {n}\n\nMeeting {n}. {FILLER}\n\n" for n in range(30))
    meetings = []
    for source in ("1", "a.md"):
        draft = [call("read", source=source), "It jams {@jams}."]
        answered("Does it jam?", draft, {"a.md": f"The shutter jams.\n\n{parts}"}, ["shutter"])
        meetings.append(shown("execute").text.count("Meeting"))
    assert 2 < meetings[0] < meetings[1] < 30


def test_an_identifier_that_was_searched_for_is_shown_though_other_hits_fill_the_room(answered, shown):
    files = {f"{n}.md": f"Use `fast_drive` on shutter {n}. {FILLER}{FILLER[:400]}" for n in range(3)}
    files |= {f"slow-drive-{n}.md": f"A slow drive turns shutter {n}. {FILLER}" for n in range(6)}
    files["rare.md"] = f"Otherwise pick `SlowDrive`. {FILLER}{FILLER[:400]}"
    queries = ["fast_drive shutter SlowDrive", "slow drive shutter"]
    answered(
        "What turns it?", None, files, plan={"todos": [todo(n, "shutter", queries=queries) for n in "abc"]}
    )
    assert "Otherwise pick `SlowDrive`." in lines(shown("execute")).values()


def test_two_files_that_a_search_cannot_tell_apart_are_both_shown(answered, shown):
    files = {f"{name}.md": f"The shutter jams. {FILLER}{FILLER[:500]}" for name in "ab"}
    files |= {f"{word}.md": f"The {word} is old. {FILLER}{FILLER[:500]}" for word in ("heater", "rail")}
    answered("What is wrong?", None, files, ["heater", "rail", "shutter"])
    assert all(f"<{name}>\n" in shown("execute").text for name in files)
    assert shown("execute").text.count("The committee met") > 4


def test_a_sentence_right_under_what_is_shown_comes_with_the_rest_of_its_passage(answered, shown):
    below = (
        f"However, a heater on the rail helps a good deal. Its switch is by the door. {FILLER}{FILLER[:300]}"
    )
    files = {f"{n}.md": f"# Dome\n\nThe shutter jams. {FILLER}{FILLER[:400]}\n\n{below}\n" for n in range(3)}
    answered("What jams?", None, files, ["shutter jams", "shutter", "jams"])
    assert "Its switch is by the door." in lines(shown("execute")).values()


def test_a_sentence_that_long_links_wrapped_is_one_line(answered, shown):
    text = "From these,\n[`exclude`](settings.md#exclude) and\n[the defaults](settings.md#all) are removed.\n"
    answered("What is removed?", None, {"a.md": text})
    assert len(lines(shown("execute"))) == 1


@pytest.mark.parametrize("place", [0, 14])
def test_a_list_that_runs_over_several_passages_is_shown_whole(answered, shown, place):
    items = [f"- Bring item {n}, {FILLER[:60].lower()}\n  and {FILLER[:50].lower()}" for n in range(15)]
    items[place] = items[place].replace("item", "snowshoe item")
    text = "# Kit\n\n" + "\n".join(items) + f"\n\n# Pay\n\n- It is low. {FILLER}\n"
    plan = {"todos": [todo(n, "snowshoe") for n in "abc"]}
    answered("What is needed?", None, {"a.md": text}, plan=plan)
    seen = shown("execute").text
    assert all(f"item {n}," in seen for n in range(15)) and "It is low" not in seen


def test_a_bare_snippet_comes_with_the_opening_of_its_section(answered, shown):
    snippets = "".join(f"```\n{name}()\n" + "step(1, 2, 3)\n" * 45 + "```\n\n" for name in ("a", "b", "thaw"))
    text = f"{OTHER_SECTIONS}# Dome\n\nNever do as these examples do. {FILLER}\n\n{snippets}"
    answered("What runs?", None, {"a.md": text}, plan={"todos": [todo(n, "thaw") for n in "abc"]})
    assert "Never do as these examples do." in shown("execute").text and "Part 4" not in shown("execute").text
