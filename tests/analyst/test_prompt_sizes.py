"""What is sent to the model, in the scripted endpoint's tokens. A ceiling is about 15% above its figure."""

import pytest
from player import Player, role, todo, verdicts
from scripted import Request

from chapterverse import Options, ask

TOPICS = ["annual leave", "sick leave", "receipts", "on call"]
INSTRUCTIONS = {"plan": 205, "execute": 790, "compose": 500, "review": 225, "revise": 470}  # with the tools


@pytest.fixture
def manual(tmp_path):
    """More text on each topic than a prompt should hold, so that sending too much of it shows."""
    for number in range(40):
        topic = TOPICS[number % len(TOPICS)]
        file = tmp_path / "manual" / f"site-{number // 4}" / f"{topic.replace(' ', '-')}.md"
        rule = "The rule on {} at site {} is reviewed by committee {}, which reports to the director.\n"
        parts = [
            f"## Part {n}\n\n" + "".join(rule.format(topic, number, n + k) for k in (0, 9)) for n in range(6)
        ]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join(parts))
    return tmp_path / "manual"


def sent(endpoint, manual, todos, question="Who reviews the rule on sick leave?", roles=None, **options):
    plan = [todo(f"t{n + 1}", f"{TOPICS[n % len(TOPICS)]} at site {n}") for n in range(todos)]
    endpoint.script, endpoint.requests = Player(*plan, **roles or {}), []
    assert ask(question, manual, options=Options(approve=False, **options)).status == "done"
    return endpoint.requests


def tokens(requests):
    return sum(request.tokens for request in requests)


def test_each_role_opens_with_short_instructions_that_a_provider_can_cache(endpoint, manual):
    flag = {"review": [lambda request: verdicts(request, overclaim="sick leave")]}
    requests = [*sent(endpoint, manual, 5, "Sum up.", flag), *sent(endpoint, manual, 1, language="fr")]
    for name, ceiling in INSTRUCTIONS.items():
        openings = [{**one.body, "messages": one.messages[:1]} for one in requests if role(one) == name]
        longest = max(openings, key=lambda opening: Request(opening, {}).size)
        assert Request(longest, {}).size <= ceiling, name
        tools = longest.get("tools", [])  # the last, write_todos, is left out where it is of no use
        assert all(opening in (longest, longest | {"tools": tools[:-1]}) for opening in openings), name


@pytest.mark.parametrize(
    ("todos", "options", "calls", "ceiling"),
    [
        (1, {"plan": False, "review": False}, 1, 1_450),
        (1, {}, 3, 2_200),
        (3, {}, 3, 3_400),
        (12, {}, 6, 12_300),
    ],
)
def test_a_run_stays_within_its_calls_and_tokens(endpoint, manual, todos, options, calls, ceiling):
    requests = sent(endpoint, manual, todos, **options)
    assert len(requests) <= calls
    assert tokens(requests) <= ceiling


@pytest.mark.parametrize("limit", [Options().context_tokens, 2_000])
def test_ten_times_the_todos_cost_about_ten_times_as_much_and_fit_the_context(endpoint, manual, limit):
    few, many = (sent(endpoint, manual, todos, context_tokens=limit) for todos in (4, 40))
    assert tokens(many) <= 13 * tokens(few)
    assert max(request.size for request in many) <= limit
