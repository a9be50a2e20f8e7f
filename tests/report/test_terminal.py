import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from report.writing import compose, say
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from chapterverse.report.terminal import render_history, render_terminal
from chapterverse.report.wrapping import Wrapped
from chapterverse.state import Run


def printed(renderable, width=80):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(renderable)
    return console.file.getvalue()


def screen(result, width=80):
    return printed(render_terminal(result, width), width)


def test_a_written_answer_needs_no_colour(written):
    assert [line.rstrip() for line in screen(written, 60).splitlines()][:15] == [
        "Your leave",
        "",
        "Leave: you get 25 days (leave.md:20). Five carry over",
        "(inferred from leave.md:21).",
        "",
        "To book it (leave.md:20-21):",
        "",
        "1. Count your days.",
        "",
        "   book --days 25",
        "",
        "     --carry 5",
        "",
        "2. Wait for pay (leave.md:50).",
        "   [ ] Check the slip",
    ]
    assert "[✗ failed review: It says monthly.]" in screen(written, 100)


def test_sources_show_the_highlights(written):
    assert "\ndocs/leave.md:20\n│ 25 days\ndocs/leave.md:21\n│ Five carry over.\n" in screen(written)


def test_a_long_command_can_be_pasted_and_a_link_shows_its_address():
    link = Run(text="Guide", link="https://a.test/")
    result = compose([say([link], kind="step", depth=1)], [say("run " * 30 + "x", kind="code", depth=1)])
    console = Console(file=io.StringIO(), width=40)
    console.print(render_terminal(result, 40), crop=False)
    assert console.file.getvalue().startswith(f"1. Guide <https://a.test/>\n\n   {'run ' * 30}x\n")


def test_sources_are_paths_from_the_working_directory(answer):
    assert "\ndocs/leave.md:20-21\n│ Staff get 25 days of leave. Five carry over.\n" in screen(answer)


def test_a_path_longer_than_the_screen_is_not_broken(answer):
    folder = "/" + "long/" * 30
    console = Console(file=io.StringIO(), width=80)
    console.print(render_terminal(answer.but(docs=folder), 80), crop=False)
    assert f"{folder}leave.md:20-21\n" in console.file.getvalue()


@pytest.mark.parametrize("width", [30, 60, 80, 120])
@pytest.mark.parametrize("columns", [1, 3, 9])
def test_chinese_tables_fit_and_lose_nothing(answer, width, columns):
    text = "正式员工每年享有 25 天假期，" * 4 + "完"
    cells = [answer.claims[2].but(text=text, row="年假" * 12, column=f"列{n}") for n in range(columns)]
    shown = screen(answer.but(claims=cells, layout=answer.layout.but(rows=[], columns=[])), width)
    assert max(map(cell_len, shown.splitlines())) <= width
    assert (shown.count("享"), shown.count("完"), shown.count("假")) == (
        4 * columns,
        columns,
        4 * columns + 12,
    )
    assert len({cell_len(line) for line in shown.splitlines() if line.endswith(("│", "╮", "╯"))}) <= 1


@given(st.text("ab 年假，。（）“”\n", max_size=60), st.integers(2, 20))
def test_wrapping_keeps_every_character(text, width):
    shown = printed(Wrapped(Text(text)), width)
    assert "".join(shown.split()) == "".join(text.split())


def test_chinese_breaks_anywhere_but_before_punctuation():
    assert printed(Wrapped(Text("a 一二三四，五六")), 10) == "a 一二三\n四，五六\n"


def test_a_long_citation_never_breaks_inside_its_line_numbers():
    assert printed(Wrapped(Text("people/expenses.md:12-16")), 23) == "people/expenses.md\n:12-16\n"


def test_a_shortened_quote_ends_on_a_whole_word():
    assert printed(Wrapped(Text("up to 1500 euros a year"), max_lines=1), 10) == "up to …\n"


def test_text_stays_text(saying):
    result = saying("[red]:tada:[/x]\x1b[2J\x1b]0;t\x07\u202e")
    for shown in (screen(result, 120), printed(render_history(result))):
        assert "[red]:tada:[/x]" in shown
        assert not set(shown) & {"\x1b", "\x07", "\u202e", "🎉"}


def test_history_shows_a_revision_before_and_after(answer):
    lines = [" ".join(line.split()) for line in printed(render_history(answer)).splitlines()]
    assert lines[-3:] == ["Review c1 30 is not in the text.", "Revised c1 25 days.", "Before: 30 days."]
