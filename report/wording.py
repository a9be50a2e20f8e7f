"""What every format says about a result, as plain lines. Each format does its own escaping."""

from itertools import takewhile

from ..answer.claims import is_gap
from ..answer.result import CitedClaim, Result
from ..corpus.own_output import SAVED_ANSWER
from ..state import Absence, Event, Todo, ToolResult, Usage
from ..text.safe import exact, one_line
from .labels import ENGLISH, Labels
from .reasons import reworded

# Shapes, so that nothing depends on colour.
SUPPORT_MARKS = {"stated": "●", "inferred": "◐", "conflicting": "≠", "not_found": "○", "quoted": "»"}
TODO_MARKS = {"pending": "·", "in_progress": "▸", "completed": "✓", "failed": "✗", "dropped": "-"}
FAILED_MARK = "✗"
CALLS_SHOWN = SKIPPED_SHOWN = 3
QUERIES_SHOWN = 2  # The history has them all.


def status(result: Result, words: Labels) -> tuple[str, str] | None:
    """What stands above anything but a finished answer: a title, and the rest of its line."""
    if result.status == "done":
        return None if result.claims or result.table else (words.no_claims, "")
    return words.status[result.status], words.colon + one_line(result.stopped) if result.stopped else ""


def absence(search: Absence, words: Labels) -> str:
    template = words.no_line if search.tool == "grep" else words.no_passage
    line = template.format(query=one_line(search.query, 80))
    return f"{line} ({one_line(search.within)})" if search.within else line


def tool_call(call: ToolResult, words: Labels) -> str:
    arguments = ", ".join(f"{name}={exact(value)}" for name, value in call.args.items())
    error = words.tool_error + words.colon if call.error else ""
    return f"{one_line(call.tool)}({one_line(arguments, 100)}) → {error}{one_line(call.quote, 120)}"


def tool_calls(claim: CitedClaim, words: Labels) -> list[str]:
    """Briefly. The JSON and the HTML report hold them whole."""
    return _bounded([tool_call(call, words) for call in claim.calls], CALLS_SHOWN, words)


def partly_reviewed(result: Result) -> bool:
    """If no claim was reviewed, the footer says so once for all of them."""
    return any(claim.review == "passed" and claim.person != "corrected" for claim in result.claims)


def as_draft(result: Result) -> Result:
    """Without any verdict, and without links, which nothing has vouched for yet."""
    claims = [
        claim.but(review="rules_only", issues=[], runs=[run.but(link="") for run in claim.runs])
        for claim in result.claims
        if not is_gap(claim)
    ]
    return result.but(claims=claims)


def reasons(claim: CitedClaim, words: Labels = ENGLISH) -> list[str]:
    said = (reworded(one_line(issue.reason or issue.kind), words.code) for issue in claim.issues)
    return list(dict.fromkeys(said))


def footer(result: Result, words: Labels) -> str:
    """One line, which keeps what code verified apart from what a model judged."""
    if not result.claims:
        return ""
    if result.model is None and any(claim.support == "quoted" for claim in result.claims):
        extent = "" if result.table else _sentence(_files_read(result, words), words)
        return " ".join(filter(None, [words.quote_mode, extent, words.get_a_model]))
    if result.model is None and result.todos and all(c.support == "not_found" for c in result.claims):
        return f"{words.no_model} {words.get_a_model}"
    reviews = [claim.review for claim in result.claims if not is_gap(claim)]
    parts = [words.pointers_checked] if any(claim.citations for claim in result.claims) else []
    if set(reviews) == {"rules_only"}:
        parts.append(words.not_judged)
    elif set(reviews) == {"passed"}:
        parts.append(words.all_judged)
    elif reviews:
        parts.append(words.judged.format(count=reviews.count("passed"), total=len(reviews)))
    if "failed" in reviews:
        parts.append(words.failures.format(count=reviews.count("failed")))
    if gaps := len(result.claims) - len(reviews):
        parts.append(words.gaps.format(count=gaps))
    return _sentence([*parts, *_files_read(result, words)], words)


def _files_read(result: Result, words: Labels) -> list[str]:
    """No wording tells for sure that a question is about all the documents, so every answer says this."""
    if result.files < 2 or not result.files_read:
        return []
    return [words.read_from.format(count=result.files_read, total=result.files)]


def not_covered(result: Result, words: Labels) -> list[str]:
    """The parts of the question that were left, and how far the search went for what was not found."""
    lines = [
        words.not_answered + words.colon + one_line(issue.reason or claim.text)
        for claim in filter(is_gap, result.claims)
        for issue in claim.issues
        if issue.kind == "gap"
    ]
    if _not_found(result) and not first_not_found(result):
        lines.append(_sentence(searched(result, words), words))
    return list(dict.fromkeys(filter(None, lines)))


def first_not_found(result: Result) -> CitedClaim | None:
    """The sentence that says what was searched. A cell has no room for that."""
    prose = (
        claim for claim in _not_found(result) if claim.spot and not claim.spot.cell and not claim.rests_on
    )
    return next((claim for claim in prose if claim.spot and claim.spot.kind != "code"), None)


def _not_found(result: Result) -> list[CitedClaim]:
    return [claim for claim in result.claims if claim.support == "not_found" and not is_gap(claim)]


def searched(result: Result, words: Labels) -> list[str]:
    """What was searched for and in how many files, and then which could not be read."""
    todos = {claim.todo for claim in _not_found(result)}
    searches = [event for event in result.history if event.kind == "search"]
    asked = [event.text for event in [one for one in searches if todos.intersection(one.todos)] or searches]
    asked = asked or [search.query for claim in result.claims for search in claim.searches]
    # The searches of a todo that was answered may not be about the side point that it leaves open.
    before = takewhile(lambda claim: claim.support != "not_found", result.claims)
    if result.files and todos <= {claim.todo for claim in before if claim.support == "stated"} - {""}:
        missing = " ".join(claim.text for claim in _not_found(result)).casefold()
        asked = [query for query in asked if all(word in missing for word in query.casefold().split())]
    distinct = {query.casefold(): query for query in (one_line(text, 60) for text in asked) if query}
    queries = [words.quoted.format(text=query) for query in distinct.values()][:QUERIES_SHOWN]
    files = words.files[min(result.files, 2)].format(count=result.files)
    parts = []
    if queries:
        parts.append(words.searched_for.format(files=files, queries=words.comma.join(queries)))
    elif result.files:
        parts.append(words.searched.format(files=files))
    if unread := [one_line(file.path) for file in result.skipped if file.reason != SAVED_ANSWER]:
        parts.append(words.unread.format(files=words.comma.join(_bounded(unread, SKIPPED_SHOWN, words))))
    return parts


def _sentence(parts: list[str], words: Labels) -> str:
    text = words.semicolon.join(parts)
    return text and text[0].upper() + text[1:] + words.stop


def notes(result: Result, words: Labels) -> list[str]:
    """What a reader should know before trusting the answer."""
    lines = [
        words.event[event.kind] + words.colon + one_line(event.text)
        for event in result.history
        if event.kind in ("change", "notice")
    ]
    return list(dict.fromkeys(lines))


def shown_todos(result: Result, words: Labels) -> tuple[str, list[Todo]]:
    """The todos that belong beside a result, with their title."""
    if result.table:  # It has one for each row, and says its coverage instead.
        return words.plan, []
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
