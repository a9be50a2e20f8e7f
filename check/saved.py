"""Re-checking a saved answer, which remembers the text of each citation."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import regex
from pydantic import ValidationError

from ..answer.result import FORMAT, Citation, Result
from ..corpus.folder import Folder
from ..errors import InputError
from ..report.markdown import render_body
from ..review.examples import examples_in
from ..review.figures import shows_a_sum
from ..review.relocate import Relocation, relocate
from ..review.rules import check_claim
from ..state import Issue, Record
from ..text.lines import pointer
from ..text.safe import visible_json
from .by_lines import renumbered
from .citations import line_mentions
from .findings import Edit, Finding, Fix, Pointer, Reading
from .places import Places

_JSON_TOKEN = regex.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{},:]|[^\s\[\]{},:"]+')
Key = tuple[str | int, ...]
Moves = dict[tuple[str, int, int], dict[str, Any]]  # from a path and its old lines to the fields that change
_PLACE_FIELDS = ("start", "end", "page", "page_label", "clause", "sheet", "cells", "slide")


class _Answer(Record):
    question: str = ""
    markdown: str = ""
    claims: list[Finding]


def read_saved(text: str, folder: Folder, base: Path | None) -> Reading:
    answer = _parse(text)
    spans = dict(_value_spans(text))
    claims, edits, fixes = [], [], []
    found: dict[str, Relocation] = {}
    moves: Moves = {}
    # As when it was written, a claim may repeat a snippet's names and a sum's result.
    worked = {c.text for c in answer.claims if (c.spot and c.spot.kind == "code") or shows_a_sum(c.text)}
    worked |= set(examples_in(answer.markdown))
    line, counted = 1, 0
    for number, claim in enumerate(answer.claims):
        at = spans["claims", number, "text"][0]
        line, counted = line + text.count("\n", counted, at), at
        pointers, issues = [], []
        for index, old in enumerate(claim.citations):
            key = old.digest()
            now = found[key] = found.get(key) or relocate(old.passage, folder)
            pointers.append(_pointer(old, now))
            issues += [] if now.state == "unchanged" else [Issue(kind=now.state, reason=_reason(old, now))]
            if (new := now.passage) and _only_lines_differ(old, now):
                keys = {field: ("claims", number, "citations", index, field) for field in _PLACE_FIELDS}
                changes = {field: getattr(new, field) for field, key in keys.items() if key in spans}
                edits += [_replaced(text, spans[keys[field]], value) for field, value in changes.items()]
                moves[old.path, old.start, old.end] = changes
                fixes.append(Fix(line=line, old=_place(old), new=pointer(new.path, new.start, new.end)))
        issues += _standing_issues(claim, "\n".join([answer.question, *(worked - {claim.text})]))
        fresh = claim.but(line=line, citations=pointers, review="rules_only", issues=[])
        claims.append(fresh.but(judgeable=claim.support != "quoted").failing(issues))
    if moves and answer.markdown:
        span = spans["markdown",]
        if markdown := _rendered_again(text, moves):
            edits.append(_replaced(text, span, markdown))
        else:
            edits += _in_markdown(text, span, answer.markdown, moves, Places(folder, base))
    return Reading(claims, edits, fixes)


def _parse(text: str) -> _Answer:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({error})") from None
    if not isinstance(data, dict) or "claims" not in data:
        raise InputError("it is JSON, but not an answer saved with -o")
    if data.get("format", FORMAT) != FORMAT:
        raise InputError(f"its format is {data['format']!r}, and this version reads format {FORMAT}")
    try:
        return _Answer.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].lower()}") from None


def _value_spans(text: str) -> Iterator[tuple[Key, tuple[int, int]]]:
    """Where each string and number of valid JSON stands, so that one can be replaced in place."""
    path: list[str | int] = []
    expects_key = False
    for token in _JSON_TOKEN.finditer(text):
        match token[0]:
            case "{" | "[":
                expects_key = token[0] == "{"
                path.append("" if expects_key else 0)
            case "}" | "]":
                path.pop()
            case "," if isinstance(path[-1], int):
                path[-1], expects_key = path[-1] + 1, False
            case "," | ":":
                expects_key = token[0] == ","
            case _ if expects_key:
                path[-1] = json.loads(token[0])
            case _:
                yield tuple(path), token.span()


def _standing_issues(claim: Finding, question: str) -> list[Issue]:
    """A claim that had failed stays failed. Others face the rules again, as the answer may be edited."""
    if claim.review == "failed":
        return claim.issues or [Issue(kind="failed_before", reason="It failed review when it was written.")]
    if claim.rests_on or (claim.spot and claim.spot.kind == "code"):  # Only a model can judge these.
        return []
    return check_claim(claim.text, claim.support, claim.evidence, f"{question}\n{claim.row}\n{claim.column}")


def _place(citation: Pointer) -> str:
    return pointer(citation.path, citation.start, citation.end)


def _pointer(old: Pointer, now: Relocation) -> Pointer:
    new = Pointer.of(now.passage or old.passage, state=now.state, diff=now.diff)
    highlights = tuple(each for each in old.highlights if each in new.quote)
    new = new.but(name=old.name if new.path == old.path else "", highlights=highlights)
    return new.but(was=_place(old)) if _place(new) != _place(old) else new


def _reason(old: Pointer, now: Relocation) -> str:
    if now.passage is None:
        return f"{_place(old)} is gone: its text is no longer in the documents."
    place = pointer(now.passage.path, now.passage.start, now.passage.end)
    if now.state == "changed":
        return f"{_place(old)} changed" + ("." if place == _place(old) else f", and is now at {place}.")
    if place == _place(old):
        return f"{place} moved within its line."
    others = f" The same text is in {now.places} places." if now.places > 1 else ""
    return f"{_place(old)} moved to {place}.{others}"


def _only_lines_differ(old: Pointer, now: Relocation) -> bool:
    new = now.passage
    same = new is not None and (new.path, new.columns) == (old.path, old.columns)
    return same and now.state == "moved" and now.places == 1


def _replaced(text: str, span: tuple[int, int], value: object) -> Edit:
    return Edit(*span, visible_json(json.dumps(value, ensure_ascii=text[slice(*span)].isascii())))


def _rendered_again(text: str, moves: Moves) -> str | None:
    """The answer's Markdown after the moves, which may join ranges or part them. None if we wrote another."""

    def moved(old: Citation) -> Citation:
        return old.but(**moves.get((old.path, old.start, old.end), {}))

    try:
        result = Result.model_validate_json(text)
    except ValidationError:
        return None
    claims = [claim.but(citations=list(map(moved, claim.citations))) for claim in result.claims]
    before, after = render_body(result), render_body(result.but(claims=claims))
    return result.markdown.replace(before, after, 1) if before in result.markdown else None


def _in_markdown(text: str, span: tuple[int, int], markdown: str, moves: Moves, places: Places) -> list[Edit]:
    """The same corrections in Markdown that was edited, or that an earlier release wrote."""
    edits = [
        edit
        for citation in {
            one for each in line_mentions(markdown, 0, len(markdown), places) for one in each.citations
        }
        for path in citation.paths[:1]
        if (lines := moves.get((path, citation.first, citation.last)))
        for edit in renumbered(markdown, citation, lines["start"], lines["end"])
    ]
    # Each character of the string, as JSON spells it; a surrogate pair is one.
    spelled = regex.compile(r"(?si)\\ud[89ab]..\\ud[c-f]..|\\u....|\\?.").finditer(text, span[0] + 1, span[1])
    offsets = [character.start() for character in spelled]
    return [Edit(offsets[edit.start], offsets[edit.end], edit.text) for edit in edits]
