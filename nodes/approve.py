"""Wait for a person's decision on the plan. It runs again on resume, so it has no side effect."""

from ..answer.assembly import result_of
from ..answer.result import Pending
from ..approval.asking import ask_person
from ..approval.decisions import Decision
from ..approval.edits import plan_text
from ..approval.plans import apply_decision
from ..forms.columns import columns_text
from ..report.grid import approval_text
from ..report.markdown import CHAT_ROWS, render_markdown
from ..runtime.step import Step, Update
from ..state import State, Table


def approve(state: State, step: Step) -> Update:
    if table := state.get("table"):
        return apply_decision(state, _ask_about_table(state, table, step), step)
    text, question, problem = plan_text(state["todos"]), state["brief"].question, state["problem"]
    description = "\n\n".join(filter(None, [problem, f"Plan for: {question}", text]))
    decision = ask_person("plan", "plan", {"todos": text}, description, todos=state["todos"], problem=problem)
    return apply_decision(state, decision, step)


def _ask_about_table(state: State, table: Table, step: Step) -> Decision:
    shown = result_of(state, step.thread, "paused", [Pending(id="", kind="plan")])
    # After a trial there are cells to look at.
    text = render_markdown(shown, max_rows=CHAT_ROWS) if shown.claims else approval_text(shown)
    description = "\n\n".join(filter(None, [state["problem"], text]))
    editable = {} if table.form else {"columns": columns_text(table.columns)}
    details = {"table": shown.table and shown.table.model_dump(mode="json"), "problem": state["problem"]}
    return ask_person("plan", "plan", editable, description, todos=state["todos"], **details)
