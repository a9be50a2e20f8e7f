"""Make the next tool call that the model asked for."""

import asyncio

from langchain_core.tools import BaseTool

from ..analyst.conversation import answer_call
from ..approval import tickets
from ..errors import InputError
from ..models.exhibits import call_text
from ..runtime.step import Step
from ..state import ToolResult, Work
from ..tools import user_tools
from ..tools.documents import Search
from ..tools.todos import WriteTodos, as_line
from ..tools.tool import Outcome

REPEATED = "You have made this very call already. Use its result, or report."


def use_tool(work: Work, step: Step) -> Work:
    tool = _begin(work, step)
    if isinstance(tool, Work):
        return tool
    try:
        return _end(work, user_tools.run(tool, work.calls[0], _purpose(work)), step)
    except user_tools.OutcomeUnknown as error:
        return _in_doubt(work, str(error), step)


async def use_tool_async(work: Work, step: Step) -> Work:
    """The user's async tool runs on the caller's event loop, to which its clients may be tied."""
    tool = await asyncio.to_thread(_begin, work, step)
    if isinstance(tool, Work):
        return tool
    try:
        return _end(work, await user_tools.arun(tool, work.calls[0], _purpose(work)), step)
    except user_tools.OutcomeUnknown as error:
        return _in_doubt(work, str(error), step)


def _in_doubt(work: Work, why: str, step: Step) -> Work:
    """Only a person can say whether an action that may have happened should run again."""
    call = work.calls[0]
    step.log("notice", f"The outcome of {call_text(call.name, call.args)} is unknown. {why}")
    return work.with_call(call.but(ticket="", outcome_unknown=True))


def _purpose(work: Work) -> str:
    return " ".join([*(todo["content"] for todo in work.todos), *(claim.text for claim in work.flagged)])


def _begin(work: Work, step: Step) -> Work | BaseTool:
    """Settle the first call if that can be done here; otherwise return the user's tool to run."""
    call, toolbox = work.calls[0], step.workspace.toolbox
    tool = toolbox.offered(work).get(call.name)
    if tool is None:
        return answer_call(work, Outcome(note=f"The tool {call.name} is no longer there."))
    if call.is_action:
        if not call.ticket:  # it repeats one that is settled, so it was never put to the user
            return answer_call(work, Outcome(note=REPEATED))
        if not tickets.redeem(call.ticket):
            return _in_doubt(work, "The run stopped after it was approved.", step)
    step.meter.add(tool_calls=1)
    if isinstance(tool, BaseTool):
        step.log("tool", call_text(call.name, call.args))
        return tool
    if call.signature in work.made:
        return answer_call(work, Outcome(note=REPEATED))
    corpus = step.workspace.corpus(work.brief)
    try:
        arguments = tool.model_validate(call.args)
        if isinstance(arguments, WriteTodos):
            outcome = arguments.run(work)
        else:
            assert corpus, "document tools are offered only with documents"
            if isinstance(arguments, Search):
                step.log("search", arguments.query)
            else:
                step.log("tool", call_text(call.name, call.args))
            outcome = arguments.run(corpus, work.shown)
    except InputError as error:
        outcome = Outcome(note=f"Error: {error}")
    return _end(work, outcome, step)


def _end(work: Work, outcome: Outcome, step: Step) -> Work:
    call = work.calls[0]
    known = {todo["id"] for todo in [*work.todos, *work.later, *work.changes]}
    for todo in outcome.changes:
        verb = "Dropped" if todo["status"] == "dropped" else "Changed" if todo["id"] in known else "Added"
        step.log("change", f"{verb} {as_line(todo)}")
    if call.is_action:
        # Code reports an action, so that it shows even if the model leaves it out.
        errors = [
            item.quote[:200] for item in outcome.evidence if isinstance(item, ToolResult) and item.error
        ]
        asked = call_text(call.name, call.args)
        step.log("notice", f"{asked} failed: {errors[0]}" if errors else f"Ran {asked}.")
    if call.edited:
        outcome = Outcome(outcome.evidence, f"The user changed the arguments to these. {outcome.note}")
    work = work.but(made=[*work.made, call.signature], changes=[*work.changes, *outcome.changes])
    return answer_call(work, outcome)
