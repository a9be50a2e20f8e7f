"""The model's review: claims go in with their source text, and a typed verdict comes back for each."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from functools import reduce
from importlib.resources import files
from typing import Annotated, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BeforeValidator, Field

from ..answer.claims import GAP
from ..answer.marks import Mark
from ..models.chat import Chat, Overflow
from ..models.exhibits import Exhibits, lines_of
from ..models.meter import Meter, ModelStop, prompt_tokens
from ..models.replies import BadReply, Reply, parse_reply
from ..state import Absence, Batch, Evidence, Issue, Options, Passage, Usage
from ..text.language import code_of, name_of
from .cases import Case, case_line, case_of, problem_lines, question_lines
from .closest import position

INSTRUCTIONS = (files(__package__ or "") / "verdicts.md").read_text(encoding="utf-8")
ASK_FOR_GAPS = (
    'Add "gaps":[{"what":"…","search":"keywords"}] if it skips a part of the question, '
    "or a needed item that the lines add to a list which was asked for."
)
ASK_TO_CLEAR = (
    "A claim with a problem fails, unless that figure or name surely follows from the lines and the "
    "question, or only stands for the asker's own. If so, and the claim is otherwise sound, add "
    '"cleared":[{"claim":2,"why":"…"}].'
)
WHOLE = ""  # the id under which the verdict on the whole answer comes
CLAIMS_IN_A_BATCH = 30  # a longer list is read less carefully
MOST_GAPS = 4
_NUMBERS = re.compile(
    r"\{\d[-\d, ]*\}|\b[Ll]i(?:g?ne) \d+|\b[Ll]ig?nes \d+(?:(?:[-–]|, | and | et )\d+)*|第 ?\d+ ?行"
)
TOO_LONG = Issue(kind="too_long", reason="It cites more text than the model can read at once; cite less.")


@dataclass(frozen=True)
class Setting:
    """What a batch is judged in."""

    options: Options
    question: str = ""  # with today's date and the earlier turns
    answer: Sequence[Case] = ()  # all its claims, if this batch judges the whole too
    leads: Sequence[Evidence] = ()  # what the whole answer may have missed
    language: str | None = None  # of the answer, and so of the reasons


def setting_of(batch: Batch) -> Setting:
    answer = [case_of(claim, [], batch["evidence"]) for claim in batch.get("answer", [])]
    leads = [batch["evidence"][name] for name in batch.get("leads", [])]
    brief = batch["brief"]
    return Setting(brief.options, "\n".join(question_lines(brief)), answer, leads, brief.language)


class Gap(Issue):
    search: str = ""


ClaimNumber = Annotated[
    str, BeforeValidator(lambda value: f"c{str(value).strip().lower().removeprefix('c')}")
]


class Fault(Reply):
    claim: ClaimNumber
    verdict: Annotated[
        Literal["contradicted", "overclaim", "unrelated", "missed", "conflict", "outdated"],
        BeforeValidator(lambda value: str(value).strip().lower()),
    ]
    reason: str = ""


class Cleared(Reply):
    claim: ClaimNumber
    why: str = ""


class Missing(Reply):
    what: str = Field(min_length=1)
    search: str = ""


class Verdicts(Reply):
    sound: list[ClaimNumber] = []
    faults: list[Fault] = []
    cleared: list[Cleared] = []
    gaps: list[
        Annotated[Missing, BeforeValidator(lambda gap: {"what": gap} if isinstance(gap, str) else gap)]
    ] = []


@dataclass(frozen=True)
class Reviewed:
    issues: dict[str, list[Issue]]  # empty for a pass; a case that got no verdict is absent
    usage: Usage
    failure: str | None


def review_all(chat: Chat, cases: Sequence[Case], options: Options | None = None) -> Reviewed:
    """Review outside a graph, batches side by side. After a failure no further batch starts."""
    setting = Setting(options or Options(), f"Today: {date.today()}")
    issues: dict[str, list[Issue]] = {}
    failures: list[str] = []

    def review(batch: list[Case]) -> Meter:
        meter = Meter()
        try:
            if not failures:
                issues.update(judge(chat, batch, meter, setting))
        except ModelStop as stopped:
            failures.append(stopped.stop.reason)
        return meter

    with ThreadPoolExecutor(setting.options.max_parallel) as pool:
        costs = [meter.cost for meter in pool.map(review, batches(cases, setting))]
    return Reviewed(issues, reduce(Usage.plus, costs, Usage()), next(iter(failures), None))


def batches(cases: Sequence[Case], setting: Setting) -> list[list[Case]]:
    made: list[list[Case]] = []
    room = setting.options.context_tokens * 3 // 4  # the rest is for a repair turn
    while cases:
        count = min(len(cases), CLAIMS_IN_A_BATCH)
        if size(cases[:count], setting) > room:
            count = bisect_right(range(1, count), room, key=lambda fewer: size(cases[:fewer], setting)) or 1
        made.append(list(cases[:count]))
        cases = cases[count:]
    return made


def size(cases: Sequence[Case], setting: Setting) -> int:
    return prompt_tokens(_prompt(cases, setting))


def judge(
    chat: Chat, cases: Sequence[Case], meter: Meter, setting: Setting
) -> Iterator[tuple[str, list[Issue]]]:
    """Yield each case's id and issues, and then the gaps under WHOLE, if the whole answer fitted.

    A batch that proves too large is halved; cited text is never cut.
    """

    spare = 1.0

    def prompt(room: int) -> list[BaseMessage]:
        nonlocal spare
        messages, spare = _prompt(cases, setting), 1.0
        while len(cases) == 1 and prompt_tokens(messages) > room and spare > 0.1:
            spare /= 2
            messages = _prompt(cases, setting, spare)
        return messages

    alone = Setting(setting.options, setting.question, language=setting.language)
    try:
        yield from chat.ask(
            prompt,
            lambda reply: _read(reply, cases, setting, _exhibits(cases, setting, spare)),
            meter,
            setting.options.context_tokens,
        )
    except Overflow:
        if len(cases) > 1:
            middle = len(cases) - 1 if setting.answer else len(cases) // 2
            yield from judge(chat, cases[:middle], meter, alone)
            yield from judge(chat, cases[middle:], meter, setting)
        elif setting.answer:
            yield from judge(chat, cases, meter, alone)
        else:
            yield cases[0].id, [TOO_LONG]


def _prompt(cases: Sequence[Case], setting: Setting, spare: float = 1.0) -> list[BaseMessage]:
    """`spare` is the share to keep of what is not cited text: the leads, and the claims of a basis."""
    exhibits = _exhibits(cases, setting, spare)
    names = {case.id: f"c{number}" for number, case in enumerate(cases, 1)}
    outside = {one.id: one for case in cases for one in case.basis if one.id not in names}
    judged = {case.id: case for case in cases}
    lines, listed = [], setting.answer or [*cases, *outside.values()]
    for case in listed:
        line = case_line(names.get(case.id, "-"), judged.get(case.id, case), exhibits)
        lines.append(line if case.id in names or setting.answer else line[: int(len(line) * spare)])
        lines += problem_lines(judged[case.id].problems) if case.id in judged else []
    parts = [
        setting.question,
        exhibits.text().strip(),
        "" if setting.options.review_sources else "The evidence is withheld: judge by the claims alone.",
        "\n".join([f"Claims{' (those with a dash are only context)' * (len(listed) > len(cases))}:", *lines]),
        ASK_TO_CLEAR if any(case.problems for case in cases) else "",
        ASK_FOR_GAPS if setting.answer else "",
        _ask_for_language(setting.language),
    ]
    return [SystemMessage(INSTRUCTIONS), HumanMessage("\n\n".join(filter(None, parts)))]


def _ask_for_language(language: str | None) -> str:
    if not language or code_of(language) == "en":
        return ""
    return f"Write reasons in {name_of(language) if code_of(language) else language}."


def _exhibits(cases: Sequence[Case], setting: Setting, spare: float) -> Exhibits:
    leads = [*(lead for case in cases for lead in case.leads), *setting.leads]
    shown = [*(item for case in cases for item in case.evidence), *leads[: int(len(leads) * spare)]]
    return Exhibits(_by_file(shown) if setting.options.review_sources else [])


def _with_places(reason: str, exhibits: Exhibits) -> str:
    """The reviewer's numbers mean nothing outside its prompt, so each becomes a file and a line."""

    def places(found: re.Match[str]) -> str:
        lines = [exhibits.lines.get(number) for number in Mark.read(found[0]).numbers]
        if not all(line and isinstance(line.source, Passage) for line in lines):
            return found[0]
        named = {line.place[0]: line.place[1] for line in reversed(lines) if line}
        return ", ".join(f"{path}:{line}" for path, line in named.items())

    return _NUMBERS.sub(places, reason)


def _by_file(evidence: Sequence[Evidence]) -> list[Evidence]:
    """A file's lines together and in order, so that each is read in its context."""
    lines = [line for item in evidence for line in lines_of(item)]
    files = {path: at for at, path in enumerate(dict.fromkeys(line.place[0] for line in lines))}
    lines.sort(key=lambda line: (files[line.place[0]], *position(line.alone)))
    return [
        *(line.alone for line in lines),
        *dict.fromkeys(one for one in evidence if isinstance(one, Absence)),
    ]


def _read(
    reply: AIMessage, cases: Sequence[Case], setting: Setting, exhibits: Exhibits
) -> list[tuple[str, list[Issue]]]:
    verdicts = parse_reply(reply, Verdicts)
    issues: dict[str, list[Issue]] = {name: [] for name in verdicts.sound}
    for fault in verdicts.faults:
        reason = _with_places(fault.reason, exhibits) or "The reviewer gave no reason."
        issues.setdefault(fault.claim, []).append(Issue(kind=fault.verdict, reason=reason))
    names = [f"c{number}" for number in range(1, len(cases) + 1)]
    # To call a claim sound does not clear it, or a careless reviewer would undo the rules.
    cleared = {one.claim for one in verdicts.cleared if one.why.strip() and not issues.get(one.claim)}
    for name, case in zip(names, cases, strict=True):
        if case.problems or name in cleared:
            issues[name] = [] if name in cleared else [*case.problems, *issues.get(name, [])]
    if missing := [name for name in names if name not in issues]:
        raise BadReply(f"it has no verdict for {', '.join(missing)}")
    found = [(case.id, issues[name]) for case, name in zip(cases, names, strict=True)]
    gaps: list[Issue] = [
        Gap(kind=GAP, reason=_with_places(gap.what, exhibits), search=gap.search)
        for gap in verdicts.gaps[:MOST_GAPS]
        if any(map(str.isalpha, gap.what))
    ]
    return [*found, (WHOLE, gaps)] if setting.answer else found
