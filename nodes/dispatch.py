"""Choose the next wave of work. It is also where parallel branches join. No model is called."""

from math import ceil

from langgraph.types import Overwrite

from ..answer.claims import is_gap, todos_of
from ..approval.asking import plan_message
from ..runtime import budget
from ..runtime.step import Step, Update
from ..state import HEADLINE, State, Todo, Work, merge_todos
from ..tools.todos import runnable, with_status

TODOS_IN_A_GROUP = 4
TOKENS_FOR_A_TODO = 1_500  # a small --context-tokens holds fewer todos
LATER_TODOS_SHOWN = 6
FINDINGS_EVIDENCE_SHOWN = 20
FAILURES_THAT_STOP = 3  # conversations


def dispatch(state: State, step: Step) -> Update:
    brief = state["brief"]
    revisions = [work for work in state["parked"] if work.task == "revise"]  # revise takes these up itself
    # A conversation that dropped its own todos before it stopped has nothing to go on with.
    parked = [work for work in state["parked"] if work.task == "execute" and (work.todos or work.stop)]
    todos = runnable(state["todos"])
    available = budget.left_for_todos(brief.options, state["usage"])
    # A conversation that outran its share goes on if its siblings left enough.
    short = [work for work in parked if work.todos and work.stop and work.stop.needs]
    going_on = [work for work in parked if work.stop is None]
    going_on += [work for work in short if _need(work) <= available.tokens and available.calls > 0]
    halted = any(work not in going_on for work in short) or _model_is_down(state)
    candidates = going_on + ([] if halted else [_work(group, state) for group in _groups(todos, state, step)])
    allowances = budget.shares(available, list(map(_need, candidates)), brief.options)
    chosen = candidates[: len(allowances)]

    started = [with_status(todo, "in_progress") for work in chosen for todo in work.todos]
    todos = merge_todos(todos, started)
    may_add = (brief.options.max_todos - len(todos)) // max(1, len(chosen))
    wave = [
        work.but(
            brief=brief,
            allowance=allowance,
            stop=None,
            todos=[todo for todo in todos if todo["id"] in _ids(work)],
            later=_later(work, todos, parked),
            may_add=may_add,
            whole_plan=len(work.todos) == len(todos),
            may_pause=work is chosen[0] or not step.workspace.pauses_singly,
            usage=work.usage.but(rounds=state["usage"].rounds),
        )
        for work, allowance in zip(chosen, allowances, strict=True)
    ]
    update = {
        "todos": todos,
        "wave": wave,
        "parked": Overwrite([*revisions, *(work for work in parked if work not in chosen)]),
    }
    if wave and step.workspace.toolbox.user_tools:
        update["messages"] = plan_message(state["messages"], todos)
    if _outdates_headline(state):
        update["claims"] = Overwrite([claim for claim in state["claims"] if claim.id != HEADLINE])
        update["revisions"] = Overwrite(0)  # the new findings get their own rounds of revision
    return update | _look_at_documents(state, step) if wave else update


def _model_is_down(state: State) -> bool:
    """When conversations only fail, each further one would wait through the same retries for nothing."""
    failed = [_ids(work) for work in state["parked"] if work.stop and work.stop.status == "failed"]
    return len(failed) >= FAILURES_THAT_STOP and all(_ids(work) in failed for work in state["wave"])


def _outdates_headline(state: State) -> bool:
    """The last wave brought findings that the answer so far knows nothing of."""
    reported = set().union(*map(todos_of, state["claims"]))
    return any(_ids(work) & reported and not work.whole_plan for work in state["wave"])


def _ids(work: Work) -> set[str]:
    return {todo["id"] for todo in work.todos}


def _need(work: Work) -> int:
    return work.stop.needs if work.stop else budget.FIRST_CALL_TOKENS


def _groups(todos: list[Todo], state: State, step: Step) -> list[list[Todo]]:
    finished = {todo["id"] for todo in todos if todo["status"] in ("completed", "dropped")}
    taken = finished.union(*map(_ids, state["parked"]))
    ready = [todo for todo in todos if todo["id"] not in taken and finished.issuperset(todo["depends_on"])]
    # A todo for the user's tools may take many steps or pause, and should hold up no other.
    alone = [[todo] for todo in ready if step.workspace.toolbox.is_for_user_tools(todo)]
    small = [todo for todo in ready if [todo] not in alone]
    most = min(TODOS_IN_A_GROUP, state["brief"].options.context_tokens // TOKENS_FOR_A_TODO)
    count = ceil(len(small) / most)
    return [small[i * len(small) // count : (i + 1) * len(small) // count] for i in range(count)] + alone


def _work(group: list[Todo], state: State) -> Work:
    needed = {name for todo in group for name in todo["depends_on"]}
    findings = [claim for claim in state["claims"] if needed & todos_of(claim) and not is_gap(claim)]
    cited = list(dict.fromkeys(name for claim in findings for name in claim.evidence))
    return Work(
        task="execute",
        brief=state["brief"],
        layout=state["layout"],
        todos=group,
        findings=findings,
        shown=[state["evidence"][name] for name in cited[:FINDINGS_EVIDENCE_SHOWN]],
    )


def _later(work: Work, todos: list[Todo], parked: list[Work]) -> list[Todo]:
    """The todos that wait for this group are the ones that its findings may change."""
    begun = set().union(*map(_ids, parked))
    waiting = [todo for todo in todos if todo["status"] == "pending" and _ids(work) & set(todo["depends_on"])]
    return [todo for todo in waiting if todo["id"] not in begun][:LATER_TODOS_SHOWN]


def _look_at_documents(state: State, step: Step) -> Update:
    corpus = step.workspace.corpus(state["brief"])
    if corpus is None or (survey := corpus.refresh()).fingerprint == state["fingerprint"]:
        return {}
    step.log(
        "notice", "The documents changed after the question was asked; the answer cites them as they are now."
    )
    return {"fingerprint": survey.fingerprint, "skipped": survey.skipped}
