"""The graph's typed state and its reducers.

Checkpoints name these classes by module, so none may move or be renamed, and a new field needs a default.
"""

import hashlib
import json
import operator
from typing import Annotated, Any, Literal, NotRequired, Self

from langchain_core.messages import AnyMessage
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from . import defaults

Support = Literal["stated", "inferred", "conflicting", "not_found", "quoted"]
Review = Literal["passed", "failed", "rules_only"]
TodoStatus = Literal["pending", "in_progress", "completed", "failed", "dropped"]
Status = Literal["done", "paused", "rejected", "partial", "failed", "running", "interrupted"]
StopCause = Literal["tokens", "calls", "steps", "model"]  # one of three budgets, or a failing model
ColumnType = Literal["text", "yes_no", "number", "money", "date", "choice", "list"]
HEADLINE = "headline"  # the id of the claim that opens an answer
ANSWER = "Answer"  # the one column of a questionnaire
PLAN_MESSAGE = "chapterverse-plan"  # the id of a chat message that stands only until the next one comes


class Record(BaseModel):
    """An immutable value, safe to share between parallel branches."""

    model_config = ConfigDict(frozen=True)

    def but(self, **changes: Any) -> Self:
        """A copy with these fields changed."""
        return self.model_copy(update=changes)

    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:16]


def _limit(default: int, description: str, least: int = 1) -> Any:
    return Field(default=default, ge=least, description=description)


class Options(Record):
    """How a question is answered. A thread remembers these; Studio shows them as settings."""

    plan: bool = Field(default=True, description="Split the question into todos first.")
    approve: bool = Field(default=True, description="Pause until a person approves the plan.")
    review: bool = Field(default=True, description="Have the model check each claim, and revise what fails.")
    review_sources: bool = Field(
        default=True, description="Show the reviewer the cited text. Turn off only to measure its worth."
    )
    language: str | None = Field(default=None, description="The answer's language. Default: the question's.")
    include: list[str] = Field(default=[], description="Read only files that match one of these globs.")
    exclude: list[str] = Field(default=[], description="Skip files that match one of these globs.")
    max_tokens: int = _limit(defaults.MAX_TOKENS, "Tokens for one question, in and out.")
    max_calls: int = _limit(defaults.MAX_CALLS, "Model calls for one question.")
    max_todos: int = _limit(defaults.MAX_TODOS, "Todos in a plan, with those added later.")
    max_steps: int = _limit(defaults.MAX_STEPS, "Model calls in one conversation before it must report.")
    max_parallel: int = _limit(defaults.MAX_PARALLEL, "Model calls at the same time.")
    max_revisions: int = _limit(defaults.MAX_REVISIONS, "Rounds of revision after a review finds issues.", 0)
    context_tokens: int = _limit(
        defaults.CONTEXT_TOKENS, "The largest prompt.", defaults.LEAST_CONTEXT_TOKENS
    )


class Todo(TypedDict):
    """LangChain's todo, with an id and dependencies. A plain dict, as LangChain's todo clients expect."""

    id: str
    content: str
    status: TodoStatus
    depends_on: list[str]
    queries: NotRequired[list[str]]


class Passage(Record):
    """Lines `start` to `end` of a document, both included, counted from 1."""

    kind: Literal["passage"] = "passage"
    path: str
    start: int
    end: int
    quote: str
    heading: str = ""  # the headings above it, outermost first, joined by " > "
    header: str = ""  # the header of the table that these rows belong to, when it is outside the quote
    page: int | None = None
    sheet: str | None = None
    cells: str | None = None  # such as "A4:C9"
    slide: int | None = None
    page_label: str | None = None  # the page's number as printed
    clause: str | None = None  # such as "8.1"
    ocr: bool = False  # read from a picture, so a character may be wrong
    columns: tuple[int, int] | None = None  # the quoted part of one very long line: from 1, both included
    date: str = ""  # the document's own date, as it words it
    name: str = ""  # the shortest end of the path that no other document has, if that is not all of it
    highlights: tuple[str, ...] = ()  # the exact parts of the quote that back a claim


class Absence(Record):
    """A search that found no passage with all its words, or a grep that matched nothing."""

    kind: Literal["absence"] = "absence"
    tool: Literal["search", "grep"]
    query: str
    within: str = ""  # the path that it was limited to


class ToolResult(Record):
    """One part of what a call to a user's tool returned."""

    kind: Literal["tool"] = "tool"
    tool: str
    args: dict[str, Any]
    quote: str
    error: bool = False


Evidence = Passage | Absence | ToolResult  # its id is its digest, so parallel branches agree on it


class Issue(Record):
    kind: str
    reason: str


class Run(Record):
    """A stretch of a claim's text in one style. Styles are data, so no model's markup reaches any output."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""  # an http, https or mailto address that the evidence holds


class Spot(Record):
    """Where a claim stands in the Markdown that the model wrote."""

    kind: Literal["paragraph", "bullet", "step", "task", "quote", "heading", "cell", "code"] = "paragraph"
    block: str = ""  # Neighbours with the same block are one paragraph, list item or table.
    draft: str = ""  # the todos of the conversation that wrote it, joined by spaces
    order: list[int] = []  # sorts the claims of one draft; what revision adds after [3] is [3, 1]
    depth: int = 0  # how many lists it is inside, or a heading's level
    number: int = 0  # a step's
    cell: tuple[int, int] | None = None  # its row and column, from 0; row 0 is the header
    language: str = ""  # of a code block
    advice: bool = False  # the writer's own suggestion, which rests on other claims and is always inferred
    by_row: bool = False  # a cell that is cited with its row, in a column of sources
    title: bool = False  # a heading, a column's name or a row's name that cites nothing itself


class Money(Record):
    amount: int | float
    currency: str = ""  # such as "EUR", or a sign such as "$" where the document names no currency


Value = bool | int | float | str | list[str] | Money | None  # A date is YYYY-MM-DD, YYYY-MM or YYYY.


class Claim(Record):
    id: str
    text: str
    support: Support
    evidence: list[str] = []
    todo: str = ""
    rests_on: list[str] = []  # Text that cites nothing itself is checked against these claims.
    section: str = ""
    row: str = ""
    column: str = ""
    review: Review | None = None  # None until reflect has seen this wording
    issues: list[Issue] = []
    leads: list[str] = []  # evidence that the reviewer saw beyond the cited, handed on to revision
    runs: list[Run] = []  # its text in styles; empty if all is plain
    spot: Spot | None = None  # None in quote mode, and in what format 1 first stored
    refuted: list[str] = []  # the reasons why its figures failed their rule in an earlier wording
    value: Value = None  # a cell's short answer, of its column's type
    missing: str = ""  # the part of a cell's question that the documents leave open
    person: Literal["accepted", "corrected"] | None = None  # what a person did with the cell
    replaced: str = ""  # the value that a person's correction took the place of


class Column(Record):
    """A question that is put to every document."""

    name: str
    question: str
    type: ColumnType | None = None  # None until the planner has chosen one
    options: list[str] = []  # of a choice
    queries: list[str] = []

    @property
    def key(self) -> str:
        """What its cells are kept under. A column that is only renamed is not paid for again."""
        return json.dumps([self.question, self.type or "text", self.options], ensure_ascii=False)


class Allowance(Record):
    """What one branch may spend. Shares are cut before branches start, so together they keep the budget."""

    tokens: int
    calls: int


class Estimate(Record):
    """What the rows that are still to do are expected to cost."""

    rows: int
    tokens: int
    calls: int
    output_tokens: int = 0  # the part of the tokens that is written
    money: float | None = None  # when the user gave prices
    grants: Allowance | None = None  # the larger budget that comes with approving it by hand


class FormQuestion(Record):
    row: str  # its id as written, else its row number
    text: str
    section: str = ""
    options: list[str] = []  # of the answer cell's drop-down list
    answer: str = ""  # the one that it already has, which is kept

    def as_column(self) -> Column:
        question = f"({self.section}) {self.text}" if self.section else self.text
        kind = "choice" if self.options else "text"
        return Column(name=ANSWER, question=question, type=kind, options=self.options)


class FormSource(Record):
    """A questionnaire's file, and the flags that it was read with."""

    file: str
    sheet: str | None = None
    question_column: str | None = None
    answer_column: str | None = None
    copies: list[str] = []  # where the command line was told to save it


class Form(Record):
    """A questionnaire, as it was read."""

    questions: list[FormQuestion]
    found: str = ""  # where the questions and answers are in the file
    notices: list[str] = []
    source: FormSource | None = None


class Condition(Record):
    column: str
    test: Literal["=", "!=", "<", "<=", ">", ">=", "has", "silent"] = "="
    value: Value = None


class Count(Record):
    """What code works out from the cells, to answer a question about all the documents."""

    where: list[Condition] = []  # All must hold.
    measure: Literal["count", "sum", "average", "min", "max"] = "count"
    of: str = ""  # the column that is measured


class Table(Record):
    """The plan of a table over documents, or of a questionnaire."""

    columns: list[Column] = []
    form: Form | None = None
    asked: bool = False  # The planner proposed it for a question.
    within: str = ""  # the subfolder or glob of its documents
    counts: list[Count] = []
    rows: list[str] = []  # their names, in the order of the todos
    edited: bool = False  # A person has just changed its columns.
    only: str = ""  # the one row that this run may work on
    trial: bool = False  # Only the first rows are approved.
    estimate: Estimate | None = None
    scale: float = 1.0  # what a trial cost, over its estimate
    granted: Allowance | None = None
    granted_over: Allowance | None = None  # the budget that the grant replaced; another one ends the grant
    passes: int = 0  # over the rows that are left, in this run
    summary: list[Claim] = []  # what the counts came to
    matches: list[str] | None = None  # the rows that they picked out

    def questions(self) -> dict[str, list[Column]]:
        """What each row is asked."""
        if not self.form:
            return dict.fromkeys(self.rows, self.columns)
        return {one.row: [] if one.answer else [one.as_column()] for one in self.form.questions}


class Row(Record):
    """One document or question of a table. It outlives its question, so that a later one can use it."""

    name: str
    version: str = ""  # of the document, and of how it was read; empty if it cannot be read
    short_name: str = ""  # as `Passage.name`
    tokens: int = 0  # of the document
    note: str = ""  # why all or part of it cannot be read
    cells: dict[str, Claim] = {}  # by their columns' keys
    evidence: dict[str, Evidence] = {}
    before_correction: dict[str, Claim] = {}  # the cells that a person's corrections replaced
    hints: dict[str, str] = {}  # what a person said when they had a cell asked again
    stopped: str = ""  # why the last work on it ended early


class Layout(Record):
    """The answer's form. It arranges the claims that have no spot: a row and a column make a table."""

    form: Literal["paragraph", "list", "steps"] = "list"
    table: bool = False  # one is wanted, even if its rows and columns are not known yet
    rows: list[str] = []
    columns: list[str] = []
    order: list[str] = []  # claim ids; claims not named follow


class Skipped(Record):
    path: str
    reason: str


class Event(Record):
    """One line of a run's story: streamed as it happens, and kept for `show --history`."""

    kind: Literal["plan", "decision", "change", "search", "tool", "finding", "issue", "revision", "notice"]
    text: str
    todos: list[str] = []  # the todos it happened in
    claim: str = ""
    before: str = ""  # a revised claim's earlier text


class Cost(Record):
    model_calls: int = 0
    tool_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0  # the part of input_tokens that the provider had cached
    seconds: float = 0.0
    until: float = Field(default=0.0, repr=False)  # when those seconds ended, as a Unix time

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def plus(self, other: "Cost") -> Self:
        """Add the counts. Time during which both ran counts once."""
        earlier, later = sorted((self, other), key=lambda cost: cost.until)
        overlap = min(earlier.seconds, max(0.0, earlier.until - (later.until - later.seconds)))
        counts = {name: getattr(self, name) + getattr(other, name) for name in Cost.model_fields}
        return self.but(**{**counts, "seconds": counts["seconds"] - overlap, "until": later.until})


class Usage(Cost):
    rounds: int = 0  # the longest chain of model calls that waited for one another
    by_node: dict[str, Cost] = {}


def add_usage(total: Usage, more: Usage) -> Usage:
    by_node = total.by_node | {
        node: total.by_node.get(node, Cost()).plus(cost) for node, cost in more.by_node.items()
    }
    return total.plus(more).but(rounds=max(total.rounds, more.rounds), by_node=by_node)


def merge_todos(todos: list[Todo], updates: list[Todo]) -> list[Todo]:
    """Merge by id. A finished todo stays as it is, whatever a parallel branch thought of it."""
    merged = {todo["id"]: todo for todo in todos}
    for update in updates:
        known = merged.get(update["id"])
        if known is None or known["status"] not in ("completed", "dropped"):
            merged[update["id"]] = update
    return list(merged.values())


def add_messages(messages: list[AnyMessage], updates: list[AnyMessage]) -> list[AnyMessage]:
    """LangGraph's reducer, imported late: `search` and `check` use this module and never need LangGraph."""
    from langgraph.graph import add_messages as merge

    kept = [message for message in messages if message.id != PLAN_MESSAGE or not updates]
    return merge(kept, updates)  # pyright: ignore[reportArgumentType, reportReturnType]


def merge_options(own: Options, given: Options) -> Options:
    """`given` counts only for the fields that were set on it."""
    return own.but(**given.model_dump(exclude_unset=True))


def merge_claims(claims: list[Claim], updates: list[Claim]) -> list[Claim]:
    return list({claim.id: claim for claim in [*claims, *updates]}.values())


class Brief(Record):
    """One question, with all that is fixed when it is asked."""

    question: str
    options: Options = Options()
    docs: str | None = None
    language: str | None = None  # an ISO code if it is known, else as the user named it
    earlier: list[tuple[str, str]] = []  # the thread's last questions, each with its answer in short
    today: str = ""  # the day on which it was asked, as YYYY-MM-DD
    files: int = 0  # how many documents could be read
    withheld: list[str] = []  # globs of a questionnaire and its copies, which are no evidence
    table_columns: str = ""  # the names of the columns that the thread has cells for


class Stop(Record):
    """Why some work ended early. It is data, so that sibling branches keep their work."""

    status: Literal["partial", "failed"]
    reason: str
    cause: StopCause | None = None
    needs: int = 0  # the tokens that would let it go on; 0 when more budget would not help


class Call(Record):
    id: str
    name: str
    args: dict[str, Any]
    is_action: bool = False
    edited: bool = False
    ticket: str = ""  # set, and checkpointed, between an action's approval and its start
    outcome_unknown: bool = False

    @property
    def signature(self) -> str:
        return f"{self.name}{sorted(self.args.items())}"


class Work(Record):
    """A group of todos or of flagged claims, and the conversation about them so far."""

    task: Literal["execute", "revise"]
    brief: Brief
    allowance: Allowance = Allowance(tokens=0, calls=0)
    layout: Layout = Layout()
    todos: list[Todo] = []
    later: list[Todo] = []  # open todos outside this group that it may change
    may_add: int = 0
    added: int = 0  # todos that it added before it was last parked
    whole_plan: bool = False
    may_pause: bool = True  # if not, it waits for a later wave before it asks about an action
    flagged: list[Claim] = []
    findings: list[Claim] = []  # what it builds on: its dependencies' claims, or the rest of the answer
    revision: int = 0
    shown: list[Evidence | None] = []  # None was dropped to make room
    messages: list[AnyMessage] = []
    calls: list[Call] = []  # asked for and not yet made
    made: list[str] = []
    steps: int = 0
    repairing: bool = False
    problem: str = ""  # why the user's last decision on an action could not be used
    changes: list[Todo] = []
    report: list[Claim] | None = None
    stop: Stop | None = None
    usage: Usage = Usage()
    events: list[Event] = []

    @property
    def evidence(self) -> dict[str, Evidence]:
        return {item.digest(): item for item in self.shown if item}

    def with_call(self, call: Call) -> Self:
        """Put `call` in place of the next call to make."""
        return self.but(calls=[call, *self.calls[1:]], problem="")


class Batch(TypedDict):
    """Claims on their way to one model review."""

    brief: Brief
    claims: list[Claim]
    basis: list[Claim]  # what those claims rest on
    answer: NotRequired[list[Claim]]  # all the claims, for the one batch that judges the whole
    leads: NotRequired[list[str]]  # evidence that the answer does not cite
    evidence: dict[str, Evidence]
    allowance: Allowance
    rounds: int


class Input(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]
    docs: NotRequired[
        Annotated[str, Field(description="The folder to ask. Default: the thread's, or the server's own.")]
    ]
    columns: NotRequired[
        Annotated[list[Any], Field(description='For a table over every document: "NAME: QUESTION" for each.')]
    ]
    questionnaire: NotRequired[
        Annotated[Any, Field(description="The path of an XLSX or CSV file of questions to answer.")]
    ]


class Output(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]
    todos: Annotated[list[Todo], merge_todos]
    answer: dict[str, Any] | None  # the same JSON as the CLI prints


class HandIn(TypedDict):
    """What parallel branches write. Every key has a reducer."""

    todos: Annotated[list[Todo], merge_todos]
    claims: Annotated[list[Claim], merge_claims]
    evidence: Annotated[dict[str, Evidence], operator.or_]
    usage: Annotated[Usage, add_usage]
    events: Annotated[list[Event], operator.add]
    stops: Annotated[list[Stop], operator.add]
    parked: Annotated[list[Work], operator.add]  # stopped work, kept so that no call is paid twice
    revisions: Annotated[int, lambda current, update: max(current, update)]
    layout: Annotated[Layout, lambda _, update: update]


class State(Output, HandIn):
    docs: str | None  # intake moves it into the brief
    brief: Brief
    status: Status
    model: str | None
    feedback: list[str]
    problem: str  # why the user's last decision on the plan could not be used
    approved: bool
    wave: list[Work]  # what dispatch sends to execute at one time
    to_judge: list[Batch]  # what reflect sends to judge
    to_revise: list[Work]  # what reflect sends to revise
    fingerprint: str  # of the documents when they were last looked at
    skipped: list[Skipped]
    columns: list[Any] | None  # intake moves these two into the table
    questionnaire: Any
    table: Table | None  # None for an ordinary question
    rows: dict[str, Row]  # of the thread's tables
    known_columns: list[Column]  # those that the rows have cells for


class WorkInput(TypedDict):
    work: Work


class WorkState(WorkInput, HandIn):
    pass
