"""The model's conversation about one piece of work: showing evidence, making room, and taking one reply."""

from collections.abc import Sequence
from contextlib import suppress

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from ..models.chat import Chat, Overflow
from ..models.exhibits import PLACEHOLDER, Exhibits, as_data, lines_of
from ..models.meter import prompt_tokens
from ..models.replies import BadReply, repair_turn, written_text
from ..runtime.step import Step
from ..state import Absence, Call, Evidence, Stop, Work
from ..tools.tool import Outcome
from .first_evidence import first_evidence
from .first_message import named_claims, task_text
from .prompt_parts import instructions
from .reports import ClaimMaker, own_todos
from .revisions import revised

CALLS_IN_A_TURN = 8
LAST_STEP = "No more tool calls are allowed. Write now, and mark what is missing with {?}."


def begin(work: Work, step: Step) -> Work:
    corpus = step.workspace.corpus(work.brief)
    found = first_evidence(work, corpus, step) if corpus else []
    work, placeholders = _show(work.but(shown=[]), [*filter(None, work.shown), *found])
    return work.but(messages=[HumanMessage(placeholders)])


def answer_call(work: Work, outcome: Outcome) -> Work:
    """Give the model the outcome of the first call in the queue."""
    call, *waiting = work.calls
    work, placeholders = _show(work, outcome.evidence)
    told = ToolMessage(placeholders + as_data(" ".join(outcome.note.split())), tool_call_id=call.id)
    return work.but(calls=waiting, messages=[*work.messages, told], problem="")


def _show(work: Work, evidence: Sequence[Evidence]) -> tuple[Work, str]:
    shown, placeholders = list(work.shown), ""
    for item in evidence:
        if item not in shown:
            shown.append(item)
            placeholders += f"<e{len(shown)}/>"
    return work.but(shown=shown), placeholders


def reply(work: Work, chat: Chat, step: Step) -> Work:
    last_step = work.steps >= work.brief.options.max_steps - 1
    work, prompt, message = _call(work, chat, step, f"\n\n{LAST_STEP}" if last_step else "")
    work = work.but(steps=work.steps + 1)
    if message.tool_calls or message.invalid_tool_calls:
        if last_step:
            reason = f"The model was still calling tools after {work.steps} steps (--max-steps)."
            return work.but(stop=Stop(status="partial", reason=reason, cause="steps"))
        return _queue_calls(work, message, chat, step)
    try:
        return reported(work, written_text(message, prompt[0]), step)
    except BadReply as problem:
        return _repair(work, repair_turn(message, problem), problem, chat)


def reported(work: Work, markdown: str, step: Step) -> Work:
    maker = ClaimMaker(Exhibits(work.shown), work.brief, step.workspace.corpus(work.brief))
    if work.task == "revise":
        claims = revised(markdown, named_claims(work), work.flagged, maker)
    elif todos := own_todos(work):
        claims = maker.draft(markdown, " ".join(todo["id"] for todo in todos), todos, todos[0]["id"])
    else:  # it dropped them all
        claims = []
    return work.but(report=claims, shown=[*work.shown, *maker.cited.values()])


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


def _call(work: Work, chat: Chat, step: Step, closing: str) -> tuple[Work, list[BaseMessage], AIMessage]:
    tools, context_tokens = step.workspace.toolbox.schemas(work), work.brief.options.context_tokens
    while True:
        messages = _prompt(work, step, closing)
        while prompt_tokens(messages, tools) > chat.room(context_tokens) and (smaller := _less_shown(work)):
            work, messages = smaller, _prompt(smaller, step, closing)
        if not chat.fits(prompt_tokens(messages, tools), context_tokens):
            raise Overflow
        with suppress(Overflow):  # from now on only a smaller prompt fits, so this ends
            return work, messages, chat.call(messages, step.meter, tools)


def _prompt(work: Work, step: Step, closing: str) -> list[BaseMessage]:
    """The stored conversation, with its task and its evidence written out."""
    exhibits = Exhibits(work.shown)
    task = task_text(work, step.workspace.corpus(work.brief), exhibits)
    texts = {0: f"{task}\n\n{exhibits.text(_held(work.messages[0]))}".strip()}
    for at, message in enumerate(work.messages):
        if isinstance(message, ToolMessage):
            text = exhibits.text(_held(message)) + PLACEHOLDER.sub("", message.text)
            texts[at] = text.strip() or "Nothing new."
    # The closing joins the last message, as some servers refuse a user's turn after a tool's or a user's.
    last = len(work.messages) - 1
    texts[last] = texts.get(last, work.messages[last].text) + closing
    messages = [
        message.model_copy(update={"content": texts[at]}) if at in texts else message
        for at, message in enumerate(work.messages)
    ]
    return [instructions(work.task, *["writing"] * (work.task == "execute"), "marks"), *messages]


def _held(message: BaseMessage) -> list[int]:
    return [] if isinstance(message, AIMessage) else [int(n) - 1 for n in PLACEHOLDER.findall(message.text)]


def _less_shown(work: Work) -> Work | None:
    """Without the last evidence of the message that holds most, unless that is all there is."""
    sizes = [sum(len(line.text) for line in lines_of(item)) if item else 0 for item in work.shown]
    if sum(item is not None and not isinstance(item, Absence) for item in work.shown) <= 1:
        return None
    held = max(
        ([at for at in _held(one) if sizes[at]] for one in work.messages),
        key=lambda ats: sum(sizes[at] for at in ats),
    )
    return (
        work.but(shown=[None if at == held[-1] else item for at, item in enumerate(work.shown)])
        if held
        else None
    )
