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
from ..corpus.folder import Folder
from ..errors import NO_DOCS, InputError
from ..models.meter import text_tokens
from ..runtime.step import Step, Update
from ..runtime.workspace import Workspace
from ..state import Brief, FormSource, Layout, Options, State, Table, Usage
from ..tables.requests import globs_within, read_form, table_of, title_of, wording_of
from ..tables.rows import refuse_if_too_large
from ..text.language import code_of, detect
from ..text.safe import printable

EARLIER_TURNS = 3
EARLIER_ANSWER_TOKENS = 400


def intake(state: State, step: Step) -> Update:
    last = state["messages"][-1] if state["messages"] else None
    said = last.text if isinstance(last, HumanMessage) else None
    status = state.get("status")
    running = {"status": "running", "answer": None, "model": step.workspace.analyst.model}
    table = _requested_table(state, said, step.workspace)
    if said is None and status in ("partial", "failed") and not table:
        parked = [work.but(stop=None, steps=0, repairing=False) for work in state["parked"]]
        return {**running, "stops": Overwrite([]), "parked": Overwrite(parked)}
    if status == "paused" and not table:  # a chat box sends "yes" as a message, not as a resume
        return apply_decision(state, read_decision(said), step) | {
            "messages": plan_message(state["messages"], state["todos"], state.get("table"))
        }

    brief = new_brief(said or "", state.get("docs"), state.get("brief"), step.options, step.workspace, table)
    if table and not table.form and (before := state.get("table")) and state["brief"].docs == brief.docs:
        table = table.but(within=before.within)  # A table that is extended keeps its documents.
    corpus = step.workspace.corpus(brief)
    survey = corpus.refresh() if corpus else None
    if survey and survey.notice:
        step.log("notice", survey.notice)
    for notice in table.form.notices if table and table.form else []:
        step.log("notice", notice)
    known = ", ".join(column.name for column in state.get("known_columns", []))
    brief = brief.but(earlier=_earlier(state, brief.options), files=survey.files if survey else 0)
    emptied = {name: Overwrite([]) for name in ("todos", "claims", "stops", "parked")}
    return {
        **running,
        **emptied,
        "brief": brief.but(table_columns=known),
        "messages": [HumanMessage(brief.question)] if table and said is None else [],
        "table": table,
        "rows": state.get("rows", {}),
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


def _requested_table(state: State, said: str | None, workspace: Workspace) -> Table | None:
    columns, form, known = state.get("columns"), state.get("questionnaire"), state.get("known_columns", [])
    if isinstance(form, str) and form.strip():
        file = Path(form.strip()).absolute()
        workspace.refuse_if_outside(file)
        form = read_form(FormSource(file=str(file)))
    # Studio's form sends an empty list beside any question. Alone, it asks for the thread's table again.
    again = columns == [] and said is None and state.get("status") in ("done", "rejected")
    return table_of(form or columns, known) if form or columns or again else None


def new_brief(
    question: str,
    docs: str | None,
    previous: Brief | None,
    options: Options,
    workspace: Workspace,
    table: Table | None = None,
) -> Brief:
    question = printable(title_of(table) if table else question).strip()
    if not question:
        raise InputError("The question is empty.")
    if text_tokens(question) > options.context_tokens // 2:
        raise InputError("The question is longer than half of --context-tokens; shorten it, or raise that.")
    folder = (docs or "").strip() or (previous and previous.docs) or workspace.docs
    if not folder and (table or not workspace.toolbox.user_tools):
        raise InputError(NO_DOCS)
    named, wording = options.language, wording_of(table) if table else question
    brief = Brief(
        question=question,
        options=options,
        today=date.today().isoformat(),
        docs=str(Path(folder).expanduser().absolute()) if folder else None,
        language=(code_of(named) or named) if named else detect(wording) or (previous and previous.language),
    )
    if table and not table.form and brief.docs:  # before the folder is indexed, which may take long
        workspace.refuse_if_outside(Path(brief.docs))
        paths = Folder(Path(brief.docs), options.include, options.exclude).paths()
        refuse_if_too_large(len(paths), len(table.columns))
    if table and table.form and table.form.source and brief.docs:
        return brief.but(withheld=globs_within(table.form.source, Path(brief.docs)))
    return brief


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
