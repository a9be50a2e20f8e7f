"""A stand-in for a model. It answers each of our prompts from the request alone, by copying evidence."""

import re
from pathlib import Path

HANDBOOK = Path(__file__).parent.parent / "examples" / "handbook"
ROLES = {
    "You plan": "plan",
    "You answer": "execute",
    "You turn": "compose",
    "You check": "review",
    "A review": "revise",
}


def role(request):
    return ROLES[" ".join(request.messages[0]["content"].split()[:2])]


def exhibits(request):
    """The evidence shown, as {id: text}, in order."""
    return dict(re.findall(r"<(e\d+) [^\n]*>\n(.*?)\n</\1>", request.text, re.DOTALL))


def exhibit_with(request, words):
    return next(name for name, text in exhibits(request).items() if words in text)


def todos_of(request):
    """The context's own todos, as {id: content}."""
    own = re.search(r"^Your todos.*\n((?:t[\d.]+: .*\n)+)", request.text, re.MULTILINE)
    return dict(line.split(": ", 1) for line in own[1].splitlines())


def claims_of(request):
    """The claims under review or revision, as {name: line}."""
    return dict(re.findall(r"^(c\d+) (.*)", request.text, re.MULTILINE))


def tool_replies(request):
    return [message["content"] for message in request.messages if message["role"] == "tool"]


def todo(name, content, *depends_on, queries=None):
    queries = [content] if queries is None else queries
    return {"id": name, "content": content, "queries": queries, "depends_on": list(depends_on)}


def claim(owner, text, *evidence, support="stated", **cell):
    return {"for": owner, "text": text, "support": support, "evidence": list(evidence), **cell}


def verdicts(request, **flagged):
    """Pass every claim, except that `overclaim="words"` flags those that hold the words."""

    def verdict(line):
        return next((kind for kind, words in flagged.items() if words in line), "supported")

    judged = claims_of(request).items()
    return {
        "verdicts": [
            {"claim": name, "verdict": verdict(line), "reason": "It says less."} for name, line in judged
        ]
    }


def copied_claim(request, owner, topic):
    """The line of evidence that shares most words with the topic, as a stated claim."""
    words = set(re.findall(r"\w+", topic.lower()))
    lines = [
        (name, line)
        for name, text in exhibits(request).items()
        for line in text.split("\n")
        if line.endswith(".") and not line.startswith("No ")
    ]
    if not lines:
        return claim(owner, "The documents do not cover this.", support="not_found")
    name, line = max(lines, key=lambda found: len(words & set(re.findall(r"\w+", found[1].lower()))))
    return claim(owner, line, name)


class Player:
    """A script for ScriptedEndpoint. A keyword named after a role replaces that role's reply.

    It may be a reply, a function of the request, or a list of either, used in turn before the usual reply.
    A function that returns None leaves the reply to the player.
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
        return getattr(self, role(request))(request) if reply is None else reply

    def plan(self, request):
        return {"todos": self.todos or [todo("t1", _question(request))]}

    def execute(self, request):
        topics = {
            name: text.replace("answer the question", _question(request))
            for name, text in todos_of(request).items()
        }
        claims = [copied_claim(request, name, topic) for name, topic in topics.items()]
        return {"claims": claims, "headline": "The documents cover each of these."}

    def compose(self, request):
        return {"headline": "The documents cover each of these."}

    def review(self, request):
        return verdicts(request)

    def revise(self, request):
        claims = [copied_claim(request, name, line) for name, line in claims_of(request).items()]
        return (
            {"claims": claims} if claims else {"claims": [], "headline": "The documents say the following."}
        )


def _question(request):
    return re.search(r"^Question: (.*)", request.text, re.MULTILINE)[1]
