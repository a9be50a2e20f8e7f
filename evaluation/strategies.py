"""The ways in which Chapterverse can answer, run without storing a thread."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from langchain_core.messages import HumanMessage

from ..answer.result import Result
from ..corpus.corpus import Corpus
from ..corpus.names import composed
from ..errors import InputError
from ..graph.wiring import concurrency_for, wire
from ..nodes.intake import new_brief
from ..runtime.workspace import Workspace
from ..settings import Endpoint
from ..state import Brief, Options
from .questions import Question
from .runs import Answer, Job, jobs_for

STRATEGIES = {
    "direct": {"plan": False, "review": False},
    "plan": {"plan": True, "review": False},
    "review": {"plan": False, "review": True},
    "plan-review": {"plan": True, "review": True},
}


def choose(named: Sequence[str], blind: bool, base: Options, has_model: bool) -> dict[str, Options]:
    """Each strategy's options. `blind` adds a twin of each reviewing one, whose reviewer sees no source."""
    names = [name.strip() for given in named for name in given.split(",")]
    if unknown := [name for name in names if name not in STRATEGIES]:
        raise InputError(f"There is no strategy {unknown[0]!r}; choose from {', '.join(STRATEGIES)}.")
    names = names or [name for name, switches in STRATEGIES.items() if has_model or not switches["review"]]
    chosen = {name: base.but(approve=False, **STRATEGIES[name]) for name in names}
    twins = {f"{name}-blind": one.but(review_sources=False) for name, one in chosen.items() if one.review}
    if (twins or blind) and not has_model:
        raise InputError("Review needs a model: set OPENAI_API_KEY, or pass --base-url with --model.")
    if blind and not twins:
        raise InputError("--blind-review needs a strategy that reviews: review or plan-review.")
    return chosen | twins if blind else chosen


class Answerer:
    def __init__(self, workspace: Workspace, docs: Path, strategies: dict[str, Options]) -> None:
        self._workspace, self._docs, self._strategies = workspace, str(docs), strategies
        self._options = next(iter(strategies.values()))  # they differ only in their switches
        self._graph = wire(lambda: workspace)

    @property
    def corpus(self) -> Corpus:
        return self._workspace.documents(Brief(question="", docs=self._docs, options=self._options))

    def check(self, questions: Sequence[Question], file: Path) -> None:
        """Refuse now what would otherwise be found out after money is spent."""
        for question in questions:
            try:
                new_brief(question.question, self._docs, None, self._options, self._workspace)
            except InputError as error:
                raise InputError(f"{file}, line {question.line}: {error}") from None
        sources = [(one.line, at.path) for one in questions for fact in one.facts for at in fact.sources]
        paths = set(map(composed, self.corpus.folder.paths()))
        if missing := [(line, path) for line, path in sources if path not in paths]:
            line, path = missing[0]
            problem = f"{file}, line {line}: {path} is not among the documents in {self._docs}"
            if len(missing) == len(sources):
                raise InputError(f"{problem}, nor is any other source.")
            self._workspace.notify(f"{problem}. Sources that no answer can cite: {len(missing)}.")

    def jobs(self, questions: Sequence[Question], repeats: int, endpoint: Endpoint | None) -> list[Job]:
        corpus, setting = self.corpus, self._workspace.settings.get
        conditions = [
            version("chapterverse"),
            endpoint and [endpoint.model, endpoint.base_url],
            [str(corpus.folder.root), corpus.survey.fingerprint],
            [setting("CHAPTERVERSE_EMBEDDINGS"), corpus.embed(0)],
        ]
        strategies = {name: [*conditions, options.digest()] for name, options in self._strategies.items()}
        return jobs_for(questions, strategies, repeats)

    def __call__(self, job: Job) -> Answer:
        options = self._strategies[job.strategy]
        state = self._graph.invoke(
            {"messages": [HumanMessage(job.question.question)], "docs": self._docs},
            {"max_concurrency": concurrency_for(options)},
            context=options,
            output_keys=["answer", "events"],
        )
        result = Result.model_validate(state["answer"])
        review = [event for event in state["events"] if event.kind in ("issue", "revision")]
        return Answer.model_validate({**dict(result), "review": review})
