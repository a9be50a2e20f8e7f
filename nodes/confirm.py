"""Approval of one exact action, which then runs at most once."""

from ..analyst.conversation import answer_call
from ..approval import tickets
from ..approval.asking import ask_person
from ..approval.decisions import UNCLEAR
from ..approval.edits import read_arguments
from ..errors import InputError
from ..models.exhibits import call_text
from ..runtime.step import Step
from ..state import Stop, Work
from ..tools import user_tools

DOUBT = "This call was started and its outcome is unknown. Approving runs it again."
AWAITING_TURN = Stop(status="partial", reason="An action is still to be approved.", needs=1)


def confirm(work: Work, step: Step) -> Work:
    call, toolbox = work.calls[0], step.workspace.toolbox
    if call.name in toolbox.allowed and not call.outcome_unknown:
        return work.with_call(call.but(ticket=tickets.issue()))
    if not work.may_pause:
        return work.but(stop=AWAITING_TURN)
    asked = call_text(call.name, call.args)
    description = "\n\n".join(filter(None, [work.problem, DOUBT if call.outcome_unknown else "", asked]))
    details = {"tool": call.name, "args": call.args, "outcome_unknown": call.outcome_unknown}
    decision = ask_person("action", call.name, call.args, description, problem=work.problem, **details)
    match decision.kind:
        case "unclear" | "try":
            return _ask_again(work, UNCLEAR, step)
        case "reject" | "feedback":
            what = "The user rejected this call, and it did not run."
            if call.outcome_unknown:
                what = "The outcome of this call is unknown; the user chose not to run it again."
            step.log("notice", f"{asked}: {what}")
            outcome = user_tools.failure(call, f"{what} {decision.value or ''}".strip())
            return answer_call(work.but(made=[*work.made, call.signature]), outcome)
        case "edit":
            try:
                call = call.but(args=read_arguments(decision.value, call.args), edited=True)
            except InputError as error:
                return _ask_again(work, str(error), step)
            if problem := toolbox.problem_with(call, work):
                return _ask_again(work, f"That edit cannot run: {problem}.", step)
    step.log("decision", f"Approved {call_text(call.name, call.args)}.")
    return work.with_call(call.but(ticket=tickets.issue()))


def _ask_again(work: Work, problem: str, step: Step) -> Work:
    step.log("decision", problem)
    return work.but(problem=problem)
