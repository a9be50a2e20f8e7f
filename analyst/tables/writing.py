"""Asking the model for cells. One that it wants more text for is asked again alone, without the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from ...models.chat import Chat
from ...models.exhibits import Exhibits
from ...models.meter import prompt_tokens
from ...models.replies import BadReply, written_text
from ...runtime.step import Step
from ...state import Brief, Claim, Evidence, Passage
from ...tables.rows import Ask
from ...tables.values import form_of
from ..first_evidence import in_file_order
from ..prompt_parts import instructions, language_rule, outline_head
from ..reports import ClaimMaker
from .replies import Wish, named_lines, read_cell, wish_in
from .sources import Sources

QUERIES = 3
MAY_READ_ON = (
    "These are only excerpts. If they break off, or lack an answer that is likely to be elsewhere, write "
    '"c1: search KEYWORDS" or "c1: read LINE" in place of that answer.'
)


@dataclass
class Writer:
    sources: Sources
    brief: Brief
    guidance: Sequence[str]  # what the person said when they approved
    chat: Chat
    step: Step
    cited: dict[str, Evidence] = field(default_factory=dict)

    def with_queries(self, asks: list[Ask]) -> list[Ask]:
        """A questionnaire is written in its sender's words, which are seldom the documents'."""
        lines = [f"c{number}: {_one_line(ask.column.question)}" for number, ask in enumerate(asks, 1)]
        prompt = [
            instructions("queries"),
            HumanMessage("\n".join([outline_head(self.sources.corpus), *lines])),
        ]
        found = self.chat.ask(
            lambda _: prompt,
            lambda reply: named_lines(written_text(reply, prompt[0]), len(asks)),
            self.step.meter,
            self.brief.options.context_tokens,
        )
        queries = [[one.strip() for one in line.split(";") if one.strip()][:QUERIES] for line in found]
        return [Ask(ask.row, ask.column.but(queries=own)) for ask, own in zip(asks, queries, strict=True)]

    def cells(
        self, asks: list[Ask], shown: list[list[Passage]], may_read_on: bool, notes: Sequence[str] = ()
    ) -> list[Claim | list[Passage]]:
        """For each question its cell, or else the further text that the model asked for.

        `shown` has each question's passages, the best first. `notes` has what was wrong with its last answer.
        """
        exhibits = Exhibits([])
        system = instructions("cells" if self.sources.path else "answers")

        def prompt(room: int) -> list[BaseMessage]:
            nonlocal exhibits
            most = max(map(len, shown))
            while True:
                exhibits = Exhibits(in_file_order([one for own in shown for one in own[:most]]))
                messages = [system, HumanMessage(self._task(asks, exhibits, may_read_on, notes))]
                # To cut a whole document short would make it seem silent.
                if self.sources.is_whole or most <= 1 or prompt_tokens(messages) <= room:
                    return messages
                most -= 1

        def read(reply: AIMessage) -> list[Claim | list[Passage]]:
            questions = " ".join(ask.column.question for ask in asks)
            maker = ClaimMaker(
                exhibits,
                self.brief.but(question=questions),
                self.sources.corpus,
                of_one_file=bool(self.sources.path),
            )
            found: list[Claim | list[Passage]] = []
            for ask, line in zip(asks, named_lines(written_text(reply, system), len(asks)), strict=True):
                if (wish := wish_in(line)) and not may_read_on:
                    raise BadReply("no more text can be read; answer, or write {?}")
                is_prose = not self.sources.path and not ask.column.options
                found.append(
                    self._wished(wish, ask, exhibits)
                    if wish
                    else read_cell(line, ask.column, is_prose, maker)
                )
            self.cited |= maker.cited
            return found

        return self.chat.ask(prompt, read, self.step.meter, self.brief.options.context_tokens)

    def _task(self, asks: list[Ask], exhibits: Exhibits, may_read_on: bool, notes: Sequence[str]) -> str:
        """The questions come first: they are the same for every row, so a provider's cache can hit."""
        lines = [f"Today: {self.brief.today}", language_rule(self.brief)]
        lines += [f"The user adds: {_one_line(said)}" for said in self.guidance]
        for at, (_, column) in enumerate(asks):
            form = f" ({form_of(column)})" if self.sources.path or column.options else ""
            lines += [f"c{at + 1}{form}: {_one_line(column.question)}", *filter(None, notes[at : at + 1])]
        parts = ["\n".join(lines), exhibits.text().strip() or "(No passage was found.)"]
        return "\n\n".join([*parts, *[MAY_READ_ON] * may_read_on])

    def _wished(self, wish: Wish, ask: Ask, exhibits: Exhibits) -> list[Passage]:
        self.step.meter.add(tool_calls=1)
        if line := exhibits.lines.get(wish.line):
            return self.sources.around(line)
        seen = [one for one in exhibits.shown if isinstance(one, Passage)]
        queries = [one for one in wish.query.split(";") if one.strip()][:QUERIES]
        return self.sources.found(ask.column.but(queries=queries), seen)


def _one_line(text: str) -> str:
    return " ".join(text.split())
