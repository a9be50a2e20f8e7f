"""Quote mode: with no model, split the question by its own structure and quote the closest passages."""

import re
from collections.abc import Iterator

from ..report.labels import labels
from ..review.verdicts import Case
from ..state import Brief, Claim, Evidence, Issue, Layout, Todo, Work
from .analyst import Composition, Plan
from .opening import queries_of
from .step import Step

QUOTES = 3
LEANING_BYTES = 24
SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[^a-z])|(?<=[。？！])|\n+")
LIST_ITEM = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+(.+)", re.MULTILINE)
ENUMERATION = re.compile(r"(?P<lead>.+?)(?:\s?:\s|：)(?P<items>.+)")
SEPARATOR = re.compile(r"\s*[,;，；、]\s*(?:(?:and|or|et|ou)\s+)?|\s+(?:and|et)\s+|以及")
# A sentence that only says how to answer has nothing to look up.
ABOUT_THE_FORM = re.compile(
    r"(?:please |merci de |请)?"
    r"(?:(?:cite|present|format|answer|reply|respond|be brief|présente|répond)|用表格|注明|回答)",
    re.IGNORECASE,
)
CODE_NAME = re.compile(r"`[^`]+`|\b[A-Za-z]+(?:[a-z][A-Z]|_)\w+", re.ASCII)
OBJECTION = re.compile(r"^(?:no|non|不)\b[\s,，]*", re.IGNORECASE)


class QuoteAnalyst:
    model = None

    def plan(self, brief: Brief, previous: list[Todo], feedback: list[str], step: Step) -> Plan:
        """No model reads feedback here, so it is taken as more to look up."""
        parts = [(todo["content"], todo.get("queries", [])) for todo in previous] or _parts(brief.question)
        parts += [part for said in feedback[-1:] for part in _parts(OBJECTION.sub("", said) or said)]
        todos = [
            Todo(id=f"t{number}", content=content, status="pending", depends_on=[], queries=queries)
            for number, (content, queries) in enumerate(parts[: brief.options.max_todos], 1)
        ]
        return Plan(todos, Layout())

    def advance(self, work: Work, step: Step) -> Work:
        corpus = step.workspace.corpus(work.brief)
        assert corpus, "tools need a model, so quote mode always has documents"
        claims: list[Claim] = []
        shown: list[Evidence] = []
        for todo in work.todos:
            ranked = []
            for query in queries_of(todo, work.brief):
                step.log("search", query, todos=[todo["id"]])
                step.meter.add(tool_calls=1)
                ranked += [
                    (rank, hit.passage)
                    for rank, hit in enumerate(corpus.search(query, QUOTES).hits)
                    if hit.close
                ]
            passages = list(
                dict.fromkeys(passage for _, passage in sorted(ranked, key=lambda pair: pair[0]))
            )[:QUOTES]
            nothing = labels(work.brief.language or "en").nothing_close
            blank = Claim(
                id=f"{todo['id']}-1",
                text=nothing,
                support="not_found",
                todo=todo["id"],
                section=todo["content"],
            )
            claims += [
                blank.but(
                    id=f"{todo['id']}-{number}",
                    text=passage.quote,
                    support="quoted",
                    evidence=[passage.digest()],
                )
                for number, passage in enumerate(passages, 1)
            ] or [blank]
            shown += passages
        return work.but(report=claims, shown=shown)

    def compose(self, brief: Brief, claims: list[Claim], layout: Layout, step: Step) -> Composition:
        return Composition([], layout)

    def judge(self, brief: Brief, cases: list[Case], step: Step) -> Iterator[tuple[str, list[Issue]]]:
        return iter(())


def _parts(question: str) -> list[tuple[str, list[str]]]:
    """Each part of the question, with its queries: the items of a list, else its separate questions."""
    if len(items := LIST_ITEM.findall(question)) > 1:
        return [(item.strip(), []) for item in items]
    sentences = [sentence.strip() for sentence in SENTENCE_END.split(question) if sentence.strip()]
    sentences = [s for i, s in enumerate(sentences) if i == 0 or not ABOUT_THE_FORM.match(s)]
    for sentence in sentences:
        if listed := ENUMERATION.fullmatch(sentence.rstrip(".?!。？！ ")):
            items = [item for item in SEPARATOR.split(listed["items"]) if item]
            if len(items) > 1:
                names = " ".join(CODE_NAME.findall(listed["lead"])) or listed["lead"]
                others = [s for s in sentences if s is not sentence and s.endswith(("?", "？"))]
                return [(item, [item, f"{item} {names}"]) for item in items] + [(s, []) for s in others]
    asked = [sentence for sentence in sentences if sentence.endswith(("?", "？"))]
    if len(asked) < 2:
        return [(" ".join(sentences), [])]
    # A short question, such as "And why?", leans on what was said before it.
    return [
        (sentence, [" ".join(sentences[: index + 1])] if len(sentence.encode()) < LEANING_BYTES else [])
        for index, sentence in enumerate(sentences)
        if sentence in asked
    ]
