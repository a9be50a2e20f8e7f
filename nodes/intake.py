"""Start of every run: take a new question, or go on with the thread's unfinished one."""

from datetime import date
from pathlib import Path

from langchain_core.messages import HumanMessage
from langgraph.types import Overwrite

from ..analyst.prompt_parts import shortened
from ..answer.assembly import result_of
from ..answer.claims import place
from ..approval.asking import plan_message
from ..approval.decisions import read_decision
from ..approval.plans import apply_decision
from ..errors import NO_DOCS, InputError
from ..models.meter import text_tokens
from ..runtime.step import Step, Update
from ..runtime.workspace import Workspace
from ..state import Brief, Layout, Options, State, Usage
from ..text.language import code_of, detect
from ..text.safe import printable

EARLIER_TURNS = 3
EARLIER_ANSWER_TOKENS = 400


def intake(state: State, step: Step) -> Update:
    last = state["messages"][-1] if state["messages"] else None
    said = last.text if isinstance(last, HumanMessage) else None
    status = state.get("status")
    running = {"status": "running", "answer": None, "model": step.workspace.analyst.model}
    if said is None and status in ("partial", "failed"):
        parked = [work.but(stop=None, steps=0, repairing=False) for work in state["parked"]]
        return {**running, "stops": Overwrite([]), "parked": Overwrite(parked)}
    if status == "paused":  # a chat box sends "yes" as a message, not as a resume
        return apply_decision(state, read_decision(said), step) | {
            "messages": plan_message(state["messages"], state["todos"])
        }

    brief = new_brief(said or "", state.get("docs"), state.get("brief"), step.options, step.workspace)
    corpus = step.workspace.corpus(brief)
    survey = corpus.refresh() if corpus else None
    if survey and survey.notice:
        step.log("notice", survey.notice)
    emptied = {name: Overwrite([]) for name in ("todos", "claims", "stops", "parked")}
    return {
        **running,
        **emptied,
        "brief": brief.but(earlier=_earlier(state, brief.options), files=survey.files if survey else 0),
        "events": Overwrite(step.events),
        "evidence": Overwrite({}),
        "usage": Overwrite(Usage()),
        "revisions": Overwrite(0),
        "layout": Layout(),
        "feedback": [],
        "problem": "",
        "approved": False,
        "wave": [],
        "fingerprint": survey.fingerprint if survey else "",
        "skipped": survey.skipped if survey else [],
    }


def new_brief(
    question: str, docs: str | None, previous: Brief | None, options: Options, workspace: Workspace
) -> Brief:
    question = printable(question).strip()
    if not question:
        raise InputError("The question is empty.")
    if text_tokens(question) > options.context_tokens // 2:
        raise InputError("The question is longer than half of --context-tokens; shorten it, or raise that.")
    folder = (docs or "").strip() or (previous and previous.docs) or workspace.docs
    if not folder and not workspace.toolbox.user_tools:
        raise InputError(NO_DOCS)
    named = options.language
    return Brief(
        question=question,
        options=options,
        today=date.today().isoformat(),
        docs=str(Path(folder).expanduser().absolute()) if folder else None,
        language=(code_of(named) or named) if named else detect(question) or (previous and previous.language),
    )


def _earlier(state: State, options: Options) -> list[tuple[str, str]]:
    if "brief" not in state:
        return []
    previous = state["brief"]
    tokens = min(EARLIER_ANSWER_TOKENS, options.context_tokens // 20)
    claims = result_of(state, "", "done").claims
    lines = [
        f"({claim.support}) {place(claim)} {claim.text}" for claim in claims if claim.review != "failed"
    ][:20]
    turns = [(previous.question[: tokens * 3], " ".join(shortened(lines, tokens)) or "none")]
    return [*previous.earlier, *turns][-EARLIER_TURNS:]
