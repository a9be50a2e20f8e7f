from xml.etree import ElementTree

from rich.console import Console

from chapterverse.answer.result import CitedClaim
from chapterverse.evaluation.plot import render_plot
from chapterverse.evaluation.questions import Fact, Question
from chapterverse.evaluation.runs import Answer, jobs_for
from chapterverse.evaluation.summary import Spread, summarise
from chapterverse.evaluation.table import render_terminal, rows
from chapterverse.settings import Prices
from chapterverse.state import Usage

QUESTIONS = [
    Question(id="one", question="One?", facts=[Fact(must_contain=["yes"])]),
    Question(id="three", question="Three?", facts=[Fact(must_contain=["yes"])] * 3),
]


def answer(text, tokens, status="done"):
    claims = [CitedClaim(text=text, support="stated", review="passed")]
    return Answer(status=status, usage=Usage(input_tokens=tokens), claims=claims, review=[])


def evaluation(*answers, model="m"):
    jobs = jobs_for(QUESTIONS, {"direct": None}, len(answers) // 2)
    by_key = {job.key: one for job, one in zip(jobs, answers, strict=True)}
    return summarise(jobs, by_key, model, "docs", Prices(1_000, 0, 0))


TWICE = answer("yes", 100), answer("no", 300), answer("no", 1_000), answer("yes", 3_000)


def test_the_spread_is_over_repeats_and_shares_are_over_facts():
    summary = evaluation(*TWICE)
    measures = summary.strategies[0].measures
    assert measures["tokens"] == Spread(mean=1_100, min=200, max=2_000)
    assert measures["money"].mean == 1.1
    assert measures["facts_covered"] == Spread(mean=0.5, min=0.25, max=0.75)
    table = dict(rows(summary))
    assert (table["Tokens"], table["Facts covered"]) == ("1,100 (200–2,000)", "50% (25–75%)")
    assert "Overclaims" not in table


def test_a_failed_run_is_in_no_figure_and_a_partial_one_is():
    summary = evaluation(answer("yes", 100, "failed"), answer("no", 300, "partial"))
    table = dict(rows(summary))
    assert (table["Runs answered"], table["Tokens"], table["Facts covered"]) == (
        "1/2 (1 partial)",
        "300",
        "0%",
    )
    assert summary.runs[0].scores == {}


def test_the_plot_puts_a_strategy_at_its_cost_and_quality():
    svg = ElementTree.fromstring(render_plot(evaluation(*TWICE, model="a<b>&\x1b")))
    [whiskers, marker] = svg.findall("{*}g/{*}g/{*}path")
    assert "2,000" in svg.itertext()  # the end of an axis that is 300 wide; 100% is 180 high
    assert marker.get("transform") == "translate(165.0 90.0)"
    assert whiskers.get("d") == "M30.0 90.0H300.0M165.0 135.0V45.0"


def test_a_narrow_terminal_breaks_no_figure_and_no_name():
    summary = evaluation(*TWICE)
    names = [f"plan-review-{number}" for number in range(6)]
    summary = summary.but(strategies=[summary.strategies[0].but(name=name) for name in names])
    screen = Console(width=60, record=True)
    screen.print(render_terminal(summary, 60))
    words = screen.export_text().split()
    assert words.count("(200–2,000)") == 6 and set(names) < set(words)
