"""Turning a model's report into claims. Only evidence that this conversation showed can be cited."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from langchain_core.messages import AIMessage
from pydantic import BeforeValidator, Field

from ..models.replies import BadReply, Reply, parse_reply
from ..state import HEADLINE, Absence, Brief, Claim, Evidence, Issue, Passage, Todo, Work, merge_todos
from .typed_citations import without_citations

UNKNOWN_EVIDENCE = Issue(kind="unknown_evidence", reason="It cites evidence that was never shown.")


def _listed(value: Any) -> Any:
    return re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value


class ReportedClaim(Reply):
    owner: str = Field(default="", alias="for")
    text: str = Field(min_length=1)
    support: Annotated[
        Literal["stated", "inferred", "conflicting", "not_found"],
        BeforeValidator(lambda value: re.sub(r"[ -]", "_", str(value).strip().lower())),
    ]
    evidence: Annotated[list[str], BeforeValidator(_listed)] = []
    row: str = ""
    column: str = ""


class Report(Reply):
    claims: list[ReportedClaim] = []
    headline: str = ""
    rests_on: list[int] = []
    form: str = ""


def own_todos(work: Work) -> list[Todo]:
    """The group's todos that still want a report."""
    own = {todo["id"] for todo in work.todos}
    return [t for t in merge_todos(work.todos, work.changes) if t["id"] in own and t["status"] != "dropped"]


def read_report(work: Work, message: AIMessage) -> Work:
    report = parse_reply(message, Report)
    if work.task == "revise":
        return work.but(report=_revised(report, work))
    owners = [todo["id"] for todo in work.todos]
    counts: Counter[str] = Counter()
    claims = []
    for reported in report.claims:
        owner = _owner(reported, owners)
        counts[owner] += 1
        row, column = _cell(reported, work)
        blank = Claim(
            id=f"{owner}-{counts[owner]}", text="", support="not_found", todo=owner, row=row, column=column
        )
        claims.append(_filled(blank, reported, work))
    if missing := [todo["id"] for todo in own_todos(work) if not counts[todo["id"]]]:
        raise BadReply(f"it has no claim for {', '.join(missing)}")
    if work.whole_plan and report.headline and len(claims) > 1:
        claims.append(headline_of(report.headline, report.rests_on, claims, work.brief))
    if work.whole_plan and report.form in ("paragraph", "steps"):
        work = work.but(layout=work.layout.but(form=report.form))
    return work.but(report=claims)


def _revised(report: Report, work: Work) -> list[Claim]:
    flagged = {f"c{number}": claim for number, claim in enumerate(work.flagged, 1)}
    claims: list[Claim] = []
    for reported in report.claims if flagged else ():
        old = flagged[_owner(reported, list(flagged))]
        new = _filled(old, reported, work)
        taken = any(claim.id == old.id for claim in claims)  # one claim may be split into several
        claims.append(new.but(id=f"{old.id}+{new.digest()[:4]}") if taken else new)
    headline = next((claim for claim in work.findings if claim.id == HEADLINE), None)
    if headline and report.headline:
        reworded = headline_of(report.headline, [], [*claims, *work.findings], work.brief)
        claims.append(headline.but(text=reworded.text, review=None, issues=[]))
    return claims


def headline_of(text: str, numbers: Sequence[int], claims: Sequence[Claim], brief: Brief) -> Claim:
    """Its support is a placeholder: reflect derives that from the claims."""
    # If a number is out of range, the headline rests on all the claims, so that no weak one is lost.
    counted_well = numbers and all(1 <= number <= len(claims) for number in numbers)
    named = [claim for number, claim in enumerate(claims, 1) if number in numbers or not counted_well]
    known = " ".join([brief.question, *(claim.text for claim in claims)])
    return Claim(
        id=HEADLINE, text=without_citations(text, known), support="inferred", rests_on=[c.id for c in named]
    )


def _owner(reported: ReportedClaim, owners: list[str]) -> str:
    if len(owners) > 1 and reported.owner not in owners:
        raise BadReply(f'each claim needs "for", one of {", ".join(owners)}')
    return reported.owner if reported.owner in owners else owners[0]


def _filled(claim: Claim, reported: ReportedClaim, work: Work) -> Claim:
    shown = {f"e{number}": item for number, item in enumerate(work.shown, 1) if item}
    names = dict.fromkeys(f"e{name.strip('<>[]').lower().removeprefix('e')}" for name in reported.evidence)
    cited: list[Evidence] = [shown[name] for name in names if name in shown]
    known = " ".join([work.brief.question, *(item.quote for item in cited if not isinstance(item, Absence))])
    return claim.but(
        text=without_citations(
            reported.text, known, [item.path for item in cited if isinstance(item, Passage)]
        ),
        support=reported.support,
        evidence=[item.digest() for item in cited],
        review=None,
        issues=[UNKNOWN_EVIDENCE] if len(cited) < len(names) else [],
        leads=[],
    )


def _cell(reported: ReportedClaim, work: Work) -> tuple[str, str]:
    """The planned row and column that the model meant, even if it respelled or swapped them."""
    rows, columns = work.layout.rows, work.layout.columns
    row, column = reported.row, reported.column
    if _planned(row, columns) and _planned(column, rows) and not _planned(row, rows):
        row, column = column, row
    return _planned(row, rows) or row, _planned(column, columns) or column


def _planned(name: str, planned: list[str]) -> str | None:
    alike = [label for label in planned if _bare(label) == _bare(name)]
    return name if name in planned else alike[0] if len(alike) == 1 else None


def _bare(label: str) -> str:
    return re.sub(r"[\s`*_-]", "", label).casefold()
