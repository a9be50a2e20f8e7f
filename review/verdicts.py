"""The model's review: claims go in with their source text, and a typed verdict comes back for each."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import reduce
from importlib.resources import files
from typing import Annotated, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BeforeValidator

from ..answer.claims import basis_of, place
from ..models.chat import Chat, Overflow
from ..models.exhibits import as_data, exhibit
from ..models.meter import Meter, ModelStop, prompt_tokens
from ..models.replies import BadReply, Reply, parse_reply
from ..state import Claim, Evidence, Issue, Options, Support, Usage

INSTRUCTIONS = (files(__package__ or "") / "verdicts.md").read_text(encoding="utf-8")
CLAIMS_IN_A_BATCH = 20  # a longer list is read less carefully
TOO_LONG = Issue(kind="too_long", reason="It cites more text than the model can read at once; cite less.")


@dataclass(frozen=True)
class Case:
    id: str
    text: str
    support: Support | None
    evidence: list[Evidence]
    leads: list[Evidence] = field(default_factory=list)  # not cited, and may show what the claim missed
    place: str = ""  # its row and column
    basis: list["Case"] = field(default_factory=list)  # a headline is judged by these claims


def case_of(claim: Claim, claims: list[Claim], evidence: dict[str, Evidence]) -> Case:
    return Case(
        id=claim.id,
        text=claim.text,
        support=claim.support,
        evidence=[evidence[name] for name in claim.evidence],
        leads=[evidence[name] for name in claim.leads],
        place=place(claim),
        basis=[Case(one.id, one.text, one.support, [], place=place(one)) for one in basis_of(claim, claims)],
    )


class Verdict(Reply):
    claim: str
    verdict: Annotated[
        Literal["supported", "contradicted", "overclaim", "unrelated", "missed", "conflict"],
        BeforeValidator(lambda value: str(value).strip().lower()),
    ]
    reason: str = ""


class Verdicts(Reply):
    verdicts: list[Verdict]


@dataclass(frozen=True)
class Reviewed:
    issues: dict[str, list[Issue]]  # empty for a pass; a case that got no verdict is absent
    usage: Usage
    failure: str | None


def review_all(chat: Chat, cases: Sequence[Case], options: Options | None = None) -> Reviewed:
    """Review outside a graph, batches side by side. After a failure no further batch starts."""
    options = options or Options()
    issues: dict[str, list[Issue]] = {}
    failures: list[str] = []

    def review(batch: list[Case]) -> Meter:
        meter = Meter()
        try:
            if not failures:
                issues.update(judge(chat, batch, meter, options))
        except ModelStop as stopped:
            failures.append(stopped.stop.reason)
        return meter

    with ThreadPoolExecutor(options.max_parallel) as pool:
        costs = [meter.cost for meter in pool.map(review, batches(cases, options))]
    return Reviewed(issues, reduce(Usage.plus, costs, Usage()), next(iter(failures), None))


def batches(cases: Sequence[Case], options: Options, question: str = "") -> list[list[Case]]:
    made: list[list[Case]] = []
    room = options.context_tokens * 3 // 4  # the rest is for a repair turn
    for case in cases:
        if made and len(made[-1]) < CLAIMS_IN_A_BATCH and size([*made[-1], case], options, question) <= room:
            made[-1].append(case)
        else:
            made.append([case])
    return made


def size(cases: Sequence[Case], options: Options, question: str) -> int:
    return prompt_tokens(_prompt(cases, options, question))


def judge(
    chat: Chat, cases: Sequence[Case], meter: Meter, options: Options, question: str = ""
) -> Iterator[tuple[str, list[Issue]]]:
    """Yield each case's id and issues. A batch that proves too large is halved; cited text is never cut."""

    def prompt(room: int) -> list[BaseMessage]:
        messages = _prompt(cases, options, question)
        spare = 1.0
        while len(cases) == 1 and prompt_tokens(messages) > room and spare > 0.1:
            spare /= 2
            messages = _prompt(cases, options, question, spare)
        return messages

    try:
        yield from chat.ask(prompt, lambda reply: _read(reply, cases), meter, options.context_tokens)
    except Overflow:
        if len(cases) == 1:
            yield cases[0].id, [TOO_LONG]
            return
        for half in (cases[: len(cases) // 2], cases[len(cases) // 2 :]):
            yield from judge(chat, half, meter, options, question)


def _prompt(cases: Sequence[Case], options: Options, question: str, spare: float = 1.0) -> list[BaseMessage]:
    """`spare` is the share to keep of what is not cited text: the leads, and a headline's claims."""
    exhibits: dict[str, tuple[int, Evidence]] = {}
    names = {case.id: f"c{number}" for number, case in enumerate(cases, 1)}

    def cite(evidence: Sequence[Evidence]) -> str:
        numbers = [exhibits.setdefault(item.digest(), (len(exhibits) + 1, item))[0] for item in evidence]
        return " ".join(f"e{number}" for number in numbers)

    lines = []
    for case in cases:
        if case.basis:
            inside = " ".join(names[claim.id] for claim in case.basis if claim.id in names)
            lines.append(f"{names[case.id]} (headline of {inside or 'the lines below'}) {_said(case)}")
            outside = [claim for claim in case.basis if claim.id not in names]
            lines += [f"  - ({c.support}) {_said(c)[: int(len(_said(c)) * spare)]}" for c in outside]
        else:
            cited = f", cites {cite(case.evidence) or 'nothing'}" if options.review_sources else ""
            lines.append(f"{names[case.id]} ({case.support or 'stated'}{cited}) {_said(case)}")
    for case in cases if options.review_sources else ():
        cite(case.leads[: int(len(case.leads) * spare)])
    parts = [
        f"Question: {as_data(question)}" if question else "",
        "".join(exhibit(number, item) for number, item in exhibits.values()).strip(),
        "" if options.review_sources else "The evidence is withheld: judge by the claims alone.",
        "\n".join(["Claims:", *lines]),
    ]
    return [SystemMessage(INSTRUCTIONS), HumanMessage("\n\n".join(filter(None, parts)))]


def _said(case: Case) -> str:
    return as_data(" ".join((f"[{case.place}] {case.text}" if case.place else case.text).split()))


def _read(reply: AIMessage, cases: Sequence[Case]) -> list[tuple[str, list[Issue]]]:
    issues: dict[str, list[Issue]] = {}
    for verdict in parse_reply(reply, Verdicts).verdicts:
        found = issues.setdefault(f"c{verdict.claim.lower().removeprefix('c')}", [])
        if verdict.verdict != "supported":
            found.append(Issue(kind=verdict.verdict, reason=verdict.reason or "The reviewer gave no reason."))
    names = [f"c{number}" for number in range(1, len(cases) + 1)]
    if missing := [name for name in names if name not in issues]:
        raise BadReply(f"it has no verdict for {', '.join(missing)}")
    return [(case.id, issues[name]) for case, name in zip(cases, names, strict=True)]
