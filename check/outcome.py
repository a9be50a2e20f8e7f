"""Audits, by the names of their files, as JSON and in words."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..answer.result import FORMAT
from .findings import Audit, Finding, Unchecked, Uncited
from .locating import where

_ALWAYS = {"text", "line", "support", "review", "issues", "citations", "reason", "verdict"}
_VERDICTS = {
    "backed": "backed",
    "contradicted": "contradicted",
    "not_found": "not found",
    "closest": "shown with the closest passage",
    "not_searched": "not checked",
}


def as_data(audits: dict[str, Audit]) -> dict[str, Any]:
    def listed(field: str) -> list[dict[str, Any]]:
        return [
            {"file": name, **_data(one)} for name, result in audits.items() for one in getattr(result, field)
        ]

    extras = {
        "uncited": listed("uncited"),
        "fixed": [{"file": name, **dict(each)} for name, result in audits.items() for each in result.fixed],
        "stopped": next((result.failure for result in audits.values() if result.failure), None),
    }
    found = {"format": FORMAT, "claims": listed("claims"), "unchecked": listed("unchecked")}
    return found | {name: value for name, value in extras.items() if value}


def _data(item: Finding | Unchecked | Uncited) -> dict[str, Any]:
    data = {name: value for name, value in item.model_dump(mode="json").items() if value or name in _ALWAYS}
    for name in {"citations", "found_at"} & data.keys():
        data[name] = [each.model_dump(mode="json", exclude_defaults=True) for each in getattr(item, name)]
    return data


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def summary(results: list[Audit]) -> Iterator[str]:
    """What was checked, and what was not."""
    claims = [claim for result in results for claim in result.claims]
    if reviews := Counter(claim.review for claim in claims):
        judged = f", {reviews['passed']} judged supported by the model" if reviews["passed"] else ""
        unjudged = f", {reviews['rules_only']} checked by rules only" if reviews["rules_only"] else ""
        yield f"{counted(len(claims), 'claim')}: {reviews['failed']} failed{judged}{unjudged}."
    if unchecked := sum(len(result.unchecked) for result in results):
        yield f"{counted(unchecked, 'citation')} could not be checked."
    verdicts = Counter(one.verdict for result in results for one in result.uncited)
    if total := verdicts.total():
        opening = f"{counted(total, 'sentence')} cite{'s' * (total == 1)} nothing"
        parts = ", ".join(f"{verdicts[name]} {said}" for name, said in _VERDICTS.items() if verdicts[name])
        yield (
            f"{opening}; --uncited searches for them."
            if verdicts["not_searched"] == total
            else f"{opening}: {parts}."
        )
    left = sum(
        len({one.span for one in result.unchecked if one.claim} - {claim.span for claim in result.claims})
        for result in results
    )
    if left := left + verdicts["not_searched"] + verdicts["closest"]:
        done = len(claims) + verdicts["backed"] + verdicts["contradicted"] + verdicts["not_found"]
        yield f"Checked {done:,} of {counted(done + left, 'statement')} ({100 * done // (done + left)}%)."


def said_of(sentence: Uncited) -> str:
    at = where(sentence.citations)
    return {
        "backed": f"It cites nothing, and is backed by {at}.",
        "contradicted": f"It cites nothing, and {at} says otherwise. {sentence.reason}",
        "not_found": f"It cites nothing, and was not found in the documents. {sentence.reason}",
        "closest": f"It cites nothing. The closest passage is {at}, and no model judged it.",
        "not_searched": "It cites nothing, and was not checked.",
    }[sentence.verdict].strip()
