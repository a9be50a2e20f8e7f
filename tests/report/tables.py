"""Build a table's result by hand, over a real folder."""

from chapterverse.answer.claims import UNREAD
from chapterverse.answer.result import Citation, CitedClaim, Coverage, Grid, GridRow, Left, Pending, Result
from chapterverse.state import Allowance, Column, Estimate, Issue, Money, Spot

COLUMNS = [
    Column(name="Renews", question="Does it renew by itself?", type="yes_no"),
    Column(name="Notice", question="How many days of notice end it?", type="number"),
    Column(name="Fee", question="What is the yearly fee?", type="money"),
    Column(name="Start", question="When does it start?", type="date"),
    Column(name="Law", question="Which law governs it?", type="choice", options=["England", "France"]),
    Column(name="Services", question="What is supplied?", type="list"),
]
# For each cell: the document's sentence, the claim, the value, and what else the claim has.
WRONG = {"review": "failed", "issues": [Issue(kind="unsupported", reason="The fee is monthly.")]}
CONTRACTS = {
    "acme.md": [
        ("This agreement renews each year.", "It renews each year.", True, {}),
        ("Either party may end it on three months' notice.", "Notice is three months.", 90, {}),
        ("The fee is EUR 12,500.50.", "The fee is EUR 12,500.50.", Money(amount=12500.5, currency="EUR"), {}),
        ("It starts on 1 March 2026.", "It starts on 1 March 2026.", "2026-03-01", {}),
        ("The law of England governs it.", "The law of England governs it.", "England", {}),
        ("We supply hosting and support.", "It covers hosting and support.", ["hosting", "support"], {}),
    ],
    "old/birch.md": [
        ("This agreement does not renew.", "It does not renew.", False, {}),
        ("", "The contract names no notice period.", None, {"support": "not_found"}),
        ("The fee is $900 a month.", "The yearly fee is $900.", Money(amount=900, currency="$"), WRONG),
        ("It starts in May 2025.", "It starts in May 2025.", "2025-05", {}),
        ("The courts of Paris decide.", "French law probably applies.", "France", {"support": "inferred"}),
        ("We supply hosting, or no hosting.", "It says both.", None, {"support": "conflicting"}),
    ],
}


def cell(row, column, text, value, quote="", line=1, **more):
    cited = Citation(path=row, start=line, end=line, quote=f"{line}. {quote}", highlights=(quote,))
    fields = {"support": "stated", "review": "passed", "citations": [cited] if quote else []} | more
    return CitedClaim(id=f"{row}/{column}", row=row, column=column, text=text, value=value, **fields)


def unread(row, column, reason):
    issues = [Issue(kind=UNREAD, reason=reason)]
    return cell(row, column, "It was not read.", None, support="not_found", review="failed", issues=issues)


def contracts(docs=None, copies=1, **more):
    """Two contracts, with a cell of each kind, and a scan that could not be read."""
    claims, rows = [], []
    for copy in range(copies):
        for name, cells in CONTRACTS.items():
            path = name.replace(".md", f"-{copy}.md") if copy else name
            rows.append(GridRow(name=path))
            for line, (column, (quote, text, value, rest)) in enumerate(zip(COLUMNS, cells, strict=True), 1):
                claims.append(cell(path, column.name, text, value, quote, line, **rest))
            if docs:
                (docs / path).parent.mkdir(parents=True, exist_ok=True)
                (docs / path).write_text("".join(f"{n}. {each[0]}\n" for n, each in enumerate(cells, 1)))
    rows.append(GridRow(name="scan.pdf", note="it has no text"))
    claims += [unread("scan.pdf", column.name, "it has no text") for column in COLUMNS]
    left = [Left(row="scan.pdf", reason="it has no text")]
    fields = {
        "status": "done",
        "thread": "0123456789abcdef",
        "question": "Terms of each contract",
        "model": "scripted",
        "docs": docs and str(docs),
        "claims": claims,
        "todos": [{"id": r.name, "content": "A todo", "status": "pending", "depends_on": []} for r in rows],
        "table": Grid(kind="documents", columns=COLUMNS, rows=rows),
        "coverage": Coverage(total=len(rows), done=len(rows) - 1, left=left),
    }
    return Result(**fields | more)


def with_columns(result, *names):
    columns = [column for column in result.table.columns if column.name in names]
    claims = [claim for claim in result.claims if claim.column in names]
    return result.but(claims=claims, table=result.table.but(columns=columns))


def asked(docs=None):
    """A question that was answered by a table of one column."""
    result = with_columns(contracts(docs), "Renews")
    text = "1 of 3 documents does not renew: old/birch.md."
    opening = CitedClaim(
        id="headline",
        text=text,
        support="stated",
        review="passed",
        rests_on=["old/birch.md/Renews"],
        spot=Spot(),
    )
    rows = [row.but(matches=row.name == "old/birch.md") for row in result.table.rows]
    return result.but(claims=[opening, *result.claims], table=result.table.but(rows=rows))


def worked_through(docs=None):
    """A person has accepted the fee that failed review and a conflict, and corrected two cells."""
    theirs = {"person": "corrected", "support": None, "citations": []}
    changes = {
        "old/birch.md/Fee": {"person": "accepted"},
        "old/birch.md/Services": {"person": "accepted"},
        "acme.md/Notice": theirs | {"value": 60, "replaced": "90", "text": "See the side letter."},
        "acme.md/Law": theirs | {"value": None, "replaced": "England", "text": "A person wrote this."},
    }
    result = contracts(docs)
    return result.but(claims=[claim.but(**changes.get(claim.id, {})) for claim in result.claims])


def quoted(docs=None):
    result = contracts(docs, model=None)
    claims = [
        claim.but(support="quoted", review="rules_only", issues=[], text=quote, value=quote)
        if (quote := claim.citations and claim.citations[0].quote)
        else claim.but(review="failed" if claim.issues else "rules_only")
        for claim in result.claims
    ]
    return result.but(claims=claims)


def paused(result, tried=0):
    grants = Allowance(tokens=300_000, calls=120)
    estimate = Estimate(rows=2 - tried, tokens=123_456, calls=80, money=0.4321, grants=grants)
    return result.but(
        status="paused",
        pending=[Pending(id="p", kind="plan")],
        coverage=None,
        claims=result.claims[: tried * len(result.table.columns)],
        table=result.table.but(estimate=estimate),
    )


def questionnaire(docs=None):
    source = {claim.column: claim.citations for claim in contracts(docs).claims if claim.row == "acme.md"}
    renews, law = "The agreement renews each year.", "The law of England governs it."
    rows = [
        GridRow(name="1.1", question="Does your agreement renew?", options=["Yes", "No", "N/A"]),
        GridRow(name="1.2", question="Which law and which courts apply?"),
        GridRow(name="1.10", question="Do you hold ISO 27001?"),
        GridRow(name="2", question="What is your name?", kept="Acme Ltd"),
    ]
    return Result(
        status="done",
        model="scripted",
        docs=docs and str(docs),
        claims=[
            cell("1.1", "Answer", renews, "Yes", citations=source["Renews"]),
            cell("1.2", "Answer", law, law, citations=source["Law"], missing="which courts"),
            cell("1.10", "Answer", "The documents name no certificate.", None, support="not_found"),
        ],
        table=Grid(
            kind="questions",
            columns=[Column(name="Answer", question="")],
            rows=rows,
            found="Sheet Security: questions in column B, answers in column C.",
        ),
        coverage=Coverage(total=4, done=4),
    )


def saying(text):
    """A table with one text in every place that a document, a user or a model can fill."""
    columns = [
        Column(name=text, question=text, options=[text]),
        Column(name="Fee", question="", type="money"),
    ]
    issues = [Issue(kind="other", reason=text)]
    return Result(
        status="partial",
        stopped=text,
        question=text,
        model=text,
        claims=[
            cell(text, text, text, text, text, review="failed", issues=issues, missing=text),
            cell(text, "Fee", text, Money(amount=-5, currency=text), text),
        ],
        table=Grid(kind="documents", columns=columns, rows=[GridRow(name=text, note=text)]),
        coverage=Coverage(total=1, done=0, left=[Left(row=text, reason=text)]),
    )
