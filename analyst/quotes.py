"""Quote mode: with no model, split the question by its own structure and quote the closest passages."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..forms.columns import checked, parse_column
from ..report.labels import labels
from ..review.cases import Case
from ..review.verdicts import Setting
from ..runtime.step import Step, Update
from ..state import (
    Brief,
    Claim,
    Column,
    Evidence,
    Issue,
    Options,
    Passage,
    Row,
    State,
    Stop,
    Table,
    Todo,
    Work,
)
from ..tables.rows import Job
from ..text.sentences import split_sentences
from ..tools.todos import REFERS_BACK, queries_of
from .citing import Citer
from .tables.quoting import quoted
from .tight_quotes import tightened

QUOTES = 3
CANDIDATES = 12
LIST_ITEM = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+(.+)", re.MULTILINE)
ENUMERATION = re.compile(r"(?P<lead>.+?)(?:\s?:\s|：)(?P<items>.+)")
SEPARATOR = re.compile(r"\s*[,;，；、]\s*(?:(?:and|or|et|ou)\s+)?|\s+(?:and|et)\s+|以及")
# A sentence that only says how to answer has nothing to look up.
ABOUT_THE_FORM = re.compile(
    r"(?:please |merci de |请)?"
    r"(?:(?:cite|present|format|answer|reply|respond|be brief|présente|répond)|用表格|注明|回答)",
    re.IGNORECASE,
)
OBJECTION = re.compile(r"^(?:no|non|不)\b[\s,，]*", re.IGNORECASE)


class QuoteAnalyst:
    model = None

    def plan(self, brief: Brief, previous: list[Todo], feedback: list[str], step: Step) -> list[Todo]:
        """No model reads feedback here, so it is taken as more to look up."""
        parts = [(todo["content"], todo.get("queries", [])) for todo in previous] or _parts(brief.question)
        parts += [part for said in feedback[-1:] for part in _parts(OBJECTION.sub("", said) or said)]
        return [
            Todo(id=f"t{number}", content=content, status="pending", depends_on=[], queries=queries)
            for number, (content, queries) in enumerate(parts[: brief.options.max_todos], 1)
        ]

    def advance(self, work: Work, step: Step) -> Work:
        claims: list[Claim] = []
        shown: list[Evidence] = []
        citer = Citer(step.workspace.corpus(work.brief))
        for todo in work.todos:
            about = " ".join(queries_of(todo, work.brief))
            passages = [tightened(one, about, citer) for one in _closest(todo, work.brief, step)]
            blank = Claim(
                id=f"{todo['id']}-1", text="", support="quoted", todo=todo["id"], section=todo["content"]
            )
            claims += [
                blank.but(id=f"{todo['id']}-{number}", text=passage.quote, evidence=[passage.digest()])
                for number, passage in enumerate(passages, 1)
            ] or [blank.but(text=labels(work.brief.language).nothing_close, support="not_found")]
            shown += passages
        return work.but(report=claims, shown=shown)

    def compose(self, state: State, step: Step) -> Update:
        return {}

    def reviews(self, options: Options) -> bool:
        return False

    def judge(self, cases: list[Case], setting: Setting, step: Step) -> Iterator[tuple[str, list[Issue]]]:
        return iter(())

    def plan_table(
        self, table: Table, known: list[Column], feedback: list[str], brief: Brief, step: Step
    ) -> Table:
        """Feedback is taken as one more column."""
        added = [parse_column(OBJECTION.sub("", said) or said) for said in feedback[-1:]]
        return table.but(columns=checked(list({one.name: one for one in [*table.columns, *added]}.values())))

    def fill(
        self, job: Job, brief: Brief, guidance: Sequence[str], step: Step
    ) -> tuple[list[Row], Stop | None]:
        return quoted(job, brief, step), None


def _closest(todo: Todo, brief: Brief, step: Step) -> list[Passage]:
    """The first query picks the candidates. Later ones, which add context, only help to rank them."""
    corpus = step.workspace.documents(brief)
    rankings = []
    for query in queries_of(todo, brief):
        step.log("search", query, todos=[todo["id"]])
        step.meter.add(tool_calls=1)
        rankings.append([hit.passage for hit in corpus.search(query, CANDIDATES).hits if hit.close])

    def merit(passage: Passage) -> float:
        return sum(1 / (QUOTES + ranking.index(passage)) for ranking in rankings if passage in ranking)

    return sorted(rankings[0], key=merit, reverse=True)[:QUOTES]


def _parts(question: str) -> list[tuple[str, list[str]]]:
    """Each part of the question, with its queries: the items of a list, else its separate questions."""
    if len(items := LIST_ITEM.findall(question)) > 1:
        return [(item.strip(), []) for item in items]
    sentences = [sentence for line in question.split("\n") for sentence in split_sentences(line)]
    sentences = [s for i, s in enumerate(sentences) if i == 0 or not ABOUT_THE_FORM.match(s)]
    for sentence in sentences:
        if listed := ENUMERATION.fullmatch(sentence.rstrip(".?!。？！ ")):
            items = [item for item in SEPARATOR.split(listed["items"]) if item]
            if len(items) > 1:
                others = [s for s in sentences if s is not sentence and s.endswith(("?", "？"))]
                parts = [(item, [item, f"{item} {listed['lead']}"]) for item in items]
                return parts + [(other, []) for other in others]
    asked = [index for index, sentence in enumerate(sentences) if sentence.endswith(("?", "？"))]
    if len(asked) < 2:
        return [(" ".join(sentences), [])]
    parts = []
    for before, index in pairwise([-1, *asked]):
        # The statements that lead up to a question belong to it, and so does a question that it refers to.
        leans = before >= 0 and REFERS_BACK.search(sentences[index])
        own = " ".join(sentences[before if leans else before + 1 : index + 1])
        parts.append((sentences[index], list(dict.fromkeys([own, " ".join(sentences[: index + 1])]))))
    return parts
