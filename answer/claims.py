"""How claims stand to one another: their order, their place in a table, and what rests on what."""

from collections.abc import Sequence

from ..state import HEADLINE, Claim, State
from .result import CitedClaim

GAP = "gap"  # the kind of issue of a claim that stands for an unanswered part of the question
UNREAD = "unread"  # the kind of issue of a cell whose row was not read
COMPOSED = "all"  # the draft that compose wrote


def in_reading_order(state: State) -> list[Claim]:
    """As written, and drafts in the plan's order, whichever branch finished first."""
    composed = {name: rank for rank, name in enumerate([HEADLINE, *state["layout"].order])}
    planned = {COMPOSED: -1} | {todo["id"]: rank for rank, todo in enumerate(state["todos"])}
    reported = {claim.id: rank for rank, claim in enumerate(state["claims"])}

    def rank(claim: Claim) -> list[int]:
        if claim.spot:
            return [
                len(composed) + 1,
                planned.get(claim.spot.draft.partition(" ")[0], len(planned)),
                *claim.spot.order,
            ]
        origin = claim.id.partition("+")[0]
        return [
            composed.get(origin, len(composed)),
            planned.get(claim.todo, len(planned)),
            reported.get(origin, 0),
        ]

    return sorted(state["claims"], key=rank)


def todos_of(claim: Claim) -> set[str]:
    """Its own todo, and those that were answered in the same draft."""
    return {claim.todo, *(claim.spot.draft.split() if claim.spot else ())}


def basis_of(claim: Claim, claims: Sequence[Claim]) -> list[Claim]:
    """The claims that it rests on, with any that revision split off from them."""
    names = set(claim.rests_on)
    return [one for one in claims if one.id.partition("+")[0] in names and not one.rests_on] if names else []


def is_title(claim: Claim | CitedClaim) -> bool:
    return bool(claim.spot and claim.spot.title)


def is_code(claim: Claim | CitedClaim) -> bool:
    return bool(claim.spot and claim.spot.kind == "code")


def is_advice(claim: Claim | CitedClaim) -> bool:
    return bool(claim.spot and claim.spot.advice and claim.rests_on)


def is_gap(claim: Claim | CitedClaim) -> bool:
    return any(issue.kind == GAP for issue in claim.issues)


def place(claim: Claim | CitedClaim) -> str:
    return " / ".join(filter(None, [claim.row, claim.column]))


def with_backticks(claim: Claim) -> str:
    return "".join(f"`{run.text}`" if run.code else run.text for run in claim.runs) or claim.text


def under_titles(claims: Sequence[Claim]) -> list[Claim]:
    """The claims, in reading order, each with the section, row and column that it stands in now."""
    cells: dict[tuple[str, int, int], str] = {}
    for claim in claims:
        if claim.spot and claim.spot.cell:
            cells.setdefault((claim.spot.block, *claim.spot.cell), claim.text)
    named, section = [], ""
    for claim in claims:
        if spot := claim.spot:
            section = claim.text if spot.kind == "heading" else section
            row, column = spot.cell or (0, 0)
            claim = claim.but(
                section=section,
                row=cells.get((spot.block, row, 0), "") if row and not spot.title else "",
                column=cells.get((spot.block, 0, column), "") if row and not spot.title else "",
            )
        named.append(claim)
    return named
