import shutil

import pytest
from playwright.sync_api import sync_playwright
from report.writing import compose, say

from chapterverse.answer.result import Citation, CitedClaim, Pending, Result
from chapterverse.report.html import render_html
from chapterverse.state import Absence, Cost, Event, Issue, Layout, Run, Skipped, ToolResult, Usage

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. The test fails if the page asks for anything else or logs an error."""
    file, requests, errors, pages = tmp_path / "report.html", [], [], []

    def open_report(result, width=1280, height=800, at="", **options):
        file.write_text(render_html(result), encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri() + at)
        pages.append(page)
        return page

    yield open_report
    for page in pages:
        page.close()
    assert (set(requests), errors) == ({file.as_uri()}, [])


@pytest.fixture
def answer(tmp_path):
    """A finished comparison, with a claim of each kind, over a real folder."""
    docs = tmp_path / "docs"
    docs.mkdir()
    lines = [f"Filler {number}." for number in range(1, 61)]
    lines[19:21] = ["Staff get 25 days of leave.", "Five carry over."]
    lines[49] = "Staff are paid monthly."
    (docs / "leave.md").write_text("\n".join(lines) + "\n")

    def claim(id, text, support, *spans, review="passed", **more):
        cited = [
            Citation(path="leave.md", start=a, end=b, quote="\n".join(lines[a - 1 : b])) for a, b in spans
        ]
        return CitedClaim(id=id, text=text, support=support, review=review, citations=cited, **more)

    wrong = {"review": "failed", "issues": [Issue(kind="unsupported", reason="It says monthly.")]}
    searched = [Absence(tool="search", query="intern leave")]
    return Result(
        status="done",
        question="Compare staff and interns.",
        docs=str(docs),
        model="scripted",
        layout=Layout(rows=["Leave", "Pay"], columns=["Staff", "Interns"]),
        claims=[
            claim("headline", "Only staff are covered.", "inferred", (20, 21), rests_on=["c1", "c2"]),
            claim("c3", "Paid weekly.", "stated", (50, 50), row="Pay", column="Staff", **wrong),
            claim("c1", "25 days.", "stated", (20, 21), row="Leave", column="Staff"),
            claim("c2", "Not given.", "not_found", row="Leave", column="Interns", searches=searched),
        ],
        todos=[
            {"id": "t1", "content": "Find the leave", "status": "completed", "depends_on": []},
            {"id": "t2", "content": "Find the pay", "status": "completed", "depends_on": ["t1"]},
        ],
        history=[
            Event(kind="search", text="annual leave", todos=["t1"]),
            Event(kind="change", text="Added t2."),
            Event(kind="issue", text="30 is not in the text.", claim="c1", before="30 days."),
            Event(kind="revision", text="25 days.", before="30 days.", claim="c1"),
        ],
        skipped=[Skipped(path="scan.png", reason="not text")],
        usage=Usage(
            model_calls=2, input_tokens=1200, by_node={"plan": Cost(model_calls=2, input_tokens=1200)}
        ),
    )


@pytest.fixture(scope="session")
def saying():
    """Builds a result with one text in every place that a document, a user or a model can fill."""

    def build(text):
        evidence = {
            "citations": [Citation(path=f"{text}.docx", start=1, end=1, quote=text, heading=text)],
            "searches": [Absence(tool="grep", query=text, within=text)],
            "calls": [ToolResult(tool=text, args={text: text}, quote=text)],
            "issues": [Issue(kind="other", reason=text)],
        }
        claim = CitedClaim(id="c1", text=text, support="not_found", review="failed", section=text, **evidence)
        return Result(
            status="partial",
            question=text,
            stopped=text,
            model=text,
            claims=[
                CitedClaim(id="headline", text=text, support="stated", review="passed", rests_on=["c1"]),
                claim.but(row=text, column=text),
                claim.but(id="c2"),
                claim.but(id="c3"),
                claim.but(id="c4", support="quoted", section=f"{text}?"),
            ],
            todos=[{"id": text, "content": text, "status": "failed", "depends_on": [text]}],
            pending=[Pending(id=text, kind="action", tool=text, args={text: text})],
            skipped=[Skipped(path=text, reason=text)],
            history=[
                Event(kind=kind, text=text, todos=[text], before=text) for kind in ("notice", "revision")
            ],
        )

    return build


@pytest.fixture
def written(answer):
    """An answer as a model writes it, with a block of each kind."""
    leave, pay = answer.claims[2].citations[0], answer.claims[1].citations[0]
    first, second = (leave.but(start=n, end=n, quote=q) for n, q in enumerate(leave.quote.split("\n"), 20))
    first = first.but(highlights=("25 days",))
    wrong = {"review": "failed", "issues": [Issue(kind="unsupported", reason="It says monthly.")]}
    styled = [
        Run(text="Leave:", bold=True),
        Run(text=" you get "),
        Run(text="25", code=True),
        Run(text=" days."),
    ]
    return compose(
        [say("Your leave", title=True, kind="heading", depth=2)],
        [say(styled, first, id="headline"), say("Five carry over.", second, support="inferred")],
        [say("To book it:", leave)],
        [say("Count your days.", first, kind="step", depth=1, number=1)],
        [say("book --days 25\n\n  --carry 5", second, kind="code", depth=1, language="sh")],
        [say("Wait for pay.", pay, kind="step", depth=1, number=2)],
        [say("Check the slip", pay, kind="task", depth=2)],
        [
            say("Who", title=True, kind="cell", cell=(0, 0)),
            say("Pay", title=True, kind="cell", cell=(0, 1)),
            say("Staff", title=True, kind="cell", cell=(1, 0)),
            say("Paid weekly.", pay, kind="cell", cell=(1, 1), **wrong),
        ],
        [say("The documents do not cover interns.", support="not_found")],
        **{name: getattr(answer, name) for name in ("question", "docs", "skipped")},
        history=answer.history[:1],
        files=12,
    )
