"""A stand-in for a model. It answers each of our prompts from the request alone, by copying evidence."""

import re
from pathlib import Path

HANDBOOK = Path(__file__).parent.parent / "examples" / "handbook"
OPENING = "The documents cover each of these."
ROLES = {
    "You plan a": "columns",
    "You fill": "cells",
    "You complete": "cells",
    "You write": "queries",
    "You plan": "plan",
    "You answer": "execute",
    "You turn": "compose",
    "You check": "review",
    "A review": "revise",
}


def role(request):
    return next(name for opening, name in ROLES.items() if request.messages[0]["content"].startswith(opening))


def lines(request):
    """The evidence shown, as {number: text}, in order."""
    found = re.findall(r"^(\d+)\| (.*(?:\n\|(?: .*)?$)*)", request.text, re.MULTILINE)
    return {int(number): re.sub(r"\n\| ?", "\n", text) for number, text in found}


def line_with(request, words):
    found = [number for number, text in lines(request).items() if words in text]
    assert found, f"No line has {words!r} in:\n{request.text}"
    return found[0]


def marked(request, markdown):
    """Marks that name lines by their words, as in {@30 days} or {!@30 days|60 days}, get their numbers."""

    def numbers(mark):
        return f"{{{mark[1]}{','.join(str(line_with(request, words)) for words in mark[2].split('|'))}}}"

    return re.sub(r"\{([~!?]?)@([^{}]+)\}", numbers, markdown)


def todos_of(request):
    """The context's own todos, as {id: content}."""
    own = re.search(r"^Your todos.*\n((?:t[\d.]+: .*\n)+)", request.text, re.MULTILINE)
    return dict(line.split(": ", 1) for line in own[1].splitlines())


def claims_of(request):
    """The claims under review, or the whole answer under revision, as {name: line}."""
    return dict(re.findall(r"^(c\d+) (.*(?:\n\| .*)*)", request.text, re.MULTILINE))


def questions_of(request):
    """The questions of a table's row or of a questionnaire, as {name: (form, question)}."""
    found = re.findall(r"^(c\d+)(?: \((.*?)\))?: (.*)", request.text, re.MULTILINE)
    return {name: (form, question) for name, form, question in found}


def flagged(request):
    """The claims that a revision must mend, as {name: line}."""
    return dict(re.findall(r"^(c\d+) (.*(?:\n\| .*)*)\n  problem: ", request.text, re.MULTILINE))


def tool_replies(request):
    return [message["content"] for message in request.messages if message["role"] == "tool"]


def todo(name, content, *depends_on, queries=None):
    queries = [content] if queries is None else queries
    return {"id": name, "content": content, "queries": queries, "depends_on": list(depends_on)}


def verdicts(request, **faulty):
    """Pass every claim, except that `overclaim="words"` flags those that hold the words."""
    reply = {"sound": [], "faults": []}
    for name, line in claims_of(request).items():
        if kind := next((kind for kind, words in faulty.items() if words in line), None):
            reply["faults"].append({"claim": int(name[1:]), "verdict": kind, "reason": "It says less."})
        else:
            reply["sound"].append(int(name[1:]))
    return reply


def mending(markdown):
    """A revision that puts this in the place of each flagged claim."""
    return lambda request: "\n".join(f"{name}: {markdown}" for name in flagged(request))


def last_line(request):
    """The start of the newest evidence, such as a tool's result, as a stated claim."""
    number, text = [*lines(request).items()][-1]
    return f"{text.splitlines()[0]} {{{number}}}"


def copied_claim(request, topic):
    """The sentence of the evidence that shares most words with the topic, as a stated claim."""
    words = set(re.findall(r"\w+", topic.lower()))
    whole = {number: text for number, text in lines(request).items() if re.fullmatch(r".*\.", text)}
    if not whole:
        return "The documents do not cover this {?}."
    best = max(whole, key=lambda number: len(words & set(re.findall(r"\w+", whole[number].lower()))))
    return f"{re.sub(r'^(?:[-*]|[0-9]+[.]) ', '', whole[best])} {{{best}}}"


class Player:
    """A script for ScriptedEndpoint. A keyword named after a role replaces that role's reply.

    It may be a reply, a function of the request, or a list of either, used in turn before the usual reply.
    A function that returns None leaves the reply to the player. Text goes through `marked`.
    """

    def __init__(self, *todos, **roles):
        self.todos = list(todos)
        self.roles = roles

    def __call__(self, request):
        reply = self.roles.get(role(request))
        if isinstance(reply, list):
            reply = reply.pop(0) if reply else None
        if callable(reply):
            reply = reply(request)
        reply = getattr(self, role(request))(request) if reply is None else reply
        return marked(request, reply) if isinstance(reply, str) else reply

    def plan(self, request):
        return {"todos": self.todos or [todo("t1", _question(request))]}

    def execute(self, request):
        topics = [
            text.replace("answer the question", _question(request)) for text in todos_of(request).values()
        ]
        opening = [OPENING] * (len(topics) > 1 and "others do the rest" not in request.text)
        return "\n\n".join([*opening, *(copied_claim(request, topic) for topic in topics)])

    def columns(self, request):
        names = re.findall(
            r"^([^:(\n]+?)(?: \(.*?\))?: .", request.text.split("its question:\n")[1], re.MULTILINE
        )
        return {"columns": [{"name": name, "queries": [name]} for name in names]}

    def queries(self, request):
        return "\n".join(f"{name}: {question}" for name, (_, question) in questions_of(request).items())

    def cells(self, request):
        written = []
        for name, (form, question) in questions_of(request).items():
            claim = copied_claim(request, question)
            value = (
                "yes"
                if form == "yes/no"
                else form[8:].split(" / ")[0]
                if "one of" in form
                else "See the text"
            )
            written.append(f"{name}: {value} | {claim}" if form else f"{name}: {claim}")
        return "\n".join(written)

    def compose(self, request):
        findings = re.findall(r"^- (?:\[[^\]]*\] )?(.*\})$", request.text, re.MULTILINE)
        return "\n\n".join([OPENING, *findings])

    def review(self, request):
        return verdicts(request)

    def revise(self, request):
        mended = {name: copied_claim(request, line) for name, line in flagged(request).items()}
        if "c1" in mended and "{" not in claims_of(request)["c1"] and len(claims_of(request)) > 1:
            mended["c1"] = "The documents say the following."  # an opening stays unmarked
        return "\n".join(f"{name}: {text}" for name, text in mended.items())


def _question(request):
    return re.search(r"^Question: (.*)", request.text, re.MULTILINE)[1]
