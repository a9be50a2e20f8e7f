"""What every format says about a result, as plain lines. Each format does its own escaping."""

from ..answer.result import CitedClaim, Result
from ..corpus.formats import reader_of
from ..state import Absence, Event, Passage, Todo, ToolResult, Usage
from ..text.lines import pointer as line_pointer
from ..text.safe import exact, one_line
from .labels import Labels

# Shapes, so that nothing depends on colour.
SUPPORT_MARKS = {"stated": "●", "inferred": "◐", "conflicting": "≠", "not_found": "○", "quoted": "»"}
TODO_MARKS = {"pending": "·", "in_progress": "▸", "completed": "✓", "failed": "✗", "dropped": "-"}
FAILED_MARK = "✗"
SKIPPED_SHOWN = 5


def pointer(passage: Passage) -> str:
    return line_pointer(one_line(passage.path), passage.start, passage.end)


def locator(passage: Passage, words: Labels) -> str:
    """Where to look, when line numbers alone would not lead a person there."""
    if passage.page:
        return words.page.format(page=passage.page)
    if reader_of(passage.path).extracts:
        return one_line(passage.heading, 80)
    if passage.columns:
        return words.columns.format(start=passage.columns[0], end=passage.columns[1])
    return ""


def absence(search: Absence, words: Labels) -> str:
    template = words.no_line if search.tool == "grep" else words.no_passage
    line = template.format(query=one_line(search.query, 80))
    return f"{line} ({one_line(search.within)})" if search.within else line


def tool_call(call: ToolResult, words: Labels) -> str:
    arguments = ", ".join(f"{name}={exact(value)}" for name, value in call.args.items())
    error = words.tool_error + words.colon if call.error else ""
    return f"{one_line(call.tool)}({one_line(arguments, 100)}) → {error}{one_line(call.quote, 120)}"


def other_evidence(claim: CitedClaim, words: Labels) -> list[str]:
    """A claim's tool calls and fruitless searches, briefly. The JSON and the HTML report hold them all."""
    calls = [tool_call(call, words) for call in claim.calls]
    searches = [absence(search, words) for search in claim.searches]
    return _bounded(calls, 3, words) + _bounded(searches, 2, words)


def mark(claim: CitedClaim, words: Labels, partly_reviewed: bool) -> str:
    """A claim's support in words. Where no claim was reviewed, `checks` says so once for all of them."""
    support = words.support[claim.support] if claim.support else ""
    if claim.review == "failed":
        return support and words.claimed.format(support=support)
    unreviewed = words.review["rules_only"] if partly_reviewed and claim.review == "rules_only" else ""
    return words.comma.join(filter(None, [support, unreviewed]))


def partly_reviewed(result: Result) -> bool:
    return any(claim.review != "rules_only" for claim in result.claims)


def reasons(claim: CitedClaim) -> list[str]:
    return list(dict.fromkeys(one_line(issue.reason or issue.kind) for issue in claim.issues))


def checks(result: Result, words: Labels) -> list[str]:
    """The closing lines, which say separately what code verified and what a model judged."""
    if not result.claims:
        return []
    if result.model is None and any(claim.support == "quoted" for claim in result.claims):
        return [words.quote_mode, words.get_a_model]
    if result.model is None and result.todos and all(c.support == "not_found" for c in result.claims):
        return [words.no_model, words.get_a_model]
    reviews = [claim.review for claim in result.claims]
    lines = [words.pointers_checked] if any(claim.citations for claim in result.claims) else []
    if "passed" in reviews:
        lines.append(words.judged.format(count=reviews.count("passed"), total=len(reviews)))
    if "failed" in reviews:
        lines.append(words.failures.format(count=reviews.count("failed"), total=len(reviews)))
    if set(reviews) == {"rules_only"}:
        lines.append(words.not_judged)
    return lines


def notes(result: Result, words: Labels) -> list[str]:
    """What a reader should know before trusting the answer."""
    lines = [
        words.event[event.kind] + words.colon + one_line(event.text)
        for event in result.history
        if event.kind in ("change", "notice")
    ]
    if result.skipped and any(claim.support == "not_found" for claim in result.claims):
        files = [f"{one_line(file.path)} ({one_line(file.reason)})" for file in result.skipped]
        lines.append(words.skipped + words.colon + words.comma.join(_bounded(files, SKIPPED_SHOWN, words)))
    return list(dict.fromkeys(lines))


def shown_todos(result: Result, words: Labels) -> tuple[str, list[Todo]]:
    """The todos that belong beside a result, with their title."""
    if result.status in ("partial", "failed"):
        return words.todos_left, [t for t in result.todos if t["status"] not in ("completed", "dropped")]
    return words.plan, [] if result.status in ("done", "rejected") else result.todos


def dependencies(todo: Todo, words: Labels) -> str:
    return words.after.format(todos=one_line(", ".join(todo["depends_on"]))) if todo["depends_on"] else ""


def subject(event: Event) -> str:
    return one_line(event.claim or ", ".join(event.todos))


def cost(usage: Usage, money: float | None = None) -> str:
    parts = [_counted(usage.model_calls, "model call"), _counted(usage.tool_calls, "tool call")]
    cached = f" ({usage.cached_tokens:,} cached)" if usage.cached_tokens else ""
    parts += [_counted(usage.tokens, "token") + cached, f"{usage.seconds:.1f} s"]
    return " · ".join(parts if money is None else [*parts, f"cost {money:.4f}"])


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _bounded(lines: list[str], limit: int, words: Labels) -> list[str]:
    return lines if len(lines) <= limit + 1 else [*lines[:limit], words.more.format(count=len(lines) - limit)]
