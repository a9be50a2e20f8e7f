"""Planning, working, composing and judging by a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langgraph.types import Overwrite
from pydantic import Field

from ..answer.claims import COMPOSED, in_reading_order, is_gap, is_title, under_titles
from ..models.chat import Chat, Overflow
from ..models.exhibits import Exhibits
from ..models.replies import BadReply, Reply, parse_reply, written_text
from ..report.labels import labels
from ..review import verdicts
from ..review.cases import Case, question_lines
from ..runtime.step import Step, Update
from ..state import (
    HEADLINE,
    Absence,
    Brief,
    Claim,
    Column,
    Issue,
    Options,
    Row,
    Spot,
    State,
    Stop,
    Table,
    Todo,
    Work,
)
from ..tables.rows import Job
from ..tools.todos import as_line
from . import conversation
from .prompt_parts import claim_line, instructions, language_rule, outline
from .reports import ClaimMaker
from .tables import planning
from .tables.filling import filled

QUERIES = 5
EARLIER_TABLE = "It needs a table, too, if it filters, counts or extends the earlier one, of: {}"


class PlannedTodo(Reply):
    id: str = ""
    content: str = Field(min_length=1)
    queries: list[str] = []
    depends_on: list[str] = []


class PlanReply(Reply):
    todos: list[PlannedTodo] = []
    table: bool = False


@dataclass(frozen=True)
class ModelAnalyst:
    chat: Chat

    @property
    def model(self) -> str:
        return self.chat.name

    def plan(self, brief: Brief, previous: list[Todo], feedback: list[str], step: Step) -> list[Todo]:
        corpus, tools = step.workspace.corpus(brief), step.workspace.toolbox.summary()

        def prompt(room: int) -> list[BaseMessage]:
            parts = []
            if tools:
                parts.append(
                    f"Tools:\n{tools}\nA todo that uses tools has no queries. "
                    "Give each action its own todo, after the todos that it needs."
                )
            if corpus:
                parts.append(outline(corpus, room))
            parts.append("\n".join(question_lines(brief)))
            if brief.table_columns:
                parts.append(EARLIER_TABLE.format(brief.table_columns))
            if brief.options.language:
                parts.append(language_rule(brief))
            if feedback:
                parts.append("\n".join(["Your last plan:", *map(as_line, previous)]))
                parts.append("\n".join(["Plan again, following the user's feedback:", *feedback]))
            return [instructions("plan"), HumanMessage("\n\n".join(parts))]

        def read(reply: AIMessage) -> list[Todo]:
            planned = parse_reply(reply, PlanReply)
            if planned.table and corpus:
                return []
            if not planned.todos:
                raise BadReply("it has no todos")
            if len(planned.todos) > brief.options.max_todos:
                raise BadReply(f"it has more than {brief.options.max_todos} todos")
            return _numbered(planned.todos)

        return self.chat.ask(prompt, read, step.meter, brief.options.context_tokens)

    def advance(self, work: Work, step: Step) -> Work:
        return conversation.reply(work, self.chat, step) if work.messages else conversation.begin(work, step)

    def compose(self, state: State, step: Step) -> Update:
        brief, claims = state["brief"], under_titles(in_reading_order(state))
        nothing_found = all(isinstance(item, Absence) for item in state["evidence"].values())
        if nothing_found and not step.workspace.toolbox.user_tools:
            return _documents_do_not_say(claims, state)
        drafts = {claim.spot.draft if claim.spot else claim.todo for claim in claims if not is_gap(claim)}
        if len(drafts) < 2 or any(claim.id == HEADLINE for claim in claims):  # it is one answer already
            return {}
        findings = [claim for claim in claims if not is_title(claim) and not is_gap(claim)]
        exhibits = Exhibits([state["evidence"][name] for claim in findings for name in claim.evidence])
        maker = ClaimMaker(exhibits, brief, step.workspace.corpus(brief))
        lines = [claim_line("-", claim, state["evidence"], exhibits) for claim in findings]
        task = "\n".join([*question_lines(brief), language_rule(brief), "", "Findings:", *lines])
        prompt = [instructions("compose", "writing", "marks"), HumanMessage(task)]

        def read(reply: AIMessage) -> list[Claim]:
            return maker.draft(written_text(reply, prompt[0]), COMPOSED, state["todos"], "a")

        try:
            composed = self.chat.ask(lambda _: prompt, read, step.meter, brief.options.context_tokens)
        except Overflow:  # to cut the findings short would lose facts
            step.log(
                "notice",
                "The findings do not fit in --context-tokens together, so they stand in the plan's order.",
            )
            return {}
        return {"claims": Overwrite(composed), "evidence": maker.cited}

    def reviews(self, options: Options) -> bool:
        return options.review

    def judge(
        self, cases: list[Case], setting: verdicts.Setting, step: Step
    ) -> Iterator[tuple[str, list[Issue]]]:
        return verdicts.judge(self.chat, cases, step.meter, setting)

    def plan_table(
        self, table: Table, known: list[Column], feedback: list[str], brief: Brief, step: Step
    ) -> Table:
        if feedback or not table.columns:
            return planning.proposed(table, known, feedback, brief, self.chat, step)
        return planning.completed(table, brief, self.chat, step)

    def fill(
        self, job: Job, brief: Brief, guidance: Sequence[str], step: Step
    ) -> tuple[list[Row], Stop | None]:
        return filled(job, brief, guidance, self.chat, step)


def _documents_do_not_say(claims: list[Claim], state: State) -> Update:
    """No passage was found at all, so whatever the model asserted came from its memory."""
    if all(claim.support == "not_found" for claim in claims):
        return {}
    only = Claim(
        id=claims[0].id,
        text=labels(state["brief"].language).nothing_found,
        support="not_found",
        evidence=list(state["evidence"])[:3],
        todo=claims[0].todo,
        spot=Spot(draft=COMPOSED),
    )
    return {"claims": Overwrite([only])}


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
