"""The model's conversation about one piece of work: showing evidence, making room, and taking one reply."""

from collections.abc import Sequence
from contextlib import suppress

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from ..models.chat import Chat, Overflow
from ..models.exhibits import EXHIBIT, as_data, exhibit
from ..models.meter import prompt_tokens, text_tokens
from ..models.replies import BadReply, repair_turn, without_echoes
from ..runtime.step import Step
from ..state import Absence, Call, Evidence, Stop, Work
from ..tools.tool import Outcome
from .first_message import first_evidence, task_text
from .prompt_parts import instructions
from .reports import read_report

CALLS_IN_A_TURN = 8
LAST_STEP = "No more tool calls are allowed. Report now, using not_found for what is missing."


def begin(work: Work, step: Step) -> Work:
    corpus = step.workspace.corpus(work.brief)
    found = first_evidence(work, corpus, step) if corpus else []
    work, exhibits = _show(work.but(shown=[]), [*filter(None, work.shown), *found], mention_repeats=False)
    return work.but(messages=[HumanMessage(f"{task_text(work, corpus)}\n\n{exhibits}".strip())])


def answer_call(work: Work, outcome: Outcome) -> Work:
    """Give the model the outcome of the first call in the queue."""
    call, *waiting = work.calls
    work, exhibits = _show(work, outcome.evidence)
    told = ToolMessage(f"{exhibits}{as_data(outcome.note)}".strip(), tool_call_id=call.id)
    return work.but(calls=waiting, messages=[*work.messages, told], problem="")


def _show(work: Work, evidence: Sequence[Evidence], mention_repeats: bool = True) -> tuple[Work, str]:
    shown, text = list(work.shown), ""
    for item in evidence:
        if item not in shown:
            shown.append(item)
            text += exhibit(len(shown), item)
        elif mention_repeats:
            text += f"e{shown.index(item) + 1}, shown above\n"
    return work.but(shown=shown), text


def reply(work: Work, chat: Chat, step: Step) -> Work:
    last_step = work.steps >= work.brief.options.max_steps - 1
    work, message = _call(work, chat, step, f"\n\n{LAST_STEP}" if last_step else "")
    work = work.but(steps=work.steps + 1)
    if message.tool_calls or message.invalid_tool_calls:
        if last_step:
            reason = f"The model was still calling tools after {work.steps} steps (--max-steps)."
            return work.but(stop=Stop(status="partial", reason=reason, cause="steps"))
        return _queue_calls(work, message, chat, step)
    try:
        return read_report(work, without_echoes(message, [_instructions(work), *work.messages]))
    except BadReply as problem:
        return _repair(work, repair_turn(message, problem), problem, chat)


def _repair(work: Work, turn: Sequence[object], problem: BadReply, chat: Chat) -> Work:
    if work.repairing:
        return work.but(stop=chat.unusable(problem).stop)
    return work.but(messages=[*work.messages, *turn], repairing=True)


def _queue_calls(work: Work, message: AIMessage, chat: Chat, step: Step) -> Work:
    """Every call needs an answer, the unusable ones too, or the server refuses the next request."""
    toolbox = step.workspace.toolbox
    calls: list[Call] = []
    refusals: list[tuple[str, str]] = []
    # Some servers parse the history's arguments, so broken ones are sent back empty.
    broken = [
        {"id": call["id"], "name": call["name"] or "", "args": {}} for call in message.invalid_tool_calls
    ]
    for asked in [*message.tool_calls, *broken]:
        name = asked["name"]
        call = Call(id=asked["id"] or "", name=name, args=asked["args"], is_action=toolbox.is_action(name))
        if any(asked is one for one in broken):
            refusals.append((call.id, "the arguments are not valid JSON"))
        elif len(calls) >= CALLS_IN_A_TURN:
            refusals.append((call.id, f"at most {CALLS_IN_A_TURN} calls run in a turn"))
        elif problem := toolbox.problem_with(call, work):
            refusals.append((call.id, problem))
        else:
            calls.append(call)
    sent = message.model_copy(update={"tool_calls": [*message.tool_calls, *broken], "invalid_tool_calls": []})
    turn = [sent, *(ToolMessage(f"Not run: {as_data(why)}.", tool_call_id=id_) for id_, why in refusals)]
    if not calls:
        return _repair(work, turn, BadReply(refusals[0][1]), chat)
    return work.but(messages=[*work.messages, *turn], calls=calls, repairing=False)


def _instructions(work: Work) -> SystemMessage:
    return instructions(work.task, "claims")


def _call(work: Work, chat: Chat, step: Step, closing: str) -> tuple[Work, AIMessage]:
    tools, context_tokens = step.workspace.toolbox.schemas(work), work.brief.options.context_tokens
    fixed = prompt_tokens([_instructions(work)], tools) + text_tokens(closing)
    while True:
        work = _fit(work, chat.room(context_tokens) - fixed)
        # The closing joins the last message, as some servers refuse a user's turn after a tool's or a user's.
        *earlier, last = work.messages
        messages = [_instructions(work), *earlier, last.model_copy(update={"content": last.text + closing})]
        if not chat.fits(prompt_tokens(messages, tools), context_tokens):
            raise Overflow
        with suppress(Overflow):  # from now on only a smaller prompt fits, so this ends
            return work, chat.call(messages, step.meter, tools)


def _fit(work: Work, room: int) -> Work:
    """Drop evidence, from the end of the longest message, until the conversation fits or little is left."""
    messages, shown = list(work.messages), list(work.shown)
    while prompt_tokens(messages) > room:
        holding = [
            i for i, m in enumerate(messages) if not isinstance(m, AIMessage) and EXHIBIT.search(m.text)
        ]
        if not holding or sum(item is not None and not isinstance(item, Absence) for item in shown) <= 1:
            break
        index = max(holding, key=lambda i: len(messages[i].text))
        text = messages[index].text
        *_, last = EXHIBIT.finditer(text)
        shown[int(last[1]) - 1] = None
        rest = text[: last.start()] + text[last.end() :]
        messages[index] = messages[index].model_copy(update={"content": rest or "(dropped to make room)"})
    return work.but(messages=messages, shown=shown)
