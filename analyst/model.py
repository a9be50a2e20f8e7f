"""Planning, working, composing and judging by a model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import Field

from ..answer.claims import in_reading_order
from ..models.chat import Chat
from ..models.exhibits import as_data
from ..models.meter import text_tokens
from ..models.replies import BadReply, Reply, parse_reply
from ..report.labels import labels
from ..review import verdicts
from ..runtime.analyst_interface import Plan
from ..runtime.step import Step, Update
from ..state import HEADLINE, Absence, Brief, Claim, Issue, Layout, Options, State, Todo, Work
from ..tools.todos import as_line
from . import conversation
from .prompt_parts import claim_line, instructions, language_rule, question_lines, shortened
from .reports import headline_of

OUTLINE_CHARACTERS = 700
QUERIES = 3


class PlannedTodo(Reply):
    id: str = ""
    content: str = Field(min_length=1)
    queries: list[str] = []
    depends_on: list[str] = []


class PlanReply(Reply):
    todos: list[PlannedTodo] = Field(min_length=1)
    rows: list[str] = []
    columns: list[str] = []


class Section(Reply):
    title: str = ""
    claims: list[int]


class ComposeReply(Reply):
    headline: str = Field(min_length=1)
    rests_on: list[int] = []
    form: Literal["paragraph", "list", "steps", "table"] = "list"
    sections: list[Section] = []


@dataclass(frozen=True)
class ModelAnalyst:
    chat: Chat

    @property
    def model(self) -> str:
        return self.chat.name

    def plan(self, brief: Brief, previous: list[Todo], feedback: list[str], step: Step) -> Plan:
        corpus, tools = step.workspace.corpus(brief), step.workspace.toolbox.summary()

        def prompt(room: int) -> list[BaseMessage]:
            parts = []
            if tools:
                parts.append(
                    f"Tools:\n{as_data(tools)}\nA todo that uses tools has no queries. "
                    "Give each action its own todo, after the todos that it needs."
                )
            if corpus:
                outline = corpus.outline(min(OUTLINE_CHARACTERS, max(room, 100)))
                parts.append(f"Documents:\n{as_data(outline)}")
            parts.append("\n".join(question_lines(brief)))
            if brief.options.language:
                parts.append(f"{language_rule(brief)} That includes content, rows and columns.")
            if feedback:
                parts.append("\n".join(["Your last plan:", *map(as_line, previous)]))
                parts.append("\n".join(["Plan again, following the user's feedback:", *feedback]))
            return [instructions("plan"), HumanMessage("\n\n".join(parts))]

        def read(reply: AIMessage) -> Plan:
            planned = parse_reply(reply, PlanReply)
            if len(planned.todos) > brief.options.max_todos:
                raise BadReply(f"it has more than {brief.options.max_todos} todos")
            rows, columns = ([*dict.fromkeys(filter(None, one))] for one in (planned.rows, planned.columns))
            layout = Layout(table=bool(rows or columns), rows=rows, columns=columns)
            return Plan(_numbered(planned.todos), layout)

        return self.chat.ask(prompt, read, step.meter, brief.options.context_tokens)

    def advance(self, work: Work, step: Step) -> Work:
        return conversation.reply(work, self.chat, step) if work.messages else conversation.begin(work, step)

    def compose(self, state: State, step: Step) -> Update:
        brief, claims = state["brief"], [claim for claim in in_reading_order(state) if claim.id != HEADLINE]
        nothing_found = all(isinstance(item, Absence) for item in state["evidence"].values())
        if nothing_found and not step.workspace.toolbox.user_tools:
            return {"claims": _documents_do_not_say(claims, state)}
        if len(claims) < 2 or len(claims) < len(state["claims"]):  # it needs no headline, or has one
            return {}

        def prompt(room: int) -> list[BaseMessage]:
            head = [*question_lines(brief), language_rule(brief), "", "Findings:"]
            lines = [claim_line(str(number), claim) for number, claim in enumerate(claims, 1)]
            lines = shortened(
                lines, room - text_tokens("\n".join([instructions("compose").text, *head])) - 20
            )
            return [instructions("compose"), HumanMessage("\n".join([*head, *lines]))]

        reply = self.chat.ask(
            prompt, lambda reply: parse_reply(reply, ComposeReply), step.meter, brief.options.context_tokens
        )
        numbered = dict(enumerate(claims, 1))
        placed = [
            numbered.pop(number).but(section=section.title)
            for section in reply.sections
            for number in section.claims
            if number in numbered
        ]
        # A section title between its cells would cut a table in two.
        placed = [claim.but(section="") if claim.row and claim.column else claim for claim in placed]
        form = "list" if reply.form == "table" else reply.form
        return {
            "claims": [headline_of(reply.headline, reply.rests_on, claims, brief), *placed],
            "layout": state["layout"].but(form=form, order=[claim.id for claim in placed]),
        }

    def reviews(self, options: Options) -> bool:
        return options.review

    def judge(
        self, brief: Brief, cases: list[verdicts.Case], step: Step
    ) -> Iterator[tuple[str, list[Issue]]]:
        return verdicts.judge(self.chat, cases, step.meter, brief.options, brief.question)


def _documents_do_not_say(claims: list[Claim], state: State) -> list[Claim]:
    """No passage was found at all, so whatever the model asserted came from its memory."""
    text = labels(state["brief"].language).nothing_found
    replaced = {"text": text, "support": "not_found", "evidence": list(state["evidence"])[:3], "issues": []}
    claims = [claim if claim.support == "not_found" else claim.but(**replaced) for claim in claims]
    return [*claims, headline_of(text, [], claims, state["brief"])] if len(claims) > 1 else claims


def _numbered(planned: list[PlannedTodo]) -> list[Todo]:
    """Ids are ours to give, as a model may repeat one or leave them out."""
    ids = [f"t{number}" for number in range(1, len(planned) + 1)]
    renamed = {todo.id or ours: ours for todo, ours in reversed(list(zip(planned, ids, strict=True)))}
    return [
        Todo(
            id=ours,
            content=" ".join(todo.content.split()),
            status="pending",
            depends_on=[renamed[name] for name in todo.depends_on if name in renamed],
            queries=list(filter(None, todo.queries))[:QUERIES],
        )
        for todo, ours in zip(planned, ids, strict=True)
    ]
