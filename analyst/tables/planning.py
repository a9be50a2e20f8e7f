"""The model's plan of a table: its columns, their types and searches, and what code should count."""

from typing import Annotated, Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import BeforeValidator, Field

from ...corpus.names import paths_within
from ...errors import InputError
from ...forms.columns import checked, columns_text
from ...models.chat import Chat
from ...models.replies import BadReply, Reply, parse_reply
from ...review.cases import question_lines
from ...runtime.step import Step
from ...state import Brief, Column, ColumnType, Condition, Count, Table
from ...tables.counts import problem_with
from ...tables.values import read_value
from ..prompt_parts import instructions, outline

QUERIES = 3


def _type_name(name: Any) -> str:
    return "yes_no" if str(name).lower() in ("yes/no", "boolean") else str(name).lower()


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, bool) else value


class PlannedColumn(Reply):
    name: str = Field(min_length=1)
    question: str = ""
    type: Annotated[ColumnType, BeforeValidator(_type_name)] = "text"
    options: list[str] = []
    queries: list[str] = []


class PlannedCondition(Reply):
    column: str
    test: Literal["=", "!=", "<", "<=", ">", ">=", "has", "silent"] = "="
    value: Annotated[str, BeforeValidator(_as_text)] = ""


class PlannedCount(Reply):
    where: list[PlannedCondition] = []
    measure: Literal["count", "sum", "average", "min", "max"] = "count"
    of: str = ""


class TableReply(Reply):
    columns: list[PlannedColumn] = Field(min_length=1)
    within: str = ""
    counts: list[PlannedCount] = []


def completed(table: Table, brief: Brief, chat: Chat, step: Step) -> Table:
    """The person's columns keep their wording. Each gets the type and the queries that it lacks."""
    lacking = [column for column in table.columns if not (column.type and column.queries)]
    if not lacking:
        return table
    task = (
        f"Add what these columns lack. Keep each name, and leave out its question:\n{columns_text(lacking)}"
    )

    def read(reply: TableReply) -> Table:
        planned = {one.name.casefold(): one for one in reply.columns}
        if absent := [column.name for column in lacking if column.name.casefold() not in planned]:
            raise BadReply(f"it has no column named {absent[0]!r}")
        filled = {column.name: _filled(column, planned[column.name.casefold()]) for column in lacking}
        return table.but(columns=[filled.get(column.name, column) for column in table.columns])

    return chat.ask(
        lambda room: _prompt(["columns"], [task], brief, room, step),
        lambda reply: read(parse_reply(reply, TableReply)),
        step.meter,
        brief.options.context_tokens,
    )


def proposed(
    table: Table, known: list[Column], feedback: list[str], brief: Brief, chat: Chat, step: Step
) -> Table:
    """Columns for a question, or the table's columns again after the person's feedback."""
    existing = table.columns or known
    task = ["\n".join(question_lines(brief))] * table.asked
    task += [f"Existing columns:\n{columns_text(existing)}"] * bool(existing)
    task += ["\n".join(["Give all the columns again, following the user's feedback:", *feedback])] * bool(
        feedback
    )
    corpus = step.workspace.documents(brief)

    def read(message: AIMessage) -> Table:
        reply, same = parse_reply(message, TableReply), {column.name: column for column in existing}
        try:
            columns = checked([_column(one, same.get(one.name)) for one in reply.columns])
            if reply.within and not paths_within(corpus.digests(), reply.within):
                raise BadReply(f"no file is within {reply.within!r}")
        except InputError as error:
            raise BadReply(str(error).rstrip(".")) from None
        counts = [_count(one, columns) for one in reply.counts] if table.asked else []
        return table.but(columns=columns, counts=counts, within=reply.within if table.asked else table.within)

    names = ["columns", *["counts"] * table.asked]
    return chat.ask(
        lambda room: _prompt(names, task, brief, room, step), read, step.meter, brief.options.context_tokens
    )


def _prompt(names: list[str], task: list[str], brief: Brief, room: int, step: Step) -> list[BaseMessage]:
    parts = [outline(step.workspace.documents(brief), room), *task]
    return [instructions(*names), HumanMessage("\n\n".join(parts))]


def _filled(column: Column, planned: PlannedColumn) -> Column:
    if column.type is None:
        options = planned.options if planned.type == "choice" else []
        column = column.but(
            type="text" if planned.type == "choice" and not options else planned.type, options=options
        )
    return column.but(queries=list(filter(None, planned.queries))[:QUERIES] or [column.question])


def _column(planned: PlannedColumn, existing: Column | None) -> Column:
    if existing and planned.question in ("", existing.question):
        is_same = "type" not in planned.model_fields_set or planned.type == existing.type
        if is_same and planned.options in ([], existing.options):
            return existing
    return _filled(Column(name=planned.name, question=planned.question or planned.name), planned)


def _count(planned: PlannedCount, columns: list[Column]) -> Count:
    named = {column.name: column for column in columns}
    where = []
    for one in planned.where:
        column = named.get(one.column)
        if column is None:
            raise BadReply(f"a count names {one.column!r}, which is no column")
        try:
            as_written = column.but(type="text") if one.test == "has" else column
            value = None if one.test == "silent" else read_value(one.value, as_written)
        except ValueError:
            raise BadReply(f"{one.value!r} is no value of the column {one.column!r}") from None
        where.append(Condition(column=one.column, test=one.test, value=value))
    count = Count(where=where, measure=planned.measure, of="" if planned.measure == "count" else planned.of)
    if problem := problem_with(count, columns):
        raise BadReply(problem)
    return count
