"""Asking a model which lines of a page or a file decide a claim, and how."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce
from importlib.resources import files
from typing import Annotated, Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BeforeValidator

from ..answer.marks import Mark, written
from ..corpus.shown import shown
from ..defaults import CONTEXT_TOKENS, MAX_PARALLEL
from ..models.chat import Chat, Overflow
from ..models.exhibits import Exhibits, Line, margined
from ..models.meter import Meter, ModelStop, prompt_tokens
from ..models.replies import BadReply, Reply, parse_reply
from ..review.verdicts import ClaimNumber
from ..state import Passage, Usage
from ..text.safe import one_line
from .by_place import in_order
from .locating import where

INSTRUCTIONS = (files(__package__ or "") / "judging.md").read_text(encoding="utf-8")
CLAIMS_IN_A_BATCH = 15
Kind = Literal["supported", "contradicted", "overclaim", "absent", "no_fact"]


@dataclass(frozen=True)
class Question:
    claim: str
    about: str
    evidence: list[Passage]  # the best first
    doubts: str = ""


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    reason: str
    lines: list[Line]


def _numbers(value: Any) -> tuple[int, ...]:
    return Mark.read(str(value)).numbers  # A model may write "4-6".


class _Given(Reply):
    claim: ClaimNumber
    lines: Annotated[tuple[int, ...], BeforeValidator(_numbers)] = ()
    verdict: Annotated[Kind, BeforeValidator(lambda value: str(value).strip().lower().replace(" ", "_"))]
    reason: str = ""


class _Verdicts(Reply):
    verdicts: list[_Given]


class Judge:
    """After a failure it asks nothing more."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self.usage = Usage()
        self.failure: str | None = None

    def ask(self, questions: dict[int, Question]) -> dict[int, Verdict]:
        """A question that got no verdict is left out."""
        verdicts: dict[int, Verdict] = {}

        def run(batch: list[int]) -> Meter:
            meter = Meter()
            try:
                if not self.failure:
                    verdicts.update(
                        zip(batch, self._judged([questions[n] for n in batch], meter), strict=True)
                    )
            except ModelStop as stopped:
                self.failure = stopped.stop.reason
            return meter

        with ThreadPoolExecutor(MAX_PARALLEL) as pool:
            costs = [meter.cost for meter in pool.map(run, _batches(questions))]
        self.usage = reduce(Usage.plus, costs, self.usage)
        return verdicts

    def _judged(self, batch: list[Question], meter: Meter) -> list[Verdict]:
        exhibits = _exhibits(batch)
        try:
            return self._chat.ask(
                lambda _: _prompt(batch, exhibits),
                lambda reply: _read(reply, batch, exhibits),
                meter,
                CONTEXT_TOKENS,
            )
        except Overflow:
            if len(batch) == 1:  # With part of its text, a sound claim might be failed.
                raise
            return [
                *self._judged(batch[: len(batch) // 2], meter),
                *self._judged(batch[len(batch) // 2 :], meter),
            ]


def _batches(questions: dict[int, Question]) -> Iterator[list[int]]:
    """Claims on the same page go together, so that it is sent once."""
    batch: list[int] = []
    for number in sorted(
        questions, key=lambda n: [(one.path, one.start) for one in questions[n].evidence[:1]]
    ):
        more = [questions[n] for n in [*batch, number]]
        if batch and (
            len(more) > CLAIMS_IN_A_BATCH
            or prompt_tokens(_prompt(more, _exhibits(more))) > CONTEXT_TOKENS * 3 // 4
        ):
            yield batch
            batch = []
        batch.append(number)
    yield from filter(None, [batch])


def _exhibits(batch: Sequence[Question]) -> Exhibits:
    return Exhibits(in_order(list(dict.fromkeys(passage for one in batch for passage in one.evidence))))


def _prompt(batch: Sequence[Question], exhibits: Exhibits) -> list[BaseMessage]:
    lines, above = [], ""
    for number, line in exhibits.lines.items():
        source = line.source
        assert isinstance(source, Passage)
        place = where([source]) if source.page or source.slide else source.path
        about = " | ".join(filter(None, [place, *source.heading.split(" > ")[-2:]]))
        title = f"<{one_line(about)}>" + (f"\n| {one_line(source.header)}" if source.header else "")
        lines += [title] * (title != above) + [margined(f"{number}| ", shown(line.text, source.path))]
        above = title
    lines.append("\nClaims:")
    for number, one in enumerate(batch, 1):
        lines.append(f"c{number} {written(None, exhibits.numbers(one.evidence))} {one_line(one.claim)}")
        lines += [
            f"   {name}: {one_line(text)}"
            for name, text in (("Context", one.about), ("Code doubts", one.doubts))
            if text
        ]
    return [SystemMessage(INSTRUCTIONS), HumanMessage("\n".join(lines))]


def _read(reply: AIMessage, batch: Sequence[Question], exhibits: Exhibits) -> list[Verdict]:
    given = {one.claim: one for one in parse_reply(reply, _Verdicts).verdicts}
    names = [f"c{number}" for number in range(1, len(batch) + 1)]
    if missing := [name for name in names if name not in given]:
        raise BadReply(f"it has no verdict for {', '.join(missing)}")
    verdicts = []
    for question, one in zip(batch, map(given.__getitem__, names), strict=True):
        own = set(exhibits.numbers(question.evidence))
        lines = [exhibits.lines[number] for number in one.lines if number in own]
        strays = one.lines and not lines and one.verdict == "supported"  # It read another claim's page.
        verdicts.append(Verdict("absent" if strays else one.verdict, "" if strays else one.reason, lines))
    return verdicts
