"""A claim as a model is shown it: with its mark, and with the evidence that the mark stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..answer.claims import basis_of, is_advice, is_code, is_gap, is_title, place, with_backticks
from ..answer.marks import written
from ..models.exhibits import Exhibits, margined
from ..state import Brief, Claim, Evidence, Issue, Support


@dataclass(frozen=True)
class Case:
    id: str
    text: str
    support: Support | None
    evidence: list[Evidence]
    leads: list[Evidence] = field(default_factory=list)  # not cited, and may show what the claim missed
    place: str = ""  # its row and column
    basis: list["Case"] = field(default_factory=list)  # the claims that it rests on
    marked: bool = True  # False if it only sums up others
    is_code: bool = False
    problems: list[Issue] = field(default_factory=list)  # what the rules found, which a reviewer may clear


def case_of(claim: Claim, claims: Sequence[Claim], evidence: dict[str, Evidence]) -> Case:
    text = f"(Unanswered: {claim.issues[0].reason})" if is_gap(claim) else with_backticks(claim)
    return Case(
        id=claim.id,
        text=text,
        support=claim.support,
        evidence=[evidence[name] for name in claim.evidence if name in evidence],
        leads=[evidence[name] for name in claim.leads if name in evidence],
        place="title" if is_title(claim) else place(claim),
        basis=[case_of(one, [], {}) for one in basis_of(claim, claims)],
        marked=is_advice(claim) or not (claim.rests_on or is_gap(claim)),
        is_code=is_code(claim),
        problems=claim.issues,
    )


def case_line(name: str, case: Case, exhibits: Exhibits) -> str:
    label = f"{name} [{' '.join(case.place.split())}] " if case.place else f"{name} "
    numbers = exhibits.numbers(case.evidence)
    is_plain = not numbers and case.support in ("stated", None)
    mark = written(case.support, numbers) if case.marked and not is_plain else ""
    if case.is_code:
        return margined(label, f"code {mark}\n{case.text}")
    return f"{label}{' '.join(case.text.split())} {mark}".rstrip()


def problem_lines(issues: Sequence[Issue]) -> list[str]:
    return [f"  problem: {' '.join(issue.reason.split())}" for issue in issues]


def question_lines(brief: Brief) -> list[str]:
    earlier = [f"Earlier question: {asked}\nIts answer: {answer}" for asked, answer in brief.earlier]
    return [*[f"Today: {brief.today}"] * bool(brief.today), *earlier, f"Question: {brief.question}"]
